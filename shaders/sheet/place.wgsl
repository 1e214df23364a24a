// A cell's faces, and where its scent and its air are kept.

// Faces 0 to 3 lead right, left, down and up, and 4 to 7 across the corners. `face ^ 1` leads
// back.
fn face_x(face: i32) -> i32 {
    return select(1 - 2 * (face & 1), 0, face == 2 || face == 3);
}

fn face_y(face: i32) -> i32 {
    return negate_if(select(1 - 2 * (face & 1), 0, face < 2), face > 5);
}

fn neighbour(face: i32) -> Site {
    return site_beside(face_x(face), face_y(face));
}

// Of the scent cell that holds a cell. Add one of `ScentWords`.
fn scent_address(x: i32, y: i32) -> i32 {
    let in_tile = ((y & 15) >> 1) * 8 + ((x & 15) >> 1);
    return record_address(SCENT_REGION, tile_at(x, y)) + in_tile;
}

// Of an air cell, by its column and row. Add one of `AirWords`.
fn air_address(across: i32, down: i32) -> i32 {
    let row = sheet.number * grid.air_down + down;
    return record_address(AIR_REGION, row * grid.air_across + across);
}

// Of the air cell over a cell.
fn air_address_above(x: i32, y: i32) -> i32 {
    return air_address(x / grid.air_side, y / grid.air_side);
}

// Where an air cell keeps a field as it is at the start of a step. Steps read one copy and write
// the other.
fn air_word(step_number: i32, field: i32) -> i32 {
    return AIR_STATES + (step_number & 1) * AIR_FIELDS + field;
}
