//! The control law, over a fleet's lanes.

use std::ops::Range;

use super::fleet::{Instruments, Pilots};
use super::rockets::{LANES, PerLane};
use crate::lander::crew::Crew;
use crate::lander::flight_set::FlightSet;
use crate::lander::law::*;
use crate::lander::physics::Controls;
use crate::lander::senses::Reading;
use crate::lanes::Lanes;

pub(super) struct Laws {
    laws: PerLane![Law],
    // What one stage of a decision hands to the next.
    goals: PerLane![HeightGoal],
    lacking: PerLane![f32],
    pushes: PerLane![f32],
    leans: PerLane![f32],
}

impl Pilots for Laws {
    #[inline(always)]
    fn new(set: &FlightSet, flights: Range<usize>) -> Self {
        let mut laws = Lanes::new();
        let task = set.series.task();
        if let Crew::Laws(given) = &set.crew {
            for (lane, flight) in (0..LANES).zip(flights.cycle()) {
                laws.set(lane, adapted(given[set.pilot_of(flight)], task));
            }
        }
        Self {
            laws,
            goals: Lanes::new(),
            lacking: Lanes::new(),
            pushes: Lanes::new(),
            leans: Lanes::new(),
        }
    }

    #[inline(always)]
    fn decide_every(&self) -> u32 {
        1
    }

    /// Each stage is a short loop of its own, as in the rest of a step.
    #[inline(always)]
    fn decide(&mut self, instruments: Instruments, controls: &mut PerLane![Controls]) {
        let Instruments {
            lanes,
            task,
            sites,
            readings,
        } = instruments;
        let Self {
            laws,
            goals,
            lacking,
            pushes,
            leans,
        } = self;
        for n in lanes.clone() {
            let Reading { rocket, senses } = readings.get(n);
            goals.set(n, wanted_height(laws.get(n), rocket, sites.get(n), senses));
        }
        for n in lanes.clone() {
            let rocket = readings.get(n).rocket;
            lacking.set(n, lacking_climb(laws.get(n), rocket, goals.get(n)));
        }
        for n in lanes.clone() {
            let Reading { rocket, senses } = readings.get(n);
            pushes.set(n, wanted_push(laws.get(n), rocket, sites.get(n), senses));
        }
        for n in lanes.clone() {
            let rocket = readings.get(n).rocket;
            let site = sites.get(n);
            let lean = wanted_lean(
                laws.get(n),
                rocket,
                site,
                task,
                pushes.get(n),
                lacking.get(n),
            );
            leans.set(n, lean);
        }
        for n in lanes {
            let rocket = readings.get(n).rocket;
            let steering = steer(laws.get(n), rocket, task, leans.get(n), lacking.get(n));
            controls.set(n, steering);
        }
    }

    #[inline(always)]
    fn follow(&mut self, from: usize, to: usize) {
        self.laws.copy(from, to);
    }
}
