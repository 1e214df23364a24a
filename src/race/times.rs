//! What a racer's histogram says of its times. Each figure is made from whole counts, so shards
//! give exactly what one run does.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::course::{Course, seconds};
use super::settings::{Racer, Settings};
use crate::error::{Error, Result, within};
use crate::numbers::{parse_values, rounded};

const MAX_QUANTILES: usize = 1001;

/// Shares from 0 to 1, whose times are asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub(crate) struct Quantiles(Vec<f64>);

impl Quantiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As results name them.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(f64::to_string)
    }
}

impl TryFrom<Vec<f64>> for Quantiles {
    type Error = Error;

    fn try_from(mut shares: Vec<f64>) -> Result<Self> {
        within("the number of quantiles", shares.len(), 0..=MAX_QUANTILES)?;
        for share in &mut shares {
            *share = within("a quantile", *share, 0.0..=1.0)?.abs();
        }
        shares.sort_by(f64::total_cmp);
        shares.dedup();
        Ok(Self(shares))
    }
}

impl FromStr for Quantiles {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_values(text)?.try_into()
    }
}

/// One racer's finishers.
pub(crate) struct Times<'a> {
    /// The (bin, finishers) of the bins that are not empty, in order.
    bins: &'a [(u32, u64)],
    course: Course,
    racer: Racer,
    settings: &'a Settings,
}

impl<'a> Times<'a> {
    pub fn new(bins: &'a [(u32, u64)], settings: &'a Settings, racer: usize) -> Self {
        Self {
            bins,
            course: Course::both(settings)[racer],
            racer: settings.racers()[racer],
            settings,
        }
    }

    fn finished(&self) -> u64 {
        self.bins.iter().map(|&(_, count)| count).sum()
    }

    fn seconds(&self, steps: f32) -> f64 {
        seconds(steps, self.racer, self.settings)
    }

    /// The ⌈share × n⌉-th smallest time, or the smallest.
    pub fn quantile_s(&self, share: f64) -> Option<f64> {
        // In whole numbers, since 0.07 × 100 is a little over 7 in floating point.
        const PARTS: u128 = 10u128.pow(15);
        let parts = (share * PARTS as f64).round() as u128;
        let rank = (u128::from(self.finished()) * parts).div_ceil(PARTS) as u64;
        let mut so_far = 0;
        let &(bin, _) = self.bins.iter().find(|&&(_, count)| {
            so_far += count;
            so_far >= rank
        })?;
        Some(self.seconds(self.course.bin_steps(bin)))
    }

    pub fn quantiles_s(&self, wanted: &Quantiles) -> BTreeMap<String, Option<f64>> {
        let times = wanted.0.iter().map(|&share| self.quantile_s(share));
        wanted.names().zip(times).collect()
    }

    /// The mean, and the sample's standard deviation. Putting times into bins of width w adds
    /// w² / 12 to their variance, which is taken off again (Sheppard's correction).
    pub fn mean_and_sd_s(&self) -> [Option<f64>; 2] {
        let finished = self.finished() as f64;
        let mean_of = |value: &dyn Fn(u32) -> f64| {
            let terms = self
                .bins
                .iter()
                .map(|&(bin, count)| value(bin) * count as f64);
            terms.sum::<f64>() / finished
        };
        let steps = |bin| f64::from(self.course.bin_steps(bin));
        let width = |bin| {
            let [from, to] = self.course.bin_edges(bin);
            f64::from(to - from)
        };
        let mean = mean_of(&steps);
        let variance = mean_of(&|bin| (steps(bin) - mean).powi(2) - width(bin).powi(2) / 12.0);
        let sd = (variance.max(0.0) * finished / (finished - 1.0)).sqrt();
        let in_seconds = |steps: f64| rounded(steps / self.racer.rate, 8);
        [
            (finished > 0.0).then(|| in_seconds(mean).min(self.settings.time_limit)),
            (finished > 1.0).then(|| in_seconds(sd)),
        ]
    }

    /// Each bin that is not empty: its edges in seconds, and its finishers.
    pub fn histogram(&self) -> impl Iterator<Item = ([f64; 2], u64)> {
        let edges = |bin| self.course.bin_edges(bin).map(|steps| self.seconds(steps));
        self.bins
            .iter()
            .map(move |&(bin, count)| (edges(bin), count))
    }
}
