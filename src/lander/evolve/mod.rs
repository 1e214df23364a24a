//! Evolution: each generation is asked for, flown on worlds that no earlier one saw, and told how
//! it did.

mod cma_rates;
mod cmaes;
mod es;
mod ga;
pub(crate) mod optimizer;
mod plan;
mod random_search;
mod separable_cmaes;
mod settings;
mod space;
mod state;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::batch::Flyer;
use super::crew::Crew;
use super::flight_set::Listing;
use super::genome::Genome;
use super::pilot::Pilot;
use super::score::Score;
use super::world::Use;
use crate::engine::Engine;
use crate::error::{Result, bad};
use crate::random::{FOR_BREEDING, generator, stream};
use optimizer::{Origin, Population, ranking};
pub(crate) use plan::EvolutionPlan;
pub(crate) use settings::{OptimizerKind, Settings};
use state::State;

pub(crate) const MAX_GENERATIONS: u64 = 1_000_000;
pub(crate) const DEFAULT_CHAMPION_WORLDS: u64 = 10_000;
/// The winners of so many of the last generations may become the champion.
const RECENT_WINNERS: usize = 32;

/// What is remembered of a generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Generation {
    pub best_fitness: f64,
    pub mean_fitness: f64,
    pub landed: u64,
    pub flights: u64,
    /// A network is large, so it is kept only while it may become the champion.
    pub best: Option<Genome>,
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

/// A generation that has flown.
pub(crate) struct Brood {
    settings: Settings,
    pub population: Population,
    pub scores: Vec<Score>,
    pub origins: Vec<Origin>,
    /// The optimizer as it was before.
    elders: State,
}

impl Brood {
    pub fn genome(&self, place: usize) -> Genome {
        self.population.genome(self.settings.controller, place)
    }

    /// The genomes that its origin names.
    pub fn parents(&self, place: usize) -> Vec<Genome> {
        let ranks = match self.origins[place] {
            Origin::Chance => vec![],
            Origin::NearCentre => vec![0],
            Origin::Kept(rank) => vec![rank],
            Origin::Child(ranks) => ranks.to_vec(),
        };
        let elder = |rank| self.elders.as_ref().ranked(&self.settings, rank as usize);
        ranks.into_iter().map(elder).collect()
    }
}

pub(crate) struct Champion {
    pub pilot: Pilot,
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
            .flat_map(|past| &past.best)
            .chain(&self.leaders)
            .try_for_each(|genes| self.settings.controller.check(genes))?;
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
        match self.optimizer.is_sound(&self.settings, self.history.len()) {
            true => Ok(()),
            false => Err(bad!("its optimizer's state does not fit its settings")),
        }
    }

    /// A flyer that is ready for its generations.
    pub async fn warm_up(&self, engine: &Engine) -> Result<Flyer> {
        let two = Crew::of(
            self.settings.controller,
            &[self.favourite(), self.favourite()],
        );
        Flyer::warmed_up(engine, self.settings.series(Use::Training), &two).await
    }

    /// Runs one generation. If `go_on` stops it, nothing has changed.
    pub async fn step(
        &mut self,
        flyer: &mut Flyer,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Option<Brood>> {
        let settings = self.settings;
        let number = self.history.len();
        let mut state = self.optimizer.clone();
        let optimizer = state.as_mut();
        let mut random = generator(stream(settings.seed, FOR_BREEDING, number as u64, 0));
        let population = optimizer.ask(&settings, &mut random);
        let crew = population.crew(settings.controller);
        let series = settings.series(Use::Training);
        let flying = flyer.scores_unless(series, &crew, settings.worlds_of(number), go_on);
        let Some(scores) = flying.await? else {
            return Ok(None);
        };
        let merits = settings.merits(&scores);
        optimizer.tell(&settings, &population, &merits);
        let brood = Brood {
            settings,
            population,
            origins: (0..scores.len())
                .map(|place| optimizer.origin(place))
                .collect(),
            scores,
            elders: std::mem::replace(&mut self.optimizer, state),
        };

        let best = ranking(&merits).into_iter().take(16);
        self.leaders = best.map(|place| brood.genome(place)).collect();
        let all = Score::sum(&brood.scores);
        self.history.push(Generation {
            best_fitness: brood.scores.iter().map(Score::fitness).fold(0.0, f64::max),
            mean_fitness: all.fitness(),
            landed: all.landed(),
            flights: all.flights(),
            best: Some(self.leaders[0].clone()),
        });
        if let Some(old) = number.checked_sub(RECENT_WINNERS)
            && !settings.controller.is_law()
        {
            self.history[old].best = None;
        }
        Ok(Some(brood))
    }

    pub fn first_landing(&self) -> Option<usize> {
        self.history
            .iter()
            .position(|generation| generation.landed > 0)
    }

    pub fn favourite(&self) -> Genome {
        self.optimizer.as_ref().favourite(&self.settings)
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
        let recent = self.history.iter().rev().take(RECENT_WINNERS);
        for genome in self
            .leaders
            .iter()
            .chain(recent.flat_map(|past| &past.best))
        {
            if !field.contains(genome) {
                field.push(genome.clone());
            }
        }
        let controller = self.settings.controller;
        let series = self.settings.series(Use::Choosing);
        let qualifying = worlds.div_ceil(20);
        let mut scores = vec![Score::default(); field.len()];
        for (stage, places) in [(0..qualifying, 6), (qualifying..worlds, 1)] {
            let flights = (series, &Crew::of(controller, &field), stage);
            flyer
                .add_scores(flights, Listing::None, &mut scores, &mut |flown, _| {
                    go_on(flown)
                })
                .await?;
            let mut ranked: Vec<(Genome, Score)> = field.into_iter().zip(scores).collect();
            ranked.sort_by_key(|(_, score)| std::cmp::Reverse((score.landed(), score.points)));
            (field, scores) = ranked.into_iter().take(places).unzip();
        }
        Ok(Champion {
            pilot: Pilot::new(controller, field.remove(0)),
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
