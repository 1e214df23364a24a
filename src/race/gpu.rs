//! Runs the kernels of `shaders/race/trials.wgsl`.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use web_time::Instant;

use rayon::prelude::*;

use super::course::{self, Course, Record, Walker};
use super::piece::{Piece, Scored};
use super::tally::Tally;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::packing::{self, PACKED_THREADS};
use crate::gpu::{Access, Gpu, Source, Transfer, shared_consts, shared_struct};
use crate::random::words;

/// Turns of four steps that a racer takes in one dispatch. Lavapipe silently ends a thread after
/// 65,535 loop turns.
const TURNS: u32 = 2048;

shared_consts! {
    /// Those of a software driver's workgroup.
    THREADS_PER_GROUP: u32 = 64;
    TRIALS_PER_GROUP: u32 = PACKED_THREADS;
    STEPS_PER_ROUND: u32 = 4 * TURNS;
    /// The fewest turns between two packings, far from the goal and near it. One costs a sixth of a
    /// turn.
    FAR_STRETCH_TURNS: u32 = 2;
    NEAR_STRETCH_TURNS: u32 = 1;
    /// A stretch has one turn more for each so many that have passed.
    STRETCH_GROWTH: u32 = 64;
}

shared_struct! {
    /// What one dispatch does.
    struct Work {
        seed_low: u32,
        seed_high: u32,
        /// Of the dispatch, from 0, among those that these trials need.
        number: u32,
        /// How many they could need.
        rounds: u32,
        laps: u32,
        turns: u32,
    }
}

shared_struct! {
    /// Consecutive trials with the same settings. A dispatch runs many assignments, so small ones
    /// still fill the device.
    struct Assignment {
        courses: [Course; 2],
        first_trial: [u32; 2],
        trials: u32,
        first_group: u32,
        /// How many tallies the workgroups spread their counts over; with 0, each trial leaves a
        /// record.
        copies: u32,
        results_at: u32,
    }
}

shared_struct! {
    /// One step of a trace.
    struct Stride {
        /// To the goal's edge at its start, in steps.
        gap: f32,
        heading: f32,
    }
}

fn trials(name: &'static str) -> Source {
    let shared = Source::new(name).with(course::wgsl).with(constants);
    shared
        .structure::<Work>()
        .structure::<Assignment>()
        .code(include_str!("../../shaders/race/trials.wgsl"))
}

pub(crate) fn source_for_software() -> Source {
    trials("race").code(include_str!("../../shaders/race/whole_trials.wgsl"))
}

pub(crate) fn source_for_hardware() -> Source {
    trials("packed race")
        .with(packing::wgsl)
        .code(include_str!("../../shaders/race/packed_trials.wgsl"))
}

/// What comes back from the device.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Returning {
    /// A record of each trial, or histograms: whichever is the smaller.
    Smaller,
    Records,
    /// Histograms, spread over so many copies.
    Histograms(u32),
    /// The record and the strides of one trial.
    Trace,
}

#[derive(Clone)]
pub(super) struct TrialKernel {
    gpu: Arc<Gpu>,
    is_for_hardware: bool,
}

impl TrialKernel {
    pub fn new(engine: &Engine) -> Option<Self> {
        Some(Self {
            gpu: engine.gpu.clone()?,
            is_for_hardware: engine.takes_kernels_for_hardware,
        })
    }

    /// Some drivers finish compiling at the first dispatch, which must not count as work.
    pub async fn warm_up(&self) -> Result<()> {
        let piece = Piece {
            point: 0,
            courses: Course::both(&Default::default()),
            trials: 0..1,
        };
        self.start(0, vec![piece], Returning::Records)
            .finish()
            .await
            .map(drop)
    }

    pub fn start(&self, seed: u64, pieces: Vec<Piece>, returning: Returning) -> Started {
        let gpu = &self.gpu;
        let tracing = returning == Returning::Trace;
        let mut groups = 0;
        let mut counts = 0;
        let mut records = 0;
        let mut assignment = |piece: &Piece| {
            let trials = piece.count() as u32;
            let tally_words = Tally::words(&piece.courses) as u32;
            let first_trial = words(piece.trials.start);
            let spread = gpu.copies_for(trials / tally_words);
            let copies = match returning {
                Returning::Histograms(copies) => copies,
                // A few trials are cheaper to bring back than their histograms.
                Returning::Smaller if 3 * trials >= spread * tally_words => spread,
                Returning::Smaller | Returning::Records | Returning::Trace => 0,
            };
            let (used, more) = if copies == 0 {
                (&mut records, trials)
            } else {
                (&mut counts, copies * tally_words)
            };
            let assignment = Assignment {
                courses: piece.courses,
                first_trial,
                trials,
                first_group: groups,
                copies,
                results_at: *used,
            };
            *used += more;
            groups += trials.div_ceil(TRIALS_PER_GROUP);
            assignment
        };
        let assignments: Vec<Assignment> = pieces.iter().map(&mut assignment).collect();
        let rounds = pieces
            .iter()
            .map(Piece::most_steps)
            .max()
            .unwrap_or(0)
            .div_ceil(STEPS_PER_ROUND);
        let [seed_low, seed_high] = words(seed);
        let (laps, turns) = if tracing { (TURNS, 1) } else { (1, TURNS) };
        let mut started = Started {
            work: Work {
                seed_low,
                seed_high,
                number: 0,
                rounds,
                laps,
                turns,
            },
            assignment_buffer: gpu.upload("assignments", &assignments),
            counts: gpu.zeroed::<u32>("counts", counts as usize),
            records: gpu.zeroed::<Record>("records", records as usize),
            carried: gpu.zeroed::<[Walker; 2]>(
                "carried trials",
                if rounds > 1 {
                    (groups * TRIALS_PER_GROUP) as usize
                } else {
                    0
                },
            ),
            strides: gpu.zeroed::<Stride>(
                "strides",
                if tracing {
                    2 * STEPS_PER_ROUND as usize
                } else {
                    2
                },
            ),
            track: self.clone(),
            results: None,
            pieces,
            assignments,
            groups,
        };
        started.dispatch();
        started
    }

