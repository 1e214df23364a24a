// Twin: src/lander/fitness.rs.

fn fitness(r: Rocket, site: Site, outcome: u32, nearest_squared: f32) -> f32 {
    let soft = 1.0 - min(max(abs(r.vy) / SAFE_SINK_M_S, abs(r.vx) / SAFE_DRIFT_M_S), 1.0);
    let centred = 1.0 - min(abs(r.x - site.pad_x) / PAD_HALF_M, 1.0);
    let upright = 1.0 - min(abs(r.tilt) / SAFE_TILT_RAD, 1.0);
    let landing = 1.0 + 0.25 * (soft + centred + upright + r.fuel / TANK_S);

    let near = HALF_NEAR_M / (HALF_NEAR_M + sqrt(nearest_squared));
    let slow = HALF_SLOW_M_S / (HALF_SLOW_M_S + sqrt(r.vx * r.vx + r.vy * r.vy));
    let dawdled = (outcome == TIMED_OUT) | (r.fuel <= 0.0);
    let attempt = near * select(0.5 + 0.45 * slow, 0.35 + 0.1 * slow, dawdled);
    return select(attempt, landing, outcome == LANDED);
}

fn points(score: f32) -> u32 {
    return u32(score * f32(POINTS_A_FITNESS) + 0.5);
}
