//! How a processor runs the rules: in strips of 64 cells and troops of 64 ants, on vector
//! instructions, over threads. There is no physics here. `vectorise/` says how plain rules become
//! vector code.

mod access;
mod air;
mod arithmetic;
#[cfg(test)]
mod cell_by_cell;
mod colony;
mod counters;
mod crossings;
mod gains;
mod memory;
mod neighbours;
mod passes;
mod per_cell;
mod scattered;
mod shortcuts;
mod strip;
mod tiles;
mod troop;
mod troop_access;
mod vector;
mod vector_ants;

use std::ops::Range;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use rayon::prelude::*;

use super::device::{BarePaper, Device, Painted, Part, StepsTaken};
use super::layout::*;
use super::rules::memory::{Cell, SheetData};
use super::rules::{Tables, paint, senses, survey};
use super::scene::stamps::Stamp;
use crate::error::Result;
use crate::gpu::Transfer;
use air::Air;
#[cfg(test)]
pub(crate) use cell_by_cell::CellByCell;
use colony::Colony;
use gains::Outbox;
use memory::AlignedWords;
pub(crate) use tiles::TilePasses;

/// Fewer tiles than this are not worth another thread.
const TILES_PER_TASK: usize = 3;
const RAYS_PER_TASK: usize = 256;

/// What every pass may read.
pub(crate) struct Shared {
    grid: Grid,
    tables: Vec<Tables>,
    counters: Vec<AtomicI32>,
    now: i32,
}

pub(crate) struct Twin {
    shared: Shared,
    cells: AlignedWords,
    pending: AlignedWords,
    outboxes: Vec<Outbox>,
    ants: Colony,
    picture: Vec<i32>,
    painted_ants: Vec<Ant>,
    air: Air,
    tile_passes: &'static dyn TilePasses,
}

fn indices(range: Range<i32>, each: usize) -> Range<usize> {
    range.start as usize * each..range.end as usize * each
}

impl Shared {
    fn sheet(&self, number: i32) -> SheetData<'_> {
        SheetData::new(
            &self.grid,
            &self.tables[number as usize],
            &self.counters,
            number,
            self.now,
        )
    }

    fn sheet_of_tile(&self, tile: i32) -> SheetData<'_> {
        self.sheet(tile / self.grid.tiles_per_sheet)
    }

    fn counters_in(&self, addresses: Range<i32>) -> &[AtomicI32] {
        &self.counters[indices(addresses, 1)]
    }
}

impl Twin {
    pub fn new(grid: Grid, tables: Vec<Tables>) -> Result<Self> {
        Self::with_passes(grid, tables, &tiles::InStrips)
    }

    pub fn with_passes(
        grid: Grid,
        tables: Vec<Tables>,
        tile_passes: &'static dyn TilePasses,
    ) -> Result<Self> {
        let too_large = || grid.too_large_for("this machine's memory");
        // A browser would hand out the memory, and then end the page for using it.
        if cfg!(target_family = "wasm") && crate::host::memory_bytes() < Some(grid.bytes()) {
            return Err(grid.too_large_for("a browser"));
        }
        let zeroed = || {
            AlignedWords::zeroed(grid.tiles() as usize * grid.tile_words()).ok_or_else(too_large)
        };
        let mut cells = zeroed()?;
        let pending = zeroed()?;
        let counters =
            bytemuck::try_zeroed_vec::<i32>(grid.counter_words()).map_err(|()| too_large())?;
        let counters = counters.into_iter().map(AtomicI32::new).collect();
        let paper = BarePaper::new(&grid, &tables);
        let tiles = cells.par_chunks_mut(grid.tile_words()).enumerate();
        tiles.for_each(|(tile, words)| paper.lay(tile as i32, words));
        Ok(Self {
            shared: Shared {
                grid,
                tables,
                counters,
                now: 0,
            },
            cells,
            pending,
            outboxes: vec![Outbox::default(); grid.tiles() as usize],
            ants: Colony::default(),
            picture: Vec::new(),
            painted_ants: Vec::new(),
            air: Air::new(&grid),
            tile_passes,
        })
    }
}

impl Device for Twin {
    fn add_ants(&mut self, ants: &[Ant]) -> Result<()> {
        self.ants.add(ants);
        self.shared.grid.ants = self.ants.count();
        Ok(())
    }

    fn set_ants(&mut self, ants: &[Ant]) {
        self.ants = Colony::default();
        self.ants.add(ants);
    }

    fn run(&mut self, steps: Vec<Vec<Stamp>>, metal_substeps: i32) -> Result<Transfer<StepsTaken>> {
        // Inside the pool, the passes of a step need not wake a thread each.
        let loads = rayon::scope(|_| {
            steps
                .iter()
                .map(|stamps| self.step(stamps, metal_substeps))
                .collect()
        });
        Ok(Transfer::ready(StepsTaken { loads }))
    }

    fn take_events(&mut self) -> Transfer<Vec<i32>> {
        let events = self
            .shared
            .counters_in(self.shared.grid.whole_region(EVENT_REGION));
        Transfer::ready(events.iter().map(|word| word.swap(0, Relaxed)).collect())
    }

