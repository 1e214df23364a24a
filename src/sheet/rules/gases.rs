//! Smoke, steam and odour: ∂φ/∂t + ∇ · (u φ) = D ∇²φ − φ / τ + source. They have no mass here.
//!
//! In each substep an air cell first says what it gives over each face, and then takes what its
//! neighbours have given, so nothing is made or lost on the way. What fades, rises over a flame or
//! crosses the sheet's edge is booked as having left.

use super::air::{
    by_flames, is_on_level, is_solid, is_windy, place_on, read_air, read_work, write_air,
    write_work,
};
use super::place::{face_x, face_y};
use super::prelude::*;
use super::signals::wake_air;

layer! {
    params GasParams(units) {
        haze_mixing = diffusion(units.fact("air.haze_mixing_mm2_s"), units.air_cell_mm(), 0.2);
        odour_mixing = diffusion(units.fact("air.mixing_mm2_s"), units.air_cell_mm(), 0.2);
        haze_fading = rate(1.0 / units.fact("air.haze_life_s"));
        odour_fading = rate(1.0 / units.fact("air.smell_life_s"));
        /// Out of an air cell that is all in flames.
        rising = rate(units.fact("fire.updraught_per_s"));
    }
    streams {
        STREAM_GAS_FLOW = 31;
        STREAM_GAS_FADING = 32;
    }
}

/// Enough that the fastest wind takes no more from an air cell than it has (Courant's condition).
pub(crate) fn gas_substeps(sheet: &SheetData) -> i32 {
    let params = sheet.params;
    let fastest = read_counter(
        sheet,
        record_address(sheet, FASTEST_WIND_REGION, sheet.number),
    );
    let crossed = mul_shift(fastest, params.wind.travel, 24);
    let needed = min(1 + (crossed + crossed / 4) / AIR_CELL, MAX_GAS_SUBSTEPS);
    return select(1, needed, is_windy(sheet) && fastest > params.wind.calm);
}

fn place_beyond(level: AirLevel, place: i32, face: i32) -> i32 {
    return place + face_x(face) + face_y(face) * level.stride;
}

/// The share of an air cell that the wind takes out over a face in a substep, of `AIR_CELL`.
/// `travel` is the substep's part of that constant.
fn blown_out(sheet: &SheetData, place: i32, face: i32, travel: i32) -> i32 {
    let is_backward = has(face, 1);
    let of_face = select(
        place_beyond(sheet.grid.air, place, face),
        place,
        is_backward,
    );
    let outward = negate_if(
        read_air(sheet, FACE_WIND_X + (face >> 1), of_face),
        is_backward,
    );
    return min(mul_shift(max(outward, 0), travel, 24), 64 * AIR_CELL);
}

/// The rise of a gas from an air cell's middle to a face. It is the mean slope, kept so that no new
/// peak or dip appears (van Leer's monotonised central limiter). Without it, fluxes would blur a
/// curl of smoke away.
fn rise_to_face(sheet: &SheetData, plane: AirPlane, place: i32, face: i32) -> i32 {
    let own = read_air(sheet, plane, place);
    let behind = place_beyond(sheet.grid.air, place, face ^ 1);
    let rise_ahead = read_air(sheet, plane, place_beyond(sheet.grid.air, place, face)) - own;
    let rise_behind = own - read_air(sheet, plane, behind);
    if (rise_ahead < 0) != (rise_behind < 0) || is_solid(sheet, behind) {
        return 0;
    }
    let steepest = min(abs(rise_ahead), abs(rise_behind));
    return clamp((rise_ahead + rise_behind) / 4, -steepest, steepest);
}

/// What an air cell gives of one gas over each face, by wind and by Fick's law.
fn give_gas(sheet: &SheetData, sweep: Sweep, place: i32, gas: i32, substeps: i32) {
    let params = sheet.params;
    let travel = params.wind.travel / substeps;
    let mut blown = 0;
    for face in 0..4 {
        blown += blown_out(sheet, place, face, travel);
    }
    let own = read_air(sheet, SMOKE + gas, place);
    let in_step = select(
        params.gases.haze_mixing,
        params.gases.odour_mixing,
        SMOKE + gas == ODOUR,
    );
    let noise = hash(
        params.seed,
        MAX_GAS_SUBSTEPS * place + sweep.round,
        sheet.now,
        STREAM_GAS_FLOW,
    );
    let mixed = share_of(own, in_step / substeps, noise);
    let mut left = own;
    for face in 0..4 {
        let mut share = blown_out(sheet, place, face, travel);
        if blown > AIR_CELL {
            // The wind is too fast even for the most substeps, and the gas falls behind.
            share = div_shift(share, blown, 16);
        }
        let mut carried = 0;
        if share != 0 {
            let rise = rise_to_face(sheet, SMOKE + gas, place, face);
            let at_face = own + mul_shift(rise, max(AIR_CELL - blown, 0), 16);
            carried = share_of(at_face, share << 12, noise);
        }
        let is_shut = is_solid(sheet, place_beyond(sweep.level, place, face));
        let given = select(min(carried + mixed, left), 0, is_shut);
        write_work(sheet, GAS_GIVEN + 4 * gas + face, place, given);
        left -= given;
    }
}

