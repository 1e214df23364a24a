// Ants follow edges (thigmotaxis): one that meets a wall keeps a feeler on it, round corners too,
// until it has a reason to leave. Places are in subcells.

// Whether nothing worse than where the ant stands lies on a straight way from x and y.
fn is_way_clear(ant: ptr<function, Ant>, x: i32, y: i32, angle: i32, length: i32) -> bool {
    let standing_on = hindrance(ant.x, ant.y);
    let direction = direction_of(angle);
    let across = cosine(direction, length);
    let down = sine(direction, length);
    // Two looks to a cell, so that no slanting wall is seen through.
    var looks = min(1 + (length >> 11), 64);
    let pace_x = across / looks;
    let pace_y = down / looks;
    while looks > 0 && hindrance(x + pace_x * looks, y + pace_y * looks) <= standing_on {
        looks -= 1;
    }
    return looks == 0;
}

// Which side of it an edge that it has just met will be on: 1 for its right, and −1 for its left.
// It takes the smaller turn. A slanting edge is a staircase of cells, so it feels for that from
// its tail, where the steps hardly show.
fn side_of_edge(ant: ptr<function, Ant>) -> i32 {
    let params = &tables[sheet.number].params;
    let facing = direction_of(ant.heading);
    let x = ant.x - cosine(facing, params.ants.touch / 2);
    let y = ant.y - sine(facing, params.ants.touch / 2);
    var side = 0;
    var attempt = 2;
    while side == 0 && attempt < 18 {
        let away = to_its_side(ant, negate_if(1, has(attempt, 1)));
        let angle = ant.heading + away * (attempt >> 1) * (FULL_TURN / 24);
        side = select(0, -away, is_way_clear(ant, x, y, angle, 2 * params.ants.touch));
        attempt += 1;
    }
    return select(side, to_its_side(ant, 1), side == 0);
}

// The open heading that is nearest the edge, or `NONE`. It leans toward the edge, and turns away
// until its feeler is free; where there is no room for that, until a pace is. An ant that has felt
// nothing for a while has lost its edge.
fn along_edge(ant: ptr<function, Ant>) -> i32 {
    let params = &tables[sheet.number].params;
    let side = negate_if(1, ant.edge < 0);
    let leaning = ant.heading + side * (FULL_TURN / 48);
    var found = NONE;
    var attempt = 0;
    while found == NONE && attempt < 64 {
        let away = select(attempt, 3 * (attempt - 48), attempt >= 48) * (FULL_TURN / 48);
        let angle = (leaning - side * away) & (FULL_TURN - 1);
        let is_free =
            attempt >= 48 || is_way_clear(ant, ant.x, ant.y, angle, params.ants.touch);
        if is_free && can_pace(ant, angle) {
            found = angle;
        }
        attempt += 1;
    }
    ant.edge = select(ant.edge - side, side * GROPING_PACES, attempt > 1);
    return found;
}
