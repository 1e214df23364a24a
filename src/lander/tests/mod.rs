//! The lander against its specification.

mod conditions;
mod engines;
mod evolution;
mod files;
mod flights;
mod networks;
mod worlds;

use rand::RngExt;

use super::batch::Flyer;
use super::champion;
use super::conditions::{Conditions, Weather};
use super::crew::Crew;
use super::evolve::{Brood, Evolution, OptimizerKind, Settings};
use super::flight::Flight;
use super::genome::Genome;
use super::network::Shape;
use super::physics::*;
use super::pilot::{Controller, ControllerKind, Pilot};
use super::score::Score;
use super::world::{Series, Site, Use, World};
use crate::engine::Engine;
use crate::gpu::block_on;
use crate::random::{FOR_CHECKS, generator, stream};
use crate::testing::assert_near;

fn unseen(conditions: impl Into<Conditions>) -> Series {
    Series::unseen(2026, conditions)
}

fn strangers(count: usize) -> Vec<Genome> {
    let mut random = generator(stream(1, FOR_CHECKS, 0, 0));
    (0..count)
        .map(|_| random.random::<[f64; 15]>().to_vec())
        .collect()
}

fn lawful(genes: Genome) -> Pilot {
    Pilot::new(Controller::Law, genes)
}

fn crew(genomes: &[Genome]) -> Crew {
    Crew::of(Controller::Law, genomes)
}

fn neural_champion() -> Pilot {
    super::pilot_file::champion(ControllerKind::Neural, Weather::Fair)
}

fn random_network(hidden: &[u64], decide_every: u64, number: u64) -> Pilot {
    let shape = Shape::new(hidden, decide_every).unwrap();
    let mut random = generator(stream(2, FOR_CHECKS, number, 0));
    let genes = (0..shape.genes()).map(|_| random.random_range(-0.3..0.3));
    Pilot::new(Controller::Neural(shape), genes.collect())
}

/// A network with no weights, which holds this throttle and keeps its engine straight.
fn steady_hand(throttle: f64) -> Pilot {
    let shape = Shape::new(&[], 4).unwrap();
    let mut genes = vec![0.0; shape.genes()];
    genes[24] = 2.0 * throttle - 1.0;
    Pilot::new(Controller::Neural(shape), genes)
}

fn flyers() -> [Flyer; 2] {
    Engine::both().map(|engine| Flyer::new(&engine))
}

fn next_generation(evolution: &mut Evolution, flyer: &mut Flyer) -> Brood {
    block_on(evolution.step(flyer, &mut |_| true))
        .unwrap()
        .unwrap()
}

fn ground_at(world: &World, x: f64) -> f64 {
    let point = ((x / 2.0) as usize).min(59);
    let [left, right] = [point, point + 1].map(|point| f64::from(world.ground[point]));
    left + (right - left) * (x / 2.0 - point as f64)
}
