//! How fire spreads over paper.
//!
//! The front obeys the eikonal equation |∇t| = 1 / v. In its upwind form, the front arrives when its
//! ways from the nearest burning neighbours, across and down, add by Pythagoras to one cell. That
//! makes it as fast in one direction as in another. In still air v is the speed that Ramli
//! measured, which the paper's grain multiplies, and a wind from ahead.
//!
//! A wind also carries the flame straight downwind, by a rule of its own. Between them the two burn
//! a teardrop. A speed that depended on the front's heading would not: from four neighbours, the
//! flank of a slanting fire looks like its head.

use super::air::rough_length;
use super::numerics::signed_noise;
use super::place::{face_x, face_y, load_beside};
use super::prelude::*;
use super::signals::air_above;

layer! {
    params FrontParams(units) {
        /// Its advance in a step, in 1/65,536 cells.
        speed = fixed((front_mm_s(units) * DT_S / units.cell_mm).min(1.0), 16).max(1);
        /// A flame's own draught hides any wind up to this.
        calm = whole(units.fact("fire.calm_mm_s") * WIND_PER_MM_S);
        /// For each unit of wind beyond that, its pace × 2⁸ gains or loses this, × 2¹⁶.
        downwind = fixed(1.0 / (units.fact("fire.downwind_mm_s") * WIND_PER_MM_S), 24);
        upwind = fixed(units.fact("fire.upwind_share") / (1000.0 * WIND_PER_MM_S), 24);
        /// The most by which the grain changes its pace, × 2⁸, and the grain's size in cells.
        raggedness = fixed(units.fact("fire.ragged_share"), 8);
        grain = whole(units.fact("fire.grain_mm") / units.cell_mm).max(1);
    }
    streams {
        STREAM_GRAIN = 36;
    }
}

/// Paper's fibres lie in clumps, so it burns faster in some patches than in others. This is value
/// noise: a random pace at each corner of a coarse grid, and straight lines between. × 2⁸.
fn pace_of_grain(cell: &Cell) -> i32 {
    let params = cell.params;
    let side = params.front.grain;
    let column = cell.x / side;
    let row = cell.y / side;
    let mut sum = 0;
    for corner in 0..4 {
        let right = corner & 1;
        let below = corner >> 1;
        let weight_x = abs((column + 1 - right) * side - cell.x);
        let weight_y = abs((row + 1 - below) * side - cell.y);
        let noise = hash(
            params.seed,
            column + right + 8192 * (row + below),
            0,
            STREAM_GRAIN,
        );
        sum += weight_x * weight_y * signed_noise(params.front.raggedness, noise);
    }
    return 256 + sum / (side * side);
}

/// A wind from ahead blows a flame's heat away. The front heads along `way_x` and `way_y`. × 2⁸.
fn pace_against_wind(cell: &Cell, way_x: i32, way_y: i32) -> i32 {
    let params = cell.params;
    let along_x = mul_shift(air_above(cell, WIND_X), way_x, 8);
    let along_y = mul_shift(air_above(cell, WIND_Y), way_y, 8);
    let ahead = -div_shift(along_x + along_y, rough_length(way_x, way_y), 8);
    let held_back = mul_shift(max(ahead - params.front.calm, 0), params.front.upwind, 16);
    return 256 - min(held_back, 96);
}

/// How far the front has gone from a neighbour, in 1/4,096 cells and as in still air; 0 if that is
/// not alight. It is reckoned to the middle of the next step, so that rounding to steps is even.
fn gone_from(cell: &Cell, face: i32) -> i32 {
    let params = cell.params;
    let is_alight = has(
        load_beside(cell, face_x(face), face_y(face), FLAGS),
        PAPER_ALIGHT,
    );
    let front = load_beside(cell, face_x(face), face_y(face), FRONT);
    return select(0, (front + 3 * params.front.speed / 2) >> 4, is_alight);
}

/// A wind lays the flame over fresh paper. It comes from the neighbour upwind: the one across a
/// face, or in some columns or rows the one across a corner, as Bresenham's line does.
fn has_wind_brought_flame(cell: &Cell) -> bool {
    let params = cell.params;
    let wind_x = air_above(cell, WIND_X);
    let wind_y = air_above(cell, WIND_Y);
    let speed = rough_length(wind_x, wind_y);
    if speed <= params.front.calm {
        return false;
    }
    let is_across = abs(wind_x) >= abs(wind_y);
    let major = max(abs(wind_x), abs(wind_y));
    // Steps of the golden ratio, 158 of 256, spread the corners evenly for any slant.
    let turn = (158 * select(cell.y, cell.x, is_across)) & 255;
    let is_by_corner = turn < div_shift(min(abs(wind_x), abs(wind_y)), major, 8);
    let from_x = select(0, negate_if(1, wind_x > 0), is_across || is_by_corner);
    let from_y = select(0, negate_if(1, wind_y > 0), !is_across || is_by_corner);
    let mut upwind = 0;
    for face in 0..8 {
        let is_upwind = from_x == face_x(face) && from_y == face_y(face);
        upwind |= select(0, bit(face), is_upwind);
    }
    // Only the face whose bit is set. A compiler would read all eight at once, into registers.
    let mut gone = 0;
    for face in components(upwind, 0) {
        gone = gone_from(cell, face);
    }
    let hurried = mul_shift(speed - params.front.calm, params.front.downwind, 16);
    let pace = mul_shift(pace_of_grain(cell), 256 + min(hurried, 1 << 16), 8);
    return mul_shift(gone, mul_shift(pace, div_shift(major, speed, 8), 8), 8) >= 4096;
}

/// The ways are in 1/4,096 cells, as they would be in still air.
fn has_front_arrived(cell: &Cell, way_x: i32, way_y: i32) -> bool {
    if (way_x | way_y) == 0 {
        return false;
    }
    // Any slower, and the burning cell would go out first.
    let pace = max(
        (pace_of_grain(cell) * pace_against_wind(cell, way_x, way_y)) >> 8,
        100,
    );
    let across = min(mul_shift(abs(way_x), pace, 8), 4096);
    let down = min(mul_shift(abs(way_y), pace, 8), 4096);
    return across * across + down * down >= 4096 * 4096;
}

/// Notes the flames around a cell, and whether the paper's front has reached it.
pub(super) fn watch_flames(cell: &mut Cell) {
    let mut around = 0;
    for face in 0..4 {
        around |= load_beside(cell, face_x(face), face_y(face), FLAGS);
    }
    if has(around, FLAMES) {
        let mut way_x = 0;
        let mut way_y = 0;
        for face in 0..4 {
            let gone = gone_from(cell, face);
            if face < 2 {
                way_x = select(way_x, -face_x(face) * gone, gone > abs(way_x));
            } else {
                way_y = select(way_y, -face_y(face) * gone, gone > abs(way_y));
            }
        }
        let has_crept = has_front_arrived(cell, way_x, way_y);
        let is_blown = has_wind_brought_flame(cell);
        let arrives = select(0, FRONT_ARRIVES, has_crept || is_blown);
        let by_open_flame = select(0, BY_OPEN_FLAME, has(around, OPEN_FLAME));
        or_pending(cell, FLAGS, BY_ANY_FLAME | arrives | by_open_flame);
    }
}
