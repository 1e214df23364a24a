// A software driver's kernel for a network: one thread takes one pilot through one world.

const FLIGHTS_PER_THREAD = 1u;

// Flies on with these controls until step `until`, which is within the same second.
fn hold(flight: ptr<function, Flight>, controls: Controls, second: u32, until: u32) {
    var steps = flight.steps;
    while (flight.outcome == FLYING) & (steps != until) {
        loop {
            let shares = leverage(flight.now.rocket, controls.gimbal);
            advance(flight, controls, shares, steps - second * STEPS_PER_SECOND);
            look_down(flight);
            steps++;
            if has_strayed(*flight) | (steps == until) {
                break;
            }
        }
        look_around(flight, steps);
    }
}

// As with the law, a film is the same loops in shorter laps. All threads decide at the same turns,
// so that none waits while another thinks.
fn fly_from(number: u32, group: u32) {
    task = given_task;
    take_pilot(number);
    make_world(number, task);
    var flight: Flight;
    take_off(&flight, number);
    film(flight);
    var controls: Controls;
    var next_decision = 0u;
    while flight.outcome == FLYING {
        let second = flight.steps / STEPS_PER_SECOND;
        start_second(&flight, second);
        let lap_end = flight.steps + work.lap_steps;
        while (flight.outcome == FLYING) & (flight.steps != lap_end) {
            if flight.steps == next_decision {
                controls = decide(&flight);
                next_decision += work.decide_every;
            }
            hold(&flight, controls, second, min(next_decision, lap_end));
        }
        film(flight);
    }
    score(flight, group);
}

@compute @workgroup_size(THREADS_PER_GROUP)
fn flights(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let number = group_number(id) * THREADS_PER_GROUP + lane;
    if number < work.flights {
        fly_from(number, group_number(id));
    }
}
