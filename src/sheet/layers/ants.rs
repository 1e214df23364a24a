//! Ants: they search, follow trail by the ratio of what their feelers sense, carry crumbs home, and lay more trail.

use super::prelude::*;
use super::senses::is_trouble;

fn smell_ahead(k: &Ctx, angle: i32) -> i32 {
    let mut sum = 0;
    // A feeler sweeps its whole length, so a narrow trail is not stepped over.
    for third in 1..4 {
        let reach = k.rules.ant_reach * third / 3;
        let x = (k.ant.x + sine(k, angle + TURN / 4, reach)) >> 12;
        let y = (k.ant.y + sine(k, angle, reach)) >> 12;
        if is_inside(k, x, y) {
            sum += peek(k, scent_at(k, x, y));
        }
    }
    sum / 3
}

/// From `OPEN_PAPER` to `OFF_THE_SHEET`. An ant never steps to where it is greater, so one that stands in a flood may
/// wade, and still keeps off a wall.
fn hindrance(k: &Ctx, x: i32, y: i32) -> i32 {
    let site = site_at(k, x >> 12, y >> 12);
    if site == NONE {
        return OFF_THE_SHEET;
    }
    let flags = at(k, site, FLAGS);
    let is_shunned = is_trouble(k, site) || has(flags, SCRUBBED) || at(k, site, OILS) > 0;
    select(select(OPEN_PAPER, SHUNNED, is_shunned), WALLED, has(flags, WALL))
}

/// The step until which a place on the sheet was free of walls.
fn free_until(k: &Ctx, x: i32, y: i32) -> i32 {
    let site = site_at(k, x >> 12, y >> 12);
    select(HUGE, at(k, site, WALL_BUILT), has(at(k, site, FLAGS), WALL))
}

/// Whether the straight way to a place on the sheet leads into a wall, or between two of its cells that touch at a
/// corner. An ant on which a wall was built may leave through that one, but not through an older one that it touches.
fn is_walled_off(k: &Ctx, goal_x: i32, goal_y: i32) -> bool {
    let (mut x, mut y) = (k.ant.x, k.ant.y);
    let parts = 1 + (max(abs(goal_x - x), abs(goal_y - y)) >> 12);
    for parts_left in (1..=parts).rev() {
        let next_x = x + (goal_x - x) / parts_left;
        let next_y = y + (goal_y - y) / parts_left;
        let round_the_corner = max(free_until(k, next_x, y), free_until(k, x, next_y));
        if min(free_until(k, next_x, next_y), round_the_corner) < free_until(k, x, y) {
            return true;
        }
        (x, y) = (next_x, next_y);
    }
    false
}

fn probe_at(number: i32) -> i32 {
    PROBES_AT + number * PROBE_WORDS
}

fn is_in_probe(k: &Ctx, probe: i32, x: i32, y: i32) -> bool {
    let across = (x - k.curves[probe + 1]) >> 4;
    let down = (y - k.curves[probe + 2]) >> 4;
    let radius = k.curves[probe + 3] >> 4;
    if max(abs(across), abs(down)) > radius {
        return false;
    }
    let bits = clamp(2 * width(radius) - 24, 1, 30);
    scale(across, across, bits) + scale(down, down, bits) <= scale(radius, radius, bits)
}

/// The cell gives one crumb a step, to the highest number that has asked, so the order of asking means nothing.
#[inline(always)]
pub(super) fn grant_crumb(k: &mut Strip, claims: &Cells) {
    only!(k, |n| claims[n] != 0, return);
    put_in_inbox(k, INBOX_CLAIM, all(0));
    // Of several foods, the last is given.
    let foods: Vec<i32> = (POWDER..SHEET).flat_map(|phase| each_of(k, held(k, phase), phase)).collect();
    let mut is_served = all(0);
    for food in foods.into_iter().rev() {
        let (tags, present) = (k.kinds[food].tags, *amount(k, food));
        only!(k, |n| (is_served[n] == 0) & has(tags, IS_FOOD) & (present[n] >= NOTICED), continue);
        is_served = with_bits(k, &is_served, k.on);
        let mass = cells!(|n| min(present[n], k.rules.ant_crumb));
        lose(k, heat_in(k, food, &mass, &heat_now(k)));
        add(k, food, cells!(|n| -mass[n]));
        put_in_inbox(k, INBOX_WINNER, *claims);
        put_in_inbox(k, INBOX_CRUMB, cells!(|n| 2 * mass[n] + i32::from(has(tags, IS_SWEET))));
    }
}

