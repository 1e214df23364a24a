//! How a device is given flights, and what it sends back.

mod network;
mod shaders;
mod worlds;

use std::sync::Arc;

use super::crew::Crew;
use super::ending::Ending;
use super::flight_set::{FlightSet, Flown, Frame, Listing};
use super::network::Shape;
use super::physics::{CRASHED, LANDED};
use super::pilot::Controller;
use super::samples::Samples;
use super::score::Score;
use super::task::{STEPS_PER_SECOND, Task};
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::packing::PACKED_THREADS;
use crate::gpu::{Access, Gpu, Kernel, Transfer};
use crate::random::words;
use network::Layout;
pub(crate) use shaders::sources;
use shaders::{POINTS_SPLIT, SUM_WORDS, Sampling, THREADS_PER_GROUP, Work};
use worlds::WorldTable;

/// Lavapipe's time to compile grows with the square of the weights, and is some 20 s for so many.
const QUICK_TO_COMPILE: usize = 2000;

/// What decides a kernel's text.
#[derive(Clone, Copy, PartialEq)]
struct Variant {
    network: Option<(Shape, Layout)>,
    is_noisy: bool,
}

#[derive(Clone)]
struct Kernels {
    /// Where worlds are made beforehand.
    worlds: Option<Kernel>,
    flights: Kernel,
}

pub(super) struct FlightKernels {
    gpu: Arc<Gpu>,
    /// Whether to pack flights, as suits hardware. A software driver has two of the law's flights to
    /// a thread instead, and weights that are held.
    is_for_hardware: bool,
    /// A network's text is long, so it is not written again for every slice.
    ready: Vec<(Variant, Kernels)>,
    worlds: WorldTable,
}

impl FlightKernels {
    pub fn new(engine: &Engine) -> Option<Self> {
        Some(Self {
            gpu: engine.gpu.clone()?,
            is_for_hardware: engine.takes_kernels_for_hardware,
            ready: Vec::new(),
            worlds: WorldTable::default(),
        })
    }

    /// The most that one set may have.
    pub fn most_worlds(&self, task: Task) -> u64 {
        worlds::most_worlds(&self.gpu, task)
    }

    /// The kernel's name, and the flights of one workgroup.
    fn entry_point(&self, controller: Controller) -> (&'static str, u32) {
        match (self.is_for_hardware, controller) {
            (true, _) => ("packed_flights", PACKED_THREADS),
            (false, Controller::Law) => ("paired_flights", 2 * THREADS_PER_GROUP),
            (false, _) => ("flights", THREADS_PER_GROUP),
        }
    }

    fn kernels(&mut self, set: &FlightSet) -> Result<Kernels> {
        let layout = Layout::for_pilots(set.crew.len(), self.is_for_hardware);
        let variant = Variant {
            network: set.crew.controller().shape().map(|shape| (shape, layout)),
            is_noisy: set.series.task().sensor_noise > 0.0,
        };
        if let Some((_, kernels)) = self.ready.iter().find(|(known, _)| *known == variant) {
            return Ok(kernels.clone());
        }
        use Access::*;
        let (source, pilots) = match variant.network {
            None => (
                shaders::for_law(variant.is_noisy, self.is_for_hardware),
                Read,
            ),
            Some((shape, layout)) => {
                if !self.is_for_hardware && shape.genes() > QUICK_TO_COMPILE {
                    log::warn!(
                        "a software driver may take minutes to compile a network of {} weights; \
                         --device cpu starts at once",
                        shape.genes()
                    );
                }
                let source = shaders::for_network(shape, layout, variant.is_noisy);
                (source, layout.access())
            }
        };
        let mut bindings = vec![Uniform, Uniform, Write, Write, Write, pilots];
        bindings.extend(self.is_for_hardware.then_some(Write));
        let compile = |entry| self.gpu.kernel(&source, entry, &bindings);
        let (entry, _) = self.entry_point(set.crew.controller());
        let kernels = Kernels {
            worlds: self
                .is_for_hardware
                .then(|| compile("make_worlds"))
                .transpose()?,
            flights: compile(entry)?,
        };
        self.ready.push((variant, kernels.clone()));
        Ok(kernels)
    }

    /// Only the centre and the sigmas are uploaded.
    fn make_samples(&self, shape: Shape, samples: &Samples) -> Result<wgpu::Buffer> {
        let gpu = &self.gpu;
        let [seed_low, seed_high] = words(samples.seed);
        let wanted = Sampling {
            seed_low,
            seed_high,
            generation: samples.generation,
            first: samples.numbers.start as u32,
            count: samples.numbers.len() as u32,
            quads: network::quads(shape) as u32,
        };
        let threads = wanted.count * wanted.quads;
        let weights = gpu.zeroed::<[f32; 4]>("weights", threads as usize);
        let centre = network::upload(gpu, shape, &samples.centre);
        let sigmas = network::upload(gpu, shape, &samples.sigmas);
        let bindings = [Access::Uniform, Access::Read, Access::Read, Access::Write];
        gpu.kernel(&shaders::for_samples(), "samples", &bindings)?
            .run(
                gpu,
                &[
                    &gpu.upload("sampling", &[wanted]),
                    &centre,
                    &sigmas,
                    &weights,
                ],
                threads.div_ceil(THREADS_PER_GROUP),
            );
        Ok(weights)
    }

