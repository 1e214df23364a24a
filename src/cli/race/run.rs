//! `race run` and `race sweep`: the same job, with or without settings to vary.

use std::fmt::Write;
use std::path::PathBuf;

use super::flags::SettingFlags;
use super::report::Outputs;
use crate::cli::jobs::Resumable;
use crate::cli::row_file::RowFile;
use crate::cli::session::{Ended, Session};
use crate::error::{Result, bad};
use crate::job::JobState;
use crate::job::shard::Shard;
use crate::numbers::parse_count;
use crate::race::CHECK;
use crate::race::piece::Scored;
use crate::race::sweep::{Axis, RaceSweep};

#[derive(clap::Args)]
struct Shared {
    /// How many trials, at each point of a sweep [default: 500]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    trials: Option<u64>,
    /// Run part K of N; save its --json for `race merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    resumable: Resumable,
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Run {
    /// Write a row for every trial
    #[arg(long, value_name = "FILE.csv", conflicts_with = "resume")]
    per_trial: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Sweep {
    /// A setting and its values, as hare-error=0:120:5 or hare-rate=1,2,4; repeat it for a grid
    #[arg(
        long,
        value_name = "SETTING=VALUES",
        required_unless_present = "resume"
    )]
    vary: Vec<Axis>,
    #[command(flatten)]
    shared: Shared,
}

impl Run {
    pub fn run(self, session: &Session) -> Result<Ended> {
        self.shared
            .run(session, "race run checkpoint", Vec::new(), &self.per_trial)
    }
}

impl Sweep {
    pub fn run(self, session: &Session) -> Result<Ended> {
        self.shared
            .run(session, "race sweep checkpoint", self.vary, &None)
    }
}

impl Shared {
    fn run(
        self,
        session: &Session,
        kind: &'static str,
        vary: Vec<Axis>,
        per_trial: &Option<PathBuf>,
    ) -> Result<Ended> {
        let varied: Vec<_> = vary.iter().map(|axis| axis.setting).collect();
        let state =
            self.resumable
                .state(kind, self.shard, |saved: Option<&JobState<RaceSweep>>| {
                    let mut base = saved.map(|saved| saved.job.clone()).unwrap_or_default();
                    base.quantiles = self.outputs.quantiles.clone().unwrap_or(base.quantiles);
                    if !vary.is_empty() {
                        base.vary = vary;
                    }
                    self.settings.over(base, session, self.trials, &varied)
                })?;
        if state.shard.is_some() && self.outputs.files().next().is_some() {
            return Err(bad!(
                "--out, --plot, --histogram and --survival show a whole job, so give them to `race \
                 merge`, not with --shard"
            ));
        }
        let paths = self
            .outputs
            .paths()
            .writing(per_trial)
            .reading(&self.settings.config);
        paths.resuming(&self.resumable).check(session)?;
        self.outputs.check(&state.job)?;

        let (mut runner, progress) = match per_trial {
            Some(_) => session.start_for_every_trial(&CHECK, state, &self.resumable, kind)?,
            None => session.resume(&CHECK, state, &self.resumable, kind)?,
        };
        let mut rows = RowFile::create(per_trial.as_deref(), "trial,tortoise_s,hare_s,outcome");
        if per_trial.is_some() {
            runner.worker.batch.keep_records();
        }
        let whole = rows.follow(&mut runner, &progress, |runner| {
            let slice = runner.worker.last_slice.iter();
            slice.map(|it| trial_rows(&runner.state.job, it)).collect()
        });
        let is_sound = whole.is_ok();
        let heading = progress.finish(runner.state.job.seed, &runner.state.job.settings, whole);
        let heading = heading
            .then(|| runner.save())
            .then(|| rows.finish(is_sound));
        self.outputs.report(session, heading, &runner.state)
    }
}

fn trial_rows(job: &RaceSweep, scored: &Scored) -> String {
    let mut text = String::new();
    for (trial, record) in scored.piece.trials.clone().zip(&scored.records) {
        let [tortoise, hare] = record
            .times_s(&job.settings)
            .map(|time| time.map_or(String::new(), |time| time.to_string()));
        _ = writeln!(text, "{trial},{tortoise},{hare},{}", record.outcome_name());
    }
    text
}
