// A GPU makes a dispatch's worlds first, into a table. A thread that kept its world to itself would
// need scratch memory, could not hand its flight to another, and would make it for every pilot.

// The first word of every world, then the second, so that neighbouring threads write neighbouring
// words.
@group(0) @binding(6) var<storage, read_write> worlds: array<f32>;

fn world_of(flight: u32) -> u32 {
    return flight % work.worlds;
}

fn world_word(world: u32, word: u32) -> f32 {
    return worlds[word * work.worlds + world];
}

fn set_world_word(world: u32, word: u32, value: f32) {
    worlds[word * work.worlds + world] = value;
}

// The first pilot's flights meet them all.
@compute @workgroup_size(THREADS_PER_GROUP)
fn make_worlds(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let flight = group_number(id) * THREADS_PER_GROUP + lane;
    if flight < work.worlds {
        make_world(flight, given_task);
    }
}
