//! The lander's pictures, for files and for the window.

use super::compare::Row;
use super::conditions::Conditions;
use super::evolve::Generation;
use super::flight::Flight;
use super::flight_set::Frame;
use super::score::{OUTCOMES, Score};
use super::sweep::Axis;
use super::task::{SPACING_M, Task};
use super::world::World;
use crate::error::Result;
use crate::plot::grid::{self, GridAxis};
use crate::plot::{BLUE, Chart, Figure, GREEN, GREY, HeatMap, ORANGE, PURPLE, Panel};
use crate::stats::wilson95;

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
        chart("fuel (s)", GREEN, |frame| frame.rocket.fuel)
            .including(&[0.0, flight.frames[0].rocket.fuel.into()]),
    ]
}

pub(crate) fn flight(task: Task, world: &World, flight: &Flight) -> Figure {
    let ground = (0u8..)
        .zip(world.ground)
        .map(|(n, height)| [f32::from(n) * SPACING_M, 0.0, height].map(f64::from));
    let pad = [-task.pad_half_m, task.pad_half_m]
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
    let outcome = OUTCOMES[flight.ending.outcome as usize].replace('_', " ");
    let title = format!(
        "The flight: {outcome} after {:.1} s, with a fitness of {:.3}",
        flight.end_s(),
        flight.ending.fitness()
    );
    Figure::of_charts(
        title,
        [map].into_iter().chain(telemetry(flight, usize::MAX)),
    )
}

/// `rows` go by optimizer.
pub(crate) fn comparison(rows: &[Row]) -> Figure {
    let chart = |label, top, value: fn(&Row) -> [Option<f64>; 3], scale: f64| {
        let mut chart = Chart {
            log_x: true,
            ..Chart::new("flights spent", label).including(&[0.0, top])
        };
        let runs = rows.chunk_by(|a, b| a.optimizer == b.optimizer);
        for run in runs {
            let optimizer = run[0].optimizer;
            let colour = [ORANGE, BLUE, GREEN, GREY][optimizer as usize];
            let points = run.iter().map(|row| {
                let figures = value(row).map(|figure| Some(scale * figure?));
                ((row.flights as f64).log10(), figures)
            });
            let band = points
                .clone()
                .filter_map(|(x, [_, low, high])| Some([x, low?, high?]));
            let median = points.filter_map(|(x, [median, ..])| Some([x, median?]));
            chart = chart.band("", colour, band);
            chart = match optimizer as usize % 2 {
                0 => chart.line(optimizer.title(), colour, median),
                _ => chart.dashed(optimizer.title(), colour, median),
            };
        }
        chart
    };
    let landings = |row: &Row| [Some(row.median_landing_rate), row.ci95_low, row.ci95_high];
    let fitness = |row: &Row| {
        [
            row.median_fitness,
            row.fitness_ci95_low,
            row.fitness_ci95_high,
        ]
    };
    let seeds = rows.first().map_or(0, |row| row.seeds);
    Figure::of_charts(
        format!("Medians of {seeds} seeds, with 95% intervals"),
        [
            chart("landed on unseen worlds (%)", 100.0, landings, 100.0),
            chart("mean fitness there", 2.0, fitness, 1.0),
        ],
    )
}

/// Each combination of the third and later axes gets a map of its own.
pub(crate) fn check_sweep_can_be_drawn(vary: &[Axis]) -> Result<()> {
    grid::check_maps(vary.iter().map(|axis| axis.values.len()))
}

/// A curve for one axis, and maps for more.
pub(crate) fn sweep(vary: &[Axis], points: &[(Conditions, Score)]) -> Figure {
    const LANDED: &str = "landed (%)";
    let names: Vec<_> = vary
        .iter()
        .map(|axis| axis.condition.name.replace('-', " "))
        .collect();
    let title = format!("Landings by {}", names.join(" and "));
    let axes = Vec::from_iter(vary.iter().map(|axis| GridAxis {
        name: axis.condition.name,
        label: axis.condition.label(),
        values: &axis.values,
    }));
    let estimates = points.iter().map(|(_, score)| {
        let interval = wilson95(score.landed(), score.flights()).map(|end| 100.0 * end);
        (Some(100.0 * score.landing_rate()), Some(interval))
    });
    if let [axis] = &axes[..] {
        let curve = grid::curve(axis, LANDED, GREEN, estimates);
        return Figure::of_charts(title, [curve.including(&[0.0, 100.0])]);
    }
    let rates = Vec::from_iter(estimates.map(|(rate, _)| rate));
    let panel = |map: HeatMap| {
        Panel::HeatMap(HeatMap {
            scale: [0.0, 100.0],
            line: map.contour(50.0),
            line_name: "half land".into(),
            ..map
        })
    };
    let panels = Vec::from_iter(grid::maps(&axes, LANDED, &rates).into_iter().map(panel));
    Figure { title, panels }
}
