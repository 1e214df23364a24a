//! Runs `walk` over many lanes at once. Twin of `shaders/race/trials.wgsl`.

use std::ops::Range;

use rayon::prelude::*;

use super::batch::{Piece, Scored};
use super::course::{Course, Record, Walker};
use super::gpu::Stride;
use super::tally::Tally;
use super::walk::{aim, is_walking, judge, set_out, stride};
use crate::lanes::lanes;
use crate::math::vectorised;

const LANES: usize = 512;

vectorised! {
    /// Walks one racer through the trials from `first` on, one for each of `ends`.
    fn walk(course: &Course, seed: u64, first: u64, racer: u32, ends: &mut [[Walker; 2]]) {
        let (course, mut lanes, mut headings) = (&course.clone(), lanes![Walker; LANES], [[0.0; LANES]; 2]);
        let mut owner: [usize; LANES] = std::array::from_fn(|i| i);
        let mut active = ends.len().min(LANES);
        for i in lanes.covering(active) {
            lanes.set(i, set_out(course, seed, first.wrapping_add(i as u64), racer));
        }
        // Nobody arrives sooner than by a straight line, so nobody is looked for until then.
        let mut turns = (course.gap_whole as u32).min(course.limit_steps) / 2 + 1;
        while active > 0 {
            // Three short loops, not one long one: the processor then overlaps many lanes' square roots.
            for _ in 0..turns {
                for i in lanes.covering(active) {
                    let mut walker = lanes.get(i);
                    [headings[0][i], headings[1][i]] = aim(course, &mut walker);
                    lanes.set(i, walker);
                }
                for headings in &headings {
                    for i in lanes.covering(active) {
                        let mut walker = lanes.get(i);
                        stride(course, &mut walker, headings[i]);
                        lanes.set(i, walker);
                    }
                }
            }
            turns = 4;
            for i in (0..active).rev() {
                if !is_walking(course, &lanes.get(i)) {
                    ends[owner[i]][racer as usize] = lanes.get(i);
                    active -= 1;
                    owner[i] = owner[active];
                    lanes.copy(active, i);
                }
            }
        }
    }
}

fn trials(courses: &[Course; 2], seed: u64, range: Range<u64>) -> Vec<Record> {
    let mut records = Vec::with_capacity((range.end - range.start) as usize);
    let mut ends = [[Walker::default(); 2]; LANES];
    for first in range.clone().step_by(LANES) {
        let ends = &mut ends[..(range.end - first).min(LANES as u64) as usize];
        walk(&courses[0], seed, first, 0, ends);
        walk(&courses[1], seed, first, 1, ends);
        records.extend(ends.iter().map(|walkers| judge(courses, walkers)));
    }
    records
}

/// Scores a slice on all threads.
pub(super) fn score(seed: u64, pieces: Vec<Piece>, keep_records: bool) -> Vec<Scored> {
    let total: u64 = pieces.iter().map(Piece::count).sum();
    let chunk = (total as usize / (4 * rayon::current_num_threads())).clamp(1, 16 * LANES).next_multiple_of(64);
    let score_piece = |piece: Piece| {
        let firsts: Vec<u64> = piece.trials.clone().step_by(chunk).collect();
        let score_chunk = |first: u64| {
            let records = trials(&piece.courses, seed, first..piece.trials.end.min(first.saturating_add(chunk as u64)));
            (Tally::of_records(&piece.courses, &records), if keep_records { records } else { Vec::new() })
        };
        let join = |(mut tally, mut records): (Tally, Vec<Record>), (more, later): (Tally, Vec<Record>)| {
            tally.add(&more);
            records.extend(later);
            (tally, records)
        };
        let (tally, records) = firsts.into_par_iter().map(score_chunk).reduce(Default::default, join);
        Scored { piece, tally, records }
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
                strides[racer].push(Stride { gap: walker.whole + walker.part, heading });
                stride(course, &mut walker, heading);
            }
        }
        walker
    });
    (judge(courses, &walkers), strides)
}
