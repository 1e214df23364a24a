//! The lander's shader modules. Flights have one for each kind of pilot and of device, with or
//! without noise.

use super::network::{self, Layout};
use super::worlds;
use crate::gpu::{Source, packing, shared_consts, shared_struct};
use crate::lander::ending::Ending;
use crate::lander::flight_set::Frame;
use crate::lander::network::Shape;
use crate::lander::{fitness, law, physics, senses, task, world};

shared_consts! {
    /// Of every kernel but the packed one.
    THREADS_PER_GROUP: u32 = 64;
    /// Between two looks at the ground's heights, unless it flies fast.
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
        .with(worlds::constants)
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
            "const HAS_NOISY_SENSORS = {is_noisy};\n\n\
             fn read_sensors(flight: ptr<function, Flight>) -> Reading {{\n    \
             return read_{sensors}_sensors(flight);\n}}\n"
        ))
}

fn packed(source: Source) -> Source {
    source
        .with(packing::wgsl)
        .code(include_str!("../../../shaders/lander/world_table.wgsl"))
        .code(include_str!("../../../shaders/lander/packed_flights.wgsl"))
}

fn with_own_worlds(source: Source, kernel: &str) -> Source {
    source
        .code(include_str!("../../../shaders/lander/own_worlds.wgsl"))
        .code(kernel)
}

pub(super) fn for_law(is_noisy: bool, is_packed: bool) -> Source {
    let name = match (is_noisy, is_packed) {
        (false, true) => "lander",
        (true, true) => "noisy lander",
        (false, false) => "lander in pairs",
        (true, false) => "noisy lander in pairs",
    };
    let steered = flights(name, is_noisy)
        .with(law::constants)
        .structure::<law::Law>()
        .structure::<law::HeightGoal>()
        .code(include_str!("../../../shaders/lander/law.wgsl"))
        .code(include_str!("../../../shaders/lander/law_pilot.wgsl"));
    match is_packed {
        true => packed(steered),
        false => with_own_worlds(
            steered,
            include_str!("../../../shaders/lander/paired_flights.wgsl"),
        ),
    }
}

pub(super) fn for_network(shape: Shape, layout: Layout, is_noisy: bool) -> Source {
    let name = match layout {
        Layout::Shared => "lander with one network",
        Layout::Interleaved => "lander with many networks",
        Layout::Held => "lander with held networks",
    };
    let noise = if is_noisy { ", noisy" } else { "" };
    let steered = flights(name, is_noisy)
        .variant(format!("(hidden {}{noise})", shape.hidden_in_words()))
        .code(include_str!("../../../shaders/lander/neural_pilot.wgsl"))
        .code(&network::wgsl(shape, layout));
    match layout {
        Layout::Held => with_own_worlds(
            steered,
            include_str!("../../../shaders/lander/neural_flights.wgsl"),
        ),
        Layout::Shared | Layout::Interleaved => packed(steered),
    }
}

pub(super) fn for_samples() -> Source {
    basis("lander samples")
        .structure::<Sampling>()
        .code(include_str!("../../../shaders/lander/samples.wgsl"))
}

/// One module for each kernel; the networks have the usual shape.
pub(crate) fn sources() -> Vec<Source> {
    vec![
        for_law(false, true),
        for_law(true, true),
        for_law(false, false),
        for_network(Shape::default(), Layout::Shared, false),
        for_network(Shape::default(), Layout::Interleaved, false),
        for_network(Shape::default(), Layout::Held, true),
        for_samples(),
    ]
}
