//! The lander's shader modules. There is one for each kind of pilot, with or without noise.

use super::network::{self, Layout};
use crate::gpu::{Source, shared_consts, shared_struct};
use crate::lander::ending::Ending;
use crate::lander::flight_set::Frame;
use crate::lander::network::Shape;
use crate::lander::{fitness, law, physics, senses, task, world};

shared_consts! {
    THREADS_PER_GROUP: u32 = 64;
    /// Between two looks at the ground's array, unless it flies fast.
    STEPS_PER_RUN: u32 = 10;
    /// Four outcomes, points in two parts, and steps.
    SUM_WORDS: u32 = 7;
    /// Points are summed as low and high bits, so that neither word wraps within a slice.
    POINTS_SPLIT: u32 = 11;
}

shared_struct! {
    /// What one dispatch of flights does.
    struct Work {
        seed_low: u32,
        seed_high: u32,
        first_world_low: u32,
        first_world_high: u32,
        purpose: u32,
        pilots: u32,
        worlds: u32,
        flights: u32,
        decide_every: u32,
        /// How many copies of each sum the workgroups spread their counts over.
        copies: u32,
        /// The endings of this outcome, and of all later ones, are listed.
        listed_from: u32,
        lap_steps: u32,
        /// The room for each flight's film; 0 for none.
        frames: u32,
    }
}

shared_struct! {
    /// What one dispatch of `samples` does.
    struct Sampling {
        seed_low: u32,
        seed_high: u32,
        generation: u32,
        first: u32,
        count: u32,
        quads: u32,
    }
}

fn basis(name: &'static str) -> Source {
    Source::new(name)
        .with(crate::gpu::wgsl)
        .with(crate::random::wgsl)
        .with(constants)
}

/// All that does not depend on who steers.
fn flights(name: &'static str, is_noisy: bool) -> Source {
    let sensors = if is_noisy { "noisy" } else { "exact" };
    basis(name)
        .with(task::constants)
        .with(world::constants)
        .with(physics::constants)
        .with(senses::constants)
        .with(fitness::constants)
        .structure::<Work>()
        .structure::<task::Task>()
        .structure::<world::Site>()
        .structure::<world::Forces>()
        .structure::<physics::Rocket>()
        .structure::<physics::Controls>()
        .structure::<physics::Leverage>()
        .structure::<senses::Senses>()
        .structure::<senses::Reading>()
        .structure::<senses::Errors>()
        .structure::<senses::Observation>()
        .structure::<Frame>()
        .structure::<Ending>()
        .code(include_str!("../../../shaders/lander/world.wgsl"))
        .code(include_str!("../../../shaders/lander/physics.wgsl"))
        .code(include_str!("../../../shaders/lander/senses.wgsl"))
        .code(include_str!("../../../shaders/lander/fitness.wgsl"))
        .code(include_str!("../../../shaders/lander/flight.wgsl"))
        .code(&format!(
            "fn read_sensors(flight: ptr<function, Flight>) -> Reading {{\n    \
             return read_{sensors}_sensors(flight);\n}}\n"
        ))
}

pub(super) fn for_law(is_noisy: bool) -> Source {
    flights(if is_noisy { "noisy lander" } else { "lander" }, is_noisy)
        .with(law::constants)
        .structure::<law::Law>()
        .structure::<law::HeightGoal>()
        .code(include_str!("../../../shaders/lander/law.wgsl"))
        .code(include_str!("../../../shaders/lander/law_flights.wgsl"))
}

pub(super) fn for_network(shape: Shape, layout: Layout, is_noisy: bool) -> Source {
    let name = match layout {
        Layout::Shared => "lander with one network",
        Layout::Interleaved => "lander with many networks",
        Layout::Held => "lander with held networks",
    };
    let noise = if is_noisy { ", noisy" } else { "" };
    flights(name, is_noisy)
        .variant(format!("(hidden {}{noise})", shape.hidden_in_words()))
        .code(include_str!("../../../shaders/lander/neural_flights.wgsl"))
        .code(&network::wgsl(shape, layout))
}

pub(super) fn for_samples() -> Source {
    basis("lander samples")
        .structure::<Sampling>()
        .code(include_str!("../../../shaders/lander/samples.wgsl"))
}

/// One module of each name; the networks have the usual shape.
pub(crate) fn sources() -> Vec<Source> {
    vec![
        for_law(false),
        for_law(true),
        for_network(Shape::default(), Layout::Shared, false),
        for_network(Shape::default(), Layout::Interleaved, false),
        for_network(Shape::default(), Layout::Held, true),
        for_samples(),
    ]
}