    pub async fn trace(
        &self,
        courses: [Course; 2],
        seed: u64,
        trial: u64,
    ) -> Result<(Record, [Vec<Stride>; 2])> {
        let mut started = self.start(
            seed,
            vec![Piece {
                point: 0,
                courses,
                trials: trial..trial + 1,
            }],
            Returning::Trace,
        );
        let mut strides = [Vec::new(), Vec::new()];
        loop {
            let both: Vec<Stride> = self.gpu.fetch(&started.strides).arrived().await?;
            strides
                .iter_mut()
                .zip(both.chunks(STEPS_PER_ROUND as usize))
                .for_each(|(all, new)| all.extend(new));
            if let Some(scored) = started.collect().await? {
                return Ok((scored[0].records[0], strides));
            }
        }
    }
}

/// A slice on the device.
pub(super) struct Started {
    track: TrialKernel,
    pieces: Vec<Piece>,
    assignments: Vec<Assignment>,
    work: Work,
    groups: u32,
    assignment_buffer: wgpu::Buffer,
    counts: wgpu::Buffer,
    records: wgpu::Buffer,
    carried: wgpu::Buffer,
    strides: wgpu::Buffer,
    results: Option<Transfer<(Vec<u32>, Vec<Record>)>>,
}

impl Started {
    fn dispatch(&mut self) {
        use Access::*;
        static FOR_HARDWARE: LazyLock<Source> = LazyLock::new(source_for_hardware);
        static FOR_SOFTWARE: LazyLock<Source> = LazyLock::new(source_for_software);
        let gpu = &self.track.gpu;
        let (source, entry) = match self.work.rounds {
            _ if self.track.is_for_hardware => (&FOR_HARDWARE, "packed_trials"),
            ..=1 => (&FOR_SOFTWARE, "trials"),
            _ => (&FOR_SOFTWARE, "long_trials"),
        };
        // A failure to compile stays with the device, and the wait for the results reports it.
        if let Ok(kernel) = gpu.kernel(source, entry, &[Uniform, Read, Write, Write, Write, Write])
        {
            let work = gpu.upload("work", &[self.work]);
            kernel.run(
                gpu,
                &[
                    &work,
                    &self.assignment_buffer,
                    &self.counts,
                    &self.records,
                    &self.carried,
                    &self.strides,
                ],
                self.groups,
            );
        }
        self.results = Some(gpu.fetch(&self.counts).zip(gpu.fetch(&self.records)));
        self.work.number += 1;
    }

    /// Waits for the last dispatch. Gives the results if every trial has ended, and starts the next
    /// if not.
    async fn collect(&mut self) -> Result<Option<Vec<Scored>>> {
        let gpu = &self.track.gpu;
        let Some(results) = self.results.take() else {
            return Ok(None);
        };
        let (counts, records) = results.arrived().await?;
        let score = |(piece, assignment): (&Piece, &Assignment)| {
            let at = assignment.results_at as usize;
            let records = if assignment.copies == 0 {
                records[at..][..assignment.trials as usize].to_vec()
            } else {
                Vec::new()
            };
            let tally = match assignment.copies as usize {
                0 if records
                    .iter()
                    .any(|record| !(1..=course::UNDECIDED).contains(&record.outcome)) =>
                {
                    return None;
                }
                0 => Tally::of_records(&assignment.courses, &records),
                copies => Tally::of_counts(
                    &assignment.courses,
                    &counts[at..][..copies * Tally::words(&assignment.courses)],
                ),
            };
            (tally.trials() == piece.count()).then(|| Scored {
                piece: piece.clone(),
                tally,
                records,
            })
        };
        let scored: Option<Vec<Scored>> = self
            .pieces
            .par_iter()
            .zip(&self.assignments)
            .map(score)
            .collect();
        if scored.is_none() {
            if self.work.number >= self.work.rounds {
                return Err(gpu.failure("the race kernel did not finish all its trials"));
            }
            self.dispatch();
        }
        Ok(scored)
    }

    pub fn is_one_group(&self) -> bool {
        self.groups == 1
    }

    /// Gives the results and, if they took several dispatches, the longest wait for one.
    pub async fn finish(mut self) -> Result<(Vec<Scored>, Option<Duration>)> {
        let mut longest = Duration::ZERO;
        loop {
            let began = Instant::now();
            let scored = self.collect().await?;
            longest = longest.max(began.elapsed());
            if let Some(scored) = scored {
                return Ok((scored, (self.work.number > 1).then_some(longest)));
            }
        }
    }
}
