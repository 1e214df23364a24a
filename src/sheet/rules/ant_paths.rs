//! Where an ant can go: walls, floods and heat, and its ways round them. Places are in subcells.

use super::ant_routes::homeward;
use super::numerics::{cosine, direction_of, sine};
use super::prelude::*;
use super::senses::is_trouble;

/// From `OPEN_PAPER` to `OFF_THE_SHEET`. An ant never steps to where it is greater, so one that
/// stands in a flood may wade, and still keeps off a wall.
#[inline(always)]
pub(super) fn hindrance(sheet: &SheetData, x: i32, y: i32) -> i32 {
    let site = site_at(sheet, x >> 12, y >> 12);
    if !is_on_sheet(sheet, site) {
        return OFF_THE_SHEET;
    }
    let flags = load_at(sheet, site, FLAGS);
    let shunned = is_trouble(sheet, site, flags)
        || has(flags, SCRUBBED)
        || load_at(sheet, site, FAT_DEPTH) > 0;
    let on_paper = select(OPEN_PAPER, SHUNNED, shunned);
    return select(on_paper, WALLED, has(flags, WALL));
}

/// The step until which a place on the sheet was free of walls.
fn free_until(sheet: &SheetData, x: i32, y: i32) -> i32 {
    let site = site_at(sheet, x >> 12, y >> 12);
    let is_wall = has(load_at(sheet, site, FLAGS), WALL);
    return select(SATURATED, load_at(sheet, site, WALL_BUILT), is_wall);
}

/// Whether the straight way to a place on the sheet leads into a wall, or between two of its cells
/// that touch at a corner. An ant on which a wall was built may leave through that one, but not
/// through an older one that it touches.
pub(crate) fn is_walled_off(sheet: &SheetData, ant: &Ant, goal_x: i32, goal_y: i32) -> bool {
    let mut x = ant.x;
    let mut y = ant.y;
    let mut parts_left = 1 + (max(abs(goal_x - x), abs(goal_y - y)) >> 12);
    let mut is_stopped = false;
    while !is_stopped && parts_left > 0 {
        let next_x = x + (goal_x - x) / parts_left;
        let next_y = y + (goal_y - y) / parts_left;
        let round_the_corner = max(free_until(sheet, next_x, y), free_until(sheet, x, next_y));
        is_stopped =
            min(free_until(sheet, next_x, next_y), round_the_corner) < free_until(sheet, x, y);
        x = next_x;
        y = next_y;
        parts_left -= 1;
    }
    return is_stopped;
}

/// Whatever falls on an ant, floods it or heats its spot moves it to the nearest better place on
/// its side of any wall, behind it if it can. With no such place in sight, it stays.
pub(crate) fn displace(sheet: &SheetData, ant: &mut Ant) {
    let standing_on = hindrance(sheet, ant.x, ant.y);
    // A bit for each of eight ways that is done with, so that none is followed cell by cell twice.
    let all_ways = 255;
    let mut closed = 0;
    let mut reach = SUBCELLS;
    while closed != all_ways && reach < SUBCELLS * max(sheet.grid.width, sheet.grid.height) {
        for way in 0..8 {
            let angle = ant.heading + FULL_TURN / 2 + way * (3 * FULL_TURN / 8);
            let direction = direction_of(sheet, angle);
            let x = ant.x + cosine(direction, reach);
            let y = ant.y + sine(direction, reach);
            if has(closed, bit(way)) || hindrance(sheet, x, y) >= standing_on {
                continue;
            }
            closed |= bit(way);
            if !is_walled_off(sheet, ant, x, y) {
                ant.x = x;
                ant.y = y;
                ant.heading = angle & (FULL_TURN - 1);
                closed = all_ways;
            }
        }
        reach += reach / 2;
    }
}

/// Half the ants favour their left. If all favoured one side, a crowd would take that side at every
/// fork.
#[inline(always)]
pub(super) fn to_its_side(ant: &Ant, angle: i32) -> i32 {
    return negate_if(angle, has(ant.number, 1));
}

/// Whether a pace at this angle leads nowhere worse. The way there is tried too, so that no thin or
/// diagonal wall is stepped over.
#[inline(always)]
pub(super) fn can_pace(sheet: &SheetData, ant: &Ant, angle: i32) -> bool {
    let params = sheet.params;
    let direction = direction_of(sheet, angle);
    let across = cosine(direction, params.ants.pace);
    let down = sine(direction, params.ants.pace);
    let x = ant.x + across;
    let y = ant.y + down;
    let leaves_its_cell = has((x ^ ant.x) | (y ^ ant.y), -SUBCELLS);
    if !leaves_its_cell {
        return true;
    }
    // It needs a way round only one of the two corners.
    let mut worst = hindrance(sheet, x, ant.y);
    if worst > OPEN_PAPER {
        worst = min(worst, hindrance(sheet, ant.x, y));
    }
    worst = max(worst, hindrance(sheet, x, y));
    let parts = 1 + (params.ants.pace >> 12);
    for part in 1..parts {
        let part_x = x - divided(across * part, parts);
        let part_y = y - divided(down * part, parts);
        worst = max(worst, hindrance(sheet, part_x, part_y));
    }
    // That settles most paces, but not one of several cells, which has corners along it, nor one
    // within a wall.
    let is_simple = parts == 1 && worst < WALLED;
    let is_no_worse = worst == OPEN_PAPER || worst <= hindrance(sheet, ant.x, ant.y);
    return is_no_worse && (is_simple || !is_walled_off(sheet, ant, x, y));
}

/// Whether anything bars the way, as far as its feelers reach, at an angle to its way home.
pub(super) fn is_way_barred(sheet: &SheetData, ant: &Ant, angle: i32) -> bool {
    let params = sheet.params;
    let across = homeward(ant, 0) - ant.x;
    let down = homeward(ant, 1) - ant.y;
    let size = max(abs(across), abs(down));
    let turn = direction_of(sheet, angle);
    let turned_x = cosine(turn, across) - sine(turn, down);
    let along_x = div_shift(turned_x, size, 12);
    let turned_y = sine(turn, across) + cosine(turn, down);
    let along_y = div_shift(turned_y, size, 12);
    let end = 1 + (params.ants.reach >> 12);
    let mut worst = OPEN_PAPER;
    for cells in 1..end {
        let x = ant.x + cells * along_x;
        let y = ant.y + cells * along_y;
        worst = max(worst, hindrance(sheet, x, y));
    }
    return worst > OPEN_PAPER;
}
