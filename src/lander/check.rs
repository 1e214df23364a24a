//! The lander's kernels beside their twin: step by step, and by outcome.

use rand::RngExt;

use super::batch::Flyer;
use super::conditions::{Conditions, Weather};
use super::crew::Crew;
use super::ending::Ending;
use super::flight::Flight;
use super::flight_set::{FlightSet, Frame, Listing};
use super::genome::Genome;
use super::network::Shape;
use super::physics::LANDED;
use super::pilot::{Controller, ControllerKind, Pilot};
use super::pilot_file::champion;
use super::samples::Samples;
use super::score::Score;
use super::world::Series;
use crate::engine::Engine;
use crate::error::Result;
use crate::random::{FOR_CHECKS, generator, stream};
use crate::trust::{Check, Comparison, Depth};

pub(crate) const CHECK: Check = Check {
    lab: "lander",
    twin_runs_jobs: true,
    compare: |engines, seed, depth| Box::pin(compare(engines, seed, depth)),
};

async fn compare(engines: &[Engine; 2], seed: u64, depth: Depth) -> Result<Vec<Comparison>> {
    let flyers = engines.each_ref().map(Flyer::new);
    let mut comparisons = Trial::run("lander", flyers, seed, depth).await?;
    if let (Depth::Full, Some(stand_in)) = (depth, engines[0].standing_in_for_hardware()) {
        let flyers = [&stand_in, &engines[1]].map(Flyer::new);
        comparisons.extend(Trial::run("lander for hardware", flyers, seed, depth).await?);
    }
    Ok(comparisons)
}

/// Every condition is off its default, but by little, so that the champions still fly steadily.
fn altered() -> Conditions {
    Conditions {
        gravity: 9.0,
        thrust: 15.5,
        fuel: 14.0,
        wind: 8.0,
        gust: 2.0,
        ridge: 0.8,
        pad_width: 11.0,
        spread: 0.03,
        sensor_noise: 0.005,
        time_limit: 25.0,
        ..Conditions::default()
    }
}

struct Trial {
    kernel: &'static str,
    /// The device's, and the twin's.
    flyers: [Flyer; 2],
    depth: Depth,
    comparisons: Vec<Comparison>,
    sums_differ: bool,
}

impl Trial {
    async fn run(
        kernel: &'static str,
        flyers: [Flyer; 2],
        seed: u64,
        depth: Depth,
    ) -> Result<Vec<Comparison>> {
        let mut trial = Self {
            kernel,
            flyers,
            depth,
            comparisons: Vec::new(),
            sums_differ: false,
        };
        let mut random = generator(stream(seed, FOR_CHECKS, 0, 1));
        let stranger = |_| random.random::<[f64; 15]>().to_vec();
        let strangers: Vec<Genome> = (0..1024).map(stranger).collect();
        let strangers = Crew::of(Controller::Law, &strangers);
        for weather in Weather::ALL {
            let series = Series::unseen(seed, weather);
            let name = weather.name();
            let law = champion(ControllerKind::Law, weather);
            trial.champion(name, series, &law).await?;
            trial
                .crowd(&format!("{name}, random pilots"), series, &strangers)
                .await?;
        }

        let storm = Series::unseen(seed, Weather::Storm);
        let network = champion(ControllerKind::Neural, Weather::Storm);
        trial.champion("storm, neural", storm, &network).await?;
        let samples = Samples {
            seed,
            generation: 3,
            centre: network.genes.iter().map(|&gene| gene as f32).collect(),
            sigmas: (0..network.genes.len())
                .map(|gene| 0.01 * (1 + gene % 3) as f32)
                .collect(),
            numbers: 5..1029,
        };
        let shape = network.controller.shape().unwrap_or_default();
        trial
            .crowd(
                "storm, sampled networks",
                storm,
                &Crew::Sampled(shape, samples),
            )
            .await?;

        let altered = Series::unseen(seed, altered());
        trial
            .champion(
                "altered",
                altered,
                &champion(ControllerKind::Law, Weather::Storm),
            )
            .await?;
        // Each of these is one more kernel to compile.
        if depth == Depth::Full {
            trial.champion("altered, neural", altered, &network).await?;
            let odd = Shape::new(&[7, 5, 3], 7)?;
            let genes = (0..1024 * odd.genes()).map(|_| random.random_range(-0.5..0.5));
            trial
                .crowd(
                    "storm, random networks",
                    storm,
                    &Crew::Networks(odd, genes.collect()),
                )
                .await?;
        }
        let name = format!("{kernel}: the device's sums or failures differ from its flights");
        trial
            .comparisons
            .push(Comparison::of(name, [f64::from(trial.sums_differ)], 0.0));
        Ok(trial.comparisons)
    }

