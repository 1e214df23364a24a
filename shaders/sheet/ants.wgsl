// Ants: they search, follow trail, carry crumbs home, and lay more trail. Places are in subcells,
// and a turn is an angle in one step.

// From 0 to `UNITY`, for this ant in this step.
fn ant_noise(ant: ptr<function, Ant>, stream: Stream) -> i32 {
    let params = &tables[sheet.number].params;
    return hash(params.seed, ant.number, sheet.now, stream);
}

// The mean scent under a feeler. It sweeps its whole length, so a narrow trail is not stepped
// over, but it does not reach through a wall.
fn smell_ahead(ant: ptr<function, Ant>, angle: i32) -> i32 {
    let params = &tables[sheet.number].params;
    let direction = direction_of(angle);
    var sum = 0;
    var is_by_wall = is_wall_near(ant.x, ant.y);
    for (var third = 1; third < 4; third++) {
        let reach = params.ants.reach * third / 3;
        let x = ant.x + cosine(direction, reach);
        let y = ant.y + sine(direction, reach);
        if is_inside(x >> 12, y >> 12) {
            is_by_wall = is_by_wall || is_wall_near(x, y);
            let scent = scent_address(x >> 12, y >> 12);
            let strength = read_counter(scent + SCENT_STRENGTH);
            let may_be_hidden = strength != 0 && is_by_wall;
            if !may_be_hidden || is_in_view(spot_at(ant.x, ant.y), spot_at(x, y)) {
                sum += strength;
            }
        }
    }
    return sum / 3;
}

// Weber's law, as Perna measured it: an ant turns in proportion to (R − L) / (R + L), so a faint
// trail holds it as well as a strong one. Ours have a third feeler in the middle. One that loses
// its trail stops to feel about.
fn follow_trail(ant: ptr<function, Ant>) -> i32 {
    let params = &tables[sheet.number].params;
    let left = smell_ahead(ant, ant.heading - params.ants.feeler_angle);
    let right = smell_ahead(ant, ant.heading + params.ants.feeler_angle);
    let total = left + smell_ahead(ant, ant.heading) + right;
    let on_trail = total >= params.ants.faintest_trail;
    if ant.on_trail == 1 && !on_trail && ant.task < CARRYING && ant.edge == 0 {
        ant.pause = params.ants.pause_steps;
    }
    ant.on_trail = i32(on_trail);
    let relative = mul_shift(total, params.ants.by_ratio, 12);
    let absolute = mul_shift(2 * FULL_SCENT, 4096 - params.ants.by_ratio, 12);
    let contrast = div_shift(right - left, relative + absolute, 12);
    return select(0, mul_shift(params.ants.max_turn, contrast, 12), on_trail);
}

// How far to its right a place lies: 2,048 at 45°, and 4,096 abeam or behind.
fn bearing_off(ant: ptr<function, Ant>, x: i32, y: i32) -> i32 {
    let facing = direction_of(ant.heading);
    let ahead = cosine(facing, x - ant.x) + sine(facing, y - ant.y);
    let aside = cosine(facing, y - ant.y) - sine(facing, x - ant.x);
    let in_front = div_shift(aside, abs(aside) + abs(ahead), 12);
    return select(in_front, negate_if(4096, aside < 0), ahead < 0);
}

// The same of its home, or of its next landmark on the way there.
fn bearing_of_home(ant: ptr<function, Ant>) -> i32 {
    return bearing_off(ant, homeward(ant, 0), homeward(ant, 1));
}

// Path integration: an ant always knows the way to where it has been (Wittlinger).
fn pull_toward(ant: ptr<function, Ant>, x: i32, y: i32) -> i32 {
    let params = &tables[sheet.number].params;
    return mul_shift(params.ants.homing, bearing_off(ant, x, y), 12);
}

// The turn that its task makes of the trail's.
fn turn_for_task(ant: ptr<function, Ant>, by_trail: i32) -> i32 {
    if ant.task == SEARCHING {
        return by_trail;
    }
    // Going out again, it knows that food lies away from home, so it does not follow its own trail
    // in a mill.
    let is_returning = ant.task == RETURNING;
    let x = ant.x + negate_if(bound_for(ant, 0) - ant.x, is_returning);
    let y = ant.y + negate_if(bound_for(ant, 1) - ant.y, is_returning);
    let pull = pull_toward(ant, x, y);
    let unladen = select(2 * pull, by_trail + pull / 3, is_returning);
    return select(unladen, by_trail / 2 + pull, ant.task == CARRYING);
}

// It gives way if another is just ahead.
fn turn_for_crowd(ant: ptr<function, Ant>) -> i32 {
    let params = &tables[sheet.number].params;
    let facing = direction_of(ant.heading);
    let x = (ant.x + cosine(facing, params.ants.body_length)) >> 12;
    let y = (ant.y + sine(facing, params.ants.body_length)) >> 12;
    if !is_inside(x, y) {
        return 0;
    }
    let ahead = scent_address(x, y);
    let itself = i32(ahead == scent_address(ant.x >> 12, ant.y >> 12));
    let is_crowded = read_counter(ahead + ANTS_PRESENT) > itself;
    return select(0, to_its_side(ant, params.ants.max_turn / 4), is_crowded);
}

