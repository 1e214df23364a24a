//! `lander evaluate`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::compare::Outputs;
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
use crate::lander::genome;
use crate::lander::score::Score;
use crate::lander::world::Weather;
use crate::numbers::{grouped, parse_count, percent_with_interval};
use crate::stats::wilson95;

pub(super) const KIND: &str = "lander evaluate shard";

#[derive(clap::Args)]
pub(in crate::cli) struct Evaluate {
    /// A pilot's file [default: the shipped champion for the weather]
    #[arg(value_name = "PILOT.toml")]
    pilot: Option<PathBuf>,
    /// Test many pilots: a table with 15 genes on each row
    #[arg(long, value_name = "FILE.csv", conflicts_with = "pilot")]
    genomes: Option<PathBuf>,
    /// How many worlds each pilot flies
    #[arg(long, value_name = "N", default_value = "10000", value_parser = parse_count)]
    worlds: u64,
    #[arg(long, default_value = "fair", ignore_case = true)]
    weather: Weather,
    /// Write a row for each pilot
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Fly part K of N of the worlds; save its --json for `lander merge`
    #[arg(long, value_name = "K/N", conflicts_with = "out")]
    shard: Option<Shard>,
}

fn settings(job: &EvaluationPlan) -> Value {
    json!({
        "weather": job.weather,
        "worlds": job.worlds,
        "genes": job.genomes.first().filter(|_| !job.listed),
    })
}

impl Evaluate {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let genomes = match &self.genomes {
            Some(path) => files::load_table(path, genome::parse_genomes)?,
            None => vec![super::pilot_or_champion(&self.pilot, self.weather)?],
        };
        let listed = self.genomes.is_some();
        let job = EvaluationPlan {
            seed: session.seed(),
            weather: self.weather,
            worlds: self.worlds,
            genomes,
            listed,
        };
        let state = JobState::new(job, self.shard)?;
        Paths::default()
            .reading(&self.pilot)
            .reading(&self.genomes)
            .writing(&self.out)
            .check(session)?;
        let (mut runner, progress) =
            session.start(&crate::lander::CHECK, state, Checkpointer::none())?;
        let whole = block_on(runner.finish(&mut |flights| progress.go_on(flights)));
        let heading = progress.finish(runner.state.job.seed, &settings(&runner.state.job), whole);
        report(session, heading, &runner.state, &self.out)
    }
}

pub(super) fn merge(session: &Session, shards: &Shards, outputs: &Outputs) -> Result<Ended> {
    if outputs.plot.is_some() {
        return Err(bad!(
            "--plot is for the shards of a comparison, and these are of an evaluation"
        ));
    }
    let state = JobState::<EvaluationPlan>::merge(shards)?;
    let heading = Heading::of_shards(shards, state.job.seed, &settings(&state.job));
    report(session, heading, &state, &outputs.out)
}

fn report(
    session: &Session,
    heading: Heading,
    state: &JobState<EvaluationPlan>,
    out: &Option<PathBuf>,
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
        Document::from(total.report())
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
        format!(
            "Landed: {} of {} flights in {} weather.\n\n{}",
            percent_with_interval(
                total.landing_rate(),
                wilson95(total.landed(), total.flights())
            ),
            grouped(total.flights()),
            job.weather.name(),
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
