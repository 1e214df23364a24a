//! `race run` and `race sweep`: the same job, with or without settings to vary.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::flags::SettingFlags;
use super::report::Outputs;
use crate::cli::session::{Ended, Progress, Resumable, Session, is_closed_pipe};
use crate::error::{Result, bad};
use crate::files::NewFile;
use crate::files::checkpoint::{self, Keeper};
use crate::files::shard::Shard;
use crate::gpu::block_on;
use crate::numbers::parse_count;
use crate::race::batch::Scored;
use crate::race::settings::DEFAULT_TRIALS;
use crate::race::sweep::{Axis, Job, Totals};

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
    #[arg(long, value_name = "SETTING=VALUES", required_unless_present = "resume")]
    vary: Vec<Axis>,
    #[command(flatten)]
    shared: Shared,
}

impl Run {
    pub fn run(self, session: &Session) -> Result<Ended> {
        self.shared.run(session, "race run checkpoint", Vec::new(), &self.per_trial)
    }
}

impl Sweep {
    pub fn run(self, session: &Session) -> Result<Ended> {
        self.shared.run(session, "race sweep checkpoint", self.vary, &None)
    }
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    job: Job,
    shard: Option<Shard>,
    totals: Totals,
}

impl State {
    fn new(job: Job, shard: Option<Shard>) -> Self {
        Self { totals: Totals::starting_at(shard.unwrap_or(Shard::WHOLE).range(job.total()).start), job, shard }
    }

    /// The trials that are still to be run.
    fn left(&self) -> std::ops::Range<u64> {
        self.totals.done.end..self.shard.unwrap_or(Shard::WHOLE).range(self.job.total()).end
    }

    fn flags(&self) -> serde_json::Value {
        serde_json::json!({ "job": self.job, "shard": self.shard })
    }

    fn load(path: &Path, kind: &str) -> Result<Self> {
        let Self { job, shard, totals } = checkpoint::load(path, kind)?;
        let checked = || {
            job.check()?;
            let mut state = Self::new(job, shard);
            if totals.done.end > state.left().end {
                return Err(bad!("it holds more trials than its job"));
            }
            state.totals.extend(&state.job, totals.done.clone(), totals).map(|()| state)
        };
        checked().map_err(crate::files::damaged(path))
    }
}

impl Shared {
    fn state(&self, session: &Session, kind: &str, vary: Vec<Axis>) -> Result<State> {
        let varied: Vec<_> = vary.iter().map(|axis| axis.setting).collect();
        let Some(path) = &self.resumable.resume else {
            let usual = Job { seed: 1, trials: DEFAULT_TRIALS, settings: Default::default(), vary };
            let job = self.settings.over(usual, session, self.trials, &varied)?;
            return job.check().map(|()| State::new(job, self.shard));
        };
        let saved = State::load(path, kind)?;
        let vary = if vary.is_empty() { saved.job.vary.clone() } else { vary };
        let job = self.settings.over(Job { vary, ..saved.job.clone() }, session, self.trials, &varied)?;
        let asked = State { job, shard: self.shard.or(saved.shard), totals: Totals::starting_at(0) };
        checkpoint::check_same(&saved.flags(), &asked.flags()).map(|()| saved)
    }

    fn run(self, session: &Session, kind: &'static str, vary: Vec<Axis>, per_trial: &Option<PathBuf>) -> Result<Ended> {
        let state = self.state(session, kind, vary)?;
        let job = state.job.clone();
        if state.shard.is_some() && (self.outputs.out.is_some() || self.outputs.plot.is_some()) {
            return Err(bad!("--out and --plot show a whole job, so give them to `race merge`, not with --shard"));
        }
        let paths = self.outputs.paths().writing(per_trial).reading(&self.settings.config);
        paths.resuming(&self.resumable).check(session)?;
        self.outputs.check(&job)?;
        let mut keeper = Keeper::new(self.resumable.checkpoint, kind);
        let found = keeper.take_over(self.resumable.resume.as_deref(), |path| {
            let found = State::load(path, kind)?;
            checkpoint::check_useful([&found, &state].map(|state| (state.flags(), state.totals.done.end)))?;
            if per_trial.is_some() { Err(bad!("--per-trial needs every trial run again")) } else { Ok(found) }
        })?;
        let mut state = found.unwrap_or(state);

        let (left, engine) = (state.left(), session.engine_for(&crate::race::CHECK, state.shard)?);
        block_on(crate::race::batch::warm_up(&engine))?;
        let mut batch = job.batch(&engine, left.clone()).keeping_records(per_trial.is_some());
        // If the rows cannot be written, the totals are still worth finishing.
        let mut rows = per_trial.as_deref().map(NewFile::create).transpose();
        let mut add_rows = |text: &dyn Fn() -> String| {
            if let Ok(Some(file)) = &mut rows
                && let Err(why) = file.write(text().as_bytes())
            {
                rows = Err(why);
            }
            !rows.as_ref().is_err_and(is_closed_pipe)
        };
        let progress = Progress::start(&engine, Some(left.end - left.start), "trials");
        let mut work = || {
            let mut is_wanted = add_rows(&|| "trial,tortoise_s,hare_s,outcome\n".into());
            while let Some(slice) = block_on(batch.next_slice())? {
                for scored in &slice {
                    is_wanted &= add_rows(&|| trial_rows(&job, scored));
                    state.totals.add(&job, &scored.tally);
                }
                if !progress.go_on(slice.iter().map(|scored| scored.piece.count()).sum()) || !is_wanted {
                    break;
                }
                keeper.save_if_due(&state)?;
            }
            Ok(state.left().is_empty())
        };
        let whole = work();
        let is_sound = whole.is_ok();
        let heading = progress.finish(job.seed, &job.settings, whole).then(|| keeper.save(&state));
        let heading = heading.then(|| rows?.filter(|_| is_sound).map_or(Ok(()), NewFile::finish));
        self.outputs.report(session, heading, &job, &state.totals, state.shard)
    }
}

fn trial_rows(job: &Job, scored: &Scored) -> String {
    let mut text = String::new();
    for (trial, record) in scored.piece.trials.clone().zip(&scored.records) {
        let [tortoise, hare] =
            record.times_s(&job.settings).map(|time| time.map_or(String::new(), |time| time.to_string()));
        _ = writeln!(text, "{trial},{tortoise},{hare},{}", record.outcome_name());
    }
    text
}
