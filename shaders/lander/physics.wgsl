// Twin: src/lander/physics.rs.

fn launch(site: Site) -> Rocket {
    var rocket = Rocket();
    rocket.x = site.launch_x;
    rocket.y = site.launch_y;
    rocket.thrust = 1.0 / THRUST_G;
    rocket.fuel = TANK_S;
    return rocket;
}

fn leverage(r: Rocket, gimbal: f32) -> vec3f {
    let square = gimbal * gimbal;
    return vec3f(sin_cos((r.tilt - gimbal) * (1.0 / TAU)), gimbal * fma(fma(square, 1.0 / 120.0, -1.0 / 6.0), square, 1.0));
}

fn fly(before: Rocket, throttle: f32, push: vec3f, wind: f32) -> Rocket {
    var r = before;
    r.thrust = fma(throttle - r.thrust, DT_S / ENGINE_LAG_S, r.thrust);
    let burn = min(r.thrust * DT_S, r.fuel);
    r.fuel -= burn;
    let a = burn * (THRUST_G * GRAVITY / DT_S);
    r.vx = fma(fma(a, push.x, DRAG * (wind - r.vx)), DT_S, r.vx);
    r.vy = fma(fma(a, push.y, fma(r.vy, -DRAG, -GRAVITY)), DT_S, r.vy);
    r.spin = fma(fma(LEVER * a, push.z, -SPIN_DRAG * r.spin), DT_S, r.spin);
    r.x = fma(r.vx, DT_S, r.x);
    r.y = fma(r.vy, DT_S, r.y);
    r.tilt = fma(r.spin, DT_S, r.tilt);
    return r;
}

fn is_over(r: Rocket, under: f32, from_x: f32, width: f32) -> bool {
    return (r.x >= from_x) & (r.x < from_x + width) & (r.y <= HEIGHT_M) & (r.y > under);
}

fn ending(r: Rocket, site: Site, under: f32, steps: u32) -> u32 {
    let gentle = (r.vy > -SAFE_SINK_M_S) & (abs(r.vx) < SAFE_DRIFT_M_S) & (abs(r.tilt) < SAFE_TILT_RAD);
    let contact = select(CRASHED, LANDED, gentle & (abs(r.x - site.pad_x) <= PAD_HALF_M));
    let aloft = select(FLYING, TIMED_OUT, steps >= MAX_STEPS);
    let outside = (r.x < 0.0) | (r.x > WIDTH_M) | (r.y > HEIGHT_M);
    return select(select(aloft, contact, r.y <= under), OFF_MAP, outside);
}
