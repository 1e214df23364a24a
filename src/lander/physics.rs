//! The rocket, and how a flight ends. Twin of `shaders/lander/physics.wgsl`.

use super::world::{HEIGHT_M, PAD_HALF_M, Site, WIDTH_M};
use crate::gpu::{shared_consts, shared_struct};
use crate::math::{TAU, min, select, sin_cos, sin_pi};

shared_consts! {
    STEPS_A_SECOND: u32 = 60;
    DT_S: f32 = 1.0 / STEPS_A_SECOND as f32;
    MOST_STEPS: u32 = 20 * STEPS_A_SECOND;
    GRAVITY: f32 = 9.81;
    /// Full thrust, in units of the rocket's weight.
    THRUST_G: f32 = 1.5;
    ENGINE_LAG_S: f32 = 0.15;
    /// Seconds of full burn.
    TANK_S: f32 = 12.0;
    MOST_GIMBAL_RAD: f32 = 0.26;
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

/// One step under `[throttle, gimbal]`.
#[inline(always)]
pub(super) fn fly(mut r: Rocket, controls: [f32; 2], wind: f32) -> Rocket {
    r.thrust += (controls[0] - r.thrust) * (DT_S / ENGINE_LAG_S);
    let burn = min(r.thrust * DT_S, r.fuel);
    r.fuel -= burn;
    let a = burn * (THRUST_G * GRAVITY / DT_S);
    let push = sin_cos((r.tilt - controls[1]) * (1.0 / TAU));
    r.vx += (a * push[0] + DRAG * (wind - r.vx)) * DT_S;
    r.vy += (a * push[1] - GRAVITY - DRAG * r.vy) * DT_S;
    r.spin += (LEVER * a * sin_pi(controls[1] * (2.0 / TAU)) - SPIN_DRAG * r.spin) * DT_S;
    r.x += r.vx * DT_S;
    r.y += r.vy * DT_S;
    r.tilt += r.spin * DT_S;
    r
}

#[inline(always)]
pub(super) fn ending(r: &Rocket, site: &Site, under: f32, steps: u32) -> u32 {
    let gentle = (r.vy > -SAFE_SINK_M_S) & (r.vx.abs() < SAFE_DRIFT_M_S) & (r.tilt.abs() < SAFE_TILT_RAD);
    let contact = select(CRASHED, LANDED, gentle & ((r.x - site.pad_x).abs() <= PAD_HALF_M));
    let aloft = select(FLYING, TIMED_OUT, steps >= MOST_STEPS);
    let outside = (r.x < 0.0) | (r.x > WIDTH_M) | (r.y > HEIGHT_M);
    select(select(aloft, contact, r.y <= under), OFF_MAP, outside)
}
