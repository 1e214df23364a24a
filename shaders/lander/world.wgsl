// Twin: src/lander/world.rs.

struct World {
    ground: array<f32, POINTS>,
    ahead: array<f32, POINTS>,
    // The twin keeps a wind for each second. Here an array is costly, so each is drawn when due.
    steady_wind: f32,
    gust_stream: vec4u,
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

fn make_world(world: ptr<function, World>, start: vec4u, task: Task) -> Site {
    var state = start;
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
        world.ground[place] = select(height, pad_y, off_pad <= 0.0);
    }

    let centre = select(pad_point, POINTS - 1u - pad_point, mirrored);
    var highest = vec2f(pad_y);
    for (var away = 0u; away < POINTS; away++) {
        if away < centre {
            highest.x = max(highest.x, world.ground[centre - away]);
            world.ahead[centre - away - 1u] = highest.x;
        }
        if centre + away < POINTS {
            highest.y = max(highest.y, world.ground[centre + away]);
            world.ahead[centre + away] = highest.y;
        }
    }

    let from_side = between(&state, LAUNCH_X_M[0], LAUNCH_X_M[1]);
    let launch_x = select(from_side, WIDTH_M - from_side, mirrored);
    let by_ridge = task.ridge * ridge.y + between(&state, LAUNCH_Y_M[0], LAUNCH_Y_M[1]);
    let under_launch = terrain(stretch_from(world, point_at(launch_x)), launch_x).x;
    let launch_y = max(by_ridge, under_launch + LAUNCH_CLEAR_M);
    world.steady_wind = between(&state, -task.steady_m_s, task.steady_m_s);
    world.gust_stream = state;
    return Site(f32(centre) * SPACING_M, pad_y, launch_x, launch_y);
}

fn draw_wind(world: ptr<function, World>, task: Task) -> f32 {
    var state = world.gust_stream;
    let gust = between(&state, -task.gust_m_s, task.gust_m_s);
    world.gust_stream = state;
    return world.steady_wind + gust;
}

fn draw_forces(start: vec4u, task: Task) -> Forces {
    var state = start;
    let heavier = 1.0 + between(&state, -task.spread, task.spread);
    let stronger = 1.0 + between(&state, -task.spread, task.spread);
    return Forces(GRAVITY * task.gravity_g * heavier, task.thrust_per_burn * stronger);
}

fn point_at(x: f32) -> u32 {
    return u32(clamp(x * (1.0 / SPACING_M), 0.0, f32(POINTS - 2u)));
}

fn stretch_from(world: ptr<function, World>, point: u32) -> vec4f {
    let height = world.ground[point];
    let slope = (world.ground[point + 1u] - height) * (1.0 / SPACING_M);
    return vec4f(f32(point) * SPACING_M, height, slope, world.ahead[point]);
}

fn terrain(stretch: vec4f, x: f32) -> vec2f {
    let under = fma(stretch.z, x - stretch.x, stretch.y);
    return vec2f(under, max(under, stretch.w));
}
