//! Powders: piling, lifting, drifting and settling. Winds are in 1/16 mm/s.

use super::frying::{billow, is_mist};
use super::matter::{add, convert};
use super::numerics::{dither, slow_flux, slow_share};
use super::place::{face_x, face_y, neighbour};
use super::prelude::*;
use super::signals::air_above;
use super::transport::{advect, face_noise, is_open, throw_to};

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

/// A sandpile: powder slides wherever the slope is steeper than its angle of repose.
fn slide(cell: &mut Cell, giver: Site, taker: Site, face: i32, inward: i32) {
    let pile = load_at(cell, giver, POWDER_DEPTH);
    let fall = pile - load_at(cell, taker, POWDER_DEPTH);
    // A corner is √2 times as far.
    let distance = select(4096, 5793, face > 3);
    let stable_fall = mul_shift(load_at(cell, giver, REPOSE), distance, 12);
    if fall <= stable_fall || !is_open(cell, giver, taker) || touches_wall(cell, face) {
        return;
    }
    // A slide runs a little past the angle, as real ones do, so a pile comes to rest in finite
    // time.
    let moved = min((fall - 3 * stable_fall / 4) / 7, pile / 9);
    let noise = face_noise(cell, face, inward, 8, STREAM_SLIDING);
    advect(cell, giver, POWDER, div_shift(moved, pile, 28), noise);
}

/// What slides over each of eight faces, outward and inward.
pub(super) fn slide_powders(cell: &mut Cell) {
    for face in 0..8 {
        let other = neighbour(cell, face);
        if !is_on_sheet(cell, other) {
            continue;
        }
        for inward in 0..2 {
            let giver = select(cell.site, other, inward == 1);
            let taker = select(other, cell.site, inward == 1);
            let fall = load_at(cell, giver, POWDER_DEPTH) - load_at(cell, taker, POWDER_DEPTH);
            if fall > load_at(cell, giver, REPOSE) {
                slide(cell, giver, taker, face, inward);
            }
        }
    }
}

fn wind_at_surface(cell: &Cell, axis: i32) -> i32 {
    return select(air_above(cell, axis), 0, has(cell.flags, UNDER_LID));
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
    let along_x = abs(wind_at_surface(cell, WIND_X));
    let along_y = abs(wind_at_surface(cell, WIND_Y));
    // Alpha max plus beta min, which is within 4% of the true speed.
    let speed = (123 * max(along_x, along_y) + 51 * min(along_x, along_y)) >> 7;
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
    let wind_x = wind_at_surface(cell, WIND_X);
    let wind_y = wind_at_surface(cell, WIND_Y);
    if mass == 0 || (wind_x == 0 && wind_y == 0) {
        return;
    }
    keep_awake(cell, HEAT_AWAKE);
    let eddy = (abs(wind_x) + abs(wind_y)) / 2;
    let x = cell.x + hop(cell, wind_x, eddy, STREAM_DRIFT_X);
    let y = cell.y + hop(cell, wind_y, eddy, STREAM_DRIFT_Y);
    let thrown = min(mass, MAX_THROWN_MASS);
    throw_to(cell, x, y, id, thrown, ROOM_TEMPERATURE, is_alight);
}
