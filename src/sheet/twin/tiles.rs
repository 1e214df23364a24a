//! Each pass over one tile. It takes the tile's first cell; the ants' takes a troop.

use std::cell::RefCell;
use std::sync::atomic::AtomicI32;

use rayon::prelude::*;

use super::air::Air;
use super::gains::{Gains, Outbox, hand_out};
use super::neighbours::{Neighbours, Workspace};
use super::passes::picked;
use super::per_cell::*;
use super::strip::{OwnCounters, STRIPS_PER_TILE, Strip};
use super::troop::Troop;
use super::{Shared, vector, vector_ants};
use crate::math::vectorised;
use crate::sheet::layout::arithmetic::has;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{Cell, SheetData};

const SCENT_TILES_PER_TASK: usize = 128;

/// A way to run the rules. Tests have one that takes a cell or an ant at a time.
pub(crate) trait TilePasses: Send + Sync {
    /// `cover` is where the stamp's patch for this tile starts.
    fn stamp(&self, first: Cell, cover: i32);

    /// `awake` has each sheet's `AirWakeFlags`.
    fn step_air(&self, shared: &mut Shared, air: &mut Air, awake: &[i32]);

    /// The tiles are in order.
    fn fade_scents(&self, shared: &mut Shared, cells: &[i32], tiles: &[i32]);

    /// Says whether it has kept the tile awake.
    fn conduct_in_metal(&self, first: Cell, substep: i32) -> bool;

    fn warm_metal(&self, first: Cell);

    /// It may leave what goes to other tiles in the outbox.
    fn flow(&self, first: Cell, layers: i32, outbox: &mut Outbox);

    fn settle(&self, first: Cell, layers: i32);

    fn walk(&self, sheet: &SheetData, troop: &mut Troop);
}

pub(super) struct InStrips;

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
    static GAINS: RefCell<Gains> = RefCell::default();
}

impl TilePasses for InStrips {
    fn stamp(&self, first: Cell, cover: i32) {
        stamp_strips(first, cover);
    }

    fn step_air(&self, shared: &mut Shared, air: &mut Air, awake: &[i32]) {
        air.step(shared, awake);
    }

    fn fade_scents(&self, shared: &mut Shared, cells: &[i32], tiles: &[i32]) {
        let Shared {
            grid,
            tables,
            counters,
            now,
        } = shared;
        let (signals, scents) = counters.split_at_mut(grid.extent(SCENT_REGION).start as usize);
        let scents = picked(
            scents.chunks_mut(SCENT_WORDS as usize),
            tiles.iter().copied(),
        );
        let each = (scents, tiles).into_par_iter();
        each.with_min_len(SCENT_TILES_PER_TASK)
            .for_each(|(scent, &tile)| {
                let number = tile / grid.tiles_per_sheet;
                let sheet = SheetData {
                    cells,
                    ..SheetData::new(grid, &tables[number as usize], signals, number, *now)
                };
                fade_scent_strip(Cell::new(sheet, tile), scent);
            });
    }

    fn conduct_in_metal(&self, first: Cell, substep: i32) -> bool {
        WORKSPACE.with_borrow_mut(|workspace| conduct_in_metal_strips(first, substep, workspace))
    }

    fn warm_metal(&self, first: Cell) {
        warm_metal_strips(first);
    }

    fn flow(&self, first: Cell, layers: i32, outbox: &mut Outbox) {
        WORKSPACE.with_borrow_mut(|workspace| {
            GAINS.with_borrow_mut(|gains| flow_strips(first, layers, workspace, gains, outbox));
        });
    }

    fn settle(&self, first: Cell, layers: i32) {
        settle_strips(first, layers);
    }

    fn walk(&self, sheet: &SheetData, troop: &mut Troop) {
        walk_troop(sheet, troop);
    }
}

vectorised! {
    fn fade_scent_strip(first: Cell, scent: &mut [AtomicI32]) {
        let mut strip = Strip::new(first, None);
        strip.own_counters = Some(RefCell::new(OwnCounters { scent, ..Default::default() }));
        let on = strip.enter_scent_cells();
        vector::fade_scent(&mut strip, &on);
        strip.first.sign_off();
    }
}

vectorised! {
    fn stamp_strips(first: Cell, cover: i32) {
        let mut strip = Strip::new(first, None);
        for number in 0..STRIPS_PER_TILE {
            let Some(on) = strip.enter(number) else { break };
            vector::apply_stamp(&mut strip, &on, 0, cover);
        }
        strip.first.sign_off();
    }
}

vectorised! {
    fn conduct_in_metal_strips(first: Cell, substep: i32, workspace: &mut Workspace) -> bool {
        let neighbours = Neighbours::of(&first, workspace);
        let mut strip = Strip::new(first, Some(&neighbours));
        for number in 0..STRIPS_PER_TILE {
            let Some(on) = strip.enter(number) else { break };
            vector::conduct_in_metal(&mut strip, &on, substep);
        }
        let is_awake = strip.first.woken != 0;
        strip.first.sign_off();
        is_awake
    }
}

vectorised! {
    fn warm_metal_strips(first: Cell) {
        let mut strip = Strip::new(first, None);
        for number in 0..STRIPS_PER_TILE {
            let Some(on) = strip.enter(number) else { break };
            vector::warm_metal(&mut strip, &on);
        }
    }
}

vectorised! {
    fn flow_strips(
        first: Cell,
        layers: i32,
        workspace: &mut Workspace,
        gains: &mut Gains,
        outbox: &mut Outbox,
    ) {
        gains.make_room(first.grid);
        let neighbours = Neighbours::of(&first, workspace);
        let mut strip = Strip::new(first, Some(&neighbours));
        strip.gains = has(layers, MATTER_AWAKE).then_some(gains);
        for number in 0..STRIPS_PER_TILE {
            let Some(on) = strip.enter(number) else { break };
            vector::flow_heat(&mut strip, &on);
            if has(layers, MATTER_AWAKE) {
                vector::flow_matter(&mut strip, &on);
            }
        }
        if let Some(gains) = strip.gains {
            hand_out(gains, &mut strip.first, outbox);
        }
        strip.first.sign_off();
    }
}

vectorised! {
    fn settle_strips(first: Cell, layers: i32) {
        let mut strip = Strip::new(first, None);
        for number in 0..STRIPS_PER_TILE {
            let Some(on) = strip.enter(number) else { break };
            let is_done = vector::settle_bare(&mut strip, &on, layers);
            let rest = narrowed!(on, |n| !is_done.at(n));
            if rest.any() {
                vector::settle(&mut strip, &rest, layers);
            }
        }
        strip.first.sign_off();
    }
}

vectorised! {
    fn walk_troop(sheet: &SheetData, troop: &mut Troop) {
        let count = troop.count as i32;
        vector_ants::walk(sheet, troop, &per_cell!(|n| (n as i32) < count));
    }
}
