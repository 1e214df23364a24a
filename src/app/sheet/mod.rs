//! The sheet's tab: a palette, and paper to use it on.

mod palette;

use std::time::{Duration, Instant};

use clap::ValueEnum;
use egui::{Align2, Color32, Rect, Ui, vec2};
use glam::DVec2;

use super::desk::Desk;
use super::screen::{SheetPicture, SheetView};
use super::widgets::{self, Playback, charts, pen::Pen};
use crate::error::Result;
use crate::sheet::area::Area;
use crate::sheet::picture::View;
use crate::sheet::planes::STEPS_A_SECOND;
use crate::sheet::scene::{Scene, Tool, seconds_at, step_at};
use crate::sheet::shipped::SCENES;
use crate::sheet::simulation::Simulation;

/// How long a frame may spend on stepping before the playback slows instead.
const PATIENCE: Duration = Duration::from_millis(30);

pub(super) struct SheetLab {
    /// As it was opened, for starting again.
    scene: Scene,
    simulation: Simulation,
    playback: Playback,
    /// Simulated time that is due but less than a step, and the share of what is due that gets done.
    owed_s: f64,
    keeping_up: f64,
    view: View,
    palette: palette::Palette,
    /// Where the pointer was, and the step then, while it is held down.
    stroke: Option<(DVec2, i32)>,
    /// With the step and the view that it shows.
    picture: Option<((i32, View), SheetPicture)>,
    warned: Vec<&'static str>,
}

impl SheetLab {
    pub fn new(desk: &Desk, scene: Option<Scene>, seed: Option<u64>) -> Result<Self> {
        let mut scene = scene.map_or_else(|| Scene::parse(SCENES[0].1), Ok)?;
        scene.seed = seed.unwrap_or(scene.seed);
        Ok(Self {
            simulation: Simulation::new(&desk.engine, scene.clone())?,
            palette: palette::Palette::new(&scene),
            scene,
            playback: Playback { playing: true, speed: 1.0 },
            owed_s: 0.0,
            keeping_up: 1.0,
            view: View::Paper,
            stroke: None,
            picture: None,
            warned: Vec::new(),
        })
    }

    fn open(&mut self, desk: &Desk, scene: Scene) -> Result<()> {
        (self.simulation, self.scene) = (Simulation::new(&desk.engine, scene.clone())?, scene);
        (self.stroke, self.picture, self.playback.playing) = (None, None, true);
        Ok(())
    }

    fn step_once(&mut self) -> Result<()> {
        self.simulation.run_to(self.simulation.now + 1, &mut |_| true).map(drop)
    }

    fn transport(&mut self, ui: &mut Ui, desk: &mut Desk) -> Result<()> {
        if self.playback.show(ui, 10.0) {
            self.step_once()?;
        }
        let mut chosen = ui.button("Start again").clicked().then(|| self.scene.clone());
        let menu = ui.menu_button("Scenes", |ui| {
            SCENES.iter().filter(|(name, _)| ui.button(name.replace('-', " ")).clicked()).last()
        });
        if let Some((_, text)) = menu.inner.flatten() {
            chosen = Some(Scene::parse(text)?);
        }
        if let Some(scene) = chosen {
            desk.say(Some(scene.about.clone()).filter(|about| !about.is_empty()).unwrap_or("Started again".into()));
            self.open(desk, scene)?;
        }
        ui.separator();
        for (&view, name) in View::value_variants().iter().zip(["Paper", "Heat", "pH", "Scent", "Dust"]) {
            ui.selectable_value(&mut self.view, view, name);
        }
        Ok(())
    }

    fn legend(&self, ui: &Ui, table: Rect) {
        let Some((unit, marks)) = self.view.legend() else { return };
        let colours: Vec<Color32> =
            self.simulation.scale_colours(self.view).map(|[r, g, b, _]| Color32::from_rgb(r, g, b)).collect();
        let area = egui::Area::new("legend".into()).pivot(Align2::RIGHT_BOTTOM).interactable(false);
        area.fixed_pos(table.right_bottom() - vec2(8.0, 8.0)).show(ui.ctx(), |ui| {
            widgets::panel_frame(ui).corner_radius(7).show(ui, |ui| {
                ui.horizontal(|ui| {
                    charts::legend(ui, &colours, &marks);
                    ui.label(unit);
                });
            });
        });
    }

