//! Runs `walk` over many lanes at once. Twin of `shaders/race/trials.wgsl`.

use std::ops::Range;

use rayon::prelude::*;

use super::course::{Course, Record, Walker};
use super::gpu::Stride;
use super::piece::{Piece, Scored};
use super::tally::Tally;
use super::walk::*;
use crate::lanes::{Lanes, each_flagged};
use crate::math::vectorised;
use crate::random::{draw, normal_radius};

const LANES: usize = 512;

type Walkers = Lanes<Walker, { size_of::<Walker>() / 4 }, LANES>;
type Records = Lanes<Record, { size_of::<Record>() / 4 }, LANES>;

/// Walkers in lanes, and whose trial each is.
struct Field {
    lanes: Walkers,
    owners: [u16; LANES],
    active: usize,
    /// What one stage of a turn hands to the next.
    draws: Lanes<[u32; 2], 2, LANES>,
    radii: Lanes<f32, 1, LANES>,
    pairs: Lanes<[f32; 2], 2, LANES>,
}

/// The pairs of steps between two looks for walkers that are near the goal, or there.
const TURNS_PER_LOOK: u32 = 2;

impl Field {
    fn empty() -> Self {
        Self {
            lanes: Walkers::new(),
            owners: [0; LANES],
            active: 0,
            draws: Lanes::new(),
            radii: Lanes::new(),
            pairs: Lanes::new(),
        }
    }

    /// Takes so many pairs of steps. Each stage is a short loop of its own: a step is one long
    /// chain of results that wait for each other, and only in short loops does the processor see
    /// far enough ahead to overlap lanes.
    #[inline(always)]
    fn take_turns(
        &mut self,
        course: &Course,
        turns: u32,
        stride: impl Fn(&Course, &mut Walker, f32),
    ) {
        let Self {
            lanes,
            draws,
            radii,
            pairs,
            ..
        } = self;
        let all = lanes.covering(self.active);
        for _ in 0..turns {
            for i in all.clone() {
                let mut walker = lanes.get(i);
                draws.set(i, [draw(&mut walker.stream), draw(&mut walker.stream)]);
                lanes.set(i, walker);
            }
            for i in all.clone() {
                radii.set(i, normal_radius(draws.get(i)[0]));
            }
            for i in all.clone() {
                pairs.set(i, headings_from(course, radii.get(i), draws.get(i)[1]));
            }
            for i in all.clone() {
                let [first, second] = pairs.get(i);
                pairs.set(i, [swerve_of(first), swerve_of(second)]);
            }
            for i in all.clone() {
                let mut walker = lanes.get(i);
                stride(course, &mut walker, pairs.get(i)[0]);
                lanes.set(i, walker);
            }
            for i in all.clone() {
                let mut walker = lanes.get(i);
                stride(course, &mut walker, pairs.get(i)[1]);
                lanes.set(i, walker);
            }
        }
    }

    /// Hands those that `stay` is false of to `leave`, with their owners, and closes the gaps.
    #[inline(always)]
    fn sift(&mut self, stays: impl Fn(&Walker) -> bool, mut leave: impl FnMut(u16, Walker)) {
        let mut leaving = [0; LANES];
        for i in self.lanes.covering(self.active) {
            leaving[i] = u8::from(!stays(&self.lanes.get(i)));
        }
        each_flagged(
            &leaving,
            self.active,
            #[inline(always)]
            |i| {
                leave(self.owners[i], self.lanes.get(i));
                self.active -= 1;
                self.owners[i] = self.owners[self.active];
                self.lanes.copy(self.active, i);
            },
        );
    }
}

