//! The page for one pilot: to load, to save, to watch, and to test on many new worlds.

use std::sync::mpsc;

use egui::Ui;

use super::inspector::Inspector;
use super::show::{Bill, Show};
use super::trial::Trial;
use super::{sky, world_controls};
use crate::app::background::Background;
use crate::app::services::Services;
use crate::app::widgets::{self, Playback};
use crate::error::Result;
use crate::files;
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::evolve::{DEFAULT_CHAMPION_WORLDS, Evolution};
use crate::lander::pilot::{ControllerKind, Pilot};
use crate::lander::pilot_file::{champion, local_champion, parse_pilot, pilot_text};
use crate::lander::task::DT_S;
use crate::lander::world::Series;

/// A pilot, and what it is called.
pub(super) type Named = (String, Pilot);

/// Our law follows the planet and the weather.
#[derive(Clone, PartialEq)]
enum Candidate {
    Ours(ControllerKind),
    Theirs(Named),
}

pub(super) struct Proving {
    pub series: Series,
    pub playback: Playback,
    candidate: Candidate,
    /// Pilots that have been loaded or chosen.
    arrivals: (mpsc::Sender<Named>, mpsc::Receiver<Named>),
    choosing: Option<Background<()>>,
    /// The world on screen, and whether the next one follows it.
    world: u64,
    moves_on: bool,
    /// Whom and where the show and the trial are of.
    subject: Option<(Candidate, Series)>,
    show: Show,
    trial: Option<Trial>,
    trial_worlds: u64,
    inspector: Inspector,
}

impl Proving {
    pub fn new(series: Series) -> Self {
        Self {
            series,
            playback: Playback {
                playing: true,
                speed: 1.0,
            },
            candidate: Candidate::Ours(ControllerKind::Law),
            arrivals: mpsc::channel(),
            choosing: None,
            world: 0,
            moves_on: true,
            subject: None,
            show: Show::waiting(series, 0),
            trial: None,
            trial_worlds: 100_000,
            inspector: Inspector::Flight,
        }
    }

    pub fn pilot(&self) -> Named {
        let conditions = self.series.conditions;
        let (which, pilot) = match &self.candidate {
            Candidate::Theirs(named) => return named.clone(),
            Candidate::Ours(ControllerKind::Law) => local_champion(conditions),
            Candidate::Ours(kind) => ("neural", champion(*kind, conditions.weather)),
        };
        (format!("Our {which} champion"), pilot)
    }

    pub fn receive(&mut self, pilot: Named) {
        self.choosing = None;
        self.candidate = Candidate::Theirs(pilot);
        self.playback.playing = true;
    }

    /// Shows that world, and stays there.
    pub fn open_world(&mut self, world: u64) {
        self.world = world;
        self.moves_on = false;
        self.show.time_s = 0.0;
        self.playback.playing = true;
    }

    pub fn choose_the_best_of(&mut self, services: &Services, evolution: Evolution) {
        let engine = services.background.clone();
        let arrive = self.arrivals.0.clone();
        self.choosing = Some(Background::start((), move |shared| async move {
            let flyer = &mut Flyer::new(&engine);
            let go_on = &mut |_| shared.go_on();
            let champion = evolution
                .champion(flyer, DEFAULT_CHAMPION_WORLDS, go_on)
                .await?;
            if shared.go_on() {
                let name = format!("The best of {} generations", evolution.history.len());
                _ = arrive.send((name, champion.pilot));
            }
            Ok(())
        }));
    }

    fn is_choosing(&self) -> bool {
        self.choosing.as_ref().is_some_and(Background::is_running)
    }

    pub fn is_busy(&self) -> bool {
        self.is_choosing()
            || self
                .trial
                .as_ref()
                .is_some_and(|trial| trial.job.is_running())
    }

    pub fn wait(&mut self) -> Result<()> {
        self.choosing = None;
        self.trial
            .as_mut()
            .map_or(Ok(()), |trial| trial.job.finish())
    }

    pub fn poll(&mut self) -> Result<()> {
        let chosen = self.choosing.as_mut().map_or(Ok(()), Background::poll);
        let tried = self.trial.as_mut().map_or(Ok(()), |trial| trial.job.poll());
        if let Some(pilot) = self.arrivals.1.try_iter().last() {
            self.receive(pilot);
        }
        chosen.and(tried)
    }

