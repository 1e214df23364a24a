//! `lander serve`: the ask-and-tell seam, for optimizers in other programs.

use std::io::BufRead;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::flags::{ConditionFlags, ControllerFlags};
use crate::cli::session::{Ended, Session};
use crate::error::{Error, Result, bad, find_name, within};
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::conditions::Choices;
use crate::lander::config::Config;
use crate::lander::crew::Crew;
use crate::lander::pilot::Controller;
use crate::lander::score::Score;
use crate::lander::world::{Series, Use};
use crate::numbers::parse_count;

#[derive(clap::Args)]
pub(in crate::cli) struct Serve {
    #[command(flatten)]
    controller: ControllerFlags,
    #[command(flatten)]
    conditions: ConditionFlags,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    genomes: Vec<Vec<f64>>,
    worlds: Option<serde_json::Number>,
    first_world: Option<serde_json::Number>,
    /// For this request alone.
    #[serde(default)]
    settings: Map<String, Value>,
}

impl Serve {
    /// A bad line is answered with `{"error": …}` and serving goes on, so that a long search
    /// survives it.
    pub fn run(self, session: &Session) -> Result<Ended> {
        let controller = self.controller.over(Controller::Law)?;
        let (seed, conditions) = self.conditions.chosen(session)?;
        let series = Series {
            seed,
            conditions,
            purpose: Use::Training,
        };
        let mut flyer = Flyer::new(&session.engine_for(&crate::lander::CHECK, None)?);
        let mut first_refusal = None;
        for (number, line) in (1u64..).zip(std::io::stdin().lock().split(b'\n')) {
            let line = line.map_err(|why| bad!("cannot read standard input: {why}"))?;
            if line.trim_ascii().is_empty() {
                continue;
            }
            let reply = match answer(&mut flyer, series, controller, &line)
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

fn answer(
    flyer: &mut Flyer,
    mut series: Series,
    controller: Controller,
    line: &[u8],
) -> Result<Value> {
    let request: Request = serde_json::from_slice(line).map_err(|why| bad!("{why}"))?;
    let pilots = within(
        "the number of genomes",
        request.genomes.len(),
        1..=controller.max_genomes(),
    )?;
    for (number, genes) in (1..).zip(&request.genomes) {
        controller
            .check(genes)
            .map_err(|error| error.at(format!("genome {number}")))?;
    }
    for key in request.settings.keys() {
        find_name("setting", key, Config::own_keys())?;
    }
    series.conditions = Choices::try_from(request.settings)?.over(series.conditions);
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
    let scores = flyer.scores(
        series,
        &Crew::of(controller, &request.genomes),
        first..first + worlds,
    )?;
    let (fitness, landed): (Vec<f64>, Vec<u64>) = scores
        .iter()
        .map(|score: &Score| (score.fitness(), score.landed()))
        .unzip();
    Ok(json!({ "fitness": fitness, "landed": landed }))
}
