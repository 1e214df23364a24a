// The race of the tortoise and the hare, with a wind, an error that persists, and a fox.
//
// With wind=0, persistence=0 and fox=false, it is the Race lab's own. The racers never meet, so they
// run one after another, and a step is one racer's. A time is not finite if the racer never arrives.

override wind: f32 = 0.3; // the speed at which it carries every racer along
override wind_angle: f32 = 90.0; // degrees; 0 blows from the start to the goal
override persistence: f32 = 0.5; // the correlation of one step's error with the next, below 1
override fox: bool = true; // whether it runs too

override distance: f32 = 100.0; // to the goal's centre
override radius: f32 = 2.0; // of the goal
override time_limit: f32 = 120.0; // seconds
override shorten: bool = false; // whether a step stops at the goal's centre

override tortoise_step: f32 = 1.0; // the length of a step
override tortoise_rate: f32 = 2.0; // steps a second
override tortoise_error: f32 = 5.0; // degrees: the standard deviation of its aim
override tortoise_bias: f32 = 0.0; // degrees, anticlockwise
override hare_step: f32 = 2.0;
override hare_rate: f32 = 3.0;
override hare_error: f32 = 80.0;
override hare_bias: f32 = 0.0;
override fox_step: f32 = 1.2;
override fox_rate: f32 = 2.5;
override fox_error: f32 = 50.0;
override fox_bias: f32 = 0.0;

struct State {
    // 0 is the tortoise, 1 the hare and 2 the fox.
    racer: u32,
    steps: f32,
    // From the goal's centre.
    place: vec2f,
    // The last step's error, in standard deviations.
    error: f32,
    // Each racer's, in seconds.
    times: vec3f,
}

struct Outcome {
    hare_wins: bool,
    tortoise_wins: bool,
    fox_wins: bool,
    hare_s: f32,
    tortoise_s: f32,
    fox_s: f32,
}

const NEVER = 1e30;

fn start() -> State {
    return State(0u, 0.0, vec2f(-distance, 0.0), 0.0, vec3f(NEVER));
}

fn of_racer(racer: u32, tortoises: f32, hares: f32, foxes: f32) -> f32 {
    return select(select(foxes, hares, racer == 1u), tortoises, racer == 0u);
}

// The share of a stride after which it first touches the goal; over 1 if it does not.
fn entry(place: vec2f, stride: vec2f) -> f32 {
    let outside = dot(place, place) - radius * radius;
    let approach = -dot(place, stride);
    let discriminant = approach * approach - dot(stride, stride) * outside;
    let share = outside / (approach + sqrt(max(discriminant, 0.0)));
    let is_on_target = (approach > 0.0) & (discriminant >= 0.0);
    return select(select(2.0, share, is_on_target), 0.0, outside <= 0.0);
}

fn advance(state: ptr<function, State>) -> bool {
    let racer = state.racer;
    let step = of_racer(racer, tortoise_step, hare_step, fox_step);
    let step_s = of_racer(racer, 1.0 / tortoise_rate, 1.0 / hare_rate, 1.0 / fox_rate);
    let deviation = of_racer(racer, tortoise_error, hare_error, fox_error);
    let bias = of_racer(racer, tortoise_bias, hare_bias, fox_bias);

    // Errors that follow each other are correlated, and each is still a standard normal.
    let fresh = random_normal();
    let mixed = persistence * state.error + sqrt(1.0 - persistence * persistence) * fresh;
    state.error = select(mixed, fresh, state.steps == 0.0);
    let miss = radians(bias + deviation * state.error);

    let away = length(state.place);
    let aim = state.place * (-select(step, min(step, away), shorten) / away);
    let walked = cos(miss) * aim + sin(miss) * vec2f(-aim.y, aim.x);
    let blown = wind * vec2f(cos(radians(wind_angle)), sin(radians(wind_angle)));
    let stride = walked + blown * step_s;

    let share = entry(state.place, stride);
    let time_s = (state.steps + min(share, 1.0)) * step_s;
    state.place += stride;
    state.steps += 1.0;
    if (share <= 1.0) | (time_s >= time_limit) {
        let has_arrived = (share <= 1.0) & (time_s <= time_limit);
        let is_this_racer = vec3u(racer) == vec3u(0u, 1u, 2u);
        state.times = select(state.times, vec3f(select(NEVER, time_s, has_arrived)), is_this_racer);
        state.racer += 1u;
        state.steps = 0.0;
        state.place = vec2f(-distance, 0.0);
    }
    return state.racer < select(2u, 3u, fox);
}

// What is not finite is counted, and left out of the mean. These are the bits of infinity.
fn reported(time_s: f32) -> f32 {
    return bitcast<f32>(select(bitcast<u32>(time_s), 0x7f800000u, time_s == NEVER));
}

fn finish(state: State) -> Outcome {
    let times = state.times;
    let wins = times < min(times.yzx, times.zxy);
    return Outcome(wins.y, wins.x, wins.z, reported(times.y), reported(times.x), reported(times.z));
}
