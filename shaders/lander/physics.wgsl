// Twin: src/lander/physics.rs.

fn launch(site: Site) -> Rocket {
    var rocket = Rocket();
    rocket.x = site.launch_x;
    rocket.y = site.launch_y;
    rocket.thrust = 1.0 / THRUST_G;
    rocket.fuel = TANK_S;
    return rocket;
}

fn fly(before: Rocket, controls: vec2f, wind: f32) -> Rocket {
    var r = before;
    r.thrust += (controls.x - r.thrust) * (DT_S / ENGINE_LAG_S);
    let burn = min(r.thrust * DT_S, r.fuel);
    r.fuel -= burn;
    let a = burn * (THRUST_G * GRAVITY / DT_S);
    let push = sin_cos((r.tilt - controls.y) * (1.0 / TAU));
    r.vx += (a * push.x + DRAG * (wind - r.vx)) * DT_S;
    r.vy += (a * push.y - GRAVITY - DRAG * r.vy) * DT_S;
    r.spin += (LEVER * a * sin_pi(controls.y * (2.0 / TAU)) - SPIN_DRAG * r.spin) * DT_S;
    r.x += r.vx * DT_S;
    r.y += r.vy * DT_S;
    r.tilt += r.spin * DT_S;
    return r;
}

fn ending(r: Rocket, site: Site, under: f32, steps: u32) -> u32 {
    let gentle = (r.vy > -SAFE_SINK_M_S) & (abs(r.vx) < SAFE_DRIFT_M_S) & (abs(r.tilt) < SAFE_TILT_RAD);
    let contact = select(CRASHED, LANDED, gentle & (abs(r.x - site.pad_x) <= PAD_HALF_M));
    let aloft = select(FLYING, TIMED_OUT, steps >= MOST_STEPS);
    let outside = (r.x < 0.0) | (r.x > WIDTH_M) | (r.y > HEIGHT_M);
    return select(select(aloft, contact, r.y <= under), OFF_MAP, outside);
}
