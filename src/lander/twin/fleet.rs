//! A fleet of rockets in step, whoever steers them.

use std::ops::Range;

use super::rockets::{LANES, PerLane, Rockets};
use crate::lander::ending::Ending;
use crate::lander::flight_set::{FlightSet, Frame};
use crate::lander::physics::{Controls, FLYING, ending};
use crate::lander::senses::{Errors, Reading, misread};
use crate::lander::task::{STEPS_PER_SECOND, Task};
use crate::lander::world::{Site, WORLDS_AT_ONCE, World};
use crate::lanes::{Lanes, each_flagged};
use crate::random::{Stream, normal_pair};

/// What a fleet's pilots have to go on.
pub(super) struct Instruments<'a> {
    pub lanes: Range<usize>,
    pub task: Task,
    pub sites: &'a PerLane![Site],
    pub readings: &'a PerLane![Reading],
}

/// A pilot for each lane.
pub(super) trait Pilots {
    fn new(set: &FlightSet, flights: Range<usize>) -> Self;

    /// In steps.
    fn decide_every(&self) -> u32;

    fn decide(&mut self, instruments: Instruments, controls: &mut PerLane![Controls]);

    /// A flight has moved to another lane.
    fn follow(&mut self, from: usize, to: usize);
}

/// Up to `LANES` flights. Those still in the air fill the first lanes.
struct Fleet<'a, P> {
    rockets: Rockets,
    /// Each lane's flight, counted from the fleet's first, and its world.
    owners: [(usize, &'a World); LANES],
    pilots: P,
    /// Each rocket as noisy sensors make it out.
    readings: PerLane![Reading],
    sensor_streams: PerLane![Stream],
    normals: [PerLane![[f32; 2]]; size_of::<Errors>() / 8],
}

impl<'a, P: Pilots> Fleet<'a, P> {
    /// `worlds` are those of its first flights, after which they repeat. Spare lanes fly copies.
    #[inline(always)]
    fn new(set: &FlightSet, flights: Range<usize>, worlds: &'a [World]) -> Self {
        let task = set.series.task();
        let mut fleet = Self {
            rockets: Rockets::new(task, flights.len()),
            owners: std::array::from_fn(|lane| (lane, &worlds[lane % worlds.len()])),
            pilots: P::new(set, flights.clone()),
            readings: Lanes::new(),
            sensor_streams: Lanes::new(),
            normals: std::array::from_fn(|_| Lanes::new()),
        };
        for (lane, world) in fleet.owners {
            fleet.rockets.take_off(lane, world);
            if task.sensor_noise > 0.0 {
                let start = set.series.sensor_stream(set.world_of(flights.start + lane));
                fleet.sensor_streams.set(lane, start);
            }
        }
        fleet
    }

    #[inline(always)]
    fn start_second(&mut self, second: u32) {
        for (lane, (_, world)) in self.owners.iter().enumerate().take(self.rockets.count) {
            self.rockets.start_second(lane, world, second);
        }
    }

    #[inline(always)]
    fn read_noisy_sensors(&mut self) {
        let lanes = self.rockets.lanes();
        for normals in &mut self.normals {
            for n in lanes.clone() {
                let mut state = self.sensor_streams.get(n);
                normals.set(n, normal_pair(&mut state));
                self.sensor_streams.set(n, state);
            }
        }
        let task = self.rockets.task;
        let [a, b, c, d, e] = &self.normals;
        for n in lanes {
            let errors = bytemuck::cast([a.get(n), b.get(n), c.get(n), d.get(n), e.get(n)]);
            self.readings
                .set(n, misread(self.rockets.truths.get(n), task, errors));
        }
    }

    #[inline(always)]
    fn decide(&mut self) {
        let is_noisy = self.rockets.task.sensor_noise > 0.0;
        if is_noisy {
            self.read_noisy_sensors();
        }
        let instruments = Instruments {
            lanes: self.rockets.lanes(),
            task: self.rockets.task,
            sites: &self.rockets.sites,
            readings: if is_noisy {
                &self.readings
            } else {
                &self.rockets.truths
            },
        };
        self.pilots.decide(instruments, &mut self.rockets.controls);
    }

    /// Gives the lane of a flight that has ended to the last one that is in the air.
    #[inline(always)]
    fn retire(&mut self, lane: usize) {
        self.rockets.close_up(lane);
        let last = self.rockets.count;
        self.owners[lane] = self.owners[last];
        self.pilots.follow(last, lane);
        self.sensor_streams.copy(last, lane);
    }
}

/// Flies up to `LANES` of a set's flights. `film` has room for their frames, if any are wanted.
#[inline(always)]
pub(super) fn fly_fleet<P: Pilots>(
    set: &FlightSet,
    flights: Range<usize>,
    film: &mut [Frame],
) -> Vec<Ending> {
    let mut worlds = Vec::with_capacity(LANES);
    let firsts = flights.clone().take(set.world_count());
    for numbers in Vec::from_iter(firsts.map(|flight| set.world_of(flight))).chunks(WORLDS_AT_ONCE)
    {
        set.series.add_worlds(numbers, &mut worlds);
    }
    let mut endings = vec![Ending::default(); flights.len()];
    let mut fleet = Fleet::<P>::new(set, flights.clone(), &worlds);
    let frames_each = set.frames_per_flight();
    for (lane, frames) in film.chunks_mut(frames_each.max(1)).enumerate() {
        let ground = fleet.rockets.look_down(lane);
        frames[0] = fleet.rockets.frame(lane, ground, 0);
    }

    for steps in 1..=fleet.rockets.task.max_steps {
        let step_of_second = (steps - 1) % STEPS_PER_SECOND;
        if step_of_second == 0 {
            fleet.start_second(steps / STEPS_PER_SECOND);
        }
        if (steps - 1).is_multiple_of(fleet.pilots.decide_every()) {
            fleet.decide();
        }
        fleet.rockets.advance(|_| step_of_second);
        fleet.rockets.follow_ground(|lane| fleet.owners[lane].1);
        let strays = fleet.rockets.find_strays();

        let is_filmed = set
            .film_every
            .is_some_and(|every| steps.is_multiple_of(every));
        let is_for_all = is_filmed || steps == fleet.rockets.task.max_steps;
        let flagged = if is_for_all { [1; LANES] } else { strays };
        each_flagged(
            &flagged,
            fleet.rockets.count,
            #[inline(always)]
            |lane| {
                let ground = fleet.rockets.look_down(lane);
                let rocket = fleet.rockets.truths.get(lane).rocket;
                let (flight, world) = fleet.owners[lane];
                let outcome = ending(rocket, world.site, fleet.rockets.task, ground, steps);
                if let Some(every) = set.film_every.filter(|_| is_filmed || outcome != FLYING) {
                    let place = flight * frames_each + steps.div_ceil(every) as usize;
                    film[place] = fleet.rockets.frame(lane, ground, step_of_second);
                }
                if outcome != FLYING {
                    let number = flights.start + flight;
                    endings[flight] = fleet.rockets.scored(lane, number, outcome, steps);
                    fleet.retire(lane);
                }
            },
        );
        if fleet.rockets.count == 0 {
            break;
        }
    }
    endings
}
