// The pressure that keeps air from being squeezed: Poisson's equation, ∇²p = ∇ · u.
//
// It is solved by multigrid, from the last step's pressure. Relaxation evens out what is rough.
// What it leaves is smooth, so it is added up over 2 × 2 cells and solved on a coarser level,
// where it is rough again. `layout/air.rs` has the order of the sweeps.
//
// A pressure's unit is that which drives `OPEN_FACE` units of wind through an open face in a step.
// Past the sheet's edge it is 0, so the edges are open.

// The wind that pressure adds at a cell's left or top face. Both its cells reckon it alike.
fn driven_through(level: AirLevel, place: i32, axis: i32) -> i32 {
    let before = read_work(PRESSURE, place - pace_along(level, axis));
    let fall = before - read_work(PRESSURE, place);
    let opening = read_work(OPENING_X + axis, place);
    return opening * clamp(fall, -MAX_PRESSURE_FALL, MAX_PRESSURE_FALL);
}

fn openings_around(level: AirLevel, place: i32) -> i32 {
    let sides = read_work(OPENING_X, place) + read_work(OPENING_X, place + 1);
    let bottom = read_work(OPENING_Y, place + level.stride);
    return sides + read_work(OPENING_Y, place) + bottom;
}

// The net inflow that is left at the present pressures.
fn residual(level: AirLevel, place: i32) -> i32 {
    let left = driven_through(level, place, 0);
    let right = driven_through(level, place + 1, 0);
    let top = driven_through(level, place, 1);
    let bottom = driven_through(level, place + level.stride, 1);
    let upward = (read_work(PRESSURE, place) >> 8) * read_work(OPENING_UP, place);
    return read_work(SURPLUS, place) + left - right + top - bottom - upward;
}

// The net inflow without pressure, less what rises out over a flame. Less rises where the
// pressure is low, so a fire that is walled in draws nothing from its sides.
fn find_surplus(sweep: Sweep, across: i32, down: i32) {
    let params = &tables[sheet.number].params;
    let place = place_on(sweep.level, across, down);
    let drawn = min(by_flames(place, params.wind.updraught), MAX_FACE_WIND);
    let rising = select(drawn, 0, openings_around(sweep.level, place) == 0);
    var surplus = -rising;
    for (var axis = 0; axis < 2; axis++) {
        let next = place + pace_along(sweep.level, axis);
        surplus += read_air(FACE_WIND_X + axis, place);
        surplus -= read_air(FACE_WIND_X + axis, next);
    }
    write_work(SURPLUS, place, surplus);
    // In 1/256 of a face's unit.
    write_work(OPENING_UP, place, i32(rising != 0));
    write_work(PRESSURE, place, read_air(AIR_PRESSURE, place));
}

// A coarse cell's equation is the sum of its four fine ones, halved to keep its size (Galerkin's
// coarsening). Openings round up, so that no narrow way is lost.
fn coarsen_openings(sweep: Sweep, across: i32, down: i32) {
    let fine = sweep.other;
    let place = place_on(sweep.level, across, down);
    let left = place_on(fine, min(2 * across, fine.across), 2 * down);
    let top = place_on(fine, 2 * across, min(2 * down, fine.down));
    if down < sweep.level.down {
        let lower = read_work(OPENING_X, left + fine.stride);
        let both = read_work(OPENING_X, left) + lower;
        write_work(OPENING_X, place, (both + 1) / 2);
    }
    if across < sweep.level.across {
        let both = read_work(OPENING_Y, top) + read_work(OPENING_Y, top + 1);
        write_work(OPENING_Y, place, (both + 1) / 2);
    }
    if is_on_level(sweep.level, across, down) {
        let lower = top + fine.stride;
        let in_upper = read_work(OPENING_UP, top) + read_work(OPENING_UP, top + 1);
        let in_lower =
            read_work(OPENING_UP, lower) + read_work(OPENING_UP, lower + 1);
        write_work(OPENING_UP, place, min((in_upper + in_lower + 1) / 2, 128));
    }
}

// Gauss–Seidel, on the cells of one colour of a chessboard: each takes the pressure that leaves it
// no residual. `pair` counts a row's cells in twos.
fn relax_pressure(sweep: Sweep, pair: i32, down: i32) {
    let level = sweep.level;
    let across = 2 * pair + ((down + sweep.round) & 1);
    if across >= level.across {
        return;
    }
    let place = place_on(level, across, down);
    let around = openings_around(level, place);
    let openings = around + i32(read_work(OPENING_UP, place) != 0);
    let change = divided(residual(level, place), max(openings, 1));
    let pressure = clamp(read_work(PRESSURE, place) + change, -MAX_PRESSURE, MAX_PRESSURE);
    write_work(PRESSURE, place, select(pressure, 0, around == 0));
}

fn residual_if_any(level: AirLevel, across: i32, down: i32) -> i32 {
    if !is_on_level(level, across, down) {
        return 0;
    }
    let left_over = residual(level, place_on(level, across, down));
    return clamp(left_over, -4 * MAX_FACE_WIND, 4 * MAX_FACE_WIND);
}

// Hands the finer level's residual to this one, which starts from no pressure.
fn restrict_surplus(sweep: Sweep, across: i32, down: i32) {
    let upper_left = residual_if_any(sweep.other, 2 * across, 2 * down);
    let upper_right = residual_if_any(sweep.other, 2 * across + 1, 2 * down);
    let lower_left = residual_if_any(sweep.other, 2 * across, 2 * down + 1);
    let lower_right = residual_if_any(sweep.other, 2 * across + 1, 2 * down + 1);
    let place = place_on(sweep.level, across, down);
    let surplus = (upper_left + upper_right + lower_left + lower_right) / 2;
    write_work(SURPLUS, place, surplus);
    write_work(PRESSURE, place, 0);
}

// Adds the coarser level's pressure. That is level over each of its cells, and so finds only half
// of a smooth error. Any factor under 2 may make up for this, and the cycles still converge among
// any walls (Braess).
fn correct_pressure(sweep: Sweep, across: i32, down: i32) {
    let place = place_on(sweep.level, across, down);
    let coarse = read_work(PRESSURE, place_on(sweep.other, across >> 1, down >> 1));
    let pressure = read_work(PRESSURE, place) + 2 * coarse - coarse / 8;
    write_work(PRESSURE, place, clamp(pressure, -MAX_PRESSURE, MAX_PRESSURE));
}
