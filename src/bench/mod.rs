//! Each lab's speed on a device, and the share of the device's own limits that this is. See
//! `docs/performance.md`.

pub(crate) mod ceilings;

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::block_on;
use crate::job::Job;
use crate::lander::Weather;
use crate::lander::batch::{Flyer, Listed};
use crate::lander::crew::Crew;
use crate::lander::flight_set::Listing;
use crate::lander::pilot::{Controller, ControllerKind, Pilot};
use crate::lander::pilot_file::champion;
use crate::lander::score::Score;
use crate::lander::world::Series;
use crate::race::course::Course;
use crate::race::sweep::RaceSweep;
use crate::sheet::layout::step_at;
use crate::sheet::scene::Scene;
use crate::sheet::simulation::Simulation;
use ceilings::Ceilings;

/// Counted from the source, with a multiply-add, a square root or a division as one.
const RACE_OPERATIONS_PER_STEP: f64 = 55.0;
const LAW_OPERATIONS: f64 = 75.0;
const ROCKET_OPERATIONS_PER_STEP: f64 = 90.0;
const OBSERVATION_OPERATIONS: f64 = 55.0;
const TANH_OPERATIONS: f64 = 12.0;
/// What the two passes must read and write of a cell of bare paper: 15 words.
const BARE_BYTES_PER_STEP: f64 = 60.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Benchmark {
    /// The default race, with histograms
    Race,
    /// 1,000 trials at each of many points
    RaceSweep,
    /// The champion, on new worlds
    Lander,
    /// The neural champion, on new worlds
    LanderNeural,
    /// A whole sheet of bare paper, cooling
    SheetHeat,
    /// Warm vinegar, sand, scent and wind on every cell
    SheetAll,
    /// A hundred thousand ants on open paper
    Ants,
    /// 4096 × 4096 warm cells under a million ants; it needs 7 GB, and runs only if it is named
    SheetHuge,
}

#[derive(Serialize)]
pub(crate) struct Speed {
    pub job: Benchmark,
    pub unit: &'static str,
    pub per_s: f64,
    /// The ceiling that bounds it, and the share of that which it reaches.
    pub ceiling: Option<&'static str>,
    pub share: Option<f64>,
}

/// Lets work go on for a time, or until it is stopped.
struct Watch<'a> {
    began: Instant,
    span: Duration,
    go_on: &'a dyn Fn() -> bool,
}

impl Watch<'_> {
    fn start(&mut self) {
        self.began = Instant::now();
    }

    fn go_on(&self) -> bool {
        self.began.elapsed() < self.span && (self.go_on)()
    }

    fn rate(&self, work: f64) -> f64 {
        work / self.began.elapsed().as_secs_f64()
    }
}

/// Trials and steps a second.
fn race(engine: &Engine, job: RaceSweep, watch: &mut Watch) -> Result<[f64; 2]> {
    block_on(crate::race::batch::warm_up(engine))?;
    let mut batch = job.batch(engine, 0..job.units());
    let mut done = [0.0; 2];
    watch.start();
    while let Some(slice) = block_on(batch.next_slice())? {
        for scored in slice {
            done[0] += scored.piece.count() as f64;
            done[1] += scored
                .tally
                .steps(&Course::both(&job.point(scored.piece.point)));
        }
        if !watch.go_on() {
            break;
        }
    }
    Ok(done.map(|work| watch.rate(work)))
}

fn operations_per_step(controller: Controller) -> f64 {
    let steering = controller.shape().map_or(LAW_OPERATIONS, |shape| {
        let weights: usize = shape.layers().map(|layer| layer.inputs * layer.units).sum();
        let hidden_units: u64 = shape.hidden().iter().sum();
        let decision =
            OBSERVATION_OPERATIONS + weights as f64 + TANH_OPERATIONS * hidden_units as f64;
        decision / f64::from(shape.decide_every)
    });
    ROCKET_OPERATIONS_PER_STEP + steering
}

