//! Evolution: each generation is asked for, flown on worlds that no earlier one saw, and told how
//! it did.

mod cmaes;
mod ga;
pub(crate) mod optimizer;
mod plan;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::batch::{Flyer, MAX_FLIGHTS};
use super::genome::{Genome, MAX_PILOTS, checked};
use super::score::Score;
use super::world::{Series, Use, Weather};
use crate::error::{Result, bad, within};
use crate::random::{FOR_BREEDING, generator, stream};
use optimizer::{Optimizer, ranking};
pub(crate) use plan::EvolutionPlan;

pub(crate) const MAX_GENERATIONS: u64 = 1_000_000;
pub(crate) const DEFAULT_CHAMPION_WORLDS: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OptimizerKind {
    /// The genetic algorithm
    Ga,
    /// Covariance matrix adaptation
    Cmaes,
}

/// All that decides the course of a run. Each field is a flag.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub seed: u64,
    pub weather: Weather,
    pub optimizer: OptimizerKind,
    pub population: usize,
    pub worlds: u64,
    pub mutation: f64,
    pub elites: usize,
    pub tournament: usize,
    pub sigma: f64,
    pub landing_bonus: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 1,
            weather: Weather::Fair,
            optimizer: OptimizerKind::Ga,
            population: 15,
            worlds: 1,
            mutation: 0.25,
            elites: 4,
            tournament: 3,
            sigma: 0.25,
            landing_bonus: 0.0,
        }
    }
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        within("population", self.population, 2..=MAX_PILOTS)?;
        within(
            "worlds",
            self.worlds,
            1..=MAX_FLIGHTS / self.population as u64,
        )?;
        within("mutation", self.mutation, 0.0..=1.0)?;
        within("sigma", self.sigma, 0.001..=1.0)?;
        within("landing-bonus", self.landing_bonus, 0.0..=1e6)?;
        let of_population =
            |error: crate::Error| bad!("{error} with a population of {}", self.population);
        within("elites", self.elites, 0..=self.population - 1).map_err(of_population)?;
        within("tournament", self.tournament, 1..=self.population.min(1000))
            .map(drop)
            .map_err(of_population)
    }

    pub fn series(&self, purpose: Use) -> Series {
        Series {
            seed: self.seed,
            weather: self.weather,
            purpose,
        }
    }

    /// The training worlds of a generation.
    pub fn worlds_of(&self, generation: usize) -> Range<u64> {
        generation as u64 * self.worlds..(generation as u64 + 1) * self.worlds
    }

    /// What the optimizer is told.
    fn merits(&self, scores: &[Score]) -> Vec<f64> {
        scores
            .iter()
            .map(|score| score.fitness() + self.landing_bonus * score.landing_rate())
            .collect()
    }

    /// The command that runs these settings.
    pub fn command(&self, generations: usize) -> String {
        let [ours, usual] = [self, &Self::default()]
            .map(|settings| crate::files::table::fields(serde_json::json!(settings)));
        let idle: &[&str] = if self.optimizer == OptimizerKind::Ga {
            &["sigma"]
        } else {
            &["mutation", "elites", "tournament"]
        };
        let changed = ours.iter().filter(|&(key, value)| {
            key == "seed" || (*value != usual[key] && !idle.contains(&key.as_str()))
        });
        let flag = |(key, value): (&String, &serde_json::Value)| {
            format!(
                " --{} {}",
                key.replace('_', "-"),
                value.to_string().trim_matches('"').trim_end_matches(".0")
            )
        };
        format!(
            "fieldtrial lander evolve{} --generations {generations}",
            changed.map(flag).collect::<String>()
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ga(ga::Ga),
    Cmaes(Box<cmaes::Cmaes>),
}

impl State {
    fn new(settings: &Settings) -> Self {
        match settings.optimizer {
            OptimizerKind::Ga => Self::Ga(ga::Ga::new(settings)),
            OptimizerKind::Cmaes => Self::Cmaes(Box::new(cmaes::Cmaes::new(settings))),
        }
    }

    fn as_ref(&self) -> &dyn Optimizer {
        match self {
            Self::Ga(ga) => ga,
            Self::Cmaes(cmaes) => &**cmaes,
        }
    }

    fn as_mut(&mut self) -> &mut dyn Optimizer {
        match self {
            Self::Ga(ga) => ga,
            Self::Cmaes(cmaes) => &mut **cmaes,
        }
    }
}

/// What is remembered of a generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Generation {
    pub best_fitness: f64,
    pub mean_fitness: f64,
    pub landed: u64,
    pub flights: u64,
    pub best: Genome,
}

