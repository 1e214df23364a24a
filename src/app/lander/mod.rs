//! The lander's tab, with a page each for breeding pilots, testing one, and flying by hand.

mod badge;
mod brain;
mod breeding;
mod cockpit;
mod family;
mod inspector;
mod look;
mod pad;
mod proving;
mod rocket;
mod run;
mod scenery;
mod show;
mod sky;
mod strip;
mod trial;
mod world_controls;

use egui::Ui;

use super::services::Services;
use super::{LanderOpening, Opening};
use crate::error::Result;
use crate::lander::batch::Flyer;
use crate::lander::evolve::Settings;
use crate::lander::world::Use;
use breeding::{Breeding, Taken};
use cockpit::Cockpit;
use proving::Proving;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Breeding,
    Proving,
    Cockpit,
}

pub(super) struct LanderLab {
    page: Page,
    flyer: Flyer,
    breeding: Breeding,
    /// Its pilot and its worlds are the cockpit's too. They follow the breeding's worlds, but not
    /// the other way, so that to try a pilot elsewhere loses no run.
    proving: Proving,
    cockpit: Cockpit,
}

impl LanderLab {
    pub fn new(services: &Services, opening: LanderOpening, seed: Option<u64>) -> Result<Self> {
        let settings = Settings::default();
        let mut lab = Self {
            page: Page::Breeding,
            flyer: Flyer::new(&services.engine.that_answers_now()),
            breeding: Breeding::new(services, settings)?,
            proving: Proving::new(settings.series(Use::Evaluation)),
            cockpit: Cockpit::default(),
        };
        lab.open(LanderOpening {
            seed: seed.or(opening.seed),
            ..opening
        })?;
        Ok(lab)
    }

    fn open(&mut self, opening: LanderOpening) -> Result<()> {
        let settings = &mut self.breeding.settings;
        settings.seed = opening.seed.unwrap_or(settings.seed);
        settings.conditions = opening.conditions.unwrap_or(settings.conditions);
        if let Some(pilot) = opening.pilot {
            self.proving.receive(pilot);
            self.page = Page::Proving;
        }
        if let Some(world) = opening.world {
            self.proving.open_world(world);
        }
        self.follow_the_settings()
    }

    fn follow_the_settings(&mut self) -> Result<()> {
        if self.breeding.is_outdated() {
            self.breeding.reset()?;
            self.proving.series = self.breeding.settings.series(Use::Evaluation);
        }
        Ok(())
    }

    fn take_aside(&mut self, services: &Services, taken: Taken) {
        let evolution = &self.breeding.run.evolution;
        self.proving.series = evolution.settings.series(Use::Evaluation);
        self.page = Page::Proving;
        match taken {
            Taken::BestOfTheRun => self.proving.choose_the_best_of(services, evolution.clone()),
            Taken::Followed => {
                let show = self.breeding.shown();
                let name = if show.picked.is_some() {
                    "A pilot that you picked"
                } else {
                    "A leader"
                };
                self.proving.receive((name.into(), show.followed_pilot()));
            }
        }
    }
}

impl super::Lab for LanderLab {
    fn speed(&self) -> f64 {
        match self.page {
            Page::Breeding => self.breeding.playback.rate(),
            Page::Proving => self.proving.playback.rate(),
            Page::Cockpit => self.cockpit.speed(),
        }
    }

    fn play(&mut self, services: &mut Services, seconds: f64) -> Result<f64> {
        self.follow_the_settings()?;
        self.breeding.run.poll().and(self.proving.poll())?;
        match self.page {
            Page::Breeding => self.breeding.play(services, seconds),
            Page::Proving => self.proving.play(&mut self.flyer, seconds),
            Page::Cockpit => {
                self.cockpit.play(seconds);
                Ok(0.0)
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        match self.page {
            Page::Breeding => {
                if let Some(taken) = self.breeding.show(ui, services, &mut self.flyer)? {
                    self.take_aside(services, taken);
                }
            }
            Page::Proving => self.proving.show(ui, services),
            Page::Cockpit => {
                let ghost = self.proving.pilot();
                self.cockpit
                    .show(ui, &mut self.flyer, &mut self.proving.series, ghost)?;
            }
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.breeding.is_outdated() || self.breeding.run.is_breeding() || self.proving.is_busy()
    }

    fn pause(&mut self) {
        self.breeding.playback.playing = false;
        self.proving.playback.playing = false;
        self.cockpit.pause();
    }

    fn pages(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.page, Page::Breeding, "Breed pilots");
        ui.selectable_value(&mut self.page, Page::Proving, "Test a pilot");
        ui.selectable_value(&mut self.page, Page::Cockpit, "Fly it yourself");
        if self.page != Page::Cockpit {
            self.cockpit.pause();
        }
    }

    fn receive(&mut self, _: &mut Services, opening: Opening) -> Result<()> {
        match opening {
            Opening::Lander(opening) => self.open(opening),
            _ => Ok(()),
        }
    }

    fn to_share(&self) -> Vec<(&'static str, Opening)> {
        let settings = self.breeding.settings;
        let (what, seed, conditions, pilot) = match self.page {
            Page::Breeding => (
                "These worlds, to breed pilots in",
                settings.seed,
                settings.conditions,
                None,
            ),
            Page::Proving | Page::Cockpit => {
                let series = self.proving.series;
                (
                    "This pilot, in these worlds",
                    series.seed,
                    series.conditions,
                    Some(self.proving.pilot()),
                )
            }
        };
        let opening = LanderOpening {
            pilot,
            conditions: Some(conditions),
            seed: Some(seed),
            ..Default::default()
        };
        vec![(what, Opening::Lander(opening))]
    }

    fn move_to(&mut self, services: &Services) -> Result<()> {
        self.flyer = Flyer::new(&services.engine.that_answers_now());
        // Jobs that were on the lost device end in its error, which has been told.
        _ = (self.breeding.run.wait(), self.proving.wait());
        Ok(())
    }
}