// A correlated random walk, steered by trail, task and crowd.
fn steer(ant: ptr<function, Ant>) -> i32 {
    let params = &tables[sheet.number].params;
    let by_trail = follow_trail(ant);
    let turn = turn_for_task(ant, by_trail) + turn_for_crowd(ant);
    let is_guided = ant.on_trail == 1 || ant.task >= CARRYING;
    let wander = select(params.ants.wander, params.ants.guided_wander, is_guided);
    let noise = ant_noise(ant, STREAM_WANDERING);
    let whim = mul_shift(wander, noise - UNITY / 2, 27);
    return clamp(turn, -params.ants.max_turn, params.ants.max_turn) + whim;
}

// U-turns (Beckers): with no trail to trust, a laden ant that meets an edge may turn back, and
// skirt it the other way until it faces home again. The chance grows with the square of the
// detour, from none under 60° off its way home to the most at 80°.
fn turns_back(ant: ptr<function, Ant>) -> bool {
    let params = &tables[sheet.number].params;
    if ant.task != CARRYING || ant.on_trail == 1 || ant.skirting != 0 {
        return false;
    }
    var barred = 0;
    for (var tens = 6; tens < 9; tens++) {
        let angle = tens * (FULL_TURN / 36);
        barred += i32(is_way_barred(ant, angle) && is_way_barred(ant, -angle));
    }
    return ant_noise(ant, STREAM_TURNING_BACK)
        < params.ants.turning_back / 9 * barred * barred;
}

// Hears whether it was given the crumb that it asked for.
fn take_crumb(ant: ptr<function, Ant>) {
    let winner = inbox_address(ant.x >> 12, ant.y >> 12, INBOX_WINNER);
    let crumb = inbox_address(ant.x >> 12, ant.y >> 12, INBOX_CRUMB);
    ant.task = select(SEARCHING, RETURNING, ant.delivered > 0);
    if read_counter(winner) == ant.number + 1 {
        ant.load = read_counter(crumb) >> 1;
        ant.rich = read_counter(crumb) & 1;
        ant.task = CARRYING;
        ant.edge = 0;
        ant.heading += FULL_TURN / 2;
        write_counter(winner, 0);
        write_counter(crumb, 0);
    }
}

fn deliver_crumb(ant: ptr<function, Ant>) {
    let eaten = ant.eaten_low + ant.load;
    ant.eaten_high += eaten >> 24;
    ant.eaten_low = eaten & 0xffffff;
    ant.load = 0;
    ant.delivered += 1;
    ant.task = RETURNING;
    ant.landmarks = 0;
    ant.edge = 0;
    ant.heading += FULL_TURN / 2;
}

// It lays most on its way home, and more for a sweet food (Beckers). While it searches it marks
// only new, open ground, or a crowd would wear a trail to nowhere and mill on it.
fn lay_trail(ant: ptr<function, Ant>, scent: i32) {
    let params = &tables[sheet.number].params;
    let is_exploring = ant.edge == 0 && ant.on_trail == 0;
    let searching = select(0, params.ants.searching_mark, is_exploring);
    let returning = params.ants.returning_mark;
    let unladen = select(searching, returning, ant.task == RETURNING);
    let mark = select(unladen, FULL_MARK, ant.task >= CARRYING);
    let rich_mark = mul_shift(mark, params.ants.rich_factor, 8);
    let laid = select(mark, rich_mark, ant.rich == 1);
    add_to_counter(scent + SCENT_MARKS, laid);
}

fn is_near(ant: ptr<function, Ant>, x: i32, y: i32) -> bool {
    let params = &tables[sheet.number].params;
    return max(abs(x - ant.x), abs(y - ant.y)) <= params.ants.door;
}

// What it does at the end of a pace: lay, hand in a crumb, or ask for one.
fn arrive(ant: ptr<function, Ant>) {
    let x = ant.x >> 12;
    let y = ant.y >> 12;
    let scent = scent_address(x, y);
    if ant.skirting == 0 {
        lay_trail(ant, scent);
    } else {
        let faces_home = abs(bearing_of_home(ant)) <= 2048;
        ant.skirting = select(ant.skirting - 1, 0, faces_home);
    }
    look_back(ant);
    add_to_counter(scent + ANTS_ARRIVING, 1);
    wake_tile(tile_at(x, y), SCENT_AWAKE);
    if ant.task == CARRYING && is_near(ant, ant.home_x, ant.home_y) {
        deliver_crumb(ant);
    } else if ant.task == SCOUTING && is_near(ant, ant.goal_x, ant.goal_y) {
        ant.task = SEARCHING;
    } else if ant.task != CARRYING && has(load_at(site_at(x, y), TAGS), IS_FOOD) {
        let claim = inbox_address(x, y, INBOX_CLAIM);
        max_counter(claim, ant.number + 1);
        wake_tile(tile_at(x, y), HEAT_AWAKE);
        ant.task = CLAIMING;
    }
}

