//! The panels on the sandbox's right, and what they ask of its sheet.

use egui::Ui;

use super::{Sandbox, files};
use crate::app::services::Services;
use crate::app::sheet::facts::FactsPanel;
use crate::app::sheet::graph::{self, Plotted};
use crate::app::sheet::mixer::Mixer;
use crate::app::sheet::pasting::Pasting;
use crate::app::sheet::preparing::Preparing;
use crate::app::sheet::probes::{self, Request};
use crate::app::sheet::records;
use crate::app::sheet::repeats::Repeats;
use crate::app::sheet::state_hash::StateHash;
use crate::app::sheet::what_if::{KeptRun, Replay};
use crate::app::widgets;
use crate::error::{Result, bad};
use crate::sheet::data::own::OwnMaterials;
use crate::sheet::measure::series::Row;
use crate::sheet::save::{Save, Start};
use crate::sheet::scene::lesson::Lesson;
use crate::sheet::scene::{Change, Notes, Scene};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Measure,
    WhatIf,
    Mix,
    Facts,
    Lesson,
}

impl Side {
    fn title(self) -> &'static str {
        ["Measure", "What if", "Mix", "Facts", "Lesson"][self as usize]
    }
}

#[derive(Default)]
pub(super) struct Sides {
    pub open: Option<Side>,
    pub graph_fills_the_window: bool,
    pub repeats: Repeats,
    pasting: Pasting,
    mixer: Mixer,
    facts: FactsPanel,
    preparing: Preparing,
    hash: StateHash,
}

impl Sides {
    /// For a sheet that has just been opened. One that comes with a graph shows it.
    pub fn greet(&mut self, scene: &Scene) {
        (self.repeats, self.preparing, self.graph_fills_the_window) = Default::default();
        if scene.notes != Notes::default() {
            self.open = (!scene.probes.is_empty() || scene.notes.graph != Default::default())
                .then_some(Side::Measure);
        }
    }

    pub fn is_preparing(&self) -> bool {
        self.open == Some(Side::Lesson) && self.preparing.is_unlocked()
    }

    pub fn wants_probes(&self) -> bool {
        matches!(self.open, Some(Side::Measure | Side::WhatIf | Side::Lesson))
    }

    pub fn forget_the_device(&mut self) {
        self.hash = StateHash::default();
        // Its error has been told.
        _ = self.repeats.finish();
    }

    /// Mixing and the facts would undo what a lesson holds back, so there they are only its teacher's.
    pub fn buttons(&mut self, ui: &mut Ui, lesson: &Lesson) {
        let is_free = !lesson.is_restricted() || self.preparing.is_unlocked();
        for (side, is_offered) in [
            (Side::Measure, true),
            (Side::WhatIf, true),
            (Side::Mix, is_free),
            (Side::Facts, is_free),
            (Side::Lesson, true),
        ] {
            let is_shown = self.open == Some(side);
            if !is_offered {
                self.open.take_if(|_| is_shown);
            } else if ui.selectable_label(is_shown, side.title()).clicked() {
                self.open = (!is_shown).then_some(side);
            }
        }
    }
}

impl Sandbox {
    fn plotted(&mut self, ui: &Ui) -> Result<(Plotted, Row)> {
        let now = self.stage.probes(ui.ctx())?;
        Ok((
            Plotted::of(&self.stage, &now, self.kept.as_ref().map(KeptRun::series)),
            now,
        ))
    }

    pub(super) fn show_large_graph(&mut self, ui: &mut Ui) -> Result<()> {
        let (plotted, _) = self.plotted(ui)?;
        let page = egui::CentralPanel::default().frame(widgets::panel_frame(ui));
        page.show(ui, |ui| plotted.show(ui, ui.available_height(), true));
        Ok(())
    }

    fn alter_probe(&mut self, request: Request) -> Result<()> {
        let (Request::Remove(number) | Request::Rename(number, _)) = request;
        let old = self.stage.simulation.scene().probes[number].name.clone();
        let Request::Rename(_, new) = request else {
            return self.edit(|stage| {
                stage.series.forget(&old);
                let without = &mut stage.simulation.notes_mut().graph.without;
                without.retain(|name| *name != old);
                stage.simulation.remove_probe(number)
            });
        };
        self.edit(|stage| stage.rename_probe(number, &new))?;
        self.stage
            .simulation
            .notes_mut()
            .graph
            .rename_probe(&old, &new);
        self.kept
            .iter_mut()
            .try_for_each(|kept| kept.rename_probe(&old, &new))
    }

