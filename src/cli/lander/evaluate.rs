//! `lander evaluate`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::compare::Outputs;
use crate::cli::session::*;
use crate::error::{Result, bad, within};
use crate::files;
use crate::files::merge::Shards;
use crate::files::shard::Shard;
use crate::gpu::block_on;
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::fitness::Score;
use crate::lander::genome::{self, Genome};
use crate::lander::world::{Series, Use, Weather};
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

#[derive(Serialize, Deserialize)]
struct Job {
    seed: u64,
    weather: Weather,
    worlds: u64,
    genomes: Vec<Genome>,
    /// Whether the result lists each pilot.
    listed: bool,
}

impl Job {
    fn check(&self) -> Result<()> {
        let pilots = within("the number of genomes", self.genomes.len(), 1..=genome::MAX_PILOTS)?;
        within("worlds", self.worlds, 1..=MAX_FLIGHTS / pilots as u64)?;
        self.genomes.iter().try_for_each(|genes| genome::checked(genes).map(drop))
    }

    fn settings(&self) -> Value {
        json!({ "weather": self.weather, "worlds": self.worlds, "genes": self.genomes.first().filter(|_| !self.listed) })
    }
}

impl Evaluate {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let genomes = match &self.genomes {
            Some(path) => files::load_table(path, genome::parse_genomes)?,
            None => vec![super::pilot_or_champion(&self.pilot, self.weather)?],
        };
        let worlds = self.worlds;
        let job = Job { seed: session.seed(), weather: self.weather, worlds, genomes, listed: self.genomes.is_some() };
        job.check()?;
        Paths::default().reading(&self.pilot).reading(&self.genomes).writing(&self.out).check(session)?;
        let ours = self.shard.unwrap_or(Shard::WHOLE).range(worlds);
        let engine = session.engine_for(&crate::lander::CHECK, self.shard)?;
        let (mut flyer, mut scores) = (Flyer::new(&engine)?, vec![Score::default(); job.genomes.len()]);
        let progress = Progress::start(&engine, Some((ours.end - ours.start) * scores.len() as u64), "flights");
        let series = Series { seed: job.seed, weather: job.weather, purpose: Use::Evaluation };
        let whole =
            block_on(flyer.add_scores(series, &job.genomes, ours, &mut scores, &mut |flights| progress.go_on(flights)));
        report(session, progress.finish(job.seed, &job.settings(), whole), &job, &scores, &self.out, self.shard)
    }
}

pub(super) fn merge(session: &Session, shards: &Shards, outputs: &Outputs) -> Result<Ended> {
    if outputs.plot.is_some() {
        return Err(bad!("--plot is for the shards of a comparison, and these are of an evaluation"));
    }
    let job = shards.job(Job::check)?;
    let mut scores = vec![Score::default(); job.genomes.len()];
    shards.each(job.worlds, |worlds, more: Vec<Score>| {
        if more.len() != scores.len() || more.iter().any(|score| score.flights() != worlds.end - worlds.start) {
            return Err(bad!("its totals do not add up to its worlds"));
        }
        if let Some(place) = more.iter().position(|score| !score.is_possible()) {
            return Err(bad!("its pilot {} has a fitness or a count of steps that no flights can give", place + 1));
        }
        scores.iter_mut().zip(&more).for_each(|(score, more)| score.add(more));
        Ok(())
    })?;
    let heading = Heading::of_shards(shards, job.seed, &job.settings());
    report(session, heading, &job, &scores, &outputs.out, None)
}

fn report(
    session: &Session,
    heading: Heading,
    job: &Job,
    scores: &[Score],
    out: &Option<PathBuf>,
    shard: Option<Shard>,
) -> Result<Ended> {
    let total = Score::sum(scores);
    let numbered = || (1u64..).zip(scores);
    let heading =
        heading.then(|| save_table(out, numbered().map(|(n, score)| joined([json!({ "pilot": n }), score.report()]))));
    let json = || {
        let pilots = job.listed.then(|| Document::default().with_list("pilots", scores.iter().map(Score::report)));
        let shard_fields = shard.map(|shard| shard.fields(KIND, None, job, &scores));
        Document::from(total.report()).with(pilots.unwrap_or_default()).with(shard_fields.unwrap_or_default())
    };
    let table = || {
        let line = |name: String, score: &Score| {
            [row![name], score.outcomes.map(grouped).to_vec(), row![format!("{:.4}", score.fitness())]].concat()
        };
        let each = numbered().filter(|_| job.listed).map(|(n, score)| line(format!("pilot {n}"), score));
        let header = row!["", "landed", "crashed", "off the map", "timed out", "mean fitness"];
        format!(
            "Landed: {} of {} flights in {} weather.\n\n{}",
            percent_with_interval(total.landing_rate(), wilson95(total.landed(), total.flights())),
            grouped(total.flights()),
            job.weather.name(),
            columns([header].into_iter().chain(each).chain([line("all".into(), &total)])),
        )
    };
    session.report(heading, json, table)
}
