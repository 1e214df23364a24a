//! A model's run or sweep as a job. A unit is a trial.

use std::ops::Range;

use serde_json::{Value, json};

use super::batch::{Batch, Scored};
pub(crate) use super::grid::{Axis, DEFAULT_MAX_STEPS, MAX_STEPS, ModelSweep};
use super::summary::Summary;
use super::tally::Tally;
use crate::engine::Engine;
use crate::error::Result;
use crate::files::checksum;
use crate::job::{Job, JobState, Watch, grid};

/// Values in a state. The time that lavapipe 22 takes grows as their square.
const SLOW_TO_COMPILE: usize = 200;

pub(crate) type Totals = grid::Totals<Tally, Summary>;

pub(crate) struct ModelWorker {
    pub batch: Batch,
    /// What the last call of `advance` completed.
    pub last_slice: Vec<Scored>,
}

impl Job for ModelSweep {
    type Totals = Totals;
    type UnderWay = ();
    type Worker = ModelWorker;

    const WORK: &str = "trials";

    fn check(&self) -> Result<()> {
        self.check()
    }

    fn identity(&self) -> Result<Value> {
        let settings = self.settings.iter();
        let settings = settings.map(|(name, &value)| (format!("set {name}"), value));
        Ok(json!({
            "model": checksum::of_text(&self.model.text).to_string(),
            "seed": self.seed,
            "trials": self.trials,
            "max_steps": self.max_steps,
            "vary": self.vary,
            "settings": Value::from_iter(settings),
        }))
    }

    /// A file does not hold the model's name.
    fn relabelled(self, asked: &Self) -> Self {
        asked.clone()
    }

    fn units(&self) -> u64 {
        self.trials * self.points() as u64
    }

    fn no_totals(&self, first: u64) -> Result<Totals> {
        Ok(Totals::starting_at(first))
    }

    fn units_in(&self, totals: &Totals) -> u64 {
        totals.units()
    }

    fn add(&self, totals: &mut Totals, trials: Range<u64>, more: Totals) -> Result<()> {
        totals.extend(self, trials, more)
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        Ok(state.left().end - state.left().start)
    }

    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<ModelWorker> {
        let is_software = !engine.info().kind.is_hardware();
        if is_software && state.job.model.state.len() > SLOW_TO_COMPILE {
            log::warn!("a software driver may take minutes to compile so large a state");
        }
        Ok(ModelWorker {
            batch: Batch::new(engine, &state.job, state.left()).await?,
            last_slice: Vec::new(),
        })
    }

    async fn advance(
        state: &mut JobState<Self>,
        worker: &mut ModelWorker,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        worker.last_slice = worker.batch.next().await?.unwrap_or_default();
        for scored in &worker.last_slice {
            state.totals.add(&state.job, &scored.tally);
        }
        let trials = worker.last_slice.iter().map(|scored| scored.tally.trials);
        watch.go_on(trials.sum());
        Ok(())
    }
}
