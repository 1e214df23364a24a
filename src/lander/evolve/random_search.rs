//! Random search: every pilot is drawn afresh, and the best score ever wins. An optimizer that
//! cannot beat this has learnt nothing.

use rand_xoshiro::Xoshiro128PlusPlus;
use serde::{Deserialize, Serialize};

use super::optimizer::{Optimizer, Origin, Population, ranking};
use super::settings::Settings;
use super::space::{first_centre, stranger};
use crate::lander::genome::Genome;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RandomSearch {
    best: Genome,
    best_fitness: Option<f64>,
}

impl RandomSearch {
    pub fn new(settings: &Settings) -> Self {
        Self {
            best: first_centre(settings),
            best_fitness: None,
        }
    }
}

impl Optimizer for RandomSearch {
    fn ask(&mut self, settings: &Settings, random: &mut Xoshiro128PlusPlus) -> Population {
        let places = 0..settings.population;
        Population::Listed(places.map(|_| stranger(settings, random)).collect())
    }

    fn tell(&mut self, settings: &Settings, asked: &Population, fitness: &[f64]) {
        let winner = ranking(fitness)[0];
        if Some(fitness[winner]) > self.best_fitness {
            self.best = asked.genome(settings.controller, winner);
            self.best_fitness = Some(fitness[winner]);
        }
    }

    fn favourite(&self, _: &Settings) -> Genome {
        self.best.clone()
    }

    fn origin(&self, _: usize) -> Origin {
        Origin::Chance
    }

    fn is_sound(&self, settings: &Settings, generations: usize) -> bool {
        let is_possible = |fitness: f64| (0.0..=2.001 + settings.landing_bonus).contains(&fitness);
        settings.controller.check(&self.best).is_ok()
            && self.best_fitness.map_or(generations == 0, is_possible)
    }
}
