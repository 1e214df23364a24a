// Does what steps.wgsl does, for a small model with no loops on a software driver. There, a turn of
// a loop costs as much as such a model's step, so each turn takes a lap of eight.

// The step is always worked out, and kept only if the trial was going. So the generator runs on past
// the trial's end, where nothing reads it.
fn try_step(state: ptr<function, MODELS_STATE>, is_going: bool) -> bool {
    var next = *state;
    let goes_on = advance(&next);
    if is_going {
        *state = next;
    }
    return is_going & goes_on;
}

fn walk_on(
    state: ptr<function, MODELS_STATE>,
    walk: ptr<function, Walk>,
    max_steps: u32,
    turns: u32,
) {
    let first = walk.steps;
    let stop = first + min(max_steps - first, turns - min(turns_taken, turns));
    while walk.is_going & (walk.steps + 8u <= stop) {
        walk.is_going = try_step(state, walk.is_going);
        walk.is_going = try_step(state, walk.is_going);
        walk.is_going = try_step(state, walk.is_going);
        walk.is_going = try_step(state, walk.is_going);
        walk.is_going = try_step(state, walk.is_going);
        walk.is_going = try_step(state, walk.is_going);
        walk.is_going = try_step(state, walk.is_going);
        walk.is_going = try_step(state, walk.is_going);
        walk.steps += 8u;
    }
    while walk.is_going & (walk.steps < stop) {
        walk.is_going = try_step(state, walk.is_going);
        walk.steps += 1u;
    }
    turns_taken += walk.steps - first;
}