fn take_crumb(k: &mut Ctx) {
    let inbox = inbox_at(k, k.ant.x >> 12, k.ant.y >> 12);
    k.ant.task = select(SEARCHING, RETURNING, k.ant.delivered > 0);
    if peek(k, inbox + INBOX_WINNER * PLANE_WORDS) == k.ant.number + 1 {
        let crumb = peek(k, inbox + INBOX_CRUMB * PLANE_WORDS);
        poke(k, inbox + INBOX_WINNER * PLANE_WORDS, 0);
        poke(k, inbox + INBOX_CRUMB * PLANE_WORDS, 0);
        k.ant.load = crumb >> 1;
        k.ant.rich = crumb & 1;
        k.ant.task = CARRYING;
        k.ant.heading += TURN / 2;
    }
}

/// Whatever falls on an ant, floods it or heats its spot moves it to the nearest better place on its side of any wall,
/// behind it if it can. With no such place in sight, it stays.
fn displace(k: &mut Ctx) {
    let standing_on = hindrance(k, k.ant.x, k.ant.y);
    // A bit for each way that has met a wall, so that no way is followed cell by cell twice.
    let mut closed = 0;
    let mut reach = FINE;
    while reach < FINE * max(k.grid.width, k.grid.height) {
        for way in 0..8 {
            let angle = k.ant.heading + TURN / 2 + way * (3 * TURN / 8);
            let x = k.ant.x + sine(k, angle + TURN / 4, reach);
            let y = k.ant.y + sine(k, angle, reach);
            if has(closed, bit(way)) || hindrance(k, x, y) >= standing_on {
                continue;
            }
            if !is_walled_off(k, x, y) {
                k.ant.x = x;
                k.ant.y = y;
                k.ant.heading = angle & (TURN - 1);
                return;
            }
            closed |= bit(way);
        }
        reach += reach / 2;
    }
}

/// How far to the side a place lies: 2,048 at 45°, and 4,096 abeam or behind.
fn bearing_off(k: &Ctx, x: i32, y: i32) -> i32 {
    let ahead = sine(k, k.ant.heading + TURN / 4, x - k.ant.x) + sine(k, k.ant.heading, y - k.ant.y);
    let aside = sine(k, k.ant.heading + TURN / 4, y - k.ant.y) - sine(k, k.ant.heading, x - k.ant.x);
    select(ratio(aside, abs(aside) + abs(ahead), 12), signed(4096, aside < 0), ahead < 0)
}

fn pull_toward(k: &Ctx, x: i32, y: i32) -> i32 {
    scale(k.rules.ant_homing, bearing_off(k, x, y), 12)
}

fn is_near(k: &Ctx, x: i32, y: i32) -> bool {
    max(abs(x - k.ant.x), abs(y - k.ant.y)) <= k.rules.ant_door
}

/// Half the ants favour their left. If all favoured one side, a crowd would take that side at every fork.
#[inline(always)]
fn to_its_side(k: &Ctx, angle: i32) -> i32 {
    signed(angle, has(k.ant.number, 1))
}

/// Whether a pace at this angle leads nowhere worse. The way there is tried too, so that no thin or diagonal wall is
/// stepped over.
fn can_pace(k: &Ctx, angle: i32) -> bool {
    let x = k.ant.x + sine(k, angle + TURN / 4, k.rules.ant_pace);
    let y = k.ant.y + sine(k, angle, k.rules.ant_pace);
    if !has((x ^ k.ant.x) | (y ^ k.ant.y), -FINE) {
        return true;
    }
    let mut worst = min(hindrance(k, x, k.ant.y), hindrance(k, k.ant.x, y));
    let parts = 1 + (k.rules.ant_pace >> 12);
    for number in 0..parts {
        worst = max(worst, hindrance(k, x - (x - k.ant.x) * number / parts, y - (y - k.ant.y) * number / parts));
    }
    // That settles most paces, but not one of several cells, which has corners along it, nor one within a wall.
    let is_simple = parts == 1 && worst < WALLED;
    worst <= hindrance(k, k.ant.x, k.ant.y) && (is_simple || !is_walled_off(k, x, y))
}

