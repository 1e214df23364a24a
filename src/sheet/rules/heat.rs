//! Heat: conduction, the room, the hotplate, melting and freezing.
//!
//! Temperatures are in 1/256 K above the room's. A conductance is energy in a step for each kelvin,
//! × 256.

use super::matter::{add, energy_above, gain_energy, lose_energy, sensible_heat, temperature_now};
use super::numerics::{dither, dither_at};
use super::place::{face_x, face_y, neighbour};
use super::prelude::*;

layer! {
    params HeatParams(units) {
        /// In 1/256 °C.
        room = whole(units.room_c * TEMPERATURE_PER_K);
        /// A smaller difference drives no heat, so that a sheet comes to rest.
        dead_band = units.temperature_difference("heat.rest_k");
        ceiling = units.temperature("heat.ceiling_c").max(0);
        to_room = whole(units.conductance("heat.loss_w_m2_k"));
        /// More conductance for each unit of temperature, × 2²⁰.
        to_room_growth =
            fixed(units.conductance("heat.loss_growth_w_m2_k2") / TEMPERATURE_PER_K, 20);
        to_plate = whole(units.conductance("hotplate.contact_w_m2_k"));
        to_plate_boiling = whole(units.conductance("hotplate.boiling_contact_w_m2_k"));
        /// Energy in a step.
        from_match = whole(units.fact("match.flux_w_m2") * ENERGY_PER_J_M2 * DT_S);
    }
    streams {
        /// One for each face.
        STREAM_CONDUCTION[4] = 0;
        STREAM_CONTACT = 4;
    }
}

/// The energy that crosses a conductance in one step: Q = G · ΔT.
fn heat_flow(conductance: i32, difference: i32, noise: i32) -> i32 {
    // G and ΔT are each × 2⁸, and `share_of` divides by 2²⁸.
    return share_of(difference * 4096, conductance, noise);
}

/// What comes in over a face from a neighbour that is `difference` warmer. Both cells round it with
/// the noise of the warmer one, so one loses exactly what the other gains.
fn heat_through_face(cell: &Cell, face: i32, conductance: i32, difference: i32) -> i32 {
    let inward = i32::from(difference > 0);
    let giver_x = cell.x + inward * face_x(face);
    let giver_y = cell.y + inward * face_y(face);
    let noise = dither_at(cell, giver_x, giver_y, STREAM_CONDUCTION + (face ^ inward));
    return heat_flow(conductance, difference, noise);
}

/// Fourier's law, by explicit finite volumes over four faces. A face conducts as the worse of its
/// two cells. Conductivities are in `facts.toml`, most of them from Choi and Okos.
pub(super) fn conduct(cell: &mut Cell) {
    let params = cell.params;
    let mut arriving = 0;
    for face in 0..4 {
        let other = neighbour(cell, face);
        if !is_on_sheet(cell, other) {
            continue;
        }
        let difference = load_at(cell, other, TEMPERATURE) - load(cell, TEMPERATURE);
        let conductance = min(load_at(cell, other, CONDUCTANCE), load(cell, CONDUCTANCE));
        if abs(difference) > params.heat.dead_band && conductance > 0 {
            arriving += heat_through_face(cell, face, conductance, difference);
            keep_awake(cell, HEAT_AWAKE);
        }
    }
    if arriving != 0 {
        add_pending(cell, ENERGY, arriving);
    }
}

/// The conductance to a hotplate, whose thermostat makes up for the room, or else to the room. That
/// is h = h₀ + h₁ · |ΔT|, a line fitted to free convection (McAdams) and radiation. A wind
/// multiplies h₀ by `gain`. It is capped so that one step closes at most 7/8 of the difference.
pub(super) fn outside_conductance(
    sheet: &SheetData,
    temperature: i32,
    capacity: i32,
    flags: i32,
    is_boiling: bool,
    gain: i32,
) -> i32 {
    let params = sheet.params;
    let excess = abs(temperature);
    let in_wind = mul_shift(params.heat.to_room, gain, 8);
    let cooling = in_wind + mul_shift(excess, params.heat.to_room_growth, 20);
    let to_room = select(0, cooling, excess > params.heat.dead_band);
    let through_steam = params.heat.to_plate_boiling;
    let to_plate = select(params.heat.to_plate, through_steam, is_boiling);
    let conductance = select(to_room, to_plate, has(flags, ON_PLATE));
    return min(conductance, 14 * max(capacity, MIN_CAPACITY));
}

