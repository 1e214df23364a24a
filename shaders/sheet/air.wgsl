// The air, on a coarse grid: wind that carries itself, and smoke, steam and odour, which have no
// mass. It has no pressure. Winds are in 1/16 mm/s.

// A field at the step's start. Past the sheet's edge the air is still and clean.
fn air_value(across: i32, down: i32, field: i32) -> i32 {
    if across < 0 || down < 0 || across >= grid.air_across || down >= grid.air_down {
        return 0;
    }
    let address = air_address(across, down);
    return read_counter(address + air_word(sheet.now, field));
}

// The sum over four neighbours.
fn air_around(across: i32, down: i32, field: i32) -> i32 {
    var sum = 0;
    for (var face = 0; face < 4; face++) {
        sum += air_value(across + face_x(face), down + face_y(face), field);
    }
    return sum;
}

// Bilinear interpolation. x and y are in 1/256 air cells.
fn air_between(x: i32, y: i32, field: i32) -> i32 {
    var sum = 0;
    for (var corner = 0; corner < 4; corner++) {
        let right = corner & 1;
        let below = corner >> 1;
        let weight = abs(256 * (1 - right) - (x & 255)) * abs(256 * (1 - below) - (y & 255));
        let value = air_value((x >> 8) + right, (y >> 8) + below, field);
        sum += mul_shift(value, weight, 16);
    }
    return sum;
}

// How far the air goes along an axis in a step, in 1/256 air cells. The neighbours' wind counts
// for half, so that a jet pushes on into still air.
fn air_travel(across: i32, down: i32, axis: i32) -> i32 {
    let params = &sheet_params[sheet.number];
    let own = air_value(across, down, axis);
    let around = air_around(across, down, axis);
    return mul_shift(4 * own + around, params.air.drift, 19);
}

fn air_fading(field: i32) -> i32 {
    let params = &sheet_params[sheet.number];
    let is_odour = field == ODOUR;
    let of_gas = select(params.air.haze_fading, params.air.odour_fading, is_odour);
    return select(of_gas, params.air.wind_fading, field < SMOKE);
}

// Wind may lift what lies asleep under it.
fn wake_dust_under(across: i32, down: i32) {
    let side = grid.air_side;
    let end_column = (min(across * side + side, grid.width) + 15) >> 4;
    let end_row = (min(down * side + side, grid.height) + 15) >> 4;
    for (var row = (down * side) >> 4; row < end_row; row++) {
        for (var column = (across * side) >> 4; column < end_column; column++) {
            let tile = tile_at(column * TILE_SIDE, row * TILE_SIDE);
            let is_dusty = read_counter(record_address(DUSTY_REGION, tile)) != 0;
            wake_tile(tile, select(0, HEAT_AWAKE, is_dusty));
        }
    }
}

// One air cell's step of ∂φ/∂t + u · ∇φ = D ∇²φ − φ / τ + source, for each field. Advection is
// semi-Lagrangian: the cell looks upwind for what will reach it, so no wind needs substeps. Says
// whether anything is in it.
fn blow(across: i32, down: i32) -> bool {
    let params = &sheet_params[sheet.number];
    let air = air_address(across, down);
    let travel_x = air_travel(across, down, WIND_X);
    let travel_y = air_travel(across, down, WIND_Y);
    var anything = 0;
    for (var field = 0; field < AIR_FIELDS; field++) {
        let before = read_counter(air + air_word(sheet.now, field));
        var advected = before;
        if travel_x != 0 || travel_y != 0 {
            advected = air_between(256 * across - travel_x, 256 * down - travel_y, field);
        }
        let laplacian = air_around(across, down, field) - 4 * advected;
        let mixed = advected + mul_shift(laplacian, params.air.mixing, 28);
        // Rounded up, so that the air comes to rest.
        var after = mixed - share_of(mixed, air_fading(field), UNITY - 1);
        let source = read_counter(air + AIR_SOURCES + field);
        if source != 0 {
            let cells_under = grid.air_side * grid.air_side;
            after = min(after + 16 * source / cells_under, 1 << 24);
        }
        write_counter(air + air_word(sheet.now + 1, field), after);
        // What smells goes on smelling; smoke and steam are given once.
        let lasting = select(0, source, field == ODOUR);
        write_counter(air + AIR_SOURCES + field, lasting);
        anything |= before | after | source;
        if field < SMOKE && (before | after) != 0 {
            wake_dust_under(across, down);
        }
    }
    if anything != 0 {
        wake_air(sheet.now + 1);
    }
    return anything != 0;
}
