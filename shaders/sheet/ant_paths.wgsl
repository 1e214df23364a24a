// Where an ant can go: walls, floods and heat, and its ways round them. Places are in subcells.

// From `OPEN_PAPER` to `OFF_THE_SHEET`. An ant never steps to where it is greater, so one that
// stands in a flood may wade, and still keeps off a wall.
fn hindrance(x: i32, y: i32) -> i32 {
    let site = site_at(x >> 12, y >> 12);
    if !is_on_sheet(site) {
        return OFF_THE_SHEET;
    }
    let flags = load_at(site, FLAGS);
    let shunned =
        is_trouble(site, flags) || has(flags, SCRUBBED) || load_at(site, FAT_DEPTH) > 0;
    let on_paper = select(OPEN_PAPER, SHUNNED, shunned);
    return select(on_paper, WALLED, has(flags, WALL));
}

// The step until which a place on the sheet was free of walls.
fn free_until(x: i32, y: i32) -> i32 {
    let site = site_at(x >> 12, y >> 12);
    let is_wall = has(load_at(site, FLAGS), WALL);
    return select(SATURATED, load_at(site, WALL_BUILT), is_wall);
}

// Whether the straight way to a place on the sheet leads into a wall, or between two of its cells
// that touch at a corner. An ant on which a wall was built may leave through that one, but not
// through an older one that it touches.
fn is_walled_off(ant: ptr<function, Ant>, goal_x: i32, goal_y: i32) -> bool {
    var x = ant.x;
    var y = ant.y;
    var parts_left = 1 + (max(abs(goal_x - x), abs(goal_y - y)) >> 12);
    var is_stopped = false;
    while !is_stopped && parts_left > 0 {
        let next_x = x + (goal_x - x) / parts_left;
        let next_y = y + (goal_y - y) / parts_left;
        let round_the_corner = max(free_until(next_x, y), free_until(x, next_y));
        is_stopped =
            min(free_until(next_x, next_y), round_the_corner) < free_until(x, y);
        x = next_x;
        y = next_y;
        parts_left -= 1;
    }
    return is_stopped;
}

// Whatever falls on an ant, floods it or heats its spot moves it to the nearest better place on
// its side of any wall, behind it if it can. With no such place in sight, it stays.
fn displace(ant: ptr<function, Ant>) {
    let standing_on = hindrance(ant.x, ant.y);
    // A bit for each of eight ways that is done with, so that none is followed cell by cell twice.
    let all_ways = 255;
    var closed = 0;
    var reach = SUBCELLS;
    while closed != all_ways && reach < SUBCELLS * max(grid.width, grid.height) {
        for (var way = 0; way < 8; way++) {
            let angle = ant.heading + FULL_TURN / 2 + way * (3 * FULL_TURN / 8);
            let direction = direction_of(angle);
            let x = ant.x + cosine(direction, reach);
            let y = ant.y + sine(direction, reach);
            if has(closed, bit(way)) || hindrance(x, y) >= standing_on {
                continue;
            }
            closed |= bit(way);
            if !is_walled_off(ant, x, y) {
                ant.x = x;
                ant.y = y;
                ant.heading = angle & (FULL_TURN - 1);
                closed = all_ways;
            }
        }
        reach += reach / 2;
    }
}

// Half the ants favour their left. If all favoured one side, a crowd would take that side at every
// fork.
fn to_its_side(ant: ptr<function, Ant>, angle: i32) -> i32 {
    return negate_if(angle, has(ant.number, 1));
}

// Whether a pace at this angle leads nowhere worse. The way there is tried too, so that no thin or
// diagonal wall is stepped over.
fn can_pace(ant: ptr<function, Ant>, angle: i32) -> bool {
    let params = &tables[sheet.number].params;
    let direction = direction_of(angle);
    let across = cosine(direction, params.ants.pace);
    let down = sine(direction, params.ants.pace);
    let x = ant.x + across;
    let y = ant.y + down;
    let leaves_its_cell = has((x ^ ant.x) | (y ^ ant.y), -SUBCELLS);
    if !leaves_its_cell {
        return true;
    }
    // It needs a way round only one of the two corners.
    var worst = hindrance(x, ant.y);
    if worst > OPEN_PAPER {
        worst = min(worst, hindrance(ant.x, y));
    }
    worst = max(worst, hindrance(x, y));
    let parts = 1 + (params.ants.pace >> 12);
    for (var part = 1; part < parts; part++) {
        let part_x = x - divided(across * part, parts);
        let part_y = y - divided(down * part, parts);
        worst = max(worst, hindrance(part_x, part_y));
    }
    // That settles most paces, but not one of several cells, which has corners along it, nor one
    // within a wall.
    let is_simple = parts == 1 && worst < WALLED;
    let is_no_worse = worst == OPEN_PAPER || worst <= hindrance(ant.x, ant.y);
    return is_no_worse && (is_simple || !is_walled_off(ant, x, y));
}

// Whether anything bars the way, as far as its feelers reach, at an angle to its way home.
fn is_way_barred(ant: ptr<function, Ant>, angle: i32) -> bool {
    let params = &tables[sheet.number].params;
    let across = homeward(ant, 0) - ant.x;
    let down = homeward(ant, 1) - ant.y;
    let size = max(abs(across), abs(down));
    let turn = direction_of(angle);
    let turned_x = cosine(turn, across) - sine(turn, down);
    let along_x = div_shift(turned_x, size, 12);
    let turned_y = sine(turn, across) + cosine(turn, down);
    let along_y = div_shift(turned_y, size, 12);
    let end = 1 + (params.ants.reach >> 12);
    var worst = OPEN_PAPER;
    for (var cells = 1; cells < end; cells++) {
        let x = ant.x + cells * along_x;
        let y = ant.y + cells * along_y;
        worst = max(worst, hindrance(x, y));
    }
    return worst > OPEN_PAPER;
}
