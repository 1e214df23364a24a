//! A sheet that is being watched: its simulation, its playback and its picture.

use std::time::Duration;

use web_time::Instant;

use clap::ValueEnum;
use egui::{Align, Key, Layout, Ui};

use super::canvas::Canvas;
use super::live::Live;
use crate::app::screen::Detail;
use crate::app::services::Services;
use crate::app::widgets::{self, Playback};
use crate::error::Result;
use crate::gpu::Transfer;
use crate::sheet::draw::view::View;
use crate::sheet::layout::{seconds_at, step_at};
use crate::sheet::measure::series::{ComingRows, Row, Series};
use crate::sheet::save::{Save, Start};
use crate::sheet::scene::MAX_SECONDS;
use crate::sheet::scene::quantity::Quantity;
use crate::sheet::simulation::Simulation;

/// How long a frame may spend on stepping before the playback slows instead.
const PATIENCE: Duration = Duration::from_millis(30);
const FIRST_EVERY_S: f64 = 0.5;
/// Past this, every other row is dropped.
const MAX_ROWS: usize = 4000;

/// Each one's name and key, in the order of `View`.
const VIEWS: [(&str, Key); 6] = [
    ("Paper", Key::Num1),
    ("Heat", Key::Num2),
    ("pH", Key::Num3),
    ("Scent", Key::Num4),
    ("Dust", Key::Num5),
    ("Wind", Key::Num6),
];

pub(super) struct Stage {
    pub simulation: Simulation,
    pub series: Series,
    coming_rows: ComingRows,
    pub playback: Playback,
    pub canvas: Canvas,
    probes: Live<Row>,
    /// Simulated time that is due but less than a step.
    owed_s: f64,
    /// Simulated time and wall time over the last second or so of play, and when it last played.
    pace: ([f64; 2], Option<Instant>),
    /// The step to which it is hurrying, to be where another simulation of the same play was.
    hurrying_to: i32,
}

impl Stage {
    pub fn new(services: &Services, start: &Start) -> Result<Self> {
        let (simulation, series) = start.begin(&services.engine)?;
        Ok(Self {
            simulation,
            series: series.unwrap_or(Series::new(FIRST_EVERY_S)),
            coming_rows: ComingRows::new(),
            playback: Playback {
                playing: true,
                speed: 1.0,
            },
            canvas: Canvas::default(),
            probes: Live::default(),
            owed_s: 0.0,
            pace: Default::default(),
            hurrying_to: 0,
        })
    }

    /// Puts another sheet in this one's place, or keeps this one if that fails.
    pub fn open(&mut self, services: &Services, start: &Start) -> Result<()> {
        let Self {
            simulation, series, ..
        } = Self::new(services, start)?;
        self.canvas
            .forget(simulation.scene().size_mm != self.simulation.scene().size_mm);
        self.simulation = simulation;
        self.series = series;
        self.coming_rows.clear();
        self.hurrying_to = 0;
        self.pace = Default::default();
        self.probes = Live::default();
        Ok(())
    }

    /// The probes' latest readings. There are none until the first have arrived.
    pub fn probes(&mut self, context: &egui::Context) -> Result<Row> {
        let latest = self.probes.refresh(context, &self.simulation, (), || {
            Row::fetch(&self.simulation)
        })?;
        Ok(latest.cloned().unwrap_or(Row {
            step: self.simulation.now(),
            probes: Vec::new(),
        }))
    }

    /// Opens `start`, and hurries to the present.
    pub fn catch_up_from(&mut self, services: &Services, start: &Start) -> Result<()> {
        let now = self.simulation.now().max(self.hurrying_to);
        self.open(services, start).map(|()| self.hurrying_to = now)
    }

    /// It gets there as fast as it can, over as many frames as that takes.
    pub fn hurry_to(&mut self, step: i32) {
        self.hurrying_to = step;
    }

