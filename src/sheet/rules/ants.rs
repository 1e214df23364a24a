//! Ants: they search, follow trail, carry crumbs home, and lay more trail. Places are in subcells,
//! and a turn is an angle in one step.

use super::ant_edges::{along_edge, is_way_clear, side_of_edge};
use super::ant_paths::{can_pace, displace, hindrance, is_way_barred, to_its_side};
use super::ant_routes::{
    bound_for, distance_to_go, homeward, is_in_view, is_wall_near, look_back, spot_at,
};
use super::numerics::{cosine, direction_of, sine};
use super::place::scent_address;
use super::prelude::*;
use super::signals::wake_tile;

layer! {
    params AntParams(units) {
        pace = units.subcells(units.fact("ant.speed_mm_s") * DT_S);
        reach = units.subcells(units.fact("ant.reach_mm"));
        body_length = units.subcells(2.0);
        /// How far ahead it feels an edge.
        touch = units.subcells(2.0).max(5 * SUBCELLS / 2);
        /// The chance in a step that an ant with nowhere to go leaves its edge.
        leaving_edge = rate(1.0 / units.fact("ant.edge_s"));
        /// How near its nest or its goal it must come.
        door = units.subcells(units.fact("ant.door_mm")).max(SUBCELLS);
        feeler_angle = angle(units.fact("ant.feeler_deg").to_radians());
        max_turn = angle(units.fact("ant.turn_rad_s") * DT_S);
        wander = angle(units.fact("ant.wander_rad_s") * DT_S);
        guided_wander =
            angle(units.fact("ant.wander_rad_s") * units.fact("ant.trail_wander_share") * DT_S);
        homing = angle(units.fact("ant.homing_rad_s") * DT_S);
        faintest_trail = scent_strength(units.fact("ant.faint_share")).max(1);
        /// How far it steers by the ratio of its feelers, and not their difference, × 2¹².
        by_ratio = fixed(units.fact("ant.ratio_share"), 12);
        pause_steps = whole(units.fact("ant.feeling_pause_s") / DT_S);
        /// Beside `FULL_MARK`, which it lays as it comes home.
        searching_mark = fixed(units.fact("ant.searching_share"), 6);
        returning_mark = fixed(units.fact("ant.returning_share"), 6);
        /// Its marks' factor after a sweet food, × 2⁸.
        rich_factor = fixed(1.0 + units.fact("ant.rich_share"), 8);
        turning_back = share(units.fact("ant.turning_back_share"));
        skirting_steps = whole(units.fact("ant.skirting_pause_s") / DT_S);
        crumb_mass = {
            let cell_mm2 = units.cell_mm * units.cell_mm;
            let mass = units.fact("ant.crumb_mg") * 1e3 * MASS_PER_G_M2 / cell_mm2;
            whole(mass).clamp(1, 1 << 22)
        };
    }
    streams {
        STREAM_WANDERING = 24;
        STREAM_TURNING_BACK = 25;
        STREAM_LEAVING_EDGE = 38;
    }
}

/// From 0 to `UNITY`, for this ant in this step.
#[inline(always)]
fn ant_noise(sheet: &SheetData, ant: &Ant, stream: Stream) -> i32 {
    let params = sheet.params;
    return hash(params.seed, ant.number, sheet.now, stream);
}

/// The mean scent under a feeler. It sweeps its whole length, so a narrow trail is not stepped
/// over, but it does not reach through a wall.
#[inline(always)]
fn smell_ahead(sheet: &SheetData, ant: &Ant, angle: i32) -> i32 {
    let params = sheet.params;
    let direction = direction_of(sheet, angle);
    let mut sum = 0;
    let mut is_by_wall = is_wall_near(sheet, ant.x, ant.y);
    for third in 1..4 {
        let reach = params.ants.reach * third / 3;
        let x = ant.x + cosine(direction, reach);
        let y = ant.y + sine(direction, reach);
        if is_inside(sheet, x >> 12, y >> 12) {
            is_by_wall = is_by_wall || is_wall_near(sheet, x, y);
            let scent = scent_address(sheet, x >> 12, y >> 12);
            let strength = read_counter(sheet, scent + SCENT_STRENGTH);
            let may_be_hidden = strength != 0 && is_by_wall;
            if !may_be_hidden || is_in_view(sheet, spot_at(ant.x, ant.y), spot_at(x, y)) {
                sum += strength;
            }
        }
    }
    return sum / 3;
}

