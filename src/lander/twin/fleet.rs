//! A fleet of rockets in step, whoever steers them.

use std::ops::Range;

use crate::lander::ending::Ending;
use crate::lander::fitness::{fitness, points};
use crate::lander::flight_set::{FlightSet, Frame};
use crate::lander::physics::*;
use crate::lander::senses::{Errors, Reading, Senses, feel, misread};
use crate::lander::task::{STEPS_PER_SECOND, Task};
use crate::lander::world::{
    Forces, Site, WIDTH_M, WORLDS_AT_ONCE, World, point_at, stretch_from, terrain,
};
use crate::lanes::{Lanes, each_flagged};
use crate::random::{Stream, normal_pair};

pub(super) const LANES: usize = 128;

/// A value for each lane.
macro_rules! PerLane {
    ($kind:ty) => { crate::lanes::Lanes<$kind, { size_of::<$kind>() / 4 }, LANES> };
}
pub(super) use PerLane;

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
    task: Task,
    in_the_air: usize,
    /// Each lane's flight, counted from the fleet's first, and its world.
    owners: [(usize, &'a World); LANES],
    pilots: P,
    sites: PerLane![Site],
    forces: PerLane![Forces],
    /// Each rocket as it is, and as noisy sensors make it out.
    truths: PerLane![Reading],
    readings: PerLane![Reading],
    sensor_streams: PerLane![Stream],
    controls: PerLane![Controls],
    nearest_squared: PerLane![f32],
    /// The ground under each, and this second's winds, which spare a look into its world.
    points: PerLane![u32],
    heights: PerLane![[f32; 3]],
    gusts: PerLane![[f32; 2]],

    // What one stage of a step hands to the next.
    normals: [PerLane![[f32; 2]]; size_of::<Errors>() / 8],
    leverages: PerLane![Leverage],
}

impl<'a, P: Pilots> Fleet<'a, P> {
    /// `worlds` are those of its first flights, after which they repeat. Spare lanes fly copies.
    #[inline(always)]
    fn new(set: &FlightSet, flights: Range<usize>, worlds: &'a [World]) -> Self {
        let task = set.series.task();
        let mut fleet = Self {
            task,
            in_the_air: flights.len(),
            owners: std::array::from_fn(|lane| (lane, &worlds[lane % worlds.len()])),
            pilots: P::new(set, flights.clone()),
            sites: Lanes::new(),
            forces: Lanes::new(),
            truths: Lanes::new(),
            readings: Lanes::new(),
            sensor_streams: Lanes::new(),
            controls: Lanes::new(),
            nearest_squared: Lanes::new(),
            points: Lanes::new(),
            heights: Lanes::new(),
            gusts: Lanes::new(),
            normals: std::array::from_fn(|_| Lanes::new()),
            leverages: Lanes::new(),
        };
        for (lane, world) in fleet.owners {
            let at_launch = Reading {
                rocket: launch(world.site, task),
                senses: Senses::default(),
            };
            fleet.sites.set(lane, world.site);
            fleet.forces.set(lane, world.forces);
            fleet.truths.set(lane, at_launch);
            fleet.nearest_squared.set(lane, 1e9);
            let point = point_at(at_launch.rocket.x);
            fleet.points.set(lane, point);
            fleet.heights.set(lane, world.heights_from(point));
            fleet.look_down(lane);
            if task.sensor_noise > 0.0 {
                let start = set.series.sensor_stream(set.world_of(flights.start + lane));
                fleet.sensor_streams.set(lane, start);
            }
        }
        fleet
    }

    #[inline(always)]
    fn lanes(&self) -> Range<usize> {
        self.truths.covering(self.in_the_air)
    }

    #[inline(always)]
    fn read_winds(&mut self, second: usize) {
        for (lane, (_, world)) in self.owners.iter().enumerate().take(self.in_the_air) {
            self.gusts
                .set(lane, [world.winds[second], world.winds[second + 1]]);
        }
    }

    #[inline(always)]
    fn read_noisy_sensors(&mut self) {
        let lanes = self.lanes();
        for normals in &mut self.normals {
            for n in lanes.clone() {
                let mut state = self.sensor_streams.get(n);
                normals.set(n, normal_pair(&mut state));
                self.sensor_streams.set(n, state);
            }
        }
        let task = self.task;
        let [a, b, c, d, e] = &self.normals;
        for n in lanes {
            let errors = bytemuck::cast([a.get(n), b.get(n), c.get(n), d.get(n), e.get(n)]);
            self.readings
                .set(n, misread(self.truths.get(n), task, errors));
        }
    }

    #[inline(always)]
    fn decide(&mut self) {
        let is_noisy = self.task.sensor_noise > 0.0;
        if is_noisy {
            self.read_noisy_sensors();
        }
        let instruments = Instruments {
            lanes: self.lanes(),
            task: self.task,
            sites: &self.sites,
            readings: if is_noisy {
                &self.readings
            } else {
                &self.truths
            },
        };
        self.pilots.decide(instruments, &mut self.controls);
    }

    /// Each stage is a short loop of its own, so that the processor sees far enough ahead to
    /// overlap lanes.
    #[inline(always)]
    fn advance(&mut self, step_of_second: u32) {
        let task = self.task;
        for n in self.lanes() {
            let shares = leverage(self.truths.get(n).rocket, self.controls.get(n).gimbal);
            self.leverages.set(n, shares);
        }
        for n in self.lanes() {
            let Reading {
                rocket: before,
                mut senses,
            } = self.truths.get(n);
            let Controls { throttle, gimbal } = self.controls.get(n);
            let [at_start, at_end] = self.gusts.get(n);
            let wind = wind_at(at_start, at_end, step_of_second);
            let rocket = fly(
                before,
                throttle,
                self.leverages.get(n),
                self.forces.get(n),
                wind,
            );
            senses.air_push = feel(before, rocket, task, gimbal, senses.air_push);
            self.truths.set(n, Reading { rocket, senses });
        }
    }

    /// Senses the height over the stretch that is held, and gives the ground's.
    #[inline(always)]
    fn look_down(&mut self, lane: usize) -> f32 {
        let mut truth = self.truths.get(lane);
        let stretch = stretch_from(self.points.get(lane), self.heights.get(lane));
        let [ground, highest] = terrain(stretch, truth.rocket.x);
        truth.senses.above = truth.rocket.y - highest;
        self.truths.set(lane, truth);
        ground
    }

    /// Fetches the ground for the few lanes that have come to a new stretch.
    #[inline(always)]
    fn follow_ground(&mut self) {
        let mut has_moved = [0; LANES];
        for n in self.lanes() {
            let point = point_at(self.truths.get(n).rocket.x);
            has_moved[n] = u8::from(point != self.points.get(n));
            self.points.set(n, point);
        }
        each_flagged(
            &has_moved,
            self.in_the_air,
            #[inline(always)]
            |lane| {
                let (_, world) = self.owners[lane];
                self.heights
                    .set(lane, world.heights_from(self.points.get(lane)));
            },
        );
    }

    /// Gives a 1 for the lanes that have touched the ground or left the map.
    #[inline(always)]
    fn find_strays(&mut self) -> [u8; LANES] {
        let mut strays = [0; LANES];
        for n in self.lanes() {
            let rocket = self.truths.get(n).rocket;
            // As whole numbers, which sort alike: `min` would become a masked store, which AMD's
            // processors do slowly.
            let miss = miss_squared(rocket, self.sites.get(n)).to_bits();
            let nearest = self.nearest_squared.get(n).to_bits().min(miss);
            self.nearest_squared.set(n, f32::from_bits(nearest));
            let ground = self.look_down(n);
            strays[n] = u8::from(!is_over(rocket, ground, 0.0, WIDTH_M));
        }
        strays
    }

    #[inline(always)]
    fn frame(&self, lane: usize, ground: f32, step_of_second: u32) -> Frame {
        let Reading { rocket, senses } = self.truths.get(lane);
        let Controls { throttle, gimbal } = self.controls.get(lane);
        let [at_start, at_end] = self.gusts.get(lane);
        let wind = wind_at(at_start, at_end, step_of_second);
        Frame {
            rocket,
            senses,
            throttle,
            gimbal,
            wind,
            ground,
        }
    }

    /// Scores a flight that has ended, and gives its lane to the last one that is in the air.
    #[inline(always)]
    fn retire(&mut self, lane: usize, flight: usize, outcome: u32, steps: u32) -> Ending {
        let rocket = self.truths.get(lane).rocket;
        let site = self.sites.get(lane);
        let worth = fitness(
            rocket,
            site,
            self.task,
            outcome,
            self.nearest_squared.get(lane),
        );

        self.in_the_air -= 1;
        let last = self.in_the_air;
        self.owners[lane] = self.owners[last];
        self.pilots.follow(last, lane);
        self.sites.copy(last, lane);
        self.forces.copy(last, lane);
        self.truths.copy(last, lane);
        self.sensor_streams.copy(last, lane);
        self.controls.copy(last, lane);
        self.nearest_squared.copy(last, lane);
        self.points.copy(last, lane);
        self.heights.copy(last, lane);
        self.gusts.copy(last, lane);
        Ending {
            flight: flight as u32,
            outcome,
            steps,
            points: points(worth),
            rocket,
            pad_x: site.pad_x,
        }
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
        let ground = fleet.look_down(lane);
        frames[0] = fleet.frame(lane, ground, 0);
    }

    for steps in 1..=fleet.task.max_steps {
        let step_of_second = (steps - 1) % STEPS_PER_SECOND;
        if step_of_second == 0 {
            fleet.read_winds((steps / STEPS_PER_SECOND) as usize);
        }
        if (steps - 1).is_multiple_of(fleet.pilots.decide_every()) {
            fleet.decide();
        }
        fleet.advance(step_of_second);
        fleet.follow_ground();
        let strays = fleet.find_strays();

        let is_filmed = set
            .film_every
            .is_some_and(|every| steps.is_multiple_of(every));
        let is_for_all = is_filmed || steps == fleet.task.max_steps;
        let flagged = if is_for_all { [1; LANES] } else { strays };
        each_flagged(
            &flagged,
            fleet.in_the_air,
            #[inline(always)]
            |lane| {
                let ground = fleet.look_down(lane);
                let rocket = fleet.truths.get(lane).rocket;
                let (flight, world) = fleet.owners[lane];
                let outcome = ending(rocket, world.site, fleet.task, ground, steps);
                if let Some(every) = set.film_every.filter(|_| is_filmed || outcome != FLYING) {
                    let place = flight * frames_each + steps.div_ceil(every) as usize;
                    film[place] = fleet.frame(lane, ground, step_of_second);
                }
                if outcome != FLYING {
                    endings[flight] = fleet.retire(lane, flights.start + flight, outcome, steps);
                }
            },
        );
        if fleet.in_the_air == 0 {
            break;
        }
    }
    endings
}
