//! What a cell tells to other tiles, to the air and to the host. All of it goes through counters
//! whose updates commute, so the order of the threads means nothing.

use super::air::{air_address, place_above, read_air, rough_length, write_work};
use super::prelude::*;

#[inline(always)]
pub(super) fn wake_tile(sheet: &SheetData, tile: i32, layers: i32) {
    let flags = record_address(sheet, WAKE_REGION, tile);
    or_counter(sheet, flags + (sheet.wake_step & 1), layers);
}

#[inline(always)]
pub(crate) fn wake_air(sheet: &SheetData, step_number: i32, layers: i32) {
    let flags = record_address(sheet, AIR_WAKE_REGION, sheet.number);
    or_counter(sheet, flags + (step_number & 1), layers);
}

/// Adds to the `TileHistory` of the cell's tile.
#[inline(always)]
pub(crate) fn note_history(cell: &Cell, bits: i32) {
    or_counter(cell, record_address(cell, HISTORY_REGION, cell.tile), bits);
}

/// Of the events of one kind in a tile, the earliest is kept, and of those the one in the first
/// cell.
pub(super) fn announce(cell: &Cell, event: GridEvent) {
    let lateness = (cell.now % EVENT_STEPS) * TILE_CELLS + cell.local;
    let events = record_address(cell, EVENT_REGION, cell.tile);
    max_counter(cell, events + i32::from(event), EARLIEST_EVENT - lateness);
}

#[inline(always)]
pub(super) fn air_above(cell: &Cell, plane: AirPlane) -> i32 {
    return read_air(cell, plane, place_above(cell, cell.x, cell.y));
}

/// How many times faster than in still air the cell dries and cools, × 256.
pub(super) fn wind_gain(cell: &Cell, layers: i32) -> i32 {
    if !has(layers, WINDY) {
        return 256;
    }
    let speed = rough_length(air_above(cell, WIND_X), air_above(cell, WIND_Y));
    return look_up(cell, WIND_GAIN_CURVE, min(speed >> 8, 255));
}

/// Gives smoke, steam, a change of odour or a flame to the air above.
pub(super) fn give_off(cell: &Cell, source: AirPlane, size: i32) {
    if size != 0 {
        add_to_counter(
            cell,
            air_address(cell, source, place_above(cell, cell.x, cell.y)),
            size,
        );
        wake_air(
            cell,
            cell.wake_step,
            select(GASES_AWAKE, ALL_AIR_AWAKE, source == FLAMES_BELOW),
        );
    }
}

/// Tells the air above of a tool, for this step.
pub(super) fn mark_air(cell: &Cell, plane: WorkPlane, value: i32) {
    write_work(cell, plane, place_above(cell, cell.x, cell.y), value);
}

/// Tells it of a cell of wall more, or less.
pub(super) fn count_wall(cell: &Cell, change: i32) {
    let place = place_above(cell, cell.x, cell.y);
    add_to_counter(cell, air_address(cell, WALL_BELOW, place), change);
}

pub(super) fn read_inbox(cell: &Cell, word: InboxWord) -> i32 {
    return read_counter(cell, inbox_address(cell, cell.x, cell.y, word));
}

pub(super) fn write_inbox(cell: &Cell, word: InboxWord, value: i32) {
    write_counter(cell, inbox_address(cell, cell.x, cell.y, word), value);
}

pub(super) fn take_from_inbox(cell: &Cell, word: InboxWord) -> i32 {
    let value = read_inbox(cell, word);
    write_inbox(cell, word, 0);
    return value;
}