/// Weber's law, as Perna measured it: an ant turns in proportion to (R − L) / (R + L), so a faint
/// trail holds it as well as a strong one. Ours have a third feeler in the middle. One that loses
/// its trail stops to feel about.
#[inline(always)]
fn follow_trail(sheet: &SheetData, ant: &mut Ant) -> i32 {
    let params = sheet.params;
    let left = smell_ahead(sheet, ant, ant.heading - params.ants.feeler_angle);
    let right = smell_ahead(sheet, ant, ant.heading + params.ants.feeler_angle);
    let total = left + smell_ahead(sheet, ant, ant.heading) + right;
    let on_trail = total >= params.ants.faintest_trail;
    if ant.on_trail == 1 && !on_trail && ant.task < CARRYING && ant.edge == 0 {
        ant.pause = params.ants.pause_steps;
    }
    ant.on_trail = i32::from(on_trail);
    let relative = mul_shift(total, params.ants.by_ratio, 12);
    let absolute = mul_shift(2 * FULL_SCENT, 4096 - params.ants.by_ratio, 12);
    let contrast = div_shift(right - left, relative + absolute, 12);
    return select(0, mul_shift(params.ants.max_turn, contrast, 12), on_trail);
}

/// How far to its right a place lies: 2,048 at 45°, and 4,096 abeam or behind.
fn bearing_off(sheet: &SheetData, ant: &Ant, x: i32, y: i32) -> i32 {
    let facing = direction_of(sheet, ant.heading);
    let ahead = cosine(facing, x - ant.x) + sine(facing, y - ant.y);
    let aside = cosine(facing, y - ant.y) - sine(facing, x - ant.x);
    let in_front = div_shift(aside, abs(aside) + abs(ahead), 12);
    return select(in_front, negate_if(4096, aside < 0), ahead < 0);
}

/// The same of its home, or of its next landmark on the way there.
fn bearing_of_home(sheet: &SheetData, ant: &Ant) -> i32 {
    return bearing_off(sheet, ant, homeward(ant, 0), homeward(ant, 1));
}

/// Path integration: an ant always knows the way to where it has been (Wittlinger).
fn pull_toward(sheet: &SheetData, ant: &Ant, x: i32, y: i32) -> i32 {
    let params = sheet.params;
    return mul_shift(params.ants.homing, bearing_off(sheet, ant, x, y), 12);
}

/// The turn that its task makes of the trail's.
#[inline(always)]
fn turn_for_task(sheet: &SheetData, ant: &Ant, by_trail: i32) -> i32 {
    if ant.task == SEARCHING {
        return by_trail;
    }
    // Going out again, it knows that food lies away from home, so it does not follow its own trail
    // in a mill.
    let is_returning = ant.task == RETURNING;
    let x = ant.x + negate_if(bound_for(ant, 0) - ant.x, is_returning);
    let y = ant.y + negate_if(bound_for(ant, 1) - ant.y, is_returning);
    let pull = pull_toward(sheet, ant, x, y);
    let unladen = select(2 * pull, by_trail + pull / 3, is_returning);
    return select(unladen, by_trail / 2 + pull, ant.task == CARRYING);
}

/// It gives way if another is just ahead.
#[inline(always)]
fn turn_for_crowd(sheet: &SheetData, ant: &Ant) -> i32 {
    let params = sheet.params;
    let facing = direction_of(sheet, ant.heading);
    let x = (ant.x + cosine(facing, params.ants.body_length)) >> 12;
    let y = (ant.y + sine(facing, params.ants.body_length)) >> 12;
    if !is_inside(sheet, x, y) {
        return 0;
    }
    let ahead = scent_address(sheet, x, y);
    let itself = i32::from(ahead == scent_address(sheet, ant.x >> 12, ant.y >> 12));
    let is_crowded = read_counter(sheet, ahead + ANTS_PRESENT) > itself;
    return select(0, to_its_side(ant, params.ants.max_turn / 4), is_crowded);
}

/// A correlated random walk, steered by trail, task and crowd.
#[inline(always)]
fn steer(sheet: &SheetData, ant: &mut Ant) -> i32 {
    let params = sheet.params;
    let by_trail = follow_trail(sheet, ant);
    let turn = turn_for_task(sheet, ant, by_trail) + turn_for_crowd(sheet, ant);
    let is_guided = ant.on_trail == 1 || ant.task >= CARRYING;
    let wander = select(params.ants.wander, params.ants.guided_wander, is_guided);
    let noise = ant_noise(sheet, ant, STREAM_WANDERING);
    let whim = mul_shift(wander, noise - UNITY / 2, 27);
    return clamp(turn, -params.ants.max_turn, params.ants.max_turn) + whim;
}

