// The rocket, and how a flight ends. Units are metres, seconds and radians; y is up.

// At rest, with just the thrust that holds it up.
fn launch(site: Site, task: Task) -> Rocket {
    var rocket = Rocket();
    rocket.x = site.launch_x;
    rocket.y = site.launch_y;
    rocket.thrust = task.hover_throttle;
    rocket.fuel = task.tank_s;
    return rocket;
}

// The engine pushes along tilt − gimbal, and turns the rocket by sin(gimbal).
fn leverage(rocket: Rocket, gimbal: f32) -> Leverage {
    let direction = sin_cos((rocket.tilt - gimbal) * (1.0 / TAU));
    let across = direction[0];
    let up = direction[1];
    // Within the gimbal's range, three terms of the sine's series are as good as an f32.
    let square = gimbal * gimbal;
    let series = fma(square, 1.0 / 120.0, -1.0 / 6.0);
    let turning = gimbal * fma(series, square, 1.0);
    return Leverage(across, up, turning);
}

// The wind, on a line between those at the start and the end of this second.
fn wind_at(at_start: f32, at_end: f32, step_of_second: u32) -> f32 {
    return fma(at_end - at_start, f32(step_of_second) * DT_S, at_start);
}

// One step of Newton's second law for a rigid body of constant mass, by semi-implicit Euler:
// velocities first, and then positions from the new velocities. Drag is linear in the speed
// through the air, and thrust follows the throttle with a first-order lag.
fn fly(
    before: Rocket,
    throttle: f32,
    shares: Leverage,
    forces: Forces,
    wind: f32,
) -> Rocket {
    var rocket = before;
    rocket.thrust = fma(throttle - rocket.thrust, DT_S / ENGINE_LAG_S, rocket.thrust);
    let burn = min(rocket.thrust * DT_S, rocket.fuel);
    rocket.fuel -= burn;

    // Accelerations, in m/s² and rad/s².
    let engine = burn * forces.thrust_per_burn;
    let across = fma(engine, shares.across, DRAG * (wind - rocket.vx));
    let drag_and_weight = fma(rocket.vy, -DRAG, -forces.gravity);
    let up = fma(engine, shares.up, drag_and_weight);
    let turning = fma(LEVER * engine, shares.turning, -SPIN_DRAG * rocket.spin);

    rocket.vx = fma(across, DT_S, rocket.vx);
    rocket.vy = fma(up, DT_S, rocket.vy);
    rocket.spin = fma(turning, DT_S, rocket.spin);
    rocket.x = fma(rocket.vx, DT_S, rocket.x);
    rocket.y = fma(rocket.vy, DT_S, rocket.y);
    rocket.tilt = fma(rocket.spin, DT_S, rocket.tilt);
    return rocket;
}

// The square of its distance from the pad's centre.
fn miss_squared(rocket: Rocket, site: Site) -> f32 {
    let across = rocket.x - site.pad_x;
    let up = rocket.y - site.pad_y;
    return fma(across, across, up * up);
}

// Whether it is between the ground and the top of the map, and over the ground that starts at
// `from_x`. If so, only the clock can have ended its flight.
fn is_over(rocket: Rocket, ground: f32, from_x: f32, width: f32) -> bool {
    let is_within = (rocket.x >= from_x) & (rocket.x < from_x + width);
    return is_within & (rocket.y <= HEIGHT_M) & (rocket.y > ground);
}

// Its outcome after so many steps. A landing is a slow, upright touch on the pad.
fn ending(rocket: Rocket, site: Site, task: Task, ground: f32, steps: u32) -> u32 {
    let is_slow = (rocket.vy > -SAFE_SINK_M_S) & (abs(rocket.vx) < SAFE_DRIFT_M_S);
    let is_upright = abs(rocket.tilt) < SAFE_TILT_RAD;
    let is_on_pad = abs(rocket.x - site.pad_x) <= task.pad_half_m;
    let on_contact = select(CRASHED, LANDED, is_slow & is_upright & is_on_pad);
    let aloft = select(FLYING, TIMED_OUT, steps >= task.max_steps);
    let on_map = select(aloft, on_contact, rocket.y <= ground);
    let is_off_map = (rocket.x < 0.0) | (rocket.x > WIDTH_M) | (rocket.y > HEIGHT_M);
    return select(on_map, OFF_MAP, is_off_map);
}
