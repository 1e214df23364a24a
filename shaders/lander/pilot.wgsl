// The control law. `docs/lander.md` tells it in words.
//
// The pilot is handed the rocket, where the pad is, and the highest ground on the way there. It
// never sees the wind.

// The speed from which `braking` stops in `distance`: v = √(2 a d + k²) − k. The knee k eases it
// into a pull of a / k × d at the end.
fn approach(distance: f32, braking: f32, knee: f32) -> f32 {
    return sqrt(fma(2.0 * braking, distance, knee * knee)) - knee;
}

// It keeps its clearance while far from the pad, and waits above it until overhead and steady.
fn wanted_height(pilot: Pilot, rocket: Rocket, site: Site, senses: Senses) -> HeightGoal {
    let off = abs(site.pad_x - rocket.x);
    let drift = abs(rocket.vx) * (1.0 / STEADY_DRIFT_M_S);
    let worst = max(off * (1.0 / OVERHEAD_M), drift);
    let unready = clamp(worst - 1.0, 0.0, 1.0);
    let far = clamp((off - OVERHEAD_M) * pilot.per_descent_distance, 0.0, 1.0);
    let over_clearance = fma(-pilot.clearance, far, senses.above);
    let excess = fma(unready, -WAITING_M, over_clearance);
    let sink = fma(BRISK_S, abs(senses.air_push), pilot.touchdown_speed) * (1.0 - unready);
    return HeightGoal(excess, sink);
}

// How much faster it wants to climb than it does, in m/s.
fn lacking_climb(pilot: Pilot, rocket: Rocket, goal: HeightGoal) -> f32 {
    let speed = approach(abs(goal.excess), SINK_BRAKING, SINK_BRAKING / HEIGHT_PULL);
    let closing = copysign(speed, goal.excess);
    return clamp(-closing - goal.sink, -pilot.descent_speed, pilot.climb_rate) - rocket.vy;
}

// The sideways push that it wants of the engine, in m/s²: proportional control of its drift, with
// the air's push fed forward.
fn wanted_push(pilot: Pilot, rocket: Rocket, site: Site, senses: Senses) -> f32 {
    let to_pad = site.pad_x - rocket.x;
    let is_clear = clamp(fma(senses.above, 1.0 / CLIMB_FIRST_M, 1.0), 0.0, 1.0);
    let stoppable = approach(abs(to_pad), pilot.braking, pilot.pad_knee);
    let wanted_vx = copysign(min(stoppable, pilot.cruise_speed * is_clear), to_pad);
    return fma(pilot.drift_gain, wanted_vx - rocket.vx, -senses.air_push);
}

// The lean that gives that push, a / g, as far as it can spare when it lacks so much of its climb.
fn wanted_lean(pilot: Pilot, rocket: Rocket, site: Site, push: f32, lacking: f32) -> f32 {
    let spare = fma(lacking, -LEAN_FOR_LIFT, pilot.greatest_lean);
    let for_lift = max(spare, LEAN_KEPT_RAD);
    let over_pad = max(rocket.y - site.pad_y, 0.0);
    let for_flare = fma(pilot.flare_lean, over_pad, TOUCHDOWN_LEAN_RAD);
    let room = min(pilot.greatest_lean, min(for_lift, for_flare));
    return clamp(push * (1.0 / GRAVITY), -room, room);
}

// The gimbal drives the spin toward one that stops at the wanted lean. The throttle makes up for
// the lift that a tilt costs: 1 / cos θ ≈ 1 + θ² / 2.
fn steer(pilot: Pilot, rocket: Rocket, lean: f32, lacking: f32) -> Controls {
    let turn = lean - rocket.tilt;
    let wanted_spin = copysign(approach(abs(turn), SPIN_BRAKING, pilot.spin_knee), turn);
    let swing = pilot.tilt_damping * (wanted_spin - rocket.spin);
    let gimbal = clamp(swing, -MAX_GIMBAL_RAD, MAX_GIMBAL_RAD);
    let if_upright = fma(pilot.throttle_gain, lacking, pilot.hover_throttle);
    let for_tilt = fma(0.5 * rocket.tilt, rocket.tilt, 1.0);
    let throttle = clamp(if_upright * for_tilt, IDLE_THROTTLE, 1.0);
    return Controls(throttle, gimbal);
}

// The air's sideways push, in m/s²: the change in drift that the fuel just burnt does not explain,
// through a low-pass filter.
fn feel(before: Rocket, after: Rocket, gimbal: f32, air_push: f32) -> f32 {
    let aim = clamp(before.tilt - gimbal, -1.5, 1.5);
    let sine_over_aim = fma(aim * aim, -1.0 / 6.0, 1.0);
    let from_engine = THRUST_G * GRAVITY * (before.fuel - after.fuel) * aim * sine_over_aim;
    let surprise = fma(air_push, -DT_S, after.vx - before.vx - from_engine);
    return fma(surprise, FEEL_RATE, air_push);
}
