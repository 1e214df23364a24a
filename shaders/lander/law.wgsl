// The control law. `docs/pilots.md` tells it in words.
//
// The pilot is handed the rocket, where the pad is, and the highest ground on the way there. It
// never sees the wind.

// The speed from which `braking` stops in `distance`: v = √(2 a d + k²) − k. The knee k eases it
// into a pull of a / k × d at the end.
fn approach(distance: f32, braking: f32, knee: f32) -> f32 {
    return sqrt(fma(2.0 * braking, distance, knee * knee)) - knee;
}

// Its throttles and its turns are given for the Earth and the usual engine. Elsewhere a rocket
// hovers on another throttle, and the thrust that is left to turn it goes with its weight.
fn adapted(given: Law, task: Task) -> Law {
    var law = given;
    law.hover_throttle *= task.throttle_scale;
    law.spin_knee *= task.gravity_g;
    return law;
}

// It keeps its clearance while far from the pad, and waits above it until overhead and steady.
fn wanted_height(law: Law, rocket: Rocket, site: Site, senses: Senses) -> HeightGoal {
    let off = abs(site.pad_x - rocket.x);
    let drift = abs(rocket.vx) * (1.0 / STEADY_DRIFT_M_S);
    let worst = max(off * (1.0 / OVERHEAD_M), drift);
    let unready = clamp(worst - 1.0, 0.0, 1.0);
    let far = clamp((off - OVERHEAD_M) * law.per_descent_distance, 0.0, 1.0);
    let over_clearance = fma(-law.clearance, far, senses.above);
    let excess = fma(unready, -WAITING_M, over_clearance);
    let sink = fma(BRISK_S, abs(senses.air_push), law.touchdown_speed) * (1.0 - unready);
    return HeightGoal(excess, sink);
}

// How much faster it wants to climb than it does, in m/s.
fn lacking_climb(law: Law, rocket: Rocket, goal: HeightGoal) -> f32 {
    let speed = approach(abs(goal.excess), SINK_BRAKING, SINK_BRAKING / HEIGHT_PULL);
    let closing = copysign(speed, goal.excess);
    return clamp(-closing - goal.sink, -law.descent_speed, law.climb_rate) - rocket.vy;
}

// The sideways push that it wants of the engine, in m/s²: proportional control of its drift, with
// the air's push fed forward.
fn wanted_push(law: Law, rocket: Rocket, site: Site, senses: Senses) -> f32 {
    let to_pad = site.pad_x - rocket.x;
    let is_clear = clamp(fma(senses.above, 1.0 / CLIMB_FIRST_M, 1.0), 0.0, 1.0);
    let stoppable = approach(abs(to_pad), law.braking, law.pad_knee);
    let wanted_vx = copysign(min(stoppable, law.cruise_speed * is_clear), to_pad);
    return fma(law.drift_gain, wanted_vx - rocket.vx, -senses.air_push);
}

// The lean that gives that push, a / g, as far as it can spare when it lacks so much of its climb.
fn wanted_lean(
    law: Law,
    rocket: Rocket,
    site: Site,
    task: Task,
    push: f32,
    lacking: f32,
) -> f32 {
    let spare = fma(lacking, -LEAN_FOR_LIFT, law.greatest_lean);
    let for_lift = max(spare, LEAN_KEPT_RAD);
    let over_pad = max(rocket.y - site.pad_y, 0.0);
    let for_flare = fma(law.flare_lean, over_pad, TOUCHDOWN_LEAN_RAD);
    let room = min(law.greatest_lean, min(for_lift, for_flare));
    return clamp(push * task.per_gravity, -room, room);
}

// The gimbal drives the spin toward one that stops at the wanted lean. The throttle makes up for
// the lift that a tilt costs: 1 / cos θ ≈ 1 + θ² / 2.
fn steer(law: Law, rocket: Rocket, task: Task, lean: f32, lacking: f32) -> Controls {
    let turn = lean - rocket.tilt;
    let braking = SPIN_BRAKING * task.gravity_g;
    let wanted_spin = copysign(approach(abs(turn), braking, law.spin_knee), turn);
    let swing = law.tilt_damping * (wanted_spin - rocket.spin);
    let gimbal = clamp(swing, -MAX_GIMBAL_RAD, MAX_GIMBAL_RAD);
    let if_upright = fma(law.throttle_gain, lacking, law.hover_throttle);
    let for_tilt = fma(0.5 * rocket.tilt, rocket.tilt, 1.0);
    let idle = IDLE_THROTTLE * task.throttle_scale;
    let throttle = clamp(if_upright * for_tilt, idle, 1.0);
    return Controls(throttle, gimbal);
}
