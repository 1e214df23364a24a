//! The seam between evolution and flight: an optimizer is asked for genomes, and told their
//! fitness.

use rand_xoshiro::Xoshiro128PlusPlus;

use super::Settings;
use crate::lander::genome::Genome;

pub(crate) trait Optimizer {
    /// The next generation. All chance comes from `random`, so an optimizer's state holds none.
    fn ask(&mut self, random: &mut Xoshiro128PlusPlus) -> Vec<Genome>;

    /// One fitness for each genome of the last `ask`, in order. More is better.
    fn tell(&mut self, fitness: &[f64]);

    /// The genome that it would bet on now.
    fn favourite(&self) -> Genome;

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

/// Reflects any number into 0 to 1, so that no gene sticks to a wall.
pub(super) fn fold(gene: f64) -> f64 {
    (gene - 2.0 * (gene / 2.0).round()).abs()
}

#[cfg(test)]
mod tests {
    use super::super::{OptimizerKind, Settings, State};
    use crate::lander::genome::Genome;
    use crate::random::{FOR_CHECKS, generator, stream};

    /// The distance that is left to a known optimum, after maximising a bowl with unequal, tilted
    /// axes.
    fn miss(optimizer: OptimizerKind, steepness: f64, generations: u64) -> f64 {
        let target = |n: usize| 0.1 + 0.055 * n as f64;
        let height = |genome: &Genome| {
            let off = |n: usize| genome[n % 15] - target(n % 15);
            -(0..15)
                .map(|n| steepness.powf(n as f64 / 14.0) * (off(n) + 0.5 * off(n + 1)).powi(2))
                .sum::<f64>()
        };
        let mut state = State::new(&Settings {
            optimizer,
            ..Settings::default()
        });
        for generation in 0..generations {
            let genomes = state
                .as_mut()
                .ask(&mut generator(stream(1, FOR_CHECKS, generation, 0)));
            assert!(
                genomes.len() == 15
                    && genomes
                        .as_flattened()
                        .iter()
                        .all(|gene| (0.0..=1.0).contains(gene))
            );
            state
                .as_mut()
                .tell(&genomes.iter().map(height).collect::<Vec<_>>());
        }
        state
            .as_ref()
            .favourite()
            .iter()
            .enumerate()
            .map(|(n, gene)| (gene - target(n)).abs())
            .fold(0.0, f64::max)
    }

    #[test]
    fn the_genetic_algorithm_finds_the_bottom_of_a_bowl() {
        assert!(miss(OptimizerKind::Ga, 1.0, 600) < 0.03);
    }

    #[test]
    fn cma_es_learns_a_bowl_a_million_times_steeper_one_way_than_another() {
        assert!(miss(OptimizerKind::Cmaes, 1e6, 1500) < 1e-6);
    }

    #[test]
    fn cma_es_stays_sound_long_after_it_has_converged() {
        assert!(miss(OptimizerKind::Cmaes, 1.0, 4000) < 1e-6);
    }
}
