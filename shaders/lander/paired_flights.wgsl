// A software driver's kernel for the control law. A step is one long chain of results that wait for
// each other. A GPU turns to other threads meanwhile; a software driver cannot, so each thread takes
// two flights in turns.

const FLIGHTS_PER_THREAD = 2u;

// A flight that has ended flies on beside the other, and what counts is the `kept` one.
fn fly_from(first: u32, group: u32) {
    task = given_task;
    let second_flight = min(first + 1u, work.flights - 1u);
    let law_a = law_of(first);
    let law_b = law_of(second_flight);
    make_world(first, task);
    make_world(second_flight, task);
    var a: Flight;
    var b: Flight;
    take_off(&a, first);
    take_off(&b, second_flight);
    var kept_a = a;
    var kept_b = b;
    var flying = vec2(true);
    var steps = 0u;
    film(kept_a);
    film(kept_b);
    // A film is the same loops in shorter laps, so it cannot differ from the flight that is scored.
    // The outer two end by their conditions: SwiftShader spoils the values of threads that `break`
    // from them.
    while any(flying) {
        let second = steps / STEPS_PER_SECOND;
        start_second(&a, second);
        start_second(&b, second);
        let lap_end = steps + work.lap_steps;
        while any(flying) & (steps != lap_end) {
            let run_end = min(steps + STEPS_PER_RUN, lap_end);
            // This one has no branch inside, so it can end with a `break`, which is 6% quicker on
            // lavapipe.
            loop {
                let read_a = read_sensors(&a);
                let read_b = read_sensors(&b);
                let lacking_a = lacking_of(law_a, read_a, a.site);
                let lacking_b = lacking_of(law_b, read_b, b.site);
                let lean_a = lean_of(law_a, read_a, a.site, lacking_a);
                let lean_b = lean_of(law_b, read_b, b.site, lacking_b);
                let controls_a = steer(law_a, read_a.rocket, task, lean_a, lacking_a);
                let controls_b = steer(law_b, read_b.rocket, task, lean_b, lacking_b);
                let shares_a = leverage(a.now.rocket, controls_a.gimbal);
                let shares_b = leverage(b.now.rocket, controls_b.gimbal);
                advance(&a, controls_a, shares_a, steps - second * STEPS_PER_SECOND);
                advance(&b, controls_b, shares_b, steps - second * STEPS_PER_SECOND);
                look_down(&a);
                look_down(&b);
                steps++;
                let strayed = (flying.x & has_strayed(a)) | (flying.y & has_strayed(b));
                if strayed | (steps == run_end) {
                    break;
                }
            }
            if flying.x {
                look_around(&a, steps);
                kept_a = a;
            }
            if flying.y {
                look_around(&b, steps);
                kept_b = b;
            }
            flying &= vec2(a.outcome, b.outcome) == vec2(FLYING);
        }
        film(kept_a);
        film(kept_b);
    }
    score(kept_a, group);
    if first + 1u < work.flights {
        score(kept_b, group);
    }
}

@compute @workgroup_size(THREADS_PER_GROUP)
fn paired_flights(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = FLIGHTS_PER_THREAD * (group_number(id) * THREADS_PER_GROUP + lane);
    if first < work.flights {
        fly_from(first, group_number(id));
    }
}
