//! What the kernel or the twin is asked to run, and what comes back.

use std::ops::Range;

use super::course::{Course, Record};
use super::tally::Tally;

/// Consecutive trials at one point of a batch.
#[derive(Clone)]
pub(crate) struct Piece {
    pub point: usize,
    pub(super) courses: [Course; 2],
    pub trials: Range<u64>,
}

impl Piece {
    pub fn count(&self) -> u64 {
        self.trials.end - self.trials.start
    }

    pub(super) fn most_steps(&self) -> u32 {
        self.courses[0].limit_steps.max(self.courses[1].limit_steps) + 1
    }
}

pub(crate) struct Scored {
    pub piece: Piece,
    pub tally: Tally,
    /// One a trial, if they were asked for.
    pub records: Vec<Record>,
}
