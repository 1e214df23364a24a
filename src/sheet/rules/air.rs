//! The air: one layer over the sheet, on a coarser grid. `wind.rs` moves it, `pressure.rs` keeps it
//! from being squeezed, and `gases.rs` has what it carries. This has what they share.
//!
//! A *place* is an air cell's index in a plane. Axis 0 runs across, and axis 1 down.

use super::prelude::*;

#[inline(always)]
pub(crate) fn place_on(level: AirLevel, across: i32, down: i32) -> i32 {
    return level.start + down * level.stride + across;
}

/// Cells over `air_side`, without a division, which is slow on every device.
#[inline(always)]
pub(crate) fn in_air_cells(sheet: &SheetData, cells: i32) -> i32 {
    return cells * sheet.grid.per_air_side / AIR_SIDE_SCALE;
}

/// Of the air cell over a cell.
#[inline(always)]
pub(crate) fn place_above(sheet: &SheetData, x: i32, y: i32) -> i32 {
    let row = in_air_cells(sheet, y);
    return sheet.grid.air.start + row * sheet.grid.air.stride + in_air_cells(sheet, x);
}

/// From one place to the next along an axis.
#[inline(always)]
pub(super) fn pace_along(level: AirLevel, axis: i32) -> i32 {
    return select(1, level.stride, axis == 1);
}

#[inline(always)]
pub(super) fn is_on_level(level: AirLevel, across: i32, down: i32) -> bool {
    return across >= 0 && down >= 0 && across < level.across && down < level.down;
}

#[inline(always)]
pub(crate) fn air_address(sheet: &SheetData, plane: AirPlane, place: i32) -> i32 {
    let first = record_address(sheet, AIR_REGION, sheet.number);
    return first + i32::from(plane) * sheet.grid.air_places + place;
}

#[inline(always)]
pub(crate) fn work_address(sheet: &SheetData, plane: WorkPlane, place: i32) -> i32 {
    let first = record_address(sheet, AIR_WORK_REGION, sheet.number);
    return first + i32::from(plane) * sheet.grid.work_places + place;
}

#[inline(always)]
pub(super) fn read_air(sheet: &SheetData, plane: AirPlane, place: i32) -> i32 {
    return read_counter(sheet, air_address(sheet, plane, place));
}

#[inline(always)]
pub(super) fn write_air(sheet: &SheetData, plane: AirPlane, place: i32, value: i32) {
    write_counter(sheet, air_address(sheet, plane, place), value);
}

#[inline(always)]
pub(super) fn read_work(sheet: &SheetData, plane: WorkPlane, place: i32) -> i32 {
    return read_counter(sheet, work_address(sheet, plane, place));
}

#[inline(always)]
pub(super) fn write_work(sheet: &SheetData, plane: WorkPlane, place: i32, value: i32) {
    write_counter(sheet, work_address(sheet, plane, place), value);
}

/// Whether this step has left any wind.
#[inline(always)]
pub(crate) fn is_windy(sheet: &SheetData) -> bool {
    let flags = record_address(sheet, AIR_WAKE_REGION, sheet.number) + ((sheet.now + 1) & 1);
    return has(read_counter(sheet, flags), WIND_AWAKE);
}

/// A wall or a lid fills every air cell that it touches, so that even the thinnest one is tight.
#[inline(always)]
pub(super) fn is_solid(sheet: &SheetData, place: i32) -> bool {
    let has_lid = read_work(sheet, LID_STEP, place) == sheet.now + 1;
    return has_lid || read_air(sheet, WALL_BELOW, place) != 0;
}

/// The share of the cells under it that have a flame, times a size.
#[inline(always)]
pub(super) fn by_flames(sheet: &SheetData, place: i32, size: i32) -> i32 {
    let cells_under = sheet.grid.air_side * sheet.grid.air_side;
    return size / cells_under * min(read_air(sheet, FLAMES_BELOW, place), cells_under);
}

/// Alpha max plus beta min, which is within 4% of √(x² + y²).
#[inline(always)]
pub(super) fn rough_length(x: i32, y: i32) -> i32 {
    let longer = max(abs(x), abs(y));
    let shorter = min(abs(x), abs(y));
    return longer - (longer >> 5) - (longer >> 7) + (shorter >> 1) - (shorter >> 3)
        + (shorter >> 5);
}
