//! `fieldtrial model …`.

mod examples;
mod flags;
mod merge;
mod report;
mod run;
mod trace;
mod verify;

use super::session::{Ended, Session};
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run a batch of trials
    Run(run::Run),
    /// Run a batch at every point of a grid of settings
    Sweep(run::Sweep),
    /// Show one trial's state after each step
    Trace(trace::Trace),
    /// Join the shards of a run or a sweep
    Merge(merge::Merge),
    /// Run the same trials on two adapters, and compare them one by one
    Verify(verify::Verify),
    /// List the shipped models, or print one
    Examples(examples::Examples),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Ended> {
        match self {
            Self::Run(command) => command.run(session),
            Self::Sweep(command) => command.run(session),
            Self::Trace(command) => command.run(session),
            Self::Merge(command) => command.run(session),
            Self::Verify(command) => command.run(session),
            Self::Examples(command) => command.run(session),
        }
    }
}
