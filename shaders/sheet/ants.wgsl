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
        return HUGE;
    }
    let soiled = has(at(site, FLAGS), SCRUBBED) || at(site, OILS) > 0;
    let unpleasant =
        select(0, 1 + (at(site, DEPTH) >> 10), soiled) + max(at(site, HEAT) - rules[here.sheet].ant_too_hot, 0);
    return select(unpleasant, HUGE - 1, has(at(site, FLAGS), WALL));
}

fn is_in_probe(probe: i32, x: i32, y: i32) -> bool {
    let across = (x - peek(probe + 1)) >> 4;
    let down = (y - peek(probe + 2)) >> 4;
    let radius = peek(probe + 3) >> 4;
    let bits = clamp(2 * width(radius) - 24, 1, 30);
    let near = max(abs(across), abs(down)) <= radius;
    return near && scale(across, across, bits) + scale(down, down, bits) <= scale(radius, radius, bits);
}

fn walk() {
    if here.now < here.ant.leaves {
        return;
    }
    let left = smell_ahead(here.ant.heading - rules[here.sheet].ant_feeler);
    let right = smell_ahead(here.ant.heading + rules[here.sheet].ant_feeler);
    let all_three = left + smell_ahead(here.ant.heading) + right;
    let on_trail = all_three >= rules[here.sheet].ant_faint;
    let steering = select(0, scale(rules[here.sheet].ant_turn, ratio(right - left, all_three, 12), 12), on_trail);
    let whim = hash(rules[here.sheet].seed, here.ant.number, here.now, 24) - WHOLE / 2;
    let wander = scale(select(rules[here.sheet].ant_wander, rules[here.sheet].ant_trail_wander, on_trail), whim, 27);
    let heading = here.ant.heading + steering + wander;
    here.ant.on_trail = i32(on_trail);

    let x = here.ant.x + sine(heading + TURN / 4, rules[here.sheet].ant_pace);
    let y = here.ant.y + sine(heading, rules[here.sheet].ant_pace);
    let worst = max(hindrance(x, y), min(hindrance(x, here.ant.y), hindrance(here.ant.x, y)));
    if worst > hindrance(here.ant.x, here.ant.y) {
        here.ant.heading = (here.ant.heading + signed(3 * rules[here.sheet].ant_turn, has(here.ant.number, 1))) & (TURN - 1);
        return;
    }
    for (var number = 0; number < grid.probes; number++) {
        let probe = grid.probes_at + number * PROBE_WORDS;
        let was_in = here.ant.paces > 0 && is_in_probe(probe, here.ant.x, here.ant.y);
        if peek(probe) == here.sheet && !was_in && is_in_probe(probe, x, y) {
            post(probe + 4, 1);
        }
    }
    here.ant.x = x;
    here.ant.y = y;
    here.ant.heading = heading & (TURN - 1);
    here.ant.paces += 1;
    post(scent_at(x >> 12, y >> 12) + SCENTS, 1);
    wake(tile_at(x >> 12, y >> 12), SCENT_AWAKE);
}
