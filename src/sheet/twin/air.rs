//! The air's sweeps, in strips of 64 places that follow each other in a plane. One thread has all of
//! a sheet's air: its sweeps are too many and too short to share.
//!
//! A GPU steps all of the gases. On the twin that would cost a small scene more than the scene
//! itself, so it keeps track of the strips that have any.

use std::cell::RefCell;

use rayon::prelude::*;

use super::arithmetic::divided;
use super::per_cell::*;
use super::strip::{OwnCounters, Strip};
use super::{Shared, vector};
use crate::math::vectorised;
use crate::sheet::layout::arithmetic::has;
use crate::sheet::layout::*;
use crate::sheet::rules::gases::gas_substeps;
use crate::sheet::rules::memory::{Cell, SheetData};

/// The air of all the sheets.
pub(crate) struct Air {
    wind_sweeps: Vec<Sweep>,
    /// For each strip of each sheet, whether it may have any gas.
    is_disturbed: Vec<bool>,
}

/// That cover a level's cells and faces. They start at its first cell.
fn strips_of(level: AirLevel, rows: i32) -> usize {
    (((rows - 1) * level.stride + level.across + 1) as usize).div_ceil(LANES)
}

impl Air {
    pub fn new(grid: &Grid) -> Self {
        let strips = grid.sheets as usize * strips_of(grid.air, grid.air.down);
        Self {
            wind_sweeps: grid.air.wind_sweeps(),
            is_disturbed: vec![true; strips],
        }
    }

    /// A tile that is stamped or stepped may give something off.
    pub fn disturb_over(&mut self, grid: &Grid, tile: i32) {
        let first = (tile / grid.tiles_per_sheet) as usize * strips_of(grid.air, grid.air.down);
        let [columns, rows] = grid.air_over_tile(tile);
        for row in rows {
            let strip = |column: i32| first + (row * grid.air.stride + column) as usize / LANES;
            self.is_disturbed[strip(columns.start)..=strip(columns.end - 1)].fill(true);
        }
    }

    /// `awake` has each sheet's `AirWakeFlags`.
    pub(super) fn step(&mut self, shared: &mut Shared, awake: &[i32]) {
        let Shared {
            grid,
            tables,
            counters,
            now,
        } = shared;
        let [air, work] = [AIR_REGION, AIR_WORK_REGION].map(|region| grid.extent(region));
        let [signals, air_words, work_words] = counters
            .get_disjoint_mut(
                [0..air.start, air.start..air.end, work.start..work.end]
                    .map(|words| super::indices(words, 1)),
            )
            .expect("regions do not overlap");
        let strips = strips_of(grid.air, grid.air.down);
        let sheets = (
            air_words.par_chunks_mut(air.record_words as usize),
            work_words.par_chunks_mut(work.record_words as usize),
            self.is_disturbed.par_chunks_mut(strips),
            awake,
            0..grid.sheets,
        );
        sheets
            .into_par_iter()
            .for_each(|(air, work, is_disturbed, &awake, number)| {
                let sheet = SheetData {
                    wake_step: *now,
                    ..SheetData::new(grid, &tables[number as usize], signals, number, *now)
                };
                let mut strip =
                    Strip::new(Cell::new(sheet, grid.tiles_of(number as usize).start), None);
                strip.own_counters = Some(RefCell::new(OwnCounters {
                    air,
                    work,
                    scent: &mut [],
                }));
                if has(awake, WIND_AWAKE) {
                    for &sweep in &self.wind_sweeps {
                        for number in 0..strips_of(sweep.level, sweep.rows) {
                            sweep_strip(&strip, sweep, number, 0);
                        }
                    }
                }
                if has(awake, GASES_AWAKE) {
                    step_gases(&strip, is_disturbed);
                }
            });
    }
}

fn step_gases(strip: &Strip, is_disturbed: &mut [bool]) {
    let substeps = gas_substeps(strip);
    let level = strip.grid.air;
    for sweep in level
        .gas_sweeps()
        .take_while(|sweep| sweep.round < substeps)
    {
        if sweep.kind == TAKE_GASES {
            widen(is_disturbed, level);
        }
        for (number, is_disturbed) in is_disturbed.iter_mut().enumerate() {
            *is_disturbed = *is_disturbed && sweep_strip(strip, sweep, number, substeps);
        }
    }
}

/// Takes in the strips to which a substep could move gas: those one place away, and one row.
fn widen(is_disturbed: &mut [bool], level: AirLevel) {
    let row = level.stride as usize;
    let had_gas = is_disturbed.to_vec();
    for (number, is_disturbed) in is_disturbed.iter_mut().enumerate() {
        for away in [1, row / LANES, row.div_ceil(LANES)] {
            let before = number.checked_sub(away).map(|before| had_gas[before]);
            *is_disturbed |= before == Some(true) || had_gas.get(number + away) == Some(&true);
        }
    }
}

vectorised! {
    /// Runs a sweep's rule on one of its strips. Says whether that may still have any gas.
    fn sweep_strip(strip: &Strip, sweep: Sweep, number: usize, substeps: i32) -> bool {
        let stride = sweep.level.stride;
        let from_first = per_cell!(|n| (number * LANES + n) as i32);
        let down = &divided(&from_first, &PerCell::all(stride));
        let across = &per_cell!(|n| from_first.at(n).wrapping_sub(down.at(n).wrapping_mul(stride)));
        // Relaxing takes one cell of each pair, by its colour.
        let is_in_pairs = sweep.kind == RELAX_PRESSURE;
        let column = &per_cell!(|n| across.at(n) >> u32::from(is_in_pairs));
        let on = &per_cell!(|n| {
            let has_its_colour = !has(across.at(n) ^ down.at(n) ^ sweep.round, is_in_pairs.into());
            (column.at(n) < sweep.columns) & (down.at(n) < sweep.rows) & has_its_colour
        });
        if !on.any() {
            return false;
        }
        let rule = match sweep.kind {
            OPEN_FACES => vector::open_faces_by_across_by_down,
            SLOW_WIND => vector::slow_wind_by_across_by_down,
            CARRY_WIND => vector::carry_wind_by_across_by_down,
            PROJECT_WIND => vector::project_wind_by_across_by_down,
            PUBLISH_WIND => vector::publish_wind_by_across_by_down,
            FIND_SURPLUS => vector::find_surplus_by_across_by_down,
            COARSEN_OPENINGS => vector::coarsen_openings_by_across_by_down,
            RELAX_PRESSURE => vector::relax_pressure_by_pair_by_down,
            RESTRICT_SURPLUS => vector::restrict_surplus_by_across_by_down,
            CORRECT_PRESSURE => vector::correct_pressure_by_across_by_down,
            GIVE_GASES => {
                vector::give_gases_by_across_by_down(strip, on, sweep, column, down, substeps);
                return true;
            }
            _ => {
                let is_busy = vector::take_gases_by_across_by_down(strip, on, sweep, column, down, substeps);
                return narrowed!(on, |n| is_busy.at(n)).any();
            }
        };
        rule(strip, on, sweep, column, down);
        true
    }
}
