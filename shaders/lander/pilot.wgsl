// Twin: src/lander/pilot.rs.

fn approach(distance: f32, braking: f32, pull: f32) -> f32 {
    let knee = braking / pull;
    return sqrt(2.0 * braking * distance + knee * knee) - knee;
}

fn copysign(size: f32, like: f32) -> f32 {
    return select(abs(size), -abs(size), like < 0.0);
}

fn steer(p: Pilot, r: Rocket, site: Site, highest: f32, shove: f32) -> vec2f {
    let to_pad = site.pad_x - r.x;
    let above = r.y - highest;

    let unready = clamp(max(abs(to_pad) * (1.0 / OVERHEAD_M), abs(r.vx) * (1.0 / STEADY_DRIFT_M_S)) - 1.0, 0.0, 1.0);
    let far = clamp((abs(to_pad) - OVERHEAD_M) / p.descent_distance, 0.0, 1.0);
    let excess = above - p.clearance * far - WAITING_M * unready;
    let settle = (p.touchdown_speed + BRISK_S * abs(shove)) * (1.0 - unready);
    let closing = copysign(approach(abs(excess), SINK_BRAKING, HEIGHT_PULL), excess);
    let wanted_vy = clamp(-closing - settle, -p.descent_speed, p.climb_rate);

    let cruise = p.cruise_speed * clamp(1.0 + above * (1.0 / CLIMB_FIRST_M), 0.0, 1.0);
    let wanted_vx = copysign(min(approach(abs(to_pad), p.braking, p.pad_pull), cruise), to_pad);
    let sideways = p.drift_gain * (wanted_vx - r.vx) - shove;
    let for_lift = max(p.greatest_lean - LEAN_FOR_LIFT * (wanted_vy - r.vy), LEAN_KEPT_RAD);
    let for_flare = TOUCHDOWN_LEAN_RAD + FLARE_LEAN_RAD * max(r.y - site.pad_y, 0.0) / p.flare_height;
    let room = min(p.greatest_lean, min(for_lift, for_flare));
    let lean = clamp(sideways * (1.0 / GRAVITY), -room, room);

    let turn = lean - r.tilt;
    let wanted_spin = copysign(approach(abs(turn), SPIN_BRAKING, p.tilt_stiffness / p.tilt_damping), turn);
    let gimbal = p.tilt_damping * (wanted_spin - r.spin);
    let throttle = (p.hover_throttle + p.throttle_gain * (wanted_vy - r.vy)) * (1.0 + 0.5 * r.tilt * r.tilt);
    return vec2f(clamp(throttle, IDLE_THROTTLE, 1.0), clamp(gimbal, -MOST_GIMBAL_RAD, MOST_GIMBAL_RAD));
}

fn feel(before: Rocket, after: Rocket, gimbal: f32, shove: f32) -> f32 {
    let aim = clamp(before.tilt - gimbal, -1.5, 1.5);
    let own = THRUST_G * GRAVITY * (before.fuel - after.fuel) * aim * (1.0 - aim * aim * (1.0 / 6.0));
    return shove + (after.vx - before.vx - own - shove * DT_S) * FEEL_RATE;
}
