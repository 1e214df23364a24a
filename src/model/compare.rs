//! The same trials on two adapters, one by one. That is the only check of a model's own text, which
//! has no twin.

use std::collections::VecDeque;

use serde::Serialize;

use super::batch::Batch;
use super::fields::Scalar;
use super::grid::ModelSweep;
use super::summary::{Figures, Summary};
use super::tally::Tally;
use crate::engine::Engine;
use crate::error::Result;

/// Devices round differently, so two f32s count as equal within this share of their size, or of the
/// outcome's standard deviation.
pub(crate) const CLOSE: f64 = 1e-3;
const EXAMPLES_KEPT: usize = 10;

/// A trial's outcomes, unless it is unfinished.
type Trial = Option<Vec<f64>>;

#[derive(Default, Serialize)]
pub(crate) struct Differences {
    pub trials: u64,
    /// Trials that differ in any way.
    pub differing: u64,
    /// The first few of those.
    pub first_differing: Vec<u64>,
    /// Trials that finished on only one adapter.
    pub finished_on_one: u64,
    /// For each outcome, the trials in which it differs.
    #[serde(skip)]
    pub by_outcome: Vec<u64>,
}

/// One adapter's part.
struct Side {
    batch: Batch,
    tally: Tally,
    /// Those that the other has not yet reached.
    waiting: VecDeque<Trial>,
}

pub(crate) struct Comparing {
    job: ModelSweep,
    sides: [Side; 2],
    pub differences: Differences,
}

impl Comparing {
    /// The job must have been checked.
    pub async fn new([first, second]: &[Engine; 2], job: &ModelSweep) -> Result<Self> {
        let side = async |engine| -> Result<Side> {
            let mut batch = Batch::new(engine, job, 0..job.trials).await?;
            batch.keep_records();
            Ok(Side {
                batch,
                tally: Tally::empty(&job.model.outcomes),
                waiting: VecDeque::new(),
            })
        };
        Ok(Self {
            sides: [side(first).await?, side(second).await?],
            differences: Differences {
                by_outcome: vec![0; job.model.outcomes.len()],
                ..Default::default()
            },
            job: job.clone(),
        })
    }

    pub fn summaries(&self) -> [Summary; 2] {
        self.sides.each_ref().map(|side| Summary::of(&side.tally))
    }

    fn compare(&mut self, trials: [Trial; 2], deviations: &[f64]) {
        let found = &mut self.differences;
        let mut differs = trials[0].is_some() != trials[1].is_some();
        found.finished_on_one += u64::from(differs);
        if let [Some(first), Some(second)] = trials {
            for (number, field) in self.job.model.outcomes.iter().enumerate() {
                let [a, b] = [first[number], second[number]];
                let is_close = field.scalar == Scalar::Float
                    && (a - b).is_finite()
                    && (a - b).abs() <= CLOSE * a.abs().max(deviations[number]);
                let agrees = a == b || is_close || (a.is_nan() && b.is_nan());
                found.by_outcome[number] += u64::from(!agrees);
                differs |= !agrees;
            }
        }
        if differs && found.first_differing.len() < EXAMPLES_KEPT {
            found.first_differing.push(found.trials);
        }
        found.differing += u64::from(differs);
        found.trials += 1;
    }

    /// Says whether it got to the end. `go_on` hears of the trials that are compared.
    pub async fn finish(&mut self, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        while self.differences.trials < self.job.trials {
            let behind = &mut self.sides[usize::from(!self.sides[0].waiting.is_empty())];
            for scored in behind.batch.next().await?.unwrap_or_default() {
                behind.tally.add(&scored.tally);
                let trials = scored.records.outcomes(&self.job.model.outcomes);
                behind.waiting.extend(trials);
            }
            let deviation = |figures: Figures| match figures {
                Figures::Spread(spread) => spread.sd.unwrap_or_default(),
                Figures::Share(_) => 0.0,
            };
            let outcomes = Summary::of(&self.sides[0].tally).outcomes;
            let deviations = Vec::from_iter(outcomes.into_iter().map(deviation));
            let pairs = self.sides[0].waiting.len().min(self.sides[1].waiting.len());
            for _ in 0..pairs {
                let pair = self.sides.each_mut().map(|side| side.waiting.pop_front());
                self.compare(pair.map(Option::flatten), &deviations);
            }
            if !go_on(pairs as u64) {
                break;
            }
        }
        Ok(self.differences.trials == self.job.trials)
    }
}
