// Does what steps.wgsl does, for a small model with no loops on a software driver. There, a turn of
// a loop costs as much as such a model's step, so each turn takes eight.

// The step is always worked out, and kept only if it was due. So the generator may run ahead, and
// `kept` is where it really stands.
fn try_step(
    state: ptr<function, MODELS_STATE>,
    walk: ptr<function, Walk>,
    kept: ptr<function, vec4u>,
    stop: u32,
) {
    var next = *state;
    let goes_on = advance(&next);
    if walk.is_going & (walk.steps < stop) {
        *state = next;
        *kept = generator;
        *walk = Walk(goes_on, walk.steps + 1u);
    }
}

fn walk_on(
    state: ptr<function, MODELS_STATE>,
    walk: ptr<function, Walk>,
    max_steps: u32,
    turns: u32,
) {
    let first = walk.steps;
    let stop = first + min(max_steps - first, turns - min(turns_taken, turns));
    var kept = generator;
    while walk.is_going & (walk.steps < stop) {
        try_step(state, walk, &kept, stop);
        try_step(state, walk, &kept, stop);
        try_step(state, walk, &kept, stop);
        try_step(state, walk, &kept, stop);
        try_step(state, walk, &kept, stop);
        try_step(state, walk, &kept, stop);
        try_step(state, walk, &kept, stop);
        try_step(state, walk, &kept, stop);
    }
    generator = kept;
    turns_taken += walk.steps - first;
}
