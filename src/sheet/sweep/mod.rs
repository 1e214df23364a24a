//! Many runs of some scenes, over a grid of facts and a stretch of seeds, stepped side by side.
//!
//! Runs are numbered scene by scene, then point by point. Every point has the same seeds, from the
//! job's on.

mod batch;
mod job;
mod rows;

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bad, within};
use crate::numbers::{MAX_POINTS, parse_values, rounded};
use crate::sheet::layout::{seconds_at, step_at};
use crate::sheet::measure::Reading;
use crate::sheet::scene::Scene;
use crate::stats::{share, wilson95};

/// One fact and the values that it takes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub fact: String,
    pub values: Vec<f64>,
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = || bad!("\"{text}\" needs a fact and values, as in scent.mean_life_s=10,45");
        let (name, values) = text.split_once('=').ok_or_else(wrong)?;
        let catalogue = crate::sheet::data::materials::Catalogue::shipped();
        let values = parse_values(values)?;
        let fact = catalogue.facts.check(name, values[0])?;
        values
            .iter()
            .try_for_each(|&value| catalogue.facts.check(fact, value).map(drop))?;
        Ok(Self {
            fact: fact.into(),
            values,
        })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SheetSweep {
    pub scenes: Vec<String>,
    /// The scenes themselves, so that a checkpoint or a shard needs no other file.
    pub scene_texts: Vec<String>,
    pub seed: u64,
    pub repeats: u64,
    /// The last changes fastest.
    pub vary: Vec<Axis>,
}

/// How one run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub state_hash: String,
    pub delivered: i64,
    pub burnt_mm2: f64,
    pub probes: Vec<(String, Reading)>,
}

impl Run {
    /// The one probe that had the most visits from ants.
    pub fn busiest(&self) -> Option<&str> {
        let most = self
            .probes
            .iter()
            .map(|(_, reading)| reading.ant_visits)
            .max()
            .filter(|&most| most > 0)?;
        let mut leaders = self
            .probes
            .iter()
            .filter(|(_, reading)| reading.ant_visits == most);
        leaders
            .next()
            .filter(|_| leaders.next().is_none())
            .map(|(name, _)| name.as_str())
    }
}

/// How often one probe was the busiest.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Wins {
    pub runs: u64,
    pub share: Option<f64>,
    pub wilson95: [f64; 2],
}

impl Wins {
    pub fn of(probe: &str, runs: &[Run]) -> Self {
        let won = runs
            .iter()
            .filter(|run| run.busiest() == Some(probe))
            .count() as u64;
        let all = runs.len() as u64;
        Self {
            runs: won,
            share: share(won, all),
            wilson95: wilson95(won, all),
        }
    }
}

impl SheetSweep {
    pub fn new(scenes: Vec<(String, Scene)>, seed: u64, repeats: u64, vary: Vec<Axis>) -> Self {
        let (scenes, scene_texts) = scenes
            .into_iter()
            .map(|(name, scene)| (name, scene.to_toml()))
            .unzip();
        Self {
            scenes,
            scene_texts,
            seed,
            repeats,
            vary,
        }
    }

    fn points_per_scene(&self) -> u64 {
        self.vary.iter().fold(1, |points: u64, axis| {
            points.saturating_mul(axis.values.len() as u64)
        })
    }

    fn total(&self) -> u64 {
        self.points_per_scene()
            .saturating_mul(self.repeats)
            .saturating_mul(self.scenes.len() as u64)
    }

    /// Checks the job, and gives its scenes.
    pub fn open(&self) -> Result<Vec<Scene>> {
        within("repeats", self.repeats, 1..=MAX_POINTS as u64)?;
        within(
            "the number of runs (scenes × points × repeats)",
            self.total(),
            1..=MAX_POINTS as u64,
        )?;
        let scenes: Vec<Scene> = self
            .scene_texts
            .iter()
            .map(|text| Scene::parse(text))
            .collect::<Result<_>>()?;
        within(
            "the number of scenes",
            scenes.len(),
            self.scenes.len()..=self.scenes.len(),
        )?;
        let facts = &scenes[0].facts;
        for Axis { fact, values } in &self.vary {
            values
                .iter()
                .try_for_each(|&value| facts.check(fact, value).map(drop))?;
        }
        for (n, axis) in self.vary.iter().enumerate() {
            if self.vary[..n]
                .iter()
                .any(|earlier| earlier.fact == axis.fact)
            {
                return Err(bad!("{} is varied twice", axis.fact));
            }
        }
        let names = |scene: &Scene| {
            scene
                .probes
                .iter()
                .map(|probe| probe.name.clone())
                .collect::<Vec<_>>()
        };
        match scenes
            .iter()
            .position(|scene| names(scene) != names(&scenes[0]))
        {
            Some(n) => Err(bad!(
                "{} and {} have different probes, so their runs do not fit one table",
                self.scenes[0],
                self.scenes[n]
            )),
            None => Ok(scenes),
        }
    }

    /// The scene's number, and the facts, of the point that a run belongs to.
    fn point(&self, run: u64) -> (usize, Vec<(&str, f64)>) {
        let mut number = (run / self.repeats) as usize;
        let mut facts = Vec::new();
        for axis in self.vary.iter().rev() {
            facts.insert(
                0,
                (axis.fact.as_str(), axis.values[number % axis.values.len()]),
            );
            number /= axis.values.len();
        }
        (number, facts)
    }

    fn seed_of(&self, run: u64) -> u64 {
        self.seed.wrapping_add(run % self.repeats)
    }

    fn scene_of(&self, scenes: &[Scene], run: u64) -> Result<Scene> {
        let (number, facts) = self.point(run);
        let mut scene = Scene {
            seed: self.seed_of(run),
            ..scenes[number].clone()
        };
        facts
            .into_iter()
            .try_for_each(|(name, value)| scene.set(name, value))
            .map(|()| scene)
    }

    /// Refuses to vary a fact that a scene's own change would set again, which would make all the
    /// points alike from then.
    pub fn check_varied_facts_hold(&self, scenes: &[Scene]) -> Result<()> {
        for (name, scene) in self.scenes.iter().zip(scenes) {
            for change in scene
                .changes
                .iter()
                .filter(|change| change.step < step_at(scene.seconds))
            {
                if let Some((fact, _)) = change
                    .facts
                    .iter()
                    .find(|(fact, _)| self.vary.iter().any(|axis| axis.fact == *fact))
                {
                    let at_s = rounded(seconds_at(change.step), 6);
                    return Err(bad!(
                        "{fact} is both varied and set by a [[change]] at {at_s} s in {name}; \
                         leave one out"
                    ));
                }
            }
        }
        Ok(())
    }
}
