// An SIR epidemic, one infection or recovery at a time: how often does it die out early?
//
// In a large population, it dies out with a chance of (1 / r0)^first_cases if r0 is over 1.
// This is Gillespie's method: each step draws the wait for the next event, and which it is.

override r0: f32 = 2.0; // people whom one case infects, while all can catch it
override population: u32 = 1000; // people
override first_cases: u32 = 1; // people who are infectious at the start
override infectious_days: f32 = 5.0; // on average
override outbreak_share: f32 = 0.1; // of the population; with fewer cases, it has died out

struct State { susceptible: u32, infectious: u32, peak: u32, day: f32 }
struct Outcome { died_out: bool, cases: u32, peak: u32, days: f32 }

fn start() -> State {
    let infectious = min(first_cases, population);
    return State(population - infectious, infectious, infectious, 0.0);
}

fn advance(state: ptr<function, State>) -> bool {
    if state.infectious == 0u {
        return false;
    }
    let recoveries_a_day = f32(state.infectious) / infectious_days;
    let infections_a_day = recoveries_a_day * r0 * f32(state.susceptible) / f32(population);
    let events_a_day = recoveries_a_day + infections_a_day;
    state.day -= log(1.0 - random_uniform()) / events_a_day;
    if random_uniform() * events_a_day < infections_a_day {
        state.susceptible -= 1u;
        state.infectious += 1u;
    } else {
        state.infectious -= 1u;
    }
    state.peak = max(state.peak, state.infectious);
    return state.infectious > 0u;
}

fn finish(state: State) -> Outcome {
    let cases = population - state.susceptible;
    return Outcome(f32(cases) < outbreak_share * f32(population), cases, state.peak, state.day);
}
