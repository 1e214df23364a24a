//! `model merge`.

use std::path::PathBuf;

use super::report::{KINDS, Outputs};
use crate::cli::session::{Ended, Heading, Session};
use crate::error::Result;
use crate::job::JobState;
use crate::job::merge::Shards;
use crate::model::sweep::ModelSweep;

#[derive(clap::Args)]
pub(in crate::cli) struct Merge {
    /// What each `--shard K/N --json` printed, in any order
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Merge {
    pub fn run(self, session: &Session) -> Result<Ended> {
        self.outputs.paths().reading(&self.files).check(session)?;
        let shards = Shards::load(&self.files, &KINDS)?;
        let state = JobState::<ModelSweep>::merge(&shards)?;
        self.outputs.check(&state.job)?;
        let heading = Heading::of_shards(&shards, state.job.seed, &state.job.settings_json());
        self.outputs.report(session, heading, &state)
    }
}
