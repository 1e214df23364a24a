//! `race merge`.

use std::path::PathBuf;

use super::report::{KINDS, Outputs};
use crate::cli::session::{Ended, Heading, Session};
use crate::error::Result;
use crate::files::merge::Shards;
use crate::race::sweep::{Job, Totals};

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
        let job = shards.job(Job::check)?;
        self.outputs.check(&job)?;
        let mut totals = Totals::starting_at(0);
        shards.each(job.total(), |stretch, more| totals.extend(&job, stretch, more))?;
        let heading = Heading::of_shards(&shards, job.seed, &job.settings);
        self.outputs.report(session, heading, &job, &totals, None)
    }
}
