//! Whole-number totals of trials, which add exactly in any order, and the summary made from them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::course::{Course, Record, UNDECIDED, bin};
use super::settings::{Racer, Settings};
use super::times::{Quantiles, Times};
use crate::stats::wilson95;

const OUTCOMES: usize = UNDECIDED as usize;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// Hare wins, tortoise wins, ties, undecided.
    pub outcomes: [u64; OUTCOMES],
    /// For each racer, the (bin, finishers) of its bins that are not empty, in order.
    pub times: [Vec<(u32, u64)>; 2],
}

/// What a batch of trials showed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many were run.
    pub trials: u64,
    /// The hare finished, and before the tortoise or without it.
    pub hare_wins: u64,
    /// The tortoise finished, and before the hare or without it.
    pub tortoise_wins: u64,
    /// Both finished at the same moment.
    pub ties: u64,
    /// Neither finished.
    pub undecided: u64,
    /// The hare's share of all trials; `None` without any.
    pub hare_win_rate: Option<f64>,
    /// That share's 95% Wilson interval.
    pub wilson95: [f64; 2],
    /// The hare's times.
    pub hare: Finishers,
    /// The tortoise's times.
    pub tortoise: Finishers,
}

/// One racer's times. Percentiles are of the finishers alone, within 0.02%, and `None` if there are
/// none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finishers {
    /// Trials in which it arrived within the time limit.
    pub finished: u64,
    /// Trials in which it did not.
    pub unfinished: u64,
    /// The median time.
    pub median_s: Option<f64>,
    /// The 5th percentile.
    pub p05_s: Option<f64>,
    /// The 95th percentile.
    pub p95_s: Option<f64>,
    /// rate × step × exp(−σ²/2) × cos(bias): an estimate that holds far from the goal.
    pub far_field_speed: f64,
    /// The mean time.
    pub mean_s: Option<f64>,
    /// The times' standard deviation; `None` with fewer than two.
    pub sd_s: Option<f64>,
    /// Those that were asked for, by their shares.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) quantiles_s: BTreeMap<String, Option<f64>>,
}

impl Summary {
    /// Whether a summary read from a file could have come from trials.
    pub(crate) fn is_possible(&self, settings: &Settings, quantiles: &Quantiles) -> bool {
        // Another platform's maths may differ in the last digits.
        let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-9 * b.abs().max(1.0);
        let decided = sum([self.hare_wins, self.tortoise_wins, self.ties]);
        let fits = |times: &Finishers, wins: u64, racer: Racer| {
            let percentiles: Vec<f64> = [times.p05_s, times.median_s, times.p95_s]
                .into_iter()
                .flatten()
                .collect();
            let soonest_s = (settings.distance - settings.radius) / (racer.step * racer.rate);
            let possible_s =
                0.999 * soonest_s.max(0.0).min(settings.time_limit)..=settings.time_limit;
            (sum([wins, self.ties])..=decided).contains(&times.finished)
                && sum([times.finished, times.unfinished]) == self.trials
                && percentiles.len() == if times.finished > 0 { 3 } else { 0 }
                && percentiles.is_sorted()
                && (percentiles.iter().chain(&times.mean_s))
                    .chain(times.quantiles_s.values().flatten())
                    .all(|time_s| possible_s.contains(time_s))
                && times
                    .sd_s
                    .is_none_or(|sd_s| (0.0..=settings.time_limit).contains(&sd_s))
                && times.quantiles_s.keys().cloned().eq(quantiles.names())
                && is_near(times.far_field_speed, racer.far_field_speed())
        };
        let [tortoise, hare] = settings.racers();
        sum([decided, self.undecided]) == self.trials
            && fits(&self.hare, self.hare_wins, hare)
            && fits(&self.tortoise, self.tortoise_wins, tortoise)
            && self
                .hare_win_rate
                .is_some_and(|rate| is_near(rate, self.hare_wins as f64 / self.trials as f64))
            && self
                .wilson95
                .into_iter()
                .zip(wilson95(self.hare_wins, self.trials))
                .all(|(a, b)| is_near(a, b))
    }
}

impl Tally {
    /// The size of a tally on the device: the outcomes, then each racer's bins.
    pub fn words(courses: &[Course; 2]) -> usize {
        OUTCOMES + (courses[0].bins + courses[1].bins) as usize
    }

    /// From one or more of the device's tallies, side by side.
    pub fn of_counts(courses: &[Course; 2], copies: &[u32]) -> Self {
        let mut sums = vec![0u64; Self::words(courses)];
        for copy in copies.chunks(sums.len()) {
            sums.iter_mut()
                .zip(copy)
                .for_each(|(sum, &count)| *sum += u64::from(count));
        }
        let times = sums[OUTCOMES..].split_at(courses[0].bins as usize);
        let filled = |bins: &[u64]| {
            (0..)
                .zip(bins.iter().copied())
                .filter(|&(_, count)| count > 0)
                .collect()
        };
        Self {
            outcomes: std::array::from_fn(|i| sums[i]),
            times: [filled(times.0), filled(times.1)],
        }
    }