/// U-turns (Beckers): with no trail to trust, a laden ant that meets an edge may turn back, and
/// skirt it the other way until it faces home again. The chance grows with the square of the
/// detour, from none under 60° off its way home to the most at 80°.
fn turns_back(sheet: &SheetData, ant: &Ant) -> bool {
    let params = sheet.params;
    if ant.task != CARRYING || ant.on_trail == 1 || ant.skirting != 0 {
        return false;
    }
    let mut barred = 0;
    for tens in 6..9 {
        let angle = tens * (FULL_TURN / 36);
        barred += i32::from(is_way_barred(sheet, ant, angle) && is_way_barred(sheet, ant, -angle));
    }
    return ant_noise(sheet, ant, STREAM_TURNING_BACK)
        < params.ants.turning_back / 9 * barred * barred;
}

/// Hears whether it was given the crumb that it asked for.
pub(crate) fn take_crumb(sheet: &SheetData, ant: &mut Ant) {
    let winner = inbox_address(sheet, ant.x >> 12, ant.y >> 12, INBOX_WINNER);
    let crumb = inbox_address(sheet, ant.x >> 12, ant.y >> 12, INBOX_CRUMB);
    ant.task = select(SEARCHING, RETURNING, ant.delivered > 0);
    if read_counter(sheet, winner) == ant.number + 1 {
        ant.load = read_counter(sheet, crumb) >> 1;
        ant.rich = read_counter(sheet, crumb) & 1;
        ant.task = CARRYING;
        ant.edge = 0;
        ant.heading += FULL_TURN / 2;
        write_counter(sheet, winner, 0);
        write_counter(sheet, crumb, 0);
    }
}

