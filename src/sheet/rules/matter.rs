//! How a cell's matter and energy change. Whatever comes to the sheet or leaves it is booked in the
//! ledger, so that added = present + left, exactly. What only moves between cells is not.

use super::prelude::*;

layer! {
    params MatterParams(units) {
        /// The mass of a cell's paper before any has burnt.
        paper = units.mass("paper.weight_g_m2");
    }
    streams {}
}

#[inline(always)]
pub(crate) fn phase_of(id: Id) -> Phase {
    return id >> 5;
}

/// Sensible heat: E = m · c · T, where T counts from the room's temperature.
pub(super) fn sensible_heat(sheet: &SheetData, id: Id, mass: i32, temperature: i32) -> i32 {
    let component = properties(sheet, id);
    return mul_shift(mass, mul_shift(temperature, component.capacity, 16), 16);
}

/// C = m · c, in the unit of the plane `CAPACITY`.
pub(super) fn heat_capacity(sheet: &SheetData, id: Id, mass: i32) -> i32 {
    let component = properties(sheet, id);
    return mul_shift(mass, component.capacity, 20);
}

/// T = E / C. All that is in a cell has one temperature. This follows each change within the step,
/// while the plane `TEMPERATURE` has that of the step's start.
pub(super) fn temperature_now(cell: &Cell) -> i32 {
    return div_shift(cell.energy, max(cell.capacity, MIN_CAPACITY), 12);
}

/// The energy that the cell has beyond what it would have at a temperature: E − C · T.
pub(super) fn energy_above(cell: &Cell, temperature: i32) -> i32 {
    return cell.energy - mul_shift(max(cell.capacity, MIN_CAPACITY), temperature, 12);
}

/// Fetches the planes that rules keep in `cell`.
pub(super) fn open_cell(cell: &mut Cell) {
    cell.energy = load(cell, ENERGY);
    cell.capacity = load(cell, CAPACITY);
    cell.flags = load(cell, FLAGS);
}

/// Changes a component's amount. The caller says where the mass and its heat come from.
pub(super) fn add(cell: &mut Cell, id: Id, change: i32) {
    if change == 0 {
        return;
    }
    let component = properties(cell, id);
    store(cell, component.plane, amount(cell, id) + change);
    let phase = phase_of(id);
    store(cell, MASKS + phase, held(cell, phase) | bit(id));
    cell.capacity += heat_capacity(cell, id, change);
    keep_awake(cell, HEAT_AWAKE | MATTER_AWAKE);
}

/// From a tool or a reaction. A reaction that takes heat gives less than none.
pub(super) fn gain_energy(cell: &mut Cell, energy: i32) {
    cell.energy += energy;
    book(cell, ENERGY_ADDED, energy);
}

/// To the room.
pub(super) fn lose_energy(cell: &mut Cell, energy: i32) {
    cell.energy -= energy;
    book(cell, ENERGY_LEFT, energy);
}

/// Takes mass off the sheet, with the heat that it holds.
pub(super) fn remove(cell: &mut Cell, id: Id, mass: i32) {
    if mass == 0 {
        return;
    }
    let energy = sensible_heat(cell, id, mass, temperature_now(cell));
    lose_energy(cell, energy);
    add(cell, id, -mass);
    if phase_of(id) != ION {
        book(cell, MASS_LEFT, mass);
    }
}

/// Turns one component into another at the same temperature.
pub(super) fn convert(cell: &mut Cell, id: Id, product: Id, mass: i32) {
    if mass == 0 {
        return;
    }
    let temperature = temperature_now(cell);
    let before = sensible_heat(cell, id, mass, temperature);
    let after = sensible_heat(cell, product, mass, temperature);
    gain_energy(cell, after - before);
    add(cell, id, -mass);
    add(cell, product, mass);
}
