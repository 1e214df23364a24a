//! Any stretch of a model's job, cut into slices that fill the device and come back in order.

use std::ops::Range;

pub(crate) use super::gpu::Scored;
use super::gpu::totals::MAX_TRIALS_IN_A_TABLE;
use super::gpu::{Compiled, Piece, Plan, Progress, Returning, Slice};
use super::grid::ModelSweep;
use super::shader::MODEL_THREADS;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::{Effort, Pending, Slices};
use crate::job::grid::Grid;

/// A thread's calls and turns of loops in one dispatch.
const TURNS_PER_ROUND: u32 = 4096;
/// Being started and recorded costs a trial about this many turns.
const TURNS_TO_START: f64 = 40.0;
/// A thread is given trials for this share of a round. So however long they turn out to be, a
/// dispatch takes at most four times what was planned.
const SHARE_OF_A_ROUND: f64 = 0.25;
/// Limits on a slice that keep each of its buffers under WebGPU's default of 128 MiB, and its
/// workgroups in one row.
const MAX_BUFFER_WORDS: u64 = 1 << 24;
const MAX_GROUPS: u64 = 1 << 13;
/// Pieces times outcomes. Each has histograms of about 50 kB on the host, however few its trials.
const MAX_TOTALS: usize = 1024;
/// After a slice has needed a second round, so many are run one at a time.
const SLICES_RUN_ALONE: u32 = 16;

/// Decides what the next slice holds.
struct Cutter {
    job: ModelSweep,
    compiled: Compiled,
    /// The units that no slice has yet.
    left: Range<u64>,
    plan: Plan,
    /// As in the latest slice.
    turns_per_trial: f64,
}

impl Cutter {
    /// About `budget` turns in its first round.
    fn cut(&mut self, budget: f64) -> Result<Slice> {
        let round = f64::from(self.plan.turns_per_round);
        let cost = self.turns_per_trial.min(round) + TURNS_TO_START;
        let trials_per_thread = ((SHARE_OF_A_ROUND * round / cost) as u32).max(1);
        let per_group = u64::from(MODEL_THREADS * trials_per_thread);
        let carried_per_group = u64::from(MODEL_THREADS) * self.compiled.carried_words() as u64;
        let mut groups_left = MAX_GROUPS.min(MAX_BUFFER_WORDS / carried_per_group);
        let mut trials_left = ((budget / cost) as u64 + 1)
            .next_multiple_of(per_group)
            .min(MAX_BUFFER_WORDS / self.compiled.record_words() as u64);
        let mut pieces = Vec::new();
        while groups_left > 0
            && trials_left > 0
            && pieces.len() * self.job.model.outcomes.len() < MAX_TOTALS
            && let Some((point, trials)) = self.job.pieces(self.left.clone()).next()
        {
            let count = (trials.end - trials.start)
                .min(trials_left)
                .min(groups_left * per_group)
                .min(MAX_TRIALS_IN_A_TABLE);
            pieces.push(Piece {
                trials: trials.start..trials.start + count,
                settings: self.job.values(point)?,
            });
            self.left.start += count;
            trials_left -= count;
            groups_left -= count.div_ceil(per_group);
        }
        let plan = Plan {
            trials_per_thread,
            ..self.plan
        };
        Ok(Slice::new(&self.compiled, plan, pieces))
    }

    /// Starts the first round of the next slice.
    fn start(&mut self, budget: f64) -> Pending<(Slice, Progress)> {
        let started = self.cut(budget).and_then(|mut slice| {
            let round = slice.start_round()?;
            Ok((slice, round))
        });
        Box::pin(async move {
            let (mut slice, round) = started?;
            let progress = slice.progress(round.arrived().await?).await?;
            let effort = Effort {
                is_one_group: slice.groups == 1,
                ..Effort::of(slice.turns + TURNS_TO_START * slice.trials() as f64)
            };
            Ok(((slice, progress), effort))
        })
    }
}

pub(crate) struct Batch {
    slices: Slices<(Slice, Progress)>,
    cutter: Cutter,
    /// The first unit that has not been handed back.
    next_unit: u64,
    /// The oldest slice, if it needs more rounds.
    busy: Option<Slice>,
    /// A slice that waits behind another's rounds cannot be timed, so for a while none does.
    slices_to_run_alone: u32,
}

impl Batch {
    /// Compiles the model. The job must have been checked.
    pub async fn new(engine: &Engine, job: &ModelSweep, units: Range<u64>) -> Result<Self> {
        let compiled = Compiled::new(engine, &job.model)?;
        let plan = Plan {
            seed: job.seed,
            max_steps: job.max_steps as u32,
            trials_per_thread: 1,
            turns_per_round: TURNS_PER_ROUND,
            returning: Returning::Quicker,
        };
        warm_up(&compiled, plan).await?;
        Ok(Self {
            slices: engine.slices(2e5),
            next_unit: units.start,
            cutter: Cutter {
                job: job.clone(),
                compiled,
                left: units,
                plan,
                turns_per_trial: f64::INFINITY,
            },
            busy: None,
            slices_to_run_alone: 0,
        })
    }

    /// Makes the slices from now on hold a record of each trial.
    pub fn keep_records(&mut self) {
        self.cutter.plan.returning = Returning::Records;
    }

    /// Drops the slices that have been started, so that the next begins at `unit`.
    fn go_back_to(&mut self, unit: u64) {
        self.slices.abandon();
        self.cutter.left.start = unit;
    }

    async fn next_round(&mut self) -> Result<Option<(Slice, Progress)>> {
        if let Some(mut slice) = self.busy.take() {
            let round = slice.start_round()?.arrived().await?;
            let progress = slice.progress(round).await?;
            return Ok(Some((slice, progress)));
        }
        while let Some(budget) = self.slices.room()
            && !self.cutter.left.is_empty()
            && (self.slices.is_empty() || self.slices_to_run_alone == 0)
        {
            self.slices.push(self.cutter.start(budget));
        }
        self.slices.take().await
    }

    /// What one more dispatch completes, in some tens of milliseconds; of long trials, often nothing.
    pub async fn next(&mut self) -> Result<Option<Vec<Scored>>> {
        let Some((slice, progress)) = self.next_round().await? else {
            return Ok(None);
        };
        match progress {
            Progress::Done(scored) => {
                self.next_unit += slice.trials();
                self.cutter.turns_per_trial = slice.turns / slice.trials() as f64;
                self.slices_to_run_alone = self.slices_to_run_alone.saturating_sub(1);
                return Ok(Some(scored));
            }
            Progress::Busy => {
                self.go_back_to(self.next_unit + slice.trials());
                self.slices_to_run_alone = SLICES_RUN_ALONE;
                self.busy = Some(slice);
            }
            Progress::CutShort => {
                self.go_back_to(self.next_unit);
                let turns = &mut self.cutter.plan.turns_per_round;
                *turns = turns.div_ceil(4);
            }
        }
        Ok(Some(Vec::new()))
    }
}

/// Some drivers finish compiling at the first dispatch, which must not count as work. This one is
/// allowed no turns, so it calls nothing of the model.
async fn warm_up(compiled: &Compiled, plan: Plan) -> Result<()> {
    let plan = Plan {
        turns_per_round: 0,
        // Only hardware will need the kernel that adds up.
        returning: match compiled.gpu.is_hardware() {
            true => Returning::Totals,
            false => Returning::Records,
        },
        ..plan
    };
    let piece = Piece {
        trials: 0..1,
        settings: vec![0.0; compiled.model.settings.list.len()],
    };
    let round = Slice::new(compiled, plan, vec![piece]).start_round()?;
    round.arrived().await.map(drop)
}
