//! Powders: piling, lifting, drifting and settling. Winds are in 1/16 mm/s.

use super::air::{is_solid, place_above, rough_length};
use super::frying::{billow, is_mist};
use super::matter::{add, convert};
use super::numerics::{dither, slow_flux, slow_share};
use super::place::{face_x, face_y, load_beside, neighbour};
use super::prelude::*;
use super::signals::air_above;
use super::transport::{advect, giver_noise, is_open, throw_to};

layer! {
    params DustParams(units) {
        settling = rate(units.fact("dust.falling_per_s"));
        /// Mass in a step for each unit of wind above the threshold, × 2¹⁶.
        lifting = {
            let mass = units.fact("dust.lifting_g_m2_s") * MASS_PER_G_M2 * DT_S;
            fixed(mass / (100.0 * WIND_PER_MM_S), 16)
        };
        /// More fine powder than this wipes trail.
        barrier_mass = units.mass("dust.barrier_g_m2");
        /// Cells crossed in a step for each unit of wind, × 2²⁸.
        drift = share(DT_S / units.cell_mm / WIND_PER_MM_S);
        /// A cell's side as a depth, which is the rise over it at 45°.
        cell_side = whole(units.cell_mm * DEPTH_PER_MM);
        /// A slope × 2¹⁰ for each unit of rise over a cell, × 2¹⁶.
        steepness = fixed(1.0 / (units.cell_mm * DEPTH_PER_MM), 26);
    }
    streams {
        STREAM_SLIDING = 11;
        /// For the eddy and for the rounding.
        STREAM_DRIFT_X[2] = 12;
        STREAM_DRIFT_Y[2] = 14;
        STREAM_LIFTING[IDS] = 576;
        STREAM_SETTLING[IDS] = 832;
    }
}

/// A corner is closed if a wall touches it, so that a diagonal wall holds.
fn touches_wall(cell: &Cell, face: i32) -> bool {
    let level = load_at(cell, site_beside(cell, face_x(face), 0), FLAGS);
    let upright = load_at(cell, site_beside(cell, 0, face_y(face)), FLAGS);
    return has(level | upright, WALL);
}

/// The pile in a cell that touches this one. A wall or the sheet's edge makes no slope, so there it
/// is as high as `beside_it`.
fn pile_beside(cell: &Cell, across: i32, down: i32, beside_it: i32) -> i32 {
    let is_wall = has(load_beside(cell, across, down, FLAGS), WALL);
    let is_there = is_on_sheet(cell, site_beside(cell, across, down)) && !is_wall;
    return select(
        beside_it,
        load_beside(cell, across, down, POWDER_DEPTH),
        is_there,
    );
}

/// The fall at right angles to the way over a face, in as long a way.
fn fall_sideways(cell: &Cell, face: i32) -> i32 {
    let x = face_x(face);
    let y = face_y(face);
    if face > 3 {
        return load_beside(cell, x, 0, POWDER_DEPTH) - load_beside(cell, 0, y, POWDER_DEPTH);
    }
    let own = load(cell, POWDER_DEPTH);
    let other = load_beside(cell, x, y, POWDER_DEPTH);
    let past_own = pile_beside(cell, y, x, own) - pile_beside(cell, -y, -x, own);
    let past_other =
        pile_beside(cell, x + y, y + x, other) - pile_beside(cell, x - y, y - x, other);
    return (past_own + past_other) / 4;
}

fn slope_squared(sheet: &SheetData, fall: i32) -> i32 {
    let params = sheet.params;
    let slope = min(mul_shift(abs(fall), params.dust.steepness, 16), 16384);
    return slope * slope;
}

/// Moves `size` of the giver's powder over a face.
fn slide(cell: &mut Cell, face: i32, inward: i32, size: i32) {
    let giver = select(cell.site, neighbour(cell, face), inward == 1);
    let taker = select(neighbour(cell, face), cell.site, inward == 1);
    let pile = load_at(cell, giver, POWDER_DEPTH);
    let moved = min(size, pile / 10);
    if moved <= 0 || !is_open(cell, giver, taker) {
        return;
    }
    let noise = giver_noise(cell, face, inward, STREAM_SLIDING);
    advect(
        cell,
        giver,
        taker,
        POWDER,
        div_shift(moved, pile, 28),
        noise,
        (face ^ inward) * (PARTS / 8),
    );
}

