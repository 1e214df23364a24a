//! All that decides the course of an evolution.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Result, bad, within};
use crate::lander::batch::MAX_FLIGHTS;
use crate::lander::conditions::Conditions;
use crate::lander::pilot::{Controller, MAX_PILOTS};
use crate::lander::score::Score;
use crate::lander::world::{Series, Use};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OptimizerKind {
    /// The genetic algorithm
    Ga,
    /// Covariance matrix adaptation
    Cmaes,
    /// An evolution strategy: mirrored samples, ranks and Adam
    Es,
    /// Random search, as a baseline
    Random,
}

impl OptimizerKind {
    pub const ALL: [Self; 4] = [Self::Ga, Self::Cmaes, Self::Es, Self::Random];

    pub fn name(self) -> &'static str {
        ["ga", "cmaes", "es", "random"][self as usize]
    }

    pub fn title(self) -> &'static str {
        [
            "genetic algorithm",
            "CMA-ES",
            "evolution strategy",
            "random search",
        ][self as usize]
    }

    /// The settings that not every optimizer reads, as flags spell them.
    pub fn own_settings(self) -> &'static [&'static str] {
        match self {
            Self::Ga => &["mutation", "elites", "tournament"],
            Self::Cmaes => &["sigma"],
            Self::Es => &["sigma", "learning-rate"],
            Self::Random => &[],
        }
    }

    pub fn usual_for(controller: Controller) -> Self {
        if controller.is_law() {
            Self::Ga
        } else {
            Self::Es
        }
    }
}

/// Each field is a flag, or several.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub seed: u64,
    #[serde(flatten)]
    pub conditions: Conditions,
    #[serde(flatten)]
    pub controller: Controller,
    pub optimizer: OptimizerKind,
    pub population: usize,
    pub worlds: u64,
    pub mutation: f64,
    pub elites: usize,
    pub tournament: usize,
    pub sigma: f64,
    #[serde(default = "usual_learning_rate")]
    pub learning_rate: f64,
    pub landing_bonus: f64,
}

fn usual_learning_rate() -> f64 {
    Settings::default().learning_rate
}

impl Default for Settings {
    fn default() -> Self {
        Self::usual(Controller::Law, OptimizerKind::Ga)
    }
}

impl Settings {
    /// A network has hundreds of genes, which need more flights and smaller steps than the law's.
    pub fn usual(controller: Controller, optimizer: OptimizerKind) -> Self {
        let for_law = Self {
            seed: 1,
            conditions: Conditions::default(),
            controller,
            optimizer,
            population: 15,
            worlds: 1,
            mutation: 0.25,
            elites: 4,
            tournament: 3,
            sigma: if optimizer == OptimizerKind::Es {
                0.1
            } else {
                0.25
            },
            learning_rate: 0.02,
            landing_bonus: 0.0,
        };
        match controller {
            Controller::Law => for_law,
            Controller::Neural(_) => Self {
                population: 256,
                worlds: 4,
                mutation: 0.1,
                sigma: 0.05,
                learning_rate: 0.01,
                ..for_law
            },
        }
    }

    pub fn check(&self) -> Result<()> {
        self.conditions.check()?;
        within("population", self.population, 2..=MAX_PILOTS)?;
        if self.optimizer != OptimizerKind::Es {
            let genes = self.controller.genes();
            within(
                "population",
                self.population,
                2..=self.controller.max_genomes(),
            )
            .map_err(|error| {
                bad!("{error} for pilots of {genes} genes, since only es does not store them")
            })?;
        }
        within(
            "worlds",
            self.worlds,
            1..=MAX_FLIGHTS / self.population as u64,
        )?;
        within("mutation", self.mutation, 0.0..=1.0)?;
        within("sigma", self.sigma, 0.001..=1.0)?;
        within("learning-rate", self.learning_rate, 1e-6..=1.0)?;
        within("landing-bonus", self.landing_bonus, 0.0..=1e6)?;
        let of_population =
            |error: crate::Error| bad!("{error} with a population of {}", self.population);
        within("elites", self.elites, 0..=self.population - 1).map_err(of_population)?;
        within("tournament", self.tournament, 1..=self.population.min(1000))
            .map(drop)
            .map_err(of_population)
    }

    pub fn series(&self, purpose: Use) -> Series {
        Series {
            seed: self.seed,
            conditions: self.conditions,
            purpose,
        }
    }

    /// The training worlds of a generation.
    pub fn worlds_of(&self, generation: usize) -> Range<u64> {
        generation as u64 * self.worlds..(generation as u64 + 1) * self.worlds
    }

    /// What the optimizer is told.
    pub(super) fn merits(&self, scores: &[Score]) -> Vec<f64> {
        scores
            .iter()
            .map(|score| score.fitness() + self.landing_bonus * score.landing_rate())
            .collect()
    }

    /// The command that runs these settings.
    pub fn command(&self, generations: usize) -> String {
        let mut command = format!("fieldtrial lander evolve --seed {}", self.seed);
        command += &self.conditions.flags();
        command += &self.controller.flags();
        if self.optimizer != OptimizerKind::Ga || !self.controller.is_law() {
            command += &format!(" --optimizer {}", self.optimizer.name());
        }
        let usual = Self::usual(self.controller, self.optimizer);
        let [ours, usual] = [self, &usual].map(|settings| serde_json::json!(settings));
        let own = self.optimizer.own_settings();
        for flag in [&["population", "worlds"], own, &["landing-bonus"]].concat() {
            let key = flag.replace('-', "_");
            if ours[&key] != usual[&key] {
                command += &format!(" --{flag} {}", ours[&key].as_f64().unwrap_or_default());
            }
        }
        format!("{command} --generations {generations}")
    }
}
