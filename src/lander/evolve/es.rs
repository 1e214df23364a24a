//! An evolution strategy, after Salimans et al., "Evolution Strategies as a Scalable Alternative to
//! Reinforcement Learning". Mirrored samples, weighted by their ranks, estimate the gradient at the
//! centre, and Adam (Kingma and Ba) follows it.

use rand_xoshiro::Xoshiro128PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::optimizer::{Optimizer, Population, ranking};
use super::settings::Settings;
use super::space::{are_moderate, confined, first_centre, strides};
use crate::lander::genome::Genome;
use crate::lander::samples::{Samples, noise};

/// How much of Adam's running means of the gradient, and of its square, a generation keeps.
const MOMENTUM_KEPT: f64 = 0.9;
const POWER_KEPT: f64 = 0.999;
/// Pairs are summed in parts of a fixed size, so that the number of threads changes no bit.
const PAIRS_PER_PART: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Es {
    generation: u32,
    centre: Vec<f64>,
    momentum: Vec<f64>,
    power: Vec<f64>,
}

/// From ½ for the best to −½ for the worst. Equals share their mean, so that a pair that ties
/// pulls neither way.
fn centred_ranks(fitness: &[f64]) -> Vec<f64> {
    let mut weights = vec![0.0; fitness.len()];
    let mut ahead = 0;
    for equals in ranking(fitness).chunk_by(|&a, &b| fitness[a] == fitness[b]) {
        let rank = ahead as f64 + (equals.len() - 1) as f64 / 2.0;
        for &place in equals {
            weights[place] = 0.5 - rank / (fitness.len() - 1) as f64;
        }
        ahead += equals.len();
    }
    weights
}

impl Es {
    pub fn new(settings: &Settings) -> Self {
        let centre = first_centre(settings);
        Self {
            generation: 0,
            momentum: vec![0.0; centre.len()],
            power: vec![0.0; centre.len()],
            centre,
        }
    }

    /// The mean over pairs of (w₊ − w₋) · ε, with the noise made again from its address. In an odd
    /// population, the last pilot has no mirror image, and only takes part in the ranking.
    fn gradient(&self, seed: u64, fitness: &[f64]) -> Vec<f64> {
        let genes = self.centre.len();
        let weights = centred_ranks(fitness);
        let pairs = weights.as_chunks::<2>().0;
        let sum_of_part = |(part, some): (usize, &[[f64; 2]])| {
            let mut sum = vec![0.0; genes];
            for (pair, [plus, minus]) in (part * PAIRS_PER_PART..).zip(some) {
                let pull = (plus - minus) / pairs.len() as f64;
                for (sum, noise) in sum
                    .iter_mut()
                    .zip(noise(seed, self.generation, pair, genes))
                {
                    *sum += pull * f64::from(noise);
                }
            }
            sum
        };
        let mut parts = pairs.chunks(PAIRS_PER_PART).enumerate().peekable();
        let mut gradient = vec![0.0; genes];
        // A few at a time, to keep the memory small.
        while parts.peek().is_some() {
            let batch: Vec<_> = parts.by_ref().take(256).collect();
            let sums: Vec<Vec<f64>> = batch.into_par_iter().map(sum_of_part).collect();
            for sum in sums {
                gradient
                    .iter_mut()
                    .zip(sum)
                    .for_each(|(total, more)| *total += more);
            }
        }
        gradient
    }
}

impl Optimizer for Es {
    fn ask(&mut self, settings: &Settings, _: &mut Xoshiro128PlusPlus) -> Population {
        Population::Sampled(Samples {
            seed: settings.seed,
            generation: self.generation,
            centre: self.centre.iter().map(|&gene| gene as f32).collect(),
            sigmas: (strides(settings).iter())
                .map(|stride| (settings.sigma * stride) as f32)
                .collect(),
            numbers: 0..settings.population,
        })
    }

    fn tell(&mut self, settings: &Settings, _: &Population, fitness: &[f64]) {
        let gradient = self.gradient(settings.seed, fitness);
        self.generation += 1;
        // The running means start at 0, and so fall short by these factors.
        let [momentum_filled, power_filled] =
            [MOMENTUM_KEPT, POWER_KEPT].map(|kept| 1.0 - libm::pow(kept, self.generation.into()));
        for (gene, (slope, stride)) in gradient.into_iter().zip(strides(settings)).enumerate() {
            let momentum = &mut self.momentum[gene];
            let power = &mut self.power[gene];
            *momentum += (1.0 - MOMENTUM_KEPT) * (slope - *momentum);
            *power += (1.0 - POWER_KEPT) * (slope * slope - *power);
            let direction = *momentum / momentum_filled / ((*power / power_filled).sqrt() + 1e-12);
            self.centre[gene] += settings.learning_rate * stride * direction;
        }
    }

    fn favourite(&self, settings: &Settings) -> Genome {
        let genes = self.centre.iter();
        genes
            .map(|&gene| confined(settings.controller, gene))
            .collect()
    }

    fn is_sound(&self, settings: &Settings, generations: usize) -> bool {
        let lists = [&self.centre, &self.momentum, &self.power];
        self.generation as usize == generations
            && lists
                .iter()
                .all(|list| are_moderate(list, settings.controller.genes()))
            && self.power.iter().all(|&power| power >= 0.0)
    }
}
