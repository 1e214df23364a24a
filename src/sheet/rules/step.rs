//! What a cell does in one step, in its order. Before that come the tools (`apply_stamp`), the
//! air (`air.rs`) and the substeps of `metal.rs`; beside it trails fade (`fade_scent`), and after it the ants walk (`walk`).
//! `shaders/sheet/passes.wgsl` calls them all.
//!
//! First each cell works out from the old state what crosses its faces, as its neighbours do, so
//! what one loses the other gains. That waits in the pending planes. Then each cell settles: it
//! takes that in, and does all that needs no neighbour.
//!
//! Three layers sleep by themselves, and `layers` has a bit for each. `MATTER_AWAKE` is for what
//! flows, and `SCENT_AWAKE` for trails. `HEAT_AWAKE` is for conduction, and also for all that a
//! cell does alone, such as chemistry and fire, so it is set whenever `MATTER_AWAKE` is.
//!
//! A layer is awake in a tile if it was disturbed there or next door in the last step. Every rule
//! keeps its layer awake whenever it *could* change something, so a step that is slept through
//! would have changed no bit.

use super::air::is_windy;
use super::chemistry::react_in_solution;
use super::cooking::cook;
use super::crumbs::{crumb_claim, grant_crumb};
use super::derived::derive_planes;
use super::dust::{drift, lift, slide_powders};
use super::fire::burn;
use super::foam::burst_foam;
use super::front::watch_flames;
use super::heat::{
    conduct, exchange_heat, heat_from_outside, heat_from_plate, melt_or_freeze, outside_conductance,
};
use super::liquid::pour_liquid;
use super::matter::{add, open_cell, temperature_now};
use super::place::{face_x, face_y};
use super::prelude::*;
use super::signals::{note_history, wind_gain};
use super::solutions::balance_solution;
use super::transport::receive;
use super::vapour::{boil, evaporate, flash};

/// The layers that a tile must step. `cell` is its first one. Scent never crosses to another tile.
#[inline(always)]
pub(crate) fn schedule(cell: &Cell) -> i32 {
    let own_flags = record_address(cell, WAKE_REGION, cell.tile);
    let mut layers = read_counter(cell, own_flags + (cell.now & 1));
    for face in 0..8 {
        let x = cell.x + TILE_SIDE * face_x(face);
        let y = cell.y + TILE_SIDE * face_y(face);
        if is_inside(cell, x, y) {
            let flags = record_address(cell, WAKE_REGION, tile_at(cell, x, y));
            layers |= without(read_counter(cell, flags + (cell.now & 1)), SCENT_AWAKE);
        }
    }
    write_counter(cell, own_flags + ((cell.now + 1) & 1), 0);
    if has(layers, MATTER_AWAKE) {
        note_history(cell, HAS_WOKEN_MATTER);
    }
    if has(layers, HEAT_AWAKE) {
        let history = read_counter(cell, record_address(cell, HISTORY_REGION, cell.tile));
        layers |= select(0, METALLIC, has(history, HAS_HELD_METAL));
        layers |= select(0, MAY_HOLD_MATTER, has(history, HAS_WOKEN_MATTER));
    }
    return layers | select(0, WINDY, layers != 0 && is_windy(cell));
}

/// What crosses a cell's faces while heat is awake.
pub(crate) fn flow_heat(cell: &mut Cell) {
    conduct(cell);
    watch_flames(cell);
}

/// And while matter is.
pub(crate) fn flow_matter(cell: &mut Cell) {
    for liquid in 0..2 {
        pour_liquid(cell, liquid);
    }
    slide_powders(cell);
    receive(cell);
}

/// Tools' flags last one step. Animals look between steps, so a lid or a blow leaves a mark.
fn flags_after_step(flags: i32) -> i32 {
    return without(flags, FLAGS_OF_ONE_STEP) | select(0, COVERED, has(flags, UNDER_LID | STRUCK));
}

/// Whether a cell is only paper, far from any flame, with nothing on its way to it.
fn is_bare(cell: &Cell, layers: i32) -> bool {
    let harmless_flags = FOIL | WALL | LOW_WALL | ON_PLATE | UNDER_LID | STRUCK | COVERED;
    let flags = without(load(cell, FLAGS), harmless_flags) | pending(cell, FLAGS);
    let mut anything = flags;
    if has(layers, MAY_HOLD_MATTER) {
        anything |= crumb_claim(cell);
        for phase in 0..SHEET {
            anything |= held(cell, phase);
            if has(layers, MATTER_AWAKE) {
                anything |= pending(cell, MASKS + phase);
            }
        }
    }
    return anything == 0 && !has(layers, CONSTANTS_CHANGED);
}

