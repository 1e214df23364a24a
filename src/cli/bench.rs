//! `fieldtrial bench`.

use std::time::Duration;

use serde_json::json;

use super::session::{Ended, Session, columns, row};
use crate::bench::Benchmark;
use crate::bench::ceilings::Ceilings;
use crate::engine::Engine;
use crate::error::{Result, within};
use crate::numbers::{grouped, parse_number, rounded};

#[derive(clap::Args)]
pub(super) struct Bench {
    /// Measure only these, as race,lander
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "JOBS")]
    only: Vec<Benchmark>,
    /// How long to time each job for
    #[arg(long, default_value = "2", value_parser = parse_number)]
    seconds: f64,
}

fn figure(per_s: f64) -> String {
    if per_s < 1000.0 {
        rounded(per_s, 3).to_string()
    } else {
        grouped(rounded(per_s, 3) as u64)
    }
}

impl Bench {
    pub fn run(mut self, session: &Session) -> Result<Ended> {
        let span = Duration::from_secs_f64(within("seconds", self.seconds, 0.001..=3600.0)?);
        if self.only.is_empty() {
            self.only = Benchmark::usual().collect();
        }
        let engine = Engine::open(&session.flags.device)?;
        let progress = session.progress(&engine, Some(self.only.len() as u64), "jobs");
        let ceilings = Ceilings::measure(&engine)?;
        let mut speeds = Vec::new();
        let mut work = || {
            for job in &self.only {
                let speed = job.measure(&engine, ceilings, session.seed(), span, &|| {
                    progress.go_on(0)
                })?;
                if !progress.go_on(1) {
                    return Ok(false);
                }
                speeds.push(speed);
            }
            Ok(true)
        };
        let whole = work();
        let heading = progress.finish(session.seed(), &json!({ "seconds": self.seconds }), whole);
        let table = || {
            let limits = [
                row!["copying", figure(ceilings.copy_bytes_per_s), "bytes"],
                row![
                    "multiply-adds",
                    figure(ceilings.multiply_adds_per_s),
                    "operations"
                ],
                row![""],
            ];
            let jobs = speeds.iter().map(|speed| {
                let share = speed
                    .ceiling
                    .zip(speed.share)
                    .map(|(ceiling, share)| format!("{:.0}% of {ceiling}", 100.0 * share));
                row![
                    json!(speed.job).as_str().unwrap_or_default(),
                    figure(speed.per_s),
                    speed.unit,
                    share.unwrap_or_default()
                ]
            });
            columns([row!["", "a second"]].into_iter().chain(limits).chain(jobs))
        };
        session.report(
            heading,
            || json!({ "ceilings": ceilings, "jobs": speeds }),
            table,
        )
    }
}
