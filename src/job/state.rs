//! A job and how far it has got: begun afresh, resumed from a checkpoint, or merged from shards.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Job;
use super::checkpoint::{self, Checkpointer};
use super::merge::Shards;
use super::shard::Shard;
use crate::error::{Result, bad};
use crate::files::damaged;
use crate::files::document::Document;

pub(crate) struct JobState<J: Job> {
    pub job: J,
    pub shard: Option<Shard>,
    /// The version of the rules under which the totals were made.
    pub rules: Option<u32>,
    pub totals: J::Totals,
    pub under_way: J::UnderWay,
}

/// The usual form of a state in a checkpoint.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored<J, T> {
    pub job: J,
    pub shard: Option<Shard>,
    pub totals: T,
}

impl<J: Job> JobState<J> {
    pub fn new(job: J, shard: Option<Shard>) -> Result<Self> {
        job.check()?;
        let first = shard.unwrap_or(Shard::WHOLE).range(job.units()).start;
        Ok(Self {
            totals: job.no_totals(first)?,
            job,
            shard,
            rules: J::RULES,
            under_way: Default::default(),
        })
    }

    /// The units that its shard must do.
    pub fn share(&self) -> Range<u64> {
        self.shard.unwrap_or(Shard::WHOLE).range(self.job.units())
    }

    pub fn left(&self) -> Range<u64> {
        let share = self.share();
        share.start + self.job.units_in(&self.totals)..share.end
    }

    pub fn is_finished(&self) -> bool {
        self.left().is_empty()
    }

    /// Its job's identity, and its shard.
    pub fn identity(&self) -> Result<Value> {
        Ok(json!({ "job": self.job.identity()?, "shard": self.shard }))
    }

    /// From a checkpoint, in which nothing is trusted.
    pub fn load(path: &Path, kind: &str) -> Result<Self> {
        checkpoint::load(path, kind, |text| {
            let Self {
                job,
                shard,
                rules,
                totals,
                under_way,
            } = J::restored(text)?;
            let mut state = Self {
                rules,
                under_way,
                ..Self::new(job, shard)?
            };
            let share = state.share();
            let done = state.job.units_in(&totals);
            if done > share.end - share.start {
                return Err(bad!("it holds more results than its job has"));
            }
            state
                .job
                .add(&mut state.totals, share.start..share.start + done, totals)?;
            Ok(state)
        })
    }

    /// The state to go on from, once the file that is where the checkpoint will go has been dealt
    /// with. `resumed` is the file that this state was loaded from.
    pub fn or_from_checkpoint(
        self,
        checkpointer: &Checkpointer,
        resumed: Option<&Path>,
    ) -> Result<Self> {
        let state = match resumed {
            Some(path) if self.rules != J::RULES => self.start_again(path, checkpointer)?,
            _ => self,
        };
        let found =
            checkpointer.take_over(resumed, |path| state.further_on(path, checkpointer.kind()))?;
        Ok(found.unwrap_or(state))
    }

    /// For a checkpoint from other rules than today's. The file is not written over.
    fn start_again(self, path: &Path, checkpointer: &Checkpointer) -> Result<Self> {
        let kept = if checkpointer.replaces(path) {
            checkpoint::keep_beside(path)?
        } else {
            path.into()
        };
        log::warn!(
            "{} was made under version {} of the rules, and these are version {}, so its rows \
             are run again; the old ones are kept in {}",
            path.display(),
            self.rules.unwrap_or_default(),
            J::RULES.unwrap_or_default(),
            kept.display()
        );
        Self::new(self.job, self.shard)
    }

    /// The checkpoint at `path`, if it is of this job under today's rules, and at least as far on.
    fn further_on(&self, path: &Path, kind: &str) -> Result<Self> {
        let found = Self::load(path, kind)?;
        if let Some(rules) = found.rules.filter(|_| found.rules != J::RULES) {
            return Err(bad!(
                "it was made under version {rules} of the rules, so its rows are run again"
            ));
        }
        let progress = |state: &Self| (state.left().start, J::work_in(&state.under_way));
        checkpoint::check_same_job_and_as_far([
            (found.identity()?, progress(&found)),
            (self.identity()?, progress(self)),
        ])?;
        if found.left().start > self.share().end {
            return Err(bad!(
                "it has already got to {}, and only {} are asked for",
                found.left().start,
                self.share().end
            ));
        }
        Ok(Self {
            job: found.job.relabelled(&self.job),
            ..found
        })
    }

    /// The whole job, as if one machine had run it.
    pub fn merge(shards: &Shards) -> Result<Self> {
        let state = Self::new(shards.job()?, None).map_err(damaged(shards.first_path()))?;
        let Self {
            job, mut totals, ..
        } = state;
        shards.each(job.units(), |units, more| {
            if job.units_in(&more) != units.end - units.start {
                return Err(bad!("its totals do not add up to its share of the job"));
            }
            job.add(&mut totals, units, more)
        })?;
        Ok(Self {
            job,
            totals,
            rules: J::RULES.map(|_| shards.rules()),
            ..state
        })
    }

    /// The fields that make a result's JSON a shard's file; none, for a whole job.
    pub fn shard_fields<'a>(&self, kind: &str) -> Document<'a> {
        self.shard
            .map(|shard| shard.fields(kind, self.rules, &self.job, &self.totals))
            .unwrap_or_default()
    }
}
