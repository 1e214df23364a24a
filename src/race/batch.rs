//! Any number of trials at any number of settings, cut into slices that fill the device and come
//! back in order.

use std::ops::Range;

use super::course::{Course, Record};
use super::gpu::{Returning, STEPS_PER_ROUND, TRIALS_PER_GROUP, TrialKernel};
use super::piece::{Piece, Scored};
use super::settings::Settings;
use super::tally::{Summary, Tally};
use super::twin;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::{Effort, Pending, Slices, block_on};

/// Setting out and being tallied cost a trial about this many steps.
const STEPS_TO_START: f64 = 20.0;
/// Limits on a slice that keep each of its buffers under WebGPU's default of 128 MiB.
const MAX_TRIALS: u64 = 1 << 23;
const MAX_TRIALS_CARRIED: u64 = 1 << 20;
const MAX_PIECES: usize = 1 << 14;

pub(crate) struct Batch<'a> {
    slices: Slices<Vec<Scored>>,
    cutter: Cutter<'a>,
    track: Option<TrialKernel>,
    seed: u64,
    keep_records: bool,
}

impl<'a> Batch<'a> {
    /// `points` gives each point's number, its checked settings and its trials.
    pub fn new(
        engine: &Engine,
        seed: u64,
        points: impl Iterator<Item = (usize, Settings, Range<u64>)> + Send + 'a,
    ) -> Self {
        let track = TrialKernel::new(engine);
        let pieces = points.map(|(point, settings, trials)| Piece {
            point,
            courses: Course::both(&settings),
            trials,
        });
        let cutter = Cutter {
            pieces: Box::new(pieces.filter(|piece| !piece.trials.is_empty())),
            rest: None,
            measured: None,
            // A GPU takes a long trial in several dispatches, and the time of one is what must be
            // bounded.
            steps_at_once: if track.is_some() {
                f64::from(2 * STEPS_PER_ROUND)
            } else {
                f64::INFINITY
            },
            least_trials: if track.is_some() {
                TRIALS_PER_GROUP.into()
            } else {
                64 * rayon::current_num_threads() as u64
            },
        };
        Self {
            slices: engine.slices(2e5),
            cutter,
            track,
            seed,
            keep_records: false,
        }
    }

    /// Makes the slices from now on hold a record of each trial.
    pub fn keep_records(&mut self) {
        self.keep_records = true;
    }

    /// The next slice, in some tens of milliseconds.
    pub async fn next_slice(&mut self) -> Result<Option<Vec<Scored>>> {
        let seed = self.seed;
        let keep_records = self.keep_records;
        let start = |budget| -> Option<Pending<Vec<Scored>>> {
            let pieces = self.cutter.cut(budget)?;
            // As the cutter counts it: a long trial's share is what one dispatch takes of it.
            let steps_at_once = self.cutter.steps_at_once;
            let work_of = move |scored: &[Scored]| -> f64 {
                scored
                    .iter()
                    .map(|one| one.work().min(steps_at_once * one.piece.count() as f64))
                    .sum()
            };
            Some(match &self.track {
                Some(track) => {
                    let returning = if keep_records {
                        Returning::Records
                    } else {
                        Returning::Smaller
                    };
                    let started = track.start(seed, pieces, returning);
                    Box::pin(async move {
                        let is_one_group = started.is_one_group();
                        let (scored, longest_dispatch) = started.finish().await?;
                        let effort = Effort {
                            work: work_of(&scored),
                            longest_dispatch,
                            is_one_group,
                        };
                        Ok((scored, effort))
                    })
                }
                None => Box::pin(async move {
                    let scored = twin::score(seed, pieces, keep_records);
                    let effort = Effort::of(work_of(&scored));
                    Ok((scored, effort))
                }),
            })
        };
        let slice = self.slices.next(start).await?;
        if let Some(last) = slice.iter().flatten().last() {
            self.cutter.measured =
                Some((last.piece.point, last.work() / last.piece.count() as f64));
        }
        Ok(slice)
    }
}

