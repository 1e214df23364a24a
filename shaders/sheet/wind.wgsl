// The wind: the Navier–Stokes equations for air that cannot be squeezed, with the table's drag,
//
// ∂u/∂t + u · ∇u = −∇p + ν ∇²u − u / τ, where ∇ · u = 0 except over a flame.
//
// The grid is staggered (Harlow and Welch): each face keeps the wind through it. A step is split
// as Chorin's is. Friction slows the wind, the wind carries itself, fans and flames push it, and
// then pressure takes away whatever would squeeze it. Each public rule here is one sweep.

// Whether the air cell before a face, or the one after it, is on the sheet.
fn is_face(level: AirLevel, across: i32, down: i32, axis: i32) -> bool {
    return is_on_level(level, across, down) || is_on_level(level, across - 1 + axis, down - axis);
}

fn has_fan(place: i32) -> bool {
    return read_work(FAN_STEP, place) == sheet.now + 1;
}

// A face of a wall is shut. A fan gives way to pressure only a little, so it blows as it is told
// unless something is in its way.
fn open_faces(sweep: Sweep, across: i32, down: i32) {
    let place = place_on(sweep.level, across, down);
    for (var axis = 0; axis < 2; axis++) {
        let before = place - pace_along(sweep.level, axis);
        let is_driven = has_fan(place) || has_fan(before);
        let is_shut = is_solid(place) || is_solid(before);
        let opening = select(select(OPEN_FACE, FAN_FACE, is_driven), 0, is_shut);
        if is_face(sweep.level, across, down, axis) {
            write_work(OPENING_X + axis, place, opening);
        }
    }
    if across == 0 && down == 0 {
        write_counter(record_address(FASTEST_WIND_REGION, sheet.number), 0);
    }
}

// The wind that friction with a neighbouring face adds in a step. Air does not slip along a wall,
// which lies halfway to a shut face beside it. It does slip along the sheet's open edge.
//
// A strong shear breaks into eddies that are too small for the grid. They act as more viscosity
// (Prandtl's mixing length), which is why a fast jet widens.
fn friction(across: i32, down: i32, axis: i32, own: i32, is_beside: bool) -> i32 {
    let params = &tables[sheet.number].params;
    let place = place_on(grid.air, across, down);
    var shear = read_air(FACE_WIND_X + axis, place) - own;
    if read_work(OPENING_X + axis, place) == 0 {
        let at_wall = select(shear, 2 * shear, is_beside);
        shear = select(0, at_wall, is_face(grid.air, across, down, axis));
    }
    var viscosity = params.wind.viscosity;
    if abs(shear) > params.wind.smoothest_shear {
        let excess = abs(shear) - params.wind.smoothest_shear;
        viscosity = min(viscosity + mul_shift(excess, params.wind.eddying, 12), MAX_VISCOSITY);
    }
    return nearest_share(shear, viscosity);
}

// Viscosity, by explicit differences, and the table's drag.
fn slow_wind(sweep: Sweep, across: i32, down: i32) {
    let params = &tables[sheet.number].params;
    let place = place_on(sweep.level, across, down);
    for (var axis = 0; axis < 2; axis++) {
        let own = read_air(FACE_WIND_X + axis, place);
        var wind = own;
        if read_work(OPENING_X + axis, place) != 0 {
            wind += friction(across - 1, down, axis, own, axis == 1);
            wind += friction(across + 1, down, axis, own, axis == 1);
            wind += friction(across, down - 1, axis, own, axis == 0);
            wind += friction(across, down + 1, axis, own, axis == 0);
            wind -= nearest_share(wind, params.wind.drag);
        }
        write_work(SLOWED_X + axis, place, wind);
    }
}

// `part` is of `AIR_CELL`.
fn linear(first: i32, second: i32, part: i32) -> i32 {
    return first + mul_shift(second - first, part, 16);
}

// Lagrange's cubic through four evenly spaced winds, between the middle two.
// It is the straight line, less a bow for their second differences.
fn cubic(before: i32, first: i32, second: i32, after: i32, part: i32) -> i32 {
    let first_bend = before - 2 * first + second;
    let second_bend = first - 2 * second + after;
    let bend = linear(first_bend, second_bend, (AIR_CELL + part) / 3);
    let bow = ((part >> 1) * (AIR_CELL - part)) >> 8;
    return linear(first, second, part) - mul_shift(bend, bow, 24);
}

fn cubic_in_row(plane: WorkPlane, place: i32, part: i32) -> i32 {
    let before = read_work(plane, place - 1);
    let after = read_work(plane, place + 2);
    let second = read_work(plane, place + 1);
    return cubic(before, read_work(plane, place), second, after, part);
}

