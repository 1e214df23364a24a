//! The passes of a step, spread over threads. `shaders/sheet/passes.wgsl` has a device's.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::{Shared, TILES_PER_TASK, Twin, gains};
use crate::sheet::device::{load_of_step, load_of_wind};
use crate::sheet::layout::arithmetic::has;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{Cell, SheetData};
use crate::sheet::rules::{air, step};
use crate::sheet::scene::stamps::Stamp;

const METAL_TILES_PER_TASK: usize = 16;

#[derive(Clone, Copy)]
struct AwakeTile {
    tile: i32,
    layers: i32,
}

/// The listed items. The list is in order.
pub(super) fn picked<T>(
    mut items: impl Iterator<Item = T>,
    numbers: impl Iterator<Item = i32>,
) -> Vec<T> {
    let mut next = 0;
    numbers
        .filter_map(|number| {
            items.nth((number - std::mem::replace(&mut next, number + 1)) as usize)
        })
        .collect()
}

impl Shared {
    /// The words of each listed tile.
    fn tiles_of<'a>(
        &self,
        words: &'a mut [i32],
        tiles: impl Iterator<Item = i32>,
    ) -> Vec<&'a mut [i32]> {
        picked(words.chunks_mut(self.grid.tile_words()), tiles)
    }
}

impl Twin {
    /// Gives the step's load.
    pub(super) fn step(&mut self, stamps: &[Stamp], metal_substeps: i32) -> i32 {
        for stamp in stamps {
            self.stamp_pass(stamp);
        }
        self.air_pass();
        let mut awake = self.schedule_pass();
        let awake_tiles = awake.len() as i32;
        let scented = awake.iter().filter(|tile| has(tile.layers, SCENT_AWAKE));
        let scented = Vec::from_iter(scented.map(|awake| awake.tile));
        self.tile_passes
            .fade_scents(&mut self.shared, &self.cells, &scented);
        awake.retain(|tile| has(tile.layers, HEAT_AWAKE));
        let metallic = awake.iter().filter(|tile| has(tile.layers, METALLIC));
        let metallic: Vec<i32> = metallic.map(|awake| awake.tile).collect();
        for substep in 0..metal_substeps {
            // Where nothing has flowed, no later substep would move anything.
            if !self.conduct_in_metal_pass(&metallic, substep) {
                break;
            }
            self.warm_metal_pass(&metallic);
        }
        self.flow_pass(&awake);
        self.settle_pass(&awake);
        self.ants.step(&self.shared, &self.cells, self.tile_passes);
        let sheets = 0..self.shared.grid.sheets;
        let windy = sheets
            .filter(|&number| air::is_windy(&self.shared.sheet(number)))
            .count();
        self.shared.now += 1;
        let with_matter = awake.iter().filter(|tile| has(tile.layers, MATTER_AWAKE));
        load_of_step(
            awake_tiles,
            with_matter.count() as i32,
            metallic.len() as i32 * metal_substeps,
        ) + windy as i32 * load_of_wind(&self.shared.grid)
    }

    fn stamp_pass(&mut self, stamp: &Stamp) {
        let Self {
            shared,
            cells,
            air,
            tile_passes,
            ..
        } = self;
        let patches: Vec<(i32, i32)> = stamp.patches().collect();
        for &(tile, _) in &patches {
            air.disturb_over(&shared.grid, tile);
        }
        let tiles = shared.tiles_of(cells, patches.iter().map(|&(tile, _)| tile));
        tiles
            .into_par_iter()
            .zip(patches)
            .with_min_len(TILES_PER_TASK)
            .for_each(|(own, (tile, cover))| {
                let sheet = SheetData {
                    message: stamp.words(),
                    wake_step: shared.now,
                    ..shared.sheet_of_tile(tile)
                };
                tile_passes.stamp(
                    Cell {
                        own,
                        ..Cell::new(sheet, tile)
                    },
                    cover,
                );
            });
    }

    fn air_pass(&mut self) {
        let shared = &self.shared;
        let flags = shared
            .counters_in(shared.grid.whole_region(AIR_WAKE_REGION))
            .chunks(2);
        let awake =
            Vec::from_iter(flags.map(|flags| flags[shared.now as usize & 1].swap(0, Relaxed)));
        if awake.iter().any(|&flags| flags != 0) {
            self.tile_passes
                .step_air(&mut self.shared, &mut self.air, &awake);
        }
    }

