//! How a processor flies: many flights in step, each in a lane of its vectors. There is no physics
//! here. `shaders/lander/flights.wgsl` has a device's way.

use std::ops::Range;

use rayon::prelude::*;

use super::fitness::{fitness, points};
use super::flight_set::Frame;
use super::flight_set::{FlightSet, Flown};
use super::physics::*;
use super::pilot::*;
use super::score::Score;
use super::world::{SPACING_M, Site, WIDTH_M, World, terrain};
use crate::lanes::{Lanes, each_flagged};
use crate::math::vectorised;

const LANES: usize = 128;

/// A value for each lane.
macro_rules! PerLane {
    ($kind:ty) => { Lanes<$kind, { size_of::<$kind>() / 4 }, LANES> };
}

/// Up to `LANES` flights. Those still in the air fill the first lanes.
struct Fleet<'a> {
    in_the_air: usize,
    /// Each lane's flight, counted from the fleet's first, and its world.
    owners: [(usize, &'a World); LANES],
    pilots: PerLane![Pilot],
    sites: PerLane![Site],
    rockets: PerLane![Rocket],
    senses: PerLane![Senses],
    nearest_squared: PerLane![f32],
    /// The ground under each, and this second's winds, which spare a look into its world.
    stretches: PerLane![[f32; 4]],
    gusts: PerLane![[f32; 2]],

    // What one stage of a step hands to the next.
    goals: PerLane![HeightGoal],
    lacking: PerLane![f32],
    pushes: PerLane![f32],
    leans: PerLane![f32],
    controls: PerLane![Controls],
    leverages: PerLane![Leverage],
}

impl<'a> Fleet<'a> {
    /// `worlds` are those of its first flights, after which they repeat. Spare lanes fly copies.
    #[inline(always)]
    fn new(set: &FlightSet, flights: Range<usize>, worlds: &'a [World]) -> Self {
        let mut fleet = Self {
            in_the_air: flights.len(),
            owners: std::array::from_fn(|lane| (lane, &worlds[lane % worlds.len()])),
            pilots: Lanes::new(),
            sites: Lanes::new(),
            rockets: Lanes::new(),
            senses: Lanes::new(),
            nearest_squared: Lanes::new(),
            stretches: Lanes::new(),
            gusts: Lanes::new(),
            goals: Lanes::new(),
            lacking: Lanes::new(),
            pushes: Lanes::new(),
            leans: Lanes::new(),
            controls: Lanes::new(),
            leverages: Lanes::new(),
        };
        for (lane, world) in fleet.owners {
            let flight = flights.start + lane % flights.len();
            fleet
                .pilots
                .set(lane, set.pilots[flight / set.world_count()]);
            fleet.sites.set(lane, world.site);
            fleet.rockets.set(lane, launch(world.site));
            fleet.nearest_squared.set(lane, 1e9);
            fleet.look_around(lane);
        }
        fleet
    }

    #[inline(always)]
    fn lanes(&self) -> Range<usize> {
        self.rockets.covering(self.in_the_air)
    }

    #[inline(always)]
    fn read_winds(&mut self, second: usize) {
        for (lane, (_, world)) in self.owners.iter().enumerate().take(self.in_the_air) {
            self.gusts
                .set(lane, [world.winds[second], world.winds[second + 1]]);
        }
    }

    /// Each stage is a short loop of its own, so that the processor sees far enough ahead to
    /// overlap lanes.
    #[inline(always)]
    fn decide(&mut self) {
        let lanes = self.lanes();
        let Self {
            pilots,
            rockets,
            sites,
            senses,
            goals,
            lacking,
            pushes,
            leans,
            controls,
            ..
        } = self;
        for n in lanes.clone() {
            goals.set(
                n,
                wanted_height(pilots.get(n), rockets.get(n), sites.get(n), senses.get(n)),
            );
        }
        for n in lanes.clone() {
            lacking.set(
                n,
                lacking_climb(pilots.get(n), rockets.get(n), goals.get(n)),
            );
        }
        for n in lanes.clone() {
            pushes.set(
                n,
                wanted_push(pilots.get(n), rockets.get(n), sites.get(n), senses.get(n)),
            );
        }
        for n in lanes.clone() {
            let lean = wanted_lean(
                pilots.get(n),
                rockets.get(n),
                sites.get(n),
                pushes.get(n),
                lacking.get(n),
            );
            leans.set(n, lean);
        }
        for n in lanes {
            controls.set(
                n,
                steer(pilots.get(n), rockets.get(n), leans.get(n), lacking.get(n)),
            );
        }
    }

    #[inline(always)]
    fn advance(&mut self, step_of_second: u32) {
        let lanes = self.lanes();
        let Self {
            rockets,
            senses,
            gusts,
            controls,
            leverages,
            ..
        } = self;
        for n in lanes.clone() {
            leverages.set(n, leverage(rockets.get(n), controls.get(n).gimbal));
        }
        for n in lanes {
            let before = rockets.get(n);
            let Controls { throttle, gimbal } = controls.get(n);
            let wind = wind_at(gusts.get(n)[0], gusts.get(n)[1], step_of_second);
            let after = fly(before, throttle, leverages.get(n), wind);
            let air_push = feel(before, after, gimbal, senses.get(n).air_push);
            senses.set(
                n,
                Senses {
                    air_push,
                    ..senses.get(n)
                },
            );
            rockets.set(n, after);
        }
    }

    /// Senses the height over the stretch that is held, and gives the ground's.
    #[inline(always)]
    fn look_down(&mut self, lane: usize) -> f32 {
        let rocket = self.rockets.get(lane);
        let [ground, highest] = terrain(self.stretches.get(lane), rocket.x);
        self.senses.set(
            lane,
            Senses {
                above: rocket.y - highest,
                ..self.senses.get(lane)
            },
        );
        ground
    }

    /// The same, over whichever stretch it has come to.
    #[inline(always)]
    fn look_around(&mut self, lane: usize) -> f32 {
        let (_, world) = self.owners[lane];
        self.stretches
            .set(lane, world.stretch_at(self.rockets.get(lane).x));
        self.look_down(lane)
    }

    /// Gives a 1 for the few lanes that need more: those over a new stretch, or at their end.
    #[inline(always)]
    fn find_strays(&mut self) -> [u8; LANES] {
        let mut strays = [0; LANES];
        for n in self.lanes() {
            let rocket = self.rockets.get(n);
            // As whole numbers, which sort alike: `min` would become a masked store, which AMD's
            // processors do slowly.
            let miss = miss_squared(rocket, self.sites.get(n)).to_bits();
            let nearest = self.nearest_squared.get(n).to_bits().min(miss);
            self.nearest_squared.set(n, f32::from_bits(nearest));
            let ground = self.look_down(n);
            strays[n] = u8::from(!is_over(
                rocket,
                ground,
                self.stretches.get(n)[0],
                SPACING_M,
            ));
        }
        strays
    }

    #[inline(always)]
    fn frame(&self, lane: usize, ground: f32, step_of_second: u32) -> Frame {
        let Controls { throttle, gimbal } = self.controls.get(lane);
        let [at_start, at_end] = self.gusts.get(lane);
        let wind = wind_at(at_start, at_end, step_of_second);
        Frame {
            rocket: self.rockets.get(lane),
            throttle,
            gimbal,
            wind,
            ground,
        }
    }

    /// Scores a flight that has ended, and gives its lane to the last one that is in the air.
    #[inline(always)]
    fn retire(&mut self, lane: usize, outcome: u32, steps: u32) -> Score {
        let worth = fitness(
            self.rockets.get(lane),
            self.sites.get(lane),
            outcome,
            self.nearest_squared.get(lane),
        );
        let mut score = Score {
            points: points(worth).into(),
            steps: steps.into(),
            ..Score::default()
        };
        score.outcomes[outcome as usize - 1] = 1;

        self.in_the_air -= 1;
        let last = self.in_the_air;
        self.owners[lane] = self.owners[last];
        self.pilots.copy(last, lane);
        self.sites.copy(last, lane);
        self.rockets.copy(last, lane);
        self.senses.copy(last, lane);
        self.nearest_squared.copy(last, lane);
        self.stretches.copy(last, lane);
        self.gusts.copy(last, lane);
        score
    }
}

vectorised! {
    /// Flies up to `LANES` of a set's flights. `film` has room for their frames, if any are wanted.
    fn fly_fleet(set: &FlightSet, flights: Range<usize>, film: &mut [Frame]) -> Vec<Score> {
        let mut worlds = Vec::with_capacity(LANES);
        for flight in flights.clone().take(set.world_count()) {
            worlds.push(
                set.series
                    .world(set.worlds.start + (flight % set.world_count()) as u64),
            );
        }
        let mut scores = vec![Score::default(); flights.len()];
        let mut fleet = Fleet::new(set, flights, &worlds);
        let frames_each = set.frames_per_flight();
        for (lane, frames) in film.chunks_mut(frames_each.max(1)).enumerate() {
            let ground = fleet.look_down(lane);
            frames[0] = fleet.frame(lane, ground, 0);
        }

        for steps in 1..=MAX_STEPS {
            let step_of_second = (steps - 1) % STEPS_PER_SECOND;
            if step_of_second == 0 {
                fleet.read_winds((steps / STEPS_PER_SECOND) as usize);
            }
            fleet.decide();
            fleet.advance(step_of_second);
            let strays = fleet.find_strays();

            let is_filmed = set
                .film_every
                .is_some_and(|every| steps.is_multiple_of(every));
            let is_for_all = is_filmed || steps == MAX_STEPS;
            let flagged = if is_for_all { [1; LANES] } else { strays };
            each_flagged(
                &flagged,
                fleet.in_the_air,
                #[inline(always)]
                |lane| {
                    let ground = fleet.look_around(lane);
                    let rocket = fleet.rockets.get(lane);
                    if !is_for_all && is_over(rocket, ground, 0.0, WIDTH_M) {
                        return;
                    }
                    let (flight, world) = fleet.owners[lane];
                    let outcome = ending(rocket, world.site, ground, steps);
                    if let Some(every) = set.film_every.filter(|_| is_filmed || outcome != FLYING) {
                        let place = flight * frames_each + steps.div_ceil(every) as usize;
                        film[place] = fleet.frame(lane, ground, step_of_second);
                    }
                    if outcome != FLYING {
                        scores[flight] = fleet.retire(lane, outcome, steps);
                    }
                },
            );
            if fleet.in_the_air == 0 {
                break;
            }
        }
        scores
    }
}

pub(super) fn fly_all(set: &FlightSet) -> Flown {
    let total = set.flights();
    let mut frames = vec![Frame::default(); total * set.frames_per_flight()];
    let mut films: Vec<&mut [Frame]> = frames
        .chunks_mut((LANES * set.frames_per_flight()).max(1))
        .collect();
    films.resize_with(total.div_ceil(LANES), Default::default);
    let fleet = |(n, film): (usize, &mut [Frame])| {
        fly_fleet(set, n * LANES..total.min((n + 1) * LANES), film)
    };
    let fleets: Vec<Vec<Score>> = films.into_par_iter().enumerate().map(fleet).collect();
    let mut scores = vec![Score::default(); total / set.flights_per_sum()];
    let mut each = fleets.iter().flatten();
    scores.fill_with(|| Score::sum(each.by_ref().take(set.flights_per_sum())));
    Flown { scores, frames }
}
