//! The experiments: each a sheet, with controls beside it and readouts under it.

mod contest;
mod ladder;
mod practical;
mod strip;
mod trail;

use egui::Ui;

use super::canvas::{CanvasState, Gesture};
use super::stage::Stage;
use crate::app::services::Services;
use crate::app::widgets;
use crate::error::Result;
use crate::sheet::draw::view::View;
use crate::sheet::experiments::contest::{DOUBLE_BRIDGE, RICH_AND_POOR};
use crate::sheet::experiments::practicals::PRACTICALS;
use crate::sheet::scene::Scene;

trait Experiment {
    /// Its sheet at the start, as the controls now stand.
    fn scene(&self) -> Result<Scene>;

    /// Says whether the sheet must start again.
    fn controls(&mut self, ui: &mut Ui, services: &mut Services, stage: &mut Stage)
    -> Result<bool>;

    fn readouts(&mut self, ui: &mut Ui, stage: &mut Stage) -> Result<()>;

    /// Draws on its sheet, and hears what is done there.
    fn on_sheet(
        &mut self,
        canvas_state: &CanvasState,
        gesture: &Gesture,
        stage: &mut Stage,
    ) -> Result<()>;

    fn is_busy(&self) -> bool {
        false
    }

    /// Lets go of all that came from the sheet's device.
    fn forget_readings(&mut self) {}
}

/// Each one's name, its question, its source, its view and its readouts' height.
type Listing = (&'static str, &'static str, &'static str, View, f32);

/// Those that have controls of their own. The practicals follow.
const LISTED: [Listing; 5] = [
    (
        "Faint trail, strong trail",
        "Can ants follow a trail that is ten times fainter?",
        "perna",
        View::Scent,
        210.0,
    ),
    (
        "Heat ladder",
        "At what temperature does each thing change?",
        "buda-ortins",
        View::Paper,
        330.0,
    ),
    (
        "Cabbage strip",
        "Which colour does red cabbage give at each pH?",
        "cabbage-charts",
        View::Paper,
        270.0,
    ),
    (
        "Double bridge",
        "Does a colony find the shorter way to its food?",
        DOUBLE_BRIDGE.source,
        View::Scent,
        230.0,
    ),
    (
        "Rich and poor food",
        "Does a colony choose the richer of two foods?",
        RICH_AND_POOR.source,
        View::Scent,
        180.0,
    ),
];

/// The two among those that number their colonies themselves.
const CONTESTS: std::ops::Range<usize> = 3..5;

fn listing(number: usize) -> Listing {
    LISTED.get(number).copied().unwrap_or_else(|| {
        let practical = &PRACTICALS[number - LISTED.len()];
        (
            practical.name,
            practical.question,
            practical.source,
            View::Paper,
            240.0,
        )
    })
}

pub(super) struct Experiments {
    pub stage: Stage,
    seed: u64,
    chosen: usize,
    /// They keep their settings and their counts while another is shown.
    all: Vec<Box<dyn Experiment>>,
}

impl Experiments {
    pub fn new(services: &Services, seed: u64) -> Result<Self> {
        let mut all: Vec<Box<dyn Experiment>> = vec![
            Box::new(trail::TrailView::default()),
            Box::new(ladder::LadderView::default()),
            Box::new(strip::StripView::default()),
            Box::new(contest::ContestView::new(&DOUBLE_BRIDGE, seed)),
            Box::new(contest::ContestView::new(&RICH_AND_POOR, seed)),
        ];
        for practical in &PRACTICALS {
            all.push(Box::new(practical::PracticalView::new(practical)));
        }
        let mut stage = Stage::new(
            services,
            &Scene {
                seed,
                ..all[0].scene()?
            }
            .into(),
        )?;
        stage.canvas.view = LISTED[0].3;
        Ok(Self {
            stage,
            seed,
            chosen: 0,
            all,
        })
    }

    pub fn is_busy(&self) -> bool {
        self.all[self.chosen].is_busy()
    }

    pub fn move_to(&mut self, services: &Services) -> Result<()> {
        self.all
            .iter_mut()
            .for_each(|experiment| experiment.forget_readings());
        self.stage.replay(services, None)
    }

    fn restart(&mut self, services: &Services) -> Result<()> {
        self.all[self.chosen].forget_readings();
        let scene = self.all[self.chosen].scene()?;
        let seed = if CONTESTS.contains(&self.chosen) {
            scene.seed
        } else {
            self.seed
        };
        self.stage.playback.playing = true;
        self.stage.open(services, &Scene { seed, ..scene }.into())
    }

    fn controls(&mut self, ui: &mut Ui, services: &mut Services) -> Result<Option<&'static str>> {
        let before = self.chosen;
        if widgets::is_upright(ui) {
            widgets::choose(ui, "Try", &mut self.chosen, 0..self.all.len(), |&number| {
                listing(number).0.into()
            });
        } else {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for number in 0..self.all.len() {
                    ui.selectable_value(&mut self.chosen, number, listing(number).0);
                }
            });
        }
        let (_, question, source, view, _) = listing(self.chosen);
        if self.chosen != before {
            self.restart(services)
                .inspect_err(|_| self.chosen = before)?;
            self.stage.canvas.view = view;
        }
        ui.separator();
        widgets::section(ui, question);
        if self.all[self.chosen].controls(ui, services, &mut self.stage)? {
            self.restart(services)?;
        }
        ui.add_space(4.0);
        Ok(ui.link("Where this comes from").clicked().then_some(source))
    }

    /// Gives a source that the user asks to see.
    pub fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<Option<&'static str>> {
        let again = widgets::bar(ui, "experiment transport", |ui| {
            self.stage
                .transport(ui)
                .map(|()| widgets::glyph_button(ui, "⟲ Start again", "Start again").clicked())
        });
        if again? {
            self.restart(services)?;
        }
        let cited = widgets::side_panel(ui, (widgets::Edge::Left, "Experiment"), 280.0, |ui| {
            self.controls(ui, services)
        })?;
        let experiment = &mut self.all[self.chosen];
        let height = listing(self.chosen).4.min(0.62 * ui.available_height());
        widgets::lower_panel(ui, (widgets::Edge::Right, "Results"), height, |ui| {
            let mut readouts = |ui: &mut Ui| experiment.readouts(ui, &mut self.stage);
            if widgets::is_phone(ui) {
                // They are drawn for a tablet at the least, and the drawer scrolls across them.
                ui.set_width(620.0);
                return readouts(ui);
            }
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, readouts)
                .inner
        })?;
        self.stage.strip(ui, services, |_| {});
        let (canvas_state, gesture) = self.stage.canvas.listen(ui, &self.stage.simulation);
        self.stage
            .canvas
            .draw(services, &canvas_state, &mut self.stage.simulation)?;
        experiment.on_sheet(&canvas_state, &gesture, &mut self.stage)?;
        self.stage
            .canvas
            .captions(ui, &canvas_state, &self.stage.simulation, gesture.hover_mm)
            .map(|()| cited)
    }
}

/// Writes each probe's name above it.
fn name_the_probes(canvas_state: &CanvasState, stage: &Stage, above_mm: f64) {
    for probe in &stage.simulation.scene().probes {
        canvas_state.tag(
            probe.area.path_mm[0] - glam::DVec2::Y * above_mm,
            &probe.name,
            egui::Color32::from_gray(70),
        );
    }
}
