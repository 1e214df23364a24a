//! The ants, kept in the order of their tiles.
//!
//! An ant reads a dozen lines of memory around it. Taken by number, each ant of a large colony would
//! wait for all of them; taken by tile, it finds them in the cache. No result depends on the order.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::Shared;
use crate::sheet::layout::*;
use crate::sheet::rules::air::air_address;
use crate::sheet::rules::ants::walk;
use crate::sheet::rules::memory::{SheetData, site_at, tile_at};
use crate::sheet::rules::place::scent_address;

const ANTS_PER_TASK: usize = 256;
const ANTS_PREFETCHED: usize = 3;

/// In so many steps an ant goes a tile or two.
const STEPS_PER_SORTING: i32 = 64;

#[derive(Default)]
pub(super) struct Colony {
    ants: Vec<Ant>,
    /// Where each is in `ants`, in the order in which they were added.
    places: Vec<u32>,
    steps_to_sorting: i32,
}

impl Colony {
    pub fn count(&self) -> i32 {
        self.ants.len() as i32
    }

    pub fn add(&mut self, ants: &[Ant]) {
        let before = self.ants.len();
        self.ants.extend(ants);
        self.places.extend(before as u32..self.ants.len() as u32);
        // A few newcomers can wait for the next sorting.
        if ants.len() > before / 8 {
            self.steps_to_sorting = 0;
        }
    }

    /// Some of them, in the order in which they were added.
    pub fn numbered(&self, numbers: Range<i32>) -> Vec<Ant> {
        let places = &self.places[numbers.start as usize..numbers.end as usize];
        Vec::from_iter(places.iter().map(|&place| self.ants[place as usize]))
    }

    fn sort(&mut self, shared: &Shared) {
        // Each key is an ant's tile, and below that its number.
        let key = |(number, &place): (u64, &u32)| {
            let ant = &self.ants[place as usize];
            let tile = tile_at(&shared.sheet(ant.sheet), ant.x >> 12, ant.y >> 12);
            (tile as u64) << 32 | number
        };
        let mut keys = Vec::from_iter((0..).zip(&self.places).map(key));
        keys.sort_unstable();
        let mut sorted = Vec::with_capacity(keys.len());
        for key in keys {
            let place = &mut self.places[key as u32 as usize];
            sorted.push(self.ants[*place as usize]);
            *place = sorted.len() as u32 - 1;
        }
        self.ants = sorted;
    }

    pub fn step(&mut self, shared: &Shared, cells: &[i32]) {
        if self.ants.is_empty() {
            return;
        }
        if self.steps_to_sorting == 0 {
            self.sort(shared);
            self.steps_to_sorting = STEPS_PER_SORTING;
        }
        self.steps_to_sorting -= 1;
        let have_walls =
            Vec::from_iter((0..shared.grid.sheets).map(|number| has_walls(&shared.sheet(number))));
        self.ants.par_chunks_mut(ANTS_PER_TASK).for_each(|ants| {
            for ants in ants.chunk_by_mut(|a, b| a.sheet == b.sheet) {
                let sheet = SheetData {
                    cells,
                    may_have_walls: have_walls[ants[0].sheet as usize],
                    ..shared.sheet(ants[0].sheet)
                };
                walk_all(&sheet, ants);
            }
        });
    }
}

fn has_walls(sheet: &SheetData) -> bool {
    let first = air_address(sheet, WALL_BELOW, 0) as usize;
    let counts = &sheet.counters[first..][..sheet.grid.air_places as usize];
    counts.iter().any(|count| count.load(Relaxed) != 0)
}

/// Starts to fetch what an ant will find under its feet.
#[inline(always)]
fn prefetch_ground(sheet: &SheetData, ant: &Ant) {
    let (x, y) = (ant.x >> 12, ant.y >> 12);
    let site = site_at(sheet, x, y).word();
    for plane in [FLAGS, TEMPERATURE, FAT_DEPTH, TAGS] {
        prefetch_index(sheet.cells, site + (plane.0 * PLANE_WORDS) as usize);
    }
    let scent = scent_address(sheet, x, y);
    for word in [SCENT_MARKS, ANTS_ARRIVING, ANTS_PRESENT] {
        prefetch_index(sheet.counters, (scent + word) as usize);
    }
}

fn walk_all(sheet: &SheetData, ants: &mut [Ant]) {
    for number in 0..ants.len() {
        if let Some(later) = ants.get(number + ANTS_PREFETCHED) {
            prefetch_ground(sheet, later);
        }
        walk(sheet, &mut ants[number]);
    }
}
