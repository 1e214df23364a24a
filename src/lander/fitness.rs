//! What a flight is worth, and totals of many. Twin of `shaders/lander/fitness.wgsl`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::physics::*;
use super::world::{PAD_HALF_M, Site};
use crate::gpu::shared_consts;
use crate::math::{max, select};
use crate::stats::{share, wilson95};

shared_consts! {
    /// The miss, and the final speed, that earn half of what is to be had for them.
    HALF_NEAR_M: f32 = 15.0;
    HALF_SLOW_M_S: f32 = 4.0;
    /// Fitness is summed in whole points, so that totals do not depend on the order of the flights.
    POINTS_PER_FITNESS: u32 = 1 << 20;
}

/// 1 at 0, and 0 at the limit. The square makes a near thing costly and perfection cheap, which breeds caution.
fn margin(value: f32, limit: f32) -> f32 {
    max(1.0 - (value * value) / (limit * limit), 0.0)
}

/// From 1 to 2 for a landing, and at most 0.95 for anything else.
pub(super) fn fitness(r: &Rocket, site: &Site, outcome: u32, nearest_squared: f32) -> f32 {
    let soft = margin(r.vy, SAFE_SINK_M_S) + margin(r.vx, SAFE_DRIFT_M_S);
    let neat = margin(r.x - site.pad_x, PAD_HALF_M) + margin(r.tilt, SAFE_TILT_RAD);
    let landing = 1.0 + 0.22 * (soft + neat) + 0.12 * r.fuel / TANK_S;

    let near = HALF_NEAR_M / (HALF_NEAR_M + nearest_squared.sqrt());
    let slow = HALF_SLOW_M_S / (HALF_SLOW_M_S + (r.vx * r.vx + r.vy * r.vy).sqrt());
    // A hovering rocket runs dry before the clock does, and then falls; that is no try at landing either.
    let dawdled = (outcome == TIMED_OUT) | (r.fuel <= 0.0);
    let attempt = near * select(0.5 + 0.45 * slow, 0.35 + 0.1 * slow, dawdled);
    select(attempt, landing, outcome == LANDED)
}

pub(super) fn points(score: f32) -> u32 {
    (score * POINTS_PER_FITNESS as f32 + 0.5) as u32
}

/// Totals of any number of flights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    /// Landed, crashed, off the map, timed out.
    pub outcomes: [u64; 4],
    pub points: u64,
    pub steps: u64,
}

impl Score {
    pub fn add(&mut self, other: &Self) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(sum, more)| *sum = sum.saturating_add(more));
        self.points = self.points.saturating_add(other.points);
        self.steps = self.steps.saturating_add(other.steps);
    }

    pub fn sum<'a>(scores: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        scores.into_iter().for_each(|score| sum.add(score));
        sum
    }

    pub fn flights(&self) -> u64 {
        self.outcomes.into_iter().fold(0, u64::saturating_add)
    }

    pub fn landed(&self) -> u64 {
        self.outcomes[0]
    }

    pub fn landing_rate(&self) -> f64 {
        share(self.landed(), self.flights()).unwrap_or(0.0)
    }

    pub fn fitness(&self) -> f64 {
        share(self.points, self.flights()).unwrap_or(0.0) / f64::from(POINTS_PER_FITNESS)
    }

    /// Whether totals read from a file could have come from flights.
    pub fn is_possible(&self) -> bool {
        let (flights, landed, timed_out) = (self.flights() as f64, self.landed() as f64, self.outcomes[3] as f64);
        let fitness = self.points as f64 / f64::from(POINTS_PER_FITNESS);
        let steps = flights + timed_out * f64::from(MAX_STEPS - 1)..=flights * f64::from(MAX_STEPS);
        // Each flight's points are rounded.
        (landed..=2.0 * landed + 0.95 * (flights - landed) + 1e-5 * flights).contains(&fitness)
            && steps.contains(&(self.steps as f64))
    }

    /// As `lander evaluate` prints it.
    pub fn report(&self) -> Value {
        let ([landed, crashed, off_map, timed_out], flights) = (self.outcomes, self.flights());
        json!({
            "flights": flights, "landed": landed, "crashed": crashed, "off_map": off_map, "timed_out": timed_out,
            "landing_rate": share(landed, flights), "wilson95": wilson95(landed, flights),
            "mean_fitness": (flights > 0).then(|| self.fitness()), "flight_steps": self.steps,
        })
    }
}