    /// Plays everything again on the services's engine, from an earlier save of this same play if
    /// there is one. This needs nothing from the device that has been running it.
    pub fn replay(&mut self, services: &Services, earlier: Option<&Save>) -> Result<()> {
        let scene = self.simulation.played();
        let start = match earlier.and_then(|save| save.going_on_as(&scene)) {
            Some(save) => Start::Save(Box::new(save)),
            None => scene.into(),
        };
        self.catch_up_from(services, &start)
    }

    pub fn rename_probe(&mut self, number: usize, name: &str) -> Result<()> {
        let old = self.simulation.scene().probes[number].name.clone();
        self.simulation.rename_probe(number, name)?;
        self.series.rename(&old, name);
        // They would come under the old name.
        self.coming_rows.clear();
        Ok(())
    }

    /// It is ready at once, unless the device cannot be waited for.
    pub fn save(&mut self) -> Result<Transfer<Save>> {
        // A sheet in the window has no end in view, so `sheet run` on its save reads it as it is.
        self.simulation.end_scene_now();
        let mut series = self.series.clone();
        let rows = Transfer::all(self.coming_rows.iter_mut().map(|(_, row)| row.share()));
        let save = self
            .simulation
            .read(|simulation| Save::of(simulation, None))?;
        Ok(save.zip(rows).map(move |(mut save, rows)| {
            rows.into_iter().for_each(|row| series.add(row));
            save.series = Some(series);
            save
        }))
    }

    pub fn is_busy(&self) -> bool {
        self.simulation.now() < self.hurrying_to || self.canvas.is_held()
    }

    /// Whether the device has yet to report on what it was given.
    pub fn awaits_its_device(&self) -> bool {
        self.simulation.has_steps_under_way() || !self.coming_rows.is_empty()
    }

    pub fn pause(&mut self) {
        self.playback.playing = false;
        self.hurrying_to = 0;
    }

    /// Gets to the present, however long that takes, or as near as it can without waiting.
    pub fn arrive(&mut self) -> Result<()> {
        let Self {
            coming_rows,
            simulation,
            ..
        } = self;
        self.series
            .run_with(coming_rows, simulation, self.hurrying_to, &mut |_| true)
            .map(drop)
    }

    /// So that what is kept or written is what is on screen.
    pub fn come_to_rest(&mut self) -> Result<()> {
        self.playback.playing = false;
        self.arrive()
    }

    fn run_to(&mut self, until: i32) -> Result<()> {
        let began = Instant::now();
        // Each frame takes at least one slice, however slow its readings were.
        let mut stepped = false;
        let go_on = &mut |steps| {
            stepped |= steps > 0;
            !stepped || began.elapsed() < PATIENCE
        };
        self.series.run_with(
            &mut self.coming_rows,
            &mut self.simulation,
            until.min(step_at(MAX_SECONDS - 10.0)),
            go_on,
        )?;
        if self.series.rows.len() > MAX_ROWS {
            self.series.thin();
        }
        Ok(())
    }

    pub fn step_once(&mut self) -> Result<()> {
        let next = self.simulation.now() + 1;
        let Self {
            coming_rows,
            simulation,
            ..
        } = self;
        if !self
            .series
            .run_with(coming_rows, simulation, next, &mut |_| true)?
        {
            self.hurrying_to = self.hurrying_to.max(next);
        }
        Ok(())
    }

    /// Gives the seconds that it could not get to in this frame.
    pub fn play(&mut self, services: &Services, seconds: f64) -> Result<f64> {
        if self.simulation.now() < self.hurrying_to {
            return self.run_to(self.hurrying_to).map(|()| seconds);
        }
        let before = self.simulation.now();
        let due = step_at(self.owed_s + seconds);
        if seconds == 0.0 {
            self.pace = Default::default();
            // The device may still have something to report.
            return self.run_to(before).map(|()| 0.0);
        }
        self.owed_s += seconds - seconds_at(due);
        self.run_to(before + due)?;
        let done = self.simulation.now() - before;
        if let Some(last) = self
            .pace
            .1
            .replace(Instant::now())
            .filter(|_| !services.is_posing)
        {
            // After a visit to another page, the time away is not slowness.
            let wall_s = last.elapsed().as_secs_f64().min(0.5);
            let [simulated, wall] = self.pace.0.map(|sum| sum * (-wall_s).exp());
            self.pace.0 = [simulated + seconds_at(done), wall + wall_s];
        }
        Ok(seconds_at(due - done))
    }

