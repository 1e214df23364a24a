// Twin: src/lander/fitness.rs.

fn margin(value: f32, limit: f32) -> f32 {
    return max(1.0 - (value * value) / (limit * limit), 0.0);
}

fn fitness(r: Rocket, site: Site, outcome: u32, nearest_squared: f32) -> f32 {
    let soft = margin(r.vy, SAFE_SINK_M_S) + margin(r.vx, SAFE_DRIFT_M_S);
    let neat = margin(r.x - site.pad_x, PAD_HALF_M) + margin(r.tilt, SAFE_TILT_RAD);
    let landing = 1.0 + 0.22 * (soft + neat) + 0.12 * r.fuel / TANK_S;

    let near = HALF_NEAR_M / (HALF_NEAR_M + sqrt(nearest_squared));
    let slow = HALF_SLOW_M_S / (HALF_SLOW_M_S + sqrt(r.vx * r.vx + r.vy * r.vy));
    let dawdled = (outcome == TIMED_OUT) | (r.fuel <= 0.0);
    let attempt = near * select(0.5 + 0.45 * slow, 0.35 + 0.1 * slow, dawdled);
    return select(attempt, landing, outcome == LANDED);
}

fn points(score: f32) -> u32 {
    return u32(score * f32(POINTS_PER_FITNESS) + 0.5);
}
