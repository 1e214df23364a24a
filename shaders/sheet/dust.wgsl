// Powders: piling, lifting, drifting and settling. Winds are in 1/16 mm/s.

// A corner is closed if a wall touches it, so that a diagonal wall holds.
fn touches_wall(face: i32) -> bool {
    let level = load_at(site_beside(face_x(face), 0), FLAGS);
    let upright = load_at(site_beside(0, face_y(face)), FLAGS);
    return has(level | upright, WALL);
}

// A sandpile: powder slides wherever the slope is steeper than its angle of repose.
fn slide(giver: Site, taker: Site, face: i32, inward: i32) {
    let pile = load_at(giver, POWDER_DEPTH);
    let fall = pile - load_at(taker, POWDER_DEPTH);
    // A corner is √2 times as far.
    let distance = select(4096, 5793, face > 3);
    let stable_fall = mul_shift(load_at(giver, REPOSE), distance, 12);
    if fall <= stable_fall || !is_open(giver, taker) || touches_wall(face) {
        return;
    }
    // A slide runs a little past the angle, as real ones do, so a pile comes to rest in finite
    // time.
    let moved = min((fall - 3 * stable_fall / 4) / 7, pile / 9);
    let noise = face_noise(face, inward, 8, STREAM_SLIDING);
    advect(giver, POWDER, div_shift(moved, pile, 28), noise);
}

// What slides over each of eight faces, outward and inward.
fn slide_powders() {
    for (var face = 0; face < 8; face++) {
        let other = neighbour(face);
        if !is_on_sheet(other) {
            continue;
        }
        for (var inward = 0; inward < 2; inward++) {
            let giver = select(cell.site, other, inward == 1);
            let taker = select(other, cell.site, inward == 1);
            let fall = load_at(giver, POWDER_DEPTH) - load_at(taker, POWDER_DEPTH);
            if fall > load_at(giver, REPOSE) {
                slide(giver, taker, face, inward);
            }
        }
    }
}

fn wind_at_surface(axis: i32) -> i32 {
    return select(air_above(axis), 0, has(cell.flags, UNDER_LID));
}

// A wind takes dry, light powder off the top, in proportion to its excess over a threshold.
fn lift(id: Id) {
    let params = &sheet_params[sheet.number];
    let powder = &properties[row_of(id)];
    if powder.flies_as == NONE {
        return;
    }
    if amount(WATER) + load(FAT_DEPTH) > params.liquid.wet {
        return;
    }
    let along_x = abs(wind_at_surface(WIND_X));
    let along_y = abs(wind_at_surface(WIND_Y));
    // Alpha max plus beta min, which is within 4% of the true speed.
    let speed = (123 * max(along_x, along_y) + 51 * min(along_x, along_y)) >> 7;
    let flux = mul_shift(speed - powder.lifts_at, params.dust.lifting, 8);
    let lifted = slow_flux(flux, STREAM_LIFTING + id);
    convert(id, powder.flies_as, min(lifted, amount(id)));
}

// The cells that dust goes along one axis in a step: with the wind, and a random part of an eddy.
fn hop(wind: i32, eddy: i32, stream: Stream) -> i32 {
    let params = &sheet_params[sheet.number];
    let gust = mul_shift(eddy, dither(stream) - UNITY / 2, 28);
    return share_of(wind + gust, params.dust.drift, dither(stream + 1));
}

// What is aloft settles at a first-order rate, and the rest goes with the wind. It hops whole
// cells, so no wind is too fast for it. Burning mist is held up by its own flame.
fn drift(id: Id) {
    let params = &sheet_params[sheet.number];
    let cloud = &properties[row_of(id)];
    let is_alight = is_mist(id) && has(cell.flags, OPEN_FLAME);
    if is_alight {
        billow(id);
    }
    let settling = select(params.dust.settling, 0, has(cell.flags, FULL) || is_alight);
    let landed = slow_share(amount(id), settling, STREAM_SETTLING + id);
    // It lands at the room's temperature, from which energy counts, so it brings none.
    add(id, -landed);
    add(cloud.lands_as, landed);

    let mass = amount(id);
    let wind_x = wind_at_surface(WIND_X);
    let wind_y = wind_at_surface(WIND_Y);
    if mass == 0 || (wind_x == 0 && wind_y == 0) {
        return;
    }
    keep_awake(HEAT_AWAKE);
    let eddy = (abs(wind_x) + abs(wind_y)) / 2;
    let x = cell.x + hop(wind_x, eddy, STREAM_DRIFT_X);
    let y = cell.y + hop(wind_y, eddy, STREAM_DRIFT_Y);
    let thrown = min(mass, MAX_THROWN_MASS);
    throw_to(x, y, id, thrown, ROOM_TEMPERATURE, is_alight);
}
