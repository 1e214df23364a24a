// A flight under the control law, which decides at every step.

@group(0) @binding(5) var<storage, read> laws: array<Law>;

const HOLDS_CONTROLS = false;

var<private> own_law: Law;

fn law_of(flight_number: u32) -> Law {
    return adapted(laws[flight_number / work.worlds], task);
}

fn lacking_of(law: Law, reading: Reading, site: Site) -> f32 {
    let goal = wanted_height(law, reading.rocket, site, reading.senses);
    return lacking_climb(law, reading.rocket, goal);
}

fn lean_of(law: Law, reading: Reading, site: Site, lacking: f32) -> f32 {
    let push = wanted_push(law, reading.rocket, site, reading.senses);
    return wanted_lean(law, reading.rocket, site, task, push, lacking);
}

fn take_pilot(flight_number: u32) {
    own_law = law_of(flight_number);
}

fn decide(flight: ptr<function, Flight>) -> Controls {
    let reading = read_sensors(flight);
    let lacking = lacking_of(own_law, reading, flight.site);
    let lean = lean_of(own_law, reading, flight.site, lacking);
    return steer(own_law, reading.rocket, task, lean, lacking);
}
