//! The control law. Twin of `shaders/lander/pilot.wgsl`; `docs/lander.md` tells it in words.
//!
//! The pilot is handed the rocket, where the pad is, and the highest ground on the way there. It never sees the wind.

use super::physics::{DT_S, GRAVITY, MAX_GIMBAL_RAD, Rocket, THRUST_G};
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
    /// The settings that the genes stand for, in the order of `genome::GENES`; then quotients of them, which no step
    /// need work out again.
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
        pad_knee: f32,
        spin_knee: f32,
        per_descent_distance: f32,
        flare_lean: f32,
    }
}

impl Pilot {
    pub(super) fn new(settings: [f32; 15]) -> Self {
        let p: Self = bytemuck::cast::<[f32; 19], _>(std::array::from_fn(|n| settings.get(n).copied().unwrap_or(0.0)));
        Self {
            pad_knee: p.braking / p.pad_pull,
            spin_knee: SPIN_BRAKING * p.tilt_damping / p.tilt_stiffness,
            per_descent_distance: 1.0 / p.descent_distance,
            flare_lean: FLARE_LEAN_RAD / p.flare_height,
            ..p
        }
    }
}

/// The speed from which `braking` stops in `distance`, easing into a pull of `braking` / `knee` × distance at the end.
#[inline(always)]
fn approach(distance: f32, braking: f32, knee: f32) -> f32 {
    (2.0 * braking).mul_add(distance, knee * knee).sqrt() - knee
}

/// How much higher it is than it wants to be, and how fast it wants to sink once it is not. `shove` is what `feel` has
/// made of the air so far.
#[inline(always)]
pub(super) fn wanted_height(p: &Pilot, r: &Rocket, site: &Site, above: f32, shove: f32) -> [f32; 2] {
    let off = (site.pad_x - r.x).abs();
    let unready = clamp(max(off * (1.0 / OVERHEAD_M), r.vx.abs() * (1.0 / STEADY_DRIFT_M_S)) - 1.0, 0.0, 1.0);
    let far = clamp((off - OVERHEAD_M) * p.per_descent_distance, 0.0, 1.0);
    let excess = unready.mul_add(-WAITING_M, (-p.clearance).mul_add(far, above));
    [excess, BRISK_S.mul_add(shove.abs(), p.touchdown_speed) * (1.0 - unready)]
}

#[inline(always)]
pub(super) fn wanted_climb(p: &Pilot, [excess, settle]: [f32; 2]) -> f32 {
    let closing = approach(excess.abs(), SINK_BRAKING, SINK_BRAKING / HEIGHT_PULL).copysign(excess);
    clamp(-closing - settle, -p.descent_speed, p.climb_rate)
}

/// The sideways push that it wants of the engine, in m/s².
#[inline(always)]
pub(super) fn wanted_push(p: &Pilot, r: &Rocket, site: &Site, above: f32, shove: f32) -> f32 {
    let to_pad = site.pad_x - r.x;
    let cruise = p.cruise_speed * clamp(above.mul_add(1.0 / CLIMB_FIRST_M, 1.0), 0.0, 1.0);
    let wanted_vx = min(approach(to_pad.abs(), p.braking, p.pad_knee), cruise).copysign(to_pad);
    p.drift_gain.mul_add(wanted_vx - r.vx, -shove)
}

/// The lean that gives that push, as far as it can spare when it lacks so much of its climb.
#[inline(always)]
pub(super) fn wanted_lean(p: &Pilot, r: &Rocket, site: &Site, sideways: f32, lacking: f32) -> f32 {
    let for_lift = max(lacking.mul_add(-LEAN_FOR_LIFT, p.greatest_lean), LEAN_KEPT_RAD);
    let for_flare = p.flare_lean.mul_add(max(r.y - site.pad_y, 0.0), TOUCHDOWN_LEAN_RAD);
    let room = min(p.greatest_lean, min(for_lift, for_flare));
    clamp(sideways * (1.0 / GRAVITY), -room, room)
}

/// `[throttle, gimbal]`.
#[inline(always)]
pub(super) fn steer(p: &Pilot, r: &Rocket, lean: f32, lacking: f32) -> [f32; 2] {
    let turn = lean - r.tilt;
    let gimbal = p.tilt_damping * (approach(turn.abs(), SPIN_BRAKING, p.spin_knee).copysign(turn) - r.spin);
    let throttle = p.throttle_gain.mul_add(lacking, p.hover_throttle) * (0.5 * r.tilt).mul_add(r.tilt, 1.0);
    [clamp(throttle, IDLE_THROTTLE, 1.0), clamp(gimbal, -MAX_GIMBAL_RAD, MAX_GIMBAL_RAD)]
}

/// The air's sideways push, in m/s²: the change in drift that the fuel just burnt does not explain, smoothed.
#[inline(always)]
pub(super) fn feel(before: &Rocket, after: &Rocket, gimbal: f32, shove: f32) -> f32 {
    let aim = clamp(before.tilt - gimbal, -1.5, 1.5);
    let own = THRUST_G * GRAVITY * (before.fuel - after.fuel) * aim * (aim * aim).mul_add(-1.0 / 6.0, 1.0);
    shove.mul_add(-DT_S, after.vx - before.vx - own).mul_add(FEEL_RATE, shove)
}