    pub fn of_records(courses: &[Course; 2], records: &[Record]) -> Self {
        let mut outcomes = [0; OUTCOMES];
        records
            .iter()
            .for_each(|record| outcomes[record.outcome as usize - 1] += 1);
        let times = [0, 1].map(|racer| {
            let finishers = records
                .iter()
                .map(|record| record.steps[racer])
                .filter(|&steps| steps >= 0.0);
            counted(finishers.map(|steps| bin(&courses[racer], steps)).collect())
        });
        Self { outcomes, times }
    }

    pub fn add(&mut self, other: &Self) {
        self.outcomes
            .iter_mut()
            .zip(other.outcomes)
            .for_each(|(sum, more)| *sum += more);
        for (ours, theirs) in self.times.iter_mut().zip(&other.times) {
            ours.extend(theirs);
            // The stable sort merges two sorted runs in one pass.
            ours.sort_by_key(|&(bin, _)| bin);
            ours.dedup_by(|later, earlier| {
                earlier.1 += if later.0 == earlier.0 { later.1 } else { 0 };
                later.0 == earlier.0
            });
        }
    }

    pub fn trials(&self) -> u64 {
        sum(self.outcomes)
    }

    pub fn finished(&self, racer: usize) -> u64 {
        sum(self.times[racer].iter().map(|&(_, count)| count))
    }

    /// Whether a tally read from a file could have come from trials.
    pub fn is_possible(&self, settings: &Settings) -> bool {
        let courses = Course::both(settings);
        let decided = sum(self.outcomes[..3].iter().copied());
        let fits = |racer: usize| {
            (self.outcomes[1 - racer].saturating_add(self.outcomes[2])..=decided)
                .contains(&self.finished(racer))
        };
        let has_true_bins = |racer: usize| {
            let bins = &self.times[racer];
            bins.is_sorted_by(|a, b| a.0 < b.0)
                && bins
                    .iter()
                    .all(|&(bin, count)| bin < courses[racer].bins && count > 0)
        };
        (0..2).all(|racer| fits(racer) && has_true_bins(racer))
    }

    /// About how many steps both racers took in all.
    pub fn steps(&self, courses: &[Course; 2]) -> f64 {
        let of_racer = |racer: usize| {
            let course = &courses[racer];
            let arrived = self.times[racer]
                .iter()
                .map(|&(bin, count)| f64::from(course.bin_steps(bin)) * count as f64);
            arrived.sum::<f64>()
                + self.trials().saturating_sub(self.finished(racer)) as f64
                    * f64::from(course.limit_steps)
        };
        of_racer(0) + of_racer(1)
    }

    pub fn times_of<'a>(&'a self, settings: &'a Settings, racer: usize) -> Times<'a> {
        Times::new(&self.times[racer], settings, racer)
    }

    pub fn summary(&self, settings: &Settings) -> Summary {
        self.summary_with(settings, &Quantiles::default())
    }

    pub fn summary_with(&self, settings: &Settings, quantiles: &Quantiles) -> Summary {
        let trials = self.trials();
        let [tortoise, hare] = [0, 1].map(|racer| {
            let finished = self.finished(racer);
            let times = self.times_of(settings, racer);
            let [mean_s, sd_s] = times.mean_and_sd_s();
            Finishers {
                finished,
                unfinished: trials - finished,
                median_s: times.quantile_s(0.5),
                p05_s: times.quantile_s(0.05),
                p95_s: times.quantile_s(0.95),
                far_field_speed: settings.racers()[racer].far_field_speed(),
                mean_s,
                sd_s,
                quantiles_s: times.quantiles_s(quantiles),
            }
        });
        let [hare_wins, tortoise_wins, ties, undecided] = self.outcomes;
        let hare_win_rate = crate::stats::share(hare_wins, trials);
        let wilson95 = wilson95(hare_wins, trials);
        Summary {
            trials,
            hare_wins,
            tortoise_wins,
            ties,
            undecided,
            hare_win_rate,
            wilson95,
            hare,
            tortoise,
        }
    }
}

/// Each of these bins, in order, with how often it occurs.
fn counted(mut bins: Vec<u32>) -> Vec<(u32, u64)> {
    let (Some(&first), Some(&last)) = (bins.iter().min(), bins.iter().max()) else {
        return Vec::new();
    };
    // A counter for every bin between them is quicker than sorting, unless nearly all stay empty.
    let span = (last - first + 1) as usize;
    if span > 8 * bins.len() {
        bins.sort_unstable();
        let same = bins.chunk_by(u32::eq);
        return same.map(|same| (same[0], same.len() as u64)).collect();
    }
    let mut counts = vec![0u64; span];
    for bin in bins {
        counts[(bin - first) as usize] += 1;
    }
    (first..)
        .zip(counts)
        .filter(|&(_, count)| count > 0)
        .collect()
}

fn sum(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn bins_are_counted_alike_whether_they_lie_close_or_far_apart(
            close in prop::collection::vec(0..40u32, 0..60),
            spread in 1..100u32,
        ) {
            let bins = Vec::from_iter(close.iter().map(|bin| 7 + bin * spread));
            let mut expected = BTreeMap::new();
            bins.iter().for_each(|&bin| *expected.entry(bin).or_insert(0) += 1);
            prop_assert_eq!(counted(bins), Vec::from_iter(expected));
        }
    }
}
