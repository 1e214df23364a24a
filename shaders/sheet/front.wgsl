// How fire spreads over paper.
//
// The front obeys the eikonal equation |∇t| = 1 / v. In its upwind form, the front arrives when its
// ways from the nearest burning neighbours, across and down, add by Pythagoras to one cell. That
// makes it as fast in one direction as in another. In still air v is the speed that Ramli
// measured; wind and the paper's grain each multiply it.

// Paper's fibres lie in clumps, so it burns faster in some patches than in others. This is value
// noise: a random pace at each corner of a coarse grid, and straight lines between. × 2⁸.
fn pace_of_grain() -> i32 {
    let params = &sheet_params[sheet.number];
    let side = params.front.grain;
    let column = cell.x / side;
    let row = cell.y / side;
    var sum = 0;
    for (var corner = 0; corner < 4; corner++) {
        let right = corner & 1;
        let below = corner >> 1;
        let weight_x = abs((column + 1 - right) * side - cell.x);
        let weight_y = abs((row + 1 - below) * side - cell.y);
        let noise = hash(params.seed, column + right + 8192 * (row + below), 0, STREAM_GRAIN);
        sum += weight_x * weight_y * signed_noise(params.front.raggedness, noise);
    }
    return 256 + sum / (side * side);
}

// A wind from behind lays the flame over fresh paper, and one from ahead blows its heat away. The
// front heads along `way_x` and `way_y`. × 2⁸.
fn pace_in_wind(way_x: i32, way_y: i32) -> i32 {
    let params = &sheet_params[sheet.number];
    let along_x = mul_shift(air_above(WIND_X), way_x, 8);
    let along_y = mul_shift(air_above(WIND_Y), way_y, 8);
    let behind = div_shift(along_x + along_y, rough_length(way_x, way_y), 8);
    let hurried = mul_shift(max(behind - params.front.calm, 0), params.front.downwind, 16);
    let held_back = mul_shift(max(-behind - params.front.calm, 0), params.front.upwind, 16);
    return 256 + min(hurried, 1 << 16) - min(held_back, 96);
}

// The ways are in 1/4,096 cells, as they would be in still air.
fn has_front_arrived(way_x: i32, way_y: i32) -> bool {
    if (way_x | way_y) == 0 {
        return false;
    }
    // Any slower, and the burning cell would go out first.
    let pace = max((pace_of_grain() * pace_in_wind(way_x, way_y)) >> 8, 100);
    let across = min(mul_shift(abs(way_x), pace, 8), 4096);
    let down = min(mul_shift(abs(way_y), pace, 8), 4096);
    return across * across + down * down >= 4096 * 4096;
}

// Notes the flames around a cell, and whether the paper's front has reached it.
fn watch_flames() {
    let params = &sheet_params[sheet.number];
    var around = 0;
    var way_x = 0;
    var way_y = 0;
    for (var face = 0; face < 4; face++) {
        let other = neighbour(face);
        if !is_on_sheet(other) {
            continue;
        }
        around |= load_at(other, FLAGS);
        if has(load_at(other, FLAGS), PAPER_ALIGHT) {
            // What it has gone by the middle of the next step, so that rounding to steps is even.
            let gone = (load_at(other, FRONT) + 3 * params.front.speed / 2) >> 4;
            if face < 2 {
                way_x = select(way_x, -face_x(face) * gone, gone > abs(way_x));
            } else {
                way_y = select(way_y, -face_y(face) * gone, gone > abs(way_y));
            }
        }
    }
    if has(around, FLAMES) {
        let arrives = select(0, FRONT_ARRIVES, has_front_arrived(way_x, way_y));
        let by_open_flame = select(0, BY_OPEN_FLAME, has(around, OPEN_FLAME));
        or_pending(FLAGS, BY_ANY_FLAME | arrives | by_open_flame);
    }
}
