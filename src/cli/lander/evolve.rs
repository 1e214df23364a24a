//! `lander evolve`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::cli::session::*;
use crate::error::{Result, bad, within};
use crate::files::{self, checkpoint};
use crate::gpu::block_on;
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::evolve::{DEFAULT_CHAMPION_WORLDS, Evolution, Kind, MAX_GENERATIONS, Settings};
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
        let count = |flag: Option<u64>, base: usize| flag.map_or(base, |count| count.try_into().unwrap_or(usize::MAX));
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
    optimizer: Option<Kind>,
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

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    generations: u64,
    champion_worlds: u64,
    evolution: Evolution,
}

impl State {
    fn load(path: &Path) -> Result<Self> {
        let state: Self = checkpoint::load(path, KIND)?;
        state.evolution.check().map(|()| state).map_err(crate::files::damaged(path))
    }
}

impl Evolve {
    fn state(&self, session: &Session) -> Result<State> {
        let asked = |base: Settings| Settings {
            seed: session.flags.seed.unwrap_or(base.seed),
            optimizer: self.optimizer.unwrap_or(base.optimizer),
            ..self.breeding.over(base)
        };
        let state: State = match &self.resumable.resume {
            Some(path) => {
                let state = State::load(path)?;
                checkpoint::check_same(&state.evolution.settings, &asked(state.evolution.settings))?;
                state
            }
            None => {
                let evolution = Evolution::new(asked(Settings::default()))?;
                State { generations: 100, champion_worlds: DEFAULT_CHAMPION_WORLDS, evolution }
            }
        };
        let Breeding { mutation, elites, tournament, sigma, .. } = self.breeding;
        let idle = match state.evolution.settings.optimizer {
            Kind::Ga => sigma.map(|_| "--sigma is for cmaes, but --optimizer is ga"),
            Kind::Cmaes => mutation
                .map(drop)
                .or(elites.or(tournament).map(drop))
                .map(|()| "--mutation, --elites and --tournament are for ga, but --optimizer is cmaes"),
        };
        if let Some(why) = idle {
            return Err(bad!("{why}"));
        }
        let generations = within("generations", self.generations.unwrap_or(state.generations), 1..=MAX_GENERATIONS)?;
        let done = state.evolution.history.len();
        if generations < done as u64 {
            return Err(bad!(
                "--generations is {generations}, but it is the total, and the checkpoint already has {done}"
            ));
        }
        let champion_worlds =
            within("champion-worlds", self.champion_worlds.unwrap_or(state.champion_worlds), 1..=MAX_FLIGHTS)?;
        Ok(State { generations, champion_worlds, ..state })
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        let mut state = self.state(session)?;
        let paths = Paths::default().writing(&self.out).writing(&self.history).plotting(&self.plot);
        paths.resuming(&self.resumable).check(session)?;
        let mut keeper = checkpoint::Keeper::new(self.resumable.checkpoint, KIND);
        let found = keeper.take_over(self.resumable.resume.as_deref(), |path| {
            let found = State::load(path)?.evolution;
            checkpoint::check_useful([&found, &state.evolution].map(|run| (run.settings, run.history.len())))?;
            within("its number of generations", found.history.len() as u64, 0..=state.generations).map(|_| found)
        })?;
        state.evolution = found.unwrap_or(state.evolution);
        let (settings, engine) = (state.evolution.settings, session.engine_for(&crate::lander::CHECK, None)?);
        let mut flyer = Flyer::new(&engine)?;
        let left = state.generations - state.evolution.history.len() as u64;
        let progress = Progress::start(&engine, Some(left * settings.population as u64 * settings.worlds), "flights");
        let mut work = || {
            for _ in 0..left {
                if !progress.go_on(0)
                    || block_on(state.evolution.step(&mut flyer, &mut |flights| progress.go_on(flights)))?.is_none()
                {
                    return Ok(false);
                }
                if let [before @ .., last] = &state.evolution.history[..] {
                    progress.say(format!("generation {}, best fitness {:.3}", before.len(), last.best_fitness));
                }
                keeper.save_if_due(&state)?;
            }
            Ok(true)
        };
        let whole = work();
        let saved = keeper.save(&state);

        // After Ctrl-C the champion is still chosen, but on no more worlds than take a moment.
        progress.say("choosing the champion".into());
        let (evolution, mut flown, mut cut_short) = (&state.evolution, 0, false);
        let mut go_on = |flights| {
            flown += flights;
            cut_short |= !progress.go_on(0) && flown > 100_000;
            !cut_short
        };
        let choose = || evolution.champion(&mut flyer, state.champion_worlds, &mut go_on);
        let (champion, whole) = match (whole.is_ok() && !evolution.history.is_empty()).then(choose).transpose() {
            Ok(champion) => (champion, whole),
            Err(failure) => (None, Err(failure)),
        };
        let write_champion = || {
            let Some((path, champion)) = self.out.as_ref().zip(champion.as_ref()) else { return Ok(()) };
            let made_by =
                format!("{} --champion-worlds {}", settings.command(evolution.history.len()), champion.score.flights());
            files::write(path, genome::pilot_text(&champion.genes, &made_by))
        };
        let all_settings = joined([
            json!(settings),
            json!({ "generations": state.generations, "champion_worlds": state.champion_worlds }),
        ]);
        let heading = (progress.finish(settings.seed, &all_settings, whole.map(|whole| whole && !cut_short)))
            .then(|| saved)
            .then(write_champion)
            .then(|| save_table(&self.history, evolution.rows()))
            .then(|| {
                save_plot(&self.plot, || Ok(Figure::of_charts("Evolution", figures::history(&evolution.history))))
            });

        let json = || {
            let champion = champion.as_ref().map(|champion| {
                let named = genome::GENES.iter().zip(genome::settings(&champion.genes));
                let named: Map<String, Value> = named.map(|(gene, value)| (gene.name.into(), value.into())).collect();
                json!({ "genes": champion.genes, "settings": named, "chosen_on": champion.score.report() })
            });
            (Document::from(json!({ "first_landing_generation": evolution.first_landing() })))
                .with_list("generations", evolution.rows())
                .with(json!({ "champion": champion }))
        };
        let verdict = champion.as_ref().map_or(String::new(), |champion| {
            let (score, worlds) = (champion.score, champion.score.flights());
            let share = percent_with_interval(score.landing_rate(), wilson95(score.landed(), worlds));
            format!("\nThe champion landed {share} of the {} fresh worlds that it was chosen on.", grouped(worlds))
        });
        session.report(heading, json, || table(evolution) + &verdict)
    }
}

fn table(evolution: &Evolution) -> String {
    let count = evolution.history.len();
    let shown = evolution.history.iter().enumerate().filter(|(n, _)| n % count.div_ceil(10) == 0 || n + 1 == count);
    let lines = shown.map(|(number, past)| {
        let landed = format!("{} of {}", grouped(past.landed), grouped(past.flights));
        row![number, format!("{:.3}", past.best_fitness), format!("{:.3}", past.mean_fitness), landed]
    });
    let first = evolution
        .first_landing()
        .map_or("Nobody has landed yet.".into(), |n| format!("The first landing came in generation {n}."));
    format!(
        "{}\n\n{first}",
        columns([row!["generation", "best fitness", "mean fitness", "landed"]].into_iter().chain(lines))
    )
}
