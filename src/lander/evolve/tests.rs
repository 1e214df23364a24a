//! The optimizers on bowls, whose bottoms are known.

use super::state::State;
use super::{OptimizerKind, Settings};
use crate::lander::network::Shape;
use crate::lander::pilot::Controller;
use crate::random::{FOR_CHECKS, generator, stream};

/// The distance that is left to a known optimum, after maximising a bowl with unequal axes, which
/// `skew` tilts.
fn miss(settings: Settings, [steepness, skew]: [f64; 2], generations: u64) -> f64 {
    // A bowl's height is exact, as a mean over endless worlds would be.
    let settings = Settings {
        worlds: 1 << 34,
        ..settings
    };
    let controller = settings.controller;
    let genes = controller.genes();
    let target = |n: usize| 0.1 + 0.055 * (n % 15) as f64;
    let weights = Vec::from_iter((0..genes).map(|n| steepness.powf(n as f64 / (genes - 1) as f64)));
    let height = |genome: Vec<f64>| {
        controller.check(&genome).unwrap();
        let off = |n: usize| genome[n % genes] - target(n % genes);
        let depth = (0..genes).map(|n| weights[n] * (off(n) + skew * off(n + 1)).powi(2));
        // Only ranks count, and this keeps it within a fitness's range.
        1.0 / (1.0 + depth.sum::<f64>())
    };
    let mut state = State::new(&settings);
    for generation in 0..generations {
        let random = &mut generator(stream(1, FOR_CHECKS, generation, 0));
        let asked = state.as_mut().ask(&settings, random);
        let heights = (0..settings.population).map(|place| height(asked.genome(controller, place)));
        state
            .as_mut()
            .tell(&settings, &asked, &Vec::from_iter(heights));
    }
    assert!(state.is_sound(&settings, generations as usize));
    let favourite = state.as_ref().favourite(&settings).into_iter().enumerate();
    favourite
        .map(|(n, gene)| (gene - target(n)).abs())
        .fold(0.0, f64::max)
}

fn for_the_law(optimizer: OptimizerKind) -> Settings {
    Settings::usual(Controller::Law, optimizer)
}

fn for_514_weights(optimizer: OptimizerKind) -> Settings {
    Settings::usual(Controller::Neural(Shape::default()), optimizer)
}

#[test]
fn the_genetic_algorithm_finds_the_bottom_of_a_bowl() {
    assert!(miss(for_the_law(OptimizerKind::Ga), [1.0, 0.5], 600) < 0.03);
}

#[test]
fn cma_es_learns_a_bowl_a_million_times_steeper_one_way_than_another() {
    assert!(miss(for_the_law(OptimizerKind::Cmaes), [1e6, 0.5], 1500) < 1e-6);
}

#[test]
fn cma_es_stays_sound_long_after_it_has_converged() {
    assert!(miss(for_the_law(OptimizerKind::Cmaes), [1.0, 0.5], 4000) < 1e-6);
}

#[test]
fn cma_es_learns_the_scale_of_each_of_hundreds_of_weights() {
    let left = miss(for_514_weights(OptimizerKind::Cmaes), [1e4, 0.0], 1000);
    assert!(left < 1e-3, "{left}");
}

/// Adam goes on moving each gene by about its learning rate, so it cannot come much nearer.
#[test]
fn the_evolution_strategy_finds_the_bottom_to_within_a_few_steps() {
    for settings in [
        for_the_law(OptimizerKind::Es),
        for_514_weights(OptimizerKind::Es),
    ] {
        let left = miss(settings, [1.0, 0.5], 600);
        assert!(left < 5.0 * settings.learning_rate, "{left}");
    }
}

/// Of 9,000 even draws in 15 dimensions, one in 10¹¹ would come within 0.05 on every axis.
#[test]
fn random_search_keeps_its_best_and_learns_nothing() {
    let after = |generations| miss(for_the_law(OptimizerKind::Random), [1.0, 0.0], generations);
    assert!((0.05..after(1)).contains(&after(600)));
}