/// All of `settle` for bare paper, which most awake cells are. Says whether that was enough.
///
/// Its loss follows its temperature at the step's start, as conduction does; together they take
/// less than it has. Its speed is that of the memory, so it touches no plane without need.
pub(crate) fn settle_bare(cell: &mut Cell, layers: i32) -> bool {
    let params = cell.params;
    if !is_bare(cell, layers) {
        return false;
    }
    let flags = load(cell, FLAGS);
    let capacity = max(load(cell, CAPACITY), MIN_CAPACITY);
    let gain = wind_gain(cell, layers);
    let conductance =
        outside_conductance(cell, load(cell, TEMPERATURE), capacity, flags, false, gain);
    let from_outside = heat_from_outside(cell, conductance, load(cell, TEMPERATURE), flags);
    let change = pending(cell, ENERGY) + from_outside;
    let energy = load(cell, ENERGY) + change;
    let temperature = div_shift(energy, capacity, 12);
    let under_ceiling = params.heat.ceiling - ONE_KELVIN;
    let hottest = min(params.fire.paper_autoignition, under_ceiling);
    if temperature >= hottest || temperature <= MIN_TEMPERATURE + 3 * ONE_KELVIN {
        return false;
    }
    take_pending(cell, ENERGY);
    store(cell, ENERGY, energy);
    store(cell, TEMPERATURE, temperature);
    if flags_after_step(flags) != flags {
        store(cell, FLAGS, flags_after_step(flags));
    }
    if temperature > load(cell, PEAK_TEMPERATURE) {
        store(cell, PEAK_TEMPERATURE, temperature);
    }
    let from_plate = heat_from_plate(from_outside, flags);
    book(cell, ENERGY_ADDED, from_plate);
    book(cell, ENERGY_LEFT, from_plate - from_outside);
    if conductance > 0 || change != 0 || flags_after_step(flags) != flags {
        keep_awake(cell, HEAT_AWAKE);
    }
    return true;
}

fn take_change(cell: &mut Cell, plane: Plane) {
    if pending(cell, plane) != 0 {
        let change = take_pending(cell, plane);
        store(cell, plane, load(cell, plane) + change);
    }
}

/// Takes in what has crossed the cell's faces.
fn take_in(cell: &mut Cell, layers: i32) {
    cell.energy += take_pending(cell, ENERGY);
    cell.flags |= take_pending(cell, FLAGS);
    if !has(layers, MATTER_AWAKE) {
        return;
    }
    for phase in 0..SHEET {
        let arrived = take_pending(cell, MASKS + phase);
        for id in components(arrived, phase) {
            let component = properties(cell, id);
            let change = take_pending(cell, component.plane);
            add(cell, id, change);
        }
    }
    take_change(cell, FOAM);
    for liquid in 0..2 {
        take_change(cell, WATER_SPEEDS + liquid);
        take_change(cell, WATER_OUTFLOWS + liquid);
    }
}

fn holds_matter(cell: &Cell) -> bool {
    let mut anything = 0;
    for phase in 0..SHEET {
        anything |= held(cell, phase);
    }
    return anything != 0;
}

/// Changes of phase, and reactions.
fn transform(cell: &mut Cell, gain: i32) {
    flash(cell);
    // Steam cannot come back, so solids take their latent heat before anything boils.
    for id in components(held(cell, SOLID), SOLID) {
        melt_or_freeze(cell, id);
    }
    let before_boiling = amount(cell, WATER);
    boil(cell);
    let boiled = before_boiling - amount(cell, WATER);
    let temperature = temperature_now(cell);
    for phase in 0..SHEET {
        if phase == ION {
            continue;
        }
        for id in components(held(cell, phase), phase) {
            if phase != SOLID {
                melt_or_freeze(cell, id);
            }
            cook(cell, id, temperature);
            if phase == POWDER {
                lift(cell, id);
            }
        }
    }
    balance_solution(cell, temperature);
    let before_drying = amount(cell, WATER);
    evaporate(cell, gain);
    let vapour = boiled + before_drying - amount(cell, WATER);
    burst_foam(cell);
    react_in_solution(cell, temperature, vapour);
}

/// All that a cell does by itself.
pub(crate) fn settle(cell: &mut Cell, layers: i32) {
    open_cell(cell);
    take_in(cell, layers);
    let gain = wind_gain(cell, layers);
    exchange_heat(cell, gain);
    grant_crumb(cell);
    if holds_matter(cell) {
        transform(cell, gain);
    }
    burn(cell);
    for id in components(held(cell, ALOFT), ALOFT) {
        drift(cell, id);
    }
    cell.flags = flags_after_step(cell.flags);
    derive_planes(cell);
    let peak = max(load(cell, PEAK_TEMPERATURE), load(cell, TEMPERATURE));
    store(cell, PEAK_TEMPERATURE, peak);
    if held(cell, POWDER) != 0 || held(cell, ALOFT) != 0 {
        note_history(cell, HAS_HELD_POWDER);
    }
}
