//! The result of a run or a sweep, fresh or merged.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad};
use crate::job::JobState;
use crate::job::grid::Grid;
use crate::numbers::{grouped, percent_with_interval};
use crate::race::column::{Column, WIN_RATE};
use crate::race::settings::RACERS;
use crate::race::sweep::RaceSweep;
use crate::race::tally::Tally;
use crate::race::times::Quantiles;
use crate::race::{Finishers, Settings, Summary, figures};

pub(super) const KINDS: [&str; 2] = ["race run shard", "race sweep shard"];

fn kind_of(job: &RaceSweep) -> &'static str {
    KINDS[usize::from(!job.vary.is_empty())]
}

#[derive(clap::Args)]
pub(super) struct Outputs {
    /// Write a table with a row for each point
    #[arg(long, value_name = "FILE.csv")]
    pub out: Option<PathBuf>,
    /// Draw a run's times, or a sweep's curve or heat map
    #[arg(long, value_name = "FILE.png|svg")]
    pub plot: Option<PathBuf>,
    /// The column that a sweep's plot shows [default: hare_win_rate]
    #[arg(long, value_name = "NAME", requires = "plot")]
    column: Option<String>,
    /// Write a row for each bin of a run's times, with its edges
    #[arg(long, value_name = "FILE.csv")]
    histogram: Option<PathBuf>,
    /// Draw the share of a run's racers that are still on the way, on a log scale
    #[arg(long, value_name = "FILE.png|svg")]
    survival: Option<PathBuf>,
    /// Also report the times by which these shares of the finishers are in, as 0.99,0.9999
    #[arg(long, value_name = "SHARES")]
    pub quantiles: Option<Quantiles>,
}

impl Outputs {
    fn column(&self) -> &str {
        self.column.as_deref().unwrap_or(WIN_RATE)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.out, &self.plot, &self.histogram, &self.survival]
            .into_iter()
            .flatten()
    }

    pub fn check(&self, job: &RaceSweep) -> Result<()> {
        if !job.vary.is_empty() && (self.histogram.is_some() || self.survival.is_some()) {
            return Err(bad!(
                "--histogram and --survival are for a run; a sweep keeps only each point's summary"
            ));
        }
        match (&self.plot, &self.column) {
            (Some(_), _) if !job.vary.is_empty() => Column::check(job, self.column()).map(drop),
            (_, Some(_)) => Err(bad!(
                "--column is for a sweep; a run's plot shows both racers' times"
            )),
            _ => Ok(()),
        }
    }

    pub fn paths(&self) -> Paths<'_> {
        Paths::default()
            .writing(&self.out)
            .plotting(&self.plot)
            .writing(&self.histogram)
            .plotting(&self.survival)
    }

    pub fn report(
        &self,
        session: &Session,
        heading: Heading,
        state: &JobState<RaceSweep>,
    ) -> Result<Ended> {
        let JobState {
            job, shard, totals, ..
        } = state;
        // A sweep that was stopped shows only its finished points.
        let points = || {
            totals
                .summaries(job)
                .filter(|(_, summary)| summary.trials == job.trials || job.vary.is_empty())
        };
        let rows = || points().map(|(number, summary)| Value::Object(job.row(number, &summary)));
        let tally = totals.tally();
        let figure = || match job.vary.is_empty() {
            true => Ok(figures::histograms(&job.settings, &tally)),
            false => Column::of_sweep(job, points(), self.column())?.figure(),
        };
        let heading = match points().next() {
            Some(_) => heading
                .then(|| save_table(&self.out, rows()))
                .then(|| save_plot(&self.plot, figure))
                .then(|| save_table(&self.histogram, bins(&job.settings, &tally).into_iter()))
                .then(|| {
                    save_plot(&self.survival, || {
                        Ok(figures::survival(&job.settings, &tally))
                    })
                }),
            None => {
                for path in self.files() {
                    log::warn!(
                        "no point was finished, so {} was not written",
                        path.display()
                    );
                }
                heading
            }
        };
        let note = shard.map_or(String::new(), |shard| {
            format!("Shard {shard}; `race merge` needs its --json.\n")
        });
        let shard_fields = || state.shard_fields(kind_of(job));
        if job.vary.is_empty() {
            let summary = job.summary(0, &tally);
            let json = || Document::from(json!(summary)).with(shard_fields());
            return session.report(heading, json, || note + &run_table(&summary));
        }
        let grid = json!({ "trials": job.trials, "vary": job.vary });
        let json = || {
            Document::from(grid)
                .with_list("points", rows())
                .with(shard_fields())
        };
        session.report(heading, json, || note + &sweep_table(job, points()))
    }
}

