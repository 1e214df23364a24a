//! Flies many lanes at once. Twin of `shaders/lander/flights.wgsl`.

use std::ops::Range;

use rayon::prelude::*;

use super::batch::{Flown, Sortie};
use super::fitness::{Score, fitness, points};
use super::flight::Frame;
use super::physics::{FLYING, MOST_STEPS, Rocket, STEPS_A_SECOND, ending, fly, launch};
use super::pilot::{Pilot, feel, steer};
use super::world::{Site, World, blow, stretch_number, terrain};
use crate::lanes::lanes;
use crate::math::{min, vectorised};

const LANES: usize = 128;

vectorised! {
    /// Flies up to `LANES` of a sortie's flights in step. `film` has room for their frames, if any are wanted.
    fn flights(sortie: &Sortie, range: Range<usize>, film: &mut [Frame]) -> Vec<Score> {
        let (world_count, room) = (sortie.world_count(), sortie.frames_a_flight());
        let worlds: Vec<World> = (range.clone().take(world_count))
            .map(|flight| sortie.series.world(sortie.worlds.start + (flight % world_count) as u64))
            .collect();
        let mut scores = vec![Score::default(); range.len()];
        let (mut rockets, mut pilots, mut sites) = (lanes![Rocket; LANES], lanes![Pilot; LANES], lanes![Site; LANES]);
        let (mut stretches, mut gusts, mut controls) = (lanes![[f32; 3]; LANES], lanes![[f32; 2]; LANES], lanes![[f32; 2]; LANES]);
        let (mut shove, mut nearest_squared, mut over) = ([0.0; LANES], [1e9; LANES], [0.0; LANES]);
        let mut owner: [(usize, &World); LANES] = std::array::from_fn(|i| (i, &worlds[i % worlds.len()]));
        for (i, world) in owner {
            pilots.set(i, sortie.pilots[(range.start + i % range.len()) / world_count]);
            sites.set(i, world.site);
            rockets.set(i, launch(&world.site));
            stretches.set(i, world.stretch_at(world.site.launch_x));
            over[i] = stretch_number(world.site.launch_x);
            if let Some(first) = film.get_mut(i * room) {
                let ground = terrain(stretches.get(i), world.site.launch_x)[0];
                *first = Frame { rocket: rockets.get(i), ground, ..Frame::default() };
            }
        }

        let mut active = range.len();
        for steps in 1..=MOST_STEPS {
            let (second, step_of_second) = (((steps - 1) / STEPS_A_SECOND) as usize, (steps - 1) % STEPS_A_SECOND);
            for (i, (_, world)) in owner.iter().enumerate().take(if step_of_second == 0 { active } else { 0 }) {
                gusts.set(i, [world.winds[second], world.winds[second + 1]]);
            }
            for i in rockets.covering(active) {
                let rocket = rockets.get(i);
                controls.set(i, steer(&pilots.get(i), &rocket, &sites.get(i), terrain(stretches.get(i), rocket.x)[1], shove[i]));
            }
            // Few lanes need the scalar work below: those over a new stretch of ground, or at their flight's end.
            let mut stirred = [0u8; LANES];
            for i in rockets.covering(active) {
                let (before, site) = (rockets.get(i), sites.get(i));
                let rocket = fly(before, controls.get(i), blow(gusts.get(i), step_of_second));
                shove[i] = feel(&before, &rocket, controls.get(i)[1], shove[i]);
                rockets.set(i, rocket);
                let miss = [rocket.x - site.pad_x, rocket.y - site.pad_y];
                nearest_squared[i] = min(nearest_squared[i], miss[0] * miss[0] + miss[1] * miss[1]);
                let ends = ending(&rocket, &site, terrain(stretches.get(i), rocket.x)[0], steps) != FLYING;
                stirred[i] = u8::from(ends | (stretch_number(rocket.x) != over[i]));
            }

            let filming = sortie.film_every.is_some_and(|every| steps.is_multiple_of(every));
            let mut waiting = if filming { u128::MAX } else { as_bits(&stirred) } & (u128::MAX >> (LANES - active));
            while let Some(i) = waiting.checked_ilog2().map(|i| i as usize) {
                waiting ^= 1 << i;
                let ((flight, world), rocket) = (owner[i], rockets.get(i));
                let stretch = world.stretch_at(rocket.x);
                stretches.set(i, stretch);
                over[i] = stretch_number(rocket.x);
                let ground = terrain(stretch, rocket.x)[0];
                let outcome = ending(&rocket, &world.site, ground, steps);
                if let Some(every) = sortie.film_every.filter(|_| filming || outcome != FLYING) {
                    let ([throttle, gimbal], wind) = (controls.get(i), blow(gusts.get(i), step_of_second));
                    film[flight * room + steps.div_ceil(every) as usize] = Frame { rocket, throttle, gimbal, wind, ground };
                }
                if outcome != FLYING {
                    let score = &mut scores[flight];
                    score.outcomes[outcome as usize - 1] = 1;
                    score.points = points(fitness(&rocket, &world.site, outcome, nearest_squared[i])).into();
                    score.steps = steps.into();
                    active -= 1;
                    rockets.copy(active, i);
                    pilots.copy(active, i);
                    sites.copy(active, i);
                    stretches.copy(active, i);
                    gusts.copy(active, i);
                    (owner[i], shove[i], nearest_squared[i], over[i]) = (owner[active], shove[active], nearest_squared[active], over[active]);
                }
            }
            if active == 0 {
                break;
            }
        }
        scores
    }
}

/// Packs flags of 0 or 1, eight at a time.
#[inline(always)]
fn as_bits(flags: &[u8; LANES]) -> u128 {
    let gather = |eight: [u8; 8]| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u128::from_le_bytes(std::array::from_fn(|n| gather(flags.as_chunks().0[n])))
}

pub(super) fn fly_all(sortie: &Sortie) -> Flown {
    let (total, room) = (sortie.flights(), sortie.frames_a_flight());
    let mut frames = vec![Frame::default(); total * room];
    let mut films: Vec<&mut [Frame]> = frames.chunks_mut((LANES * room).max(1)).collect();
    films.resize_with(total.div_ceil(LANES), Default::default);
    let block = |(n, film): (usize, &mut [Frame])| flights(sortie, n * LANES..total.min((n + 1) * LANES), film);
    let blocks: Vec<Vec<Score>> = films.into_par_iter().enumerate().map(block).collect();
    let mut scores = vec![Score::default(); total / sortie.flights_a_sum()];
    let mut each = blocks.iter().flatten();
    scores.fill_with(|| Score::sum(each.by_ref().take(sortie.flights_a_sum())));
    Flown { scores, frames }
}
