// Liquids: how water and fat spread, wick and mix. Amounts are depths, in 4 nm.

// The water that runs from `giver` to `taker`. A pool and the water in the paper each diffuse down
// their own slope, q = D · Δh, with a tuned D.
fn water_flow(giver: Site, taker: Site) -> i32 {
    let params = &sheet_params[sheet.number];
    var flow = 0;
    let pool_drop = load_at(giver, FREE_WATER) - load_at(taker, FREE_WATER);
    if pool_drop != 0 {
        flow += mul_shift(pool_drop, params.liquid.spreading, 28);
    }
    let giver_wick = load_at(giver, WICKING_WATER);
    let taker_wick = load_at(taker, WICKING_WATER);
    if giver_wick != taker_wick && min(giver_wick, taker_wick) != NONE {
        flow += mul_shift(giver_wick - taker_wick, params.liquid.wicking, 28);
    }
    return max(flow, 0);
}

// Fick's law for what is dissolved: two wet cells swap equal amounts of their solutions.
fn water_exchange(giver: Site, taker: Site) -> i32 {
    let params = &sheet_params[sheet.number];
    let water = &properties[row_of(WATER)];
    let solutes = load_at(giver, MASKS + SOLUTE) | load_at(taker, MASKS + SOLUTE);
    let giver_water = load_at(giver, water.plane);
    let taker_water = load_at(taker, water.plane);
    let in_common = min(giver_water, taker_water);
    let has_solutes = without(solutes, bit(WATER)) != 0;
    let mixable = select(0, max(in_common - params.liquid.wet, 0), has_solutes);
    return mul_shift(mixable, params.liquid.mixing, 28);
}

// Water carries all that is dissolved in it.
fn pour_solution(giver: Site, taker: Site, face: i32, inward: i32) {
    if !has(load_at(giver, MASKS + SOLUTE), bit(WATER)) {
        return;
    }
    let given = water_flow(giver, taker) + water_exchange(giver, taker);
    if given == 0 {
        return;
    }
    let water = &properties[row_of(WATER)];
    let share = div_shift(given, load_at(giver, water.plane), 28);
    if share > 0 {
        let noise = face_noise(face, inward, 4, STREAM_POURING);
        for (var phase = SOLUTE; phase < FAT; phase++) {
            advect(giver, phase, share, noise);
        }
    }
}

// Fat floats, and spreads as a pool of water does. It neither wicks nor mixes.
fn pour_fat(giver: Site, taker: Site, face: i32, inward: i32) {
    let params = &sheet_params[sheet.number];
    let pool_drop = load_at(giver, FREE_FAT) - load_at(taker, FREE_FAT);
    if pool_drop <= 0 {
        return;
    }
    let given = mul_shift(pool_drop, params.liquid.spreading, 28);
    let share = div_shift(given, load_at(giver, FAT_DEPTH), 28);
    if share > 0 {
        let noise = face_noise(face, inward, 4, STREAM_POURING);
        advect(giver, FAT, share, noise);
    }
}

// What crosses each of four faces, outward and inward.
fn pour_liquids() {
    for (var face = 0; face < 4; face++) {
        let other = neighbour(face);
        if !is_on_sheet(other) {
            continue;
        }
        for (var inward = 0; inward < 2; inward++) {
            let giver = select(cell.site, other, inward == 1);
            let taker = select(other, cell.site, inward == 1);
            if is_open(giver, taker) {
                pour_solution(giver, taker, face, inward);
                pour_fat(giver, taker, face, inward);
            }
        }
    }
}
