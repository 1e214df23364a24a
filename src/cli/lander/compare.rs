//! `lander compare`.

use std::path::PathBuf;

use serde_json::json;

use super::evolve::Breeding;
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad, within};
use crate::gpu::block_on;
use crate::job::JobState;
use crate::job::checkpoint::Checkpointer;
use crate::job::merge::Shards;
use crate::job::shard::Shard;
use crate::lander::compare::{OptimizerComparison, Row};
use crate::lander::evolve::Settings;
use crate::lander::figures;
use crate::numbers::{grouped, parse_count};

pub(super) const KIND: &str = "lander compare shard";

#[derive(clap::Args)]
pub(super) struct Outputs {
    /// Write the result as a table
    #[arg(long, value_name = "FILE.csv")]
    pub out: Option<PathBuf>,
    /// Draw a comparison
    #[arg(long, value_name = "FILE.png|svg")]
    pub plot: Option<PathBuf>,
}

impl Outputs {
    pub fn paths(&self) -> Paths<'_> {
        Paths::default().writing(&self.out).plotting(&self.plot)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Compare {
    /// A range such as 1:30, or a list such as 3,5,8 [default: 30 seeds from --seed on]
    #[arg(long, conflicts_with = "seed")]
    seeds: Option<String>,
    /// Training flights for each optimizer and seed
    #[arg(long, value_name = "FLIGHTS", default_value = "15000", value_parser = parse_count)]
    budget: u64,
    /// Unseen worlds on which progress is measured
    #[arg(long, value_name = "N", default_value = "2000", value_parser = parse_count)]
    test_worlds: u64,
    /// Run part K of N of the seeds; save its --json for `lander merge`
    #[arg(long, value_name = "K/N", conflicts_with_all = ["out", "plot"])]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    breeding: Breeding,
}

fn parse_seeds(text: &str) -> Result<Vec<u64>> {
    let Some((from, to)) = text.split_once(':') else {
        let seeds: Vec<u64> = text.split(',').map(parse_count).collect::<Result<_>>()?;
        let twice = (1..seeds.len())
            .find(|&n| seeds[..n].contains(&seeds[n]))
            .map(|n| seeds[n]);
        return twice.map_or(Ok(seeds), |seed| Err(bad!("{seed} is listed twice")));
    };
    let from = parse_count(from)?;
    let to = parse_count(to)?;
    within("the last seed", to, from..=from.saturating_add(99_999)).map(|to| (from..=to).collect())
}

impl Compare {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let seeds = match &self.seeds {
            Some(text) => parse_seeds(text).map_err(|error| error.at("--seeds"))?,
            None => (0..30).map(|n| session.seed().wrapping_add(n)).collect(),
        };
        let settings = self.breeding.over(Settings {
            seed: seeds[0],
            ..Settings::default()
        });
        let job = OptimizerComparison {
            seeds,
            budget: self.budget,
            test_worlds: self.test_worlds,
            settings,
        };
        let state = JobState::new(job, self.shard)?;
        self.outputs.paths().check(session)?;
        let (mut runner, progress) =
            session.start(&crate::lander::CHECK, state, Checkpointer::none())?;
        let whole = block_on(runner.finish(&mut |flights| progress.go_on(flights)));
        report(
            session,
            progress.finish(settings.seed, &runner.state.job, whole),
            &runner.state,
            &self.outputs,
        )
    }
}

pub(super) fn merge(session: &Session, shards: &Shards, outputs: &Outputs) -> Result<Ended> {
    let state = JobState::<OptimizerComparison>::merge(shards)?;
    report(
        session,
        Heading::of_shards(shards, state.job.settings.seed, &state.job),
        &state,
        outputs,
    )
}

fn report(
    session: &Session,
    heading: Heading,
    state: &JobState<OptimizerComparison>,
    outputs: &Outputs,
) -> Result<Ended> {
    let JobState {
        job, totals: done, ..
    } = state;
    let rows = job.rows(done);
    let heading = match done[..] {
        [] => {
            for path in outputs.out.iter().chain(&outputs.plot) {
                log::warn!(
                    "no seed was finished, so {} was not written",
                    path.display()
                );
            }
            heading
        }
        _ => (heading.then(|| save_table(&outputs.out, rows.iter().map(|row| json!(row)))))
            .then(|| save_plot(&outputs.plot, || Ok(figures::comparison(&rows)))),
    };
    let table = || {
        let percent = |row: &Row| {
            let interval = row
                .ci95_low
                .zip(row.ci95_high)
                .map(|(low, high)| format!(" ({:.2} to {:.2})", 100.0 * low, 100.0 * high));
            format!(
                "{:.2}{}",
                100.0 * row.median_landing_rate,
                interval.unwrap_or_default()
            )
        };
        let (ga, cmaes) = rows.split_at(rows.len() / 2);
        let lines = ga
            .iter()
            .zip(cmaes)
            .map(|(ga, cmaes)| row![grouped(ga.flights), percent(ga), percent(cmaes)]);
        let intro = format!(
            "Per cent landed of {} unseen worlds: the median of {} seeds (95% interval, from six \
             seeds on)",
            grouped(job.test_worlds),
            done.len()
        );
        format!(
            "{intro}\n\n{}",
            columns([row!["flights", "ga", "cmaes"]].into_iter().chain(lines))
        )
    };
    session.report(
        heading,
        || Document::from(json!({ "points": rows })).with(state.shard_fields(KIND)),
        table,
    )
}
