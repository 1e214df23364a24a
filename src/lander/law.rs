//! The control law. `docs/pilots.md` tells it in words.
//!
//! The pilot is handed the rocket, where the pad is, and the highest ground on the way there. It
//! never sees the wind.

#![allow(clippy::needless_return, reason = "WGSL needs every `return`")]

use super::physics::{Controls, MAX_GIMBAL_RAD, Rocket};
use super::senses::Senses;
use super::task::Task;
use super::world::Site;
use crate::gpu::{shared_consts, shared_struct};
use crate::math::{abs, clamp, copysign, fma, max, min, sqrt};

shared_consts! {
    /// So near the pad's centre, the pilot wants no clearance.
    OVERHEAD_M: f32 = 1.5;
    /// The drift with which it dares to touch down.
    STEADY_DRIFT_M_S: f32 = 0.45;
    /// The height at which it waits until it is overhead and steady.
    WAITING_M: f32 = 1.5;
    /// A straightened rocket is blown sideways, so it sinks faster by this much for each m/s² of
    /// the air's push.
    BRISK_S: f32 = 0.25;
    /// While it needs thrust to climb or brake, it gives up this much lean for each m/s that it
    /// lacks…
    LEAN_FOR_LIFT: f32 = 0.15;
    /// …but keeps enough to stand in a storm.
    LEAN_KEPT_RAD: f32 = 0.36;
    /// The braking on which the descent counts; full thrust gives 4.9.
    SINK_BRAKING: f32 = 2.4;
    /// The pull toward the wanted height, per second, when nearly there.
    HEIGHT_PULL: f32 = 1.5;
    /// So far below the ridge, the pilot climbs without going forward.
    CLIMB_FIRST_M: f32 = 10.0;
    /// The slowing of a turn on which the pilot counts, in rad/s²; a hovering rocket manages 3.8.
    SPIN_BRAKING: f32 = 2.0;
    /// The engine steers as well as lifts, so it is never shut off.
    IDLE_THROTTLE: f32 = 0.3;
    /// The lean that is allowed at the moment of touching down.
    TOUCHDOWN_LEAN_RAD: f32 = 0.1;
    /// How much more is allowed for each flare height above the pad.
    FLARE_LEAN_RAD: f32 = 0.2;
}

shared_struct! {
    /// The settings that the genes stand for, in the order of `genome::GENES`; then quotients of
    /// them, which no step need work out again.
    struct Law {
        pad_pull: f32,
        cruise_speed: f32,
        braking: f32,
        clearance: f32,
        climb_rate: f32,
        descent_distance: f32,
        descent_speed: f32,
        touchdown_speed: f32,
        drift_gain: f32,
        greatest_lean: f32,
        flare_height: f32,
        tilt_stiffness: f32,
        tilt_damping: f32,
        hover_throttle: f32,
        throttle_gain: f32,
        pad_knee: f32,
        spin_knee: f32,
        per_descent_distance: f32,
        flare_lean: f32,
    }
}

shared_struct! {
    struct HeightGoal {
        /// How much higher it is than it wants to be.
        excess: f32,
        /// How fast it wants to sink once it is not.
        sink: f32,
    }
}

/// The speed from which `braking` stops in `distance`: v = √(2 a d + k²) − k. The knee k eases it
/// into a pull of a / k × d at the end.
#[inline(always)]
fn approach(distance: f32, braking: f32, knee: f32) -> f32 {
    return sqrt(fma(2.0 * braking, distance, knee * knee)) - knee;
}

/// Its throttles and its turns are given for the Earth and the usual engine. Elsewhere a rocket
/// hovers on another throttle, and the thrust that is left to turn it goes with its weight.
#[inline(always)]
pub(super) fn adapted(given: Law, task: Task) -> Law {
    let mut law = given;
    law.hover_throttle *= task.throttle_scale;
    law.spin_knee *= task.gravity_g;
    return law;
}

