//! Evolution as a job.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Evolution, MAX_GENERATIONS, Settings};
use crate::engine::Engine;
use crate::error::{Result, within};
use crate::job::{Job, JobState, Watch, checkpoint};
use crate::lander::batch::{Flyer, MAX_FLIGHTS};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct EvolutionPlan {
    #[serde(flatten)]
    pub settings: Settings,
    pub generations: u64,
    pub champion_worlds: u64,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    generations: u64,
    champion_worlds: u64,
    evolution: Cow<'a, Evolution>,
}

/// A unit is a generation. Each needs the one before it, so there are no shards.
impl Job for EvolutionPlan {
    type Totals = Evolution;
    type UnderWay = ();
    type Worker = Flyer;

    const WORK: &str = "flights";

    fn check(&self) -> Result<()> {
        self.settings.check()?;
        within("generations", self.generations, 1..=MAX_GENERATIONS)?;
        within("champion-worlds", self.champion_worlds, 1..=MAX_FLIGHTS).map(drop)
    }

    fn units(&self) -> u64 {
        self.generations
    }

    fn no_totals(&self, _: u64) -> Result<Evolution> {
        Evolution::new(self.settings)
    }

    fn units_in(&self, evolution: &Evolution) -> u64 {
        evolution.history.len() as u64
    }

    /// Only ever to no generations at all.
    fn add(&self, evolution: &mut Evolution, _: Range<u64>, resumed: Evolution) -> Result<()> {
        resumed.check()?;
        *evolution = resumed;
        Ok(())
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        let Settings {
            population, worlds, ..
        } = state.job.settings;
        Ok((state.left().end - state.left().start).saturating_mul(population as u64 * worlds))
    }

    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<Flyer> {
        state.totals.warm_up(engine).await
    }

    async fn advance(
        state: &mut JobState<Self>,
        flyer: &mut Flyer,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        state
            .totals
            .step(flyer, &mut |flights| watch.go_on(flights))
            .await
            .map(drop)
    }

    /// A run may be resumed for more generations than it was first given.
    fn identity(&self) -> Result<Value> {
        Ok(json!(self.settings))
    }

    fn relabelled(self, asked: &Self) -> Self {
        *asked
    }

    fn stored(state: &JobState<Self>) -> impl Serialize {
        let Self {
            generations,
            champion_worlds,
            ..
        } = state.job;
        Stored {
            generations,
            champion_worlds,
            evolution: Cow::Borrowed(&state.totals),
        }
    }

    fn restored(text: &str) -> Result<JobState<Self>> {
        let Stored {
            generations,
            champion_worlds,
            evolution,
        } = checkpoint::parse(text)?;
        let job = Self {
            settings: evolution.settings,
            generations,
            champion_worlds,
        };
        Ok(JobState {
            job,
            shard: None,
            rules: None,
            totals: evolution.into_owned(),
            under_way: (),
        })
    }
}
