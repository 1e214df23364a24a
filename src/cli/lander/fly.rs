//! `lander fly`.

use std::path::PathBuf;

use serde_json::json;

use super::flags::{ConditionFlags, PilotFlags};
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, within};
use crate::gpu::block_on;
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::ending::Cause;
use crate::lander::figures;
use crate::lander::flight::Flight;
use crate::lander::score::OUTCOMES;
use crate::lander::task::DT_S;
use crate::lander::world::Series;
use crate::numbers::parse_count;

#[derive(clap::Args)]
pub(in crate::cli) struct Fly {
    #[command(flatten)]
    pilot: PilotFlags,
    /// Which of `evaluate`'s worlds, counting from 0
    #[arg(long, value_name = "K", default_value = "0", value_parser = parse_count)]
    world: u64,
    /// Write a row for each step
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Draw the flight
    #[arg(long, value_name = "FILE.png|svg")]
    plot: Option<PathBuf>,
    /// Watch it in the window
    #[cfg(feature = "app")]
    #[arg(long, conflicts_with_all = ["out", "plot", "json"])]
    window: bool,
    #[command(flatten)]
    conditions: ConditionFlags,
}

impl Fly {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let (seed, conditions) = self.conditions.chosen(session)?;
        let pilot = self.pilot.load(&self.conditions, conditions.weather)?;
        within("world", self.world, 0..=MAX_FLIGHTS - 1)?;
        Paths::default()
            .reading(&self.pilot.pilot)
            .reading(&self.conditions.config)
            .writing(&self.out)
            .plotting(&self.plot)
            .check(session)?;
        let series = Series::unseen(seed, conditions);
        #[cfg(feature = "app")]
        if self.window {
            let name = self
                .pilot
                .pilot
                .map_or("Our champion".into(), |path| path.display().to_string());
            let opening = crate::opening::Opening::Lander(crate::opening::LanderOpening {
                pilot: Some((name, pilot)),
                conditions: Some(conditions),
                seed: None,
                world: Some(self.world),
                ..Default::default()
            });
            return crate::app::run(&session.device(), Some(seed), opening, None)
                .map(|()| Ended::Whole);
        }
        let engine = session.engine_for(&crate::lander::CHECK, None)?;
        let mut flyer = block_on(Flyer::warmed_up(&engine, series, &(&pilot).into()))?;
        let progress = session.progress(&engine, None, "flights");
        let world = series.world(self.world);
        let flight = Flight::of(&mut flyer, series, &pilot, self.world)?;
        let settings = joined([
            json!(conditions),
            json!({ "world": self.world }),
            json!(pilot),
        ]);
        let heading = (progress.finish(series.seed, &settings, Ok(true)))
            .then(|| save_table(&self.out, flight.rows()))
            .then(|| {
                save_plot(&self.plot, || {
                    Ok(figures::flight(series.task(), &world, &flight))
                })
            });

        let outcome = OUTCOMES[flight.ending.outcome as usize];
        let fitness = flight.ending.fitness();
        let cause = flight.ending.cause(series.task());
        let site = world.site;
        let json = || {
            json!({
                "ground": world.ground[..],
                "pad": { "x": site.pad_x, "y": site.pad_y },
                "gravity": world.forces.gravity,
                "thrust": world.forces.thrust_per_burn * DT_S,
                "outcome": outcome,
                "cause": cause.map(Cause::name),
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
            let why = cause.map_or(String::new(), |cause| format!(" ({})", cause.in_words()));
            let outcome = outcome.replace('_', " ") + &why;
            format!(
                "World {world}: {outcome}, with a fitness of {fitness:.3}. The pad is at ({}, \
                 {:.2}), in {}.\n\n{rows}",
                site.pad_x,
                site.pad_y,
                conditions.in_words()
            )
        };
        session.report(heading, json, table)
    }
}