    /// Submits the flights at once.
    pub fn start(
        &mut self,
        set: &FlightSet,
    ) -> Result<impl Future<Output = Result<Flown>> + use<>> {
        let kernels = self.kernels(set)?;
        let gpu = self.gpu.clone();
        let controller = set.crew.controller();
        let (_, flights_per_group) = self.entry_point(controller);
        let [seed_low, seed_high] = words(set.series.seed);
        let [first_world_low, first_world_high] = words(set.worlds.start);
        let (listed_from, room_for_endings) = match set.listing {
            Listing::None => (u32::MAX, 1),
            Listing::Failures => (CRASHED, set.flights()),
            Listing::All => (LANDED, set.flights()),
        };
        let work = Work {
            seed_low,
            seed_high,
            first_world_low,
            first_world_high,
            purpose: set.series.purpose as u32,
            pilots: set.crew.len() as u32,
            worlds: set.world_count() as u32,
            flights: set.flights() as u32,
            decide_every: controller.shape().map_or(1, |shape| shape.decide_every),
            copies: gpu.copies_for(set.world_count() as u32 / flights_per_group),
            listed_from,
            lap_steps: set.film_every.unwrap_or(STEPS_PER_SECOND),
            frames: set.frames_per_flight() as u32,
        };
        let pilots = match &set.crew {
            Crew::Laws(laws) => gpu.upload("laws", laws),
            Crew::Networks(shape, genes) => network::upload(&gpu, *shape, genes),
            Crew::Sampled(shape, samples) => self.make_samples(*shape, samples)?,
        };
        let sums = gpu.zeroed::<Sums>("sums", (work.pilots * work.copies) as usize);
        let endings = gpu.zeroed::<u8>("endings", bytes_of_endings(room_for_endings).end as usize);
        let frames = gpu.zeroed::<Frame>("frames", (work.flights * work.frames) as usize);
        let task = set.series.task();
        let [given_work, given_task] = [gpu.upload("work", &[work]), gpu.upload("task", &[task])];
        let mut buffers = vec![&given_work, &given_task, &sums, &endings, &frames, &pilots];
        if kernels.worlds.is_some() {
            buffers.push(self.worlds.with_room_for(&gpu, work.worlds, task));
        }
        gpu.compute("flights", |pass| {
            let mut dispatch = |kernel: &Kernel, groups| {
                kernel.dispatch(pass, &kernel.bind(&gpu, &buffers), groups);
            };
            if let Some(making_worlds) = &kernels.worlds {
                dispatch(making_worlds, work.worlds.div_ceil(THREADS_PER_GROUP));
            }
            dispatch(&kernels.flights, work.flights.div_ceil(flights_per_group));
        });
        let film = if work.frames > 0 {
            gpu.fetch(&frames)
        } else {
            Transfer::ready(Vec::new())
        };
        let results = gpu.fetch(&sums).zip(film);
        Ok(async move {
            let (sums, frames) = results.arrived().await?;
            let copies: Vec<Score> = sums.into_iter().map(score).collect();
            let scores: Vec<Score> = copies
                .chunks(work.copies as usize)
                .map(Score::sum)
                .collect();
            if scores
                .iter()
                .any(|score| score.flights() != u64::from(work.worlds))
            {
                return Err(gpu.failure("the lander kernel did not finish all its flights"));
            }
            // The totals tell how many endings there are, so rare failures cost next to nothing.
            let counts = (LANDED..).zip(Score::sum(&scores).outcomes);
            let listed = counts.filter(|&(outcome, _)| outcome >= listed_from);
            let count: u64 = listed.map(|(_, count)| count).sum();
            let list = gpu.transfer(&[(&endings, bytes_of_endings(count as usize))]);
            let mut endings: Vec<Ending> = list.arrived().await?;
            endings.sort_unstable_by_key(|ending| ending.flight);
            Ok(Flown {
                scores,
                endings,
                frames,
            })
        })
    }
}

type Sums = [u32; SUM_WORDS as usize];

fn score(sums: Sums) -> Score {
    let [outcomes @ .., low, high, steps] = sums.map(u64::from);
    Score {
        outcomes,
        points: low + (high << POINTS_SPLIT),
        steps,
    }
}

/// They come after their count.
fn bytes_of_endings(count: usize) -> std::ops::Range<u64> {
    4..4 + (count * size_of::<Ending>()) as u64
}
