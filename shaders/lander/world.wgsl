// Twin: src/lander/world.rs. A world is words, as src/lander/gpu/worlds.rs lays them out, in
// `world_table.wgsl` or `own_worlds.wgsl`. `world` says where, and `flight` is a flight's number.

fn world_stream(flight: u32, purpose: u32) -> vec4u {
    let number = add_wide(vec2u(work.first_world_low, work.first_world_high), flight % work.worlds);
    return stream(vec2u(work.seed_low, work.seed_high), purpose, number, work.purpose);
}

fn draw_peak(state: ptr<function, vec4u>, x: vec2f, y: vec2f, flank: vec2f) -> vec4f {
    let top_x = between(state, x.x, x.y);
    let top_y = between(state, y.x, y.y);
    let left = between(state, flank.x, flank.y);
    let right = between(state, flank.x, flank.y);
    return vec4f(top_x, top_y, top_y / left, top_y / right);
}

fn peak_height(peak: vec4f, x: f32) -> f32 {
    return peak.y - max((peak.x - x) * peak.z, (x - peak.x) * peak.w);
}

fn span(ends: array<f32, 2>) -> vec2f {
    return vec2f(ends[0], ends[1]);
}

fn make_world(flight: u32, task: Task) {
    let world = world_of(flight);
    draw_forces(world, world_stream(flight, FOR_FORCES), task);
    var state = world_stream(flight, FOR_WORLDS);
    let mirrored = draw(&state) >> 31u == 1u;
    let pad_point = FIRST_PAD_POINT + mul_wide(draw(&state), PAD_POINTS).y;
    let pad_x = f32(pad_point) * SPACING_M;
    // As the ridge sinks to nothing, so do the pad's mound and the roughness.
    let relief = min(task.ridge, 1.0);
    let pad_y = PLAIN_M + relief * (between(&state, PAD_Y_M[0], PAD_Y_M[1]) - PLAIN_M);
    let ridge = draw_peak(&state, span(RIDGE_X_M), span(RIDGE_Y_M), span(RIDGE_FLANK_M));
    let hills_x = vec2f(0.0, pad_x - HILLS_SHORT_M);
    let hill_a = draw_peak(&state, hills_x, span(HILL_Y_M), span(HILL_FLANK_M));
    let hill_b = draw_peak(&state, hills_x, span(HILL_Y_M), span(HILL_FLANK_M));
    let hill_c = draw_peak(&state, hills_x, span(HILL_Y_M), span(HILL_FLANK_M));
    for (var point = 0u; point < POINTS; point++) {
        let x = f32(point) * SPACING_M;
        let off_pad = abs(x - pad_x) - task.level_half_m;
        let mound = pad_y * (1.0 - off_pad / MOUND_FLANK_M);
        let first_hills = max(peak_height(hill_a, x), peak_height(hill_b, x));
        let hills = max(first_hills, peak_height(hill_c, x));
        let peaks = task.ridge * max(peak_height(ridge, x), hills);
        let outline = max(peaks, max(mound, PLAIN_M));
        let height = outline + between(&state, 0.0, relief * ROUGH_M);
        let place = select(point, POINTS - 1u - point, mirrored);
        set_world_word(world, GROUND_WORDS + place, select(height, pad_y, off_pad <= 0.0));
    }

    let centre = select(pad_point, POINTS - 1u - pad_point, mirrored);
    var highest = pad_y;
    for (var point = centre; point > 0u; point--) {
        highest = max(highest, world_word(world, GROUND_WORDS + point));
        set_world_word(world, AHEAD_WORDS + point - 1u, highest);
    }
    highest = pad_y;
    for (var point = centre; point < POINTS; point++) {
        highest = max(highest, world_word(world, GROUND_WORDS + point));
        set_world_word(world, AHEAD_WORDS + point, highest);
    }

    let from_side = between(&state, LAUNCH_X_M[0], LAUNCH_X_M[1]);
    let launch_x = select(from_side, WIDTH_M - from_side, mirrored);
    let by_ridge = task.ridge * ridge.y + between(&state, LAUNCH_Y_M[0], LAUNCH_Y_M[1]);
    let under_launch = terrain(stretch_from(world, point_at(launch_x)), launch_x).x;
    set_world_word(world, PAD_X_WORD, f32(centre) * SPACING_M);
    set_world_word(world, PAD_Y_WORD, pad_y);
    set_world_word(world, LAUNCH_X_WORD, launch_x);
    set_world_word(world, LAUNCH_Y_WORD, max(by_ridge, under_launch + LAUNCH_CLEAR_M));

    let steady = between(&state, -task.steady_m_s, task.steady_m_s);
    for (var second = 0u; second <= task.max_steps / STEPS_PER_SECOND; second++) {
        let gust = between(&state, -task.gust_m_s, task.gust_m_s);
        set_world_word(world, WIND_WORDS + second, steady + gust);
    }
}

fn draw_forces(world: u32, start: vec4u, task: Task) {
    var state = start;
    let heavier = 1.0 + between(&state, -task.spread, task.spread);
    let stronger = 1.0 + between(&state, -task.spread, task.spread);
    set_world_word(world, GRAVITY_WORD, GRAVITY * task.gravity_g * heavier);
    set_world_word(world, THRUST_WORD, task.thrust_per_burn * stronger);
}

fn point_at(x: f32) -> u32 {
    return u32(clamp(x * (1.0 / SPACING_M), 0.0, f32(POINTS - 2u)));
}

// Where it starts, its height there, its slope, and the highest point from there to the pad.
fn stretch_from(world: u32, point: u32) -> vec4f {
    let height = world_word(world, GROUND_WORDS + point);
    let slope = (world_word(world, GROUND_WORDS + point + 1u) - height) * (1.0 / SPACING_M);
    return vec4f(f32(point) * SPACING_M, height, slope, world_word(world, AHEAD_WORDS + point));
}

// The ground under `x`, and the highest ground from there to the pad.
fn terrain(stretch: vec4f, x: f32) -> vec2f {
    let under = fma(stretch.z, x - stretch.x, stretch.y);
    return vec2f(under, max(under, stretch.w));
}
