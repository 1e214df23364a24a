// European options on a share whose price wanders: what are they worth today?
//
// The means are the prices that Black and Scholes's formula gives: here 10.4506 for the call, and
// 5.5735 for the put. The path is followed step by step, so that you can pay on any part of it.

override spot: f32 = 100.0; // the share's price today
override strike: f32 = 100.0; // the price at which the option may buy or sell
override interest: f32 = 0.05; // a year, without risk
override volatility: f32 = 0.2; // of the price's logarithm, over a year
override years: f32 = 1.0; // until it expires
override steps: u32 = 252; // along the path; a year has so many trading days

struct State { log_growth: f32, step: u32 }
struct Outcome { call: f32, put: f32, in_the_money: bool }

fn start() -> State {
    return State(0.0, 0u);
}

// Geometric Brownian motion. The step is exact, however long it is.
fn advance(state: ptr<function, State>) -> bool {
    let dt = years / f32(max(steps, 1u));
    let drift = (interest - 0.5 * volatility * volatility) * dt;
    state.log_growth += drift + volatility * sqrt(dt) * random_normal();
    state.step += 1u;
    return state.step < steps;
}

fn finish(state: State) -> Outcome {
    let gain = spot * exp(state.log_growth) - strike;
    let discount = exp(-interest * years);
    return Outcome(discount * max(gain, 0.0), discount * max(-gain, 0.0), gain > 0.0);
}