fn lander(engine: &Engine, pilot: &Pilot, seed: u64, watch: &mut Watch) -> Result<f64> {
    let series = Series::unseen(seed, Weather::Fair);
    let crew = Crew::from(pilot);
    let mut flyer = block_on(Flyer::warmed_up(engine, series, &crew))?;
    let mut scores = [Score::default()];
    watch.start();
    let flights = (series, &crew, 0..1 << 38);
    let listener = &mut |_, _: &[Listed]| watch.go_on();
    block_on(flyer.add_scores(flights, Listing::None, &mut scores, listener))?;
    Ok(watch.rate(scores[0].steps as f64))
}

/// Steps and cell steps a second, over the scene's `seconds` at most, after its first steps have
/// laid everything out.
fn sheet(engine: &Engine, text: &str, seed: u64, watch: &mut Watch) -> Result<[f64; 2]> {
    const LAID: i32 = 3;
    let scene = Scene {
        seed,
        ..Scene::parse(text)?
    };
    let end = step_at(scene.seconds);
    let mut simulation = Simulation::new(engine, scene)?;
    simulation.run_to(LAID, &mut |_| true)?;
    let before = simulation.cell_steps()?;
    watch.start();
    simulation.run_to(end, &mut |_| watch.go_on())?;
    let per_s = watch.rate(1.0);
    Ok([
        f64::from(simulation.now() - LAID) * per_s,
        (simulation.cell_steps()? - before) as f64 * per_s,
    ])
}

macro_rules! scene {
    ($name:literal) => {
        include_str!(concat!("../../benches/scenes/", $name, ".toml"))
    };
}

impl Benchmark {
    /// Those that run unless others are named.
    pub fn usual() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants()
            .iter()
            .copied()
            .filter(|&job| job != Self::SheetHuge)
    }

    pub fn measure(
        self,
        engine: &Engine,
        ceilings: Ceilings,
        seed: u64,
        span: Duration,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Speed> {
        let watch = &mut Watch {
            began: Instant::now(),
            span,
            go_on,
        };
        let races = |trials, vary| RaceSweep {
            seed,
            trials,
            settings: Default::default(),
            vary,
            ..Default::default()
        };
        let of_sums =
            |operations: f64| Some(("multiply-adds", operations / ceilings.multiply_adds_per_s));
        let of_copies = |cell_steps: f64| {
            Some((
                "copying",
                cell_steps * BARE_BYTES_PER_STEP / ceilings.copy_bytes_per_s,
            ))
        };
        let (unit, per_s, bound) = match self {
            Self::Race | Self::RaceSweep => {
                let job = match self {
                    Self::Race => races(1 << 48, Vec::new()),
                    _ => races(1000, vec!["hare-error=79.5:80.499998:0.000002".parse()?]),
                };
                let [trials, steps] = race(engine, job, watch)?;
                ("trials", trials, of_sums(steps * RACE_OPERATIONS_PER_STEP))
            }
            Self::Lander | Self::LanderNeural => {
                let kind = match self {
                    Self::Lander => ControllerKind::Law,
                    _ => ControllerKind::Neural,
                };
                let pilot = champion(kind, Weather::Fair);
                let steps = lander(engine, &pilot, seed, watch)?;
                (
                    "flight steps",
                    steps,
                    of_sums(steps * operations_per_step(pilot.controller)),
                )
            }
            Self::SheetHeat => {
                let [_, cell_steps] = sheet(engine, scene!("heat"), seed, watch)?;
                ("cell steps", cell_steps, of_copies(cell_steps))
            }
            Self::SheetAll => (
                "cell steps",
                sheet(engine, scene!("all"), seed, watch)?[1],
                None,
            ),
            Self::Ants => (
                "ant steps",
                1e5 * sheet(engine, scene!("ants"), seed, watch)?[0],
                None,
            ),
            Self::SheetHuge => {
                let [steps, cell_steps] = sheet(engine, scene!("huge"), seed, watch)?;
                ("steps", steps, of_copies(cell_steps))
            }
        };
        Ok(Speed {
            job: self,
            unit,
            per_s,
            ceiling: bound.map(|(name, _)| name),
            share: bound.map(|(_, share)| share),
        })
    }
}