// Whether the four faces from a place on are open, with room on the sheet for those around them.
fn is_in_the_open(across: i32, down: i32, axis: i32) -> bool {
    let level = grid.air;
    if !is_face(level, across - 1, down - 1, axis) || !is_face(level, across + 2, down + 2, axis) {
        return false;
    }
    let upper = place_on(level, across, down);
    let lower = upper + level.stride;
    let plane = OPENING_X + axis;
    let in_upper = min(read_work(plane, upper), read_work(plane, upper + 1));
    let in_lower = min(read_work(plane, lower), read_work(plane, lower + 1));
    return min(in_upper, in_lower) != 0;
}

// The wind along an axis at any point, in 1/`AIR_CELL` air cells from the sheet's corner.
//
// Straight lines between the faces would blur an eddy away in a few turns, so what is carried
// `is_sharp`, and takes cubics. Those are kept within the four nearest faces, so that no wind
// grows, and are not drawn through a wall.
fn wind_at(x: i32, y: i32, axis: i32, is_sharp: bool) -> i32 {
    let plane = SLOWED_X + axis;
    let from_faces_x = x - axis * (AIR_CELL / 2);
    let from_faces_y = y - (1 - axis) * (AIR_CELL / 2);
    let part_x = from_faces_x & (AIR_CELL - 1);
    let part_y = from_faces_y & (AIR_CELL - 1);
    let upper = place_on(grid.air, from_faces_x >> 16, from_faces_y >> 16);
    let lower = upper + grid.air.stride;
    let upper_left = read_work(plane, upper);
    let upper_right = read_work(plane, upper + 1);
    let lower_left = read_work(plane, lower);
    let lower_right = read_work(plane, lower + 1);
    let in_upper = linear(upper_left, upper_right, part_x);
    let straight = linear(in_upper, linear(lower_left, lower_right, part_x), part_y);
    if !is_sharp {
        return straight;
    }
    if !is_in_the_open(from_faces_x >> 16, from_faces_y >> 16, axis) {
        return straight;
    }
    let before = cubic_in_row(plane, upper - grid.air.stride, part_x);
    let first = cubic_in_row(plane, upper, part_x);
    let second = cubic_in_row(plane, lower, part_x);
    let after = cubic_in_row(plane, lower + grid.air.stride, part_x);
    let least = min(min(upper_left, upper_right), min(lower_left, lower_right));
    let most = max(max(upper_left, upper_right), max(lower_left, lower_right));
    return clamp(cubic(before, first, second, after, part_y), least, most);
}

// How far the air at a point goes along an axis in a step.
fn travel_at(x: i32, y: i32, axis: i32) -> i32 {
    let params = &tables[sheet.number].params;
    return mul_shift(wind_at(x, y, axis, false), params.wind.travel, 24);
}

// Semi-Lagrangian advection: the wind that will reach a face is the one that is now a step
// upwind. The way there is traced in substeps of one air cell at most, and stops at a wall. Past
// the sheet's edge the air is still.
fn wind_upwind(across: i32, down: i32, axis: i32) -> i32 {
    let level = grid.air;
    var x = across * AIR_CELL + axis * (AIR_CELL / 2);
    var y = down * AIR_CELL + (1 - axis) * (AIR_CELL / 2);
    var travel_x = travel_at(x, y, 0);
    var travel_y = travel_at(x, y, 1);
    let substeps = min(1 + (max(abs(travel_x), abs(travel_y)) >> 16), MAX_GAS_SUBSTEPS);
    var substep = 0;
    while substep < substeps {
        if substep > 0 {
            travel_x = travel_at(x, y, 0);
            travel_y = travel_at(x, y, 1);
        }
        let back_x = x - clamp(divided(travel_x, substeps), -AIR_CELL, AIR_CELL);
        let next_x = clamp(back_x, -AIR_CELL, (level.across + 1) * AIR_CELL - 1);
        x = select(next_x, x, is_solid(place_on(level, next_x >> 16, y >> 16)));
        let back_y = y - clamp(divided(travel_y, substeps), -AIR_CELL, AIR_CELL);
        let next_y = clamp(back_y, -AIR_CELL, (level.down + 1) * AIR_CELL - 1);
        y = select(next_y, y, is_solid(place_on(level, x >> 16, next_y >> 16)));
        substep += 1;
    }
    return wind_at(x, y, axis, true);
}

// A flame's plume is turbulent, which one layer of air cannot be by itself. So flames push it at
// random, in patches, and pressure turns the pushes into eddies.
fn stirring(across: i32, down: i32, axis: i32) -> i32 {
    let params = &tables[sheet.number].params;
    let strength = by_flames(place_on(grid.air, across, down), params.wind.stirring);
    if strength == 0 {
        return 0;
    }
    let moment = sheet.now / params.wind.eddy_steps;
    // The patches shift from one moment to the next, so that their edges do not show.
    let column = (across + moment) / params.wind.eddy_side;
    let row = (down + 2 * moment) / params.wind.eddy_side;
    let noise = hash(params.seed, column + 4099 * row, moment, STREAM_STIRRING + axis);
    return signed_noise(strength, noise);
}

