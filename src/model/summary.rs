//! What a tally shows. The fields' names are those of the JSON.

use serde::{Deserialize, Serialize};

use super::fields::{Field, Scalar};
use super::tally::{Tally, Total, Values};
use crate::numbers::{percent_with_interval, significant, with_interval};
use crate::stats::{mean95, share, wilson95};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Share {
    pub count: u64,
    pub rate: Option<f64>,
    pub wilson95: [f64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spread {
    pub mean: Option<f64>,
    pub mean95: Option<[f64; 2]>,
    pub sd: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub p05: Option<f64>,
    pub median: Option<f64>,
    pub p95: Option<f64>,
    pub not_finite: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Figures {
    Share(Share),
    Spread(Spread),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub trials: u64,
    pub unfinished: u64,
    /// In the model's order.
    pub outcomes: Vec<Figures>,
}

impl Spread {
    pub(super) fn of(values: &Values) -> Self {
        let [mean, sd] = values.mean_and_deviation();
        let [p05, median, p95] = values.percentiles([5, 50, 95]);
        let range = values.range();
        Self {
            mean,
            mean95: mean.zip(sd).map(|(it, sd)| mean95(it, sd, values.finite())),
            sd,
            min: range.map(|[least, _]| least),
            max: range.map(|[_, greatest]| greatest),
            p05,
            median,
            p95,
            not_finite: values.not_finite,
        }
    }

    /// The least value, the three percentiles and the greatest, as text. The ends have the digits that
    /// tell them apart, but a percentile has earned only four.
    pub fn places(&self) -> [String; 5] {
        let ratio = self.mean.zip(self.sd).map(|(mean, sd)| (mean / sd).abs());
        let needed = (4.0 + ratio.unwrap_or_default().log10()) as usize;
        let end = |value: f64| match value.fract() == 0.0 && value.abs() < 1e10 {
            true => value.to_string(),
            false => significant(value, needed.clamp(4, 7)),
        };
        let [min, max] = [self.min, self.max].map(|value| value.map(end));
        let percentile = |value: f64| match [self.min, self.max].contains(&Some(value)) {
            true => end(value),
            false => significant(value, 4),
        };
        let [p05, median, p95] = [self.p05, self.median, self.p95].map(|it| it.map(percentile));
        [min, p05, median, p95, max].map(|text| text.unwrap_or("-".into()))
    }

    /// Whether it lies so far from 0 that a bin is as wide as its standard deviation.
    pub fn is_blurred(&self) -> bool {
        let is_narrow = |(mean, sd): (f64, f64)| sd > 0.0 && sd < mean.abs() / 512.0;
        self.mean.zip(self.sd).is_some_and(is_narrow)
    }
}

impl Figures {
    /// The rate or the mean, and its interval.
    pub fn estimate(&self) -> (Option<f64>, Option<[f64; 2]>) {
        match self {
            Self::Share(share) => (share.rate, share.rate.map(|_| share.wilson95)),
            Self::Spread(spread) => (spread.mean, spread.mean95),
        }
    }

    /// The same in words.
    pub fn headline(&self) -> String {
        match (self, self.estimate()) {
            (_, (None, _)) => "no value".into(),
            (Self::Share(share), (Some(rate), _)) => percent_with_interval(rate, share.wilson95),
            (Self::Spread(_), (Some(mean), interval)) => {
                let [mean, low, high] = with_interval(mean, interval.unwrap_or([mean; 2]));
                match interval {
                    Some(_) => format!("mean {mean} (95% interval {low} to {high})"),
                    None => mean,
                }
            }
        }
    }
}

impl Summary {
    pub fn of(tally: &Tally) -> Self {
        let finished = tally.finished();
        let figures = |total: &Total| match total {
            &Total::Count(count) => Figures::Share(Share {
                count,
                rate: share(count, finished),
                wilson95: wilson95(count, finished),
            }),
            Total::Values(values) => Figures::Spread(Spread::of(values)),
        };
        Self {
            trials: tally.trials,
            unfinished: tally.unfinished,
            outcomes: tally.outcomes.iter().map(figures).collect(),
        }
    }

    pub(super) fn is_possible(&self, fields: &[Field]) -> bool {
        let fits = |(figures, field): (&Figures, &Field)| {
            let (counted, is_of_a_bool) = match figures {
                Figures::Share(share) => (share.count, true),
                Figures::Spread(spread) => (spread.not_finite, false),
            };
            is_of_a_bool == (field.scalar == Scalar::Bool)
                && counted.saturating_add(self.unfinished) <= self.trials
        };
        self.outcomes.len() == fields.len() && self.outcomes.iter().zip(fields).all(fits)
    }
}

/// Over any number of points: the unfinished trials, and each outcome's values that are not finite.
pub(crate) fn left_out(summaries: impl Iterator<Item = Summary>) -> (u64, Vec<u64>) {
    let mut unfinished = 0;
    let mut not_finite = Vec::new();
    for summary in summaries {
        unfinished += summary.unfinished;
        not_finite.resize(summary.outcomes.len(), 0);
        for (count, figures) in not_finite.iter_mut().zip(&summary.outcomes) {
            if let Figures::Spread(spread) = figures {
                *count += spread.not_finite;
            }
        }
    }
    (unfinished, not_finite)
}
