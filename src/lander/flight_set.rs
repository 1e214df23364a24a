//! What the kernel or the twin is asked to fly, and what comes back.

use std::ops::Range;

use super::crew::Crew;
use super::ending::Ending;
use super::physics::Rocket;
use super::score::Score;
use super::senses::Senses;
use super::world::Series;
use crate::gpu::shared_struct;

shared_struct! {
    /// The rocket after a step, with the controls and the wind of that step.
    struct Frame {
        rocket: Rocket,
        senses: Senses,
        throttle: f32,
        gimbal: f32,
        wind: f32,
        /// The height of the ground under it.
        ground: f32,
    }
}

/// Which flights' endings are wanted, besides the totals.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Listing {
    #[default]
    None,
    Failures,
    All,
}

/// Every one of some pilots on every one of some worlds: one dispatch. Flights are numbered pilot
/// by pilot.
pub(crate) struct FlightSet {
    pub series: Series,
    pub crew: Crew,
    pub worlds: Range<u64>,
    pub listing: Listing,
    /// Keeps a frame every so many steps, a divisor of 60, and at the end.
    pub film_every: Option<u32>,
}

pub(crate) struct Flown {
    /// One for each pilot.
    pub scores: Vec<Score>,
    /// In the order of their flights.
    pub endings: Vec<Ending>,
    pub frames: Vec<Frame>,
}

impl FlightSet {
    pub fn scoring(series: Series, crew: Crew, worlds: Range<u64>) -> Self {
        Self {
            series,
            crew,
            worlds,
            listing: Listing::None,
            film_every: None,
        }
    }

    pub fn world_count(&self) -> usize {
        (self.worlds.end - self.worlds.start) as usize
    }

    pub fn flights(&self) -> usize {
        self.crew.len() * self.world_count()
    }

    pub fn pilot_of(&self, flight: usize) -> usize {
        flight / self.world_count()
    }

    pub fn world_of(&self, flight: usize) -> u64 {
        self.worlds.start + (flight % self.world_count()) as u64
    }

    pub fn frames_per_flight(&self) -> usize {
        self.film_every.map_or(0, |every| {
            (self.series.task().max_steps / every + 1) as usize
        })
    }
}
