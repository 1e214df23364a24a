//! The genetic algorithm: elites, tournaments, uniform crossover, and mutation of a few genes.

use rand::RngExt;
use rand_xoshiro::Xoshiro128PlusPlus;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::optimizer::{Optimizer, fold, ranking};
use crate::lander::genome::{GENES, Genome, checked};

/// How many of a child's genes mutate, on average.
const MUTATED_GENES: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ga {
    size: usize,
    elites: usize,
    tournament: usize,
    mutation: f64,
    /// Best first, once told.
    population: Vec<Genome>,
}

impl Ga {
    pub fn new(settings: &Settings) -> Self {
        let &Settings {
            population: size,
            elites,
            tournament,
            mutation,
            ..
        } = settings;
        Self {
            size,
            elites,
            tournament,
            mutation,
            population: Vec::new(),
        }
    }

    fn child(&self, random: &mut Xoshiro128PlusPlus) -> Genome {
        let mut winner = || {
            (0..self.tournament)
                .map(|_| random.random_range(0..self.size as u32))
                .min()
                .unwrap_or(0)
        };
        let parents = [winner(), winner()].map(|place| &self.population[place as usize]);
        std::array::from_fn(|n| {
            let gene = parents[usize::from(random.random::<bool>())][n];
            let mutates = random.random::<f64>() < MUTATED_GENES / GENES.len() as f64;
            if mutates {
                fold(gene + self.mutation * (2.0 * random.random::<f64>() - 1.0))
            } else {
                gene
            }
        })
    }
}

impl Optimizer for Ga {
    fn ask(&mut self, random: &mut Xoshiro128PlusPlus) -> Vec<Genome> {
        let member = |place: usize| match self.population.get(place) {
            None => std::array::from_fn(|_| random.random()),
            Some(&elite) if place < self.elites => elite,
            Some(_) => self.child(random),
        };
        self.population = (0..self.size).map(member).collect();
        self.population.clone()
    }

    fn tell(&mut self, fitness: &[f64]) {
        self.population = ranking(fitness)
            .into_iter()
            .map(|place| self.population[place])
            .collect();
    }

    fn favourite(&self) -> Genome {
        self.population.first().copied().unwrap_or([0.5; _])
    }

    fn is_sound(&self, settings: &Settings, generations: usize) -> bool {
        Self {
            population: Vec::new(),
            ..*self
        } == Self::new(settings)
            && self.population.len() == if generations == 0 { 0 } else { self.size }
            && self.population.iter().all(|genome| checked(genome).is_ok())
    }
}