    fn details(&mut self, ui: &mut Ui, services: &mut Services, now: &Row) -> Result<()> {
        let Scene {
            size_mm,
            cell_mm,
            seed,
            notes,
            ..
        } = self.stage.simulation.scene();
        widgets::note(
            ui,
            &format!(
                "{} × {} mm, in cells of {cell_mm} mm; seed {seed}",
                size_mm.x, size_mm.y
            ),
        );
        let is_still = !self.stage.playback.playing && !self.stage.is_busy();
        widgets::note(
            ui,
            &self
                .sides
                .hash
                .line(ui.ctx(), &self.stage.simulation, is_still)?,
        );
        if notes.lesson.hidden.is_empty()
            && !now.probes.is_empty()
            && ui.button("Save every reading…").clicked()
        {
            let (series, now) = (self.stage.series.clone(), now.clone());
            services.ask_to_save(
                "Save all the probes' readings, unrounded",
                "probes.csv",
                move |path| series.write(path, &now),
            );
        }
        Ok(())
    }

    fn record(&mut self, services: &mut Services) -> Result<()> {
        let row = Row::fetch(&self.stage.simulation)?.early()?;
        self.once_it_arrives(services, row, |sandbox, _, row| {
            let mut notes = sandbox.stage.simulation.scene().notes.clone();
            records::record(row, &mut notes).map(|()| sandbox.set_notes(notes))
        })
    }

    fn measure(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        let (plotted, now) = self.plotted(ui)?;
        let mut notes = self.stage.simulation.scene().notes.clone();
        ui.spacing_mut().item_spacing = egui::vec2(5.0, 4.0);
        graph::choose_axes(ui, &mut notes);
        let is_large = &mut self.sides.graph_fills_the_window;
        if !*is_large {
            plotted.show(ui, 160.0, false);
        }
        ui.horizontal(|ui| {
            *is_large ^= ui
                .button(if *is_large {
                    "Back to the sheet"
                } else {
                    "Fill the window"
                })
                .clicked();
            graph::zero_button(ui, &now, &mut notes.graph);
        });
        let probes = &self.stage.simulation.scene().probes;
        if probes.is_empty() {
            widgets::note(
                ui,
                "Choose the probe and click on the sheet, to plot what happens there.",
            );
        }
        let list = egui::ScrollArea::vertical()
            .id_salt("probes")
            .max_height(170.0);
        let request = list
            .show(ui, |ui| probes::list(ui, probes, &now, &mut notes))
            .inner;
        let is_recording = records::show(ui, services, &self.stage, &mut notes);
        ui.separator();
        ui.horizontal(|ui| plotted.save_buttons(ui, services, &notes));
        self.sides.pasting.show(ui, &mut notes.graph);
        self.set_notes(notes);
        let recorded = if is_recording {
            self.record(services)
        } else {
            Ok(())
        };
        let details = ui.collapsing("Details of this sheet", |ui| {
            self.details(ui, services, &now)
        });
        recorded.and(details.body_returned.unwrap_or(Ok(())))?;
        request.map_or(Ok(()), |request| self.alter_probe(request))
    }

    fn replay(&mut self, services: &Services, Replay { scene, step, plays }: Replay) -> Result<()> {
        scene.population().check()?;
        self.start_over(services, scene)?;
        // What it first lays out should be in sight.
        self.stage.hurry_to(step.max(1));
        self.stage.playback.playing = plays;
        Ok(())
    }

