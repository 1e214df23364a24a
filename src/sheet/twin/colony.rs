//! The ants, kept in troops in the order of their tiles.
//!
//! An ant reads a dozen lines of memory around it. Taken by number, each ant of a large colony would
//! wait for all of them; taken by tile, it finds them in the cache. No result depends on the order.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::per_cell::LANES;
use super::troop::{Troop, field};
use super::{Shared, TilePasses};
use crate::sheet::layout::*;
use crate::sheet::rules::air::air_address;
use crate::sheet::rules::memory::{SheetData, tile_at};

const TROOPS_PER_TASK: usize = 4;

/// In so many steps an ant goes a tile or two.
const STEPS_PER_SORTING: i32 = 64;

#[derive(Default)]
pub(super) struct Colony {
    troops: Vec<Troop>,
    /// Where each ant is, as `LANES` × its troop + its lane, in the order in which they were added.
    places: Vec<u32>,
    /// For a sheet, the troop that its newcomers join, while that has room.
    last_of_sheet: HashMap<i32, usize>,
    steps_to_sorting: i32,
}

impl Colony {
    pub fn count(&self) -> i32 {
        self.places.len() as i32
    }

    pub fn add(&mut self, ants: &[Ant]) {
        // A few newcomers can wait for the next sorting.
        if ants.len() > self.places.len() / 8 {
            self.steps_to_sorting = 0;
        }
        self.troops.reserve(ants.len().div_ceil(LANES));
        for ants in ants.chunk_by(|one, next| one.sheet == next.sheet) {
            let mut last = self.last_of_sheet.get(&ants[0].sheet).copied();
            for ant in ants {
                let with_room = last.filter(|&number| self.troops[number].count < LANES);
                let number = with_room.unwrap_or_else(|| {
                    self.troops.push(Troop::default());
                    self.last_of_sheet.insert(ant.sheet, self.troops.len() - 1);
                    self.troops.len() - 1
                });
                let troop = &mut self.troops[number];
                self.places.push((number * LANES + troop.count) as u32);
                troop.push(ant);
                last = Some(number);
            }
        }
    }

    fn troop_and_lane(&self, place: u32) -> (&Troop, usize) {
        (&self.troops[place as usize / LANES], place as usize % LANES)
    }

    fn ant_at(&self, place: u32) -> Ant {
        let (troop, lane) = self.troop_and_lane(place);
        troop.get(lane)
    }

    /// Some of them, in the order in which they were added.
    pub fn numbered(&self, numbers: Range<i32>) -> Vec<Ant> {
        let places = &self.places[numbers.start as usize..numbers.end as usize];
        if places.len() < self.troops.len() {
            return Vec::from_iter(places.iter().map(|&place| self.ant_at(place)));
        }
        // An ant's words lie far apart, so many ants are read troop by troop.
        let mut indices = vec![None::<u32>; self.troops.len() * LANES];
        for (index, &place) in (0..).zip(places) {
            indices[place as usize] = Some(index);
        }
        let mut ants = vec![Ant::default(); places.len()];
        for (place, index) in (0..).zip(indices) {
            if let Some(index) = index {
                ants[index as usize] = self.ant_at(place);
            }
        }
        ants
    }

    fn sort(&mut self, shared: &Shared) {
        // Each key is an ant's tile, and below that its number.
        let key = |(number, &place): (u64, &u32)| {
            let (troop, lane) = self.troop_and_lane(place);
            let [x, y] = [field!(troop.x).at(lane), field!(troop.y).at(lane)];
            (tile_at(&shared.sheet(troop.sheet()), x >> 12, y >> 12) as u64) << 32 | number
        };
        let mut keys = Vec::from_iter((0..).zip(&self.places).map(key));
        keys.sort_unstable();
        let number_of = |key: &u64| *key as u32 as usize;
        let sheet_of = |key: &u64| (key >> 32) as i32 / shared.grid.tiles_per_sheet;
        let by_sheet = keys.chunk_by(|one, next| sheet_of(one) == sheet_of(next));
        let by_troop = Vec::from_iter(by_sheet.flat_map(|keys| keys.chunks(LANES)));
        let muster = |keys: &&[u64]| {
            let mut troop = Troop::default();
            for key in *keys {
                troop.push(&self.ant_at(self.places[number_of(key)]));
            }
            troop
        };
        self.troops = by_troop
            .par_iter()
            .with_min_len(TROOPS_PER_TASK)
            .map(muster)
            .collect();
        for (first, keys) in (0..).step_by(LANES).zip(by_troop) {
            for (place, key) in (first..).zip(keys) {
                self.places[number_of(key)] = place;
            }
        }
        self.last_of_sheet.clear();
    }

    pub fn step(&mut self, shared: &Shared, cells: &[i32], passes: &dyn TilePasses) {
        if self.troops.is_empty() {
            return;
        }
        if self.steps_to_sorting == 0 {
            self.sort(shared);
            self.steps_to_sorting = STEPS_PER_SORTING;
        }
        self.steps_to_sorting -= 1;
        let have_walls =
            Vec::from_iter((0..shared.grid.sheets).map(|number| has_walls(&shared.sheet(number))));
        let troops = self.troops.par_iter_mut();
        troops.with_min_len(TROOPS_PER_TASK).for_each(|troop| {
            let sheet = SheetData {
                cells,
                may_have_walls: have_walls[troop.sheet() as usize],
                ..shared.sheet(troop.sheet())
            };
            passes.walk(&sheet, troop);
        });
    }
}

fn has_walls(sheet: &SheetData) -> bool {
    let first = air_address(sheet, WALL_BELOW, 0) as usize;
    let counts = &sheet.counters[first..][..sheet.grid.air_places as usize];
    counts.iter().any(|count| count.load(Relaxed) != 0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sheet::rules::Tables;
    use crate::sheet::scene::random::random_scene;
    use crate::sheet::simulation::grid_for;

    proptest! {
        #![proptest_config(crate::testing::seeded(20))]

        #[test]
        fn ants_keep_their_numbers_and_troops_their_sheets_through_arrivals_and_sortings(
            arrivals in prop::collection::vec(
                (prop::collection::vec((0..3, 0..45, 0..37), 0..200), any::<bool>()),
                1..6,
            ),
        ) {
            let scenes = vec![random_scene(1, 1.0, 1); 3];
            let shared = Shared {
                grid: grid_for(&scenes).unwrap(),
                tables: vec![Tables::of(&scenes[0]).unwrap(); 3],
                counters: Vec::new(),
                now: 0,
            };
            let mut colony = Colony::default();
            let mut all = Vec::new();
            for (newcomers, is_then_sorted) in arrivals {
                let before = all.len();
                for (sheet, x, y) in newcomers {
                    let number = all.len() as i32;
                    let [x, y] = [x, y].map(|cells| cells * SUBCELLS);
                    all.push(Ant { x, y, sheet, number, route: [number; 8], ..Ant::default() });
                }
                colony.add(&all[before..]);
                if is_then_sorted {
                    colony.sort(&shared);
                }
                for first in [0, before, all.len().saturating_sub(1)] {
                    let found = colony.numbered(first as i32..colony.count());
                    prop_assert_eq!(&found[..], &all[first..]);
                }
                for troop in &colony.troops {
                    let is_its_own = |lane| troop.get(lane).sheet == troop.sheet();
                    prop_assert!(troop.count > 0 && (0..troop.count).all(is_its_own));
                }
            }
        }
    }
}
