// Twin: src/sheet/layers/ants.rs, which has the reasons.

fn smell_ahead(angle: i32) -> i32 {
    var sum = 0;
    for (var third = 1; third < 4; third++) {
        let reach = rules[here.sheet].ant_reach * third / 3;
        let x = (here.ant.x + sine(angle + TURN / 4, reach)) >> 12;
        let y = (here.ant.y + sine(angle, reach)) >> 12;
        if is_inside(x, y) {
            sum += peek(scent_at(x, y));
        }
    }
    return sum / 3;
}

fn hindrance(x: i32, y: i32) -> i32 {
    let site = site_at(x >> 12, y >> 12);
    if site == NONE {
        return OFF_THE_SHEET;
    }
    let flags = at(site, FLAGS);
    let is_shunned = is_trouble(site) || has(flags, SCRUBBED) || at(site, OILS) > 0;
    return select(select(OPEN_PAPER, SHUNNED, is_shunned), WALLED, has(flags, WALL));
}

fn free_until(x: i32, y: i32) -> i32 {
    let site = site_at(x >> 12, y >> 12);
    return select(HUGE, at(site, WALL_BUILT), has(at(site, FLAGS), WALL));
}

fn is_walled_off(goal_x: i32, goal_y: i32) -> bool {
    var x = here.ant.x;
    var y = here.ant.y;
    let parts = 1 + (max(abs(goal_x - x), abs(goal_y - y)) >> 12);
    var is_stopped = false;
    for (var parts_left = parts; !is_stopped && parts_left > 0; parts_left--) {
        let next_x = x + (goal_x - x) / parts_left;
        let next_y = y + (goal_y - y) / parts_left;
        let round_the_corner = max(free_until(next_x, y), free_until(x, next_y));
        is_stopped = min(free_until(next_x, next_y), round_the_corner) < free_until(x, y);
        x = next_x;
        y = next_y;
    }
    return is_stopped;
}

fn probe_at(number: i32) -> i32 {
    return here.curves + PROBES_AT + number * PROBE_WORDS;
}

fn is_in_probe(probe: i32, x: i32, y: i32) -> bool {
    let across = (x - curves[probe + 1]) >> 4;
    let down = (y - curves[probe + 2]) >> 4;
    let radius = curves[probe + 3] >> 4;
    if max(abs(across), abs(down)) > radius {
        return false;
    }
    let bits = clamp(2 * width(radius) - 24, 1, 30);
    return scale(across, across, bits) + scale(down, down, bits) <= scale(radius, radius, bits);
}

fn grant_crumb() {
    let inbox = inbox_at(here.x, here.y);
    let claim = peek(inbox + INBOX_CLAIM * PLANE_WORDS);
    if claim == 0 {
        return;
    }
    poke(inbox + INBOX_CLAIM * PLANE_WORDS, 0);
    var food = NONE;
    for (var phase = POWDER; phase < SHEET; phase++) {
        for (var mask_left = held(phase); mask_left != 0; mask_left &= mask_left - 1) {
            let id = 32 * phase + firstTrailingBit(mask_left);
            food = select(food, id, has(kinds[here.kinds + id].tags, IS_FOOD) && amount(id) >= NOTICED);
        }
    }
    if food != NONE {
        let mass = min(amount(food), rules[here.sheet].ant_crumb);
        lose(heat_in(food, mass, heat_now()));
        add(food, -mass);
        poke(inbox + INBOX_WINNER * PLANE_WORDS, claim);
        poke(inbox + INBOX_CRUMB * PLANE_WORDS, 2 * mass + i32(has(kinds[here.kinds + food].tags, IS_SWEET)));
    }
}

fn take_crumb() {
    let inbox = inbox_at(here.ant.x >> 12, here.ant.y >> 12);
    here.ant.task = select(SEARCHING, RETURNING, here.ant.delivered > 0);
    if peek(inbox + INBOX_WINNER * PLANE_WORDS) == here.ant.number + 1 {
        let crumb = peek(inbox + INBOX_CRUMB * PLANE_WORDS);
        poke(inbox + INBOX_WINNER * PLANE_WORDS, 0);
        poke(inbox + INBOX_CRUMB * PLANE_WORDS, 0);
        here.ant.load = crumb >> 1;
        here.ant.rich = crumb & 1;
        here.ant.task = CARRYING;
        here.ant.heading += TURN / 2;
    }
}

fn displace() {
    let standing_on = hindrance(here.ant.x, here.ant.y);
    var closed = 0;
    var is_placed = false;
    for (var reach = FINE; !is_placed && reach < FINE * max(grid.width, grid.height); reach += reach / 2) {
        for (var way = 0; !is_placed && way < 8; way++) {
            let angle = here.ant.heading + TURN / 2 + way * (3 * TURN / 8);
            let x = here.ant.x + sine(angle + TURN / 4, reach);
            let y = here.ant.y + sine(angle, reach);
            if has(closed, bit(way)) || hindrance(x, y) >= standing_on {
                continue;
            }
            if !is_walled_off(x, y) {
                here.ant.x = x;
                here.ant.y = y;
                here.ant.heading = angle & (TURN - 1);
                is_placed = true;
            }
            closed |= bit(way);
        }
    }
}

