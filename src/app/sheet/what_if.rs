//! What if: a run that is kept, and played again beside the sheet, step for step.

use egui::{Align2, Ui, vec2};

use super::canvas::CanvasState;
use super::stage::Stage;
use super::variation::Variation;
use crate::app::services::Services;
use crate::app::widgets;
use crate::error::Result;
use crate::sheet::layout::{seconds_at, step_at};
use crate::sheet::measure::series::{Row, Series};
use crate::sheet::save::{Save, Start};
use crate::sheet::scene::Scene;

pub(super) struct KeptRun {
    /// All that was played, which ends where it was kept.
    pub scene: Scene,
    /// Its readings up to then.
    series: Series,
    stage: Stage,
    variation: Variation,
    back_to_s: f64,
    /// How the sheet beside it differs, if that was chosen here.
    difference: String,
}

/// The sheet should play a scene again, and hurry to a step of it.
pub(super) struct Replay {
    pub scene: Scene,
    pub step: i32,
    pub plays: bool,
}

impl KeptRun {
    /// `last` is the probes' reading at the moment of the save.
    pub fn of(services: &Services, save: Save, last: Row) -> Result<Self> {
        let stage = Stage::new(services, &Start::Save(Box::new(save)))?;
        let scene = stage.simulation.played();
        let mut series = stage.series.clone();
        series.rows.push(last);
        Ok(Self {
            series,
            stage,
            variation: Variation::of(&scene),
            back_to_s: 0.0,
            difference: String::new(),
            scene,
        })
    }

    /// As far as it has ever been played.
    pub fn series(&self) -> &Series {
        match self.stage.simulation.now() > step_at(self.scene.seconds) {
            true => &self.stage.series,
            false => &self.series,
        }
    }

    pub fn rename_probe(&mut self, old: &str, new: &str) -> Result<()> {
        let place = |name| {
            self.scene
                .probes
                .iter()
                .position(|probe| probe.name == name)
        };
        if let (Some(number), None) = (place(old), place(new)) {
            self.scene.probes[number].name = new.into();
            self.series.rename(old, new);
            self.stage.rename_probe(number, new)?;
        }
        Ok(())
    }

    pub fn is_level_with(&self, leader: &Stage) -> bool {
        self.stage.simulation.now() == leader.simulation.now()
    }

    /// Plays the sheet, and then this run to the same step. The sheet waits for it, and pauses where it
    /// was kept, which is the moment to compare.
    pub fn play_with(
        &mut self,
        leader: &mut Stage,
        services: &Services,
        seconds: f64,
    ) -> Result<f64> {
        let to_its_end_s = seconds_at(step_at(self.scene.seconds) - leader.simulation.now());
        let allowed_s = match self.is_level_with(leader) {
            true if to_its_end_s > 0.0 => seconds.min(to_its_end_s),
            true => seconds,
            false => 0.0,
        };
        let left_s = leader.play(services, allowed_s)?;
        let now = leader.simulation.now();
        leader.playback.playing &= !(to_its_end_s > 0.0 && now >= step_at(self.scene.seconds));
        if self.stage.simulation.now() > now {
            self.stage.open(services, &self.scene.clone().into())?;
        }
        self.stage.hurry_to(now);
        self.stage.play(services, 0.0).map(|_| left_s)
    }

    pub fn move_to(&mut self, services: &Services) -> Result<()> {
        self.stage.open(services, &self.scene.clone().into())
    }

    /// The sheet is no longer the one that was set beside it.
    pub fn forget_difference(&mut self) {
        self.difference.clear();
    }

    pub fn controls(&mut self, ui: &mut Ui, present: &Scene) -> Option<Replay> {
        // What pupils may see is as the lesson now stands.
        self.scene.take_notes(&present.notes);
        let mut replay = None;
        self.variation.show(ui, &self.scene);
        if ui
            .add(egui::Button::new("Play both from the start").selected(true))
            .clicked()
        {
            let (scene, words) = self.variation.applied_to(&self.scene);
            self.difference = format!(", {words}");
            replay = Some(Replay {
                scene,
                step: 0,
                plays: true,
            });
        }
        widgets::note(
            ui,
            "Or go back, and do something by hand. All else happens again as it did.",
        );
        ui.horizontal(|ui| {
            if ui.button("Go back to").clicked() {
                self.forget_difference();
                replay = Some(Replay {
                    scene: self.scene.clone(),
                    step: step_at(self.back_to_s),
                    plays: false,
                });
            }
            let slider = egui::Slider::new(&mut self.back_to_s, 0.0..=self.scene.seconds);
            widgets::slider(
                ui,
                "The time to go back to",
                slider.max_decimals(1).suffix(" s"),
            );
        });
        replay
    }

    /// Takes half of the table: the left or the top, whichever leaves the sheets larger.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        services: &Services,
        leader: &Stage,
        with_probes: bool,
    ) -> Result<()> {
        let room = ui.available_size();
        let size_mm = vec2(self.scene.size_mm.x as f32, self.scene.size_mm.y as f32);
        let fitted = |share: egui::Vec2| ((room * share - vec2(24.0, 56.0)) / size_mm).min_elem();
        let half = match fitted(vec2(0.5, 1.0)) >= fitted(vec2(1.0, 0.5)) {
            true => egui::Panel::left("kept beside").exact_size(room.x / 2.0),
            false => egui::Panel::top("kept above").exact_size(room.y / 2.0),
        };
        self.stage
            .simulation
            .notes_mut()
            .clone_from(&leader.simulation.scene().notes);
        let Stage {
            canvas, simulation, ..
        } = &mut self.stage;
        let shown = half
            .resizable(false)
            .frame(egui::Frame::NONE)
            .show(ui, |ui| {
                let canvas_state = canvas.follow(&leader.canvas, ui, simulation);
                canvas.draw(services, &canvas_state, simulation)?;
                canvas.captions(ui, &canvas_state, simulation, None)?;
                name(ui, &canvas_state, "The kept run");
                ui.take_available_space();
                Result::<_>::Ok(canvas_state)
            });
        match with_probes {
            true => super::probes::draw(&shown.inner?, &mut self.stage),
            false => shown.inner.map(drop),
        }
    }

    /// Over the sheet that is beside it.
    pub fn name_the_other(&self, ui: &Ui, canvas_state: &CanvasState) {
        name(ui, canvas_state, &format!("This run{}", self.difference));
    }
}

fn name(ui: &Ui, canvas_state: &CanvasState, words: &str) {
    let corner = canvas_state.table.left_top() + vec2(8.0, 6.0);
    widgets::plate(
        ui,
        canvas_state.table,
        Align2::LEFT_TOP,
        corner,
        words,
        None,
    );
}
