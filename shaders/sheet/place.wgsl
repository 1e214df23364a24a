// Twin: src/sheet/layers/place.rs, which has the reasons.

fn is_inside(x: i32, y: i32) -> bool {
    return x >= 0 && y >= 0 && x < grid.width && y < grid.height;
}

fn tile_at(x: i32, y: i32) -> i32 {
    return here.sheet * grid.tiles_a_sheet + (y >> 4) * grid.tiles_across + (x >> 4);
}

fn local_at(x: i32, y: i32) -> i32 {
    return (y & 15) * SIDE + (x & 15);
}

fn site_at(x: i32, y: i32) -> i32 {
    if !is_inside(x, y) {
        return NONE;
    }
    return tile_at(x, y) * grid.planes * PLANE_WORDS + local_at(x, y);
}

fn go_to(x: i32, y: i32) {
    here.x = x;
    here.y = y;
    here.tile = tile_at(x, y);
    here.local = local_at(x, y);
    here.site = site_at(x, y);
}

fn enter(tile: i32, local: i32) {
    let on_sheet = tile - here.sheet * grid.tiles_a_sheet;
    let row = on_sheet / grid.tiles_across;
    go_to((on_sheet - row * grid.tiles_across) * SIDE + (local & 15), row * SIDE + (local >> 4));
}

fn face_x(face: i32) -> i32 {
    return select(1 - 2 * (face & 1), 0, face == 2 || face == 3);
}

fn face_y(face: i32) -> i32 {
    return signed(select(1 - 2 * (face & 1), 0, face < 2), face > 5);
}

fn beside(face: i32) -> i32 {
    let x = here.x + face_x(face);
    let y = here.y + face_y(face);
    if !has((x ^ here.x) | (y ^ here.y), -SIDE) && x < grid.width && y < grid.height {
        return here.site + face_x(face) + SIDE * face_y(face);
    }
    return site_at(x, y);
}

fn luck(process: i32) -> i32 {
    return luck_at(here.x, here.y, process);
}

fn scent_at(x: i32, y: i32) -> i32 {
    return grid.scent_at + tile_at(x, y) * SCENT_WORDS + ((y & 15) >> 1) * 8 + ((x & 15) >> 1);
}

fn air_at(across: i32, down: i32) -> i32 {
    return grid.air_at + ((here.sheet * grid.air_down + down) * grid.air_across + across) * AIR_WORDS;
}

fn air_here() -> i32 {
    return air_at(here.x / grid.air_side, here.y / grid.air_side);
}

fn air_side_of(step_number: i32) -> i32 {
    return (step_number & 1) * AIRS;
}

fn inbox_at(x: i32, y: i32) -> i32 {
    return grid.inbox_at + tile_at(x, y) * grid.inbox_words * PLANE_WORDS + local_at(x, y);
}

fn wake(tile: i32, layers: i32) {
    post_bits(grid.wake_at + 2 * tile + (here.wakes & 1), layers);
}

fn wake_air(step_number: i32) {
    post_bits(grid.air_wake_at + 2 * here.sheet + (step_number & 1), 1);
}

fn announce(event: i32) {
    post_most(grid.events_at + here.tile * EVENTS + event, (256 - (here.now & 63)) * CELLS - here.local - 1);
}

fn doubled(a: i32, doublings: i32) -> i32 {
    return shifted(scale(a, curves[here.curves + EXP2_AT + (doublings & 255)], 16), doublings >> 8);
}

fn sine(angle: i32, size: i32) -> i32 {
    return scale(size, curves[here.curves + SINE_AT + (((angle + 32) >> 6) & 1023)], 14);
}
