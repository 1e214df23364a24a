//! One trial, step by step. It is the kernel that scores trials, allowed one call in each round, so
//! it cannot differ from the trial that a batch runs.

use super::gpu::{Compiled, Piece, Plan, Returning, Slice};
use super::grid::ModelSweep;
use super::shader::CARRIED_HEAD;
use crate::engine::Engine;
use crate::error::{Result, bad};
use crate::numbers::grouped;

/// Steps times the values in a state.
const MAX_VALUES: usize = 20_000_000;
const MAX_ROUNDS_AT_ONCE: u32 = 256;

pub(crate) struct Trace {
    compiled: Compiled,
    slice: Slice,
    /// The state at the start and after each step, one after another.
    words: Vec<u32>,
    has_ended: bool,
    /// Of a trial that has finished.
    pub outcomes: Option<Vec<f64>>,
}

impl Trace {
    /// The job must have been checked.
    pub fn new(engine: &Engine, job: &ModelSweep, trial: u64) -> Result<Self> {
        let compiled = Compiled::new(engine, &job.model)?;
        let plan = Plan {
            seed: job.seed,
            max_steps: job.max_steps as u32,
            trials_per_thread: 1,
            turns_per_round: 1,
            returning: Returning::Records,
        };
        let piece = Piece {
            trials: trial..trial + 1,
            settings: job.values(0)?,
        };
        Ok(Self {
            slice: Slice::new(&compiled, plan, vec![piece]),
            compiled,
            words: Vec::new(),
            has_ended: false,
            outcomes: None,
        })
    }

    /// Each with a value for each of the state's fields.
    pub fn states(&self) -> impl ExactSizeIterator<Item = Vec<f64>> {
        let fields = &self.compiled.model.state;
        self.words.chunks(fields.len()).map(|state| {
            let words = fields.iter().zip(state);
            words
                .map(|(field, &word)| field.scalar.value(word))
                .collect()
        })
    }

    /// Follows it for some more steps, and gives their number.
    async fn follow(&mut self) -> Result<u64> {
        let Compiled { gpu, model, .. } = &self.compiled;
        let before = self.states().len();
        let rounds = (before as u32).clamp(4, MAX_ROUNDS_AT_ONCE);
        let words = self.compiled.carried_words();
        let bytes = 4 * words as u64;
        let film = gpu.zeroed::<u32>("trace", rounds as usize * words);
        let carried = self.slice.carried.clone();
        let status = self.slice.submit(rounds, |encoder, round| {
            encoder.copy_buffer_to_buffer(&carried, 0, &film, u64::from(round) * bytes, bytes)
        });
        let (status, film) = status.zip(gpu.fetch::<u32>(&film)).arrived().await?;
        self.slice.is_sound(status, rounds).await?;
        // A thread first carries the place of its trial, which moves on once that has been recorded.
        for carried in film.chunks(words) {
            self.has_ended |= carried[0] != 0;
            if !self.has_ended {
                self.words.extend(&carried[CARRIED_HEAD as usize..]);
            }
        }
        if self.has_ended {
            let scored = self.slice.fetch_records().await?;
            self.outcomes = scored[0].records.outcomes(&model.outcomes).next().flatten();
        } else if self.words.len() > MAX_VALUES {
            return Err(bad!(
                "this trace is too long: it may hold {} values, so give --max-steps {} or fewer",
                grouped(MAX_VALUES as u64),
                MAX_VALUES / model.state.len() - 1
            ));
        }
        Ok((self.states().len() - before) as u64)
    }

    /// Says whether it got to the end. `go_on` hears of the steps.
    pub async fn finish(&mut self, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        while !self.has_ended && go_on(self.follow().await?) {}
        Ok(self.has_ended)
    }
}