fn bearing_off(x: i32, y: i32) -> i32 {
    let ahead = sine(here.ant.heading + TURN / 4, x - here.ant.x) + sine(here.ant.heading, y - here.ant.y);
    let aside = sine(here.ant.heading + TURN / 4, y - here.ant.y) - sine(here.ant.heading, x - here.ant.x);
    return select(ratio(aside, abs(aside) + abs(ahead), 12), signed(4096, aside < 0), ahead < 0);
}

fn pull_toward(x: i32, y: i32) -> i32 {
    return scale(rules[here.sheet].ant_homing, bearing_off(x, y), 12);
}

fn is_near(x: i32, y: i32) -> bool {
    return max(abs(x - here.ant.x), abs(y - here.ant.y)) <= rules[here.sheet].ant_door;
}

fn to_its_side(angle: i32) -> i32 {
    return signed(angle, has(here.ant.number, 1));
}

fn can_pace(angle: i32) -> bool {
    let x = here.ant.x + sine(angle + TURN / 4, rules[here.sheet].ant_pace);
    let y = here.ant.y + sine(angle, rules[here.sheet].ant_pace);
    if !has((x ^ here.ant.x) | (y ^ here.ant.y), -FINE) {
        return true;
    }
    var worst = min(hindrance(x, here.ant.y), hindrance(here.ant.x, y));
    let parts = 1 + (rules[here.sheet].ant_pace >> 12);
    for (var number = 0; number < parts; number++) {
        worst = max(worst, hindrance(x - (x - here.ant.x) * number / parts, y - (y - here.ant.y) * number / parts));
    }
    let is_simple = parts == 1 && worst < WALLED;
    return worst <= hindrance(here.ant.x, here.ant.y) && (is_simple || !is_walled_off(x, y));
}

fn open_heading(wanted: i32) -> i32 {
    if can_pace(wanted) {
        return wanted;
    }
    var found = NONE;
    for (var attempt = 2; found == NONE && attempt < 34; attempt++) {
        let turn = select(attempt, attempt - 16, attempt > 17);
        let either_way = to_its_side(signed((turn >> 1) * (TURN / 16), has(turn, 1)));
        let off_the_edge = signed((turn - 1) * (TURN / 24), here.ant.skirting > 0);
        let angle = (wanted + select(off_the_edge, either_way, here.ant.skirting == 0)) & (TURN - 1);
        let x = here.ant.x + sine(angle + TURN / 4, rules[here.sheet].ant_length);
        let is_clear = attempt > 17 || hindrance(x, here.ant.y + sine(angle, rules[here.sheet].ant_length)) == OPEN_PAPER;
        if is_clear && can_pace(angle) {
            found = angle;
        }
    }
    return found;
}

fn is_barred(angle: i32) -> bool {
    let across = here.ant.home_x - here.ant.x;
    let down = here.ant.home_y - here.ant.y;
    let size = max(abs(across), abs(down));
    let along_x = ratio(sine(angle + TURN / 4, across) - sine(angle, down), size, 12);
    let along_y = ratio(sine(angle, across) + sine(angle + TURN / 4, down), size, 12);
    var worst = 0;
    for (var cells = 1; cells < (1 + (rules[here.sheet].ant_reach >> 12)); cells++) {
        worst = max(worst, hindrance(here.ant.x + cells * along_x, here.ant.y + cells * along_y));
    }
    return worst > OPEN_PAPER;
}

fn turns_back() -> bool {
    if here.ant.task != CARRYING || here.ant.on_trail == 1 || here.ant.skirting != 0 {
        return false;
    }
    var detour = 0;
    for (var tens = 6; tens < 9; tens++) {
        detour += i32(is_barred(tens * (TURN / 36)) && is_barred(-tens * (TURN / 36)));
    }
    return hash(rules[here.sheet].seed, here.ant.number, here.now, 25) < rules[here.sheet].ant_turning_back / 9 * detour * detour;
}

