// A model that tries the engine. Twin: src/model/check.rs.

override most_steps: u32 = 8;

struct State { steps_left: u32, mixed: vec2u, heads: i32, walk: f32, is_odd: bool }
struct Outcome { mixed: u32, heads: i32, is_odd: bool, walk: f32 }

fn start() -> State {
    return State(1u + random_u32() % most_steps, vec2u(), 0, 0.0, false);
}

fn advance(state: ptr<function, State>) -> bool {
    for (var turn = 0u; turn < state.steps_left % 2u; turn++) {
        state.mixed = vec2u(state.mixed.y, state.mixed.x + random_u32());
    }
    state.heads += select(-1, 1, random_uniform() < 0.5);
    state.walk += random_normal();
    state.is_odd = !state.is_odd;
    state.steps_left -= 1u;
    return state.steps_left > 0u;
}

fn finish(state: State) -> Outcome {
    return Outcome(state.mixed.x ^ state.mixed.y, state.heads, state.is_odd, state.walk);
}
