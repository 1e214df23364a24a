// How a device flies: one thread takes one pilot through one world, or two through two. There is
// no physics here. src/lander/twin.rs has a processor's way.

@group(0) @binding(0) var<uniform> work: Work;
@group(0) @binding(1) var<storage, read> pilots: array<Pilot>;
@group(0) @binding(2) var<storage, read_write> sums: array<array<atomic<u32>, SUM_WORDS>>;
@group(0) @binding(3) var<storage, read_write> frames: array<Frame>;

struct Flight {
    number: u32,
    pilot: Pilot,
    site: Site,
    now: Frame,
    senses: Senses,
    nearest_squared: f32,
    steps: u32,
    outcome: u32,
    // Arrays are slow, so these stay in registers: this second's winds, and the stretch of ground
    // under the rocket with the next on its way.
    gusts: vec2f,
    left: vec4f,
    right: vec4f,
}

fn take_off(flight: ptr<function, Flight>, world: ptr<function, World>, number: u32) {
    let place = add_wide(vec2u(work.first_world_low, work.first_world_high), number % work.worlds);
    let start = stream(vec2u(work.seed_low, work.seed_high), FOR_WORLDS, place, work.purpose);
    flight.number = number;
    flight.pilot = pilots[number / work.worlds];
    flight.site = make_world(world, start, vec2f(work.steady_m_s, work.gust_m_s));
    flight.now.rocket = launch(flight.site);
    flight.nearest_squared = 1e9;
    look_around(flight, world, 0u);
}

fn look_down(flight: ptr<function, Flight>) {
    let stretch = select(flight.left, flight.right, flight.now.rocket.x >= flight.right.x);
    let seen = terrain(stretch, flight.now.rocket.x);
    flight.now.ground = seen.x;
    flight.senses.above = flight.now.rocket.y - seen.y;
}

fn look_around(flight: ptr<function, Flight>, world: ptr<function, World>, steps: u32) {
    let behind = select(0.0, SPACING_M, flight.now.rocket.vx < 0.0);
    let point = min(point_at(flight.now.rocket.x - behind), POINTS - 3u);
    flight.left = stretch_from(world, point);
    flight.right = stretch_from(world, point + 1u);
    look_down(flight);
    flight.steps = steps;
    flight.outcome = ending(flight.now.rocket, flight.site, flight.now.ground, steps);
}

fn lacking_of(flight: Flight) -> f32 {
    let goal = wanted_height(flight.pilot, flight.now.rocket, flight.site, flight.senses);
    return lacking_climb(flight.pilot, flight.now.rocket, goal);
}

fn lean_of(flight: Flight, lacking: f32) -> f32 {
    let push = wanted_push(flight.pilot, flight.now.rocket, flight.site, flight.senses);
    return wanted_lean(flight.pilot, flight.now.rocket, flight.site, push, lacking);
}

fn advance(
    flight: ptr<function, Flight>,
    controls: Controls,
    shares: Leverage,
    step_of_second: u32,
) {
    let wind = wind_at(flight.gusts.x, flight.gusts.y, step_of_second);
    let rocket = fly(flight.now.rocket, controls.throttle, shares, wind);
    flight.senses.air_push =
        feel(flight.now.rocket, rocket, controls.gimbal, flight.senses.air_push);
    flight.now = Frame(rocket, controls.throttle, controls.gimbal, wind, 0.0);
    flight.nearest_squared = min(flight.nearest_squared, miss_squared(rocket, flight.site));
}

fn has_strayed(flight: Flight) -> bool {
    return !is_over(flight.now.rocket, flight.now.ground, flight.left.x, 2.0 * SPACING_M);
}

fn film(flight: Flight) {
    if work.frames > 0u {
        let lap = (flight.steps + work.lap_steps - 1u) / work.lap_steps;
        frames[flight.number * work.frames + lap] = flight.now;
    }
}