    /// The speed at which it is really playing, if that is clearly less than was asked.
    pub fn true_speed(&self) -> Option<f64> {
        let [simulated, wall] = self.pace.0;
        Some(simulated / wall).filter(|&speed| wall > 0.7 && speed < 0.85 * self.playback.rate())
    }

    pub fn transport(&mut self, ui: &mut Ui) -> Result<()> {
        if self.playback.show(ui, 20.0) {
            self.step_once()
        } else {
            Ok(())
        }
    }

    /// The strip over the sheet: views, zoom and the clock. `if_slow` is shown beside the true
    /// speed.
    pub fn strip(&mut self, ui: &mut Ui, services: &Services, if_slow: impl FnOnce(&mut Ui)) {
        let hidden = self.simulation.scene().notes.lesson.hidden.clone();
        let is_allowed =
            |view: View| quantity_in(view).is_none_or(|quantity| !hidden.contains(&quantity));
        if !is_allowed(self.canvas.view) {
            self.canvas.view = View::Paper;
        }
        let frame = widgets::panel_frame(ui).inner_margin(egui::Margin::symmetric(12, 5));
        egui::Panel::top("views")
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    let has_room = ui.available_width() >= 490.0;
                    let views = || {
                        View::value_variants()
                            .iter()
                            .zip(VIEWS)
                            .filter(|(view, _)| is_allowed(**view))
                    };
                    for (&view, (_, key)) in views() {
                        if widgets::shortcut(ui, egui::Modifiers::NONE, key) {
                            self.canvas.view = view;
                        }
                    }
                    let mut choices = |ui: &mut Ui| {
                        for (&view, (name, key)) in views() {
                            ui.selectable_value(&mut self.canvas.view, view, name)
                                .on_hover_text(format!("Key {}", key.name()));
                        }
                        ui.separator();
                        self.canvas.zoom_buttons(ui);
                        if let Some(screen) = &services.screen {
                            ui.menu_button("Detail", |ui| choose_detail(ui, &screen.detail));
                        }
                    };
                    match has_room {
                        true => choices(ui),
                        false => _ = ui.menu_button("View", choices),
                    }
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.spacing_mut().item_spacing.x = 8.0;
                        ui.label(format!("{:.1} s", seconds_at(self.simulation.now())));
                        if self.simulation.now() + 1 < self.hurrying_to {
                            ui.add(
                                egui::Label::new(format!(
                                    "catching up to {:.0} s",
                                    seconds_at(self.hurrying_to)
                                ))
                                .truncate(),
                            );
                        } else if let Some(speed) = self.true_speed() {
                            if_slow(ui);
                            let words = egui::RichText::new(format!("true speed {speed:.1}×"))
                                .color(ui.visuals().warn_fg_color);
                            ui.add(egui::Label::new(words).truncate());
                        }
                    });
                });
            });
    }
}

/// The reading that a view would give away.
fn quantity_in(view: View) -> Option<Quantity> {
    match view {
        View::Paper => None,
        View::Heat => Some(Quantity::Temperature),
        View::Ph => Some(Quantity::Ph),
        View::Scent => Some(Quantity::Scent),
        View::Dust => Some(Quantity::Dust),
        View::Wind => Some(Quantity::Wind),
    }
}

fn choose_detail(ui: &mut Ui, chosen: &std::cell::Cell<Detail>) {
    for (detail, label) in [
        (Detail::Auto, "As this machine can afford"),
        (Detail::Full, "Full"),
        (Detail::Plain, "Plain while the sheet moves"),
    ] {
        if ui.radio(chosen.get() == detail, label).clicked() {
            chosen.set(detail);
        }
    }
}