// The wind of the fan on either side of a face, or the mean of the two. At its rim a fast fan is
// gusty, so its jet wavers and sheds eddies.
fn fan_wind(across: i32, down: i32, axis: i32) -> i32 {
    let params = &tables[sheet.number].params;
    let place = place_on(grid.air, across, down);
    let before = place - pace_along(grid.air, axis);
    let own = select(before, place, has_fan(place));
    let other = select(place, before, has_fan(before));
    let both = read_work(FAN_X + axis, own) + read_work(FAN_X + axis, other);
    let wind = both * (FACE_PER_WIND / 2);
    let is_inland = is_on_level(grid.air, across, down)
        && is_on_level(grid.air, across - 1 + axis, down - axis);
    if own != other || !is_inland {
        return wind;
    }
    let speed = rough_length(read_work(FAN_X, own), read_work(FAN_Y, own));
    let excess = max(speed * FACE_PER_WIND - params.wind.smoothest_shear, 0);
    let noise = hash(params.seed, place_on(grid.air, across / 4, down / 4), sheet.now / 4, STREAM_GUSTS + axis);
    return wind + signed_noise(nearest_share(excess, params.wind.gustiness), noise);
}

fn carry_wind(sweep: Sweep, across: i32, down: i32) {
    let place = place_on(sweep.level, across, down);
    for (var axis = 0; axis < 2; axis++) {
        let opening = read_work(OPENING_X + axis, place);
        var wind = 0;
        if opening == FAN_FACE {
            wind = fan_wind(across, down, axis);
        } else if opening != 0 {
            wind = wind_upwind(across, down, axis) + stirring(across, down, axis);
        }
        write_air(FACE_WIND_X + axis, place, wind);
    }
}

// The projection: u ← u − ∇p. The result waits among the slowed winds until it is known whether
// all of it is calm.
fn project_wind(sweep: Sweep, across: i32, down: i32) {
    let place = place_on(sweep.level, across, down);
    var speeds = 0;
    for (var axis = 0; axis < 2; axis++) {
        let driven = driven_through(sweep.level, place, axis);
        let unlimited = read_air(FACE_WIND_X + axis, place) + driven;
        let wind = clamp(unlimited, -MAX_FACE_WIND, MAX_FACE_WIND);
        write_work(SLOWED_X + axis, place, wind);
        speeds += abs(wind);
    }
    let fastest = record_address(FASTEST_WIND_REGION, sheet.number);
    if speeds > read_counter(fastest) {
        max_counter(fastest, speeds);
    }
}

// Wind may lift what lies asleep under it.
fn wake_dust_under(across: i32, down: i32) {
    let side = grid.air_side;
    let end_column = (min(across * side + side, grid.width) + 15) >> 4;
    let end_row = (min(down * side + side, grid.height) + 15) >> 4;
    for (var row = (down * side) >> 4; row < end_row; row++) {
        for (var column = (across * side) >> 4; column < end_column; column++) {
            let tile = tile_at(column * TILE_SIDE, row * TILE_SIDE);
            let history = read_counter(record_address(HISTORY_REGION, tile));
            let is_dusty = has(history, HAS_HELD_POWDER);
            wake_tile(tile, select(0, HEAT_AWAKE, is_dusty));
        }
    }
}

// Keeps the new wind and its pressure, and tells the sheet. Drag alone would never quite stop the
// air, so it is stopped here once it is calm everywhere.
fn publish_wind(sweep: Sweep, across: i32, down: i32) {
    let params = &tables[sheet.number].params;
    let place = place_on(sweep.level, across, down);
    let fastest = read_counter(record_address(FASTEST_WIND_REGION, sheet.number));
    let kept = i32(fastest > params.wind.calm);
    let is_cell = is_on_level(sweep.level, across, down);
    var anything = 0;
    for (var axis = 0; axis < 2; axis++) {
        let entering = kept * read_work(SLOWED_X + axis, place);
        let next = place + pace_along(sweep.level, axis);
        let leaving = kept * read_work(SLOWED_X + axis, next);
        let middle = select(0, (entering + leaving) / (2 * FACE_PER_WIND), is_cell);
        write_air(FACE_WIND_X + axis, place, entering);
        write_air(WIND_X + axis, place, middle);
        anything |= middle;
    }
    write_air(AIR_PRESSURE, place, kept * read_work(PRESSURE, place));
    if anything != 0 {
        wake_dust_under(across, down);
    }
    if across == 0 && down == 0 {
        wake_air(sheet.now + 1, kept * WIND_AWAKE);
    }
}
