//! Liquids: how water and fat spread, wick and mix. Amounts are depths, in 4 nm.

use super::place::neighbour;
use super::prelude::*;
use super::transport::{advect, face_noise, is_open};

layer! {
    params LiquidParams(units) {
        spreading = diffusion(units.fact("liquid.spreading_mm2_s"), units.cell_mm, 0.2);
        wicking = diffusion(units.fact("liquid.wicking_mm2_s"), units.cell_mm, 0.2);
        mixing = diffusion(units.fact("liquid.mixing_mm2_s"), units.cell_mm, 0.02);
        /// A pool no deeper than this holds its edge.
        pinning_depth = units.depth("liquid.pinning_mm");
        /// What paper soaks up, and the part of that which it does not pass on.
        soaked_depth = units.depth("liquid.soak_mm");
        retained_depth = units.depth("liquid.kept_mm");
        /// With more water than this, a cell counts as wet.
        wet = units.mass("liquid.wet_g_m2");
    }
    streams {
        STREAM_POURING = 5;
    }
}

/// The water that runs from `giver` to `taker`. A pool and the water in the paper each diffuse down
/// their own slope, q = D · Δh, with a tuned D.
fn water_flow(cell: &Cell, giver: Site, taker: Site) -> i32 {
    let params = cell.params;
    let mut flow = 0;
    let pool_drop = load_at(cell, giver, FREE_WATER) - load_at(cell, taker, FREE_WATER);
    if pool_drop != 0 {
        flow += mul_shift(pool_drop, params.liquid.spreading, 28);
    }
    let giver_wick = load_at(cell, giver, WICKING_WATER);
    let taker_wick = load_at(cell, taker, WICKING_WATER);
    if giver_wick != taker_wick && min(giver_wick, taker_wick) != NONE {
        flow += mul_shift(giver_wick - taker_wick, params.liquid.wicking, 28);
    }
    return max(flow, 0);
}

/// Fick's law for what is dissolved: two wet cells swap equal amounts of their solutions.
fn water_exchange(cell: &Cell, giver: Site, taker: Site) -> i32 {
    let params = cell.params;
    let water = properties(cell, WATER);
    let solutes = load_at(cell, giver, MASKS + SOLUTE) | load_at(cell, taker, MASKS + SOLUTE);
    let giver_water = load_at(cell, giver, water.plane);
    let taker_water = load_at(cell, taker, water.plane);
    let in_common = min(giver_water, taker_water);
    let has_solutes = without(solutes, bit(WATER)) != 0;
    let mixable = select(0, max(in_common - params.liquid.wet, 0), has_solutes);
    return mul_shift(mixable, params.liquid.mixing, 28);
}

/// Water carries all that is dissolved in it.
fn pour_solution(cell: &mut Cell, giver: Site, taker: Site, face: i32, inward: i32) {
    if !has(load_at(cell, giver, MASKS + SOLUTE), bit(WATER)) {
        return;
    }
    let given = water_flow(cell, giver, taker) + water_exchange(cell, giver, taker);
    if given == 0 {
        return;
    }
    let water = properties(cell, WATER);
    let share = div_shift(given, load_at(cell, giver, water.plane), 28);
    if share > 0 {
        let noise = face_noise(cell, face, inward, 4, STREAM_POURING);
        for phase in SOLUTE..FAT {
            advect(cell, giver, phase, share, noise);
        }
    }
}

/// Fat floats, and spreads as a pool of water does. It neither wicks nor mixes.
fn pour_fat(cell: &mut Cell, giver: Site, taker: Site, face: i32, inward: i32) {
    let params = cell.params;
    let pool_drop = load_at(cell, giver, FREE_FAT) - load_at(cell, taker, FREE_FAT);
    if pool_drop <= 0 {
        return;
    }
    let given = mul_shift(pool_drop, params.liquid.spreading, 28);
    let share = div_shift(given, load_at(cell, giver, FAT_DEPTH), 28);
    if share > 0 {
        let noise = face_noise(cell, face, inward, 4, STREAM_POURING);
        advect(cell, giver, FAT, share, noise);
    }
}

/// What crosses each of four faces, outward and inward.
pub(super) fn pour_liquids(cell: &mut Cell) {
    for face in 0..4 {
        let other = neighbour(cell, face);
        if !is_on_sheet(cell, other) {
            continue;
        }
        for inward in 0..2 {
            let giver = select(cell.site, other, inward == 1);
            let taker = select(other, cell.site, inward == 1);
            if is_open(cell, giver, taker) {
                pour_solution(cell, giver, taker, face, inward);
                pour_fat(cell, giver, taker, face, inward);
            }
        }
    }
}
