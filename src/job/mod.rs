//! Long work, written once. A [`Job`] numbers its units of work, runs a stretch of them, and adds
//! their totals. From that come progress, stopping, checkpoints, shards and merging.
//!
//! All that touches a device is a future, which gives way while the device works and after each
//! slice. The command line drives it with `block_on`; a browser can poll it between frames.

pub(crate) mod checkpoint;
pub(crate) mod grid;
pub(crate) mod merge;
mod runner;
pub(crate) mod shard;
mod state;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::engine::Engine;
use crate::error::Result;
pub(crate) use runner::{Runner, Watch};
pub(crate) use state::JobState;

/// All that decides some results. Files hold it, so its fields are part of their format.
pub(crate) trait Job: Clone + Serialize + DeserializeOwned {
    /// The results of a stretch of its units.
    type Totals: Serialize + DeserializeOwned;
    /// What a checkpoint keeps of units that have begun, if one of them can take long.
    type UnderWay: Default;
    /// What it holds on a device while it runs.
    type Worker;

    /// What `work_left` and a progress bar count, such as "trials".
    const WORK: &str;
    /// The version of the rules by which it runs today, if they have versions. Totals from
    /// different versions are never mixed.
    const RULES: Option<u32> = None;

    /// Refuses a job that cannot be run.
    fn check(&self) -> Result<()>;

    fn units(&self) -> u64;

    /// The totals of no units, to which those from `first` on will be added.
    fn no_totals(&self, first: u64) -> Result<Self::Totals>;

    fn units_in(&self, totals: &Self::Totals) -> u64;

    /// Adds the totals of `units`, which come next. They are from a file, so it checks them.
    fn add(&self, totals: &mut Self::Totals, units: Range<u64>, more: Self::Totals) -> Result<()>;

    /// What is left to do, for a progress bar.
    fn work_left(state: &JobState<Self>) -> Result<u64>;

    /// Gets a device ready for what is left, so that compiling does not count as work.
    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<Self::Worker>;

    /// Goes on with what is left. It may return after any slice, and must do so soon after `watch`
    /// says to stop. However it ends, the totals cover whole units from the first on.
    async fn advance(
        state: &mut JobState<Self>,
        worker: &mut Self::Worker,
        watch: &mut Watch<'_>,
    ) -> Result<()>;

    /// Fetches the units that are under way, for a checkpoint.
    async fn capture(_state: &mut JobState<Self>, _worker: &mut Self::Worker) -> Result<()> {
        Ok(())
    }

    /// How far the units under way have got, in any measure.
    fn work_in(_under_way: &Self::UnderWay) -> u64 {
        0
    }

    /// What two jobs must share for one to go on from the other's checkpoint. Keys are named as
    /// users know them.
    fn identity(&self) -> Result<Value> {
        Ok(json!(self))
    }

    /// The job to go on with, when `self` is a checkpoint's and `asked` has the same identity. A
    /// job takes from `asked` what may change on the way, such as a number of generations.
    fn relabelled(self, _asked: &Self) -> Self {
        self
    }

    /// The state as a checkpoint holds it.
    fn stored(state: &JobState<Self>) -> impl Serialize {
        state::Stored {
            job: &state.job,
            shard: state.shard,
            totals: &state.totals,
        }
    }

    /// Reads what `stored` wrote. The job and the totals are checked afterwards, so this need check
    /// only the units that are under way.
    fn restored(text: &str) -> Result<JobState<Self>> {
        let state::Stored { job, shard, totals } = checkpoint::parse(text)?;
        Ok(JobState {
            job,
            shard,
            rules: None,
            totals,
            under_way: Default::default(),
        })
    }
}
