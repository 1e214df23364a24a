// A GPU's kernel, whoever steers. A workgroup's flights keep in step, and after each second those
// that are still in the air are packed into its first threads.

// Flies with the ground that is at hand, which only a fast rocket outruns. A network's `held`
// controls stay as they are.
fn fly_run(flight: ptr<function, Flight>, held: Controls, second: u32, start: u32, end: u32) {
    for (var steps = start; (steps < end) & (flight.outcome == FLYING); steps++) {
        var controls = held;
        if !HOLDS_CONTROLS {
            controls = decide(flight);
        }
        let shares = leverage(flight.now.rocket, controls.gimbal);
        advance(flight, controls, shares, steps - second * STEPS_PER_SECOND);
        look_down(flight);
        if has_strayed(*flight) {
            look_around(flight, steps + 1u);
        }
    }
}

fn fly_lap(flight: ptr<function, Flight>, second: u32, start: u32) {
    let lap_end = start + work.lap_steps;
    let every = work.decide_every;
    var next_decision = select(lap_end, (start + every - 1u) / every * every, HOLDS_CONTROLS);
    var steps = start;
    while (steps < lap_end) & (flight.outcome == FLYING) {
        var held = Controls(flight.now.throttle, flight.now.gimbal);
        if HOLDS_CONTROLS && steps == next_decision {
            held = decide(flight);
            next_decision += every;
        }
        // After the decision, so that a network can use the ground's registers.
        fetch_ground(flight);
        let run_end = min(steps + STEPS_PER_RUN, min(next_decision, lap_end));
        fly_run(flight, held, second, steps, run_end);
        steps = run_end;
    }
    if flight.outcome == FLYING {
        look_around(flight, lap_end);
    }
}

// A film is the same loops in shorter laps, so it cannot differ from the flight that is scored.
fn fly_second(flight: ptr<function, Flight>, second: u32) {
    var steps = second * STEPS_PER_SECOND;
    let end = steps + STEPS_PER_SECOND;
    start_second(flight, second);
    look_around(flight, steps);
    for (; (steps < end) & (flight.outcome == FLYING); steps += work.lap_steps) {
        fly_lap(flight, second, steps);
        film(*flight);
    }
}

// Gives all that has changed since take-off of the flight that this thread has taken over.
fn take_over(lane: u32, flight: Flight) -> Flight {
    let own = flight.now.rocket;
    let motion = hand_over(lane, vec4f(own.x, own.y, own.vx, own.vy));
    let body = hand_over(lane, vec4f(own.tilt, own.spin, own.thrust, own.fuel));
    let controls = vec2f(flight.now.throttle, flight.now.gimbal);
    let rest = hand_over(lane, vec4f(controls, flight.now.senses.air_push, flight.nearest_squared));
    var taken: Flight;
    taken.now.rocket = Rocket(motion.x, motion.y, motion.z, motion.w, body.x, body.y, body.z, body.w);
    taken.now.throttle = rest.x;
    taken.now.gimbal = rest.y;
    taken.now.senses.air_push = rest.z;
    taken.nearest_squared = rest.w;
    if HAS_NOISY_SENSORS {
        taken.sensor_stream = hand_over_words(lane, flight.sensor_stream);
    }
    return taken;
}

@compute @workgroup_size(PACKED_THREADS)
fn packed_flights(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    task = given_task;
    let first = group_number(id) * PACKED_THREADS;
    var number = first + lane;
    var aloft = min(work.flights - min(first, work.flights), PACKED_THREADS);
    var flight: Flight;
    if lane < aloft {
        take_off(&flight, number);
        film(flight);
    }
    for (var second = 0u; aloft > 0u; second++) {
        var goes_on = false;
        if lane < aloft {
            enter_world(&flight, number);
            take_pilot(number);
            fly_second(&flight, second);
            score(flight, group_number(id));
            goes_on = flight.outcome == FLYING;
        }
        aloft = pack(lane, &number, goes_on);
        flight = take_over(lane, flight);
    }
}
