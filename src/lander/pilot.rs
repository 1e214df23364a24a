//! The control law. Twin of `shaders/lander/pilot.wgsl`; `docs/lander.md` tells it in words.
//!
//! The pilot is handed the rocket, where the pad is, and the highest ground on the way there. It never sees the wind.

use super::physics::{DT_S, GRAVITY, MOST_GIMBAL_RAD, Rocket, THRUST_G};
use super::world::Site;
use crate::gpu::{shared_consts, shared_struct};
use crate::math::{clamp, max, min};

shared_consts! {
    /// So near the pad's centre, the pilot wants no clearance.
    OVERHEAD_M: f32 = 1.5;
    /// The drift with which it dares to touch down.
    STEADY_DRIFT_M_S: f32 = 0.45;
    /// The height at which it waits until it is overhead and steady.
    WAITING_M: f32 = 1.5;
    /// A straightened rocket is blown sideways, so it sinks faster by this much for each m/s² of the air's push.
    BRISK_S: f32 = 0.25;
    /// While it needs thrust to climb or brake, it gives up this much lean for each m/s that it lacks…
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
    /// How fast the feel for the air follows it, per second.
    FEEL_RATE: f32 = 4.0;
    /// The lean that is allowed at the moment of touching down.
    TOUCHDOWN_LEAN_RAD: f32 = 0.1;
    /// How much more is allowed for each flare height above the pad.
    FLARE_LEAN_RAD: f32 = 0.2;
}

shared_struct! {
    /// The settings that the genes stand for, in the order of `genome::GENES`.
    struct Pilot {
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
    }
}

/// The speed from which `braking` stops in `distance`, easing into `pull` × distance at the end.
#[inline(always)]
fn approach(distance: f32, braking: f32, pull: f32) -> f32 {
    let knee = braking / pull;
    (2.0 * braking * distance + knee * knee).sqrt() - knee
}

/// `[throttle, gimbal]`. `shove` is what `feel` has made of the air so far.
#[inline(always)]
pub(super) fn steer(p: &Pilot, r: &Rocket, site: &Site, highest: f32, shove: f32) -> [f32; 2] {
    let to_pad = site.pad_x - r.x;
    let above = r.y - highest;

    let unready = clamp(max(to_pad.abs() * (1.0 / OVERHEAD_M), r.vx.abs() * (1.0 / STEADY_DRIFT_M_S)) - 1.0, 0.0, 1.0);
    let far = clamp((to_pad.abs() - OVERHEAD_M) / p.descent_distance, 0.0, 1.0);
    let excess = above - p.clearance * far - WAITING_M * unready;
    let settle = (p.touchdown_speed + BRISK_S * shove.abs()) * (1.0 - unready);
    let closing = approach(excess.abs(), SINK_BRAKING, HEIGHT_PULL).copysign(excess);
    let wanted_vy = clamp(-closing - settle, -p.descent_speed, p.climb_rate);

    let cruise = p.cruise_speed * clamp(1.0 + above * (1.0 / CLIMB_FIRST_M), 0.0, 1.0);
    let wanted_vx = min(approach(to_pad.abs(), p.braking, p.pad_pull), cruise).copysign(to_pad);
    let sideways = p.drift_gain * (wanted_vx - r.vx) - shove;
    let for_lift = max(p.greatest_lean - LEAN_FOR_LIFT * (wanted_vy - r.vy), LEAN_KEPT_RAD);
    let for_flare = TOUCHDOWN_LEAN_RAD + FLARE_LEAN_RAD * max(r.y - site.pad_y, 0.0) / p.flare_height;
    let room = min(p.greatest_lean, min(for_lift, for_flare));
    let lean = clamp(sideways * (1.0 / GRAVITY), -room, room);

    let turn = lean - r.tilt;
    let wanted_spin = approach(turn.abs(), SPIN_BRAKING, p.tilt_stiffness / p.tilt_damping).copysign(turn);
    let gimbal = p.tilt_damping * (wanted_spin - r.spin);
    let throttle = (p.hover_throttle + p.throttle_gain * (wanted_vy - r.vy)) * (1.0 + 0.5 * r.tilt * r.tilt);
    [clamp(throttle, IDLE_THROTTLE, 1.0), clamp(gimbal, -MOST_GIMBAL_RAD, MOST_GIMBAL_RAD)]
}

/// The air's sideways push, in m/s²: the change in drift that the fuel just burnt does not explain, smoothed.
#[inline(always)]
pub(super) fn feel(before: &Rocket, after: &Rocket, gimbal: f32, shove: f32) -> f32 {
    let aim = clamp(before.tilt - gimbal, -1.5, 1.5);
    let own = THRUST_G * GRAVITY * (before.fuel - after.fuel) * aim * (1.0 - aim * aim * (1.0 / 6.0));
    shove + (after.vx - before.vx - own - shove * DT_S) * FEEL_RATE
}