/// Newton's law of cooling, for one step: Q = G · (T_outside − T).
pub(super) fn heat_from_outside(
    cell: &Cell,
    conductance: i32,
    temperature: i32,
    flags: i32,
) -> i32 {
    let mut outside = ROOM_TEMPERATURE;
    if has(flags, ON_PLATE) {
        outside = load(cell, PLATE_TEMPERATURE);
    }
    let noise = dither(cell, STREAM_CONTACT);
    return heat_flow(conductance, outside - temperature, noise);
}

/// The part of that which the ledger counts as added. All the rest counts as having left.
pub(super) fn heat_from_plate(from_outside: i32, flags: i32) -> i32 {
    return select(0, max(from_outside, 0), has(flags, ON_PLATE));
}

/// Exchanges heat with the room or a hotplate, and takes a match's.
pub(super) fn exchange_heat(cell: &mut Cell, gain: i32) {
    let params = cell.params;
    let temperature = temperature_now(cell);
    let is_near_boiling = temperature >= params.vapour.boiling_point - ONE_KELVIN;
    let is_boiling = amount(cell, WATER) > 0 && is_near_boiling;
    let conductance = outside_conductance(
        cell,
        temperature,
        cell.capacity,
        cell.flags,
        is_boiling,
        gain,
    );
    let from_outside = heat_from_outside(cell, conductance, temperature, cell.flags);
    let from_plate = heat_from_plate(from_outside, cell.flags);
    let has_match = has(cell.flags, IN_FLAME) && !has(cell.flags, UNDER_LID);
    let from_match = select(0, params.heat.from_match, has_match);
    gain_energy(cell, from_plate + from_match);
    lose_energy(cell, from_plate - from_outside);
    if conductance > 0 {
        keep_awake(cell, HEAT_AWAKE);
    }
}

/// Melts some of a solid, or freezes some of a liquid: Q = m · L.
///
/// A latent heat is given at the melting point, so that is where the heat capacity must change too
/// (Kirchhoff's law). The cell's own temperature is that of a mixture not yet at rest; at that, ice
/// in hot water would gain heat for nothing.
pub(super) fn change_phase(cell: &mut Cell, id: Id, product: Id, mass: i32) {
    let component = properties(cell, id);
    let before = sensible_heat(cell, id, mass, component.melting_point);
    let after = sensible_heat(cell, product, mass, component.melting_point);
    let latent = mul_shift(mass, component.heat_of_fusion, 16);
    let is_melting = product == component.melts_into;
    gain_energy(cell, after - before + negate_if(latent, is_melting));
    add(cell, id, -mass);
    add(cell, product, mass);
}

/// Raoult's law for a dilute solution: its freezing point falls in proportion to the particles in
/// each mass of water. It is followed for 64 K.
pub(super) fn freezing_depression(cell: &Cell) -> i32 {
    let antifreeze = load(cell, ANTIFREEZE);
    if antifreeze == 0 {
        return 0;
    }
    return div_shift(antifreeze, max(amount(cell, WATER), antifreeze), 14);
}

/// The water that a solution lacks, or has too much of, to be at its freezing point now.
fn water_from_balance(cell: &Cell) -> i32 {
    let water = properties(cell, WATER);
    let cold = water.melting_point - temperature_now(cell);
    let balanced = div_shift(load(cell, ANTIFREEZE), max(cold, 1), 14);
    return select(SATURATED, abs(balanced - amount(cell, WATER)), cold > 0);
}

/// The enthalpy method: energy past the melting point melts a solid, and energy short of it freezes
/// a liquid, until one or the other runs out.
///
/// A solution's freezing point moves to meet its temperature, as that moves to meet it. Half of
/// what either would need alone never overshoots, and a margin on each side lets it come to rest.
pub(super) fn melt_or_freeze(cell: &mut Cell, id: Id) {
    let component = properties(cell, id);
    let is_solid = component.melts_into != NONE;
    let product = select(component.freezes_into, component.melts_into, is_solid);
    if product == NONE {
        return;
    }
    if !is_solid && energy_above(cell, component.melting_point) >= 0 {
        return;
    }
    let water = properties(cell, WATER);
    let is_solution = (id == WATER || id == water.freezes_into) && load(cell, ANTIFREEZE) != 0;
    let mut melting_point = component.melting_point;
    if is_solution {
        melting_point -= freezing_depression(cell) + negate_if(2, is_solid);
    }
    let spare = negate_if(energy_above(cell, melting_point), !is_solid);
    if spare > 0 {
        let mut affordable = div_shift(spare, component.heat_of_fusion, 16);
        if is_solution {
            affordable = (min(affordable, water_from_balance(cell)) + 1) / 2;
        }
        change_phase(cell, id, product, min(amount(cell, id), affordable));
    }
}