fn score(flight: Flight, group: u32) {
    // A thread that was cut short must not count.
    if flight.outcome != FLYING {
        let sum = flight.number / work.flights_per_sum * work.copies + group % work.copies;
        let worth = fitness(flight.now.rocket, flight.site, flight.outcome, flight.nearest_squared);
        let earned = points(worth);
        atomicAdd(&sums[sum][flight.outcome - 1u], 1u);
        atomicAdd(&sums[sum][4], earned & ((1u << POINTS_SPLIT) - 1u));
        atomicAdd(&sums[sum][5], earned >> POINTS_SPLIT);
        atomicAdd(&sums[sum][6], flight.steps);
    }
}

// A flight that has ended flies on beside the other, and what counts is the `kept` one. Without
// `paired`, nothing comes of `b`, and the compiler drops it.
fn fly_from(first: u32, group: u32, paired: bool) {
    var world_a: World;
    var world_b: World;
    var a: Flight;
    var b: Flight;
    take_off(&a, &world_a, first);
    if paired {
        take_off(&b, &world_b, min(first + 1u, work.flights - 1u));
    }
    var kept_a = a;
    var kept_b = b;
    var flying = vec2(true, paired);
    var steps = 0u;
    film(kept_a);
    if paired {
        film(kept_b);
    }
    // A film is the same loops in shorter laps, so it cannot differ from the flight that is scored.
    // The outer two end by their conditions: SwiftShader spoils the values of threads that `break`
    // from them.
    while any(flying) {
        let second = steps / STEPS_PER_SECOND;
        a.gusts = vec2f(world_a.winds[second], world_a.winds[second + 1u]);
        b.gusts = vec2f(world_b.winds[second], world_b.winds[second + 1u]);
        let lap_end = steps + work.lap_steps;
        while any(flying) & (steps != lap_end) {
            let run_end = min(steps + STEPS_PER_RUN, lap_end);
            // This one has no branch inside, so it can end with a `break`, which is 6% quicker on
            // lavapipe.
            loop {
                let lacking = vec2f(lacking_of(a), lacking_of(b));
                let lean = vec2f(lean_of(a, lacking.x), lean_of(b, lacking.y));
                let controls_a = steer(a.pilot, a.now.rocket, lean.x, lacking.x);
                let controls_b = steer(b.pilot, b.now.rocket, lean.y, lacking.y);
                let shares_a = leverage(a.now.rocket, controls_a.gimbal);
                let shares_b = leverage(b.now.rocket, controls_b.gimbal);
                advance(&a, controls_a, shares_a, steps - second * STEPS_PER_SECOND);
                advance(&b, controls_b, shares_b, steps - second * STEPS_PER_SECOND);
                look_down(&a);
                look_down(&b);
                steps++;
                let strayed = (flying.x & has_strayed(a)) | (paired & flying.y & has_strayed(b));
                if strayed | (steps == run_end) {
                    break;
                }
            }
            look_around(&a, &world_a, steps);
            if flying.x {
                kept_a = a;
            }
            if paired && flying.y {
                look_around(&b, &world_b, steps);
                kept_b = b;
            }
            flying &= vec2(a.outcome, b.outcome) == vec2(FLYING);
        }
        film(kept_a);
        if paired {
            film(kept_b);
        }
    }
    score(kept_a, group);
    if paired && first + 1u < work.flights {
        score(kept_b, group);
    }
}

@compute @workgroup_size(THREADS_PER_GROUP)
fn flights(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_number(id) * THREADS_PER_GROUP + lane;
    if first < work.flights {
        fly_from(first, group_number(id), false);
    }
}

// A step is one long chain of results that wait for each other. A GPU turns to other threads
// meanwhile; a software driver cannot, so it takes two flights in turns.
@compute @workgroup_size(THREADS_PER_GROUP)
fn paired_flights(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = 2u * (group_number(id) * THREADS_PER_GROUP + lane);
    if first < work.flights {
        fly_from(first, group_number(id), true);
    }
}
