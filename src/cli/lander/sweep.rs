//! `lander sweep`.

use serde_json::{Value, json};

use super::flags::{ConditionFlags, PilotFlags};
use super::outputs::Outputs;
use crate::cli::jobs::Resumable;
use crate::cli::session::*;
use crate::error::{Result, bad};
use crate::files::table::flat;
use crate::gpu::block_on;
use crate::job::JobState;
use crate::job::merge::Shards;
use crate::job::shard::Shard;
use crate::lander::conditions::Conditions;
use crate::lander::figures;
use crate::lander::score::Score;
use crate::lander::sweep::{Axis, LanderSweep};
use crate::numbers::{grouped, parse_count};
use crate::stats::wilson95;

pub(super) const KIND: &str = "lander sweep shard";
const CHECKPOINT: &str = "lander sweep checkpoint";

#[derive(clap::Args)]
pub(in crate::cli) struct Sweep {
    #[command(flatten)]
    pilot: PilotFlags,
    /// A setting and its values, as gravity=1:12:1 or wind=0,6,18; repeat it for a grid
    #[arg(
        long,
        value_name = "SETTING=VALUES",
        required_unless_present = "resume"
    )]
    vary: Vec<Axis>,
    /// How many worlds it flies at each point [default: 10,000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    worlds: Option<u64>,
    /// Fly part K of N; save its --json for `lander merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    resumable: Resumable,
    #[command(flatten)]
    conditions: ConditionFlags,
}

impl Sweep {
    /// What the flags leave out is as in `saved`.
    fn job(&self, session: &Session, saved: Option<&LanderSweep>) -> Result<LanderSweep> {
        let (seed, conditions) = match saved {
            Some(saved) => self
                .conditions
                .over(session, saved.seed, saved.conditions)?,
            None => self.conditions.chosen(session)?,
        };
        let vary = match saved {
            Some(saved) if self.vary.is_empty() => saved.vary.clone(),
            _ => self.vary.clone(),
        };
        for (condition, _) in &self.conditions.typed.values {
            if vary.iter().any(|axis| axis.condition == *condition) {
                return Err(bad!(
                    "{0} is both varied and set by --{0}; leave one out",
                    condition.name
                ));
            }
        }
        let pilot = match saved {
            Some(saved) if !self.pilot.are_given() => saved.pilot.clone(),
            _ => self.pilot.load(&self.conditions, conditions.weather)?,
        };
        let worlds = self
            .worlds
            .or(saved.map(|saved| saved.worlds))
            .unwrap_or(10_000);
        Ok(LanderSweep {
            seed,
            worlds,
            conditions,
            pilot,
            vary,
        })
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        let asked = |saved: Option<&JobState<_>>| self.job(session, saved.map(|saved| &saved.job));
        let state = self.resumable.state(CHECKPOINT, self.shard, asked)?;
        if state.shard.is_some() && (self.outputs.out.is_some() || self.outputs.plot.is_some()) {
            return Err(bad!(
                "--out and --plot show a whole job, so give them to `lander merge`, not with --shard"
            ));
        }
        check_plot(&state.job, &self.outputs)?;
        self.outputs
            .paths()
            .reading(&self.pilot.pilot)
            .reading(&self.conditions.config)
            .resuming(&self.resumable)
            .check(session)?;
        let (mut runner, progress) =
            session.resume(&crate::lander::CHECK, state, &self.resumable, CHECKPOINT)?;
        let whole = block_on(runner.finish(&mut |flights| progress.go_on(flights)));
        let heading = progress.finish(runner.state.job.seed, &settings(&runner.state.job), whole);
        let heading = heading.then(|| runner.save());
        report(session, heading, &runner.state, &self.outputs)
    }
}

fn check_plot(job: &LanderSweep, outputs: &Outputs) -> Result<()> {
    outputs
        .plot
        .iter()
        .try_for_each(|_| figures::check_sweep_can_be_drawn(&job.vary))
}

fn settings(job: &LanderSweep) -> Value {
    joined([json!(job.conditions), json!(job.pilot)])
}

pub(super) fn merge(session: &Session, shards: &Shards, outputs: &Outputs) -> Result<Ended> {
    let state = JobState::<LanderSweep>::merge(shards)?;
    check_plot(&state.job, outputs)?;
    let heading = Heading::of_shards(shards, state.job.seed, &settings(&state.job));
    report(session, heading, &state, outputs)
}

fn report(
    session: &Session,
    heading: Heading,
    state: &JobState<LanderSweep>,
    outputs: &Outputs,
) -> Result<Ended> {
    let job = &state.job;
    let points = || job.finished(&state.totals);
    let rows = || {
        points().map(|(conditions, score)| {
            let row = joined([
                json!(conditions),
                json!({ "seed": job.seed }),
                score.report(),
            ]);
            Value::Object(flat(row))
        })
    };
    let figure = || Ok(figures::sweep(&job.vary, &Vec::from_iter(points())));
    let heading = if points().next().is_none() {
        outputs.warn_unwritten("point");
        heading
    } else {
        heading
            .then(|| save_table(&outputs.out, rows()))
            .then(|| save_plot(&outputs.plot, figure))
    };
    let json = || {
        Document::from(json!({ "worlds": job.worlds, "vary": job.vary }))
            .with_list("points", rows())
            .with(state.shard_fields(KIND))
    };
    session.report(heading, json, || table(job, points()))
}

fn table(job: &LanderSweep, points: impl Iterator<Item = (Conditions, Score)>) -> String {
    let names = job.vary.iter().map(|axis| axis.condition.name.to_owned());
    let header = names
        .chain(row!["landed", "95% interval", "mean fitness"])
        .collect();
    let line = |(conditions, score): (Conditions, Score)| {
        let values = job
            .vary
            .iter()
            .map(|axis| axis.condition.get(conditions).to_string());
        let [low, high] = wilson95(score.landed(), score.flights());
        let figures = row![
            format!("{:.4}", score.landing_rate()),
            format!("{low:.4} to {high:.4}"),
            format!("{:.4}", score.fitness()),
        ];
        values.chain(figures).collect()
    };
    let lines = columns([header].into_iter().chain(points.map(line)));
    format!("{} worlds at each point\n\n{lines}", grouped(job.worlds))
}
