//! What a tally shows. The fields' names are those of the JSON.

use serde::{Deserialize, Serialize};

use super::fields::{Field, Scalar};
use super::tally::{Tally, Total, Values};
use crate::numbers::{percent_with_interval, with_interval};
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
    fn of(values: &Values) -> Self {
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
