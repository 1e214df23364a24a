// The birthday problem: people come into a room until two of them share a birthday.
//
// Among n people, all differ with a chance of (1 − 1/days)(1 − 2/days)…(1 − (n − 1)/days). For 23
// people and 365 days, two share one 50.73% of the time. The first match takes 24.617 on average.

override people: u32 = 23; // in the group that is asked about
override days: u32 = 365; // in a year, up to 1,024

struct State {
    // A bit for each day that is somebody's birthday.
    taken: array<u32, 32>,
    in_the_room: u32,
}

struct Outcome { two_share: bool, first_match: u32 }

fn start() -> State {
    return State();
}

fn advance(state: ptr<function, State>) -> bool {
    let day = random_u32() % clamp(days, 1u, 1024u);
    let bit = 1u << (day % 32u);
    let is_new = (state.taken[day / 32u] & bit) == 0u;
    state.taken[day / 32u] |= bit;
    state.in_the_room += 1u;
    return is_new;
}

fn finish(state: State) -> Outcome {
    return Outcome(state.in_the_room <= people, state.in_the_room);
}
