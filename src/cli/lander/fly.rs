//! `lander fly`.

use std::path::PathBuf;

use serde_json::json;

use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, within};
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::figures;
use crate::lander::flight::Flight;
use crate::lander::score::OUTCOMES;
use crate::lander::world::{Series, Use, Weather};
use crate::numbers::parse_count;

#[derive(clap::Args)]
pub(in crate::cli) struct Fly {
    /// A pilot's file [default: the shipped champion for the weather]
    #[arg(value_name = "PILOT.toml")]
    pilot: Option<PathBuf>,
    /// Which of `evaluate`'s worlds, counting from 0
    #[arg(long, value_name = "K", default_value = "0", value_parser = parse_count)]
    world: u64,
    #[arg(long, default_value = "fair", ignore_case = true)]
    weather: Weather,
    /// Write a row for each step
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Draw the flight
    #[arg(long, value_name = "FILE.png|svg")]
    plot: Option<PathBuf>,
}

impl Fly {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let genes = super::pilot_or_champion(&self.pilot, self.weather)?;
        within("world", self.world, 0..=MAX_FLIGHTS - 1)?;
        Paths::default()
            .reading(&self.pilot)
            .writing(&self.out)
            .plotting(&self.plot)
            .check(session)?;
        let series = Series {
            seed: session.seed(),
            weather: self.weather,
            purpose: Use::Evaluation,
        };
        let engine = session.engine_for(&crate::lander::CHECK, None)?;
        let flyer = Flyer::new(&engine)?;
        let progress = session.progress(&engine, None, "flights");
        let world = series.world(self.world);
        let flight = Flight::of(&flyer, series, &genes, self.world)?;
        let settings = json!({ "weather": self.weather, "world": self.world, "genes": genes });
        let heading = (progress.finish(series.seed, &settings, Ok(true)))
            .then(|| save_table(&self.out, flight.rows()))
            .then(|| save_plot(&self.plot, || Ok(figures::flight(&world, &flight))));

        let outcome = OUTCOMES[flight.outcome() as usize];
        let fitness = flight.score.fitness();
        let site = world.site;
        let json = || {
            json!({
                "ground": world.ground[..],
                "pad": { "x": site.pad_x, "y": site.pad_y },
                "outcome": outcome,
                "fitness": fitness,
                "trace": flight.rows().collect::<Vec<_>>(),
            })
        };
        let table = || {
            let names = [
                "t", "x", "y", "vx", "vy", "tilt", "throttle", "fuel", "wind",
            ];
            let shown = flight
                .rows()
                .enumerate()
                .filter(|(n, _)| n % 60 == 0 || n + 1 == flight.frames.len());
            let lines =
                shown.map(|(_, row)| names.map(|name| decimal(row[name].as_f64(), 2)).to_vec());
            let rows = columns([names.map(String::from).to_vec()].into_iter().chain(lines));
            let world = self.world;
            let outcome = outcome.replace('_', " ");
            format!(
                "World {world}: {outcome}, with a fitness of {fitness:.3}. The pad is at ({}, \
                 {:.2}).\n\n{rows}",
                site.pad_x, site.pad_y
            )
        };
        session.report(heading, json, table)
    }
}
