// The air: one layer over the sheet, on a coarser grid. `wind.rs` moves it, `pressure.rs` keeps it
// from being squeezed, and `gases.rs` has what it carries. This has what they share.
//
// A *place* is an air cell's index in a plane. Axis 0 runs across, and axis 1 down.

fn place_on(level: AirLevel, across: i32, down: i32) -> i32 {
    return level.start + down * level.stride + across;
}

// Cells over `air_side`, without a division, which is slow on every device.
fn in_air_cells(cells: i32) -> i32 {
    return cells * grid.per_air_side / AIR_SIDE_SCALE;
}

// Of the air cell over a cell.
fn place_above(x: i32, y: i32) -> i32 {
    let row = in_air_cells(y);
    return grid.air.start + row * grid.air.stride + in_air_cells(x);
}

// From one place to the next along an axis.
fn pace_along(level: AirLevel, axis: i32) -> i32 {
    return select(1, level.stride, axis == 1);
}

fn is_on_level(level: AirLevel, across: i32, down: i32) -> bool {
    return across >= 0 && down >= 0 && across < level.across && down < level.down;
}

fn air_address(plane: AirPlane, place: i32) -> i32 {
    let first = record_address(AIR_REGION, sheet.number);
    return first + i32(plane) * grid.air_places + place;
}

fn work_address(plane: WorkPlane, place: i32) -> i32 {
    let first = record_address(AIR_WORK_REGION, sheet.number);
    return first + i32(plane) * grid.work_places + place;
}

fn read_air(plane: AirPlane, place: i32) -> i32 {
    return read_counter(air_address(plane, place));
}

fn write_air(plane: AirPlane, place: i32, value: i32) {
    write_counter(air_address(plane, place), value);
}

fn read_work(plane: WorkPlane, place: i32) -> i32 {
    return read_counter(work_address(plane, place));
}

fn write_work(plane: WorkPlane, place: i32, value: i32) {
    write_counter(work_address(plane, place), value);
}

// Whether this step has left any wind.
fn is_windy() -> bool {
    let flags = record_address(AIR_WAKE_REGION, sheet.number) + ((sheet.now + 1) & 1);
    return has(read_counter(flags), WIND_AWAKE);
}

// A wall or a lid fills every air cell that it touches, so that even the thinnest one is tight.
fn is_solid(place: i32) -> bool {
    let has_lid = read_work(LID_STEP, place) == sheet.now + 1;
    return has_lid || read_air(WALL_BELOW, place) != 0;
}

// The share of the cells under it that have a flame, times a size.
fn by_flames(place: i32, size: i32) -> i32 {
    let cells_under = grid.air_side * grid.air_side;
    return size / cells_under * min(read_air(FLAMES_BELOW, place), cells_under);
}

// Alpha max plus beta min, which is within 4% of √(x² + y²).
fn rough_length(x: i32, y: i32) -> i32 {
    let longer = max(abs(x), abs(y));
    let shorter = min(abs(x), abs(y));
    return longer - (longer >> 5) - (longer >> 7) + (shorter >> 1) - (shorter >> 3)
        + (shorter >> 5);
}
