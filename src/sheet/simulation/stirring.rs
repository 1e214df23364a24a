//! Stirring. It must know all that a puddle holds, so the host does it between steps, on a copy of
//! the tiles. The sums are whole numbers, so nothing is lost and every device gives the same bits.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, IVec2};

use crate::error::Result;
use crate::gpu::Transfer;
use crate::sheet::device::{Device, Part};
use crate::sheet::layout::*;
use crate::sheet::rules::memory::components;
use crate::sheet::scene::area::Cover;
use crate::sheet::scene::stamps::Surface;

/// All but what is aloft, and the paper.
const STIRRED_PHASES: [Phase; 5] = [SOLUTE, ION, FAT, POWDER, SOLID];

/// In cells a step. A pool runs no faster than this in any case.
const FASTEST_CURRENT: f64 = 0.5;

/// A cell, as its run of tiles and the place of its first word there.
type Place = (usize, usize);

/// Some tiles, in runs that follow each other on the sheet.
pub(super) struct Cells {
    runs: Vec<Vec<i32>>,
    /// Of each tile's first cell.
    starts: BTreeMap<i32, Place>,
}

impl Cells {
    /// The tiles must be in order.
    pub fn fetch(device: &dyn Device, grid: &Grid, tiles: Vec<i32>) -> Transfer<Self> {
        let mut starts = BTreeMap::new();
        let mut runs = Vec::new();
        for run in tiles.chunk_by(|a, b| a + 1 == *b) {
            let words = (0..).step_by(grid.tile_words());
            starts.extend(
                run.iter()
                    .zip(words)
                    .map(|(&tile, word)| (tile, (runs.len(), word))),
            );
            runs.push(device.fetch(Part::Tiles(run[0]..run[0] + run.len() as i32)));
        }
        Transfer::all(runs).map(|runs| Self { runs, starts })
    }

    pub fn write_back(&self, device: &mut dyn Device, grid: &Grid) -> Result<()> {
        for (&tile, &(run, start)) in &self.starts {
            device.set_tile(tile, &self.runs[run][start..][..grid.tile_words()])?;
        }
        Ok(())
    }

    fn get(&self, (run, word): Place, plane: Plane) -> i32 {
        self.runs[run][word + (plane.0 * PLANE_WORDS) as usize]
    }

    fn set(&mut self, (run, word): Place, plane: Plane, value: i32) {
        self.runs[run][word + (plane.0 * PLANE_WORDS) as usize] = value;
    }

    fn sum(&self, puddle: &[Place], plane: Plane) -> i64 {
        puddle
            .iter()
            .map(|&cell| i64::from(self.get(cell, plane)))
            .sum()
    }

    /// Gives each cell the same, to within a unit.
    fn level(&mut self, puddle: &[Place], plane: Plane) {
        let total = self.sum(puddle, plane);
        let count = puddle.len() as i64;
        let mut owed = 0;
        for &cell in puddle {
            owed += total.rem_euclid(count);
            let one_more = i64::from(owed >= count);
            owed -= one_more * count;
            self.set(cell, plane, (total.div_euclid(count) + one_more) as i32);
        }
    }

    /// Spreads all that lies in a puddle evenly over it, at one temperature.
    fn mix(&mut self, puddle: &[Place], surface: Surface) {
        let mut capacities = Vec::from_iter(
            puddle
                .iter()
                .map(|&cell| i64::from(self.get(cell, CAPACITY))),
        );
        for phase in STIRRED_PHASES {
            let mask = puddle
                .iter()
                .fold(0, |mask, &cell| mask | self.get(cell, MASKS + phase));
            puddle
                .iter()
                .for_each(|&cell| self.set(cell, MASKS + phase, mask));
            for id in components(mask, phase) {
                let component = &surface.properties[id as usize];
                let capacity_in = |cells: &Self, cell: Place| {
                    (i64::from(cells.get(cell, component.plane)) * i64::from(component.capacity))
                        >> 20
                };
                for (capacity, &cell) in capacities.iter_mut().zip(puddle) {
                    *capacity -= capacity_in(self, cell);
                }
                self.level(puddle, component.plane);
                for (capacity, &cell) in capacities.iter_mut().zip(puddle) {
                    *capacity += capacity_in(self, cell);
                }
            }
        }
        self.level(puddle, FOAM);

        // Each cell keeps its own paper and foil, so their capacities still differ.
        let weights = capacities
            .iter()
            .map(|&capacity| i128::from(capacity.max(1)));
        let all_weights: i128 = weights.clone().sum();
        let energy = i128::from(self.sum(puddle, ENERGY));
        let mut weights_so_far = 0;
        let mut given = 0;
        for (&cell, weight) in puddle.iter().zip(weights) {
            weights_so_far += weight;
            let due = energy * weights_so_far / all_weights;
            self.set(cell, ENERGY, (due - given) as i32);
            given = due;
        }
    }
}

/// The sets of covered cells that hold something and are joined by their sides. A wall parts them,
/// and one without any liquid is left out.
fn puddles(cells: &Cells, covered: &[(IVec2, Place)], surface: Surface) -> Vec<Vec<Place>> {
    let is_stirred = |&(_, cell): &(IVec2, Place)| {
        cells.get(cell, FLAGS) & WALL == 0 && cells.get(cell, DEPTH) > 0
    };
    let water = surface.properties[WATER as usize].plane;
    let is_wet = |&cell: &Place| cells.get(cell, water) > 0 || cells.get(cell, FAT_DEPTH) > 0;
    let mut unclaimed: HashMap<IVec2, Place> = covered.iter().copied().filter(is_stirred).collect();
    let mut puddles = Vec::new();
    for &(first, _) in covered {
        let mut puddle = Vec::new();
        let mut to_visit = vec![first];
        while let Some(at) = to_visit.pop() {
            if let Some(cell) = unclaimed.remove(&at) {
                puddle.push(cell);
                to_visit
                    .extend([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|side| at + side));
            }
        }
        if puddle.iter().any(is_wet) {
            puddle.sort_unstable();
            puddles.push(puddle);
        }
    }
    puddles
}

/// The cells must derive their planes afterwards.
pub(super) fn stir(cells: &mut Cells, cover: &Cover, current_mm_s: DVec2, surface: Surface) {
    let grid = surface.grid;
    let first_tile = grid.tiles_of(surface.number as usize).start;
    let covered = Vec::from_iter(cover.cells(grid).map(|at| {
        let [tile, local] = [at / TILE_SIDE, at % TILE_SIDE];
        let (run, start) = cells.starts[&(first_tile + tile.y * grid.tiles_across + tile.x)];
        (at, (run, start + (local.y * TILE_SIDE + local.x) as usize))
    }));
    let cells_a_step = current_mm_s * DT_S / surface.scene.cell_mm;
    let speed =
        (cells_a_step.clamp_length_max(FASTEST_CURRENT) * f64::from(SPEED_OF_A_CELL)).as_ivec2();
    for puddle in puddles(cells, &covered, surface) {
        cells.mix(&puddle, surface);
        // An old current that went on over a surface made level would raise ripples from nothing.
        // `stored_speed` reads these words.
        for &cell in &puddle {
            for plane in [WATER_SPEEDS, FAT_SPEEDS] {
                cells.set(cell, plane, speed.x + (speed.y << 15));
            }
        }
    }
}