/// The open heading that is nearest the wanted one, or `NONE`.
fn open_heading(k: &Ctx, wanted: i32) -> i32 {
    if can_pace(k, wanted) {
        return wanted;
    }
    // First it looks a body's length ahead, so as not to turn into the next corner.
    for attempt in 2..34 {
        let turn = select(attempt, attempt - 16, attempt > 17);
        let either_way = to_its_side(k, signed((turn >> 1) * (TURN / 16), has(turn, 1)));
        let off_the_edge = signed((turn - 1) * (TURN / 24), k.ant.skirting > 0);
        let angle = (wanted + select(off_the_edge, either_way, k.ant.skirting == 0)) & (TURN - 1);
        let x = k.ant.x + sine(k, angle + TURN / 4, k.rules.ant_length);
        let is_clear = attempt > 17 || hindrance(k, x, k.ant.y + sine(k, angle, k.rules.ant_length)) == OPEN_PAPER;
        if is_clear && can_pace(k, angle) {
            return angle;
        }
    }
    NONE
}

/// Whether anything bars the way, as far as its feelers reach, at an angle to its way home.
fn is_barred(k: &Ctx, angle: i32) -> bool {
    let across = k.ant.home_x - k.ant.x;
    let down = k.ant.home_y - k.ant.y;
    let size = max(abs(across), abs(down));
    let along_x = ratio(sine(k, angle + TURN / 4, across) - sine(k, angle, down), size, 12);
    let along_y = ratio(sine(k, angle, across) + sine(k, angle + TURN / 4, down), size, 12);
    let mut worst = 0;
    for cells in 1..1 + (k.rules.ant_reach >> 12) {
        worst = max(worst, hindrance(k, k.ant.x + cells * along_x, k.ant.y + cells * along_y));
    }
    worst > OPEN_PAPER
}

/// With no trail to trust, a laden ant that meets an edge may turn back, and skirt it the other way until it faces home
/// again. The chance grows with the square of the detour: from none under 60° off its way home, to the most at 80°.
fn turns_back(k: &Ctx) -> bool {
    if k.ant.task != CARRYING || k.ant.on_trail == 1 || k.ant.skirting != 0 {
        return false;
    }
    let mut detour = 0;
    for tens in 6..9 {
        detour += i32::from(is_barred(k, tens * (TURN / 36)) && is_barred(k, -tens * (TURN / 36)));
    }
    hash(k.rules.seed, k.ant.number, k.now, 25) < k.rules.ant_turning_back / 9 * detour * detour
}

fn steer(k: &mut Ctx) -> i32 {
    let left = smell_ahead(k, k.ant.heading - k.rules.ant_feeler);
    let right = smell_ahead(k, k.ant.heading + k.rules.ant_feeler);
    let all_three = left + smell_ahead(k, k.ant.heading) + right;
    let on_trail = all_three >= k.rules.ant_faint;
    if k.ant.on_trail == 1 && !on_trail && k.ant.task < CARRYING {
        k.ant.pause = k.rules.ant_pause;
    }
    k.ant.on_trail = i32::from(on_trail);
    let measure = scale(all_three, k.rules.ant_by_ratio, 12) + scale(2 * FULL_SCENT, 4096 - k.rules.ant_by_ratio, 12);
    let mut turn = select(0, scale(k.rules.ant_turn, ratio(right - left, measure, 12), 12), on_trail);
    if k.ant.skirting != 0 {
        turn = signed(k.rules.ant_turn, k.ant.skirting < 0);
    } else if k.ant.task == CARRYING {
        turn = turn / 2 + pull_toward(k, k.ant.home_x, k.ant.home_y);
    } else if k.ant.task == RETURNING {
        // It knows that food lies away from home, so it does not follow its own trail round in a mill.
        turn += pull_toward(k, 2 * k.ant.x - k.ant.home_x, 2 * k.ant.y - k.ant.home_y) / 3;
    } else if k.ant.task == SCOUTING {
        turn = 2 * pull_toward(k, k.ant.goal_x, k.ant.goal_y);
    }

    // It gives way if another is just ahead.
    let x = (k.ant.x + sine(k, k.ant.heading + TURN / 4, k.rules.ant_length)) >> 12;
    let y = (k.ant.y + sine(k, k.ant.heading, k.rules.ant_length)) >> 12;
    if is_inside(k, x, y) {
        let itself = i32::from(scent_at(k, x, y) == scent_at(k, k.ant.x >> 12, k.ant.y >> 12));
        turn += select(0, to_its_side(k, k.rules.ant_turn / 4), peek(k, scent_at(k, x, y) + CROWD) > itself);
    }
    let whim = hash(k.rules.seed, k.ant.number, k.now, 24) - WHOLE / 2;
    let guided = on_trail || k.ant.task >= CARRYING;
    clamp(turn, -k.rules.ant_turn, k.rules.ant_turn)
        + scale(select(k.rules.ant_wander, k.rules.ant_trail_wander, guided), whim, 27)
}

