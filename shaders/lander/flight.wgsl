// How a device flies: what a thread keeps of a flight, whoever steers. There is no physics here.
// `law_pilot.wgsl` and `neural_pilot.wgsl` steer. The loops are in `packed_flights.wgsl` for a GPU,
// and in `paired_flights.wgsl` and `neural_flights.wgsl` for a software driver. src/lander/twin/ has
// a processor's way.

struct Endings {
    count: atomic<u32>,
    list: array<Ending>,
}

@group(0) @binding(0) var<uniform> work: Work;
@group(0) @binding(1) var<uniform> given_task: Task;
@group(0) @binding(2) var<storage, read_write> sums: array<array<atomic<u32>, SUM_WORDS>>;
@group(0) @binding(3) var<storage, read_write> endings: Endings;
@group(0) @binding(4) var<storage, read_write> frames: array<Frame>;

// A copy, because a software driver would fetch a uniform anew at every step.
var<private> task: Task;

struct Flight {
    number: u32,
    world: u32,
    site: Site,
    forces: Forces,
    now: Frame,
    sensor_stream: vec4u,
    nearest_squared: f32,
    steps: u32,
    outcome: u32,
    // Memory is slow, so these stay in registers: this second's winds, and the stretch of ground
    // under the rocket with the next on its way.
    gusts: vec2f,
    left: vec4f,
    right: vec4f,
}

// All that stays the same throughout a flight.
fn enter_world(flight: ptr<function, Flight>, number: u32) {
    let world = world_of(number);
    flight.number = number;
    flight.world = world;
    flight.site = Site(
        world_word(world, PAD_X_WORD),
        world_word(world, PAD_Y_WORD),
        world_word(world, LAUNCH_X_WORD),
        world_word(world, LAUNCH_Y_WORD),
    );
    flight.forces = Forces(world_word(world, GRAVITY_WORD), world_word(world, THRUST_WORD));
}

fn take_off(flight: ptr<function, Flight>, number: u32) {
    enter_world(flight, number);
    flight.sensor_stream = world_stream(number, FOR_SENSORS);
    flight.now.rocket = launch(flight.site, task);
    flight.nearest_squared = 1e9;
    look_around(flight, 0u);
}

fn start_second(flight: ptr<function, Flight>, second: u32) {
    let word = WIND_WORDS + second;
    flight.gusts = vec2f(world_word(flight.world, word), world_word(flight.world, word + 1u));
}

fn look_down(flight: ptr<function, Flight>) {
    let stretch = select(flight.left, flight.right, flight.now.rocket.x >= flight.right.x);
    let seen = terrain(stretch, flight.now.rocket.x);
    flight.now.ground = seen.x;
    flight.now.senses.above = flight.now.rocket.y - seen.y;
}

fn fetch_ground(flight: ptr<function, Flight>) {
    let behind = select(0.0, SPACING_M, flight.now.rocket.vx < 0.0);
    let point = min(point_at(flight.now.rocket.x - behind), POINTS - 3u);
    flight.left = stretch_from(flight.world, point);
    flight.right = stretch_from(flight.world, point + 1u);
}

fn look_around(flight: ptr<function, Flight>, steps: u32) {
    fetch_ground(flight);
    look_down(flight);
    flight.steps = steps;
    flight.outcome = ending(flight.now.rocket, flight.site, task, flight.now.ground, steps);
}

// Each module has a `read_sensors`, which is one of these two.
fn read_exact_sensors(flight: ptr<function, Flight>) -> Reading {
    return Reading(flight.now.rocket, flight.now.senses);
}

fn read_noisy_sensors(flight: ptr<function, Flight>) -> Reading {
    var state = flight.sensor_stream;
    let a = normal_pair(&state);
    let b = normal_pair(&state);
    let c = normal_pair(&state);
    let d = normal_pair(&state);
    let e = normal_pair(&state);
    flight.sensor_stream = state;
    let errors = Errors(array(a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y, e.x, e.y));
    return misread(read_exact_sensors(flight), task, errors);
}

fn advance(
    flight: ptr<function, Flight>,
    controls: Controls,
    shares: Leverage,
    step_of_second: u32,
) {
    let before = flight.now.rocket;
    let wind = wind_at(flight.gusts.x, flight.gusts.y, step_of_second);
    let rocket = fly(before, controls.throttle, shares, flight.forces, wind);
    let air_push = feel(before, rocket, task, controls.gimbal, flight.now.senses.air_push);
    let senses = Senses(0.0, air_push);
    flight.now = Frame(rocket, senses, controls.throttle, controls.gimbal, wind, 0.0);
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
    // One that is still in the air does not count, even if its thread was cut short.
    if flight.outcome != FLYING {
        let rocket = flight.now.rocket;
        let sum = flight.number / work.worlds * work.copies + group % work.copies;
        let worth = fitness(rocket, flight.site, task, flight.outcome, flight.nearest_squared);
        let earned = points(worth);
        atomicAdd(&sums[sum][flight.outcome - 1u], 1u);
        atomicAdd(&sums[sum][4], earned & ((1u << POINTS_SPLIT) - 1u));
        atomicAdd(&sums[sum][5], earned >> POINTS_SPLIT);
        atomicAdd(&sums[sum][6], flight.steps);
        if flight.outcome >= work.listed_from {
            endings.list[atomicAdd(&endings.count, 1u)] = Ending(
                flight.number,
                flight.outcome,
                flight.steps,
                earned,
                rocket,
                flight.site.pad_x,
            );
        }
    }
}