/// It keeps its clearance while far from the pad, and waits above it until overhead and steady.
#[inline(always)]
pub(super) fn wanted_height(law: Law, rocket: Rocket, site: Site, senses: Senses) -> HeightGoal {
    let off = abs(site.pad_x - rocket.x);
    let drift = abs(rocket.vx) * (1.0 / STEADY_DRIFT_M_S);
    let worst = max(off * (1.0 / OVERHEAD_M), drift);
    let unready = clamp(worst - 1.0, 0.0, 1.0);
    let far = clamp((off - OVERHEAD_M) * law.per_descent_distance, 0.0, 1.0);
    let over_clearance = fma(-law.clearance, far, senses.above);
    let excess = fma(unready, -WAITING_M, over_clearance);
    let sink = fma(BRISK_S, abs(senses.air_push), law.touchdown_speed) * (1.0 - unready);
    return HeightGoal { excess, sink };
}

/// How much faster it wants to climb than it does, in m/s.
#[inline(always)]
pub(super) fn lacking_climb(law: Law, rocket: Rocket, goal: HeightGoal) -> f32 {
    let speed = approach(abs(goal.excess), SINK_BRAKING, SINK_BRAKING / HEIGHT_PULL);
    let closing = copysign(speed, goal.excess);
    return clamp(-closing - goal.sink, -law.descent_speed, law.climb_rate) - rocket.vy;
}

/// The sideways push that it wants of the engine, in m/s²: proportional control of its drift, with
/// the air's push fed forward.
#[inline(always)]
pub(super) fn wanted_push(law: Law, rocket: Rocket, site: Site, senses: Senses) -> f32 {
    let to_pad = site.pad_x - rocket.x;
    let is_clear = clamp(fma(senses.above, 1.0 / CLIMB_FIRST_M, 1.0), 0.0, 1.0);
    let stoppable = approach(abs(to_pad), law.braking, law.pad_knee);
    let wanted_vx = copysign(min(stoppable, law.cruise_speed * is_clear), to_pad);
    return fma(law.drift_gain, wanted_vx - rocket.vx, -senses.air_push);
}

/// The lean that gives that push, a / g, as far as it can spare when it lacks so much of its climb.
#[inline(always)]
pub(super) fn wanted_lean(
    law: Law,
    rocket: Rocket,
    site: Site,
    task: Task,
    push: f32,
    lacking: f32,
) -> f32 {
    let spare = fma(lacking, -LEAN_FOR_LIFT, law.greatest_lean);
    let for_lift = max(spare, LEAN_KEPT_RAD);
    let over_pad = max(rocket.y - site.pad_y, 0.0);
    let for_flare = fma(law.flare_lean, over_pad, TOUCHDOWN_LEAN_RAD);
    let room = min(law.greatest_lean, min(for_lift, for_flare));
    return clamp(push * task.per_gravity, -room, room);
}

/// The gimbal drives the spin toward one that stops at the wanted lean. The throttle makes up for
/// the lift that a tilt costs: 1 / cos θ ≈ 1 + θ² / 2.
#[inline(always)]
pub(super) fn steer(law: Law, rocket: Rocket, task: Task, lean: f32, lacking: f32) -> Controls {
    let turn = lean - rocket.tilt;
    let braking = SPIN_BRAKING * task.gravity_g;
    let wanted_spin = copysign(approach(abs(turn), braking, law.spin_knee), turn);
    let swing = law.tilt_damping * (wanted_spin - rocket.spin);
    let gimbal = clamp(swing, -MAX_GIMBAL_RAD, MAX_GIMBAL_RAD);
    let if_upright = fma(law.throttle_gain, lacking, law.hover_throttle);
    let for_tilt = fma(0.5 * rocket.tilt, rocket.tilt, 1.0);
    let idle = IDLE_THROTTLE * task.throttle_scale;
    let throttle = clamp(if_upright * for_tilt, idle, 1.0);
    return Controls { throttle, gimbal };
}
