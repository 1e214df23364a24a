//! `lander serve`: the ask-and-tell seam, for optimizers in other programs.

use std::io::BufRead;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::cli::session::{Ended, Session};
use crate::error::{Error, Result, bad, within};
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::genome::{Genome, MAX_PILOTS, checked};
use crate::lander::score::Score;
use crate::lander::world::{Series, Use, Weather};
use crate::numbers::parse_count;

#[derive(clap::Args)]
pub(in crate::cli) struct Serve {
    #[arg(long, default_value = "fair", ignore_case = true)]
    weather: Weather,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    genomes: Vec<Vec<f64>>,
    worlds: Option<serde_json::Number>,
    first_world: Option<serde_json::Number>,
}

impl Serve {
    /// A bad line is answered with `{"error": …}` and serving goes on, so that a long search
    /// survives it.
    pub fn run(self, session: &Session) -> Result<Ended> {
        let series = Series {
            seed: session.seed(),
            weather: self.weather,
            purpose: Use::Training,
        };
        let mut flyer = Flyer::new(&session.engine_for(&crate::lander::CHECK, None)?)?;
        let mut first_refusal = None;
        for (number, line) in (1u64..).zip(std::io::stdin().lock().split(b'\n')) {
            let line = line.map_err(|why| bad!("cannot read standard input: {why}"))?;
            if line.trim_ascii().is_empty() {
                continue;
            }
            let reply = match answer(&mut flyer, series, &line)
                .map_err(|error| error.at(format!("line {number}")))
            {
                Err(Error::Input(why)) => {
                    first_refusal.get_or_insert(Error::Input(why.clone()));
                    json!({ "error": why })
                }
                answered => answered?,
            };
            session.print_line(&reply.to_string())?;
        }
        first_refusal.map_or(Ok(Ended::Whole), Err)
    }
}

fn answer(flyer: &mut Flyer, series: Series, line: &[u8]) -> Result<Value> {
    let request: Request = serde_json::from_slice(line).map_err(|why| bad!("{why}"))?;
    let pilots = within(
        "the number of genomes",
        request.genomes.len(),
        1..=MAX_PILOTS,
    )?;
    let genome = |(n, genes): (usize, &Vec<f64>)| {
        checked(genes).map_err(|error| error.at(format!("genome {}", n + 1)))
    };
    let genomes: Vec<Genome> = request
        .genomes
        .iter()
        .enumerate()
        .map(genome)
        .collect::<Result<_>>()?;
    let count = |name: &str,
                 number: Option<serde_json::Number>,
                 range: std::ops::RangeInclusive<u64>| match number {
        Some(number) => within(
            name,
            parse_count(&number.to_string()).map_err(|error| error.at(name))?,
            range,
        ),
        None => Ok(*range.start()),
    };
    let first = count(
        "first_world",
        request.first_world,
        0..=u64::MAX - MAX_FLIGHTS,
    )?;
    let worlds = count("worlds", request.worlds, 1..=MAX_FLIGHTS / pilots as u64)?;
    let scores = flyer.scores(series, &genomes, first..first + worlds)?;
    let (fitness, landed): (Vec<f64>, Vec<u64>) = scores
        .iter()
        .map(|score: &Score| (score.fitness(), score.landed()))
        .unzip();
    Ok(json!({ "fitness": fitness, "landed": landed }))
}
