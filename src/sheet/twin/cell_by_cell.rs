//! The rules as they are written, a cell at a time, to which tests hold the vector code.

use super::air::Air;
use super::troop::Troop;
use super::{Outbox, Shared, TilePasses};
use crate::sheet::layout::arithmetic::has;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{Cell, SheetData};
use crate::sheet::rules::{ants, gases, metal, pressure, scent, stamp, step, wind};

pub(crate) struct CellByCell;

fn each_cell(mut cell: Cell, mut rule: impl FnMut(&mut Cell)) {
    for local in 0..TILE_CELLS {
        if cell.enter(local) {
            rule(&mut cell);
        }
    }
    cell.sign_off();
}

fn sweep_air(sheet: &SheetData, sweep: Sweep, substeps: i32) {
    for down in 0..sweep.rows {
        for across in 0..sweep.columns {
            match sweep.kind {
                OPEN_FACES => wind::open_faces(sheet, sweep, across, down),
                SLOW_WIND => wind::slow_wind(sheet, sweep, across, down),
                CARRY_WIND => wind::carry_wind(sheet, sweep, across, down),
                PROJECT_WIND => wind::project_wind(sheet, sweep, across, down),
                PUBLISH_WIND => wind::publish_wind(sheet, sweep, across, down),
                FIND_SURPLUS => pressure::find_surplus(sheet, sweep, across, down),
                COARSEN_OPENINGS => pressure::coarsen_openings(sheet, sweep, across, down),
                RELAX_PRESSURE => pressure::relax_pressure(sheet, sweep, across, down),
                RESTRICT_SURPLUS => pressure::restrict_surplus(sheet, sweep, across, down),
                CORRECT_PRESSURE => pressure::correct_pressure(sheet, sweep, across, down),
                GIVE_GASES => gases::give_gases(sheet, sweep, across, down, substeps),
                _ => _ = gases::take_gases(sheet, sweep, across, down, substeps),
            }
        }
    }
}

impl TilePasses for CellByCell {
    fn stamp(&self, first: Cell, cover: i32) {
        each_cell(first, |cell| stamp::apply_stamp(cell, 0, cover));
    }

    fn step_air(&self, shared: &mut Shared, _: &mut Air, awake: &[i32]) {
        for (number, &awake) in (0..).zip(awake) {
            let sheet = &SheetData {
                wake_step: shared.now,
                ..shared.sheet(number)
            };
            if has(awake, WIND_AWAKE) {
                for sweep in sheet.grid.air.wind_sweeps() {
                    sweep_air(sheet, sweep, 0);
                }
            }
            let substeps = gases::gas_substeps(sheet) * i32::from(has(awake, GASES_AWAKE));
            for sweep in sheet
                .grid
                .air
                .gas_sweeps()
                .filter(|sweep| sweep.round < substeps)
            {
                sweep_air(sheet, sweep, substeps);
            }
        }
    }

    fn fade_scents(&self, shared: &mut Shared, cells: &[i32], tiles: &[i32]) {
        for &tile in tiles {
            let sheet = SheetData {
                cells,
                ..shared.sheet_of_tile(tile)
            };
            each_cell(Cell::new(sheet, tile), |cell| {
                if !has(cell.x | cell.y, 1) {
                    scent::fade_scent(cell);
                }
            });
        }
    }

    fn conduct_in_metal(&self, first: Cell, substep: i32) -> bool {
        each_cell(first, |cell| metal::conduct_in_metal(cell, substep));
        true
    }

    fn warm_metal(&self, first: Cell) {
        each_cell(first, metal::warm_metal);
    }

    fn flow(&self, first: Cell, layers: i32, _: &mut Outbox) {
        each_cell(first, |cell| {
            step::flow_heat(cell);
            if has(layers, MATTER_AWAKE) {
                step::flow_matter(cell);
            }
        });
    }

    fn settle(&self, first: Cell, layers: i32) {
        each_cell(first, |cell| {
            if !step::settle_bare(cell, layers) {
                step::settle(cell, layers);
            }
        });
    }

    fn walk(&self, sheet: &SheetData, troop: &mut Troop) {
        for lane in 0..troop.count {
            let mut ant = troop.get(lane);
            ants::walk(sheet, &mut ant);
            troop.put(lane, &ant);
        }
    }
}
