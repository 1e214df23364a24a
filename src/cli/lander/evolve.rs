//! `lander evolve`.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::breeding::Breeding;
use crate::cli::jobs::Resumable;
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad};
use crate::files;
use crate::gpu::block_on;
use crate::job::JobState;
use crate::lander::evolve::{DEFAULT_CHAMPION_WORLDS, Evolution, EvolutionPlan, OptimizerKind};
use crate::lander::pilot_file::pilot_text;
use crate::lander::{figures, genome};
use crate::numbers::{grouped, parse_count, percent_with_interval};
use crate::plot::Figure;
use crate::stats::wilson95;

const KIND: &str = "lander evolve checkpoint";

#[derive(clap::Args)]
pub(in crate::cli) struct Evolve {
    /// The total, resumed or not [default: 100, or 1,000 for networks]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    generations: Option<u64>,
    /// [default: ga, or es for networks]
    #[arg(long, ignore_case = true)]
    optimizer: Option<OptimizerKind>,
    #[command(flatten)]
    breeding: Breeding,
    /// Fresh worlds on which the champion is chosen [default: 10,000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    champion_worlds: Option<u64>,
    /// Write the champion
    #[arg(long, value_name = "PILOT.toml")]
    out: Option<PathBuf>,
    /// Write a row for each generation
    #[arg(long, value_name = "FILE.csv")]
    history: Option<PathBuf>,
    /// Draw fitness and landings by generation
    #[arg(long, value_name = "FILE.png|svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    resumable: Resumable,
}

impl Evolve {
    /// What the flags ask for; what they leave out is as in `saved`.
    fn plan(
        &self,
        session: &Session,
        saved: Option<&JobState<EvolutionPlan>>,
    ) -> Result<EvolutionPlan> {
        let earlier = saved.map(|saved| saved.job);
        let settings =
            self.breeding
                .settings(session, earlier.map(|plan| plan.settings), self.optimizer)?;
        let base = earlier.unwrap_or(EvolutionPlan {
            settings,
            generations: if settings.controller.is_law() {
                100
            } else {
                1000
            },
            champion_worlds: DEFAULT_CHAMPION_WORLDS,
        });
        let generations = self.generations.unwrap_or(base.generations);
        let done = saved.map_or(0, |saved| saved.left().start);
        if generations < done {
            return Err(bad!(
                "--generations is {generations}, but it is the total, and the checkpoint already \
                 has {done}"
            ));
        }
        Ok(EvolutionPlan {
            settings,
            generations,
            champion_worlds: self.champion_worlds.unwrap_or(base.champion_worlds),
        })
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        let state = self
            .resumable
            .state(KIND, None, |saved| self.plan(session, saved))?;
        self.breeding
            .check_flags_suit(&[state.job.settings.optimizer])?;
        let paths = Paths::default()
            .reading(&self.breeding.conditions.config)
            .writing(&self.out)
            .writing(&self.history)
            .plotting(&self.plot);
        paths.resuming(&self.resumable).check(session)?;
        let (mut runner, progress) =
            session.resume(&crate::lander::CHECK, state, &self.resumable, KIND)?;
        let mut work = || {
            while block_on(runner.advance(&mut |flights| progress.go_on(flights)))? {
                if let [before @ .., last] = &runner.state.totals.history[..] {
                    progress.say(format!(
                        "generation {}, best fitness {:.3}",
                        before.len(),
                        last.best_fitness
                    ));
                }
            }
            Ok(runner.state.is_finished())
        };
        let whole = work();
        let saved = runner.save();
        let plan = runner.state.job;
        let settings = plan.settings;

        // After Ctrl-C the champion is still chosen, but on no more worlds than take a moment.
        progress.say("choosing the champion".into());
        let evolution = &runner.state.totals;
        let mut flown = 0;
        let mut cut_short = false;
        let mut go_on = |flights| {
            flown += flights;
            cut_short |= !progress.go_on(0) && flown > 100_000;
            !cut_short
        };
        let choose =
            || block_on(evolution.champion(&mut runner.worker, plan.champion_worlds, &mut go_on));
        let (champion, whole) = match (whole.is_ok() && !evolution.history.is_empty())
            .then(choose)
            .transpose()
        {
            Ok(champion) => (champion, whole),
            Err(failure) => (None, Err(failure)),
        };
        let write_champion = || {
            let Some((path, champion)) = self.out.as_ref().zip(champion.as_ref()) else {
                return Ok(());
            };
            let made_by = format!(
                "{} --champion-worlds {}",
                settings.command(evolution.history.len()),
                champion.score.flights()
            );
            files::write(path, pilot_text(&champion.pilot, &made_by))
        };
        let heading =
            (progress.finish(settings.seed, &plan, whole.map(|whole| whole && !cut_short)))
                .then(|| saved)
                .then(write_champion)
                .then(|| save_table(&self.history, evolution.rows()))
                .then(|| {
                    save_plot(&self.plot, || {
                        Ok(Figure::of_charts(
                            "Evolution",
                            figures::history(&evolution.history),
                        ))
                    })
                });

        let json = || {
            let champion = champion.as_ref().map(|champion| {
                let pilot = &champion.pilot;
                json!({
                    "genes": pilot.genes,
                    "settings": pilot.controller.is_law().then(|| named_settings(&pilot.genes)),
                    "chosen_on": champion.score.report(),
                })
            });
            (Document::from(json!({ "first_landing_generation": evolution.first_landing() })))
                .with_list("generations", evolution.rows())
                .with(json!({ "champion": champion }))
        };
        let verdict = champion.as_ref().map_or(String::new(), |champion| {
            let score = champion.score;
            let worlds = champion.score.flights();
            let share =
                percent_with_interval(score.landing_rate(), wilson95(score.landed(), worlds));
            format!(
                "\nThe champion landed {share} of the {} fresh worlds that it was chosen on.",
                grouped(worlds)
            )
        });
        session.report(heading, json, || table(evolution) + &verdict)
    }
}

fn named_settings(genes: &[f64]) -> Map<String, Value> {
    let named = genome::GENES.iter().zip(genome::settings(genes));
    named
        .map(|(gene, value)| (gene.name.into(), value.into()))
        .collect()
}

fn table(evolution: &Evolution) -> String {
    let count = evolution.history.len();
    let shown = evolution
        .history
        .iter()
        .enumerate()
        .filter(|(n, _)| n % count.div_ceil(10) == 0 || n + 1 == count);
    let lines = shown.map(|(number, past)| {
        let landed = format!("{} of {}", grouped(past.landed), grouped(past.flights));
        row![
            number,
            format!("{:.3}", past.best_fitness),
            format!("{:.3}", past.mean_fitness),
            landed
        ]
    });
    let first = evolution
        .first_landing()
        .map_or("Nobody has landed yet.".into(), |n| {
            format!("The first landing came in generation {n}.")
        });
    format!(
        "{}\n\n{first}",
        columns(
            [row!["generation", "best fitness", "mean fitness", "landed"]]
                .into_iter()
                .chain(lines)
        )
    )
}
