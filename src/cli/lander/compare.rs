//! `lander compare`.

use std::path::PathBuf;

use serde_json::json;

use super::breeding::Breeding;
use super::outputs::Outputs;
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad, within};
use crate::gpu::block_on;
use crate::job::JobState;
use crate::job::checkpoint::Checkpointer;
use crate::job::merge::Shards;
use crate::job::shard::Shard;
use crate::lander::compare::{OptimizerComparison, Row, SeedRow, usual_optimizers};
use crate::lander::evolve::{OptimizerKind, Settings};
use crate::lander::figures;
use crate::numbers::{grouped, parse_count};

pub(super) const KIND: &str = "lander compare shard";

#[derive(clap::Args)]
pub(super) struct ComparisonOutputs {
    #[command(flatten)]
    pub summary: Outputs,
    /// Write a comparison's figures for each seed
    #[arg(long, value_name = "FILE.csv")]
    pub per_seed: Option<PathBuf>,
}

impl ComparisonOutputs {
    pub fn paths(&self) -> Paths<'_> {
        self.summary.paths().writing(&self.per_seed)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Compare {
    /// Which to compare [default: ga,cmaes for the law, and all for a network]
    #[arg(
        long,
        alias = "optimizer",
        value_name = "LIST",
        value_delimiter = ',',
        ignore_case = true
    )]
    optimizers: Vec<OptimizerKind>,
    /// A range such as 1:30, or a list such as 3,5,8 [default: 30 seeds from --seed on]
    #[arg(long, conflicts_with = "seed")]
    seeds: Option<String>,
    /// Training flights for each optimizer and seed [default: 15,000, or 512,000 for a network]
    #[arg(long, value_name = "FLIGHTS", value_parser = parse_count)]
    budget: Option<u64>,
    /// Unseen worlds on which progress is measured
    #[arg(long, value_name = "N", default_value = "2000", value_parser = parse_count)]
    test_worlds: u64,
    /// Run part K of N of the seeds; save its --json for `lander merge`
    #[arg(long, value_name = "K/N", conflicts_with_all = ["out", "plot", "per_seed"])]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: ComparisonOutputs,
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
        let settings = self
            .breeding
            .settings(session, None, Some(OptimizerKind::Ga))?;
        let seeds = match &self.seeds {
            Some(text) => parse_seeds(text).map_err(|error| error.at("--seeds"))?,
            None => (0..30).map(|n| settings.seed.wrapping_add(n)).collect(),
        };
        let settings = Settings {
            seed: seeds[0],
            ..settings
        };
        let (usual_optimizers, usual_budget) = match settings.controller.is_law() {
            true => (usual_optimizers(), 15_000),
            false => (OptimizerKind::ALL.to_vec(), 512_000),
        };
        let optimizers = if self.optimizers.is_empty() {
            usual_optimizers
        } else {
            self.optimizers
        };
        self.breeding.check_flags_suit(&optimizers)?;
        let of_es = self
            .breeding
            .settings(session, None, Some(OptimizerKind::Es))?;
        let job = OptimizerComparison {
            seeds,
            budget: self.budget.unwrap_or(usual_budget),
            test_worlds: self.test_worlds,
            settings,
            es_sigma: Some(of_es.sigma),
            optimizers,
        };
        let state = JobState::new(job, self.shard)?;
        self.outputs
            .paths()
            .reading(&self.breeding.conditions.config)
            .check(session)?;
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

pub(super) fn merge(
    session: &Session,
    shards: &Shards,
    outputs: &ComparisonOutputs,
) -> Result<Ended> {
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
    outputs: &ComparisonOutputs,
) -> Result<Ended> {
    let job = &state.job;
    let seed_rows = job.seed_rows(state.share().start as usize, &state.totals);
    let rows = job.rows(&seed_rows);
    let Outputs { out, plot } = &outputs.summary;
    let heading = if rows.is_empty() {
        outputs.summary.warn_unwritten("seed");
        heading
    } else {
        heading
            .then(|| save_table(out, rows.iter().map(|row| json!(row))))
            .then(|| save_table(&outputs.per_seed, seed_rows.iter().map(|row| json!(row))))
            .then(|| save_plot(plot, || Ok(figures::comparison(&rows))))
    };
    let json = || {
        Document::from(json!({ "points": rows }))
            .with_list("per_seed", seed_rows.iter().map(|row| json!(row)))
            .with(state.shard_fields(KIND))
    };
    session.report(heading, json, || table(job, &rows, &seed_rows))
}

fn table(job: &OptimizerComparison, rows: &[Row], seed_rows: &[SeedRow]) -> String {
    let header = |first: &str| {
        let names = job
            .optimizers
            .iter()
            .map(|optimizer| optimizer.name().to_owned());
        Vec::from_iter([first.to_owned()].into_iter().chain(names))
    };
    let marks = job.marks().len();
    let by_flights = |cell: &dyn Fn(&Row) -> String| {
        let line = |(mark, first): (usize, &Row)| {
            let cells = rows[mark..].iter().step_by(marks).map(cell);
            [grouped(first.flights)].into_iter().chain(cells).collect()
        };
        let lines = rows.iter().take(marks).enumerate().map(line);
        columns([header("flights")].into_iter().chain(lines))
    };
    let with_interval = |figures: [Option<f64>; 3], scale: f64, decimals: usize| {
        let [median, low, high] =
            figures.map(|figure| decimal(figure.map(|x| scale * x), decimals));
        match figures[1] {
            Some(_) => format!("{median} ({low} to {high})"),
            None => median,
        }
    };
    let landed = by_flights(&|row| {
        with_interval(
            [Some(row.median_landing_rate), row.ci95_low, row.ci95_high],
            100.0,
            2,
        )
    });
    let fitness = by_flights(&|row| {
        with_interval(
            [
                row.median_fitness,
                row.fitness_ci95_low,
                row.fitness_ci95_high,
            ],
            1.0,
            3,
        )
    });
    let seeds = seed_rows.chunks(marks * job.optimizers.len());
    let line = |of_seed: &[SeedRow]| {
        let cells = of_seed[marks - 1..].iter().step_by(marks).map(|last| {
            format!(
                "{:.2}, {}",
                100.0 * last.landing_rate,
                decimal(last.mean_fitness, 3)
            )
        });
        [of_seed[0].seed.to_string()]
            .into_iter()
            .chain(cells)
            .collect()
    };
    format!(
        "Per cent landed of {} unseen worlds: the median of {} seeds (95% interval, from six \
         seeds on)\n\n{landed}\n\nMean fitness, likewise\n\n{fitness}\n\nEach seed at the end: \
         per cent landed, and mean fitness\n\n{}",
        grouped(job.test_worlds),
        seeds.len(),
        columns([header("seed")].into_iter().chain(seeds.map(line)))
    )
}
