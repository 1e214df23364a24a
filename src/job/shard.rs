//! One job on many machines. A job numbers its units of work; shard K of N takes the K-th stretch
//! of them and prints its raw totals, which `merge` joins.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, Result, bad};
use crate::files::FORMAT;
use crate::files::checksum::{self, Checksum};
use crate::files::document::Document;
use crate::numbers::parse_count;

/// Shard `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Counted from 0.
    pub fn place(self) -> u64 {
        self.index - 1
    }

    /// This shard's stretch of `total` units.
    pub fn range(self, total: u64) -> Range<u64> {
        let edge = |k: u64| (u128::from(total) * u128::from(k) / u128::from(self.count)) as u64;
        edge(self.index - 1)..edge(self.index)
    }

    /// The fields that make a command's JSON a shard file. A lab whose rules have versions gives
    /// the `rules` too.
    pub(super) fn fields<'a>(
        self,
        kind: &str,
        rules: Option<u32>,
        job: &impl Serialize,
        totals: &impl Serialize,
    ) -> Document<'a> {
        let [(job, of_job), (totals, of_totals)] =
            [checksum::sealed(job), checksum::sealed(totals)];
        let checksum = self.checksum(rules, of_job, of_totals).to_string();
        let label = Document::from(
            json!({ "format": FORMAT, "kind": kind, "shard": self, "checksum": checksum }),
        );
        let rules = rules
            .map(|rules| json!({ "rules": rules }))
            .unwrap_or_default();
        label
            .with(rules)
            .with_json("job", job)
            .with_json("totals", totals)
    }

    /// Of all that decides the merged numbers.
    pub(super) fn checksum(self, rules: Option<u32>, job: Checksum, totals: Checksum) -> Checksum {
        Checksum::of_list([checksum::of_value(&json!([self, rules])), job, totals])
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(k, n)| parse_count(k).ok().zip(parse_count(n).ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(bad!(
                "a shard is K/N with K from 1 to N, such as 3/8, not \"{text}\""
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn shards_tile_the_job_evenly(total: u64, count in 1..200u64) {
            let mut next = 0;
            for index in 1..=count {
                let range = Shard { index, count }.range(total);
                prop_assert_eq!(range.start, next);
                prop_assert!(range.end - range.start - total / count <= 1);
                next = range.end;
            }
            prop_assert_eq!(next, total);
        }
    }
}