impl Scored {
    fn work(&self) -> f64 {
        self.tally.steps(&self.piece.courses) + STEPS_TO_START * self.piece.count() as f64
    }
}

struct Cutter<'a> {
    pieces: Box<dyn Iterator<Item = Piece> + Send + 'a>,
    rest: Option<Piece>,
    /// The steps that a trial took at the latest point. At any other, trials are taken to last to
    /// the time limit.
    measured: Option<(usize, f64)>,
    steps_at_once: f64,
    least_trials: u64,
}

impl Cutter<'_> {
    /// The next pieces, about `budget` steps in all.
    fn cut(&mut self, mut budget: f64) -> Option<Vec<Piece>> {
        let mut slice = Vec::new();
        let mut threads = 0;
        let mut room = MAX_TRIALS;
        while budget > 0.0 && threads < room && slice.len() < MAX_PIECES {
            let Some(piece) = self.rest.take().or_else(|| self.pieces.next()) else {
                break;
            };
            if piece.most_steps() > STEPS_PER_ROUND {
                room = MAX_TRIALS_CARRIED;
            }
            let worst = f64::from(piece.courses[0].limit_steps + piece.courses[1].limit_steps)
                + STEPS_TO_START;
            let steps = self
                .measured
                .filter(|&(point, _)| point == piece.point)
                .map_or(worst, |(_, steps)| steps);
            let steps = steps.min(self.steps_at_once);
            let fits = ((budget / steps) as u64)
                .clamp(1, MAX_TRIALS)
                .next_multiple_of(self.least_trials);
            let count = piece.count().min(fits).min(room.saturating_sub(threads));
            let middle = piece.trials.start + count;
            self.rest = (middle < piece.trials.end).then(|| Piece {
                trials: middle..piece.trials.end,
                ..piece.clone()
            });
            slice.extend((count > 0).then_some(Piece {
                trials: piece.trials.start..middle,
                ..piece
            }));
            budget -= count as f64 * steps;
            threads += count.next_multiple_of(TRIALS_PER_GROUP.into());
        }
        (!slice.is_empty()).then_some(slice)
    }
}

/// Gets the kernel ready, so that compiling it does not count as work.
pub(crate) async fn warm_up(engine: &Engine) -> Result<()> {
    match TrialKernel::new(engine) {
        Some(kernel) => kernel.warm_up().await,
        None => Ok(()),
    }
}

/// Runs the same `trials` at each of `points`, to the end.
pub(crate) async fn tallies(
    engine: &Engine,
    points: &[Settings],
    seed: u64,
    trials: Range<u64>,
) -> Result<Vec<Tally>> {
    let mut batch = Batch::new(
        engine,
        seed,
        points
            .iter()
            .enumerate()
            .map(|(n, &point)| (n, point, trials.clone())),
    );
    let mut tallies = vec![Tally::default(); points.len()];
    while let Some(slice) = batch.next_slice().await? {
        slice
            .iter()
            .for_each(|scored| tallies[scored.piece.point].add(&scored.tally));
    }
    Ok(tallies)
}

pub(crate) fn summaries(
    engine: &Engine,
    points: &[Settings],
    seed: u64,
    trials: u64,
) -> Result<Vec<Summary>> {
    Ok(block_on(tallies(engine, points, seed, 0..trials))?
        .iter()
        .zip(points)
        .map(|(tally, point)| tally.summary(point))
        .collect())
}

/// Each of `trials`, in order.
pub(crate) async fn records(
    engine: &Engine,
    settings: &Settings,
    seed: u64,
    trials: Range<u64>,
) -> Result<Vec<Record>> {
    let mut batch = Batch::new(engine, seed, std::iter::once((0, *settings, trials)));
    batch.keep_records();
    let mut records = Vec::new();
    while let Some(slice) = batch.next_slice().await? {
        records.extend(slice.into_iter().flat_map(|scored| scored.records));
    }
    Ok(records)
}