pub(crate) fn give_gases(sheet: &SheetData, sweep: Sweep, across: i32, down: i32, substeps: i32) {
    let place = place_on(sweep.level, across, down);
    for gas in 0..GASES {
        if read_air(sheet, SMOKE + gas, place) != 0 && !is_solid(sheet, place) {
            give_gas(sheet, sweep, place, gas, substeps);
        } else {
            for face in 0..4 {
                write_work(sheet, GAS_GIVEN + 4 * gas + face, place, 0);
            }
        }
    }
}

/// `low` is an account's low plane.
fn book_gas(sheet: &SheetData, low: AirPlane, place: i32, size: i32) {
    if size != 0 {
        let sum = read_air(sheet, low, place) + size;
        write_air(sheet, low, place, sum & 0xffffff);
        write_air(
            sheet,
            low + 1,
            place,
            (read_air(sheet, low + 1, place) + (sum >> 24)) & SATURATED,
        );
    }
}

/// What fades of a gas in a step, or rises over a flame.
fn faded_gas(sheet: &SheetData, place: i32, gas: i32, size: i32) -> i32 {
    let params = sheet.params;
    let fading = select(
        params.gases.haze_fading,
        params.gases.odour_fading,
        SMOKE + gas == ODOUR,
    );
    let leaving = min(fading + by_flames(sheet, place, params.gases.rising), UNITY);
    return share_of(
        size,
        leaving,
        hash(params.seed, place, sheet.now, STREAM_GAS_FADING),
    );
}

/// A substep's part of what the cells under an air cell give off. What smells goes on smelling;
/// smoke and steam are given once.
fn fresh_gas(sheet: &SheetData, sweep: Sweep, place: i32, gas: i32, substeps: i32) -> i32 {
    let source = read_air(sheet, SMOKE_SOURCE + gas, place);
    if source == 0 {
        return 0;
    }
    if sweep.round == substeps - 1 && SMOKE + gas != ODOUR {
        write_air(sheet, SMOKE_SOURCE + gas, place, 0);
    }
    let in_step = 16 * clamp(source, 0, MAX_GAS) / (sheet.grid.air_side * sheet.grid.air_side);
    let added = (in_step + sweep.round) / substeps;
    book_gas(sheet, GAS_ADDED_LOW, place, added);
    return added;
}

/// What an air cell gives of a gas over the sheet's edge.
fn gas_over_edge(sheet: &SheetData, across: i32, down: i32, gas: i32) -> i32 {
    let place = place_on(sheet.grid.air, across, down);
    let mut lost = 0;
    for face in 0..4 {
        if !is_on_level(sheet.grid.air, across + face_x(face), down + face_y(face)) {
            lost += read_work(sheet, GAS_GIVEN + 4 * gas + face, place);
        }
    }
    return lost;
}

/// Says whether the air cell has had anything to do.
pub(crate) fn take_gases(
    sheet: &SheetData,
    sweep: Sweep,
    across: i32,
    down: i32,
    substeps: i32,
) -> bool {
    let place = place_on(sweep.level, across, down);
    let mut anything = 0;
    for gas in 0..GASES {
        let before = read_air(sheet, SMOKE + gas, place);
        let mut size = before;
        for face in 0..4 {
            let other = place_beyond(sweep.level, place, face);
            size += read_work(sheet, GAS_GIVEN + 4 * gas + (face ^ 1), other);
            size -= read_work(sheet, GAS_GIVEN + 4 * gas + face, place);
        }
        let signs = before | size | read_air(sheet, SMOKE_SOURCE + gas, place);
        if signs == 0 {
            continue;
        }
        anything |= signs;
        let mut faded = 0;
        if sweep.round == 0 {
            faded = faded_gas(sheet, place, gas, size);
        }
        size += fresh_gas(sheet, sweep, place, gas, substeps) - faded;
        let excess = max(size - MAX_GAS, 0);
        book_gas(
            sheet,
            GAS_LEFT_LOW,
            place,
            faded + excess + gas_over_edge(sheet, across, down, gas),
        );
        write_air(sheet, SMOKE + gas, place, size - excess);
    }
    write_air(sheet, FLAMES_BELOW, place, 0);
    if anything != 0 {
        wake_air(sheet, sheet.now + 1, GASES_AWAKE);
    }
    return anything != 0;
}
