//! How matter gets from one cell to another: over a face, or through the air.

use super::matter::{add, lose_energy, phase_of, sensible_heat};
use super::numerics::dither_at;
use super::place::{face_x, face_y};
use super::prelude::*;
use super::signals::{read_inbox, take_from_inbox, wake_tile, write_inbox};

/// No powder slides into or out of a wall, or into a full cell.
pub(super) fn is_open(cell: &Cell, giver: Site, taker: Site) -> bool {
    let can_give = !has(load_at(cell, giver, FLAGS), WALL);
    let can_take = !has(load_at(cell, taker, FLAGS), WALL | FULL);
    return can_give && can_take;
}

/// The noise that rounds what crosses a face, outward or `inward`. It is the giver's, so both cells
/// round alike.
pub(super) fn giver_noise(cell: &Cell, face: i32, inward: i32, stream: Stream) -> i32 {
    return dither_at(
        cell,
        cell.x + inward * face_x(face),
        cell.y + inward * face_y(face),
        stream,
    );
}

/// A share of an amount, cut from the stretch of it that begins `start` `PARTS` along. The noise
/// shifts all of a giver's cuts together, so however they round, faces whose stretches do not
/// overlap never take more than it has.
pub(crate) fn portion(size: i32, share: i32, noise: i32, start: i32) -> i32 {
    let before_the_cut = ((abs(size) & (PARTS - 1)) * start) & (PARTS - 1);
    return share_of(
        size,
        share,
        (noise + before_the_cut * (UNITY / PARTS)) & (UNITY - 1),
    );
}

/// Advection: a share of each component of a phase crosses a face, with its sensible heat. Either
/// the giver or the taker is this cell.
pub(super) fn advect(
    cell: &mut Cell,
    giver: Site,
    taker: Site,
    phase: Phase,
    share: i32,
    noise: i32,
    start: i32,
) {
    let mask = load_at(cell, giver, MASKS + phase);
    if mask == 0 {
        return;
    }
    let mut energy = 0;
    for id in components(mask, phase) {
        let component = properties(cell, id);
        let mass = portion(load_at(cell, giver, component.plane), share, noise, start);
        move_across(cell, taker, component.plane, mass);
        if phase != ION {
            energy += sensible_heat(cell, id, mass, load_at(cell, giver, TEMPERATURE));
        }
    }
    if phase != ION {
        move_across(cell, taker, ENERGY, energy);
    }
    mark_across(cell, taker, MASKS + phase, mask);
    keep_awake(cell, HEAT_AWAKE | MATTER_AWAKE);
}

/// Sends matter through the air to the cell at x and y, where it arrives in the next step, or else
/// off the sheet.
pub(super) fn throw_to(
    cell: &mut Cell,
    x: i32,
    y: i32,
    id: Id,
    mass: i32,
    temperature: i32,
    is_alight: bool,
) {
    let energy = sensible_heat(cell, id, mass, temperature);
    add(cell, id, -mass);
    if !is_inside(cell, x, y) {
        lose_energy(cell, energy);
        book(cell, MASS_LEFT, mass);
        return;
    }
    cell.energy -= energy;
    let news = ANYTHING_ARRIVES | select(0, ARRIVES_ALIGHT, is_alight);
    or_counter(cell, inbox_address(cell, x, y, INBOX_NEWS), news);
    add_to_counter(cell, inbox_address(cell, x, y, INBOX_ENERGY), energy);
    let mass_word = inbox_mass_word(cell, id);
    add_to_counter(cell, inbox_address(cell, x, y, mass_word), mass);
    let mask_word = inbox_mask_word(cell, phase_of(id));
    or_counter(cell, inbox_address(cell, x, y, mask_word), bit(id));
    wake_tile(cell, tile_at(cell, x, y), HEAT_AWAKE | MATTER_AWAKE);
}

/// Takes in what was thrown here in the last step.
pub(super) fn receive(cell: &mut Cell) {
    let news = read_inbox(cell, INBOX_NEWS);
    if news == 0 {
        return;
    }
    write_inbox(cell, INBOX_NEWS, 0);
    or_pending(cell, FLAGS, select(0, IN_FLAME, has(news, ARRIVES_ALIGHT)));
    add_pending(cell, ENERGY, take_from_inbox(cell, INBOX_ENERGY));
    for phase in FAT..POWDER {
        let mask = take_from_inbox(cell, inbox_mask_word(cell, phase));
        or_pending(cell, MASKS + phase, mask);
        for id in components(mask, phase) {
            let component = properties(cell, id);
            let arrived = take_from_inbox(cell, inbox_mass_word(cell, id));
            add_pending(cell, component.plane, arrived);
        }
    }
}