    async fn champion(&mut self, case: &str, series: Series, pilot: &Pilot) -> Result<()> {
        let set = FlightSet::scoring(series, pilot.into(), 0..self.depth.choose(4096, 8192));
        self.outcomes(&format!("{case}, the champion"), set, 0.001)
            .await?;
        self.steps(case, series, pilot).await
    }

    /// A bad pilot tumbles, which magnifies rounding, so more of its flights may end differently.
    async fn crowd(&mut self, case: &str, series: Series, crew: &Crew) -> Result<()> {
        let set = FlightSet::scoring(series, crew.clone(), 0..self.depth.choose(4, 8));
        self.outcomes(case, set, 0.005).await
    }

    async fn outcomes(&mut self, case: &str, mut set: FlightSet, tolerance: f64) -> Result<()> {
        set.listing = Listing::All;
        let ours = self.flyers[0].fly(&set).await?;
        let theirs = self.flyers[1].fly(&set).await?;
        // Jobs take the device's sums, which are in several copies if a pilot has many flights.
        let sum =
            |endings: &[Ending]| Score::sum(&Vec::from_iter(endings.iter().map(Ending::score)));
        let sums: Vec<Score> = ours.endings.chunks(set.world_count()).map(sum).collect();
        set.listing = Listing::Failures;
        let failures = self.flyers[0].fly(&set).await?.endings;
        let failed = ours
            .endings
            .iter()
            .filter(|ending| ending.outcome != LANDED);
        self.sums_differ |= ours.scores != sums || !failed.eq(&failures);

        let kernel = self.kernel;
        let [our_mean, their_mean] =
            [&ours, &theirs].map(|flown| Score::sum(&flown.scores).fitness());
        self.comparisons.extend([
            Comparison::share(
                format!("{kernel}, {case}: share of outcomes that differ"),
                &ours.endings,
                &theirs.endings,
                |a, b| a.outcome != b.outcome,
                tolerance,
            ),
            Comparison::of(
                format!("{kernel}, {case}: mean fitness"),
                [our_mean - their_mean],
                0.002,
            ),
        ]);
        Ok(())
    }

    async fn steps(&mut self, case: &str, series: Series, pilot: &Pilot) -> Result<()> {
        let mut pairs: Vec<(Frame, Frame)> = Vec::new();
        for world in 0..self.depth.choose(4, 16) {
            let crew = Crew::from(pilot);
            let mut ours = Flight::film(&mut self.flyers[0], series, &crew, world).await?;
            let mut theirs = Flight::film(&mut self.flyers[1], series, &crew, world).await?;
            pairs.extend(
                ours.remove(0)
                    .frames
                    .into_iter()
                    .zip(theirs.remove(0).frames),
            );
        }
        let kernel = self.kernel;
        let apart = |what: &str, values: fn(&Frame) -> [f32; 2], tolerance| {
            let errors = pairs
                .iter()
                .flat_map(|(a, b)| [0, 1].map(|n| f64::from(values(a)[n] - values(b)[n])));
            Comparison::of(
                format!("{kernel}, {case}, every step: {what}"),
                errors,
                tolerance,
            )
        };
        // Each is a hundredth or less of what decides a landing.
        self.comparisons.extend([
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
        Ok(())
    }
}
