//! Where optimizers search: the unit cube for the law, and all of space for a network.

use rand::RngExt;
use rand_xoshiro::Xoshiro128PlusPlus;

use super::settings::Settings;
use crate::lander::genome::Genome;
use crate::lander::network::{MAX_WEIGHT, Shape};
use crate::lander::pilot::Controller;
use crate::lander::task::Task;
use crate::random::{FOR_BREEDING, generator, stream};

const THROTTLE_STRIDE: f64 = 0.5;
/// A new network sinks gently. One that hovers may never touch the ground, and so never learn that
/// a landing pays.
const FIRST_THROTTLE_OF_HOVER: f64 = 0.87;

pub(super) fn normal(random: &mut Xoshiro128PlusPlus) -> f64 {
    let (u, v): (f64, f64) = random.random();
    (-2.0 * libm::log(1.0 - u)).sqrt() * libm::cos(std::f64::consts::TAU * v)
}

/// The nearest thing to a number that can be a gene. The law's are reflected into 0 to 1, so that
/// none sticks to a wall.
pub(super) fn confined(controller: Controller, gene: f64) -> f64 {
    match controller {
        Controller::Law => (gene - 2.0 * (gene / 2.0).round()).abs(),
        Controller::Neural(_) => gene.clamp(-MAX_WEIGHT, MAX_WEIGHT),
    }
}

/// How far a search moves each gene, beside the others.
///
/// A hover takes two thirds of the throttle, so a small change to its unit can leave the engine at
/// full for the whole flight. No small change then makes any difference, and the search is stuck.
pub(super) fn strides(settings: &Settings) -> Vec<f64> {
    let mut strides = vec![1.0; settings.controller.genes()];
    let shape = settings.controller.shape();
    if let Some(last) = shape.and_then(|shape| shape.layers().last()) {
        strides[last.weights(0)].fill(THROTTLE_STRIDE);
        strides[last.biases().start] = THROTTLE_STRIDE;
    }
    strides
}

/// Weights have a variance of 1 / inputs, which keeps the units off tanh's flat ends (LeCun et al.,
/// "Efficient BackProp"). The last layer's are scaled by `boldness`.
fn draw_network(
    shape: Shape,
    task: Task,
    boldness: f64,
    random: &mut Xoshiro128PlusPlus,
) -> Genome {
    let mut genes = vec![0.0; shape.genes()];
    for layer in shape.layers() {
        let scale = if layer.is_hidden { 1.0 } else { boldness };
        let deviation = scale / (layer.inputs as f64).sqrt();
        let weights = layer.weights(0).start..layer.biases().start;
        genes[weights].fill_with(|| deviation * normal(random));
        if !layer.is_hidden {
            let throttle = FIRST_THROTTLE_OF_HOVER * f64::from(task.hover_throttle);
            genes[layer.biases().start] = 2.0 * throttle - 1.0;
        }
    }
    genes
}

/// A pilot that owes nothing to any other.
pub(super) fn stranger(settings: &Settings, random: &mut Xoshiro128PlusPlus) -> Genome {
    match settings.controller {
        Controller::Law => (0..Controller::Law.genes())
            .map(|_| random.random())
            .collect(),
        Controller::Neural(shape) => draw_network(shape, settings.conditions.into(), 1.0, random),
    }
}

/// Where a search starts: the middle of every range, or a network that hardly steers.
pub(super) fn first_centre(settings: &Settings) -> Genome {
    match settings.controller {
        Controller::Law => vec![0.5; Controller::Law.genes()],
        Controller::Neural(shape) => {
            let mut random = generator(stream(settings.seed, FOR_BREEDING, 0, 1));
            draw_network(shape, settings.conditions.into(), 0.1, &mut random)
        }
    }
}

/// Whether numbers from a file are so many, and of a size that a search can have given.
pub(super) fn are_moderate(values: &[f64], count: usize) -> bool {
    values.len() == count && values.iter().all(|value| value.abs() < 1e12)
}
