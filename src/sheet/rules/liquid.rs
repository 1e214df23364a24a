//! Liquids crossing faces: as pools, by wicking, and by mixing. `pools.rs` has a pool's speed.
//! Amounts are depths, in 4 nm. `liquid` is 0 for water with all that is in it, and 1 for fat.

use super::numerics::warmed;
use super::place::neighbour;
use super::pools::{can_pour, depth_over_sill, pool_speed};
use super::prelude::*;
use super::transport::{advect, giver_noise, portion};

layer! {
    params LiquidParams(units) {
        wicking = diffusion(units.fact("liquid.wicking_mm2_s"), units.cell_mm, 0.2);
        fat_wicking = diffusion(units.fact("fat.wicking_mm2_s"), units.cell_mm, 0.2);
        mixing = diffusion(units.fact("liquid.mixing_mm2_s"), units.cell_mm, 0.02);
        mixing_growth = units.growth("liquid.mixing_doubling_k");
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

/// What is in the paper diffuses down its own slope, so from a pool its front goes as √t, as
/// Washburn's law has it. Flows are in 1/32 of a unit, since oil's is slow.
fn wicking_flow(cell: &Cell, giver: Site, taker: Site, liquid: i32) -> i32 {
    let params = cell.params;
    let taker_wick = load_at(cell, taker, WICKING_WATER + liquid);
    let fall = load_at(cell, giver, WICKING_WATER + liquid) - taker_wick;
    if fall <= RESTING_WICK || taker_wick == NONE {
        return 0;
    }
    let share = select(
        params.liquid.wicking,
        params.liquid.fat_wicking,
        liquid == 1,
    );
    return mul_shift(fall, share, 23);
}

/// Fick's law for what is dissolved: two wet cells swap equal amounts of their solutions, the
/// more the warmer they are.
fn mixing_flow(cell: &Cell, giver: Site, taker: Site) -> i32 {
    let params = cell.params;
    let water = properties(cell, WATER);
    let solutes = load_at(cell, giver, MASKS + SOLUTE) | load_at(cell, taker, MASKS + SOLUTE);
    let in_common = min(
        load_at(cell, giver, water.plane),
        load_at(cell, taker, water.plane),
    );
    if without(solutes, bit(WATER)) == 0 || in_common <= params.liquid.wet {
        return 0;
    }
    let mean = (load_at(cell, giver, TEMPERATURE) + load_at(cell, taker, TEMPERATURE)) / 2;
    let share = warmed(
        cell,
        params.liquid.mixing,
        params.liquid.mixing_growth,
        mean,
    );
    return mul_shift(in_common - params.liquid.wet, min(share, UNITY / 8), 23);
}

/// Where a face's part of its giver starts, in `PARTS`.
///
/// A face cannot see what its giver loses over the opposite one. So each has a part of the giver to
/// itself: what it used in the last step, and a quarter of what no face used. `outflows` has the
/// running totals of those uses, in seven bits each. A running stream thus gets the room that it
/// needs, and the four together never take more than `POURABLE_PARTS`.
fn start_of_part(outflows: i32, face: i32) -> i32 {
    if face == 0 {
        return 0;
    }
    let spare = max(POURABLE_PARTS - ((outflows >> 21) & 127), 0);
    return (shift(outflows, 7 - 7 * face) & 127) + face * (spare >> 2);
}

/// The share of the giver's liquid that a flow is.
fn share_poured(cell: &Cell, giver: Site, flow: i32, liquid: i32) -> i32 {
    if liquid == 1 {
        return div_shift(flow, load_at(cell, giver, FAT_DEPTH), 23);
    }
    let water = properties(cell, WATER);
    return div_shift(
        flow,
        load_at(cell, giver, water.plane) + load_at(cell, giver, FOAM),
        23,
    );
}

/// Water carries all that is dissolved in it, and its bubbles.
fn carry_solution(cell: &mut Cell, giver: Site, taker: Site, share: i32, noise: i32, start: i32) {
    for phase in SOLUTE..FAT {
        advect(cell, giver, taker, phase, share, noise, start);
    }
    if load_at(cell, giver, FOAM) != 0 {
        let foam = portion(load_at(cell, giver, FOAM), share, noise, start);
        move_across(cell, taker, FOAM, foam);
    }
}

/// What crosses a face, outward or `inward`. `speed` is the pool's, that way, and `mixing` is
/// the same both ways.
fn pour(cell: &mut Cell, face: i32, inward: i32, liquid: i32, speed: i32, mixing: i32) {
    let giver = select(cell.site, neighbour(cell, face), inward == 1);
    let taker = select(neighbour(cell, face), cell.site, inward == 1);
    let mut flow = wicking_flow(cell, giver, taker, liquid) + mixing;
    if speed > 0 {
        flow += mul_shift(depth_over_sill(cell, face, inward, liquid), speed, 23);
    }
    if flow == 0 || !can_pour(cell, giver, taker) {
        return;
    }
    let outflows = load_at(cell, giver, WATER_OUTFLOWS + liquid);
    let start = start_of_part(outflows, face ^ inward);
    let parts = start_of_part(outflows, (face ^ inward) + 1) - start;
    let share = clamp(
        share_poured(cell, giver, flow, liquid),
        0,
        parts * (UNITY / PARTS),
    );
    let noise = giver_noise(cell, face, inward, STREAM_POURING);
    if liquid == 0 {
        carry_solution(cell, giver, taker, share, noise, start);
    } else {
        advect(cell, giver, taker, FAT, share, noise, start);
    }
}

/// Gives a plane a new value for the next step.
fn remember(cell: &mut Cell, plane: Plane, value: i32) {
    if value != load(cell, plane) {
        add_pending(cell, plane, value - load(cell, plane));
        keep_awake(cell, HEAT_AWAKE | MATTER_AWAKE);
    }
}

/// What crosses each of four faces. A pool remembers its speeds, the parts that they took, and
/// whether it is at an edge.
pub(super) fn pour_liquid(cell: &mut Cell, liquid: i32) {
    let old_outflows = load(cell, WATER_OUTFLOWS + liquid);
    let mut speeds = 0;
    let mut outflows = INLAND;
    let mut used = 0;
    for face in 0..4 {
        let other = neighbour(cell, face);
        if is_on_sheet(cell, other) {
            let speed = pool_speed(cell, face, liquid);
            let mut mixing = 0;
            if liquid == 0 {
                mixing = mixing_flow(cell, cell.site, other);
            }
            for inward in 0..WAYS {
                pour(
                    cell,
                    face,
                    inward,
                    liquid,
                    negate_if(speed, inward == 1),
                    mixing,
                );
            }
            let parts = start_of_part(old_outflows, face + 1) - start_of_part(old_outflows, face);
            used += clamp((speed + UNITY / PARTS - 1) >> 21, 0, parts);
            if !has(face, 1) {
                speeds += speed / (UNITY / SPEED_OF_A_CELL) * bit(15 * (face >> 1));
            }
            let is_dry = load_at(cell, other, WATER_POOL + liquid) == 0;
            let is_edge = is_dry && !has(load_at(cell, other, FLAGS), WALL);
            outflows = without(outflows, select(0, INLAND, is_edge));
        }
        outflows |= used * bit(7 * face);
    }
    if load(cell, WATER_POOL + liquid) > 0 {
        remember(cell, WATER_SPEEDS + liquid, speeds);
        remember(cell, WATER_OUTFLOWS + liquid, outflows);
    }
}
