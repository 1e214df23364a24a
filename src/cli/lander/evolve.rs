//! `lander evolve`.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use crate::cli::jobs::Resumable;
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Result, bad};
use crate::files;
use crate::gpu::block_on;
use crate::job::JobState;
use crate::lander::evolve::{
    DEFAULT_CHAMPION_WORLDS, Evolution, EvolutionPlan, OptimizerKind, Settings,
};
use crate::lander::world::Weather;
use crate::lander::{figures, genome};
use crate::numbers::{grouped, parse_count, parse_number, percent_with_interval};
use crate::plot::Figure;
use crate::stats::wilson95;

const KIND: &str = "lander evolve checkpoint";

/// The settings that `evolve` and `compare` share.
#[derive(clap::Args)]
pub(super) struct Breeding {
    /// [default: fair]
    #[arg(long, ignore_case = true)]
    weather: Option<Weather>,
    /// Pilots in a generation [default: 15]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    population: Option<u64>,
    /// New worlds that each generation flies [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    worlds: Option<u64>,
    /// ga: the furthest that a mutation moves a gene [default: 0.25]
    #[arg(long, value_name = "X", value_parser = parse_number)]
    mutation: Option<f64>,
    /// ga: how many of the best carry over [default: 4]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    elites: Option<u64>,
    /// ga: how many pilots compete to be a parent [default: 3]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    tournament: Option<u64>,
    /// cmaes: the spread of the first generation [default: 0.25]
    #[arg(long, value_name = "X", value_parser = parse_number)]
    sigma: Option<f64>,
    /// Added to a landing's fitness when pilots are ranked, to put safety before style [default: 0]
    #[arg(long, value_name = "X", value_parser = parse_number)]
    landing_bonus: Option<f64>,
}

impl Breeding {
    pub fn over(&self, base: Settings) -> Settings {
        let count = |flag: Option<u64>, base: usize| {
            flag.map_or(base, |count| count.try_into().unwrap_or(usize::MAX))
        };
        let population = count(self.population, base.population);
        Settings {
            weather: self.weather.unwrap_or(base.weather),
            population,
            worlds: self.worlds.unwrap_or(base.worlds),
            mutation: self.mutation.unwrap_or(base.mutation),
            elites: count(self.elites, base.elites.min(population.saturating_sub(1))),
            tournament: count(self.tournament, base.tournament.min(population)),
            sigma: self.sigma.unwrap_or(base.sigma),
            landing_bonus: self.landing_bonus.unwrap_or(base.landing_bonus),
            ..base
        }
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Evolve {
    /// The total, resumed or not [default: 100]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    generations: Option<u64>,
    /// [default: ga]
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
        let usual = EvolutionPlan {
            settings: Settings::default(),
            generations: 100,
            champion_worlds: DEFAULT_CHAMPION_WORLDS,
        };
        let base = saved.map_or(usual, |saved| saved.job);
        let settings = Settings {
            seed: session.flags.seed.unwrap_or(base.settings.seed),
            optimizer: self.optimizer.unwrap_or(base.settings.optimizer),
            ..self.breeding.over(base.settings)
        };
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

    /// Refuses a flag that the optimizer would ignore.
    fn check_flags_suit(&self, optimizer: OptimizerKind) -> Result<()> {
        let Breeding {
            mutation,
            elites,
            tournament,
            sigma,
            ..
        } = self.breeding;
        let has_flags_of_ga = mutation.is_some() || elites.is_some() || tournament.is_some();
        match optimizer {
            OptimizerKind::Ga if sigma.is_some() => {
                Err(bad!("--sigma is for cmaes, but --optimizer is ga"))
            }
            OptimizerKind::Cmaes if has_flags_of_ga => Err(bad!(
                "--mutation, --elites and --tournament are for ga, but --optimizer is cmaes"
            )),
            _ => Ok(()),
        }
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        let state = self
            .resumable
            .state(KIND, None, |saved| self.plan(session, saved))?;
        self.check_flags_suit(state.job.settings.optimizer)?;
        let paths = Paths::default()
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
            files::write(path, genome::pilot_text(&champion.genes, &made_by))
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
                let named = genome::GENES.iter().zip(genome::settings(&champion.genes));
                let named: Map<String, Value> = named
                    .map(|(gene, value)| (gene.name.into(), value.into()))
                    .collect();
                json!({
                    "genes": champion.genes,
                    "settings": named,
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
