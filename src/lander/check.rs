//! The lander's kernels beside their twin: step by step, and by outcome.

use rand::RngExt;

use super::batch::Flyer;
use super::flight::Flight;
use super::flight_set::FlightSet;
use super::flight_set::Frame;
use super::genome::{Genome, champion, pilot};
use super::score::Score;
use super::world::{Series, Use, Weather};
use crate::engine::Engine;
use crate::error::Result;
use crate::random::{FOR_CHECKS, generator, stream};
use crate::trust::{Check, Comparison, Depth, on_both};

pub(crate) const CHECK: Check = Check {
    lab: "lander",
    compare,
};

fn compare(engines: &[Engine; 2], seed: u64, depth: Depth) -> Result<Vec<Comparison>> {
    let mut comparisons = compare_kernel("lander", &on_both(engines, Flyer::new)?, seed, depth)?;
    // A software driver is given the paired kernel, but it is also the only way to try the other
    // without a GPU.
    if depth == Depth::Full
        && engines[0]
            .gpu
            .as_ref()
            .is_some_and(|gpu| !gpu.is_hardware())
    {
        let flyers = on_both(engines, |engine| Flyer::with_pairing(engine, false))?;
        comparisons.extend(compare_kernel("lander for hardware", &flyers, seed, depth)?);
    }
    Ok(comparisons)
}

fn compare_kernel(
    kernel: &str,
    flyers: &[Flyer; 2],
    seed: u64,
    depth: Depth,
) -> Result<Vec<Comparison>> {
    let mut random = generator(stream(seed, FOR_CHECKS, 0, 1));
    let strangers: Vec<Genome> = (0..1024).map(|_| random.random()).collect();
    let mut comparisons = Vec::new();
    let mut sums_differ = false;
    for weather in [Weather::Fair, Weather::Storm] {
        let series = Series {
            seed,
            weather,
            purpose: Use::Evaluation,
        };
        let name = weather.name();
        // A bad pilot tumbles, which magnifies rounding, so more of its flights may end
        // differently.
        for (who, genomes, worlds, tolerance) in [
            (
                "the champion",
                &[champion(weather)][..],
                depth.choose(4096, 8192),
                0.001,
            ),
            ("random pilots", &strangers, depth.choose(4, 8), 0.005),
        ] {
            let flight_set = FlightSet {
                score_each_flight: true,
                ..FlightSet::scoring(series, genomes.iter().map(pilot).collect(), 0..worlds)
            };
            let ours = flyers[0].fly(&flight_set)?.scores;
            let theirs = flyers[1].fly(&flight_set)?.scores;
            // As jobs ask for them: summed on the device, in several copies if a pilot has many
            // flights.
            let summed = flyers[0]
                .fly(&FlightSet {
                    score_each_flight: false,
                    ..flight_set
                })?
                .scores;
            sums_differ |= summed
                != ours
                    .chunks(worlds as usize)
                    .map(Score::sum)
                    .collect::<Vec<_>>();
            let differ = |a: &Score, b: &Score| a.outcomes != b.outcomes;
            comparisons.extend([
                Comparison::share(
                    format!("{kernel}, {name}, {who}: share of outcomes that differ"),
                    &ours,
                    &theirs,
                    differ,
                    tolerance,
                ),
                Comparison::of(
                    format!("{kernel}, {name}, {who}: mean fitness"),
                    [Score::sum(&ours).fitness() - Score::sum(&theirs).fitness()],
                    0.002,
                ),
            ]);
        }

        let mut pairs: Vec<(Frame, Frame)> = Vec::new();
        for world in 0..depth.choose(4, 16) {
            let [ours, theirs] = flyers
                .each_ref()
                .map(|flyer| Flight::of(flyer, series, &champion(weather), world));
            pairs.extend(ours?.frames.into_iter().zip(theirs?.frames));
        }
        let apart = |what: &str, values: fn(&Frame) -> [f32; 2], tolerance| {
            let errors = pairs
                .iter()
                .flat_map(|(a, b)| [0, 1].map(|n| f64::from(values(a)[n] - values(b)[n])));
            Comparison::of(
                format!("{kernel}, {name}, every step: {what}"),
                errors,
                tolerance,
            )
        };
        // Each is a hundredth or less of what decides a landing.
        comparisons.extend([
            apart("place (m)", |frame| [frame.rocket.x, frame.rocket.y], 0.01),
            apart(
                "speed (m/s)",
                |frame| [frame.rocket.vx, frame.rocket.vy],
                0.01,
            ),
            apart(
                "tilt (rad), fuel (s)",
                |frame| [frame.rocket.tilt, frame.rocket.fuel],
                0.002,
            ),
            apart(
                "ground (m), wind (m/s)",
                |frame| [frame.ground, frame.wind],
                0.02,
            ),
        ]);
    }
    let name = format!("{kernel}: the device's sums differ from its flights");
    comparisons.push(Comparison::of(name, [f64::from(sums_differ)], 0.0));
    Ok(comparisons)
}
