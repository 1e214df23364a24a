//! What a pilot senses, and what a network is given and gives back. No pilot is told the wind.

#![allow(clippy::needless_return, reason = "WGSL needs every `return`")]
#![allow(clippy::field_reassign_with_default, reason = "as WGSL must")]

use super::physics::{Controls, MAX_GIMBAL_RAD, Rocket};
use super::task::{DT_S, Task};
use super::world::Site;
use crate::gpu::{shared_consts, shared_struct};
use crate::math::{clamp, fma, tanh};

shared_consts! {
    /// How fast the feel for the air follows it, per second.
    FEEL_RATE: f32 = 4.0;
    // Each reading's usual range; the fuel's is the tank. Stored networks depend on these.
    USUAL_ACROSS_M: f32 = 100.0;
    USUAL_HEIGHT_M: f32 = 40.0;
    USUAL_DRIFT_M_S: f32 = 10.0;
    USUAL_CLIMB_M_S: f32 = 5.0;
    USUAL_TILT_RAD: f32 = 0.25;
    USUAL_SPIN_RAD_S: f32 = 0.5;
    USUAL_CLEARANCE_M: f32 = 20.0;
    USUAL_PUSH_M_S2: f32 = 4.0;
    /// A landing is decided within these, which are a small part of the usual ranges.
    CLOSE_M: f32 = 4.0;
    CLOSE_M_S: f32 = 2.0;
}

shared_struct! {
    /// What it senses, besides its rocket and its pad.
    struct Senses {
        /// Its height over the highest ground on its way.
        above: f32,
        /// What `feel` has made of the air's sideways push so far, in m/s².
        air_push: f32,
    }
}

shared_struct! {
    /// What a pilot takes to be so.
    struct Reading {
        rocket: Rocket,
        senses: Senses,
    }
}

shared_struct! {
    /// Independent standard normals, drawn afresh for each decision.
    struct Errors {
        normals: [f32; 10],
    }
}

shared_struct! {
    /// A network's inputs, in order.
    struct Observation {
        to_pad: f32,
        over_pad: f32,
        vx: f32,
        vy: f32,
        tilt: f32,
        spin: f32,
        fuel: f32,
        above: f32,
        air_push: f32,
        close_to_pad: f32,
        close_over_pad: f32,
        close_vx: f32,
    }
}

/// The air's sideways push, in m/s²: the change in drift that the fuel just burnt does not explain,
/// through a low-pass filter.
#[inline(always)]
pub(super) fn feel(before: Rocket, after: Rocket, task: Task, gimbal: f32, air_push: f32) -> f32 {
    let aim = clamp(before.tilt - gimbal, -1.5, 1.5);
    let sine_over_aim = fma(aim * aim, -1.0 / 6.0, 1.0);
    let from_engine = task.thrust * (before.fuel - after.fuel) * aim * sine_over_aim;
    let surprise = fma(air_push, -DT_S, after.vx - before.vx - from_engine);
    return fma(surprise, FEEL_RATE, air_push);
}

/// Each reading is off by a normal error, in proportion to its usual range.
#[inline(always)]
pub(super) fn misread(truth: Reading, task: Task, errors: Errors) -> Reading {
    let noise = task.sensor_noise;
    let mut reading = truth;
    reading.rocket.x += errors.normals[0] * (noise * USUAL_ACROSS_M);
    reading.rocket.y += errors.normals[1] * (noise * USUAL_HEIGHT_M);
    reading.rocket.vx += errors.normals[2] * (noise * USUAL_DRIFT_M_S);
    reading.rocket.vy += errors.normals[3] * (noise * USUAL_CLIMB_M_S);
    reading.rocket.tilt += errors.normals[4] * (noise * USUAL_TILT_RAD);
    reading.rocket.spin += errors.normals[5] * (noise * USUAL_SPIN_RAD_S);
    reading.rocket.fuel += errors.normals[6] * (noise * task.tank_s);
    reading.senses.above += errors.normals[7] * (noise * USUAL_CLEARANCE_M);
    reading.senses.air_push += errors.normals[8] * (noise * USUAL_PUSH_M_S2);
    return reading;
}

/// The nine readings, each over its usual range; then three of them again, magnified.
#[inline(always)]
pub(crate) fn observe(reading: Reading, site: Site, task: Task) -> Observation {
    let rocket = reading.rocket;
    let to_pad = site.pad_x - rocket.x;
    let over_pad = rocket.y - site.pad_y;
    let mut seen = Observation::default();
    seen.to_pad = to_pad * (1.0 / USUAL_ACROSS_M);
    seen.over_pad = over_pad * (1.0 / USUAL_HEIGHT_M);
    seen.vx = rocket.vx * (1.0 / USUAL_DRIFT_M_S);
    seen.vy = rocket.vy * (1.0 / USUAL_CLIMB_M_S);
    seen.tilt = rocket.tilt * (1.0 / USUAL_TILT_RAD);
    seen.spin = rocket.spin * (1.0 / USUAL_SPIN_RAD_S);
    seen.fuel = rocket.fuel * (1.0 / task.tank_s);
    seen.above = reading.senses.above * (1.0 / USUAL_CLEARANCE_M);
    seen.air_push = reading.senses.air_push * (1.0 / USUAL_PUSH_M_S2);
    seen.close_to_pad = tanh(to_pad * (1.0 / CLOSE_M));
    seen.close_over_pad = tanh(over_pad * (1.0 / CLOSE_M));
    seen.close_vx = tanh(rocket.vx * (1.0 / CLOSE_M_S));
    return seen;
}

/// A network's two outputs are clipped to −1…1, and then scaled to their ranges.
#[inline(always)]
pub(super) fn act(first: f32, second: f32) -> Controls {
    let throttle = fma(clamp(first, -1.0, 1.0), 0.5, 0.5);
    let gimbal = clamp(second, -1.0, 1.0) * MAX_GIMBAL_RAD;
    return Controls { throttle, gimbal };
}
