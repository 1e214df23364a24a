// What a cell tells to other tiles, to the air and to the host. All of it goes through counters
// whose updates commute, so the order of the threads means nothing.

fn wake_tile(tile: i32, layers: i32) {
    let flags = record_address(WAKE_REGION, tile);
    or_counter(flags + (sheet.wake_step & 1), layers);
}

fn wake_air(step_number: i32, layers: i32) {
    let flags = record_address(AIR_WAKE_REGION, sheet.number);
    or_counter(flags + (step_number & 1), layers);
}

// Adds to the `TileHistory` of the cell's tile.
fn note_history(bits: i32) {
    or_counter(record_address(HISTORY_REGION, cell.tile), bits);
}

// Of the events of one kind in a tile, the earliest is kept, and of those the one in the first
// cell.
fn announce(event: GridEvent) {
    let lateness = (sheet.now % EVENT_STEPS) * TILE_CELLS + cell.local;
    let events = record_address(EVENT_REGION, cell.tile);
    max_counter(events + i32(event), EARLIEST_EVENT - lateness);
}

fn air_above(plane: AirPlane) -> i32 {
    return read_air(plane, place_above(cell.x, cell.y));
}

// How many times faster than in still air the cell dries and cools, × 256.
fn wind_gain(layers: i32) -> i32 {
    if !has(layers, WINDY) {
        return 256;
    }
    let speed = rough_length(air_above(WIND_X), air_above(WIND_Y));
    return look_up(WIND_GAIN_CURVE, min(speed >> 8, 255));
}

// Gives smoke, steam, a change of odour or a flame to the air above.
fn give_off(source: AirPlane, size: i32) {
    if size != 0 {
        add_to_counter(air_address(source, place_above(cell.x, cell.y)), size);
        wake_air(sheet.wake_step, select(GASES_AWAKE, ALL_AIR_AWAKE, source == FLAMES_BELOW));
    }
}

// Tells the air above of a tool, for this step.
fn mark_air(plane: WorkPlane, value: i32) {
    write_work(plane, place_above(cell.x, cell.y), value);
}

// Tells it of a cell of wall more, or less.
fn count_wall(change: i32) {
    let place = place_above(cell.x, cell.y);
    add_to_counter(air_address(WALL_BELOW, place), change);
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
