//! The flags and steps that every command which runs a job shares.

use std::path::PathBuf;

use serde_json::Value;

use super::session::{Progress, Session};
use crate::error::{Result, bad};
use crate::gpu::block_on;
use crate::job::checkpoint::Checkpointer;
use crate::job::shard::Shard;
use crate::job::{Job, JobState, Runner};
use crate::trust::Check;

#[derive(clap::Args)]
pub(super) struct Resumable {
    /// Keep a checkpoint here: every few seconds, after Ctrl-C, and at the end. If one of this job
    /// is there, go on from it
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Go on from a checkpoint, with its settings
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
}

/// Refuses, by name, a flag that asks for another job than the checkpoint's.
pub(super) fn check_same(saved: &Value, asked: &Value) -> Result<()> {
    match crate::files::first_difference(saved, asked) {
        Some((key, ..)) if key == "genes" => Err(bad!(
            "the pilot is not the checkpoint's; leave it out, or start afresh"
        )),
        Some((flag, saved, asked)) => Err(bad!(
            "--{flag} is {asked}, but the checkpoint has {saved}; leave the flag out, or start \
             afresh"
        )),
        None => Ok(()),
    }
}

impl Resumable {
    /// A new job, or the one that is resumed. `asked` gives the job that the flags ask for, and
    /// takes what they leave out from the checkpoint, if it is given one.
    pub fn state<J: Job>(
        &self,
        kind: &str,
        shard: Option<Shard>,
        asked: impl FnOnce(Option<&JobState<J>>) -> Result<J>,
    ) -> Result<JobState<J>> {
        let Some(path) = &self.resume else {
            return JobState::new(asked(None)?, shard);
        };
        let saved = JobState::load(path, kind)?;
        let asked = JobState::new(asked(Some(&saved))?, shard.or(saved.shard))?;
        check_same(&saved.identity()?, &asked.identity()?)?;
        Ok(JobState {
            job: saved.job.relabelled(&asked.job),
            ..saved
        })
    }

    pub fn checkpointer(&self, kind: &'static str) -> Checkpointer {
        Checkpointer::new(self.checkpoint.clone(), kind)
    }
}

impl Session {
    /// Opens the device and starts the clock. If the checkpoint's file is further on, the job goes
    /// on from that.
    pub fn resume<J: Job>(
        &self,
        check: &Check,
        state: JobState<J>,
        resumable: &Resumable,
        kind: &'static str,
    ) -> Result<(Runner<J>, Progress)> {
        let checkpointer = resumable.checkpointer(kind);
        let state = state.or_from_checkpoint(&checkpointer, resumable.resume.as_deref())?;
        self.start(check, state, checkpointer)
    }

    /// The same for `--per-trial`, whose rows no checkpoint holds. So one that is there is set aside.
    pub fn start_for_every_trial<J: Job>(
        &self,
        check: &Check,
        state: JobState<J>,
        resumable: &Resumable,
        kind: &'static str,
    ) -> Result<(Runner<J>, Progress)> {
        let checkpointer = resumable.checkpointer(kind);
        checkpointer.take_over(None, |_| {
            Err::<(), _>(bad!("--per-trial needs every trial run again"))
        })?;
        self.start(check, state, checkpointer)
    }

    /// Opens the device and starts the clock.
    pub fn start<J: Job>(
        &self,
        check: &Check,
        state: JobState<J>,
        checkpointer: Checkpointer,
    ) -> Result<(Runner<J>, Progress)> {
        let engine = self.engine_for(check, state.shard)?;
        let work = J::work_left(&state)?;
        let runner = block_on(Runner::start(state, &engine, checkpointer))?;
        Ok((runner, self.progress(&engine, Some(work), J::WORK)))
    }
}