/// A run between two generations: all that a checkpoint holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Evolution {
    pub settings: Settings,
    pub history: Vec<Generation>,
    optimizer: State,
    /// The best few of the latest generation.
    leaders: Vec<Genome>,
}

pub(crate) struct Champion {
    pub genes: Genome,
    /// On the worlds that it was chosen on.
    pub score: Score,
}

impl Evolution {
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            settings,
            history: Vec::new(),
            optimizer: State::new(&settings),
            leaders: Vec::new(),
        })
    }

    /// For a run read from a file.
    pub fn check(&self) -> Result<()> {
        self.settings.check()?;
        self.history
            .iter()
            .map(|past| &past.best)
            .chain(&self.leaders)
            .try_for_each(|genes| checked(genes).map(drop))?;
        let is_possible = |past: &Generation| {
            past.flights == self.settings.population as u64 * self.settings.worlds
                && past.landed <= past.flights
                && [0.0, past.mean_fitness, past.best_fitness + 1e-9, 2.001].is_sorted()
        };
        if let Some(number) = self.history.iter().position(|past| !is_possible(past)) {
            return Err(bad!(
                "its generation {number} has figures that no flights can give"
            ));
        }
        let is_its_own = matches!(self.optimizer, State::Ga(_))
            == (self.settings.optimizer == OptimizerKind::Ga);
        match is_its_own
            && self
                .optimizer
                .as_ref()
                .is_sound(&self.settings, self.history.len())
        {
            true => Ok(()),
            false => Err(bad!("its optimizer's state does not fit its settings")),
        }
    }

    /// Runs one generation, and gives its genomes and scores. If `go_on` stops it, nothing has
    /// changed.
    pub async fn step(
        &mut self,
        flyer: &mut Flyer,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Option<(Vec<Genome>, Vec<Score>)>> {
        let settings = &self.settings;
        let number = self.history.len();
        let mut optimizer = self.optimizer.clone();
        let genomes = optimizer.as_mut().ask(&mut generator(stream(
            settings.seed,
            FOR_BREEDING,
            number as u64,
            0,
        )));
        let Some(scores) = flyer
            .scores_unless(
                settings.series(Use::Training),
                &genomes,
                settings.worlds_of(number),
                go_on,
            )
            .await?
        else {
            return Ok(None);
        };
        let merits = settings.merits(&scores);
        optimizer.as_mut().tell(&merits);
        self.optimizer = optimizer;
        self.leaders = ranking(&merits)
            .into_iter()
            .take(16)
            .map(|place| genomes[place])
            .collect();
        let all = Score::sum(&scores);
        self.history.push(Generation {
            best_fitness: scores.iter().map(Score::fitness).fold(0.0, f64::max),
            mean_fitness: all.fitness(),
            landed: all.landed(),
            flights: all.flights(),
            best: self.leaders[0],
        });
        Ok(Some((genomes, scores)))
    }

    pub fn first_landing(&self) -> Option<usize> {
        self.history
            .iter()
            .position(|generation| generation.landed > 0)
    }

    pub fn favourite(&self) -> Genome {
        self.optimizer.as_ref().favourite()
    }

    /// The pilot that lands most often, and then best, on `worlds` worlds that training never saw.
    /// The latest leaders and the winners of 32 generations fly a twentieth of them; the best six
    /// go on to fly them all.
    pub async fn champion(
        &self,
        flyer: &mut Flyer,
        worlds: u64,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Champion> {
        let mut field = vec![self.favourite()];
        for genome in self
            .leaders
            .iter()
            .chain(self.history.iter().rev().take(32).map(|past| &past.best))
        {
            field.extend((!field.contains(genome)).then_some(genome));
        }
        let series = self.settings.series(Use::Choosing);
        let qualifying = worlds.div_ceil(20);
        let mut scores = vec![Score::default(); field.len()];
        for (stage, places) in [(0..qualifying, 6), (qualifying..worlds, 1)] {
            flyer
                .add_scores(series, &field, stage, &mut scores, go_on)
                .await?;
            let mut ranked: Vec<(Genome, Score)> = field.into_iter().zip(scores).collect();
            ranked.sort_by_key(|(_, score)| std::cmp::Reverse((score.landed(), score.points)));
            (field, scores) = ranked.into_iter().take(places).unzip();
        }
        Ok(Champion {
            genes: field[0],
            score: scores[0],
        })
    }

    /// The history, as `--history` writes it and the JSON lists it.
    pub fn rows(&self) -> impl Iterator<Item = serde_json::Value> {
        self.history.iter().enumerate().map(|(number, past)| {
            serde_json::json!({
                "generation": number,
                "best_fitness": past.best_fitness,
                "mean_fitness": past.mean_fitness,
                "landed": past.landed,
                "flights": past.flights,
            })
        })
    }
}