    fn sense(&mut self, requests: &[i32]) -> Result<Transfer<Vec<i32>>> {
        let Self { shared, cells, .. } = &*self;
        (0..requests[0] * RAYS)
            .into_par_iter()
            .with_min_len(RAYS_PER_TASK)
            .for_each(|thread| {
                let request = LIST_START + thread / RAYS * REQUEST_WORDS;
                let sheet = shared.sheet(requests[(request + REQUEST_SHEET) as usize]);
                senses::sense(
                    &SheetData {
                        cells,
                        message: requests,
                        ..sheet
                    },
                    request,
                    thread % RAYS,
                );
            });
        Ok(self.fetch(Part::Counters(
            shared.grid.records(SLOT_REGION, 0..requests[0]),
        )))
    }

    fn survey(&self, patches: &[i32], counters: Range<i32>) -> Result<Transfer<Vec<i32>>> {
        let Self { shared, cells, .. } = self;
        let mut records = vec![0; (patches[0] * shared.grid.record_words) as usize];
        let each = records
            .par_chunks_mut(shared.grid.record_words as usize)
            .enumerate();
        each.with_min_len(TILES_PER_TASK)
            .for_each(|(number, record)| {
                let cover = LIST_START + number as i32 * PATCH_WORDS;
                let tile = patches[(cover + PATCH_TILE) as usize];
                let sheet = SheetData {
                    cells,
                    message: patches,
                    ..shared.sheet_of_tile(tile)
                };
                let mut cell = Cell {
                    pending: record,
                    ..Cell::new(sheet, tile)
                };
                for local in 0..TILE_CELLS {
                    cell.enter(local);
                    survey::survey(&mut cell, cover);
                }
            });
        records.extend(self.counters(counters).wait()?);
        Ok(Transfer::ready(records))
    }

    fn fetch(&self, part: Part) -> Transfer<Vec<i32>> {
        Transfer::ready(match part {
            Part::Tiles(tiles) => {
                self.cells[indices(tiles, self.shared.grid.tile_words())].to_vec()
            }
            Part::Plane(plane, tiles) => {
                let tile_words = self.shared.grid.tile_words();
                let tiles = self.cells[indices(tiles, tile_words)].chunks(tile_words);
                Vec::from_iter(tiles.map(|tile| plane_of(tile, plane))).concat()
            }
            Part::Counters(words) => self
                .shared
                .counters_in(words)
                .iter()
                .map(|word| word.load(Relaxed))
                .collect(),
            Part::Ants(numbers) => bytemuck::cast_slice(&self.ants.numbered(numbers)).to_vec(),
        })
    }

    fn lend_tiles(&self, tiles: Range<i32>) -> Option<&[i32]> {
        Some(&self.cells[indices(tiles, self.shared.grid.tile_words())])
    }

    fn set_clock(&mut self, now: i32) {
        self.shared.now = now;
        self.air = Air::new(&self.shared.grid);
    }

    fn set_tile(&mut self, tile: i32, words: &[i32]) -> Result<()> {
        self.cells[indices(tile..tile + 1, words.len())].copy_from_slice(words);
        Ok(())
    }

    fn set_inbox(&mut self, tile: i32, words: &[i32]) -> Result<()> {
        let inbox = self.shared.grid.records(INBOX_REGION, tile..tile + 1);
        self.set_counters(inbox.start, words);
        Ok(())
    }

    fn set_counters(&mut self, start: i32, words: &[i32]) {
        for (counter, &word) in self.shared.counters[start as usize..].iter().zip(words) {
            counter.store(word, Relaxed);
        }
    }

    fn copy_counters(&mut self, from: Range<i32>, to: i32) {
        let words = self.shared.counters_in(from).iter();
        let words = Vec::from_iter(words.map(|word| word.load(Relaxed)));
        self.set_counters(to, &words);
    }

    fn set_tables(&mut self, sheet: usize, tables: &Tables) {
        self.shared.tables[sheet] = tables.clone();
    }

    fn paint(&mut self, view: i32) -> Painted<'_> {
        let Self {
            shared,
            cells,
            picture,
            ants,
            painted_ants,
            ..
        } = self;
        let grid = &shared.grid;
        let row_words = grid.row_words() as usize;
        picture.resize(grid.picture_words(), 0);
        picture[0] = view;
        // A band is the same rows of every image.
        let band_words = TILE_SIDE as usize * row_words;
        let mut bands: Vec<Vec<&mut [i32]>> = Vec::new();
        bands.resize_with(grid.image_words().div_ceil(band_words), Vec::new);
        let images = picture[IMAGES_START as usize..].chunks_mut(grid.image_words());
        for image in images.take(IMAGES as usize) {
            for (band, rows) in bands.iter_mut().zip(image.chunks_mut(band_words)) {
                band.push(rows);
            }
        }
        let paint_band = |(number, mut band): (usize, Vec<&mut [i32]>)| {
            let sheet = SheetData {
                cells,
                ..shared.sheet(0)
            };
            let mut cell = Cell::new(sheet, 0);
            for row in 0..band[0].len() / row_words {
                for x in 0..grid.width {
                    cell.move_to(x, number as i32 * TILE_SIDE + row as i32);
                    for image in 0..IMAGES {
                        band[image as usize][row * row_words + x as usize] =
                            paint::paint(&cell, view, image);
                    }
                }
            }
        };
        bands.into_par_iter().enumerate().for_each(paint_band);
        *painted_ants = ants.numbered(0..ants.count());
        Painted::Host(picture, painted_ants)
    }
}
