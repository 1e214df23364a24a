//! What a simulation asks of whatever holds its cells: the twin, or a GPU.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::layout::*;
use super::rules::Tables;
use super::rules::derived::lay_paper;
use super::rules::memory::{Cell, SheetData};
use super::scene::stamps::Stamp;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Transfer};

/// The most steps in one call of [`Device::run`].
pub(super) const MAX_STEPS_PER_RUN: i32 = EVENT_STEPS;

/// A step's load is what it costs, in tiles of bare paper. A tile in which matter moves takes 5 to
/// 12 times as long.
pub(super) const MATTER_LOAD: i32 = 8;

/// A substep of a tile with metal takes about half as long as a step of bare paper.
pub(super) fn load_of_step(awake_tiles: i32, with_matter: i32, metal_substeps: i32) -> i32 {
    awake_tiles + (MATTER_LOAD - 1) * with_matter + metal_substeps / 2
}

/// That of one sheet's wind, which is solved everywhere or nowhere.
pub(super) fn load_of_wind(grid: &Grid) -> i32 {
    grid.air_cells() / 2
}

/// A stretch of what a device holds.
pub(crate) enum Part {
    Tiles(Range<i32>),
    /// One plane of each tile, without its padding.
    Plane(Plane, Range<i32>),
    Counters(Range<i32>),
    Ants(Range<i32>),
}

pub(crate) struct StepsTaken {
    /// One for each step that the device did take.
    pub loads: Vec<i32>,
}

pub(crate) trait Device: Send {
    fn add_ants(&mut self, ants: &[Ant]) -> Result<()>;

    /// Overwrites all the ants.
    fn set_ants(&mut self, ants: &[Ant]);

    /// Starts a step for each list of stamps. `metal_substeps` must be enough for every foil.
    fn run(&mut self, steps: Vec<Vec<Stamp>>, metal_substeps: i32) -> Result<Transfer<StepsTaken>>;

    /// Starts to read the events, and forgets them.
    fn take_events(&mut self) -> Transfer<Vec<i32>>;

    /// Starts to answer a list of larger animals' requests. The result is their slots.
    fn sense(&mut self, requests: &[i32]) -> Result<Transfer<Vec<i32>>>;

    /// Starts to sum the cells of a list of patches. The result, in one copy, is their records and
    /// then some counters.
    fn survey(&self, patches: &[i32], counters: Range<i32>) -> Result<Transfer<Vec<i32>>>;

    /// Starts to read a part, as words.
    fn fetch(&self, part: Part) -> Transfer<Vec<i32>>;

    /// Whole tiles, if they are in the host's memory and need no copy.
    fn lend_tiles(&self, _tiles: Range<i32>) -> Option<&[i32]> {
        None
    }

    fn counters(&self, addresses: Range<i32>) -> Transfer<Vec<i32>> {
        self.fetch(Part::Counters(addresses))
    }

    fn ants(&self, numbers: Range<i32>) -> Transfer<Vec<Ant>> {
        self.fetch(Part::Ants(numbers))
            .map(|words| bytemuck::pod_collect_to_vec(&words))
    }

    /// For an error in steps that the host has planned, and cannot take back. The sheet has missed
    /// them, so it must neither go on nor be read. The twin has no such errors.
    fn give_up(&self, why: Error) -> Error {
        why
    }

    fn set_clock(&mut self, now: i32);

    fn set_tile(&mut self, tile: i32, words: &[i32]) -> Result<()>;

    fn set_inbox(&mut self, tile: i32, words: &[i32]) -> Result<()>;

    fn set_counters(&mut self, start: i32, words: &[i32]);

    fn copy_counters(&mut self, from: Range<i32>, to: i32);

    fn set_tables(&mut self, sheet: usize, tables: &Tables);

    /// The first sheet's picture.
    fn paint(&mut self, view: i32) -> Painted<'_>;
}

impl dyn Device {
    pub async fn tiles(&self, tiles: Range<i32>) -> Result<Cow<'_, [i32]>> {
        match self.lend_tiles(tiles.clone()) {
            Some(words) => Ok(words.into()),
            None => self
                .fetch(Part::Tiles(tiles))
                .arrived()
                .await
                .map(Cow::from),
        }
    }
}

/// The images as `paint_pass` lays them out, and the ants, wherever they are kept.
pub(crate) enum Painted<'a> {
    Host(&'a mut [i32], &'a [Ant]),
    Device(&'a Arc<Gpu>, &'a wgpu::Buffer, &'a wgpu::Buffer),
}

/// What a new device's cells hold.
pub(super) struct BarePaper<'a> {
    grid: &'a Grid,
    /// For each sheet, the planes that are not 0, with their values.
    planes: Vec<Vec<(Plane, i32)>>,
}

impl<'a> BarePaper<'a> {
    pub fn new(grid: &'a Grid, tables: &[Tables]) -> Self {
        let planes_of = |tables| {
            let mut tile = vec![0; grid.tile_words()];
            lay_paper(&mut Cell {
                own: &mut tile,
                ..Cell::new(SheetData::new(grid, tables, &[], 0, 0), 0)
            });
            let values = (0..grid.planes)
                .map(Plane)
                .map(|plane| (plane, plane_of(&tile, plane)[0]));
            values.filter(|&(_, value)| value != 0).collect()
        };
        Self {
            grid,
            planes: tables.iter().map(planes_of).collect(),
        }
    }

    /// Writes a tile that is all zeros. Its cells past the sheet's edge stay so.
    pub fn lay(&self, tile: i32, words: &mut [i32]) {
        let on_sheet = tile % self.grid.tiles_per_sheet;
        let columns =
            TILE_SIDE.min(self.grid.width - on_sheet % self.grid.tiles_across * TILE_SIDE);
        let rows = TILE_SIDE.min(self.grid.height - on_sheet / self.grid.tiles_across * TILE_SIDE);
        for &(plane, value) in &self.planes[(tile / self.grid.tiles_per_sheet) as usize] {
            let plane_rows =
                words[(plane.0 * PLANE_WORDS) as usize..].chunks_mut(TILE_SIDE as usize);
            plane_rows
                .take(rows as usize)
                .for_each(|row| row[..columns as usize].fill(value));
        }
    }
}
