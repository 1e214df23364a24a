//! The totals of some trials of a model. They add exactly, in any order.

use serde::{Deserialize, Serialize};

use super::fields::{Field, Scalar};
pub(crate) use super::values::{Bin, Values};

/// Each of some consecutive trials, as the device left them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Records {
    /// A word for each trial: first whether it is unfinished, and then each outcome, or else 0.
    pub(super) planes: Vec<Vec<u32>>,
}

impl Records {
    /// For each trial, its outcomes' values, unless it is unfinished. Where no records came back,
    /// there are none.
    pub fn outcomes(&self, fields: &[Field]) -> impl Iterator<Item = Option<Vec<f64>>> {
        let unfinished = self.planes.first().into_iter().flatten();
        unfinished.enumerate().map(|(place, &is_unfinished)| {
            let planes = fields.iter().zip(&self.planes[1..]);
            let values = planes.map(|(field, plane)| field.scalar.value(plane[place]));
            (is_unfinished == 0).then(|| values.collect())
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Total {
    /// How often a bool was true.
    Count(u64),
    Values(Values),
}

impl Total {
    pub fn count(&self) -> Option<u64> {
        match *self {
            Self::Count(count) => Some(count),
            Self::Values(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub trials: u64,
    pub unfinished: u64,
    /// Over the finished. With no trials, there may be none.
    pub outcomes: Vec<Total>,
}

impl Tally {
    /// From the totals of whole planes, in which an unfinished trial passes for a 0.
    pub(super) fn of_planes(trials: u64, unfinished: u64, mut outcomes: Vec<Total>) -> Self {
        for total in &mut outcomes {
            if let Total::Values(values) = total {
                values.zeros = values.zeros.saturating_sub(unfinished);
            }
        }
        Self {
            trials,
            unfinished,
            outcomes,
        }
    }

    pub(super) fn of_records(fields: &[Field], records: &Records) -> Self {
        let count = |plane: &[u32]| plane.iter().filter(|&&word| word != 0).count() as u64;
        let total = |(field, plane): (&Field, &Vec<u32>)| match field.scalar {
            Scalar::Bool => Total::Count(count(plane)),
            scalar => Total::Values(Values::of_words(plane, scalar)),
        };
        let outcomes = fields.iter().zip(&records.planes[1..]).map(total).collect();
        let unfinished = &records.planes[0];
        Self::of_planes(unfinished.len() as u64, count(unfinished), outcomes)
    }

    /// Of no trials.
    pub fn empty(fields: &[Field]) -> Self {
        let planes = vec![Vec::new(); 1 + fields.len()];
        Self::of_records(fields, &Records { planes })
    }

    pub fn finished(&self) -> u64 {
        self.trials - self.unfinished
    }

    pub fn add(&mut self, more: &Self) {
        self.trials += more.trials;
        self.unfinished += more.unfinished;
        if self.outcomes.is_empty() {
            return self.outcomes.clone_from(&more.outcomes);
        }
        for pair in self.outcomes.iter_mut().zip(&more.outcomes) {
            match pair {
                (Total::Count(count), Total::Count(more)) => *count += more,
                (Total::Values(values), Total::Values(more)) => values.add(more),
                _ => unreachable!("both are of one model"),
            }
        }
    }

    pub(super) fn is_possible(&self, fields: &[Field]) -> bool {
        let fits = |(total, field): (&Total, &Field)| match (total, field.scalar == Scalar::Bool) {
            (Total::Count(count), true) => *count <= self.finished(),
            (Total::Values(values), false) => values.are_possible(self.finished()),
            _ => false,
        };
        self.unfinished <= self.trials
            && self.outcomes.len() == fields.len()
            && self.outcomes.iter().zip(fields).all(fits)
    }
}
