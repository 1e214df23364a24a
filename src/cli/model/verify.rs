//! `model verify`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::flags::ModelFlags;
use super::report::estimate_cells;
use crate::cli::session::{Ended, Session, joined, row, whole_columns};
use crate::engine::Engine;
use crate::error::{Error, Result, within};
use crate::gpu::adapters::{Adapters, first_that_works};
use crate::gpu::block_on;
use crate::gpu::choice::Choice;
use crate::model::CHECK;
use crate::model::compare::Comparing;
use crate::numbers::{grouped, parse_count, parse_number};

#[derive(clap::Args)]
pub(in crate::cli) struct Verify {
    #[command(flatten)]
    model: ModelFlags,
    /// The adapter to compare --device with, by its number or name [default: the next best]
    #[arg(long, value_name = "ADAPTER", default_value = "gpu")]
    #[arg(hide_default_value = true)]
    against: String,
    /// How many trials [default: 10,000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    trials: Option<u64>,
    /// The share of trials that may differ, since rounding can tip a model's choices
    #[arg(long, value_name = "SHARE", default_value = "0.01", value_parser = parse_number)]
    tolerance: f64,
}

impl Verify {
    /// Two different adapters, and what to call each.
    fn engines(&self, session: &Session) -> Result<[(Engine, String); 2]> {
        let choices = [session.device(), Choice::parse(&self.against)];
        let [first, second] = choices.map(|choice| CHECK.choice(choice));
        let (first, second) = (first?, second?);
        let adapters = Adapters::find();
        let open = |number: usize| {
            let engine = Engine::on(Arc::new(adapters.open(number)?));
            let info = &adapters.listed[number].info;
            let name = format!("adapter {number}, {}, by {}", engine.info(), info.backend);
            Ok((number, (engine, name)))
        };
        let mut others = adapters.candidates(&second, 0)?;
        let mut firsts = adapters.candidates(&first, 0)?;
        // One that is named as the second is not also the best for the first.
        firsts.sort_by_key(|&number| others == [number]);
        let (taken, first) = first_that_works(&firsts, open)?;
        others.retain(|&number| number != taken);
        if others.is_empty() {
            return Err(Error::Device(format!(
                "it needs two adapters, and has only {}.\n`fieldtrial devices` lists them. A \
                 software driver will do for one (Debian and Ubuntu: apt install \
                 mesa-vulkan-drivers libegl1 libgl1-mesa-dri).",
                first.1
            )));
        }
        Ok([first, first_that_works(&others, open)?.1])
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        within("tolerance", self.tolerance, 0.0..=1.0)?;
        let job = self.model.job(session, None, self.trials, &[])?;
        let [(first, first_name), (second, second_name)] = self.engines(session)?;
        let engines = [first, second];
        let mut comparing = block_on(Comparing::new(&engines, &job))?;
        let progress = session.progress(&engines[0], Some(job.trials), "trials");
        let is_whole = block_on(comparing.finish(&mut |trials| progress.go_on(trials)))?;
        let heading = progress.finish(job.seed, &job.settings_json(), Ok(is_whole));

        let found = &comparing.differences;
        let is_too_many = found.differing as f64 > self.tolerance * job.trials as f64;
        let summaries = comparing.summaries();
        let by_outcome = || job.model.outcomes.iter().zip(&found.by_outcome);
        let json = || {
            let outcomes = by_outcome().map(|(field, &count)| (&field.name, count));
            let more = json!({
                "differing_by_outcome": Value::from_iter(outcomes),
                "tolerance": self.tolerance,
                "devices": engines.each_ref().map(Engine::info),
                "outcomes": summaries.each_ref().map(|it| job.outcomes_json(it)),
            });
            joined([
                json!({ "passed": is_whole && !is_too_many }),
                json!(found),
                more,
            ])
        };
        let table = || {
            let lines = by_outcome().enumerate().map(|(number, (field, &count))| {
                let estimate = |side: usize| estimate_cells(&summaries[side].outcomes[number]);
                row![field.name, grouped(count), estimate(0)[0], estimate(1)[0]]
            });
            let header = row!["", "trials that differ", "on the first", "on the second"];
            let [a, b] = summaries.each_ref().map(|it| grouped(it.unfinished));
            let unfinished = row!["(unfinished)", grouped(found.finished_on_one), a, b];
            let rows = Vec::from_iter([header].into_iter().chain(lines).chain([unfinished]));
            let example = found.first_differing.first().map_or(String::new(), |trial| {
                format!("\n`model trace --trial {trial}` on each shows where the first of them part.")
            });
            format!(
                "first:  {first_name}\nsecond: {second_name}\n\n{}\n\n{}: {} of {} trials differ, \
                 and {}% may.{example}",
                whole_columns(&rows),
                if is_too_many { "FAILED" } else { "ok" },
                grouped(found.differing),
                grouped(found.trials),
                crate::plot::tick(100.0 * self.tolerance),
            )
        };
        let ended = session.report(heading, json, table)?;
        Ok(if is_too_many { Ended::Failed } else { ended })
    }
}
