//! Any number of pilots on any number of worlds, in slices of bounded time and memory.

use std::ops::Range;
use std::pin::Pin;

use super::crew::Crew;
use super::ending::Ending;
use super::flight_set::{FlightSet, Flown, Listing};
use super::gpu::FlightKernels;
use super::pilot::Controller;
use super::score::Score;
use super::twin;
use super::world::Series;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::{Effort, Pending, Slices, block_on, give_way};

/// Up to this many flights, a pilot's points fit 64 bits.
pub(crate) const MAX_FLIGHTS: u64 = 1_000_000_000_000;
/// Up to this many, a slice's sums fit the device's 32 bits.
const MAX_FLIGHTS_PER_SLICE: u64 = 1 << 20;
/// Fewer would take no less time, since a slice lasts as long as its longest flight.
const LEAST_FLIGHTS_PER_SLICE: u64 = 256;
/// These fill half of the buffer that every device can bind.
const MAX_GENES_PER_SLICE: usize = 1 << 24;

/// One flight of a listing. Pilots count from 0.
#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub pilot: usize,
    pub world: u64,
    pub ending: Ending,
}

/// Hears the number of flights in each slice, and those that are listed, and says whether to go on.
pub(crate) type Listener<'a> = dyn FnMut(u64, &[Listed]) -> bool + 'a;

/// Flies on one engine, and remembers how much it gets through in a slice.
pub(crate) struct Flyer {
    engine: Engine,
    kernels: Option<FlightKernels>,
    slices: Slices<Slice>,
}

struct Slice {
    pilots: Range<usize>,
    worlds: Range<u64>,
    flown: Flown,
}

/// About how many of the law's steps a step costs as much as. A step of the physics is worth some
/// 160 of a network's multiply-adds.
fn cost_of_a_step(controller: Controller) -> f64 {
    controller.shape().map_or(1.0, |shape| {
        1.0 + shape.genes() as f64 / f64::from(160 * shape.decide_every)
    })
}

impl Flyer {
    pub fn new(engine: &Engine) -> Self {
        Self {
            engine: engine.clone(),
            kernels: FlightKernels::new(engine),
            slices: Self::slices(engine),
        }
    }

    /// With its kernel for such flights ready. Some drivers finish compiling at the first dispatch,
    /// which must not count as work.
    pub async fn warmed_up(engine: &Engine, series: Series, crew: &Crew) -> Result<Self> {
        let mut flyer = Self::new(engine);
        let few = crew.part(0..crew.len().min(2));
        flyer.start(&FlightSet::scoring(series, few, 0..1)).await?;
        Ok(flyer)
    }

    /// Work is counted in the law's steps, and slices are cut as if every flight timed out.
    fn slices<T>(engine: &Engine) -> Slices<T> {
        engine.slices(LEAST_FLIGHTS_PER_SLICE as f64)
    }

    fn start(&mut self, set: &FlightSet) -> Pin<Box<dyn Future<Output = Result<Flown>> + Send>> {
        match &mut self.kernels {
            Some(kernels) => {
                let started = kernels.start(set);
                Box::pin(async move { started?.await })
            }
            None => Box::pin(std::future::ready(Ok(twin::fly_all(set)))),
        }
    }

    /// A set that the caller has kept small.
    pub async fn fly(&mut self, set: &FlightSet) -> Result<Flown> {
        let flown = self.start(set).await;
        give_way().await;
        flown
    }

