//! Heat along metal foil. It spreads some 300 times as fast as in paper, too far for one explicit
//! step, so each step has substeps for it. They come before all else that flows.
//!
//! A face's conductance is shared out, with `per_substep` to each substep until it is used up. So a
//! face takes as many as it needs, and any more that the host runs change nothing.

use super::place::{face_x, face_y, load_beside};
use super::prelude::*;
use super::signals::note_history;

layer! {
    params MetalParams(units) {
        per_substep = crate::sheet::data::foils::conductance_per_substep(units);
    }
    streams {}
}

/// A save may hold any number as the kind, so only its low bits are believed.
pub(super) fn of_foil(cell: &Cell, curve: Curve) -> i32 {
    return look_up(cell, curve, load(cell, FOIL_OF) & (FOILS - 1));
}

pub(super) fn foil_capacity(cell: &Cell) -> i32 {
    if !has(cell.flags, FOIL) {
        return 0;
    }
    return of_foil(cell, FOIL_CAPACITIES);
}

pub(super) fn derive_metal(cell: &mut Cell) {
    if !has(cell.flags, FOIL) {
        return;
    }
    let conductance = of_foil(cell, FOIL_CONDUCTANCES);
    store(cell, METAL_CONDUCTANCE, conductance);
    if conductance != 0 {
        note_history(cell, HAS_HELD_METAL);
    }
}

/// Fourier's law, over the faces that have metal on both sides. What crosses is rounded toward 0,
/// so both cells agree on it, and a sheet comes to rest.
pub(crate) fn conduct_in_metal(cell: &mut Cell, substep: i32) {
    let params = cell.params;
    let own = load(cell, METAL_CONDUCTANCE);
    let used = substep * params.metal.per_substep;
    if own <= used {
        return;
    }
    // In so many substeps heat could cross a tile and reach one that sleeps, so this never does.
    if own > (TILE_SIDE - 1) * params.metal.per_substep {
        keep_awake(cell, HEAT_AWAKE);
    }
    let mut arriving = 0;
    let mut any_flow = 0;
    for face in 0..4 {
        let x = face_x(face);
        let y = face_y(face);
        let whole = min(load_beside(cell, x, y, METAL_CONDUCTANCE), own);
        let due = clamp(whole - used, 0, params.metal.per_substep);
        // Four faces close at most 7/8 of the difference, even where the paper has burnt away.
        let stable = 7 * (min(load_beside(cell, x, y, CAPACITY), load(cell, CAPACITY)) >> 1);
        let difference = load_beside(cell, x, y, TEMPERATURE) - load(cell, TEMPERATURE);
        let flow = mul_shift(difference, min(due, stable), 16);
        arriving += flow;
        any_flow |= flow;
    }
    if any_flow != 0 {
        add_pending(cell, ENERGY, arriving);
        keep_awake(cell, HEAT_AWAKE);
    }
}

/// Ends a substep.
pub(crate) fn warm_metal(cell: &mut Cell) {
    if pending(cell, ENERGY) == 0 {
        return;
    }
    let arrived = take_pending(cell, ENERGY);
    let energy = load(cell, ENERGY) + arrived;
    let capacity = max(load(cell, CAPACITY), MIN_CAPACITY);
    store(cell, ENERGY, energy);
    store(cell, TEMPERATURE, div_shift(energy, capacity, 12));
}
