//! The result of a model's run or sweep, fresh or merged.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad};
use crate::job::JobState;
use crate::model::fields::Field;
use crate::model::figures::{self, Quantity};
use crate::model::summary::{Figures, Summary, left_out};
use crate::model::sweep::ModelSweep;
use crate::model::tally::{Bin, Tally, Total};
use crate::numbers::{counted, grouped, significant, with_interval};

pub(super) const KINDS: [&str; 2] = ["model run shard", "model sweep shard"];

#[derive(clap::Args)]
pub(super) struct Outputs {
    /// Write a table with a row for each point
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Draw a run's histograms, or a sweep's curves or heat maps
    #[arg(long, value_name = "FILE.png|svg")]
    plot: Option<PathBuf>,
    /// The outcome or the column that a sweep's plot shows [default: every outcome]
    #[arg(long, value_name = "NAME", requires = "plot")]
    column: Option<String>,
    /// Write a row for each bin of a run's outcomes, with its edges
    #[arg(long, value_name = "FILE.csv")]
    histogram: Option<PathBuf>,
}

impl Outputs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.out, &self.plot, &self.histogram]
            .into_iter()
            .flatten()
    }

    pub fn paths(&self) -> Paths<'_> {
        let tables = self.out.iter().chain(&self.histogram);
        Paths::default().writing(tables).plotting(&self.plot)
    }

    fn quantity(&self, job: &ModelSweep) -> Result<Option<Quantity>> {
        let named = self.column.as_ref().map(|name| Quantity::named(job, name));
        named.transpose()
    }

    pub fn check(&self, job: &ModelSweep) -> Result<()> {
        match job.vary.is_empty() {
            true if self.column.is_some() => Err(bad!(
                "--column is for a sweep; a run's plot shows a histogram of each outcome"
            )),
            false if self.histogram.is_some() => Err(bad!(
                "--histogram is for a run; a sweep keeps only each point's summary"
            )),
            false if self.plot.is_some() => {
                self.quantity(job)?;
                figures::check_sweep_can_be_drawn(job)
            }
            _ => Ok(()),
        }
    }

    pub fn report(
        &self,
        session: &Session,
        mut heading: Heading,
        state: &JobState<ModelSweep>,
    ) -> Result<Ended> {
        let JobState { job, totals, .. } = state;
        let is_a_run = job.vary.is_empty();
        // A sweep that was stopped shows only its finished points.
        let is_shown = |(_, summary): &(usize, Summary)| is_a_run || summary.trials == job.trials;
        let points = || totals.summaries(job).filter(is_shown);
        let rows = || points().map(|(number, summary)| Value::Object(job.row(number, &summary)));
        let mut tally = Tally::empty(&job.model.outcomes);
        tally.add(&totals.tally());
        let figure = || match is_a_run {
            true => Ok(figures::histograms(job, &tally)),
            false => Ok(figures::sweep(
                job,
                &Vec::from_iter(points()),
                self.quantity(job)?,
            )),
        };
        let heading = if points().next().is_some() {
            heading
                .then(|| save_table(&self.out, rows()))
                .then(|| save_plot(&self.plot, figure))
                .then(|| save_table(&self.histogram, bins(&job.model.outcomes, &tally)))
        } else {
            heading.take_bad_input()?;
            for path in self.files() {
                log::warn!(
                    "nothing was finished, so {} was not written",
                    path.display()
                );
            }
            heading
        };
        let note = state.shard.map_or(String::new(), |shard| {
            format!("Shard {shard}; `model merge` needs its --json.\n")
        });
        let shard_fields = || state.shard_fields(KINDS[usize::from(!is_a_run)]);
        if is_a_run {
            let summary = Summary::of(&tally);
            let json = || {
                let fields = json!({
                    "trials": summary.trials,
                    "unfinished": summary.unfinished,
                    "max_steps": job.max_steps,
                    "outcomes": job.outcomes_json(&summary),
                });
                Document::from(fields).with(shard_fields())
            };
            return session.report(heading, json, || note + &run_table(job, &summary));
        }
        let json = || {
            let grid =
                json!({ "trials": job.trials, "max_steps": job.max_steps, "vary": job.vary });
            Document::from(grid)
                .with_list("points", rows())
                .with(shard_fields())
        };
        session.report(heading, json, || note + &sweep_table(job, points))
    }
}