    /// Adds each pilot's flights to its score. If the listener says no, or the device fails, all
    /// the scores still cover the same first worlds, and so do the flights that it has been given.
    /// Those come world by world.
    pub async fn add_scores(
        &mut self,
        (series, crew, worlds): (Series, &Crew, Range<u64>),
        listing: Listing,
        scores: &mut [Score],
        listener: &mut Listener<'_>,
    ) -> Result<bool> {
        let pilots = crew.len();
        let cost = cost_of_a_step(crew.controller());
        let most_pilots = (MAX_GENES_PER_SLICE / crew.controller().genes()) as u64;
        // Taken out, so that slices still under way at an early end go with it.
        let mut slices = std::mem::replace(&mut self.slices, Self::slices(&self.engine));
        let is_on_a_device = self.kernels.is_some();
        let most_worlds =
            (self.kernels.as_ref()).map_or(u64::MAX, |kernels| kernels.most_worlds(series.task()));
        let mut block = worlds.start..worlds.start;
        let mut next_pilot = pilots;
        let mut start = |budget: f64| -> Option<Pending<Slice>> {
            let affordable = (budget / cost / f64::from(series.task().max_steps)) as u64;
            let flights = affordable.clamp(LEAST_FLIGHTS_PER_SLICE, MAX_FLIGHTS_PER_SLICE);
            if next_pilot == pilots {
                let count = (flights / pilots.max(1) as u64).clamp(1, most_worlds);
                block = block.end..block.end + count.min(worlds.end - block.end);
                next_pilot = 0;
            }
            let fit = flights.checked_div(block.end - block.start)?;
            let some = next_pilot..pilots.min(next_pilot + fit.clamp(1, most_pilots) as usize);
            next_pilot = some.end;
            let set = FlightSet {
                listing,
                ..FlightSet::scoring(series, crew.part(some.clone()), block.clone())
            };
            let started = self.start(&set);
            let is_least = is_on_a_device && flights == LEAST_FLIGHTS_PER_SLICE;
            Some(Box::pin(async move {
                let flown = started.await?;
                let effort = Effort {
                    is_one_group: is_least,
                    ..Effort::of(cost * Score::sum(&flown.scores).steps as f64)
                };
                Ok((
                    Slice {
                        pilots: some,
                        worlds: set.worlds,
                        flown,
                    },
                    effort,
                ))
            }))
        };
        let mut unbooked = Vec::new();
        let mut listed = Vec::new();
        let mut left = (worlds.end - worlds.start) * pilots as u64;
        while let Some(slice) = slices.next(&mut start).await? {
            let flights = Score::sum(&slice.flown.scores).flights();
            left -= flights;
            listed.extend(slice.listed());
            unbooked.extend(slice.flown.scores);
            let mut booked = Vec::new();
            if slice.pilots.end == pilots {
                for (score, more) in scores.iter_mut().zip(unbooked.drain(..)) {
                    score.add(&more);
                }
                booked = std::mem::take(&mut listed);
                booked.sort_by_key(|flight| flight.world);
            }
            if !listener(flights, &booked) && left > 0 {
                slices.abandon();
                self.slices = slices;
                return Ok(false);
            }
        }
        self.slices = slices;
        Ok(true)
    }

    /// Each pilot's score on `worlds`, or `None` if `go_on` stopped it. That hears how many flights
    /// were just flown.
    pub async fn scores_unless(
        &mut self,
        series: Series,
        crew: &Crew,
        worlds: Range<u64>,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Option<Vec<Score>>> {
        let mut scores = vec![Score::default(); crew.len()];
        let listener = &mut |flights, _: &[Listed]| go_on(flights);
        let flying = self.add_scores((series, crew, worlds), Listing::None, &mut scores, listener);
        Ok(flying.await?.then_some(scores))
    }

    pub fn scores(
        &mut self,
        series: Series,
        crew: &Crew,
        worlds: Range<u64>,
    ) -> Result<Vec<Score>> {
        block_on(self.scores_unless(series, crew, worlds, &mut |_| true))
            .map(Option::unwrap_or_default)
    }
}

impl Slice {
    fn listed(&self) -> impl Iterator<Item = Listed> {
        let worlds = self.worlds.end - self.worlds.start;
        self.flown.endings.iter().map(move |&ending| Listed {
            pilot: self.pilots.start + (u64::from(ending.flight) / worlds) as usize,
            world: self.worlds.start + u64::from(ending.flight) % worlds,
            ending,
        })
    }
}
