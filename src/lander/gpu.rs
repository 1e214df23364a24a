//! Runs `shaders/lander/flights.wgsl`.

use std::sync::Arc;

use super::fitness;
use super::flight_set::Frame;
use super::flight_set::{FlightSet, Flown};
use super::physics::{self, Rocket};
use super::pilot::{self, Pilot};
use super::score::Score;
use super::world::{self, Series, Site, Use, Weather};
use crate::error::Result;
use crate::gpu::{Access, Gpu, Kernel, Source, Transfer, shared_consts, shared_struct};
use crate::random::words;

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
    /// What one dispatch does.
    struct Work {
        seed_low: u32,
        seed_high: u32,
        first_world_low: u32,
        first_world_high: u32,
        purpose: u32,
        steady_m_s: f32,
        gust_m_s: f32,
        worlds: u32,
        flights: u32,
        flights_per_sum: u32,
        /// How many copies of each sum the workgroups spread their counts over.
        copies: u32,
        lap_steps: u32,
        /// The room for each flight's film; 0 for none.
        frames: u32,
    }
}

pub(crate) fn source() -> Source {
    let parts = [
        crate::gpu::wgsl,
        crate::random::wgsl,
        constants,
        world::constants,
        physics::constants,
        pilot::constants,
        fitness::constants,
        Source::structure::<physics::Controls>,
        Source::structure::<physics::Leverage>,
        Source::structure::<pilot::Senses>,
        Source::structure::<pilot::HeightGoal>,
    ];
    (parts.into_iter().fold(Source::new("lander"), Source::with))
        .structure::<Work>()
        .structure::<Site>()
        .structure::<Rocket>()
        .structure::<Pilot>()
        .structure::<Frame>()
        .code(include_str!("../../shaders/lander/world.wgsl"))
        .code(include_str!("../../shaders/lander/physics.wgsl"))
        .code(include_str!("../../shaders/lander/pilot.wgsl"))
        .code(include_str!("../../shaders/lander/fitness.wgsl"))
        .code(include_str!("../../shaders/lander/flights.wgsl"))
}

pub(super) struct FlightKernel {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    flights_per_group: u32,
}

impl FlightKernel {
    /// `paired` flies two flights to a thread, which suits a software driver.
    pub fn new(gpu: &Arc<Gpu>, paired: bool) -> Result<Self> {
        use Access::*;
        let (entry, flights_per_thread) = if paired {
            ("paired_flights", 2)
        } else {
            ("flights", 1)
        };
        let kernel = gpu.kernel(&source(), entry, &[Uniform, Read, Write, Write])?;
        Ok(Self {
            gpu: gpu.clone(),
            kernel,
            flights_per_group: flights_per_thread * THREADS_PER_GROUP,
        })
    }

    /// Some drivers finish compiling at the first dispatch, which must not count as work.
    pub async fn warm_up(&self) -> Result<()> {
        let series = Series {
            seed: 0,
            weather: Weather::Fair,
            purpose: Use::Training,
        };
        self.start(&FlightSet::scoring(
            series,
            vec![super::genome::pilot(&[0.0; _])],
            0..1,
        ))
        .await
        .map(drop)
    }

    /// Submits the flights at once.
    pub fn start(&self, flight_set: &FlightSet) -> impl Future<Output = Result<Flown>> + use<> {
        let gpu = self.gpu.clone();
        let [seed_low, seed_high] = words(flight_set.series.seed);
        let [first_world_low, first_world_high] = words(flight_set.worlds.start);
        let [steady_m_s, gust_m_s] = flight_set.series.weather.winds_m_s();
        let work = Work {
            seed_low,
            seed_high,
            first_world_low,
            first_world_high,
            purpose: flight_set.series.purpose as u32,
            steady_m_s,
            gust_m_s,
            worlds: flight_set.world_count() as u32,
            flights: flight_set.flights() as u32,
            flights_per_sum: flight_set.flights_per_sum() as u32,
            copies: gpu.copies_for(flight_set.flights_per_sum() as u32 / self.flights_per_group),
            lap_steps: flight_set.film_every.unwrap_or(physics::STEPS_PER_SECOND),
            frames: flight_set.frames_per_flight() as u32,
        };
        let sums = gpu.zeroed::<[u32; SUM_WORDS as usize]>(
            "sums",
            (work.flights / work.flights_per_sum * work.copies) as usize,
        );
        let frames = gpu.zeroed::<Frame>("frames", (work.flights * work.frames) as usize);
        let buffers = [
            &gpu.upload("work", &[work]),
            &gpu.upload("pilots", &flight_set.pilots),
            &sums,
            &frames,
        ];
        self.kernel.run(
            &gpu,
            &buffers,
            work.flights.div_ceil(self.flights_per_group),
        );
        let film = if work.frames > 0 {
            gpu.fetch(&frames)
        } else {
            Transfer::ready(Vec::new())
        };
        let results = gpu.fetch(&sums).zip(film);
        async move {
            let (sums, frames) = results.arrived().await?;
            let score = |words: [u32; SUM_WORDS as usize]| {
                let [outcomes @ .., low, high, steps] = words.map(u64::from);
                Score {
                    outcomes,
                    points: low + (high << POINTS_SPLIT),
                    steps,
                }
            };
            let copies: Vec<Score> = sums.into_iter().map(score).collect();
            let scores: Vec<Score> = copies
                .chunks(work.copies as usize)
                .map(Score::sum)
                .collect();
            if scores
                .iter()
                .any(|score| score.flights() != u64::from(work.flights_per_sum))
            {
                return Err(gpu.failure("the lander kernel did not finish all its flights"));
            }
            Ok(Flown { scores, frames })
        }
    }
}
