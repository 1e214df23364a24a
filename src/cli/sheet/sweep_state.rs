//! How far a sweep has got, as its checkpoint holds it.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cli::session::Progress;
use crate::engine::Engine;
use crate::error::{Result, bad, within};
use crate::files::checkpoint::{self, Keeper};
use crate::files::shard::Shard;
use crate::gpu::block_on;
use crate::sheet::rules::{RULES_VERSION, first_rules};
use crate::sheet::save::Snapshot;
use crate::sheet::scene::Scene;
use crate::sheet::sweep::{Job, Run};

pub(super) const CHECKPOINT: &str = "sheet sweep checkpoint";

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub job: Job,
    pub shard: Option<Shard>,
    #[serde(default = "first_rules")]
    pub rules: u32,
    pub runs: Vec<Run>,
    /// The runs that come next, as far as they have got.
    #[serde(default)]
    pub under_way: Vec<Snapshot>,
}

impl State {
    pub fn new(job: Job, shard: Option<Shard>) -> Self {
        Self { job, shard, rules: RULES_VERSION, runs: Vec::new(), under_way: Vec::new() }
    }

    pub fn ours(&self) -> Range<u64> {
        self.shard.unwrap_or(Shard::WHOLE).range(self.job.total())
    }

    pub fn left(&self) -> Range<u64> {
        self.ours().start + self.runs.len() as u64..self.ours().end
    }

    pub fn steps_under_way(&self) -> u64 {
        self.under_way.iter().map(|snapshot| snapshot.step as u64).sum()
    }

    pub fn load(path: &Path) -> Result<Self> {
        let state: Self = checkpoint::load(path, CHECKPOINT)?;
        let check = || {
            let (scenes, ours) = (state.job.open()?, state.ours());
            within("its number of runs", (state.runs.len() + state.under_way.len()) as u64, 0..=ours.end - ours.start)?;
            state.job.check_runs(&scenes, ours.start, &state.runs)?;
            state.job.check_under_way(&scenes, state.left().start, &state.under_way)
        };
        check().map_err(crate::files::damaged(path))?;
        Ok(state)
    }

    /// The state of a checkpoint at `path`, if its rows are of today's rules. If not, its job starts again, and the
    /// file is not written over.
    pub fn under_todays_rules(self, path: &Path, keeper: &Keeper) -> Result<Self> {
        if self.rules == RULES_VERSION {
            return Ok(self);
        }
        let kept = if keeper.replaces(path) { checkpoint::keep_beside(path)? } else { path.into() };
        log::warn!(
            "{} was made under version {} of the sheet's rules, and these are version {RULES_VERSION}, so its rows are run \
             again; the old ones are kept in {}",
            path.display(),
            self.rules,
            kept.display()
        );
        Ok(Self::new(self.job, self.shard))
    }

    /// The checkpoint at `path`, if it is of this job under today's rules, and at least as far on.
    pub fn further_on(&self, path: &Path) -> Result<Self> {
        let found = Self::load(path)?;
        if found.rules != RULES_VERSION {
            return Err(bad!(
                "it was made under version {} of the sheet's rules, so its rows are run again",
                found.rules
            ));
        }
        let job_and_progress = |state: &Self| -> Result<_> {
            let scenes: Vec<_> = state.job.open()?.iter().map(|scene| (scene.hash(), scene.seconds)).collect();
            let Job { seed, repeats, vary, .. } = &state.job;
            let job = json!({ "scenes": scenes, "seed": seed, "repeats": repeats, "vary": vary, "shard": state.shard });
            Ok((job, (state.runs.len(), state.steps_under_way())))
        };
        checkpoint::check_useful([job_and_progress(&found)?, job_and_progress(self)?])?;
        // A scene's name is only a label.
        Ok(Self { job: Job { scenes: self.job.scenes.clone(), ..found.job }, ..found })
    }

    /// Runs what is left, and says whether that was all of it.
    pub fn finish(
        &mut self,
        engine: &Engine,
        scenes: &[Scene],
        progress: &Progress,
        keeper: &mut Keeper,
    ) -> Result<bool> {
        while !self.left().is_empty() && progress.go_on(0) {
            let mut batch = block_on(self.job.batch(engine, scenes, self.left(), &self.under_way))?;
            let runs = loop {
                if let Some(runs) = block_on(batch.run(&mut |steps| progress.go_on(steps) && !keeper.is_due()))? {
                    break runs;
                }
                // One batch may take hours, so a checkpoint holds its sheets as they are.
                if keeper.is_wanted() {
                    let began = std::time::Instant::now();
                    let snapshots = block_on(batch.simulation.snapshots())?;
                    keeper.count_as_saving(began.elapsed());
                    self.under_way.splice(..snapshots.len().min(self.under_way.len()), snapshots);
                }
                if !progress.go_on(0) {
                    return Ok(false);
                }
                keeper.save_if_due(self)?;
            };
            self.under_way.drain(..runs.len().min(self.under_way.len()));
            self.runs.extend(runs);
            keeper.save_if_due(self)?;
        }
        Ok(self.left().is_empty())
    }
}