vectorised! {
    /// Walks one racer through the trials from `first` on, and leaves them in `ends`.
    fn walk(course: &Course, seed: u64, first: u64, count: usize, racer: u32, ends: &mut Walkers) {
        let course = &course.clone();
        let mut far = Field::empty();
        let mut near = Field::empty();
        far.active = count.min(LANES);
        far.owners = std::array::from_fn(|i| i as u16);
        for i in far.lanes.covering(far.active) {
            far.lanes.set(
                i,
                set_out(course, seed, first.wrapping_add(i as u64), racer),
            );
        }
        // Nobody comes near sooner than by a straight line, so nobody is looked for until then.
        let mut steps = 0;
        let mut turns = (course.gap_whole as u32)
            .saturating_sub(1)
            .min(course.limit_steps)
            / 2;
        while far.active > 0 {
            far.take_turns(course, turns, far_stride);
            steps += 2 * turns;
            turns = TURNS_PER_LOOK;
            let stays = |walker: &Walker| {
                is_far(walker, 2.0 * TURNS_PER_LOOK as f32) & (steps <= course.limit_steps)
            };
            far.sift(stays, |owner, walker| {
                near.lanes.set(near.active, Walker { steps, ..walker });
                near.owners[near.active] = owner;
                near.active += 1;
            });
        }
        while near.active > 0 {
            near.take_turns(course, TURNS_PER_LOOK, stride);
            near.sift(
                |walker| is_walking(course, walker),
                |owner, walker| ends.set(usize::from(owner), Walker { stream: [0; 4], ..walker }),
            );
        }
    }
}

vectorised! {
    fn judge_all(courses: &[Course; 2], ends: &[Walkers; 2], count: usize, records: &mut Records) {
        let courses = &courses.clone();
        for i in ends[0].covering(count) {
            records.set(i, judge(courses, &[ends[0].get(i), ends[1].get(i)]));
        }
    }
}

fn trials(courses: &[Course; 2], seed: u64, range: Range<u64>) -> Vec<Record> {
    let mut records = Vec::with_capacity((range.end - range.start) as usize);
    let mut ends = [Walkers::new(), Walkers::new()];
    let mut judged = Records::new();
    for first in range.clone().step_by(LANES) {
        let count = (range.end - first).min(LANES as u64) as usize;
        walk(&courses[0], seed, first, count, 0, &mut ends[0]);
        walk(&courses[1], seed, first, count, 1, &mut ends[1]);
        judge_all(courses, &ends, count, &mut judged);
        records.extend((0..count).map(|i| judged.get(i)));
    }
    records
}

/// Scores a slice on all threads.
pub(super) fn score(seed: u64, pieces: Vec<Piece>, keep_records: bool) -> Vec<Scored> {
    let total: u64 = pieces.iter().map(Piece::count).sum();
    let chunk = (total as usize / (4 * rayon::current_num_threads()))
        .clamp(1, 64 * LANES)
        .next_multiple_of(64);
    let score_piece = |piece: Piece| {
        let firsts: Vec<u64> = piece.trials.clone().step_by(chunk).collect();
        let score_chunk = |first: u64| {
            let records = trials(
                &piece.courses,
                seed,
                first..piece.trials.end.min(first.saturating_add(chunk as u64)),
            );
            (
                Tally::of_records(&piece.courses, &records),
                if keep_records { records } else { Vec::new() },
            )
        };
        let join = |(mut tally, mut records): (Tally, Vec<Record>),
                    (more, later): (Tally, Vec<Record>)| {
            tally.add(&more);
            records.extend(later);
            (tally, records)
        };
        let (tally, records) = firsts
            .into_par_iter()
            .map(score_chunk)
            .reduce(Default::default, join);
        Scored {
            piece,
            tally,
            records,
        }
    };
    pieces.into_par_iter().map(score_piece).collect()
}

/// One trial, with every step of both racers.
pub(super) fn trace(courses: &[Course; 2], seed: u64, trial: u64) -> (Record, [Vec<Stride>; 2]) {
    let mut strides = [Vec::new(), Vec::new()];
    let walkers = [0, 1].map(|racer| {
        let course = &courses[racer];
        let mut walker = set_out(course, seed, trial, racer as u32);
        while is_walking(course, &walker) {
            for heading in aim(course, &mut walker) {
                strides[racer].push(Stride {
                    gap: walker.whole + walker.part,
                    heading,
                });
                stride(course, &mut walker, swerve_of(heading));
            }
        }
        walker
    });
    (judge(courses, &walkers), strides)
}
