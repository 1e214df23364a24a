//! `lander evaluate`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::{ConditionFlags, PilotFlags};
use super::listing::{Causes, Listings};
use super::outputs::Outputs;
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad};
use crate::files;
use crate::gpu::block_on;
use crate::job::JobState;
use crate::job::checkpoint::Checkpointer;
use crate::job::merge::Shards;
use crate::job::shard::Shard;
use crate::lander::evaluation::EvaluationPlan;
use crate::lander::genome_table::parse_genomes;
use crate::lander::pilot::Controller;
use crate::lander::score::Score;
use crate::numbers::{grouped, parse_count, percent_with_interval};
use crate::stats::wilson95;

pub(super) const KIND: &str = "lander evaluate shard";

#[derive(clap::Args)]
pub(in crate::cli) struct Evaluate {
    #[command(flatten)]
    pilot: PilotFlags,
    /// Test many pilots: a table with 15 genes, or a network's, on each row
    #[arg(long, value_name = "FILE.csv", conflicts_with = "pilot")]
    genomes: Option<PathBuf>,
    /// How many worlds each pilot flies
    #[arg(long, value_name = "N", default_value = "10000", value_parser = parse_count)]
    worlds: u64,
    /// Write a row for each pilot
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Write a row for every flight
    #[arg(long, value_name = "FILE.csv")]
    per_world: Option<PathBuf>,
    /// Write a row for every flight that did not land, with its cause
    #[arg(long, value_name = "FILE.csv")]
    failures: Option<PathBuf>,
    /// Fly part K of N of the worlds; save its --json for `lander merge`
    #[arg(long, value_name = "K/N", conflicts_with = "out")]
    shard: Option<Shard>,
    #[command(flatten)]
    conditions: ConditionFlags,
}

fn settings(job: &EvaluationPlan) -> Value {
    let genes = job.genomes.first().filter(|_| !job.listed);
    joined([
        json!(job.conditions),
        json!(job.controller),
        json!({ "worlds": job.worlds, "genes": genes }),
    ])
}

impl Evaluate {
    fn job(&self, session: &Session) -> Result<EvaluationPlan> {
        let (seed, conditions) = self.conditions.chosen(session)?;
        let (controller, genomes) = match &self.genomes {
            Some(path) => {
                let controller = self.pilot.controller.over(Controller::Law)?;
                (
                    controller,
                    files::load_table(path, |text| parse_genomes(text, controller))?,
                )
            }
            None => {
                let pilot = self.pilot.load(&self.conditions, conditions.weather)?;
                (pilot.controller, vec![pilot.genes])
            }
        };
        Ok(EvaluationPlan {
            seed,
            conditions,
            controller,
            worlds: self.worlds,
            genomes,
            listed: self.genomes.is_some(),
        })
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        let state = JobState::new(self.job(session)?, self.shard)?;
        Paths::default()
            .reading(&self.pilot.pilot)
            .reading(&self.genomes)
            .reading(&self.conditions.config)
            .writing(&self.out)
            .writing(&self.per_world)
            .writing(&self.failures)
            .check(session)?;
        let (mut runner, progress) =
            session.start(&crate::lander::CHECK, state, Checkpointer::none())?;
        let mut listings = Listings::create(&runner.state.job, &self.per_world, &self.failures);
        runner.worker.listing = listings.needed;
        let mut work = || loop {
            let is_going_on = block_on(runner.advance(&mut |flights| progress.go_on(flights)))?;
            listings.add(&std::mem::take(&mut runner.worker.listed));
            if !is_going_on || listings.has_lost_its_reader() {
                return Ok(runner.state.is_finished());
            }
        };
        let whole = work();
        let is_sound = whole.is_ok();
        let causes = listings.causes();
        let heading = progress.finish(runner.state.job.seed, &settings(&runner.state.job), whole);
        let heading = listings.finish(heading, is_sound);
        report(session, heading, &runner.state, &self.out, causes)
    }
}

pub(super) fn merge(session: &Session, shards: &Shards, outputs: &Outputs) -> Result<Ended> {
    if outputs.plot.is_some() {
        return Err(bad!(
            "--plot is for the shards of a sweep or a comparison, and these are of an evaluation"
        ));
    }
    let state = JobState::<EvaluationPlan>::merge(shards)?;
    let heading = Heading::of_shards(shards, state.job.seed, &settings(&state.job));
    report(session, heading, &state, &outputs.out, None)
}

fn report(
    session: &Session,
    heading: Heading,
    state: &JobState<EvaluationPlan>,
    out: &Option<PathBuf>,
    causes: Option<Causes>,
) -> Result<Ended> {
    let JobState {
        job,
        totals: scores,
        ..
    } = state;
    let total = Score::sum(scores);
    let numbered = || (1u64..).zip(scores);
    let heading = heading.then(|| {
        save_table(
            out,
            numbered().map(|(n, score)| joined([json!({ "pilot": n }), score.report()])),
        )
    });
    let json = || {
        let pilots = job
            .listed
            .then(|| Document::default().with_list("pilots", scores.iter().map(Score::report)));
        let counts = causes.as_ref().map(|causes| {
            let named = causes
                .iter()
                .map(|(cause, &count)| (cause.name().into(), count.into()));
            json!({ "causes": Value::Object(named.collect()) })
        });
        Document::from(total.report())
            .with(counts.unwrap_or_default())
            .with(pilots.unwrap_or_default())
            .with(state.shard_fields(KIND))
    };
    let table = || {
        let line = |name: String, score: &Score| {
            [
                row![name],
                score.outcomes.map(grouped).to_vec(),
                row![format!("{:.4}", score.fitness())],
            ]
            .concat()
        };
        let each = numbered()
            .filter(|_| job.listed)
            .map(|(n, score)| line(format!("pilot {n}"), score));
        let header = row![
            "",
            "landed",
            "crashed",
            "off the map",
            "timed out",
            "mean fitness"
        ];
        let why = match &causes {
            _ if total.landed() == total.flights() => String::new(),
            None => {
                "\n\n`lander evaluate --failures FILE.csv` lists the failures, with their causes."
                    .into()
            }
            Some(causes) => {
                let lines = causes
                    .iter()
                    .map(|(cause, &count)| row![cause.in_words(), grouped(count)]);
                let counts = columns([row!["cause", "failures"]].into_iter().chain(lines));
                format!(
                    "\n\n{counts}\n\n`lander fly --world K`, with the same pilot, settings and seed, follows any \
                     of them."
                )
            }
        };
        format!(
            "Landed: {} of {} flights in {}.\n\n{}{why}",
            percent_with_interval(
                total.landing_rate(),
                wilson95(total.landed(), total.flights())
            ),
            grouped(total.flights()),
            job.conditions.in_words(),
            columns(
                [header]
                    .into_iter()
                    .chain(each)
                    .chain([line("all".into(), &total)])
            ),
        )
    };
    session.report(heading, json, table)
}
