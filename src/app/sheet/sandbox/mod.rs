//! The sandbox: a palette, and a sheet to use it on.

mod bar;
mod files;
mod sides;

use std::collections::VecDeque;
use std::sync::mpsc;

use egui::Ui;

use super::appliances::Appliances;
use super::autosave::Autosave;
use super::brush::{Brush, BrushKind};
use super::canvas::{CanvasState, Gesture};
use super::history::History;
use super::inspector::Inspector;
use super::palette::Palette;
use super::probes;
use super::remarks::Remarks;
use super::stage::Stage;
use super::what_if::KeptRun;
use crate::app::lessons::Instructions;
use crate::app::services::Services;
use crate::app::widgets;
use crate::error::Result;
use crate::gpu::Transfer;
use crate::sheet::save::Start;
use crate::sheet::scene::area::Area;
use crate::sheet::scene::{Notes, Scene};
use sides::{Side, Sides};

/// What is to be done with something that was asked of the device.
type Errand = Box<dyn FnOnce(&mut Sandbox, &mut Services) -> Result<()> + Send>;

pub(super) struct Sandbox {
    pub stage: Stage,
    pub autosave: Autosave,
    /// What "Start again" opens.
    opening: Scene,
    palette: Palette,
    history: History,
    inspector: Inspector,
    remarks: Remarks,
    appliances: Appliances,
    instructions: Instructions,
    sides: Sides,
    kept: Option<KeptRun>,
    /// Until it has, a scene's own probes are drawn only while they are of interest.
    has_dropped_a_probe: bool,
    is_offering_autosave: bool,
    /// On a phone, it takes four rows.
    has_its_whole_bar: bool,
    /// Files that have been opened.
    arrivals: (mpsc::Sender<Start>, mpsc::Receiver<Start>),
    errands: VecDeque<Transfer<Errand>>,
}

fn as_opened(stage: &Stage) -> Scene {
    Scene {
        seconds: stage.simulation.scene().seconds,
        ..stage.simulation.played()
    }
}

impl Sandbox {
    pub fn new(services: &Services, start: &Start) -> Result<Self> {
        let stage = Stage::new(services, start)?;
        let opening = as_opened(&stage);
        let mut sandbox = Self {
            palette: Palette::new(&opening.catalogue),
            stage,
            autosave: Autosave::new(services),
            is_offering_autosave: matches!(start, Start::Scene(_))
                // A browser may reload a page by itself, in the middle of a lesson.
                && (opening.notes == Notes::default() || cfg!(target_family = "wasm")),
            opening,
            history: History::default(),
            inspector: Inspector::default(),
            remarks: Remarks::default(),
            appliances: Appliances::default(),
            instructions: Instructions::default(),
            sides: Sides::default(),
            kept: None,
            has_dropped_a_probe: false,
            has_its_whole_bar: false,
            arrivals: mpsc::channel(),
            errands: VecDeque::new(),
        };
        sandbox.sides.greet(&sandbox.opening);
        sandbox.begin().map(|()| sandbox)
    }

    /// A sheet that waits at its start takes one step, which lays everything out.
    fn begin(&mut self) -> Result<()> {
        let simulation = &self.stage.simulation;
        self.stage.playback.playing &= !simulation.scene().notes.lesson.opens_paused;
        let has_something = !simulation.scene().actions.is_empty() || self.kept.is_some();
        match simulation.now() == 0 && has_something {
            true => self.show_effect(),
            false => Ok(()),
        }
    }

    /// Does something that can be undone. If it fails, it leaves no trace.
    fn edit(&mut self, edit: impl FnOnce(&mut Stage) -> Result<()>) -> Result<()> {
        let before = self.stage.save()?;
        edit(&mut self.stage)?;
        self.autosave.edits += 1;
        self.is_offering_autosave = false;
        self.history.remember(before)
    }

