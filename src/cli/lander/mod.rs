//! `fieldtrial lander …`.

mod breeding;
mod compare;
mod evaluate;
mod evolve;
mod flags;
mod fly;
mod listing;
mod outputs;
mod serve;
mod sweep;

use std::path::PathBuf;

use super::session::{Ended, Session};
use crate::error::{Result, bad};
use crate::job::merge::Shards;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Breed a pilot
    Evolve(evolve::Evolve),
    /// Run optimizers on equal budgets, over many seeds
    Compare(compare::Compare),
    /// Test pilots on worlds that training never sees
    Evaluate(evaluate::Evaluate),
    /// Map a pilot's landing rate over a grid of settings
    Sweep(sweep::Sweep),
    /// Follow one flight, step by step
    Fly(fly::Fly),
    /// Score genomes for an outside optimizer, a JSON line at a time
    Serve(serve::Serve),
    /// Join the shards of an evaluation, a sweep or a comparison
    Merge(Merge),
}

#[derive(clap::Args)]
pub(super) struct Merge {
    /// What each `--shard K/N --json` printed, in any order
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: compare::ComparisonOutputs,
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Ended> {
        match self {
            Self::Evolve(command) => command.run(session),
            Self::Compare(command) => command.run(session),
            Self::Evaluate(command) => command.run(session),
            Self::Sweep(command) => command.run(session),
            Self::Fly(command) => command.run(session),
            Self::Serve(command) => command.run(session),
            Self::Merge(Merge { files, outputs }) => {
                outputs.paths().reading(&files).check(session)?;
                let shards = Shards::load(&files, &[evaluate::KIND, sweep::KIND, compare::KIND])?;
                match shards.kind() {
                    compare::KIND => compare::merge(session, &shards, &outputs),
                    _ if outputs.per_seed.is_some() => {
                        Err(bad!("--per-seed is for the shards of a comparison"))
                    }
                    sweep::KIND => sweep::merge(session, &shards, &outputs.summary),
                    _ => evaluate::merge(session, &shards, &outputs.summary),
                }
            }
        }
    }
}
