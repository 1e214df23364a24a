//! `model run` and `model sweep`: the same job, with or without settings to vary.

use std::fmt::Write;
use std::path::PathBuf;

use super::flags::ModelFlags;
use super::report::Outputs;
use crate::cli::jobs::Resumable;
use crate::cli::row_file::RowFile;
use crate::cli::session::{Ended, Session};
use crate::error::{Result, bad};
use crate::job::shard::Shard;
use crate::model::CHECK;
use crate::model::batch::Scored;
use crate::model::fields::{Field, headings};
use crate::numbers::parse_count;

#[derive(clap::Args)]
struct Shared {
    #[command(flatten)]
    model: ModelFlags,
    /// How many trials, at each point of a sweep [default: 10,000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    trials: Option<u64>,
    /// Run part K of N; save its --json for `model merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    resumable: Resumable,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Run {
    #[command(flatten)]
    shared: Shared,
    /// Write a row for every trial
    #[arg(long, value_name = "FILE.csv", conflicts_with = "resume")]
    per_trial: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Sweep {
    /// A setting and its values, as win_chance=0.4:0.6:0.01 or goal=20,30; repeat it for a grid
    #[arg(
        long,
        value_name = "SETTING=VALUES",
        required_unless_present = "resume"
    )]
    vary: Vec<String>,
    #[command(flatten)]
    shared: Shared,
}

impl Run {
    pub fn run(self, session: &Session) -> Result<Ended> {
        self.shared
            .run(session, "model run checkpoint", &[], &self.per_trial)
    }
}

impl Sweep {
    pub fn run(self, session: &Session) -> Result<Ended> {
        self.shared
            .run(session, "model sweep checkpoint", &self.vary, &None)
    }
}

impl Shared {
    fn run(
        self,
        session: &Session,
        kind: &'static str,
        vary: &[String],
        per_trial: &Option<PathBuf>,
    ) -> Result<Ended> {
        let state = self.resumable.state(kind, self.shard, |saved| {
            let saved = saved.map(|saved| &saved.job);
            self.model.job(session, saved, self.trials, vary)
        })?;
        if state.shard.is_some() && self.outputs.files().next().is_some() {
            return Err(bad!(
                "--out, --plot and --histogram show a whole job, so give them to `model merge`, not \
                 with --shard"
            ));
        }
        let paths = self.outputs.paths().writing(per_trial);
        let paths = paths.reading(&self.model.file).resuming(&self.resumable);
        paths.check(session)?;
        self.outputs.check(&state.job)?;

        let model = state.job.model.clone();
        let (mut runner, progress) = match per_trial {
            Some(_) => session.start_for_every_trial(&CHECK, state, &self.resumable, kind)?,
            None => session.resume(&CHECK, state, &self.resumable, kind)?,
        };
        let mut rows = RowFile::create(per_trial.as_deref(), &header(&model.outcomes));
        if per_trial.is_some() {
            runner.worker.batch.keep_records();
        }
        let whole = rows.follow(&mut runner, &progress, |runner| {
            let slice = runner.worker.last_slice.iter();
            slice.map(|it| trial_rows(&model.outcomes, it)).collect()
        });
        let is_sound = whole.is_ok();
        let job = &runner.state.job;
        let heading = progress.finish(job.seed, &job.settings_json(), whole);
        let heading = heading
            .then(|| runner.save())
            .then(|| rows.finish(is_sound));
        self.outputs.report(session, heading, &runner.state)
    }
}

fn header(fields: &[Field]) -> String {
    let names = Vec::from_iter(fields.iter().map(|field| field.name.as_str()));
    let names = headings(&names, "outcome_", &["trial", "finished"]);
    format!("trial,{},finished", names.join(","))
}

fn trial_rows(fields: &[Field], scored: &Scored) -> String {
    let mut text = String::new();
    for (trial, outcomes) in scored.trials.clone().zip(scored.records.outcomes(fields)) {
        _ = write!(text, "{trial},");
        for (number, field) in fields.iter().enumerate() {
            text.extend(outcomes.as_ref().map(|all| field.scalar.text(all[number])));
            text.push(',');
        }
        _ = writeln!(text, "{}", outcomes.is_some());
    }
    text
}