    /// That is now, unless the device cannot be waited for.
    fn once_it_arrives<T: Send + 'static>(
        &mut self,
        services: &mut Services,
        coming: Transfer<T>,
        then: impl FnOnce(&mut Self, &mut Services, T) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.errands.push_back(coming.map(|value| -> Errand {
            Box::new(|sandbox, services| then(sandbox, services, value))
        }));
        self.run_errands(services)
    }

    fn run_errands(&mut self, services: &mut Services) -> Result<()> {
        while let Some(errand) = self.errands.pop_front_if(|errand| errand.is_ready()) {
            errand.wait()?(self, services)?;
        }
        Ok(())
    }

    /// The likeliest comes first.
    pub fn to_share(&self) -> Vec<(&'static str, Scene)> {
        let played = self.stage.simulation.played();
        let mut opened = self.opening.clone();
        opened.take_notes(&played.notes);
        let is_untouched = opened.actions == played.actions
            && opened.probes == played.probes
            && opened.changes == played.changes;
        let mut scenes = Vec::new();
        if !is_untouched {
            let laid_out = played.clone().set_up_at(self.stage.simulation.now());
            let is_a_lesson =
                self.sides.is_preparing() || played.notes.lesson != Default::default();
            scenes.push(("A replay of all that was done", played));
            scenes.insert(
                usize::from(!is_a_lesson),
                ("What is laid out now, as a start", laid_out),
            );
        }
        scenes.push(("The sheet as it was opened", opened));
        scenes
    }

    /// Another sheet, with its own lesson and graph.
    pub fn open(&mut self, services: &Services, start: &Start) -> Result<()> {
        self.replace(services, start)?;
        self.opening = as_opened(&self.stage);
        // What was played stays in the autosave until something is done to the new sheet.
        self.autosave.edits = 0;
        (self.kept, self.instructions, self.has_dropped_a_probe) = Default::default();
        self.sides.greet(&self.opening);
        self.stage.playback.playing |= matches!(start, Start::Scene(_));
        self.begin()
    }

    /// Another try within the same piece of work: the notes stay, and so does a pause.
    fn start_over(&mut self, services: &Services, mut scene: Scene) -> Result<()> {
        scene.take_notes(&self.stage.simulation.scene().notes);
        self.replace(services, &scene.into())?;
        self.begin()
    }

    fn replace(&mut self, services: &Services, start: &Start) -> Result<()> {
        self.edit(|stage| stage.open(services, start))?;
        (self.inspector, self.appliances) = Default::default();
        self.remarks.hush();
        Ok(())
    }

    fn set_notes(&mut self, notes: Notes) {
        let present = self.stage.simulation.notes_mut();
        if *present != notes {
            self.history.carry_over(present, &notes);
            *present = notes;
            self.autosave.edits += 1;
            self.is_offering_autosave = false;
        }
    }

    pub fn play(&mut self, services: &mut Services, seconds: f64) -> Result<f64> {
        self.history.collect()?;
        self.run_errands(services)?;
        self.sides.repeats.poll()?;
        match &mut self.kept {
            Some(kept) => kept.play_with(&mut self.stage, services, seconds),
            None => self.stage.play(services, seconds),
        }
    }

    /// Whether anything but its own sheet is at work.
    pub fn is_busy(&self) -> bool {
        let is_behind = self
            .kept
            .as_ref()
            .is_some_and(|kept| !kept.is_level_with(&self.stage));
        is_behind
            || self.history.is_waiting()
            || !self.errands.is_empty()
            || self.sides.repeats.is_running()
    }

    pub fn move_to(&mut self, services: &Services) -> Result<()> {
        self.sides.forget_the_device();
        self.inspector.forget_readings();
        self.history.forget_the_device();
        self.autosave.forget_the_device();
        self.errands.clear();
        self.kept
            .iter_mut()
            .try_for_each(|kept| kept.move_to(services))?;
        self.stage.replay(services, self.autosave.latest.as_deref())
    }

    /// On a paused sheet, one step shows what was done.
    fn show_effect(&mut self) -> Result<()> {
        match self.stage.playback.playing {
            true => Ok(()),
            false => self.stage.step_once(),
        }
    }

    /// A slider's change waits until it is let go, so that it is one action and one undo.
    fn adjust(&mut self, ui: &Ui, gesture: &Gesture) -> Result<()> {
        self.appliances.follow(&self.stage.simulation);
        if self.palette.brush.kind != BrushKind::Adjust {
            self.appliances.let_go();
            return Ok(());
        }
        self.appliances.hear(gesture, &self.stage.simulation);
        if !self.appliances.has_change() || ui.input(|input| input.pointer.primary_down()) {
            return Ok(());
        }
        let mut appliances = std::mem::take(&mut self.appliances);
        let changed = self.edit(|stage| appliances.make_change(&mut stage.simulation));
        self.appliances = appliances;
        changed.and_then(|()| self.show_effect())
    }

    fn use_brush(&mut self, gesture: &Gesture) -> Result<()> {
        let kind = self.palette.brush.kind;
        let radius_mm = self.palette.brush.radius_mm();
        if let Some(&at) = gesture.path_mm.first().filter(|_| gesture.began) {
            self.has_dropped_a_probe |= kind == BrushKind::Probe;
            match kind {
                BrushKind::Look => self.inspector.pick(&self.stage.simulation, at),
                BrushKind::Probe => {
                    self.edit(|stage| probes::drop_one(stage, Area::disk(at, radius_mm)))?
                }
                BrushKind::Move | BrushKind::Adjust => {}
                _ => self.edit(|_| Ok(()))?,
            }
        }
        let Some(action) = self.palette.brush.action(gesture, &self.stage.simulation) else {
            return Ok(());
        };
        if kind == BrushKind::Erase {
            self.appliances.erase(&action.area, &self.stage.simulation);
        }
        for action in Brush::with_its_wake(action) {
            self.stage.simulation.act(action)?;
        }
        self.show_effect()
    }

    fn offer_autosave(
        &mut self,
        ui: &Ui,
        services: &Services,
        canvas_state: &CanvasState,
    ) -> Result<()> {
        let Some(path) = self.autosave.earlier().cloned() else {
            return Ok(());
        };
        let offer = |ui: &mut Ui| {
            ui.label("The sheet that you last played with was kept.");
            ui.horizontal(|ui| {
                [
                    ui.add(egui::Button::new("Go on with it").selected(true))
                        .clicked(),
                    ui.button("Not now").clicked(),
                ]
            })
            .inner
        };
        // After a reload the fresh lesson looks like the pupil's own, and one tap would replace theirs.
        let wanted = match cfg!(target_family = "wasm") {
            true => {
                egui::Modal::new("autosave".into())
                    .show(ui.ctx(), offer)
                    .inner
            }
            false => widgets::card(ui, canvas_state.table, "autosave", false, offer),
        };
        self.is_offering_autosave = wanted == [false; 2];
        if wanted[0] {
            self.open(services, &Start::open(&path)?)
        } else {
            Ok(())
        }
    }

    fn show_palette(&mut self, ui: &mut Ui) -> Result<()> {
        let scene = self.stage.simulation.scene();
        self.palette.follow(&scene.catalogue);
        self.palette
            .restrict(Some(&scene.notes.lesson).filter(|_| !self.sides.is_preparing()));
        widgets::side_panel(ui, (widgets::Edge::Left, "Palette"), 280.0, |ui| {
            self.palette.show(ui);
            self.appliances.show(ui);
            match self.palette.brush.kind {
                BrushKind::Look => self.inspector.show(ui, &self.stage.simulation),
                _ => Ok(()),
            }
        })
    }

    fn show_strip(&mut self, ui: &mut Ui, services: &Services) -> Result<()> {
        let cell_mm = self.stage.simulation.scene().cell_mm;
        let mut coarser = false;
        self.stage.strip(ui, services, |ui| {
            if ui.available_width() < 110.0 {
                return;
            }
            let help = format!(
                "Play it all again in cells of {} mm, which is about four times as quick",
                2.0 * cell_mm
            );
            coarser = cell_mm <= 2.0 && ui.button("Coarser cells").on_hover_text(help).clicked();
        });
        if coarser {
            let scene = Scene {
                cell_mm: 2.0 * cell_mm,
                ..self.stage.simulation.played()
            };
            self.edit(|stage| stage.catch_up_from(services, &scene.into()))?;
            self.opening.cell_mm = self.stage.simulation.scene().cell_mm;
        }
        Ok(())
    }

    /// Hears what is done on the sheet, and draws it. Whatever fails, the rest is still drawn.
    fn show_sheet(&mut self, ui: &mut Ui, services: &Services) -> (CanvasState, Result<()>) {
        let kind = self.palette.brush.kind;
        let shows_probes =
            self.has_dropped_a_probe || kind == BrushKind::Probe || self.sides.wants_probes();
        let mut done = match &mut self.kept {
            Some(kept) => kept.draw(ui, services, &self.stage, shows_probes),
            None => Ok(()),
        };
        self.stage.canvas.drags_the_view = kind == BrushKind::Move;
        let (canvas_state, gesture) = self.stage.canvas.listen(ui, &self.stage.simulation);
        self.palette
            .follow(&self.stage.simulation.scene().catalogue);
        done = done.and(self.use_brush(&gesture));
        done = done.and(self.adjust(ui, &gesture));
        let Stage {
            canvas, simulation, ..
        } = &mut self.stage;
        done = done.and(canvas.draw(services, &canvas_state, simulation));
        self.appliances.draw(&canvas_state);
        if shows_probes {
            done = done.and(probes::draw(&canvas_state, &mut self.stage));
        }
        if kind == BrushKind::Look {
            self.inspector.draw(&canvas_state, &self.stage.simulation);
        }
        self.palette.brush.draw(&canvas_state, &gesture);
        self.kept
            .iter()
            .for_each(|kept| kept.name_the_other(ui, &canvas_state));
        let Stage {
            canvas, simulation, ..
        } = &mut self.stage;
        done = done.and(canvas.captions(ui, &canvas_state, simulation, gesture.hover_mm));
        (canvas_state, done)
    }

    /// Gives a source that the user asks to see.
    pub fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<Option<&'static str>> {
        // Whatever fails, the rest of the frame is still shown.
        let arrived = self.arrivals.1.try_iter().last();
        let mut done = arrived.map_or(Ok(()), |start| self.open(services, &start));
        self.instructions
            .show(ui, &self.stage.simulation.scene().notes.lesson.brief);
        done = done.and(widgets::bar(ui, "sheet transport", |ui| {
            self.bar(ui, services)
        }));
        done = done.and(self.show_side(ui, services));
        if self.sides.open == Some(Side::Measure) && self.sides.graph_fills_the_window {
            return done.and(self.show_large_graph(ui)).map(|()| None);
        }
        done = done
            .and(self.show_palette(ui))
            .and(self.show_strip(ui, services));
        let (canvas_state, drawn) = self.show_sheet(ui, services);
        done = done.and(drawn);
        if self.is_offering_autosave && self.autosave.earlier().is_some() {
            return done
                .and(self.offer_autosave(ui, services, &canvas_state))
                .map(|()| None);
        }
        done.map(|()| {
            self.remarks.show(
                ui,
                &canvas_state,
                &self.stage.simulation,
                self.stage.playback.playing,
            )
        })
    }
}
