//! The totals of many flights.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fitness::POINTS_PER_FITNESS;
use super::task::Task;
use crate::stats::{share, wilson95};

/// By the numbers of `physics.rs`.
pub(crate) const OUTCOMES: [&str; 5] = ["flying", "landed", "crashed", "off_map", "timed_out"];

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
        self.outcomes
            .iter_mut()
            .zip(other.outcomes)
            .for_each(|(sum, more)| *sum = sum.saturating_add(more));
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
    pub fn is_possible(&self, task: Task) -> bool {
        let flights = self.flights() as f64;
        let landed = self.landed() as f64;
        let timed_out = self.outcomes[3] as f64;
        let fitness = self.points as f64 / f64::from(POINTS_PER_FITNESS);
        let steps = flights + timed_out * f64::from(task.max_steps - 1)
            ..=flights * f64::from(task.max_steps);
        // Each flight's points are rounded.
        (landed..=2.0 * landed + 0.95 * (flights - landed) + 1e-5 * flights).contains(&fitness)
            && steps.contains(&(self.steps as f64))
    }

    /// As `lander evaluate` prints it.
    pub fn report(&self) -> Value {
        let [landed, crashed, off_map, timed_out] = self.outcomes;
        let flights = self.flights();
        json!({
            "flights": flights,
            "landed": landed,
            "crashed": crashed,
            "off_map": off_map,
            "timed_out": timed_out,
            "landing_rate": share(landed, flights),
            "wilson95": wilson95(landed, flights),
            "mean_fitness": (flights > 0).then(|| self.fitness()),
            "flight_steps": self.steps,
        })
    }
}
