//! `fieldtrial race …`.

mod break_even;
mod flags;
mod merge;
mod plot;
mod report;
mod run;
mod trace;

use super::session::{Ended, Session};
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run a batch of trials
    Run(run::Run),
    /// Follow one trial, step by step
    Trace(trace::Trace),
    /// Run a batch at every point of a grid of settings
    Sweep(run::Sweep),
    /// Draw a column of a sweep's table
    Plot(plot::Plot),
    /// Find the value of a setting at which the hare wins half of all trials
    BreakEven(break_even::BreakEven),
    /// Join the shards of a run or a sweep
    Merge(merge::Merge),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Ended> {
        match self {
            Self::Run(command) => command.run(session),
            Self::Trace(command) => command.run(session),
            Self::Sweep(command) => command.run(session),
            Self::Plot(command) => command.run(session),
            Self::BreakEven(command) => command.run(session),
            Self::Merge(command) => command.run(session),
        }
    }
}
