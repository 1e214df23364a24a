// On a software driver each thread makes the worlds of its own flights, since a buffer is read one
// lane at a time there. A table cost lavapipe 22 a third of its speed.

var<private> worlds: array<f32, FLIGHTS_PER_THREAD * MAX_WORLD_WORDS>;

fn world_of(flight: u32) -> u32 {
    return flight % FLIGHTS_PER_THREAD * MAX_WORLD_WORDS;
}

fn world_word(world: u32, word: u32) -> f32 {
    return worlds[world + word];
}

fn set_world_word(world: u32, word: u32, value: f32) {
    worlds[world + word] = value;
}