/// What it does at the end of a pace: lay, ask for a crumb, or hand one in.
fn arrive(k: &mut Ctx) {
    let x = k.ant.x >> 12;
    let y = k.ant.y >> 12;
    let unladen = select(k.rules.ant_searching, k.rules.ant_returning, k.ant.task == RETURNING);
    let marks = select(unladen, 64, k.ant.task >= CARRYING);
    if k.ant.skirting == 0 {
        post(k, scent_at(k, x, y) + MARKS, select(marks, scale(marks, k.rules.ant_rich, 8), k.ant.rich == 1));
    } else {
        let faces_home = abs(bearing_off(k, k.ant.home_x, k.ant.home_y)) <= 2048;
        k.ant.skirting = select(k.ant.skirting - signed(1, k.ant.skirting < 0), 0, faces_home);
    }
    post(k, scent_at(k, x, y) + ARRIVING, 1);
    wake(k, tile_at(k, x, y), SCENT_AWAKE);
    if k.ant.task == CARRYING && is_near(k, k.ant.home_x, k.ant.home_y) {
        k.ant.eaten_high += (k.ant.eaten_low + k.ant.load) >> 24;
        k.ant.eaten_low = (k.ant.eaten_low + k.ant.load) & 0xff_ffff;
        k.ant.load = 0;
        k.ant.delivered += 1;
        k.ant.task = RETURNING;
        k.ant.heading += TURN / 2;
    } else if k.ant.task == SCOUTING && is_near(k, k.ant.goal_x, k.ant.goal_y) {
        k.ant.task = SEARCHING;
    } else if k.ant.task != CARRYING && has(at(k, site_at(k, x, y), TAGS), IS_FOOD) {
        post_most(k, inbox_at(k, x, y) + INBOX_CLAIM * PLANE_WORDS, k.ant.number + 1);
        wake(k, tile_at(k, x, y), HEAT_AWAKE);
        k.ant.task = CLAIMING;
    }
}

pub(crate) fn walk(k: &mut Ctx) {
    if k.now < k.ant.leaves {
        return;
    }
    if k.ant.task == CLAIMING {
        take_crumb(k);
    }
    if hindrance(k, k.ant.x, k.ant.y) > OPEN_PAPER {
        displace(k);
    }
    let wanted = (k.ant.heading + steer(k)) & (TURN - 1);
    if k.ant.pause > 0 {
        // It feels about on the spot, and goes on as soon as it finds the trail. If it does not, it is searching again.
        k.ant.task = select(k.ant.task, SEARCHING, k.ant.pause == 1 && k.ant.on_trail == 0 && k.ant.task == RETURNING);
        k.ant.pause = select(k.ant.pause - 1, 0, k.ant.on_trail == 1);
        k.ant.heading = wanted;
        return;
    }
    let heading = open_heading(k, wanted);
    if heading == NONE {
        return;
    }
    k.ant.heading = heading;
    if heading != wanted && turns_back(k) {
        // The edge was on the side of its home, and will now be on the other.
        k.ant.skirting = signed(k.rules.ant_skirting, bearing_off(k, k.ant.home_x, k.ant.home_y) > 0);
        k.ant.heading = (heading + TURN / 2) & (TURN - 1);
        return;
    }
    let x = k.ant.x + sine(k, heading + TURN / 4, k.rules.ant_pace);
    let y = k.ant.y + sine(k, heading, k.rules.ant_pace);
    for number in 0..k.rules.probes {
        let probe = probe_at(number);
        if k.now < k.curves[probe] || !is_in_probe(k, probe, x, y) {
            continue;
        }
        if k.ant.paces == 0 || !is_in_probe(k, probe, k.ant.x, k.ant.y) {
            post(k, k.grid.visits_at + k.sheet * MOST_PROBES + number, 1);
        }
    }
    k.ant.x = x;
    k.ant.y = y;
    k.ant.paces += 1;
    arrive(k);
}
