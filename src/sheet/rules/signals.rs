//! What a cell tells to other tiles, to the air and to the host. All of it goes through counters
//! whose updates commute, so the order of the threads means nothing.

use super::place::{air_address_above, air_word};
use super::prelude::*;

#[inline(always)]
pub(super) fn wake_tile(sheet: &SheetData, tile: i32, layers: i32) {
    let flags = record_address(sheet, WAKE_REGION, tile);
    or_counter(sheet, flags + (sheet.wake_step & 1), layers);
}

#[inline(always)]
pub(crate) fn wake_air(sheet: &SheetData, step_number: i32) {
    let flags = record_address(sheet, AIR_WAKE_REGION, sheet.number);
    or_counter(sheet, flags + (step_number & 1), 1);
}

/// Of the events of one kind in a tile, the earliest is kept, and of those the one in the first
/// cell.
pub(super) fn announce(cell: &Cell, event: GridEvent) {
    let lateness = (cell.now % EVENT_STEPS) * TILE_CELLS + cell.local;
    let events = record_address(cell, EVENT_REGION, cell.tile);
    max_counter(cell, events + i32::from(event), EARLIEST_EVENT - lateness);
}

/// A field of the air over the cell.
#[inline(always)]
pub(super) fn air_above(cell: &Cell, field: i32) -> i32 {
    let air = air_address_above(cell, cell.x, cell.y);
    return read_counter(cell, air + air_word(cell.now, field));
}

/// Gives smoke, steam or a change of odour to the air above.
pub(super) fn give_off(cell: &Cell, field: i32, size: i32) {
    if size != 0 {
        let air = air_address_above(cell, cell.x, cell.y);
        add_to_counter(cell, air + AIR_SOURCES + field, size);
        wake_air(cell, cell.wake_step);
    }
}

/// Sets the wind in the air above, for this step.
pub(super) fn set_wind(cell: &Cell, wind_x: i32, wind_y: i32) {
    let air = air_address_above(cell, cell.x, cell.y);
    write_counter(cell, air + air_word(cell.now, WIND_X), wind_x);
    write_counter(cell, air + air_word(cell.now, WIND_Y), wind_y);
    wake_air(cell, cell.now);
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
