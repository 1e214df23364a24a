//! The genetic algorithm: elites, tournaments, uniform crossover, and mutation of a few genes.

use rand::RngExt;
use rand_xoshiro::Xoshiro128PlusPlus;
use serde::{Deserialize, Serialize};

use super::optimizer::{Optimizer, Origin, Population, ranking};
use super::settings::Settings;
use super::space::{confined, first_centre, stranger};
use crate::lander::genome::Genome;

/// Three of the law's 15 genes, on average.
const MUTATED_SHARE: f64 = 3.0 / 15.0;

/// A copy of its settings. It shows a change to a checkpoint that has no checksum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Rules {
    size: usize,
    elites: usize,
    tournament: usize,
    mutation: f64,
}

impl Rules {
    fn of(settings: &Settings) -> Self {
        Self {
            size: settings.population,
            elites: settings.elites,
            tournament: settings.tournament,
            mutation: settings.mutation,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ga {
    #[serde(flatten)]
    bred_under: Rules,
    /// The last generation, best first.
    population: Vec<Genome>,
    #[serde(skip)]
    origins: Vec<Origin>,
}

impl Ga {
    pub fn new(settings: &Settings) -> Self {
        Self {
            bred_under: Rules::of(settings),
            population: Vec::new(),
            origins: Vec::new(),
        }
    }

    fn child(&self, settings: &Settings, random: &mut Xoshiro128PlusPlus) -> (Genome, Origin) {
        let mut winner = || {
            (0..settings.tournament)
                .map(|_| random.random_range(0..settings.population as u32))
                .min()
                .unwrap_or(0)
        };
        let ranks = [winner(), winner()];
        let parents = ranks.map(|rank| &self.population[rank as usize]);
        let inherit = |place: usize| {
            let gene = parents[usize::from(random.random::<bool>())][place];
            if random.random::<f64>() >= MUTATED_SHARE {
                return gene;
            }
            let change = settings.mutation * (2.0 * random.random::<f64>() - 1.0);
            confined(settings.controller, gene + change)
        };
        let genes = (0..settings.controller.genes()).map(inherit).collect();
        (genes, Origin::Child(ranks))
    }
}

impl Optimizer for Ga {
    fn ask(&mut self, settings: &Settings, random: &mut Xoshiro128PlusPlus) -> Population {
        let member = |place: usize| match self.population.get(place) {
            None => (stranger(settings, random), Origin::Chance),
            Some(elite) if place < settings.elites => (elite.clone(), Origin::Kept(place as u32)),
            Some(_) => self.child(settings, random),
        };
        let (genomes, origins) = (0..settings.population).map(member).unzip();
        self.origins = origins;
        Population::Listed(genomes)
    }

    fn tell(&mut self, settings: &Settings, asked: &Population, fitness: &[f64]) {
        let genome = |place| asked.genome(settings.controller, place);
        self.population = ranking(fitness).into_iter().map(genome).collect();
    }

    fn favourite(&self, settings: &Settings) -> Genome {
        self.ranked(settings, 0)
    }

    fn origin(&self, place: usize) -> Origin {
        self.origins[place]
    }

    fn ranked(&self, settings: &Settings, rank: usize) -> Genome {
        let known = self.population.get(rank).cloned();
        known.unwrap_or_else(|| first_centre(settings))
    }

    fn is_sound(&self, settings: &Settings, generations: usize) -> bool {
        let is_genome = |genes: &Genome| settings.controller.check(genes).is_ok();
        let size = if generations == 0 {
            0
        } else {
            settings.population
        };
        self.bred_under == Rules::of(settings)
            && self.population.len() == size
            && self.population.iter().all(is_genome)
    }
}
