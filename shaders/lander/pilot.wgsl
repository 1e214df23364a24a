// Twin: src/lander/pilot.rs.

fn copysign(size: f32, like: f32) -> f32 {
    return bitcast<f32>((bitcast<u32>(size) & 0x7fffffffu) | (bitcast<u32>(like) & 0x80000000u));
}

fn approach(distance: f32, braking: f32, knee: f32) -> f32 {
    return sqrt(fma(2.0 * braking, distance, knee * knee)) - knee;
}

fn wanted_height(p: Pilot, r: Rocket, site: Site, above: f32, shove: f32) -> vec2f {
    let off = abs(site.pad_x - r.x);
    let unready = clamp(max(off * (1.0 / OVERHEAD_M), abs(r.vx) * (1.0 / STEADY_DRIFT_M_S)) - 1.0, 0.0, 1.0);
    let far = clamp((off - OVERHEAD_M) * p.per_descent_distance, 0.0, 1.0);
    let excess = fma(unready, -WAITING_M, fma(-p.clearance, far, above));
    return vec2f(excess, fma(BRISK_S, abs(shove), p.touchdown_speed) * (1.0 - unready));
}

fn wanted_climb(p: Pilot, excess: f32, settle: f32) -> f32 {
    let closing = copysign(approach(abs(excess), SINK_BRAKING, SINK_BRAKING / HEIGHT_PULL), excess);
    return clamp(-closing - settle, -p.descent_speed, p.climb_rate);
}

fn wanted_push(p: Pilot, r: Rocket, site: Site, above: f32, shove: f32) -> f32 {
    let to_pad = site.pad_x - r.x;
    let cruise = p.cruise_speed * clamp(fma(above, 1.0 / CLIMB_FIRST_M, 1.0), 0.0, 1.0);
    let wanted_vx = copysign(min(approach(abs(to_pad), p.braking, p.pad_knee), cruise), to_pad);
    return fma(p.drift_gain, wanted_vx - r.vx, -shove);
}

fn wanted_lean(p: Pilot, r: Rocket, site: Site, sideways: f32, lacking: f32) -> f32 {
    let for_lift = max(fma(lacking, -LEAN_FOR_LIFT, p.greatest_lean), LEAN_KEPT_RAD);
    let for_flare = fma(p.flare_lean, max(r.y - site.pad_y, 0.0), TOUCHDOWN_LEAN_RAD);
    let room = min(p.greatest_lean, min(for_lift, for_flare));
    return clamp(sideways * (1.0 / GRAVITY), -room, room);
}

fn steer(p: Pilot, r: Rocket, lean: f32, lacking: f32) -> vec2f {
    let turn = lean - r.tilt;
    let gimbal = p.tilt_damping * (copysign(approach(abs(turn), SPIN_BRAKING, p.spin_knee), turn) - r.spin);
    let throttle = fma(p.throttle_gain, lacking, p.hover_throttle) * fma(0.5 * r.tilt, r.tilt, 1.0);
    return vec2f(clamp(throttle, IDLE_THROTTLE, 1.0), clamp(gimbal, -MAX_GIMBAL_RAD, MAX_GIMBAL_RAD));
}

fn feel(before: Rocket, after: Rocket, gimbal: f32, shove: f32) -> f32 {
    let aim = clamp(before.tilt - gimbal, -1.5, 1.5);
    let own = THRUST_G * GRAVITY * (before.fuel - after.fuel) * aim * fma(aim * aim, -1.0 / 6.0, 1.0);
    return fma(fma(shove, -DT_S, after.vx - before.vx - own), FEEL_RATE, shove);
}
