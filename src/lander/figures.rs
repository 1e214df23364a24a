//! The lander's pictures, for files and for the window.

use super::compare::Row;
use super::evolve::{Generation, OptimizerKind};
use super::flight::Flight;
use super::flight_set::Frame;
use super::physics::TANK_S;
use super::score::OUTCOMES;
use super::world::{PAD_HALF_M, SPACING_M, World};
use crate::plot::{BLUE, Chart, Figure, GREEN, GREY, ORANGE, PURPLE};

/// Fitness, and the share that lands, by generation. A long history is shown as means of
/// neighbours.
pub(crate) fn history(generations: &[Generation]) -> [Chart; 2] {
    let group = generations.len().div_ceil(1000).max(1);
    let curve = |value: fn(&Generation) -> f64| {
        let mean = move |(n, some): (usize, &[Generation])| {
            [
                (n * group) as f64,
                some.iter().map(value).sum::<f64>() / some.len() as f64,
            ]
        };
        generations.chunks(group).enumerate().map(mean)
    };
    let fitness = Chart::new("generation", "fitness").including(&[0.0, 2.0]);
    let landings = Chart::new("generation", "landed (%)").including(&[0.0, 100.0]);
    [
        fitness
            .line("best", ORANGE, curve(|past| past.best_fitness))
            .dashed("mean", BLUE, curve(|past| past.mean_fitness)),
        landings.line(
            "",
            GREEN,
            curve(|past| 100.0 * past.landed as f64 / past.flights as f64),
        ),
    ]
}

/// Throttle, tilt, speed and fuel through the first `frames` frames of a flight.
pub(crate) fn telemetry(flight: &Flight, frames: usize) -> [Chart; 4] {
    let chart = |label, colour, value: fn(&Frame) -> f32| {
        let points = flight
            .frames
            .iter()
            .enumerate()
            .take(frames)
            .skip(1)
            .map(|(n, frame)| [flight.time_s(n), value(frame).into()]);
        Chart::new("time (s)", label).line("", colour, points)
    };
    [
        chart("throttle (%)", ORANGE, |frame| 100.0 * frame.throttle).including(&[0.0, 100.0]),
        chart("tilt (°)", PURPLE, |frame| frame.rocket.tilt.to_degrees()).including(&[-20.0, 20.0]),
        chart("speed (m/s)", BLUE, |frame| {
            frame.rocket.vx.hypot(frame.rocket.vy)
        })
        .including(&[0.0, 10.0]),
        chart("fuel (s)", GREEN, |frame| frame.rocket.fuel).including(&[0.0, TANK_S.into()]),
    ]
}

pub(crate) fn flight(world: &World, flight: &Flight) -> Figure {
    let ground = (0u8..)
        .zip(world.ground)
        .map(|(n, height)| [f32::from(n) * SPACING_M, 0.0, height].map(f64::from));
    let pad = [-PAD_HALF_M, PAD_HALF_M]
        .map(|side| [world.site.pad_x + side, world.site.pad_y].map(f64::from));
    let path = flight
        .frames
        .iter()
        .map(|frame| [frame.rocket.x, frame.rocket.y].map(f64::from));
    let map = Chart::new("x (m)", "height (m)")
        .drawn_to_scale()
        .band("", GREY, ground)
        .line("pad", GREEN, pad)
        .dashed("flight", ORANGE, path);
    let outcome = OUTCOMES[flight.outcome() as usize].replace('_', " ");
    let title = format!(
        "The flight: {outcome} after {:.1} s, with a fitness of {:.3}",
        flight.end_s(),
        flight.score.fitness()
    );
    Figure::of_charts(
        title,
        [map].into_iter().chain(telemetry(flight, usize::MAX)),
    )
}

pub(crate) fn comparison(rows: &[Row]) -> Figure {
    let of = |optimizer| {
        rows.iter()
            .filter(move |row| row.optimizer == optimizer)
            .map(|row| ((row.flights as f64).log10(), row))
    };
    let band = |optimizer| {
        of(optimizer)
            .filter_map(|(x, row)| Some([x, 100.0 * row.ci95_low?, 100.0 * row.ci95_high?]))
    };
    let median = |optimizer| of(optimizer).map(|(x, row)| [x, 100.0 * row.median_landing_rate]);
    let chart = Chart {
        log_x: true,
        ..Chart::new("flights spent", "landed on unseen worlds (%)")
    }
    .including(&[0.0, 100.0])
    .band("", ORANGE, band(OptimizerKind::Ga))
    .band("", BLUE, band(OptimizerKind::Cmaes))
    .line("genetic algorithm", ORANGE, median(OptimizerKind::Ga))
    .dashed("CMA-ES", BLUE, median(OptimizerKind::Cmaes));
    Figure::of_charts(
        format!(
            "Medians of {} seeds, with 95% intervals",
            rows.first().map_or(0, |row| row.seeds)
        ),
        [chart],
    )
}
