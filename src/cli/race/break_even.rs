//! `race break-even`.

use std::path::PathBuf;

use serde_json::json;

use super::flags::SettingFlags;
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad};
use crate::numbers::{grouped, parse_count, rounded};
use crate::race::break_even::{Crossing, Span, search};
use crate::race::figures;
use crate::race::sweep::{Axis, RaceSweep};

#[derive(clap::Args)]
pub(in crate::cli) struct BreakEven {
    /// The setting to solve for, and where to look, as hare-error=60:100
    #[arg(long, value_name = "SETTING=FROM:TO")]
    vary: Span,
    /// Solve at each value of another setting, as hare-rate=1:6:0.5
    #[arg(long, value_name = "SETTING=VALUES")]
    along: Option<Axis>,
    /// Trials at each value that is tried [default: 100,000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    trials: Option<u64>,
    /// Write the boundary as a table
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Draw the boundary
    #[arg(long, value_name = "FILE.png|svg", requires = "along")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl BreakEven {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let Self {
            vary: span, along, ..
        } = &self;
        let varied: Vec<_> = along
            .iter()
            .map(|axis| axis.setting)
            .chain([span.setting])
            .collect();
        let usual = RaceSweep {
            seed: 1,
            trials: 100_000,
            settings: Default::default(),
            vary: along.iter().cloned().collect(),
            ..Default::default()
        };
        let job = self.settings.over(usual, session, self.trials, &varied)?;
        span.check(&job)?;
        Paths::default()
            .reading(&self.settings.config)
            .writing(&self.out)
            .plotting(&self.plot)
            .check(session)?;
        let engine = session.engine_for(&crate::race::CHECK, None)?;
        crate::gpu::block_on(crate::race::batch::warm_up(&engine))?;
        let progress = session.progress(&engine, None, "trials");
        let (crossings, whole) = search(&engine, &job, span, |trials| progress.go_on(trials));
        let is_whole = matches!(whole, Ok(true));
        let heading = progress.finish(job.seed, &job.settings, whole);
        let [from, to] = span.ends;
        let name = span.setting.name;
        if is_whole && crossings.iter().all(|crossing| crossing.value.is_none()) {
            let [least, most] = crate::plot::extent(
                crossings
                    .iter()
                    .flat_map(|crossing| crossing.hare_win_rates),
            );
            return Err(bad!(
                "{name}={from}:{to} holds no crossing: the hare's share there is {least:.4} to \
                 {most:.4}, never 0.5"
            ));
        }

        let place = |n: usize| {
            along.as_ref().map_or(
                json!({}),
                |axis| json!({ axis.setting.name.replace('-', "_"): axis.values[n] }),
            )
        };
        let flat = crossings
            .iter()
            .enumerate()
            .map(|(n, Crossing { value, ci95, .. })| {
                joined([
                    place(n),
                    json!({ "setting": name, "value": value, "ci95": ci95 }),
                ])
            });
        let heading = heading.then(|| save_table(&self.out, flat));
        let about = json!({ "setting": name, "range": span.ends, "trials": job.trials });
        let intro = format!("The hare wins half of {} trials at", grouped(job.trials));
        let Some(axis) = along else {
            let crossing = crossings.first().cloned().unwrap_or_default();
            let [value, interval] = in_words(&crossing);
            let again: String = crossing
                .other_crossings
                .iter()
                .map(|x| format!("\nand again near {}", rounded(*x, 3)))
                .collect();
            let table = || format!("{intro} {name} = {value} (95% interval {interval}){again}");
            return session.report(heading, || joined([about, json!(crossing)]), table);
        };
        let heading = heading.then(|| {
            save_plot(&self.plot, || {
                Ok(figures::boundary(span.setting, axis, &crossings))
            })
        });
        let points = crossings
            .iter()
            .enumerate()
            .map(|(n, crossing)| joined([place(n), json!(crossing)]));
        let json = || {
            Document::from(about)
                .with(json!({ "along": axis.setting.name }))
                .with_list("boundary", points)
        };
        let lines = axis
            .values
            .iter()
            .zip(&crossings)
            .map(|(at, crossing)| [row![at], in_words(crossing).to_vec()].concat());
        let header = row![axis.setting.name, name, "95% interval"];
        session.report(heading, json, || {
            format!("{intro}:\n\n{}", columns([header].into_iter().chain(lines)))
        })
    }
}

fn in_words(crossing: &Crossing) -> [String; 2] {
    let words = |value: Option<f64>| {
        value.map_or("outside the range".into(), |value| {
            rounded(value, 5).to_string()
        })
    };
    let [low, high] = crossing.ci95.map(words);
    [
        words(crossing.value),
        if crossing.value.is_some() {
            format!("{low} to {high}")
        } else {
            "-".into()
        },
    ]
}
