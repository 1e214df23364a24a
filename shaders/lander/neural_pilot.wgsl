// A flight under a network, which holds its controls between decisions. `take_weights` and `think`
// are written out for the network's shape, by src/lander/gpu/network.rs.

const HOLDS_CONTROLS = true;

fn take_pilot(flight_number: u32) {
    take_weights(flight_number / work.worlds);
}

fn decide(flight: ptr<function, Flight>) -> Controls {
    let action = think(observe(read_sensors(flight), flight.site, task));
    return act(action.x, action.y);
}