    pub fn play(&mut self, flyer: &mut Flyer, seconds: f64) -> Result<f64> {
        if self.is_choosing() {
            self.show = Show::waiting(self.series, self.world);
            return Ok(seconds);
        }
        let subject = Some((self.candidate.clone(), self.series));
        if self.subject != subject || self.show.bill != Bill::Pilot(self.world) {
            let show = Show::of_pilot(flyer, self.series, &self.pilot().1, self.world)?;
            if show.controller != self.show.controller && !show.controller.is_law() {
                self.inspector = Inspector::Genes;
            }
            self.show = show;
        }
        if self.subject != subject {
            self.subject = subject;
            self.trial = None;
        }
        let left = self.show.play(seconds);
        if left > 0.0 && self.moves_on {
            self.world = (self.world + 1) % MAX_FLIGHTS;
            return Ok(left);
        }
        Ok(0.0)
    }

    fn choose_pilot(&mut self, ui: &mut Ui, services: &mut Services) {
        widgets::section(ui, "Pilot");
        let (name, pilot) = self.pilot();
        ui.strong(if self.is_choosing() {
            "Choosing this run's best…"
        } else {
            &name
        });
        ui.horizontal_wrapped(|ui| {
            for (kind, label) in [
                (ControllerKind::Law, "Our champion"),
                (ControllerKind::Neural, "Our network"),
            ] {
                if ui.button(label).clicked() {
                    self.choosing = None;
                    self.candidate = Candidate::Ours(kind);
                }
            }
            if ui.button("Load…").clicked() {
                let arrive = self.arrivals.0.clone();
                services.ask_to_open("Load a pilot", move |path| {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    files::load(path, parse_pilot)
                        .map(|pilot| _ = arrive.send((name.into(), pilot)))
                });
            }
            if ui
                .add_enabled(!self.is_choosing(), egui::Button::new("Save pilot…"))
                .clicked()
            {
                let text = pilot_text(&pilot, &format!("the window: {name}"));
                services.ask_to_save("Save the pilot", "pilot.toml", move |path| {
                    files::write(path, &text)
                });
            }
        });
    }

    fn test(&mut self, ui: &mut Ui, services: &Services) {
        widgets::section(ui, "How often does it land?");
        ui.horizontal(|ui| {
            if let Some(trial) = self.trial.as_ref().filter(|trial| trial.job.is_running()) {
                if ui.button("Stop").clicked() {
                    trial.job.stop();
                }
            } else if ui
                .add_enabled(!self.is_choosing(), egui::Button::new("Test"))
                .clicked()
            {
                let (_, pilot) = self.pilot();
                self.trial = Some(Trial::start(
                    &services.background,
                    self.series,
                    &pilot,
                    self.trial_worlds,
                ));
            }
            widgets::count_field(ui, "on", &mut self.trial_worlds, 1..=MAX_FLIGHTS, 76.0);
            ui.label("worlds");
        });
        if let Some(world) = self
            .trial
            .as_ref()
            .and_then(|trial| trial.show(ui, self.world))
        {
            self.open_world(world);
        }
    }

    fn transport(&mut self, ui: &mut Ui) {
        if self.playback.show(ui, 30.0) {
            self.show.time_s += f64::from(DT_S);
        }
        let mut world = self.world;
        let is_typed =
            widgets::count_field(ui, "World number", &mut world, 0..=MAX_FLIGHTS - 1, 70.0);
        if ui.button("Again").clicked() || is_typed {
            self.open_world(world);
        }
        ui.checkbox(&mut self.moves_on, "Go on to the next");
    }

    pub fn show(&mut self, ui: &mut Ui, services: &mut Services) {
        widgets::side_panel(ui, (widgets::Edge::Left, "Pilot and test"), 250.0, |ui| {
            world_controls::show(ui, &mut self.series.seed, &mut self.series.conditions);
            self.choose_pilot(ui, services);
            self.test(ui, services);
        });
        widgets::side_panel(ui, (widgets::Edge::Right, "Flight"), 300.0, |ui| {
            let height = ((ui.available_height() - 60.0) / 3.6).clamp(78.0, 170.0);
            self.inspector.show(ui, &self.show, height);
        });
        widgets::bar(ui, "pilot transport", |ui| self.transport(ui));
        sky::show(ui, &self.show, &self.show.summary());
    }
}
