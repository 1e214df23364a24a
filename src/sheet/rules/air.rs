//! The air, on a coarse grid: wind that carries itself, and smoke, steam and odour, which have no
//! mass. It has no pressure. Winds are in 1/16 mm/s.

use super::place::{air_address, air_word, face_x, face_y};
use super::prelude::*;
use super::signals::{wake_air, wake_tile};

layer! {
    params AirParams(units) {
        /// Air cells × 2⁸ crossed in a step for each unit of wind, × 2¹⁶.
        drift = fixed(256.0 * DT_S / units.air_cell_mm() / WIND_PER_MM_S, 16);
        mixing = diffusion(units.fact("air.mixing_mm2_s"), units.air_cell_mm(), 0.2);
        wind_fading = rate(1.0 / units.fact("air.wind_life_s"));
        haze_fading = rate(1.0 / units.fact("air.haze_life_s"));
        odour_fading = rate(1.0 / units.fact("air.smell_life_s"));
    }
    streams {}
}

/// A field at the step's start. Past the sheet's edge the air is still and clean.
#[inline(always)]
fn air_value(sheet: &SheetData, across: i32, down: i32, field: i32) -> i32 {
    if across < 0 || down < 0 || across >= sheet.grid.air_across || down >= sheet.grid.air_down {
        return 0;
    }
    let address = air_address(sheet, across, down);
    return read_counter(sheet, address + air_word(sheet.now, field));
}

/// The sum over four neighbours.
#[inline(always)]
fn air_around(sheet: &SheetData, across: i32, down: i32, field: i32) -> i32 {
    let mut sum = 0;
    for face in 0..4 {
        sum += air_value(sheet, across + face_x(face), down + face_y(face), field);
    }
    return sum;
}

/// Bilinear interpolation. x and y are in 1/256 air cells.
#[inline(always)]
pub(super) fn air_between(sheet: &SheetData, x: i32, y: i32, field: i32) -> i32 {
    let mut sum = 0;
    for corner in 0..4 {
        let right = corner & 1;
        let below = corner >> 1;
        let weight = abs(256 * (1 - right) - (x & 255)) * abs(256 * (1 - below) - (y & 255));
        let value = air_value(sheet, (x >> 8) + right, (y >> 8) + below, field);
        sum += mul_shift(value, weight, 16);
    }
    return sum;
}

/// How far the air goes along an axis in a step, in 1/256 air cells. The neighbours' wind counts
/// for half, so that a jet pushes on into still air.
#[inline(always)]
fn air_travel(sheet: &SheetData, across: i32, down: i32, axis: i32) -> i32 {
    let params = sheet.params;
    let own = air_value(sheet, across, down, axis);
    let around = air_around(sheet, across, down, axis);
    return mul_shift(4 * own + around, params.air.drift, 19);
}

#[inline(always)]
fn air_fading(sheet: &SheetData, field: i32) -> i32 {
    let params = sheet.params;
    let is_odour = field == ODOUR;
    let of_gas = select(params.air.haze_fading, params.air.odour_fading, is_odour);
    return select(of_gas, params.air.wind_fading, field < SMOKE);
}

/// Wind may lift what lies asleep under it.
fn wake_dust_under(sheet: &SheetData, across: i32, down: i32) {
    let side = sheet.grid.air_side;
    let end_column = (min(across * side + side, sheet.grid.width) + 15) >> 4;
    let end_row = (min(down * side + side, sheet.grid.height) + 15) >> 4;
    for row in (down * side) >> 4..end_row {
        for column in (across * side) >> 4..end_column {
            let tile = tile_at(sheet, column * TILE_SIDE, row * TILE_SIDE);
            let is_dusty = read_counter(sheet, record_address(sheet, DUSTY_REGION, tile)) != 0;
            wake_tile(sheet, tile, select(0, HEAT_AWAKE, is_dusty));
        }
    }
}

/// One air cell's step of ∂φ/∂t + u · ∇φ = D ∇²φ − φ / τ + source, for each field. Advection is
/// semi-Lagrangian: the cell looks upwind for what will reach it, so no wind needs substeps. Says
/// whether anything is in it.
pub(crate) fn blow(sheet: &SheetData, across: i32, down: i32) -> bool {
    let params = sheet.params;
    let air = air_address(sheet, across, down);
    let travel_x = air_travel(sheet, across, down, WIND_X);
    let travel_y = air_travel(sheet, across, down, WIND_Y);
    let mut anything = 0;
    for field in 0..AIR_FIELDS {
        let before = read_counter(sheet, air + air_word(sheet.now, field));
        let mut advected = before;
        if travel_x != 0 || travel_y != 0 {
            advected = air_between(sheet, 256 * across - travel_x, 256 * down - travel_y, field);
        }
        let laplacian = air_around(sheet, across, down, field) - 4 * advected;
        let mixed = advected + mul_shift(laplacian, params.air.mixing, 28);
        // Rounded up, so that the air comes to rest.
        let mut after = mixed - share_of(mixed, air_fading(sheet, field), UNITY - 1);
        let source = read_counter(sheet, air + AIR_SOURCES + field);
        if source != 0 {
            let cells_under = sheet.grid.air_side * sheet.grid.air_side;
            after = min(after + 16 * source / cells_under, 1 << 24);
        }
        write_counter(sheet, air + air_word(sheet.now + 1, field), after);
        // What smells goes on smelling; smoke and steam are given once.
        let lasting = select(0, source, field == ODOUR);
        write_counter(sheet, air + AIR_SOURCES + field, lasting);
        anything |= before | after | source;
        if field < SMOKE && (before | after) != 0 {
            wake_dust_under(sheet, across, down);
        }
    }
    if anything != 0 {
        wake_air(sheet, sheet.now + 1);
    }
    return anything != 0;
}
