// Gambler's ruin: bet one coin at a time, until the purse is empty or holds the goal.
//
// With r = (1 − win_chance) / win_chance, the chance of ruin is (r^goal − r^stake) / (r^goal − 1).

override win_chance: f32 = 0.49; // of each bet
override goal: i32 = 20; // coins, at which the gambler leaves
override stake: i32 = 10; // coins, at the start

struct State { purse: i32, bets: i32 }
struct Outcome { ruined: bool, bets: i32 }

fn start() -> State {
    return State(stake, 0);
}

// One step; false ends the trial. The engine owns the loop.
fn advance(state: ptr<function, State>) -> bool {
    state.purse += select(-1, 1, random_uniform() < win_chance);
    state.bets += 1;
    return state.purse > 0 && state.purse < goal;
}

fn finish(state: State) -> Outcome {
    return Outcome(state.purse <= 0, state.bets);
}
