//! The settings as the kernels take them: each racer's lengths in its own steps, and angles in
//! turns.

use super::settings::{Racer, Settings};
use crate::gpu::{Source, shared_consts, shared_struct};

shared_consts! {
    /// Outcomes count from 1, so that a zeroed record is one that no kernel wrote.
    HARE_WINS: u32 = 1;
    TORTOISE_WINS: u32 = 2;
    TIE: u32 = 3;
    UNDECIDED: u32 = 4;
    /// Stands for the time of an unfinished racer, and the swerve of one that is still walking.
    NOT_YET: f32 = -1.0;
    /// Moments within this share of a step are the same moment: a few times the rounding of an f32
    /// near 1.
    SLACK_STEPS: f32 = 1.0 / 4_194_304.0;
    /// A histogram's bin is an f32 without its lowest bits; the 12 that remain place a time within
    /// 0.0123%.
    BIN_SHIFT: u32 = 11;
}

shared_struct! {
    /// One racer's task.
    struct Course {
        /// From the start to the goal's edge, in whole steps and a part of one.
        gap_whole: f32,
        gap_part: f32,
        radius: f32,
        /// How far a step may pass the centre: 1, or 0 with `shorten`.
        overshoot: f32,
        bias: f32,
        error: f32,
        limit_steps: u32,
        limit_part: f32,
        /// How long a step lasts, as a whole number in a unit common to both racers.
        period: u32,
        /// The bits of the shortest possible time, on which the first bin is centred.
        first_bits: i32,
        bins: u32,
    }
}

shared_struct! {
    /// A racer on its way. Only its distance from the goal matters to the result.
    struct Walker {
        stream: [u32; 4],
        /// The gap to the goal's edge. It is held in two parts, since one f32 would lose small
        /// steps.
        whole: f32,
        part: f32,
        /// Whole steps taken, not counting the one that arrives.
        steps: u32,
        /// sin²(heading / 2) of the step that arrives, or `NOT_YET`.
        swerve: f32,
    }
}

shared_struct! {
    /// One trial's result.
    struct Record {
        /// Each racer's time in its own steps, or `NOT_YET`.
        steps: [f32; 2],
        outcome: u32,
    }
}

pub(crate) fn wgsl(source: Source) -> Source {
    let shared = source
        .with(crate::gpu::wgsl)
        .with(crate::random::wgsl)
        .with(constants);
    shared
        .structure::<Course>()
        .structure::<Walker>()
        .structure::<Record>()
        .code(include_str!("../../shaders/race/walk.wgsl"))
}

impl Record {
    pub fn outcome_name(&self) -> &'static str {
        ["hare_wins", "tortoise_wins", "ties", "undecided"][self.outcome as usize - 1]
    }

    pub fn times_s(&self, settings: &Settings) -> [Option<f64>; 2] {
        let racers = settings.racers();
        [0, 1].map(|r| (self.steps[r] >= 0.0).then(|| seconds(self.steps[r], racers[r], settings)))
    }
}

/// A time in steps as seconds, to the digits that an f32 holds.
pub(crate) fn seconds(steps: f32, racer: Racer, settings: &Settings) -> f64 {
    crate::numbers::rounded(f64::from(steps) / racer.rate, 8).min(settings.time_limit)
}

impl Course {
    pub fn both(settings: &Settings) -> [Self; 2] {
        let [tortoise, hare] = settings.racers();
        let periods = as_fraction(hare.rate / tortoise.rate);
        [
            Self::new(settings, tortoise, periods[0]),
            Self::new(settings, hare, periods[1]),
        ]
    }

    fn new(settings: &Settings, racer: Racer, period: u32) -> Self {
        let gap = (settings.distance - settings.radius).max(0.0) / racer.step;
        let limit = settings.time_limit * racer.rate;
        let mut course = Self {
            gap_whole: gap.floor() as f32,
            gap_part: gap.fract() as f32,
            radius: (settings.radius / racer.step) as f32,
            overshoot: f32::from(!settings.shorten),
            bias: (racer.bias / 360.0) as f32,
            error: (racer.error / 360.0) as f32,
            limit_steps: limit as u32,
            limit_part: limit.fract() as f32,
            period,
            first_bits: (gap as f32).to_bits() as i32,
            bins: u32::MAX,
        };
        course.bins = if gap > 0.0 {
            bin(&course, limit as f32) + 1
        } else {
            1
        };
        course
    }

    /// The time in the middle of a bin, in steps.
    pub fn bin_steps(&self, bin: u32) -> f32 {
        f32::from_bits((self.first_bits as u32).wrapping_add(bin << BIN_SHIFT))
    }

    /// A bin holds the times from the first of these, up to but not including the second.
    pub fn bin_edges(&self, bin: u32) -> [f32; 2] {
        let middle = self.bin_steps(bin).to_bits();
        // Racers that start on the goal all finish at 0.
        let half = middle.min(1 << (BIN_SHIFT - 1));
        [middle - half, middle + half].map(f32::from_bits)
    }
}

/// The nearest fraction with terms up to 2²⁸, by continued fractions: exact for rates such as
/// 0.1 and 0.3.
fn as_fraction(ratio: f64) -> [u32; 2] {
    let mut before = [0.0, 1.0];
    let mut best = [1.0, 0.0];
    let mut rest = ratio;
    loop {
        let next = [0, 1].map(|i| rest.floor() * best[i] + before[i]);
        if !next.iter().all(|&term| term <= f64::from(1 << 28)) {
            return best.map(|term| term as u32);
        }
        before = best;
        best = next;
        rest = 1.0 / rest.fract();
    }
}

/// The bin of a racer's histogram that a time falls in.
#[inline(always)]
pub(super) fn bin(course: &Course, steps: f32) -> u32 {
    let above = (steps.to_bits() as i32 - course.first_bits).max(0);
    ((above as u32 + (1 << (BIN_SHIFT - 1))) >> BIN_SHIFT).min(course.bins - 1)
}
