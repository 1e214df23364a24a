//! The rocket, and how a flight ends. Twin of `shaders/lander/physics.wgsl`.

use super::world::{HEIGHT_M, PAD_HALF_M, Site, WIDTH_M};
use crate::gpu::{shared_consts, shared_struct};
use crate::math::{TAU, min, select, sin_cos};

shared_consts! {
    STEPS_PER_SECOND: u32 = 60;
    DT_S: f32 = 1.0 / STEPS_PER_SECOND as f32;
    MAX_STEPS: u32 = 20 * STEPS_PER_SECOND;
    GRAVITY: f32 = 9.81;
    /// Full thrust, in units of the rocket's weight.
    THRUST_G: f32 = 1.5;
    ENGINE_LAG_S: f32 = 0.15;
    /// Seconds of full burn.
    TANK_S: f32 = 12.0;
    MAX_GIMBAL_RAD: f32 = 0.26;
    /// Per second.
    DRAG: f32 = 0.1;
    SPIN_DRAG: f32 = 0.5;
    /// Turning for each m/s² of sideways thrust, in rad/m.
    LEVER: f32 = 1.5;
    SAFE_SINK_M_S: f32 = 2.0;
    SAFE_DRIFT_M_S: f32 = 1.0;
    SAFE_TILT_RAD: f32 = 0.2;
    FLYING: u32 = 0;
    LANDED: u32 = 1;
    CRASHED: u32 = 2;
    OFF_MAP: u32 = 3;
    TIMED_OUT: u32 = 4;
}

pub(crate) const OUTCOMES: [&str; 5] = ["flying", "landed", "crashed", "off_map", "timed_out"];

shared_struct! {
    /// (x, y) is between the feet; tilt is positive with the nose to the right.
    struct Rocket {
        x: f32,
        y: f32,
        vx: f32,
        vy: f32,
        tilt: f32,
        spin: f32,
        thrust: f32,
        fuel: f32,
    }
}

#[inline(always)]
pub(super) fn launch(site: &Site) -> Rocket {
    Rocket { x: site.launch_x, y: site.launch_y, thrust: 1.0 / THRUST_G, fuel: TANK_S, ..Rocket::default() }
}

/// What the engine would do at full thrust: its push across and up, and the sine of the gimbal, which turns.
#[inline(always)]
pub(super) fn leverage(r: &Rocket, gimbal: f32) -> [f32; 3] {
    let [across, up] = sin_cos((r.tilt - gimbal) * (1.0 / TAU));
    // Within the gimbal's range, three terms of the sine are as good as an f32.
    let square = gimbal * gimbal;
    [across, up, gimbal * square.mul_add(1.0 / 120.0, -1.0 / 6.0).mul_add(square, 1.0)]
}

/// One step.
#[inline(always)]
pub(super) fn fly(mut r: Rocket, throttle: f32, push: [f32; 3], wind: f32) -> Rocket {
    r.thrust = (throttle - r.thrust).mul_add(DT_S / ENGINE_LAG_S, r.thrust);
    let burn = min(r.thrust * DT_S, r.fuel);
    r.fuel -= burn;
    let a = burn * (THRUST_G * GRAVITY / DT_S);
    r.vx = a.mul_add(push[0], DRAG * (wind - r.vx)).mul_add(DT_S, r.vx);
    r.vy = a.mul_add(push[1], r.vy.mul_add(-DRAG, -GRAVITY)).mul_add(DT_S, r.vy);
    r.spin = (LEVER * a).mul_add(push[2], -SPIN_DRAG * r.spin).mul_add(DT_S, r.spin);
    r.x = r.vx.mul_add(DT_S, r.x);
    r.y = r.vy.mul_add(DT_S, r.y);
    r.tilt = r.spin.mul_add(DT_S, r.tilt);
    r
}

/// Whether it is between the ground and the top of the map, and over the ground that starts at `from_x`. If so, only
/// the clock can have ended its flight.
#[inline(always)]
pub(super) fn is_over(r: &Rocket, under: f32, from_x: f32, width: f32) -> bool {
    (r.x >= from_x) & (r.x < from_x + width) & (r.y <= HEIGHT_M) & (r.y > under)
}

#[inline(always)]
pub(super) fn ending(r: &Rocket, site: &Site, under: f32, steps: u32) -> u32 {
    let gentle = (r.vy > -SAFE_SINK_M_S) & (r.vx.abs() < SAFE_DRIFT_M_S) & (r.tilt.abs() < SAFE_TILT_RAD);
    let contact = select(CRASHED, LANDED, gentle & ((r.x - site.pad_x).abs() <= PAD_HALF_M));
    let aloft = select(FLYING, TIMED_OUT, steps >= MAX_STEPS);
    let outside = (r.x < 0.0) | (r.x > WIDTH_M) | (r.y > HEIGHT_M);
    select(select(aloft, contact, r.y <= under), OFF_MAP, outside)
}