    /// Only a tile that was disturbed, and its neighbours, need be asked.
    fn schedule_pass(&self) -> Vec<AwakeTile> {
        let grid = &self.shared.grid;
        let flags = self
            .shared
            .counters_in(grid.whole_region(WAKE_REGION))
            .as_chunks()
            .0;
        let mut is_asked = vec![false; grid.tiles() as usize];
        for (tile, [even, odd]) in (0..).zip(flags) {
            if even.load(Relaxed) | odd.load(Relaxed) == 0 {
                continue;
            }
            for middle in [tile - grid.tiles_across, tile, tile + grid.tiles_across] {
                let [first, end] =
                    [middle - 1, middle + 2].map(|tile| tile.clamp(0, grid.tiles()) as usize);
                is_asked[first..end].fill(true);
            }
        }
        let asked = (0..grid.tiles()).filter(|&tile| is_asked[tile as usize]);
        let schedule = |tile| step::schedule(&Cell::new(self.shared.sheet_of_tile(tile), tile));
        asked
            .map(|tile| AwakeTile {
                tile,
                layers: schedule(tile),
            })
            .filter(|tile| tile.layers != 0)
            .collect()
    }

    /// Says whether it has kept any tile awake.
    fn conduct_in_metal_pass(&mut self, tiles: &[i32], substep: i32) -> bool {
        let Self {
            shared,
            cells,
            pending,
            tile_passes,
            ..
        } = self;
        shared
            .tiles_of(pending, tiles.iter().copied())
            .into_par_iter()
            .zip(tiles)
            .with_min_len(METAL_TILES_PER_TASK)
            .map(|(pending, &tile)| {
                let sheet = SheetData {
                    cells,
                    ..shared.sheet_of_tile(tile)
                };
                tile_passes.conduct_in_metal(
                    Cell {
                        pending,
                        ..Cell::new(sheet, tile)
                    },
                    substep,
                )
            })
            .reduce(|| false, |one, other| one | other)
    }

    fn warm_metal_pass(&mut self, tiles: &[i32]) {
        let Self {
            shared,
            cells,
            pending,
            tile_passes,
            ..
        } = self;
        let own = shared.tiles_of(cells, tiles.iter().copied());
        let pending = shared.tiles_of(pending, tiles.iter().copied());
        (own, pending, tiles)
            .into_par_iter()
            .with_min_len(METAL_TILES_PER_TASK)
            .for_each(|(own, pending, &tile)| {
                tile_passes.warm_metal(Cell {
                    own,
                    pending,
                    ..Cell::new(shared.sheet_of_tile(tile), tile)
                });
            });
    }

    fn flow_pass(&mut self, awake: &[AwakeTile]) {
        let Self {
            shared,
            cells,
            pending,
            outboxes,
            tile_passes,
            ..
        } = self;
        let tiles = awake.iter().map(|awake| awake.tile);
        let pending = shared.tiles_of(pending, tiles.clone());
        (pending, picked(outboxes.iter_mut(), tiles), awake)
            .into_par_iter()
            .with_min_len(TILES_PER_TASK)
            .for_each(|(pending, outbox, awake)| {
                let sheet = SheetData {
                    cells,
                    ..shared.sheet_of_tile(awake.tile)
                };
                tile_passes.flow(
                    Cell {
                        pending,
                        ..Cell::new(sheet, awake.tile)
                    },
                    awake.layers,
                    outbox,
                );
            });
    }

    fn settle_pass(&mut self, awake: &[AwakeTile]) {
        let Self {
            shared,
            cells,
            pending,
            outboxes,
            air,
            tile_passes,
            ..
        } = self;
        for awake in awake {
            air.disturb_over(&shared.grid, awake.tile);
        }
        let own = shared.tiles_of(cells, awake.iter().map(|awake| awake.tile));
        let pending = shared.tiles_of(pending, awake.iter().map(|awake| awake.tile));
        (own, pending, awake)
            .into_par_iter()
            .with_min_len(TILES_PER_TASK)
            .for_each(|(own, pending, awake)| {
                let mut first = Cell {
                    own,
                    pending,
                    ..Cell::new(shared.sheet_of_tile(awake.tile), awake.tile)
                };
                let columns = TILE_SIDE.min(shared.grid.width - first.x);
                let rows = TILE_SIDE.min(shared.grid.height - first.y);
                first.ledger[CELL_STEPS.0 as usize] = (columns * rows).into();
                if has(awake.layers, MATTER_AWAKE) {
                    gains::collect(&mut first, outboxes);
                }
                tile_passes.settle(first, awake.layers);
            });
        for awake in awake.iter().filter(|tile| has(tile.layers, MATTER_AWAKE)) {
            outboxes[awake.tile as usize].clear();
        }
    }
}
