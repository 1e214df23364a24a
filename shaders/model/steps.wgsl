// src/model/shader.rs puts the name of the model's own type in place of MODELS_STATE.

// Takes a trial's steps until it ends, or until no more are allowed.
fn walk_on(
    state: ptr<function, MODELS_STATE>,
    walk: ptr<function, Walk>,
    max_steps: u32,
    turns: u32,
) {
    while walk.is_going & (walk.steps < max_steps) & (turns_taken < turns) {
        begin_call();
        walk.is_going = advance(state);
        walk.steps += 1u;
    }
}