    fn what_if(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        ui.spacing_mut().item_spacing = egui::vec2(5.0, 4.0);
        widgets::section(ui, "What if one thing were different?");
        let keep = if self.kept.is_some() {
            "Keep this run instead"
        } else {
            "Keep this run"
        };
        let buttons = ui.horizontal(|ui| {
            let is_kept = ui
                .add_enabled(self.stage.simulation.now() > 0, egui::Button::new(keep))
                .clicked();
            self.kept.take_if(|_| {
                ui.button("Let it go")
                    .on_hover_text("Forget the kept run")
                    .clicked()
            });
            is_kept
        });
        if buttons.inner {
            self.stage.come_to_rest()?;
            let run = self
                .stage
                .save()?
                .zip(Row::fetch(&self.stage.simulation)?.early()?);
            self.once_it_arrives(services, run, |sandbox, services, (save, last)| {
                KeptRun::of(services, save, last).map(|kept| sandbox.kept = Some(kept))
            })?;
        }
        match &mut self.kept {
            Some(kept) => {
                if let Some(replay) = kept.controls(ui, self.stage.simulation.scene()) {
                    self.replay(services, replay)?;
                }
            }
            None => widgets::note(
                ui,
                "Play something and keep it. Then change one thing, and see both side by side, here and in the graph.",
            ),
        }
        let has_curves = self.kept.is_some() && !self.stage.simulation.scene().probes.is_empty();
        if has_curves && !self.sides.repeats.has_begun() {
            self.plotted(ui)?.0.show(ui, 150.0, false);
        }
        let kept = self.kept.as_ref().map(|kept| &kept.scene);
        self.sides.repeats.show(ui, services, &mut self.stage, kept);
        Ok(())
    }

    /// The sheet goes on from a save of itself, with room for them.
    fn add_materials(&mut self, services: &mut Services, more: OwnMaterials) -> Result<()> {
        // What has been played must mean the same when it is played again.
        let catalogue = self.stage.simulation.scene().catalogue.clone();
        if let Some(name) = catalogue
            .replaced_by(&more)
            .filter(|_| !self.stage.simulation.scene().actions.is_empty())
        {
            return Err(bad!(
                "the file replaces \"{name}\", so add it to a clear sheet"
            ));
        }
        let save = self.stage.save()?;
        self.once_it_arrives(services, save, move |sandbox, services, save| {
            sandbox.go_on_with(services, save, &more)
        })
    }

    fn go_on_with(&mut self, services: &Services, save: Save, more: &OwnMaterials) -> Result<()> {
        let opening = self.opening.with_materials(more)?;
        let start = Start::Save(Box::new(save)).with_materials(more)?;
        self.edit(|stage| stage.catch_up_from(services, &start))?;
        self.opening = opening;
        let catalogue = &self.stage.simulation.scene().catalogue;
        self.palette.follow(catalogue);
        if let Some((name, _)) = more.material.last() {
            self.palette.take_up(catalogue.material(name)?);
        }
        Ok(())
    }

    fn change_fact(&mut self, services: &Services, name: &str, value: f64) -> Result<()> {
        if Change::FIXED.contains(&name) {
            let mut scene = self.stage.simulation.played();
            scene.set(name, value)?;
            return self.edit(|stage| stage.catch_up_from(services, &scene.into()));
        }
        self.edit(|stage| stage.simulation.change(None, &[(name, value)]))?;
        // The panel shows the facts of the last step, so the sheet takes one even while it plays.
        self.stage.step_once()
    }

    /// From now on, it is what "Start again" opens.
    fn save_lesson(&mut self, services: &mut Services) -> Result<()> {
        self.stage.come_to_rest()?;
        let simulation = &self.stage.simulation;
        self.opening = simulation.played().set_up_at(simulation.now());
        files::save_scene(
            services,
            "Save the lesson, as a scene",
            "my-lesson.toml",
            &self.opening,
        )
    }

    fn side(&mut self, ui: &mut Ui, services: &mut Services, side: Side) -> Result<()> {
        let scene = self.stage.simulation.scene();
        match side {
            Side::Measure => self.measure(ui, services),
            Side::WhatIf => self.what_if(ui, services),
            Side::Mix => match self.sides.mixer.show(ui, services, &scene.catalogue) {
                Some(more) => self.add_materials(services, more),
                None => Ok(()),
            },
            Side::Facts => match self.sides.facts.show(ui, scene) {
                Some((name, value)) => self.change_fact(services, &name, value),
                None => Ok(()),
            },
            Side::Lesson => {
                let mut notes = scene.notes.clone();
                let saves = self.sides.preparing.show(
                    ui,
                    &scene.catalogue,
                    &mut notes.lesson,
                    &self.palette,
                );
                self.set_notes(notes);
                if saves {
                    self.save_lesson(services)
                } else {
                    Ok(())
                }
            }
        }
    }

    pub(super) fn show_side(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        let Some(side) = self.sides.open else {
            return Ok(());
        };
        widgets::side_panel(ui, (widgets::Edge::Right, side.title()), 300.0, |ui| {
            self.side(ui, services, side)
        })
    }
}