fn bins(fields: &[Field], tally: &Tally) -> impl Iterator<Item = Value> {
    let of_outcome = |(field, total): (&Field, &Total)| {
        let bins = match total {
            &Total::Count(count) => Vec::from([(0.0, tally.finished() - count), (1.0, count)].map(
                |(value, count)| Bin {
                    edges: [value; 2],
                    count,
                },
            )),
            Total::Values(values) => values.bins(),
        };
        let name = field.name.clone();
        bins.into_iter().map(move |Bin { edges, count }| {
            json!({ "outcome": name, "from": edges[0], "to": edges[1], "count": count })
        })
    };
    fields.iter().zip(&tally.outcomes).flat_map(of_outcome)
}

/// The estimate, and its interval.
pub(super) fn estimate_cells(figures: &Figures) -> Vec<String> {
    let (scale, unit) = match figures {
        Figures::Share(_) => (100.0, "%"),
        Figures::Spread(_) => (1.0, ""),
    };
    match figures.estimate() {
        (Some(value), Some(ends)) => {
            let [value, low, high] = with_interval(scale * value, ends.map(|end| scale * end));
            row![value + unit, format!("{low}{unit} to {high}{unit}")]
        }
        (value, _) => row![value.map_or("-".into(), |it| significant(it, 7)), "-"],
    }
}

/// A line for each kind, after a line break.
fn what_is_left_out(job: &ModelSweep, summaries: impl Iterator<Item = Summary>) -> String {
    let (unfinished, not_finite) = left_out(summaries);
    let mut notes = String::new();
    if unfinished > 0 {
        notes += &format!(
            "\nLeft out: {} still going after {} (--max-steps).",
            counted(unfinished, "trial"),
            counted(job.max_steps, "step")
        );
    }
    for (Field { name, .. }, count) in job.model.outcomes.iter().zip(not_finite) {
        if count > 0 {
            let trials = counted(count, "trial");
            notes += &format!("\nLeft out of {name}: {trials} in which it is not finite.");
        }
    }
    notes
}

fn run_table(job: &ModelSweep, summary: &Summary) -> String {
    let mut shares = vec![row!["", "rate", "95% interval", "count"]];
    let mut numbers = vec![row![
        "",
        "mean",
        "95% interval",
        "sd",
        "min",
        "5%",
        "median",
        "95%",
        "max"
    ]];
    let mut notes = what_is_left_out(job, [summary.clone()].into_iter());
    for (Field { name, .. }, figures) in job.model.outcomes.iter().zip(&summary.outcomes) {
        let line = [row![name], estimate_cells(figures)].concat();
        match figures {
            Figures::Share(share) => shares.push([line, row![grouped(share.count)]].concat()),
            Figures::Spread(it) => {
                let sd = it.sd.map_or("-".into(), |sd| significant(sd, 4));
                numbers.push([line, row![sd], it.places().into()].concat());
                if it.is_blurred() {
                    notes += &format!(
                        "\n{name}'s percentiles are within 0.1%, which is coarse beside its spread. \
                         For finer ones, subtract a round figure in `finish`."
                    );
                }
            }
        }
    }
    let tables = [shares, numbers].into_iter().filter(|rows| rows.len() > 1);
    let tables: String = tables
        .map(|rows| format!("\n\n{}", whole_columns(&rows)))
        .collect();
    let gap = if notes.is_empty() { "" } else { "\n" };
    format!("{}{tables}{gap}{notes}", counted(summary.trials, "trial"))
}

fn sweep_table<P: Iterator<Item = (usize, Summary)>>(
    job: &ModelSweep,
    points: impl Fn() -> P,
) -> String {
    let notes = what_is_left_out(job, points().map(|(_, summary)| summary));
    let gap = if notes.is_empty() { "" } else { "\n" };
    let fields = &job.model.outcomes;
    // Intervals would make a wider table than a terminal has room for.
    let cells_each = if fields.len() <= 2 { 2 } else { 1 };
    let settings = job.vary.iter().map(|axis| axis.setting.clone());
    let outcomes = fields.iter().flat_map(|field| {
        row![field.name, "95% interval"]
            .into_iter()
            .take(cells_each)
    });
    let header = settings.chain(outcomes).chain(row!["unfinished"]).collect();
    let line = |(number, summary): (usize, Summary)| {
        let place = job.place(number).into_iter().map(|it| significant(it, 10));
        let outcomes = summary.outcomes.iter();
        let estimates = outcomes.flat_map(|it| estimate_cells(it).into_iter().take(cells_each));
        place
            .chain(estimates)
            .chain([grouped(summary.unfinished)])
            .collect()
    };
    format!(
        "{} at each point; each outcome's rate or mean\n\n{}{gap}{notes}",
        counted(job.trials, "trial"),
        columns([header].into_iter().chain(points().map(line)))
    )
}
