//! Any number of pilots on any number of worlds, in slices of bounded time and memory.

use std::ops::Range;

use rayon::prelude::*;

use super::flight_set::{FlightSet, Flown};
use super::genome::{self, Genome};
use super::gpu::FlightKernel;
use super::physics::MAX_STEPS;
use super::pilot::Pilot;
use super::score::Score;
use super::twin;
use super::world::Series;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::{Effort, Pending, Slices, block_on};

/// Up to this many flights, a pilot's points fit 64 bits.
pub(crate) const MAX_FLIGHTS: u64 = 1_000_000_000_000;
/// Up to this many, a slice's sums fit the device's 32 bits.
const MAX_FLIGHTS_PER_SLICE: u64 = 1 << 20;

/// Flies on one engine, and remembers how much it gets through in a slice.
pub(crate) struct Flyer {
    engine: Engine,
    kernel: Option<FlightKernel>,
    slices: Slices<(Range<usize>, Vec<Score>)>,
}

impl Flyer {
    pub fn new(engine: &Engine) -> Result<Self> {
        Self::with_pairing(
            engine,
            engine.gpu.as_ref().is_some_and(|gpu| !gpu.is_hardware()),
        )
    }

    /// `paired` chooses the kernel that flies two flights to a thread, which suits a software
    /// driver.
    pub fn with_pairing(engine: &Engine, paired: bool) -> Result<Self> {
        let kernel = engine
            .gpu
            .as_ref()
            .map(|gpu| FlightKernel::new(gpu, paired))
            .transpose()?;
        Ok(Self {
            engine: engine.clone(),
            kernel,
            slices: Self::slices(engine),
        })
    }

    /// With its kernel ready, so that compiling it does not count as work.
    pub async fn warmed_up(engine: &Engine) -> Result<Self> {
        let flyer = Self::new(engine)?;
        if let Some(kernel) = &flyer.kernel {
            kernel.warm_up().await?;
        }
        Ok(flyer)
    }

    /// Work is counted in steps, and slices are cut as if every flight lasted its 20 s.
    fn slices<T>(engine: &Engine) -> Slices<T> {
        engine.slices(256.0 * f64::from(MAX_STEPS))
    }

    /// A set that the caller has kept small.
    pub fn fly(&self, flight_set: &FlightSet) -> Result<Flown> {
        self.kernel.as_ref().map_or_else(
            || Ok(twin::fly_all(flight_set)),
            |kernel| block_on(kernel.start(flight_set)),
        )
    }

    /// Adds each genome's flights on `worlds` to its score. `go_on` hears how many flights were
    /// just flown; if it says no, or the device fails, all the scores still cover the same first
    /// worlds.
    pub async fn add_scores(
        &mut self,
        series: Series,
        genomes: &[Genome],
        worlds: Range<u64>,
        scores: &mut [Score],
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<bool> {
        let pilots: Vec<Pilot> = genomes
            .par_iter()
            .with_min_len(1024)
            .map(genome::pilot)
            .collect();
        // Taken out, so that slices still under way at an early end go with it.
        let mut slices = std::mem::replace(&mut self.slices, Self::slices(&self.engine));
        let mut block = worlds.start..worlds.start;
        let mut next_pilot = pilots.len();
        let mut start = |budget: f64| -> Option<Pending<_>> {
            let flights = ((budget / f64::from(MAX_STEPS)) as u64).clamp(1, MAX_FLIGHTS_PER_SLICE);
            if next_pilot == pilots.len() {
                let count = (flights / pilots.len().max(1) as u64)
                    .max(1)
                    .min(worlds.end - block.end);
                block = block.end..block.end + count;
                next_pilot = 0;
            }
            let fit = flights.checked_div(block.end - block.start)?.max(1) as usize;
            let range = next_pilot..pilots.len().min(next_pilot + fit);
            next_pilot = range.end;
            let flight_set =
                FlightSet::scoring(series, pilots[range.clone()].to_vec(), block.clone());
            let with_work = move |flown: Flown| {
                let steps = Score::sum(&flown.scores).steps as f64;
                ((range, flown.scores), Effort::of(steps))
            };
            Some(match &self.kernel {
                Some(kernel) => {
                    let started = kernel.start(&flight_set);
                    Box::pin(async move { started.await.map(with_work) })
                }
                None => Box::pin(async move { Ok(with_work(twin::fly_all(&flight_set))) }),
            })
        };
        let mut unbooked = Vec::new();
        let mut left = (worlds.end - worlds.start) * pilots.len() as u64;
        while let Some((range, new)) = slices.next(&mut start).await? {
            let flown = Score::sum(&new).flights();
            left -= flown;
            unbooked.extend(new);
            if range.end == pilots.len() {
                scores
                    .iter_mut()
                    .zip(unbooked.drain(..))
                    .for_each(|(score, more)| score.add(&more));
            }
            if !go_on(flown) && left > 0 {
                return Ok(false);
            }
        }
        self.slices = slices;
        Ok(true)
    }

    /// Each genome's score on `worlds`, or `None` if `go_on` stopped it.
    pub async fn scores_unless(
        &mut self,
        series: Series,
        genomes: &[Genome],
        worlds: Range<u64>,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Option<Vec<Score>>> {
        let mut scores = vec![Score::default(); genomes.len()];
        Ok(self
            .add_scores(series, genomes, worlds, &mut scores, go_on)
            .await?
            .then_some(scores))
    }

    pub fn scores(
        &mut self,
        series: Series,
        genomes: &[Genome],
        worlds: Range<u64>,
    ) -> Result<Vec<Score>> {
        block_on(self.scores_unless(series, genomes, worlds, &mut |_| true))
            .map(Option::unwrap_or_default)
    }
}
