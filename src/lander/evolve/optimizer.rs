//! The seam between evolution and flight: an optimizer is asked for genomes, and told their
//! fitness.

use rand_xoshiro::Xoshiro128PlusPlus;

use super::settings::Settings;
use super::space::confined;
use crate::lander::crew::Crew;
use crate::lander::genome::Genome;
use crate::lander::pilot::Controller;
use crate::lander::samples::Samples;

/// One generation's genomes.
pub(crate) enum Population {
    Listed(Vec<Genome>),
    Sampled(Samples),
}

impl Population {
    pub fn genome(&self, controller: Controller, place: usize) -> Genome {
        match self {
            Self::Listed(genomes) => genomes[place].clone(),
            Self::Sampled(samples) => {
                let genes = samples.genes_of(place).into_iter();
                genes
                    .map(|gene| confined(controller, gene.into()))
                    .collect()
            }
        }
    }

    pub fn crew(&self, controller: Controller) -> Crew {
        match (self, controller) {
            (Self::Listed(genomes), _) => Crew::of(controller, genomes),
            (Self::Sampled(samples), Controller::Neural(shape)) => {
                Crew::Sampled(shape, samples.clone())
            }
            (Self::Sampled(samples), Controller::Law) => {
                let places = samples.numbers.clone();
                let genomes: Vec<Genome> =
                    places.map(|place| self.genome(controller, place)).collect();
                Crew::of(controller, &genomes)
            }
        }
    }
}

/// Where a pilot came from. Ranks are in the generation before, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    Chance,
    Kept(u32),
    Child([u32; 2]),
    /// A sample around the optimizer's favourite.
    NearCentre,
}

pub(super) trait Optimizer {
    /// The next generation. All chance comes from `random` or the seed, so a state holds none.
    fn ask(&mut self, settings: &Settings, random: &mut Xoshiro128PlusPlus) -> Population;

    /// One fitness for each genome of the last `ask`, in order. More is better.
    fn tell(&mut self, settings: &Settings, asked: &Population, fitness: &[f64]);

    /// The genome that it would bet on now.
    fn favourite(&self, settings: &Settings) -> Genome;

    /// Of a genome of the last `ask`.
    fn origin(&self, _place: usize) -> Origin {
        Origin::NearCentre
    }

    /// Of the last generation, if it keeps that; or else its favourite.
    fn ranked(&self, settings: &Settings, _rank: usize) -> Genome {
        self.favourite(settings)
    }

    /// Whether a state read from a file is one that these settings can have led to, in so many
    /// generations.
    fn is_sound(&self, settings: &Settings, generations: usize) -> bool;
}

/// Places from best to worst; equals keep their order.
pub(crate) fn ranking(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
}
