//! The lander: evolution tunes a rocket's autopilot to cross a ridge and land. See
//! `docs/lander.md`.

pub(crate) mod batch;
mod check;
pub(crate) mod compare;
pub(crate) mod conditions;
pub(crate) mod config;
pub(crate) mod crew;
pub(crate) mod ending;
pub(crate) mod episode;
pub(crate) mod evaluation;
pub(crate) mod evolve;
pub(crate) mod figures;
pub(crate) mod fitness;
pub(crate) mod flight;
pub(crate) mod flight_set;
pub(crate) mod genome;
pub(crate) mod genome_table;
pub(crate) mod gpu;
mod law;
pub(crate) mod network;
pub(crate) mod physics;
#[cfg(feature = "python")]
pub(crate) mod picture;
pub(crate) mod pilot;
pub(crate) mod pilot_file;
mod samples;
pub(crate) mod score;
pub(crate) mod senses;
pub(crate) mod stick;
pub(crate) mod sweep;
pub(crate) mod task;
#[cfg(test)]
mod tests;
pub(crate) mod twin;
pub(crate) mod world;

pub(crate) use check::CHECK;
pub use conditions::Weather;

use crate::error::within;
use crate::{Engine, Error};

/// How one pilot did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Flights that landed.
    pub landed: u64,
    /// Their share of all flights.
    pub landing_rate: f64,
    /// That share's 95% Wilson interval.
    pub wilson95: [f64; 2],
    /// From 0 to 2; any landing scores over 1.
    pub mean_fitness: f64,
    /// Steps of 1/60 s, over all flights.
    pub flight_steps: u64,
}

/// The 15 genes of the shipped pilot for a weather.
pub fn champion(weather: Weather) -> Vec<f64> {
    pilot_file::champion(pilot::ControllerKind::Law, weather).genes
}

/// Flies a pilot, given as 15 genes from 0 to 1, in evaluation worlds 0 to `worlds` − 1 of `seed`.
pub fn evaluate(
    engine: &Engine,
    genes: &[f64],
    weather: Weather,
    seed: u64,
    worlds: u64,
) -> Result<Evaluation, Error> {
    let law = pilot::Controller::Law;
    law.check(genes)?;
    let worlds = within("worlds", worlds, 1..=batch::MAX_FLIGHTS)?;
    let series = world::Series::unseen(seed, weather);
    let crew = crew::Crew::of(law, &[genes.to_vec()]);
    let score = batch::Flyer::new(&CHECK.trusted(engine)?).scores(series, &crew, 0..worlds)?[0];
    Ok(Evaluation {
        landed: score.landed(),
        landing_rate: score.landing_rate(),
        wilson95: crate::stats::wilson95(score.landed(), worlds),
        mean_fitness: score.fitness(),
        flight_steps: score.steps,
    })
}
