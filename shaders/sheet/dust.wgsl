// Powders: piling, lifting, drifting and settling. Winds are in 1/16 mm/s.

// A corner is closed if a wall touches it, so that a diagonal wall holds.
fn touches_wall(face: i32) -> bool {
    let level = load_at(site_beside(face_x(face), 0), FLAGS);
    let upright = load_at(site_beside(0, face_y(face)), FLAGS);
    return has(level | upright, WALL);
}

// The pile in a cell that touches this one. A wall or the sheet's edge makes no slope, so there it
// is as high as `beside_it`.
fn pile_beside(across: i32, down: i32, beside_it: i32) -> i32 {
    let is_wall = has(load_beside(across, down, FLAGS), WALL);
    let is_there = is_on_sheet(site_beside(across, down)) && !is_wall;
    return select(beside_it, load_beside(across, down, POWDER_DEPTH), is_there);
}

// The fall at right angles to the way over a face, in as long a way.
fn fall_sideways(face: i32) -> i32 {
    let x = face_x(face);
    let y = face_y(face);
    if face > 3 {
        return load_beside(x, 0, POWDER_DEPTH) - load_beside(0, y, POWDER_DEPTH);
    }
    let own = load(POWDER_DEPTH);
    let other = load_beside(x, y, POWDER_DEPTH);
    let past_own = pile_beside(y, x, own) - pile_beside(-y, -x, own);
    let past_other =
        pile_beside(x + y, y + x, other) - pile_beside(x - y, y - x, other);
    return (past_own + past_other) / 4;
}

fn slope_squared(fall: i32) -> i32 {
    let params = &tables[sheet.number].params;
    let slope = min(mul_shift(abs(fall), params.dust.steepness, 16), 16384);
    return slope * slope;
}

// Moves `size` of the giver's powder over a face.
fn slide(face: i32, inward: i32, size: i32) {
    let giver = select(cell.site, neighbour(face), inward == 1);
    let taker = select(neighbour(face), cell.site, inward == 1);
    let pile = load_at(giver, POWDER_DEPTH);
    let moved = min(size, pile / 10);
    if moved <= 0 || !is_open(giver, taker) {
        return;
    }
    let noise = giver_noise(face, inward, STREAM_SLIDING);
    advect(giver, taker, POWDER, div_shift(moved, pile, 28), noise, (face ^ inward) * (PARTS / 8));
}

// A sandpile: powder slides wherever the slope is steeper than its angle of repose. The slope is
// the steepest in any direction, and not that toward one of eight neighbours, so heaps are round.
fn slide_powders() {
    for (var face = 0; face < 8; face++) {
        let other = neighbour(face);
        if !is_on_sheet(other) {
            continue;
        }
        let fall = load(POWDER_DEPTH) - load_at(other, POWDER_DEPTH);
        let repose = select(load_at(other, REPOSE), load(REPOSE), fall > 0);
        // A face that lies nearly along the slope leaves the sliding to the others.
        if abs(fall) <= repose >> 2 {
            continue;
        }
        // A corner is √2 times as far.
        let stable_fall = mul_shift(repose, select(4096, 5793, face > 3), 12);
        let sideways = fall_sideways(face);
        let steepest = slope_squared(fall) + slope_squared(sideways);
        if steepest <= slope_squared(stable_fall) || touches_wall(face) {
            continue;
        }
        // A slide runs a little past the angle, as real ones do, so a pile comes to rest in finite
        // time.
        let holding = div_shift(stable_fall - (stable_fall >> 3), rough_length(fall, sideways), 12);
        let moved = mul_shift(fall, max(4096 - holding, 0), 12) / 7;
        for (var inward = 0; inward < WAYS; inward++) {
            slide(face, inward, negate_if(moved, inward == 1));
        }
    }
}

// A wind takes dry, light powder off the top, in proportion to its excess over a threshold.
fn lift(id: Id) {
    let params = &tables[sheet.number].params;
    let powder = &tables[sheet.number].properties[id];
    if powder.flies_as == NONE {
        return;
    }
    if amount(WATER) + load(FAT_DEPTH) > params.liquid.wet {
        return;
    }
    let speed = rough_length(air_above(WIND_X), air_above(WIND_Y));
    let flux = mul_shift(speed - powder.lifts_at, params.dust.lifting, 8);
    let lifted = slow_flux(flux, STREAM_LIFTING + id);
    convert(id, powder.flies_as, min(lifted, amount(id)));
}

// The cells that dust goes along one axis in a step: with the wind, and a random part of an eddy.
fn hop(wind: i32, eddy: i32, stream: Stream) -> i32 {
    let params = &tables[sheet.number].params;
    let gust = mul_shift(eddy, dither(stream) - UNITY / 2, 28);
    return share_of(wind + gust, params.dust.drift, dither(stream + 1));
}

// Throws what is aloft so many cells. It goes an air cell at a time, and along each axis it stops
// short of a wall or a lid.
fn blow_away(id: Id, across: i32, down: i32, is_alight: bool) {
    let side = grid.air_side;
    var x = cell.x;
    var y = cell.y;
    var across_left = across;
    var down_left = down;
    while (across_left | down_left) != 0 && is_inside(x, y) {
        let next_x = x + clamp(across_left, -side, side);
        let stops_across = is_solid(place_above(next_x, y));
        across_left = select(across_left - next_x + x, 0, stops_across);
        x = select(next_x, x, stops_across);
        let next_y = y + clamp(down_left, -side, side);
        let stops_down = is_solid(place_above(x, next_y));
        down_left = select(down_left - next_y + y, 0, stops_down);
        y = select(next_y, y, stops_down);
    }
    let thrown = min(amount(id), MAX_THROWN_MASS);
    throw_to(x, y, id, thrown, ROOM_TEMPERATURE, is_alight);
}

// What is aloft settles at a first-order rate, and the rest goes with the wind. It hops whole
// cells, so no wind is too fast for it. Burning mist is held up by its own flame.
fn drift(id: Id) {
    let params = &tables[sheet.number].params;
    let cloud = &tables[sheet.number].properties[id];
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
    let wind_x = air_above(WIND_X);
    let wind_y = air_above(WIND_Y);
    if mass == 0 || (wind_x == 0 && wind_y == 0) {
        return;
    }
    keep_awake(HEAT_AWAKE);
    let eddy = (abs(wind_x) + abs(wind_y)) / 2;
    let across = hop(wind_x, eddy, STREAM_DRIFT_X);
    let down = hop(wind_y, eddy, STREAM_DRIFT_Y);
    blow_away(id, across, down, is_alight);
}
