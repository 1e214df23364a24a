//! What the kernel or the twin is asked to fly, and what comes back.

use std::ops::Range;

use super::physics::{MAX_STEPS, Rocket};
use super::pilot::Pilot;
use super::score::Score;
use super::world::Series;
use crate::gpu::shared_struct;

shared_struct! {
    /// The rocket after a step, with the controls and the wind of that step.
    struct Frame {
        rocket: Rocket,
        throttle: f32,
        gimbal: f32,
        wind: f32,
        /// The height of the ground under it.
        ground: f32,
    }
}

/// Every one of some pilots on every one of some worlds: one dispatch. Flights are numbered pilot
/// by pilot.
pub(crate) struct FlightSet {
    pub series: Series,
    pub pilots: Vec<Pilot>,
    pub worlds: Range<u64>,
    /// Whether each flight has a score of its own, or each pilot.
    pub score_each_flight: bool,
    /// Keeps a frame every so many steps, a divisor of 60, and at the end.
    pub film_every: Option<u32>,
}

pub(crate) struct Flown {
    pub scores: Vec<Score>,
    pub frames: Vec<Frame>,
}

impl FlightSet {
    pub fn scoring(series: Series, pilots: Vec<Pilot>, worlds: Range<u64>) -> Self {
        Self {
            series,
            pilots,
            worlds,
            score_each_flight: false,
            film_every: None,
        }
    }

    pub fn world_count(&self) -> usize {
        (self.worlds.end - self.worlds.start) as usize
    }

    pub fn flights(&self) -> usize {
        self.pilots.len() * self.world_count()
    }

    pub fn flights_per_sum(&self) -> usize {
        if self.score_each_flight {
            1
        } else {
            self.world_count()
        }
    }

    pub fn frames_per_flight(&self) -> usize {
        self.film_every
            .map_or(0, |every| (MAX_STEPS / every + 1) as usize)
    }
}
