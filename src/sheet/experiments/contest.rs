//! The double bridge, and rich and poor food: how often many colonies put most of their traffic on
//! one of two ways.

use crate::engine::Engine;
use crate::error::Result;
use crate::job::Runner;
use crate::sheet::scene::Scene;
use crate::sheet::scene::shipped;
use crate::sheet::sweep::{Axis, Run, SheetSweep, Wins};

/// One condition of a contest.
pub(crate) struct Arm {
    pub label: &'static str,
    scene: &'static str,
    fact: Option<(&'static str, f64)>,
    /// Real colonies that chose so, and all that were tried.
    pub published: Option<[u64; 2]>,
    /// The share of runs of the published model that did.
    pub modelled: Option<f64>,
}

pub(crate) struct Contest {
    /// The probe whose wins are counted.
    pub favourite: &'static str,
    pub arms: &'static [Arm],
    /// In the ledger.
    pub source: &'static str,
}

const fn bridge(
    label: &'static str,
    scene: &'static str,
    published: [u64; 2],
    modelled: f64,
) -> Arm {
    Arm {
        label,
        scene,
        fact: None,
        published: Some(published),
        modelled: Some(modelled),
    }
}

const fn foods(label: &'static str, more: f64) -> Arm {
    Arm {
        label,
        scene: "rich-and-poor",
        fact: Some(("ant.rich_share", more)),
        published: None,
        modelled: None,
    }
}

pub(crate) const DOUBLE_BRIDGE: Contest = Contest {
    favourite: "short",
    arms: &[
        bridge("Equal ways", "double-bridge-1", [12, 26], 0.51),
        bridge("1.4 times as long", "double-bridge-1.4", [15, 18], 0.61),
        bridge("Twice as long", "double-bridge-2", [14, 14], 0.74),
    ],
    source: "goss",
};

pub(crate) const RICH_AND_POOR: Contest = Contest {
    favourite: "rich",
    arms: &[
        foods("The same trail for both", 0.0),
        foods("43% more for the rich", 0.43),
    ],
    source: "beckers-1990",
};

impl Arm {
    /// Its colony of one seed.
    pub fn colony(&self, seed: u64) -> Result<Scene> {
        let mut scene = Scene {
            seed,
            ..shipped::named(self.scene)?
        };
        self.fact
            .map_or(Ok(()), |(name, value)| scene.set(name, value))
            .map(|()| scene)
    }

    fn job(&self, seed: u64, repeats: u64) -> Result<SheetSweep> {
        let vary = self.fact.map(|(fact, value)| Axis {
            fact: fact.into(),
            values: vec![crate::sheet::scene::setting::Value::Number(value)],
        });
        Ok(SheetSweep::new(
            vec![(self.scene.into(), shipped::named(self.scene)?)],
            seed,
            repeats,
            vary.into_iter().collect(),
        ))
    }
}

impl Contest {
    /// The sweep that gives the same runs.
    pub fn command(&self, seed: u64, repeats: u64) -> String {
        let mut scenes: Vec<&str> = self.arms.iter().map(|arm| arm.scene).collect();
        scenes.dedup();
        let values: Vec<String> = self
            .arms
            .iter()
            .filter_map(|arm| arm.fact)
            .map(|(_, value)| value.to_string())
            .collect();
        let vary = self.arms[0].fact.map_or(String::new(), |(fact, _)| {
            format!(" --vary {fact}={}", values.join(","))
        });
        format!(
            "fieldtrial sheet sweep {}{vary} --repeats {repeats} --seed {seed}",
            scenes.join(" ")
        )
    }

    /// Adds to each arm's `runs` in turn until all have `repeats`: a few at first, for an early
    /// answer, and then more at a time. `show` hears of each addition.
    pub async fn run(
        &self,
        engine: &Engine,
        (seed, repeats): (u64, u64),
        runs: &mut [Vec<Run>],
        go_on: &dyn Fn() -> bool,
        mut show: impl FnMut(&[Vec<Run>]),
    ) -> Result<()> {
        while let Some(arm) = (0..self.arms.len())
            .min_by_key(|&arm| runs[arm].len())
            .filter(|_| go_on())
        {
            let done = runs[arm].len() as u64;
            if done >= repeats {
                break;
            }
            let job =
                self.arms[arm].job(seed.wrapping_add(done), (repeats - done).min(done + 2))?;
            let mut runner = Runner::of(job, engine).await?;
            runner.advance(&mut |_| go_on()).await?;
            runs[arm].extend(runner.state.totals);
            show(runs);
        }
        Ok(())
    }

    pub fn wins(&self, runs: &[Run]) -> Wins {
        Wins::of(self.favourite, runs)
    }

    /// The rows that `sheet sweep --out` would write.
    pub fn rows(&self, seed: u64, runs: &[Vec<Run>]) -> Result<Vec<serde_json::Value>> {
        let of_arm = |(arm, runs): (&Arm, &Vec<Run>)| {
            Ok(arm
                .job(seed, runs.len().max(1) as u64)?
                .rows(0, runs)
                .collect())
        };
        self.arms
            .iter()
            .zip(runs)
            .map(of_arm)
            .collect::<Result<Vec<Vec<_>>>>()
            .map(|rows| rows.concat())
    }
}
