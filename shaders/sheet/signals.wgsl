// What a cell tells to other tiles, to the air and to the host. All of it goes through counters
// whose updates commute, so the order of the threads means nothing.

fn wake_tile(tile: i32, layers: i32) {
    let flags = record_address(WAKE_REGION, tile);
    or_counter(flags + (sheet.wake_step & 1), layers);
}

fn wake_air(step_number: i32) {
    let flags = record_address(AIR_WAKE_REGION, sheet.number);
    or_counter(flags + (step_number & 1), 1);
}

// Of the events of one kind in a tile, the earliest is kept, and of those the one in the first
// cell.
fn announce(event: GridEvent) {
    let lateness = (sheet.now % EVENT_STEPS) * TILE_CELLS + cell.local;
    let events = record_address(EVENT_REGION, cell.tile);
    max_counter(events + i32(event), EARLIEST_EVENT - lateness);
}

// A field of the air over the cell.
fn air_above(field: i32) -> i32 {
    let air = air_address_above(cell.x, cell.y);
    return read_counter(air + air_word(sheet.now, field));
}

// Gives smoke, steam or a change of odour to the air above.
fn give_off(field: i32, size: i32) {
    if size != 0 {
        let air = air_address_above(cell.x, cell.y);
        add_to_counter(air + AIR_SOURCES + field, size);
        wake_air(sheet.wake_step);
    }
}

// Sets the wind in the air above, for this step.
fn set_wind(wind_x: i32, wind_y: i32) {
    let air = air_address_above(cell.x, cell.y);
    write_counter(air + air_word(sheet.now, WIND_X), wind_x);
    write_counter(air + air_word(sheet.now, WIND_Y), wind_y);
    wake_air(sheet.now);
}

fn read_inbox(word: InboxWord) -> i32 {
    return read_counter(inbox_address(cell.x, cell.y, word));
}

fn write_inbox(word: InboxWord, value: i32) {
    write_counter(inbox_address(cell.x, cell.y, word), value);
}

fn take_from_inbox(word: InboxWord) -> i32 {
    let value = read_inbox(word);
    write_inbox(word, 0);
    return value;
}
