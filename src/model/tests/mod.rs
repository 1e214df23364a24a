//! Models against known answers, and against what a user may do wrong.

mod examples;
mod language;
mod running;
mod totals;

use super::Model;
use super::batch::Batch;
use super::summary::{Figures, Share, Spread, Summary};
use super::sweep::ModelSweep;
use super::tally::Tally;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::block_on;

/// A model from the bodies of `advance` and `finish`, and the members of its outcome.
fn text(advance: &str, outcome: &str, finish: &str) -> String {
    format!(
        "struct State {{ count: u32, sum: f32 }}
struct Outcome {{ {outcome} }}
fn start() -> State {{ return State(); }}
fn advance(s: ptr<function, State>) -> bool {{\n{advance}\n}}
fn finish(s: State) -> Outcome {{ {finish} }}\n"
    )
}

/// `settings` are as in `goal=30 stake=5`.
fn job(text: &str, trials: u64, settings: &str) -> ModelSweep {
    let mut job = ModelSweep::of(Model::parse("m.wgsl", text).unwrap());
    for word in settings.split_whitespace() {
        let (setting, value) = job.model.settings.split(word).unwrap();
        let value = setting.parse(value).unwrap();
        job.settings.insert(setting.name.clone(), value);
    }
    job.trials = trials;
    job.check().unwrap();
    job
}

/// The tally, and each trial's outcomes if they are asked for.
fn try_to_run(job: &ModelSweep, each: bool) -> Result<(Tally, Vec<Option<Vec<f64>>>)> {
    let mut batch = block_on(Batch::new(&Engine::test_gpu(), job, 0..job.trials))?;
    each.then(|| batch.keep_records());
    let fields = &job.model.outcomes;
    let mut tally = Tally::empty(fields);
    let mut trials = Vec::new();
    while let Some(slice) = block_on(batch.next())? {
        for scored in slice {
            tally.add(&scored.tally);
            trials.extend(scored.records.outcomes(fields).filter(|_| each));
        }
    }
    Ok((tally, trials))
}

fn run(job: &ModelSweep) -> Summary {
    Summary::of(&try_to_run(job, false).unwrap().0)
}

fn trials_of(job: &ModelSweep) -> Vec<Option<Vec<f64>>> {
    try_to_run(job, true).unwrap().1
}

impl Summary {
    fn share(&self, outcome: usize) -> &Share {
        match &self.outcomes[outcome] {
            Figures::Share(share) => share,
            other => panic!("{other:?}"),
        }
    }

    fn spread(&self, outcome: usize) -> &Spread {
        match &self.outcomes[outcome] {
            Figures::Spread(spread) => spread,
            other => panic!("{other:?}"),
        }
    }

    /// Its rate or its mean must be within four standard errors, and `slack`.
    #[track_caller]
    fn assert_estimates(&self, outcome: usize, exact: f64, slack: f64) {
        let (found, interval) = self.outcomes[outcome].estimate();
        let [low, high] = interval.unwrap();
        let error = (found.unwrap() - exact).abs();
        assert!(error <= high - low + slack, "{found:?} is not {exact}");
    }
}