fn bins(settings: &Settings, tally: &Tally) -> Vec<Value> {
    let mut rows = Vec::new();
    for racer in [1, 0] {
        for ([from_s, to_s], count) in tally.times_of(settings, racer).histogram() {
            rows.push(
                json!({ "racer": RACERS[racer], "from_s": from_s, "to_s": to_s, "count": count }),
            );
        }
    }
    rows
}

/// Nothing, unless some were asked for.
fn quantile_table(Summary { hare, tortoise, .. }: &Summary) -> String {
    if hare.quantiles_s.is_empty() {
        return String::new();
    }
    let both = hare.quantiles_s.iter().zip(tortoise.quantiles_s.values());
    let lines = both.map(|((share, &hare_s), &tortoise_s)| {
        row![share, decimal(hare_s, 2), decimal(tortoise_s, 2)]
    });
    let header = row!["quantile", "hare (s)", "tortoise (s)"];
    whole_columns(&Vec::from_iter([header].into_iter().chain(lines))) + "\n\n"
}

fn run_table(summary: &Summary) -> String {
    let &Summary {
        trials,
        hare_wins,
        tortoise_wins,
        ties,
        undecided,
        ref hare,
        ref tortoise,
        ..
    } = summary;
    let share = summary.hare_win_rate.map_or("-".into(), |share| {
        percent_with_interval(share, summary.wilson95)
    });
    let times = |name: &str, racer: &Finishers, wins| {
        let [p05, median, p95] =
            [racer.p05_s, racer.median_s, racer.p95_s].map(|time| decimal(time, 2));
        row![
            name,
            grouped(wins),
            grouped(racer.unfinished),
            p05,
            median,
            p95,
            decimal(racer.mean_s, 2),
            decimal(racer.sd_s, 2),
            format!("{:.3}", racer.far_field_speed)
        ]
    };
    let header = row![
        "",
        "wins",
        "unfinished",
        "5% (s)",
        "median (s)",
        "95% (s)",
        "mean (s)",
        "sd (s)",
        "far-field speed*"
    ];
    format!(
        "The hare wins {share} of {} trials.\n\n{}\n\n{}ties: {}, undecided: {}\n* an estimate \
         that holds far from the goal",
        grouped(trials),
        columns([
            header,
            times("hare", hare, hare_wins),
            times("tortoise", tortoise, tortoise_wins)
        ]),
        quantile_table(summary),
        grouped(ties),
        grouped(undecided),
    )
}

fn sweep_table(job: &RaceSweep, points: impl Iterator<Item = (usize, Summary)>) -> String {
    let names = job.vary.iter().map(|axis| axis.setting.name.to_owned());
    let header = names
        .chain(row![
            "hare wins",
            "95% interval",
            "hare median (s)",
            "tortoise median (s)"
        ])
        .collect();
    let line = |(number, summary): (usize, Summary)| {
        let values = job
            .vary
            .iter()
            .map(|axis| axis.setting.get(&job.point(number)).to_string());
        let [low, high] = summary.wilson95;
        let medians =
            [summary.hare.median_s, summary.tortoise.median_s].map(|time| decimal(time, 2));
        values
            .chain(row![
                decimal(summary.hare_win_rate, 4),
                format!("{low:.4} to {high:.4}")
            ])
            .chain(medians)
            .collect()
    };
    format!(
        "{} trials at each point\n\n{}",
        grouped(job.trials),
        columns([header].into_iter().chain(points.map(line)))
    )
}