    /// Turns a held pointer into actions.
    fn use_tool(&mut self, at_mm: Option<DVec2>) -> Result<()> {
        let Some(at_mm) = at_mm else {
            self.stroke = None;
            return Ok(());
        };
        let now = self.simulation.now;
        if self.palette.is_wiping() {
            self.simulation
                .stop(|action| action.area.path_mm.iter().any(|point| point.distance(at_mm) <= action.area.radius_mm));
        }
        if let Some(action) = self.palette.action(self.stroke, at_mm, now) {
            self.simulation.act(action)?;
            // On a paused sheet, one step shows what was done.
            if !self.playback.playing {
                self.step_once()?;
            }
        }
        self.stroke = Some((at_mm, self.simulation.now.min(now + i32::from(!self.playback.playing))));
        Ok(())
    }

    fn canvas(&mut self, ui: &mut Ui, desk: &Desk) -> Result<()> {
        let table = ui.available_rect_before_wrap();
        let (grid, cell_mm, painter) =
            (self.simulation.grid, self.scene.cell_mm as f32, ui.painter().with_clip_rect(table));
        let size_mm = vec2(grid.width as f32, grid.height as f32) * cell_mm;
        let scale = ((table.size() - vec2(40.0, 40.0)) / size_mm).min_elem().max(1e-3);
        let paper = Rect::from_center_size(table.center(), size_mm * scale);
        painter.rect_filled(table, 0.0, widgets::themed(ui, 0xcdb896, 0x2a2420));
        painter.add(
            egui::Shadow { offset: [2, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(70) }
                .as_shape(paper, 0.0),
        );

        let response = ui.allocate_rect(paper, egui::Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The sheet"));
        let to_mm = |point: egui::Pos2| {
            DVec2::new(((point.x - paper.left()) / scale).into(), ((point.y - paper.top()) / scale).into())
        };
        // A quick tap may be over within one frame.
        let tapped = response.hovered() && ui.input(|input| input.pointer.primary_pressed());
        let held = (response.is_pointer_button_down_on() || tapped)
            .then(|| ui.input(|input| input.pointer.interact_pos()))
            .flatten();
        self.use_tool(held.filter(|&point| paper.contains(point)).map(to_mm))?;

        let shown = (self.simulation.now, self.view);
        if let Some(screen) = &desk.screen {
            let picture = match self.picture.take() {
                Some((drawn, picture)) if drawn == shown => picture,
                old => {
                    screen.load_sheet(old.map(|(_, picture)| picture), &grid, self.simulation.paint(self.view as i32))
                }
            };
            let view = SheetView {
                cells_across: grid.width as f32,
                cells_down: grid.height as f32,
                cell_mm,
                time_s: (seconds_at(shown.0) % 1000.0) as f32,
                lit: f32::from(self.view == View::Paper),
                pixel_mm: 1.0 / (scale * ui.ctx().pixels_per_point()),
                pale_ants: f32::from(!matches!(self.view, View::Paper | View::Ph)),
            };
            screen.draw_sheet(&painter, paper, &picture, view);
            self.picture = Some((shown, picture));
        }
        for action in self.simulation.sheets[0]
            .scene
            .actions
            .iter()
            .filter(|action| action.steps.contains(&shown.0) && action.steps.len() > 30)
        {
            let (label, colour) = match action.tool {
                Tool::Hotplate { celsius } => (format!("{celsius:.0} °C"), widgets::hex(0xc84820)),
                Tool::Lid => ("lid".into(), widgets::hex(0x506880)),
                Tool::Fan { wind_mm_s } => (format!("fan {:.0} mm/s", wind_mm_s.length()), widgets::hex(0x2880c8)),
                _ => continue,
            };
            let path: Vec<_> = action
                .area
                .path_mm
                .iter()
                .map(|point| paper.min + vec2(point.x as f32, point.y as f32) * scale)
                .collect();
            palette::draw_appliance(
                &painter.with_clip_rect(paper),
                &action.tool,
                &path,
                action.area.radius_mm as f32 * scale,
                &label,
                colour,
            );
        }

        let pen = Pen::new(&painter, paper.min, scale);
        for blob in self.simulation.sheets[0].wildlife.blobs() {
            let outline =
                if blob.outlined { egui::Stroke::new(1.0, widgets::hex(0x241f1c)) } else { egui::Stroke::NONE };
            let corners = blob.corners.iter().map(|corner| [corner.x as f32, -corner.y as f32]);
            pen.outlined(outline).shape(corners, widgets::hex(blob.colour).gamma_multiply(blob.cover));
        }

        self.legend(ui, table);
        let slow = if self.playback.playing && self.keeping_up < 0.9 {
            format!(", at {:.1}× for now", self.keeping_up * self.playback.speed)
        } else {
            String::new()
        };
        widgets::plate(
            ui,
            table,
            Align2::RIGHT_TOP,
            table.right_top() + vec2(-8.0, 8.0),
            &format!("{:.1} s{slow}", seconds_at(shown.0)),
            None,
        );
        if let Some(pointer) = response.hover_pos() {
            for stroke in [(3.0, Color32::from_white_alpha(150)), (1.0, Color32::BLACK)] {
                painter.circle_stroke(pointer, self.palette.radius_mm as f32 * scale, stroke);
            }
            let reading = self.simulation.read(0, &Area { path_mm: vec![to_mm(pointer)], radius_mm: 0.5 })?;
            let ph = reading.ph.map_or("dry".into(), |ph| format!("pH {ph:.1}"));
            let text = format!(
                "{:.0} °C · {ph} · {:.2} mm deep · scent {:.2}",
                reading.temperature_c, reading.depth_mm, reading.scent
            );
            widgets::plate(ui, table, Align2::LEFT_BOTTOM, table.left_bottom() + vec2(8.0, -8.0), &text, None);
        }
        Ok(())
    }

    /// Says once what a real kitchen would make of it.
    fn warn(&mut self, desk: &mut Desk) {
        let warnings = [
            ("spatter", "Danger in a real kitchen: water throws burning oil about. Cover the pan with a lid."),
            ("flare", "Danger in a real kitchen: flour in the air burns all at once. Never throw it on a fire."),
            (
                "refused_food",
                "The dog leaves that: chocolate, coffee, grapes and xylitol poison dogs, and it does not trust passion fruit.",
            ),
            ("overflow", "That spot is full: it takes nothing more once it is 48 mm deep."),
        ];
        for (kind, warning) in warnings {
            if !self.warned.contains(&kind)
                && self.simulation.sheets[0].gathered_events().any(|event| event.kind == kind)
            {
                self.warned.push(kind);
                desk.say(warning);
            }
        }
    }
}

impl super::Lab for SheetLab {
    fn speed(&self) -> f64 {
        self.playback.rate()
    }

    fn play(&mut self, desk: &mut Desk, seconds: f64) -> Result<f64> {
        let (before, began, due) = (self.simulation.now, Instant::now(), step_at(self.owed_s + seconds));
        self.owed_s += seconds - seconds_at(due);
        if seconds == 0.0 || due == 0 {
            return Ok(0.0);
        }
        self.simulation.run_to(before + due, &mut |_| began.elapsed() < PATIENCE)?;
        let done = self.simulation.now - before;
        let kept_up = if desk.is_posing { 1.0 } else { f64::from(done) / f64::from(due) };
        self.keeping_up += 0.1 * (kept_up - self.keeping_up);
        self.warn(desk);
        Ok(f64::from(due - done) / f64::from(STEPS_A_SECOND))
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Result<()> {
        widgets::side_panel(ui, egui::Panel::left("palette"), 286.0, |ui| self.palette.show(ui));
        widgets::bar(ui, "sheet transport", |ui| self.transport(ui, desk))?;
        self.canvas(ui, desk)
    }

    fn is_busy(&self) -> bool {
        self.stroke.is_some()
    }

    fn pause(&mut self) {
        self.playback.playing = false;
    }
}
