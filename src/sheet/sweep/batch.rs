//! Some runs of a sweep, stepping side by side.

use std::ops::Range;

use super::{Run, SheetSweep};
use crate::engine::Engine;
use crate::error::Result;
use crate::sheet::layout::step_at;
use crate::sheet::save::Snapshot;
use crate::sheet::scene::{MAX_ANTS, Scene};
use crate::sheet::simulation::{SheetBatch, grid_for};

impl SheetSweep {
    /// The first of `runs`, as many as suit the device, ready to step together. Those that are
    /// `under_way`, which come first, go on from there.
    pub(super) async fn batch(
        &self,
        engine: &Engine,
        scenes: &[Scene],
        runs: Range<u64>,
        under_way: &[Snapshot],
    ) -> Result<Batch> {
        let mut together = vec![self.scene_of(scenes, runs.start)?];
        let mut ants = together[0].population().ants;
        let mut most = side_by_side(engine, &together[0])?;
        if let Some(first) = under_way.first() {
            most = most.min(
                under_way
                    .iter()
                    .take_while(|other| other.step == first.step)
                    .count(),
            );
        }
        for run in runs
            .clone()
            .take(most)
            .skip(1)
            .take_while(|&run| self.scene_number(run) == self.scene_number(runs.start))
        {
            let scene = self.scene_of(scenes, run)?;
            ants += scene.population().ants;
            if ants > MAX_ANTS / 4 || scene.units().air_side() != together[0].units().air_side() {
                break;
            }
            together.push(scene);
        }
        let end = step_at(together[0].seconds);
        let simulation = match under_way {
            [] => SheetBatch::new(engine, together).await?,
            _ => SheetBatch::restore(engine, &under_way[..together.len()]).await?,
        };
        Ok(Batch { simulation, end })
    }
}

/// Runs that step side by side.
pub(super) struct Batch {
    pub simulation: SheetBatch,
    end: i32,
}

impl Batch {
    /// Steps to the end, and gives the results. `go_on` hears the sheets' steps as they are done;
    /// if it stops them, there are no results yet.
    pub async fn run(&mut self, go_on: &mut dyn FnMut(u64) -> bool) -> Result<Option<Vec<Run>>> {
        let count = self.simulation.each_sheet().len() as u64;
        if !self
            .simulation
            .run_to(self.end, &mut |steps| go_on(steps * count))
            .await?
        {
            return Ok(None);
        }
        let mut runs = Vec::new();
        for sheet in self.simulation.each_sheet() {
            let census = sheet.census().await?;
            let mut probes = sheet.fetch_probes()?.arrived().await?;
            probes
                .iter_mut()
                .for_each(|(_, reading)| reading.grams = Vec::new());
            probes.shrink_to_fit();
            let delivered = census.ants.delivered;
            let burnt_mm2 = census.burnt_mm2;
            runs.push(Run {
                state_hash: census.state_hash,
                delivered,
                burnt_mm2,
                probes,
            });
        }
        Ok(Some(runs))
    }
}

/// How many sheets like this to step together. A GPU wants all that it can hold. The twin wants a
/// few for each thread, which stay in its caches.
pub(super) fn side_by_side(engine: &Engine, scene: &Scene) -> Result<usize> {
    let bytes = grid_for(std::slice::from_ref(scene))?.bytes();
    let fitting = match &engine.gpu {
        Some(gpu) if gpu.is_hardware() => {
            // Where memory is shared, as in a browser, the rest of the program needs most of it.
            let spare = (gpu.free_bytes)(&gpu.device).map_or(u64::MAX, |free| free / 4);
            gpu.max_buffer_bytes.min(1 << 30).min(spare) / bytes
        }
        _ => ((128 << 20) / bytes).min(4 * rayon::current_num_threads() as u64),
    };
    Ok(fitting.max(1) as usize)
}