fn is_in_probe(probe: Curve, x: i32, y: i32) -> bool {
    let across = (x - look_up(probe, PROBE_X)) >> 4;
    let down = (y - look_up(probe, PROBE_Y)) >> 4;
    let radius = look_up(probe, PROBE_RADIUS) >> 4;
    if max(abs(across), abs(down)) > radius {
        return false;
    }
    // The squares are scaled to fit a word.
    let bits = clamp(2 * bit_length(radius) - 24, 1, 30);
    let distance_squared = mul_shift(across, across, bits) + mul_shift(down, down, bits);
    return distance_squared <= mul_shift(radius, radius, bits);
}

// Counts a visit to each probe that a pace to x and y enters.
fn count_visits(ant: ptr<function, Ant>, x: i32, y: i32) {
    let params = &tables[sheet.number].params;
    for (var number = 0; number < params.probes; number++) {
        let probe = PROBE_LIST + number * PROBE_WORDS;
        if sheet.now < look_up(probe, PROBE_FROM) || !is_in_probe(probe, x, y) {
            continue;
        }
        if ant.paces == 0 || !is_in_probe(probe, ant.x, ant.y) {
            let visits = record_address(VISIT_REGION, sheet.number);
            add_to_counter(visits + number, 1);
        }
    }
}

// It feels about on the spot, and goes on as soon as it finds the trail. If it does not, it is
// searching again.
fn feel_about(ant: ptr<function, Ant>, wanted: i32) {
    let gives_up = ant.pause == 1 && ant.on_trail == 0 && ant.task == RETURNING;
    ant.task = select(ant.task, SEARCHING, gives_up);
    ant.pause = select(ant.pause - 1, 0, ant.on_trail == 1);
    ant.heading = wanted;
}

// A searching ant leaves its edge for a trail, or on a whim. One that knows where it is going
// leaves when that way is open, but only if it has got nearer than where it met the edge, so that
// no hollow can trap it (Lumelsky and Stepanov's Bug algorithm).
fn leaves_edge(ant: ptr<function, Ant>, wanted: i32) -> bool {
    let params = &tables[sheet.number].params;
    if ant.task < CARRYING && ant.on_trail == 0 {
        return ant_noise(ant, STREAM_LEAVING_EDGE) < params.ants.leaving_edge;
    }
    let is_clear = is_way_clear(ant, ant.x, ant.y, wanted, params.ants.touch);
    if ant.task < CARRYING {
        return is_clear;
    }
    let bearing = bearing_off(ant, bound_for(ant, 0), bound_for(ant, 1));
    let is_away_from_edge = negate_if(bearing, ant.edge > 0) > 0;
    let is_nearer = distance_to_go(ant) < ant.met_edge_at;
    return ant.skirting == 0 && is_nearer && (is_clear || is_away_from_edge);
}

// The heading of its next pace along the edge that it follows, or has just met. `NONE` if it takes
// none.
fn keep_to_edge(ant: ptr<function, Ant>) -> i32 {
    let params = &tables[sheet.number].params;
    if ant.edge == 0 {
        ant.edge = side_of_edge(ant) * GROPING_PACES;
        ant.met_edge_at = distance_to_go(ant);
        if turns_back(ant) {
            ant.heading = (along_edge(ant) + FULL_TURN / 2) & (FULL_TURN - 1);
            ant.edge = -ant.edge;
            ant.skirting = params.ants.skirting_steps;
            return NONE;
        }
    }
    return along_edge(ant);
}

// The heading of its next pace: the one that it wants, or along an edge. `NONE` if it takes none.
fn choose_heading(ant: ptr<function, Ant>, wanted: i32) -> i32 {
    var heading = wanted;
    if ant.edge != 0 && leaves_edge(ant, wanted) {
        // On a whim it strikes out at 60°, or it would meet the edge again at once.
        let is_whim = ant.task < CARRYING && ant.on_trail == 0;
        let veer = select(0, negate_if(FULL_TURN / 6, ant.edge > 0), is_whim);
        heading = (wanted + veer) & (FULL_TURN - 1);
        ant.edge = 0;
    }
    if ant.edge == 0 && can_pace(ant, heading) {
        return heading;
    }
    return keep_to_edge(ant);
}

// One ant's step.
fn walk(ant: ptr<function, Ant>) {
    let params = &tables[sheet.number].params;
    if sheet.now < ant.leaves {
        return;
    }
    if ant.task == CLAIMING {
        take_crumb(ant);
    }
    if hindrance(ant.x, ant.y) > OPEN_PAPER {
        displace(ant);
    }
    let turn = steer(ant);
    let wanted = (ant.heading + turn) & (FULL_TURN - 1);
    if ant.pause > 0 {
        feel_about(ant, wanted);
        return;
    }
    let heading = choose_heading(ant, wanted);
    if heading == NONE {
        return;
    }
    ant.heading = heading;
    let facing = direction_of(heading);
    let x = ant.x + cosine(facing, params.ants.pace);
    let y = ant.y + sine(facing, params.ants.pace);
    count_visits(ant, x, y);
    ant.x = x;
    ant.y = y;
    ant.paces += 1;
    arrive(ant);
}
