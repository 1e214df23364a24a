// Route memory. An ant knows the straight way home, but a wall can make that useless. So where a
// wall comes between it and its home, it remembers the corner as a landmark, and it goes home from
// one landmark to the next. The route is like a thread that it pays out and keeps taut.
//
// A *spot* is a cell, as x + 4,096 y.

fn spot_at(x: i32, y: i32) -> i32 {
    return (x >> 12) + 4096 * (y >> 12);
}

// The middle of a spot along an axis, in subcells.
fn middle_of(spot: i32, axis: i32) -> i32 {
    return select(spot & 4095, spot >> 12, axis == 1) * SUBCELLS + SUBCELLS / 2;
}

// Where the route has got to after so many landmarks. It starts at the nest.
fn stage(ant: ptr<function, Ant>, landmarks: i32) -> i32 {
    if landmarks == 0 {
        return spot_at(ant.home_x, ant.home_y);
    }
    return landmark(ant, landmarks - 1);
}

// Where it would head to go home, along an axis.
fn homeward(ant: ptr<function, Ant>, axis: i32) -> i32 {
    let home = select(ant.home_x, ant.home_y, axis == 1);
    return select(home, middle_of(stage(ant, ant.landmarks), axis), ant.landmarks > 0);
}

fn is_wall_at(x: i32, y: i32) -> bool {
    let site = site_at(x >> 12, y >> 12);
    return is_on_sheet(site) && has(load_at(site, FLAGS), WALL);
}

// Whether there is any wall under the air cell over a place on the sheet.
fn is_wall_near(x: i32, y: i32) -> bool {
    return sheet.may_have_walls && read_air(WALL_BELOW, place_above(x >> 12, y >> 12)) != 0;
}

// How many cells of the straight way between two spots come before a wall, counted along its
// longer axis; or `NONE` if there is no wall. Far from walls it takes an air cell at a stride.
fn cells_to_wall(start: i32, end: i32) -> i32 {
    let across = middle_of(end, 0) - middle_of(start, 0);
    let down = middle_of(end, 1) - middle_of(start, 1);
    let cells = max(abs(across), abs(down)) >> 12;
    var gone = 0;
    var is_stopped = false;
    while sheet.may_have_walls && !is_stopped && gone < cells {
        let x = middle_of(start, 0) + across / cells * gone;
        let y = middle_of(start, 1) + down / cells * gone;
        let stride = min(grid.air_side, cells - gone);
        let far_x = x + across / cells * stride;
        let far_y = y + down / cells * stride;
        let is_near_ends = is_wall_near(x, y) || is_wall_near(far_x, far_y);
        if is_near_ends || is_wall_near(far_x, y) || is_wall_near(x, far_y) {
            let next_x = x + across / cells;
            let next_y = y + down / cells;
            let is_at_corner = is_wall_at(next_x, y) && is_wall_at(x, next_y);
            is_stopped = is_at_corner || is_wall_at(next_x, next_y);
            gone += 1;
        } else {
            gone += stride;
        }
    }
    return select(NONE, gone, is_stopped);
}

fn is_in_view(start: i32, end: i32) -> bool {
    return cells_to_wall(start, end) == NONE;
}

// The spot that lies so many cells along the way between two, or else its end.
fn spot_along(start: i32, end: i32, gone: i32) -> i32 {
    let across = middle_of(end, 0) - middle_of(start, 0);
    let down = middle_of(end, 1) - middle_of(start, 1);
    let cells = max(max(abs(across), abs(down)) >> 12, 1);
    let x = middle_of(start, 0) + across / cells * min(gone, cells);
    return spot_at(x, middle_of(start, 1) + down / cells * min(gone, cells));
}

// If a wall has come between the ant and its last landmark, it takes a new one: just past the
// corner if that will do, and else where it last looked back.
fn pay_out_route(ant: ptr<function, Ant>, here: i32) {
    let params = &tables[sheet.number].params;
    let last = stage(ant, ant.landmarks);
    let to_corner = cells_to_wall(last, here);
    if to_corner == NONE
        || ant.landmarks == MAX_LANDMARKS
        || !is_in_view(last, ant.looked_back)
    {
        return;
    }
    let past_corner = spot_along(last, ant.looked_back, to_corner + ((2 * params.ants.touch) >> 12));
    let will_do = is_in_view(last, past_corner) && is_in_view(past_corner, here);
    set_next_landmark(ant, select(ant.looked_back, past_corner, will_do));
    ant.landmarks += 1;
}

// It forgets the landmarks after any that it can see. Each time it looks for the last but one, and
// for one of the others in turn.
fn take_in_route(ant: ptr<function, Ant>, here: i32) {
    let other = (sheet.now / LOOKING_BACK_STEPS) % ant.landmarks;
    if is_in_view(stage(ant, other), here) {
        ant.landmarks = other;
    } else if is_in_view(stage(ant, ant.landmarks - 1), here) {
        ant.landmarks -= 1;
    }
}

// Where a scout or a laden ant is going next, along an axis.
fn bound_for(ant: ptr<function, Ant>, axis: i32) -> i32 {
    let goal = select(ant.goal_x, ant.goal_y, axis == 1);
    return select(homeward(ant, axis), goal, ant.task == SCOUTING);
}

fn distance_to_go(ant: ptr<function, Ant>) -> i32 {
    return rough_length(bound_for(ant, 0) - ant.x, bound_for(ant, 1) - ant.y);
}

// Keeps its route up to date, after a pace.
fn look_back(ant: ptr<function, Ant>) {
    let params = &tables[sheet.number].params;
    let before = ant.landmarks;
    if before > 0 && ant.task == CARRYING && distance_to_go(ant) < params.ants.touch / 2 {
        ant.landmarks -= 1;
    }
    if ant.paces % LOOKING_BACK_STEPS == 1 {
        let here = spot_at(ant.x, ant.y);
        if ant.landmarks > 0 {
            take_in_route(ant, here);
        }
        if sheet.may_have_walls && ant.looked_back != 0 {
            pay_out_route(ant, here);
        }
        ant.looked_back = here;
    }
    if ant.landmarks != before && ant.task == CARRYING {
        // It is bound for another place now, so any distance is progress.
        ant.met_edge_at = SATURATED;
    }
}
