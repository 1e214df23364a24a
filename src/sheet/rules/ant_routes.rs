//! Route memory. An ant knows the straight way home, but a wall can make that useless. So where a
//! wall comes between it and its home, it remembers the corner as a landmark, and it goes home from
//! one landmark to the next. The route is like a thread that it pays out and keeps taut.
//!
//! A *spot* is a cell, as x + 4,096 y.

use super::air::{place_above, read_air, rough_length};
use super::prelude::*;

#[inline(always)]
pub(super) fn spot_at(x: i32, y: i32) -> i32 {
    return (x >> 12) + 4096 * (y >> 12);
}

/// The middle of a spot along an axis, in subcells.
#[inline(always)]
fn middle_of(spot: i32, axis: i32) -> i32 {
    return select(spot & 4095, spot >> 12, axis == 1) * SUBCELLS + SUBCELLS / 2;
}

/// Where the route has got to after so many landmarks. It starts at the nest.
fn stage(ant: &Ant, landmarks: i32) -> i32 {
    if landmarks == 0 {
        return spot_at(ant.home_x, ant.home_y);
    }
    return landmark(ant, landmarks - 1);
}

/// Where it would head to go home, along an axis.
pub(super) fn homeward(ant: &Ant, axis: i32) -> i32 {
    let home = select(ant.home_x, ant.home_y, axis == 1);
    return select(
        home,
        middle_of(stage(ant, ant.landmarks), axis),
        ant.landmarks > 0,
    );
}

#[inline(always)]
fn is_wall_at(sheet: &SheetData, x: i32, y: i32) -> bool {
    let site = site_at(sheet, x >> 12, y >> 12);
    return is_on_sheet(sheet, site) && has(load_at(sheet, site, FLAGS), WALL);
}

/// Whether there is any wall under the air cell over a place on the sheet.
#[inline(always)]
pub(super) fn is_wall_near(sheet: &SheetData, x: i32, y: i32) -> bool {
    return sheet.may_have_walls
        && read_air(sheet, WALL_BELOW, place_above(sheet, x >> 12, y >> 12)) != 0;
}

/// How many cells of the straight way between two spots come before a wall, counted along its
/// longer axis; or `NONE` if there is no wall. Far from walls it takes an air cell at a stride.
fn cells_to_wall(sheet: &SheetData, start: i32, end: i32) -> i32 {
    let across = middle_of(end, 0) - middle_of(start, 0);
    let down = middle_of(end, 1) - middle_of(start, 1);
    let cells = max(abs(across), abs(down)) >> 12;
    let mut gone = 0;
    let mut is_stopped = false;
    while sheet.may_have_walls && !is_stopped && gone < cells {
        let x = middle_of(start, 0) + across / cells * gone;
        let y = middle_of(start, 1) + down / cells * gone;
        let stride = min(sheet.grid.air_side, cells - gone);
        let far_x = x + across / cells * stride;
        let far_y = y + down / cells * stride;
        let is_near_ends = is_wall_near(sheet, x, y) || is_wall_near(sheet, far_x, far_y);
        if is_near_ends || is_wall_near(sheet, far_x, y) || is_wall_near(sheet, x, far_y) {
            let next_x = x + across / cells;
            let next_y = y + down / cells;
            let is_at_corner = is_wall_at(sheet, next_x, y) && is_wall_at(sheet, x, next_y);
            is_stopped = is_at_corner || is_wall_at(sheet, next_x, next_y);
            gone += 1;
        } else {
            gone += stride;
        }
    }
    return select(NONE, gone, is_stopped);
}

pub(crate) fn is_in_view(sheet: &SheetData, start: i32, end: i32) -> bool {
    return cells_to_wall(sheet, start, end) == NONE;
}

/// The spot that lies so many cells along the way between two, or else its end.
fn spot_along(start: i32, end: i32, gone: i32) -> i32 {
    let across = middle_of(end, 0) - middle_of(start, 0);
    let down = middle_of(end, 1) - middle_of(start, 1);
    let cells = max(max(abs(across), abs(down)) >> 12, 1);
    let x = middle_of(start, 0) + across / cells * min(gone, cells);
    return spot_at(x, middle_of(start, 1) + down / cells * min(gone, cells));
}

/// If a wall has come between the ant and its last landmark, it takes a new one: just past the
/// corner if that will do, and else where it last looked back.
pub(crate) fn pay_out_route(sheet: &SheetData, ant: &mut Ant, here: i32) {
    let params = sheet.params;
    let last = stage(ant, ant.landmarks);
    let to_corner = cells_to_wall(sheet, last, here);
    if to_corner == NONE
        || ant.landmarks == MAX_LANDMARKS
        || !is_in_view(sheet, last, ant.looked_back)
    {
        return;
    }
    let past_corner = spot_along(
        last,
        ant.looked_back,
        to_corner + ((2 * params.ants.touch) >> 12),
    );
    let will_do = is_in_view(sheet, last, past_corner) && is_in_view(sheet, past_corner, here);
    set_next_landmark(ant, select(ant.looked_back, past_corner, will_do));
    ant.landmarks += 1;
}

/// It forgets the landmarks after any that it can see. Each time it looks for the last but one, and
/// for one of the others in turn.
pub(crate) fn take_in_route(sheet: &SheetData, ant: &mut Ant, here: i32) {
    let other = (sheet.now / LOOKING_BACK_STEPS) % ant.landmarks;
    if is_in_view(sheet, stage(ant, other), here) {
        ant.landmarks = other;
    } else if is_in_view(sheet, stage(ant, ant.landmarks - 1), here) {
        ant.landmarks -= 1;
    }
}

/// Where a scout or a laden ant is going next, along an axis.
pub(super) fn bound_for(ant: &Ant, axis: i32) -> i32 {
    let goal = select(ant.goal_x, ant.goal_y, axis == 1);
    return select(homeward(ant, axis), goal, ant.task == SCOUTING);
}

pub(super) fn distance_to_go(ant: &Ant) -> i32 {
    return rough_length(bound_for(ant, 0) - ant.x, bound_for(ant, 1) - ant.y);
}

/// Keeps its route up to date, after a pace.
#[inline(always)]
pub(super) fn look_back(sheet: &SheetData, ant: &mut Ant) {
    let params = sheet.params;
    let before = ant.landmarks;
    if before > 0 && ant.task == CARRYING && distance_to_go(ant) < params.ants.touch / 2 {
        ant.landmarks -= 1;
    }
    if ant.paces % LOOKING_BACK_STEPS == 1 {
        let here = spot_at(ant.x, ant.y);
        if ant.landmarks > 0 {
            take_in_route(sheet, ant, here);
        }
        if sheet.may_have_walls && ant.looked_back != 0 {
            pay_out_route(sheet, ant, here);
        }
        ant.looked_back = here;
    }
    if ant.landmarks != before && ant.task == CARRYING {
        // It is bound for another place now, so any distance is progress.
        ant.met_edge_at = SATURATED;
    }
}
