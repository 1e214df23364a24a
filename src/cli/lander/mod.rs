//! `fieldtrial lander …`.

mod compare;
mod evaluate;
mod evolve;
mod fly;
mod serve;

use std::path::PathBuf;

use super::session::{Ended, Session};
use crate::error::Result;
use crate::files;
use crate::job::merge::Shards;
use crate::lander::genome::{self, Genome};
use crate::lander::world::Weather;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Breed a pilot
    Evolve(evolve::Evolve),
    /// Run both optimizers on equal budgets, over many seeds
    Compare(compare::Compare),
    /// Test pilots on worlds that training never sees
    Evaluate(evaluate::Evaluate),
    /// Follow one flight, step by step
    Fly(fly::Fly),
    /// Score genomes for an outside optimizer, a JSON line at a time
    Serve(serve::Serve),
    /// Join the shards of an evaluation or a comparison
    Merge(Merge),
}

#[derive(clap::Args)]
pub(super) struct Merge {
    /// What each `--shard K/N --json` printed, in any order
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: compare::Outputs,
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Ended> {
        match self {
            Self::Evolve(command) => command.run(session),
            Self::Compare(command) => command.run(session),
            Self::Evaluate(command) => command.run(session),
            Self::Fly(command) => command.run(session),
            Self::Serve(command) => command.run(session),
            Self::Merge(Merge { files, outputs }) => {
                outputs.paths().reading(&files).check(session)?;
                let shards = Shards::load(&files, &[evaluate::KIND, compare::KIND])?;
                let merge = if shards.kind() == compare::KIND {
                    compare::merge
                } else {
                    evaluate::merge
                };
                merge(session, &shards, &outputs)
            }
        }
    }
}

fn pilot_or_champion(path: &Option<PathBuf>, weather: Weather) -> Result<Genome> {
    path.as_ref().map_or_else(
        || Ok(genome::champion(weather)),
        |path| files::load(path, genome::parse_pilot),
    )
}