fn steer() -> i32 {
    let left = smell_ahead(here.ant.heading - rules[here.sheet].ant_feeler);
    let right = smell_ahead(here.ant.heading + rules[here.sheet].ant_feeler);
    let all_three = left + smell_ahead(here.ant.heading) + right;
    let on_trail = all_three >= rules[here.sheet].ant_faint;
    if here.ant.on_trail == 1 && !on_trail && here.ant.task < CARRYING {
        here.ant.pause = rules[here.sheet].ant_pause;
    }
    here.ant.on_trail = i32(on_trail);
    let measure = scale(all_three, rules[here.sheet].ant_by_ratio, 12) + scale(2 * FULL_SCENT, 4096 - rules[here.sheet].ant_by_ratio, 12);
    var turn = select(0, scale(rules[here.sheet].ant_turn, ratio(right - left, measure, 12), 12), on_trail);
    if here.ant.skirting != 0 {
        turn = signed(rules[here.sheet].ant_turn, here.ant.skirting < 0);
    } else if here.ant.task == CARRYING {
        turn = turn / 2 + pull_toward(here.ant.home_x, here.ant.home_y);
    } else if here.ant.task == RETURNING {
        turn += pull_toward(2 * here.ant.x - here.ant.home_x, 2 * here.ant.y - here.ant.home_y) / 3;
    } else if here.ant.task == SCOUTING {
        turn = 2 * pull_toward(here.ant.goal_x, here.ant.goal_y);
    }

    let x = (here.ant.x + sine(here.ant.heading + TURN / 4, rules[here.sheet].ant_length)) >> 12;
    let y = (here.ant.y + sine(here.ant.heading, rules[here.sheet].ant_length)) >> 12;
    if is_inside(x, y) {
        let itself = i32(scent_at(x, y) == scent_at(here.ant.x >> 12, here.ant.y >> 12));
        turn += select(0, to_its_side(rules[here.sheet].ant_turn / 4), peek(scent_at(x, y) + CROWD) > itself);
    }
    let whim = hash(rules[here.sheet].seed, here.ant.number, here.now, 24) - WHOLE / 2;
    let guided = on_trail || here.ant.task >= CARRYING;
    return clamp(turn, -rules[here.sheet].ant_turn, rules[here.sheet].ant_turn)
        + scale(select(rules[here.sheet].ant_wander, rules[here.sheet].ant_trail_wander, guided), whim, 27);
}

fn arrive() {
    let x = here.ant.x >> 12;
    let y = here.ant.y >> 12;
    let unladen = select(rules[here.sheet].ant_searching, rules[here.sheet].ant_returning, here.ant.task == RETURNING);
    let marks = select(unladen, 64, here.ant.task >= CARRYING);
    if here.ant.skirting == 0 {
        post(scent_at(x, y) + MARKS, select(marks, scale(marks, rules[here.sheet].ant_rich, 8), here.ant.rich == 1));
    } else {
        let faces_home = abs(bearing_off(here.ant.home_x, here.ant.home_y)) <= 2048;
        here.ant.skirting = select(here.ant.skirting - signed(1, here.ant.skirting < 0), 0, faces_home);
    }
    post(scent_at(x, y) + ARRIVING, 1);
    wake(tile_at(x, y), SCENT_AWAKE);
    if here.ant.task == CARRYING && is_near(here.ant.home_x, here.ant.home_y) {
        here.ant.eaten_high += (here.ant.eaten_low + here.ant.load) >> 24;
        here.ant.eaten_low = (here.ant.eaten_low + here.ant.load) & 0xffffff;
        here.ant.load = 0;
        here.ant.delivered += 1;
        here.ant.task = RETURNING;
        here.ant.heading += TURN / 2;
    } else if here.ant.task == SCOUTING && is_near(here.ant.goal_x, here.ant.goal_y) {
        here.ant.task = SEARCHING;
    } else if here.ant.task != CARRYING && has(at(site_at(x, y), TAGS), IS_FOOD) {
        post_most(inbox_at(x, y) + INBOX_CLAIM * PLANE_WORDS, here.ant.number + 1);
        wake(tile_at(x, y), HEAT_AWAKE);
        here.ant.task = CLAIMING;
    }
}

fn walk() {
    if here.now < here.ant.leaves {
        return;
    }
    if here.ant.task == CLAIMING {
        take_crumb();
    }
    if hindrance(here.ant.x, here.ant.y) > OPEN_PAPER {
        displace();
    }
    let wanted = (here.ant.heading + steer()) & (TURN - 1);
    if here.ant.pause > 0 {
        here.ant.task = select(here.ant.task, SEARCHING, here.ant.pause == 1 && here.ant.on_trail == 0 && here.ant.task == RETURNING);
        here.ant.pause = select(here.ant.pause - 1, 0, here.ant.on_trail == 1);
        here.ant.heading = wanted;
        return;
    }
    let heading = open_heading(wanted);
    if heading == NONE {
        return;
    }
    here.ant.heading = heading;
    if heading != wanted && turns_back() {
        here.ant.skirting = signed(rules[here.sheet].ant_skirting, bearing_off(here.ant.home_x, here.ant.home_y) > 0);
        here.ant.heading = (heading + TURN / 2) & (TURN - 1);
        return;
    }
    let x = here.ant.x + sine(heading + TURN / 4, rules[here.sheet].ant_pace);
    let y = here.ant.y + sine(heading, rules[here.sheet].ant_pace);
    for (var number = 0; number < rules[here.sheet].probes; number++) {
        let probe = probe_at(number);
        if here.now < curves[probe] || !is_in_probe(probe, x, y) {
            continue;
        }
        if here.ant.paces == 0 || !is_in_probe(probe, here.ant.x, here.ant.y) {
            post(grid.visits_at + here.sheet * MOST_PROBES + number, 1);
        }
    }
    here.ant.x = x;
    here.ant.y = y;
    here.ant.paces += 1;
    arrive();
}
