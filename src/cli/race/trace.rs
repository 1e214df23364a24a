//! `race trace`.

use std::path::PathBuf;

use serde_json::json;

use super::flags::SettingFlags;
use crate::cli::paths::Paths;
use crate::cli::session::{Ended, Session, columns, decimal, row, save_plot};
use crate::error::Result;
use crate::job::Job;
use crate::numbers::{grouped, parse_count};
use crate::race::settings::RACERS;
use crate::race::sweep::RaceSweep;
use crate::race::{figures, trace};

#[derive(clap::Args)]
pub(in crate::cli) struct Trace {
    /// Which trial, counting from 0
    #[arg(long, value_name = "K", default_value = "0", value_parser = parse_count)]
    trial: u64,
    /// Draw both paths
    #[arg(long, value_name = "FILE.png|svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Trace {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let usual = RaceSweep {
            seed: 1,
            trials: 1,
            settings: Default::default(),
            ..Default::default()
        };
        let job = self.settings.over(usual, session, None, &[])?;
        job.check()?;
        Paths::default()
            .reading(&self.settings.config)
            .plotting(&self.plot)
            .check(session)?;
        let engine = session.engine_for(&crate::race::CHECK, None)?;
        crate::gpu::block_on(crate::race::batch::warm_up(&engine))?;
        let progress = session.progress(&engine, None, "steps");
        let trace = trace::Trace::of(&engine, &job.settings, job.seed, self.trial)?;
        let heading = progress.finish(job.seed, &job.settings, Ok(true));
        let heading = heading.then(|| {
            save_plot(&self.plot, || {
                Ok(figures::paths(&job.settings, &trace, self.trial))
            })
        });

        let outcome = trace.record.outcome_name();
        let json = || {
            let [tortoise, hare] = trace.paths.each_ref().map(|path| {
                json!({
                    "time_s": path.time_s,
                    "path": path.points.iter().map(|point| point.to_array()).collect::<Vec<_>>(),
                })
            });
            json!({ "trial": self.trial, "outcome": outcome, "hare": hare, "tortoise": tortoise })
        };
        let table = || {
            let line = |racer: usize| {
                let path = &trace.paths[racer];
                let end = path.at(f64::INFINITY).1;
                row![
                    RACERS[racer],
                    decimal(path.time_s, 3),
                    grouped(path.points.len() as u64 - 1),
                    format!("{end:.2}")
                ]
            };
            let rows = [row!["", "time (s)", "steps", "ends at"], line(1), line(0)];
            format!(
                "Trial {}: {}\n\n{}",
                self.trial,
                outcome.replace('_', " "),
                columns(rows)
            )
        };
        session.report(heading, json, table)
    }
}
