//! The lander's kernel: step by step, and by outcome.

use rand::RngExt;

use super::{Comparison, on_both};
use crate::engine::Engine;
use crate::error::Result;
use crate::lander::batch::{Flyer, Sortie};
use crate::lander::fitness::Score;
use crate::lander::flight::{Flight, Frame};
use crate::lander::genome::{Genome, champion, pilot};
use crate::lander::world::{Series, Use, Weather};
use crate::random::{FOR_CHECKS, generator, stream};

pub(super) fn compare(engines: &[Engine; 2], seed: u64) -> Result<Vec<Comparison>> {
    let flyers = on_both(engines, Flyer::new)?;
    let mut random = generator(stream(seed, FOR_CHECKS, 0, 1));
    let strangers: Vec<Genome> = (0..1024).map(|_| random.random()).collect();
    let mut comparisons = Vec::new();
    for weather in [Weather::Fair, Weather::Storm] {
        let (series, name) = (Series { seed, weather, purpose: Use::Evaluation }, weather.name());
        // A bad pilot tumbles, which magnifies rounding, so more of its flights may end differently.
        for (who, genomes, worlds, tolerance) in
            [("the champion", &[champion(weather)][..], 8192, 0.001), ("random pilots", &strangers, 8, 0.005)]
        {
            let sortie = Sortie {
                score_each_flight: true,
                ..Sortie::scoring(series, genomes.iter().map(pilot).collect(), 0..worlds)
            };
            let (ours, theirs) = (flyers[0].fly(&sortie)?.scores, flyers[1].fly(&sortie)?.scores);
            let differ = |a: &Score, b: &Score| a.outcomes != b.outcomes;
            comparisons.extend([
                Comparison::share(
                    format!("lander, {name}, {who}: share of outcomes that differ"),
                    &ours,
                    &theirs,
                    differ,
                    tolerance,
                ),
                Comparison::of(
                    format!("lander, {name}, {who}: mean fitness"),
                    [Score::sum(&ours).fitness() - Score::sum(&theirs).fitness()],
                    0.002,
                ),
            ]);
        }

        let mut pairs: Vec<(Frame, Frame)> = Vec::new();
        for world in 0..16 {
            let [ours, theirs] = flyers.each_ref().map(|flyer| Flight::of(flyer, series, &champion(weather), world));
            pairs.extend(ours?.frames.into_iter().zip(theirs?.frames));
        }
        let apart = |what: &str, values: fn(&Frame) -> [f32; 2], tolerance| {
            let errors = pairs.iter().flat_map(|(a, b)| [0, 1].map(|n| f64::from(values(a)[n] - values(b)[n])));
            Comparison::of(format!("lander, {name}, every step: {what}"), errors, tolerance)
        };
        // Each is a hundredth or less of what decides a landing.
        comparisons.extend([
            apart("place (m)", |frame| [frame.rocket.x, frame.rocket.y], 0.01),
            apart("speed (m/s)", |frame| [frame.rocket.vx, frame.rocket.vy], 0.01),
            apart("tilt (rad), fuel (s)", |frame| [frame.rocket.tilt, frame.rocket.fuel], 0.002),
            apart("ground (m), wind (m/s)", |frame| [frame.ground, frame.wind], 0.02),
        ]);
    }
    Ok(comparisons)
}
