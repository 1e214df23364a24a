//! Flies many lanes at once. Twin of `shaders/lander/flights.wgsl`.

use std::ops::Range;

use rayon::prelude::*;

use super::batch::{FlightSet, Flown};
use super::fitness::{Score, fitness, points};
use super::flight::Frame;
use super::physics::{FLYING, MAX_STEPS, Rocket, STEPS_PER_SECOND, ending, fly, is_over, launch, leverage};
use super::pilot::{Pilot, feel, steer, wanted_climb, wanted_height, wanted_lean, wanted_push};
use super::world::{SPACING_M, Site, WIDTH_M, World, blow, terrain};
use crate::lanes::{each_flagged, lanes};
use crate::math::vectorised;

const LANES: usize = 128;

vectorised! {
    /// Flies up to `LANES` of a flight_set's flights in step. `film` has room for their frames, if any are wanted.
    fn flights(flight_set: &FlightSet, range: Range<usize>, film: &mut [Frame]) -> Vec<Score> {
        let (world_count, room) = (flight_set.world_count(), flight_set.frames_per_flight());
        let mut worlds = Vec::with_capacity(LANES);
        for flight in range.clone().take(world_count) {
            worlds.push(flight_set.series.world(flight_set.worlds.start + (flight % world_count) as u64));
        }
        let mut scores = vec![Score::default(); range.len()];
        let (mut rockets, mut pilots, mut sites) = (lanes![Rocket; LANES], lanes![Pilot; LANES], lanes![Site; LANES]);
        let (mut stretches, mut gusts, mut controls) = (lanes![[f32; 4]; LANES], lanes![[f32; 2]; LANES], lanes![[f32; 2]; LANES]);
        let [mut shove, mut nearest_squared, mut above] = [(); 3].map(|()| lanes![f32; LANES]);
        let [mut lacking, mut sideways, mut lean] = [(); 3].map(|()| lanes![f32; LANES]);
        let (mut heights, mut pushes) = (lanes![[f32; 2]; LANES], lanes![[f32; 3]; LANES]);
        let mut owner: [(usize, &World); LANES] = std::array::from_fn(|i| (i, &worlds[i % worlds.len()]));
        for (i, world) in owner {
            pilots.set(i, flight_set.pilots[(range.start + i % range.len()) / world_count]);
            sites.set(i, world.site);
            rockets.set(i, launch(&world.site));
            nearest_squared.set(i, 1e9);
            stretches.set(i, world.stretch_at(world.site.launch_x));
            let [ground, highest] = terrain(stretches.get(i), world.site.launch_x);
            above.set(i, world.site.launch_y - highest);
            if let Some(first) = film.get_mut(i * room) {
                *first = Frame { rocket: rockets.get(i), ground, ..Frame::default() };
            }
        }

        let mut active = range.len();
        for steps in 1..=MAX_STEPS {
            let (second, step_of_second) = (((steps - 1) / STEPS_PER_SECOND) as usize, (steps - 1) % STEPS_PER_SECOND);
            for (i, (_, world)) in owner.iter().enumerate().take(if step_of_second == 0 { active } else { 0 }) {
                gusts.set(i, [world.winds[second], world.winds[second + 1]]);
            }
            // Each stage is a short loop of its own, so that the processor sees far enough ahead to overlap lanes.
            let all = rockets.covering(active);
            for i in all.clone() {
                heights.set(i, wanted_height(&pilots.get(i), &rockets.get(i), &sites.get(i), above.get(i), shove.get(i)));
            }
            for i in all.clone() {
                lacking.set(i, wanted_climb(&pilots.get(i), heights.get(i)) - rockets.get(i).vy);
            }
            for i in all.clone() {
                sideways.set(i, wanted_push(&pilots.get(i), &rockets.get(i), &sites.get(i), above.get(i), shove.get(i)));
            }
            for i in all.clone() {
                lean.set(i, wanted_lean(&pilots.get(i), &rockets.get(i), &sites.get(i), sideways.get(i), lacking.get(i)));
            }
            for i in all.clone() {
                controls.set(i, steer(&pilots.get(i), &rockets.get(i), lean.get(i), lacking.get(i)));
            }
            for i in all.clone() {
                pushes.set(i, leverage(&rockets.get(i), controls.get(i)[1]));
            }
            for i in all.clone() {
                let (before, [throttle, gimbal]) = (rockets.get(i), controls.get(i));
                let rocket = fly(before, throttle, pushes.get(i), blow(gusts.get(i), step_of_second));
                shove.set(i, feel(&before, &rocket, gimbal, shove.get(i)));
                rockets.set(i, rocket);
            }
            // Few lanes need the scalar work below: those over a new stretch of ground, or at their flight's end.
            let filming = flight_set.film_every.is_some_and(|every| steps.is_multiple_of(every));
            let mut stirred = [0u8; LANES];
            for i in all {
                let (rocket, site) = (rockets.get(i), sites.get(i));
                let miss = [rocket.x - site.pad_x, rocket.y - site.pad_y];
                // As whole numbers, which sort alike: `min` would become a masked store, which AMD's processors do slowly.
                let miss_squared = miss[0].mul_add(miss[0], miss[1] * miss[1]);
                nearest_squared.set(i, f32::from_bits(nearest_squared.get(i).to_bits().min(miss_squared.to_bits())));
                let [under, highest] = terrain(stretches.get(i), rocket.x);
                above.set(i, rocket.y - highest);
                stirred[i] = u8::from(!is_over(&rocket, under, stretches.get(i)[0], SPACING_M));
            }
            if filming || steps == MAX_STEPS {
                stirred = [1; LANES];
            }

            each_flagged(&stirred, active, #[inline(always)] |i| {
                let ((flight, world), rocket) = (owner[i], rockets.get(i));
                let stretch = world.stretch_at(rocket.x);
                stretches.set(i, stretch);
                let [ground, highest] = terrain(stretch, rocket.x);
                above.set(i, rocket.y - highest);
                if !filming && steps < MAX_STEPS && is_over(&rocket, ground, 0.0, WIDTH_M) {
                    return;
                }
                let outcome = ending(&rocket, &world.site, ground, steps);
                if let Some(every) = flight_set.film_every.filter(|_| filming || outcome != FLYING) {
                    let ([throttle, gimbal], wind) = (controls.get(i), blow(gusts.get(i), step_of_second));
                    film[flight * room + steps.div_ceil(every) as usize] = Frame { rocket, throttle, gimbal, wind, ground };
                }
                if outcome != FLYING {
                    let score = &mut scores[flight];
                    score.outcomes[outcome as usize - 1] = 1;
                    score.points = points(fitness(&rocket, &world.site, outcome, nearest_squared.get(i))).into();
                    score.steps = steps.into();
                    active -= 1;
                    rockets.copy(active, i);
                    pilots.copy(active, i);
                    sites.copy(active, i);
                    stretches.copy(active, i);
                    gusts.copy(active, i);
                    shove.copy(active, i);
                    nearest_squared.copy(active, i);
                    above.copy(active, i);
                    owner[i] = owner[active];
                }
            });
            if active == 0 {
                break;
            }
        }
        scores
    }
}

pub(super) fn fly_all(flight_set: &FlightSet) -> Flown {
    let (total, room) = (flight_set.flights(), flight_set.frames_per_flight());
    let mut frames = vec![Frame::default(); total * room];
    let mut films: Vec<&mut [Frame]> = frames.chunks_mut((LANES * room).max(1)).collect();
    films.resize_with(total.div_ceil(LANES), Default::default);
    let block = |(n, film): (usize, &mut [Frame])| flights(flight_set, n * LANES..total.min((n + 1) * LANES), film);
    let blocks: Vec<Vec<Score>> = films.into_par_iter().enumerate().map(block).collect();
    let mut scores = vec![Score::default(); total / flight_set.flights_per_sum()];
    let mut each = blocks.iter().flatten();
    scores.fill_with(|| Score::sum(each.by_ref().take(flight_set.flights_per_sum())));
    Flown { scores, frames }
}
