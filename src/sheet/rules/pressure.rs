//! The pressure that keeps air from being squeezed: Poisson's equation, ∇²p = ∇ · u.
//!
//! It is solved by multigrid, from the last step's pressure. Relaxation evens out what is rough.
//! What it leaves is smooth, so it is added up over 2 × 2 cells and solved on a coarser level,
//! where it is rough again. `layout/air.rs` has the order of the sweeps.
//!
//! A pressure's unit is that which drives `OPEN_FACE` units of wind through an open face in a step.
//! Past the sheet's edge it is 0, so the edges are open.

use super::air::{by_flames, is_on_level, pace_along, place_on, read_air, read_work, write_work};
use super::prelude::*;

/// The wind that pressure adds at a cell's left or top face. Both its cells reckon it alike.
pub(super) fn driven_through(sheet: &SheetData, level: AirLevel, place: i32, axis: i32) -> i32 {
    let before = read_work(sheet, PRESSURE, place - pace_along(level, axis));
    let fall = before - read_work(sheet, PRESSURE, place);
    let opening = read_work(sheet, OPENING_X + axis, place);
    return opening * clamp(fall, -MAX_PRESSURE_FALL, MAX_PRESSURE_FALL);
}

fn openings_around(sheet: &SheetData, level: AirLevel, place: i32) -> i32 {
    let sides = read_work(sheet, OPENING_X, place) + read_work(sheet, OPENING_X, place + 1);
    let bottom = read_work(sheet, OPENING_Y, place + level.stride);
    return sides + read_work(sheet, OPENING_Y, place) + bottom;
}

/// The net inflow that is left at the present pressures.
fn residual(sheet: &SheetData, level: AirLevel, place: i32) -> i32 {
    let left = driven_through(sheet, level, place, 0);
    let right = driven_through(sheet, level, place + 1, 0);
    let top = driven_through(sheet, level, place, 1);
    let bottom = driven_through(sheet, level, place + level.stride, 1);
    let upward = (read_work(sheet, PRESSURE, place) >> 8) * read_work(sheet, OPENING_UP, place);
    return read_work(sheet, SURPLUS, place) + left - right + top - bottom - upward;
}

/// The net inflow without pressure, less what rises out over a flame. Less rises where the
/// pressure is low, so a fire that is walled in draws nothing from its sides.
pub(crate) fn find_surplus(sheet: &SheetData, sweep: Sweep, across: i32, down: i32) {
    let params = sheet.params;
    let place = place_on(sweep.level, across, down);
    let drawn = min(
        by_flames(sheet, place, params.wind.updraught),
        MAX_FACE_WIND,
    );
    let rising = select(drawn, 0, openings_around(sheet, sweep.level, place) == 0);
    let mut surplus = -rising;
    for axis in 0..2 {
        let next = place + pace_along(sweep.level, axis);
        surplus += read_air(sheet, FACE_WIND_X + axis, place);
        surplus -= read_air(sheet, FACE_WIND_X + axis, next);
    }
    write_work(sheet, SURPLUS, place, surplus);
    // In 1/256 of a face's unit.
    write_work(sheet, OPENING_UP, place, i32::from(rising != 0));
    write_work(sheet, PRESSURE, place, read_air(sheet, AIR_PRESSURE, place));
}

/// A coarse cell's equation is the sum of its four fine ones, halved to keep its size (Galerkin's
/// coarsening). Openings round up, so that no narrow way is lost.
pub(crate) fn coarsen_openings(sheet: &SheetData, sweep: Sweep, across: i32, down: i32) {
    let fine = sweep.other;
    let place = place_on(sweep.level, across, down);
    let left = place_on(fine, min(2 * across, fine.across), 2 * down);
    let top = place_on(fine, 2 * across, min(2 * down, fine.down));
    if down < sweep.level.down {
        let lower = read_work(sheet, OPENING_X, left + fine.stride);
        let both = read_work(sheet, OPENING_X, left) + lower;
        write_work(sheet, OPENING_X, place, (both + 1) / 2);
    }
    if across < sweep.level.across {
        let both = read_work(sheet, OPENING_Y, top) + read_work(sheet, OPENING_Y, top + 1);
        write_work(sheet, OPENING_Y, place, (both + 1) / 2);
    }
    if is_on_level(sweep.level, across, down) {
        let lower = top + fine.stride;
        let in_upper = read_work(sheet, OPENING_UP, top) + read_work(sheet, OPENING_UP, top + 1);
        let in_lower =
            read_work(sheet, OPENING_UP, lower) + read_work(sheet, OPENING_UP, lower + 1);
        write_work(
            sheet,
            OPENING_UP,
            place,
            min((in_upper + in_lower + 1) / 2, 128),
        );
    }
}

/// Gauss–Seidel, on the cells of one colour of a chessboard: each takes the pressure that leaves it
/// no residual. `pair` counts a row's cells in twos.
pub(crate) fn relax_pressure(sheet: &SheetData, sweep: Sweep, pair: i32, down: i32) {
    let level = sweep.level;
    let across = 2 * pair + ((down + sweep.round) & 1);
    if across >= level.across {
        return;
    }
    let place = place_on(level, across, down);
    let around = openings_around(sheet, level, place);
    let openings = around + i32::from(read_work(sheet, OPENING_UP, place) != 0);
    let change = divided(residual(sheet, level, place), max(openings, 1));
    let pressure = clamp(
        read_work(sheet, PRESSURE, place) + change,
        -MAX_PRESSURE,
        MAX_PRESSURE,
    );
    write_work(sheet, PRESSURE, place, select(pressure, 0, around == 0));
}

fn residual_if_any(sheet: &SheetData, level: AirLevel, across: i32, down: i32) -> i32 {
    if !is_on_level(level, across, down) {
        return 0;
    }
    let left_over = residual(sheet, level, place_on(level, across, down));
    return clamp(left_over, -4 * MAX_FACE_WIND, 4 * MAX_FACE_WIND);
}

/// Hands the finer level's residual to this one, which starts from no pressure.
pub(crate) fn restrict_surplus(sheet: &SheetData, sweep: Sweep, across: i32, down: i32) {
    let upper_left = residual_if_any(sheet, sweep.other, 2 * across, 2 * down);
    let upper_right = residual_if_any(sheet, sweep.other, 2 * across + 1, 2 * down);
    let lower_left = residual_if_any(sheet, sweep.other, 2 * across, 2 * down + 1);
    let lower_right = residual_if_any(sheet, sweep.other, 2 * across + 1, 2 * down + 1);
    let place = place_on(sweep.level, across, down);
    let surplus = (upper_left + upper_right + lower_left + lower_right) / 2;
    write_work(sheet, SURPLUS, place, surplus);
    write_work(sheet, PRESSURE, place, 0);
}

/// Adds the coarser level's pressure. That is level over each of its cells, and so finds only half
/// of a smooth error. Any factor under 2 may make up for this, and the cycles still converge among
/// any walls (Braess).
pub(crate) fn correct_pressure(sheet: &SheetData, sweep: Sweep, across: i32, down: i32) {
    let place = place_on(sweep.level, across, down);
    let coarse = read_work(
        sheet,
        PRESSURE,
        place_on(sweep.other, across >> 1, down >> 1),
    );
    let pressure = read_work(sheet, PRESSURE, place) + 2 * coarse - coarse / 8;
    write_work(
        sheet,
        PRESSURE,
        place,
        clamp(pressure, -MAX_PRESSURE, MAX_PRESSURE),
    );
}