pub(crate) fn deliver_crumb(ant: &mut Ant) {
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

/// It lays most on its way home, and more for a sweet food (Beckers). While it searches it marks
/// only new, open ground, or a crowd would wear a trail to nowhere and mill on it.
#[inline(always)]
fn lay_trail(sheet: &SheetData, ant: &Ant, scent: i32) {
    let params = sheet.params;
    let is_exploring = ant.edge == 0 && ant.on_trail == 0;
    let searching = select(0, params.ants.searching_mark, is_exploring);
    let returning = params.ants.returning_mark;
    let unladen = select(searching, returning, ant.task == RETURNING);
    let mark = select(unladen, FULL_MARK, ant.task >= CARRYING);
    let rich_mark = mul_shift(mark, params.ants.rich_factor, 8);
    let laid = select(mark, rich_mark, ant.rich == 1);
    add_to_counter(sheet, scent + SCENT_MARKS, laid);
}

#[inline(always)]
fn is_near(sheet: &SheetData, ant: &Ant, x: i32, y: i32) -> bool {
    let params = sheet.params;
    return max(abs(x - ant.x), abs(y - ant.y)) <= params.ants.door;
}

/// What it does at the end of a pace: lay, hand in a crumb, or ask for one.
#[inline(always)]
fn arrive(sheet: &SheetData, ant: &mut Ant) {
    let x = ant.x >> 12;
    let y = ant.y >> 12;
    let scent = scent_address(sheet, x, y);
    if ant.skirting == 0 {
        lay_trail(sheet, ant, scent);
    } else {
        let faces_home = abs(bearing_of_home(sheet, ant)) <= 2048;
        ant.skirting = select(ant.skirting - 1, 0, faces_home);
    }
    look_back(sheet, ant);
    add_to_counter(sheet, scent + ANTS_ARRIVING, 1);
    wake_tile(sheet, tile_at(sheet, x, y), SCENT_AWAKE);
    if ant.task == CARRYING && is_near(sheet, ant, ant.home_x, ant.home_y) {
        deliver_crumb(ant);
    } else if ant.task == SCOUTING && is_near(sheet, ant, ant.goal_x, ant.goal_y) {
        ant.task = SEARCHING;
    } else if ant.task != CARRYING && has(load_at(sheet, site_at(sheet, x, y), TAGS), IS_FOOD) {
        let claim = inbox_address(sheet, x, y, INBOX_CLAIM);
        max_counter(sheet, claim, ant.number + 1);
        wake_tile(sheet, tile_at(sheet, x, y), HEAT_AWAKE);
        ant.task = CLAIMING;
    }
}

fn is_in_probe(sheet: &SheetData, probe: Curve, x: i32, y: i32) -> bool {
    let across = (x - look_up(sheet, probe, PROBE_X)) >> 4;
    let down = (y - look_up(sheet, probe, PROBE_Y)) >> 4;
    let radius = look_up(sheet, probe, PROBE_RADIUS) >> 4;
    if max(abs(across), abs(down)) > radius {
        return false;
    }
    // The squares are scaled to fit a word.
    let bits = clamp(2 * bit_length(radius) - 24, 1, 30);
    let distance_squared = mul_shift(across, across, bits) + mul_shift(down, down, bits);
    return distance_squared <= mul_shift(radius, radius, bits);
}

/// Counts a visit to each probe that a pace to x and y enters.
#[inline(always)]
fn count_visits(sheet: &SheetData, ant: &Ant, x: i32, y: i32) {
    let params = sheet.params;
    for number in 0..params.probes {
        let probe = PROBE_LIST + number * PROBE_WORDS;
        if sheet.now < look_up(sheet, probe, PROBE_FROM) || !is_in_probe(sheet, probe, x, y) {
            continue;
        }
        if ant.paces == 0 || !is_in_probe(sheet, probe, ant.x, ant.y) {
            let visits = record_address(sheet, VISIT_REGION, sheet.number);
            add_to_counter(sheet, visits + number, 1);
        }
    }
}

/// It feels about on the spot, and goes on as soon as it finds the trail. If it does not, it is
/// searching again.
fn feel_about(ant: &mut Ant, wanted: i32) {
    let gives_up = ant.pause == 1 && ant.on_trail == 0 && ant.task == RETURNING;
    ant.task = select(ant.task, SEARCHING, gives_up);
    ant.pause = select(ant.pause - 1, 0, ant.on_trail == 1);
    ant.heading = wanted;
}

/// A searching ant leaves its edge for a trail, or on a whim. One that knows where it is going
/// leaves when that way is open, but only if it has got nearer than where it met the edge, so that
/// no hollow can trap it (Lumelsky and Stepanov's Bug algorithm).
pub(crate) fn leaves_edge(sheet: &SheetData, ant: &Ant, wanted: i32) -> bool {
    let params = sheet.params;
    if ant.task < CARRYING && ant.on_trail == 0 {
        return ant_noise(sheet, ant, STREAM_LEAVING_EDGE) < params.ants.leaving_edge;
    }
    let is_clear = is_way_clear(sheet, ant, ant.x, ant.y, wanted, params.ants.touch);
    if ant.task < CARRYING {
        return is_clear;
    }
    let bearing = bearing_off(sheet, ant, bound_for(ant, 0), bound_for(ant, 1));
    let is_away_from_edge = negate_if(bearing, ant.edge > 0) > 0;
    let is_nearer = distance_to_go(ant) < ant.met_edge_at;
    return ant.skirting == 0 && is_nearer && (is_clear || is_away_from_edge);
}

/// The heading of its next pace along the edge that it follows, or has just met. `NONE` if it takes
/// none.
pub(crate) fn keep_to_edge(sheet: &SheetData, ant: &mut Ant) -> i32 {
    let params = sheet.params;
    if ant.edge == 0 {
        ant.edge = side_of_edge(sheet, ant) * GROPING_PACES;
        ant.met_edge_at = distance_to_go(ant);
        if turns_back(sheet, ant) {
            ant.heading = (along_edge(sheet, ant) + FULL_TURN / 2) & (FULL_TURN - 1);
            ant.edge = -ant.edge;
            ant.skirting = params.ants.skirting_steps;
            return NONE;
        }
    }
    return along_edge(sheet, ant);
}

/// The heading of its next pace: the one that it wants, or along an edge. `NONE` if it takes none.
#[inline(always)]
fn choose_heading(sheet: &SheetData, ant: &mut Ant, wanted: i32) -> i32 {
    let mut heading = wanted;
    if ant.edge != 0 && leaves_edge(sheet, ant, wanted) {
        // On a whim it strikes out at 60°, or it would meet the edge again at once.
        let is_whim = ant.task < CARRYING && ant.on_trail == 0;
        let veer = select(0, negate_if(FULL_TURN / 6, ant.edge > 0), is_whim);
        heading = (wanted + veer) & (FULL_TURN - 1);
        ant.edge = 0;
    }
    if ant.edge == 0 && can_pace(sheet, ant, heading) {
        return heading;
    }
    return keep_to_edge(sheet, ant);
}

/// One ant's step.
#[inline(always)]
pub(crate) fn walk(sheet: &SheetData, ant: &mut Ant) {
    let params = sheet.params;
    if sheet.now < ant.leaves {
        return;
    }
    if ant.task == CLAIMING {
        take_crumb(sheet, ant);
    }
    if hindrance(sheet, ant.x, ant.y) > OPEN_PAPER {
        displace(sheet, ant);
    }
    let turn = steer(sheet, ant);
    let wanted = (ant.heading + turn) & (FULL_TURN - 1);
    if ant.pause > 0 {
        feel_about(ant, wanted);
        return;
    }
    let heading = choose_heading(sheet, ant, wanted);
    if heading == NONE {
        return;
    }
    ant.heading = heading;
    let facing = direction_of(sheet, heading);
    let x = ant.x + cosine(facing, params.ants.pace);
    let y = ant.y + sine(facing, params.ants.pace);
    count_visits(sheet, ant, x, y);
    ant.x = x;
    ant.y = y;
    ant.paces += 1;
    arrive(sheet, ant);
}