/// A sandpile: powder slides wherever the slope is steeper than its angle of repose. The slope is
/// the steepest in any direction, and not that toward one of eight neighbours, so heaps are round.
pub(super) fn slide_powders(cell: &mut Cell) {
    for face in 0..8 {
        let other = neighbour(cell, face);
        if !is_on_sheet(cell, other) {
            continue;
        }
        let fall = load(cell, POWDER_DEPTH) - load_at(cell, other, POWDER_DEPTH);
        let repose = select(load_at(cell, other, REPOSE), load(cell, REPOSE), fall > 0);
        // A face that lies nearly along the slope leaves the sliding to the others.
        if abs(fall) <= repose >> 2 {
            continue;
        }
        // A corner is √2 times as far.
        let stable_fall = mul_shift(repose, select(4096, 5793, face > 3), 12);
        let sideways = fall_sideways(cell, face);
        let steepest = slope_squared(cell, fall) + slope_squared(cell, sideways);
        if steepest <= slope_squared(cell, stable_fall) || touches_wall(cell, face) {
            continue;
        }
        // A slide runs a little past the angle, as real ones do, so a pile comes to rest in finite
        // time.
        let holding = div_shift(
            stable_fall - (stable_fall >> 3),
            rough_length(fall, sideways),
            12,
        );
        let moved = mul_shift(fall, max(4096 - holding, 0), 12) / 7;
        for inward in 0..WAYS {
            slide(cell, face, inward, negate_if(moved, inward == 1));
        }
    }
}

/// A wind takes dry, light powder off the top, in proportion to its excess over a threshold.
pub(super) fn lift(cell: &mut Cell, id: Id) {
    let params = cell.params;
    let powder = properties(cell, id);
    if powder.flies_as == NONE {
        return;
    }
    if amount(cell, WATER) + load(cell, FAT_DEPTH) > params.liquid.wet {
        return;
    }
    let speed = rough_length(air_above(cell, WIND_X), air_above(cell, WIND_Y));
    let flux = mul_shift(speed - powder.lifts_at, params.dust.lifting, 8);
    let lifted = slow_flux(cell, flux, STREAM_LIFTING + id);
    convert(cell, id, powder.flies_as, min(lifted, amount(cell, id)));
}

/// The cells that dust goes along one axis in a step: with the wind, and a random part of an eddy.
fn hop(cell: &Cell, wind: i32, eddy: i32, stream: Stream) -> i32 {
    let params = cell.params;
    let gust = mul_shift(eddy, dither(cell, stream) - UNITY / 2, 28);
    return share_of(wind + gust, params.dust.drift, dither(cell, stream + 1));
}

/// Throws what is aloft so many cells. It goes an air cell at a time, and along each axis it stops
/// short of a wall or a lid.
fn blow_away(cell: &mut Cell, id: Id, across: i32, down: i32, is_alight: bool) {
    let side = cell.grid.air_side;
    let mut x = cell.x;
    let mut y = cell.y;
    let mut across_left = across;
    let mut down_left = down;
    while (across_left | down_left) != 0 && is_inside(cell, x, y) {
        let next_x = x + clamp(across_left, -side, side);
        let stops_across = is_solid(cell, place_above(cell, next_x, y));
        across_left = select(across_left - next_x + x, 0, stops_across);
        x = select(next_x, x, stops_across);
        let next_y = y + clamp(down_left, -side, side);
        let stops_down = is_solid(cell, place_above(cell, x, next_y));
        down_left = select(down_left - next_y + y, 0, stops_down);
        y = select(next_y, y, stops_down);
    }
    let thrown = min(amount(cell, id), MAX_THROWN_MASS);
    throw_to(cell, x, y, id, thrown, ROOM_TEMPERATURE, is_alight);
}

/// What is aloft settles at a first-order rate, and the rest goes with the wind. It hops whole
/// cells, so no wind is too fast for it. Burning mist is held up by its own flame.
pub(super) fn drift(cell: &mut Cell, id: Id) {
    let params = cell.params;
    let cloud = properties(cell, id);
    let is_alight = is_mist(cell, id) && has(cell.flags, OPEN_FLAME);
    if is_alight {
        billow(cell, id);
    }
    let settling = select(params.dust.settling, 0, has(cell.flags, FULL) || is_alight);
    let landed = slow_share(cell, amount(cell, id), settling, STREAM_SETTLING + id);
    // It lands at the room's temperature, from which energy counts, so it brings none.
    add(cell, id, -landed);
    add(cell, cloud.lands_as, landed);

    let mass = amount(cell, id);
    let wind_x = air_above(cell, WIND_X);
    let wind_y = air_above(cell, WIND_Y);
    if mass == 0 || (wind_x == 0 && wind_y == 0) {
        return;
    }
    keep_awake(cell, HEAT_AWAKE);
    let eddy = (abs(wind_x) + abs(wind_y)) / 2;
    let across = hop(cell, wind_x, eddy, STREAM_DRIFT_X);
    let down = hop(cell, wind_y, eddy, STREAM_DRIFT_Y);
    blow_away(cell, id, across, down, is_alight);
}
