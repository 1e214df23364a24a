//! What a flight is worth.

#![allow(clippy::needless_return, reason = "WGSL needs every `return`")]

use super::physics::*;
use super::task::Task;
use super::world::Site;
use crate::gpu::shared_consts;
use crate::math::{max, select, sqrt};

shared_consts! {
    /// The miss, and the final speed, that earn half of what is to be had for them.
    HALF_NEAR_M: f32 = 15.0;
    HALF_SLOW_M_S: f32 = 4.0;
    /// Fitness is summed in whole points, so that totals do not depend on the order of the flights.
    POINTS_PER_FITNESS: u32 = 1 << 20;
}

/// 1 at 0, and 0 at the limit. The square makes a near thing costly and perfection cheap, which
/// breeds caution.
fn margin(value: f32, limit: f32) -> f32 {
    return max(1.0 - (value * value) / (limit * limit), 0.0);
}

/// From 1 to 2 for a landing, and at most 0.95 for anything else. `nearest_squared` is the square
/// of its nearest approach to the pad, in m².
pub(super) fn fitness(
    rocket: Rocket,
    site: Site,
    task: Task,
    outcome: u32,
    nearest_squared: f32,
) -> f32 {
    let soft = margin(rocket.vy, SAFE_SINK_M_S) + margin(rocket.vx, SAFE_DRIFT_M_S);
    let central = margin(rocket.x - site.pad_x, task.pad_half_m);
    let neat = central + margin(rocket.tilt, SAFE_TILT_RAD);
    let landing = 1.0 + 0.22 * (soft + neat) + 0.12 * rocket.fuel / task.tank_s;

    let speed = sqrt(rocket.vx * rocket.vx + rocket.vy * rocket.vy);
    let near = HALF_NEAR_M / (HALF_NEAR_M + sqrt(nearest_squared));
    let slow = HALF_SLOW_M_S / (HALF_SLOW_M_S + speed);
    // A hovering rocket runs dry before the clock does, and then falls; that is no try at landing
    // either.
    let dawdled = (outcome == TIMED_OUT) | (rocket.fuel <= 0.0);
    let attempt = near * select(0.5 + 0.45 * slow, 0.35 + 0.1 * slow, dawdled);
    return select(attempt, landing, outcome == LANDED);
}

/// Rounded to the nearest.
pub(super) fn points(worth: f32) -> u32 {
    let scaled = worth * POINTS_PER_FITNESS as f32 + 0.5;
    return scaled as u32;
}
