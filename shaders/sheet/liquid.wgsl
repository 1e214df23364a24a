// Liquids crossing faces: as pools, by wicking, and by mixing. `pools.rs` has a pool's speed.
// Amounts are depths, in 4 nm. `liquid` is 0 for water with all that is in it, and 1 for fat.

// What is in the paper diffuses down its own slope, so from a pool its front goes as √t, as
// Washburn's law has it. Flows are in 1/32 of a unit, since oil's is slow.
fn wicking_flow(giver: Site, taker: Site, liquid: i32) -> i32 {
    let params = &tables[sheet.number].params;
    let taker_wick = load_at(taker, WICKING_WATER + liquid);
    let fall = load_at(giver, WICKING_WATER + liquid) - taker_wick;
    if fall <= RESTING_WICK || taker_wick == NONE {
        return 0;
    }
    let share = select(params.liquid.wicking, params.liquid.fat_wicking, liquid == 1);
    return mul_shift(fall, share, 23);
}

// Fick's law for what is dissolved: two wet cells swap equal amounts of their solutions, the
// more the warmer they are.
fn mixing_flow(giver: Site, taker: Site) -> i32 {
    let params = &tables[sheet.number].params;
    let water = &tables[sheet.number].properties[WATER];
    let solutes = load_at(giver, MASKS + SOLUTE) | load_at(taker, MASKS + SOLUTE);
    let in_common = min(load_at(giver, water.plane), load_at(taker, water.plane));
    if without(solutes, bit(WATER)) == 0 || in_common <= params.liquid.wet {
        return 0;
    }
    let mean = (load_at(giver, TEMPERATURE) + load_at(taker, TEMPERATURE)) / 2;
    let share = warmed(params.liquid.mixing, params.liquid.mixing_growth, mean);
    return mul_shift(in_common - params.liquid.wet, min(share, UNITY / 8), 23);
}

// Where a face's part of its giver starts, in `PARTS`.
//
// A face cannot see what its giver loses over the opposite one. So each has a part of the giver to
// itself: what it used in the last step, and a quarter of what no face used. `outflows` has the
// running totals of those uses, in seven bits each. A running stream thus gets the room that it
// needs, and the four together never take more than `POURABLE_PARTS`.
fn start_of_part(outflows: i32, face: i32) -> i32 {
    if face == 0 {
        return 0;
    }
    let spare = max(POURABLE_PARTS - ((outflows >> 21) & 127), 0);
    return (shift(outflows, 7 - 7 * face) & 127) + face * (spare >> 2);
}

// The share of the giver's liquid that a flow is.
fn share_poured(giver: Site, flow: i32, liquid: i32) -> i32 {
    if liquid == 1 {
        return div_shift(flow, load_at(giver, FAT_DEPTH), 23);
    }
    let water = &tables[sheet.number].properties[WATER];
    return div_shift(flow, load_at(giver, water.plane) + load_at(giver, FOAM), 23);
}

// Water carries all that is dissolved in it, and its bubbles.
fn carry_solution(giver: Site, taker: Site, share: i32, noise: i32, start: i32) {
    for (var phase = SOLUTE; phase < FAT; phase++) {
        advect(giver, taker, phase, share, noise, start);
    }
    if load_at(giver, FOAM) != 0 {
        let foam = portion(load_at(giver, FOAM), share, noise, start);
        move_across(taker, FOAM, foam);
    }
}

// What crosses a face, outward or `inward`. `speed` is the pool's, that way, and `mixing` is
// the same both ways.
fn pour(face: i32, inward: i32, liquid: i32, speed: i32, mixing: i32) {
    let giver = select(cell.site, neighbour(face), inward == 1);
    let taker = select(neighbour(face), cell.site, inward == 1);
    var flow = wicking_flow(giver, taker, liquid) + mixing;
    if speed > 0 {
        flow += mul_shift(depth_over_sill(face, inward, liquid), speed, 23);
    }
    if flow == 0 || !can_pour(giver, taker) {
        return;
    }
    let outflows = load_at(giver, WATER_OUTFLOWS + liquid);
    let start = start_of_part(outflows, face ^ inward);
    let parts = start_of_part(outflows, (face ^ inward) + 1) - start;
    let share = clamp(share_poured(giver, flow, liquid), 0, parts * (UNITY / PARTS));
    let noise = giver_noise(face, inward, STREAM_POURING);
    if liquid == 0 {
        carry_solution(giver, taker, share, noise, start);
    } else {
        advect(giver, taker, FAT, share, noise, start);
    }
}

// Gives a plane a new value for the next step.
fn remember(plane: Plane, value: i32) {
    if value != load(plane) {
        add_pending(plane, value - load(plane));
        keep_awake(HEAT_AWAKE | MATTER_AWAKE);
    }
}

// What crosses each of four faces. A pool remembers its speeds, the parts that they took, and
// whether it is at an edge.
fn pour_liquid(liquid: i32) {
    let old_outflows = load(WATER_OUTFLOWS + liquid);
    var speeds = 0;
    var outflows = INLAND;
    var used = 0;
    for (var face = 0; face < 4; face++) {
        let other = neighbour(face);
        if is_on_sheet(other) {
            let speed = pool_speed(face, liquid);
            var mixing = 0;
            if liquid == 0 {
                mixing = mixing_flow(cell.site, other);
            }
            for (var inward = 0; inward < WAYS; inward++) {
                pour(face, inward, liquid, negate_if(speed, inward == 1), mixing);
            }
            let parts = start_of_part(old_outflows, face + 1) - start_of_part(old_outflows, face);
            used += clamp((speed + UNITY / PARTS - 1) >> 21, 0, parts);
            if !has(face, 1) {
                speeds += speed / (UNITY / SPEED_OF_A_CELL) * bit(15 * (face >> 1));
            }
            let is_dry = load_at(other, WATER_POOL + liquid) == 0;
            let is_edge = is_dry && !has(load_at(other, FLAGS), WALL);
            outflows = without(outflows, select(0, INLAND, is_edge));
        }
        outflows |= used * bit(7 * face);
    }
    if load(WATER_POOL + liquid) > 0 {
        remember(WATER_SPEEDS + liquid, speeds);
        remember(WATER_OUTFLOWS + liquid, outflows);
    }
}
