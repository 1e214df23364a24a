// Runs a user's model. A thread takes its trials one after another, and can pause between any two
// calls of the model, to go on in the next dispatch. src/model/shader.rs writes the functions that
// know the model's types.

@group(0) @binding(0) var<uniform> this_round: Round;
@group(0) @binding(1) var<storage, read> shares: array<Share>;
@group(0) @binding(2) var<storage, read> settings: array<u32>;
@group(0) @binding(3) var<storage, read_write> carried: array<u32>;
// The first plane is 1 for a trial that was still going at the last step allowed, and the others
// hold the outcomes of the rest. What is not written stays 0.
@group(0) @binding(4) var<storage, read_write> records: array<u32>;
@group(0) @binding(5) var<storage, read_write> status: array<atomic<u32>>;

var<private> generator: vec4u;
// The calls of the model, and the turns of its loops, in this dispatch.
var<private> turns_taken: u32;
var<private> last_turn_allowed: u32;
// Of the loop in which a call ran out of turns.
var<private> runaway_line: u32;
// The next word to carry or to record.
var<private> cursor: u32;

fn random_u32() -> u32 {
    var next = generator;
    let bits = draw(&next);
    generator = next;
    return bits;
}

fn random_uniform() -> f32 {
    return f32(i32(random_u32() >> 8u)) * (1.0 / 16777216.0);
}

// One of Box and Muller's pair. Keeping the other would take a branch, which costs as much.
fn random_normal() -> f32 {
    let radius = normal_radius(random_u32());
    let half_turns = f32(bitcast<i32>(random_u32())) * (1.0 / 4294967296.0);
    return radius * sin_pi(half_turns);
}

// Every loop of the model asks this before each turn.
fn may_turn(line: u32) -> bool {
    turns_taken += 1u;
    runaway_line = select(runaway_line, line, turns_taken == last_turn_allowed + 1u);
    return turns_taken <= last_turn_allowed;
}

fn begin_call() {
    turns_taken += 1u;
    // A loop asks once more than it turns.
    last_turn_allowed = turns_taken + MAX_TURNS + 1u;
}

fn carry_out(word: u32) {
    carried[cursor] = word;
    cursor += 1u;
}

fn carry_in() -> u32 {
    cursor += 1u;
    return carried[cursor - 1u];
}

fn record(word: u32) {
    cursor += this_round.plane;
    records[cursor] = word;
}

// Once lavapipe has ended a thread's loops, every later one turns only once, and nothing says so.
fn loops_still_turn() -> bool {
    var count = 0u;
    while count < this_round.two {
        count += 1u;
    }
    return count == 2u;
}

// How far a trial has got.
struct Walk {
    is_going: bool,
    steps: u32,
}

fn run(share: Share, thread: u32, lane: u32) {
    let seed = vec2u(this_round.seed_low, this_round.seed_high);
    let first_trial = vec2u(share.first_trial[0], share.first_trial[1]);
    let turns_allowed = this_round.turns;
    let max_steps = this_round.max_steps;
    read_settings(share.settings_at);

    var place = lane;
    var need = NEEDS_START;
    var steps = 0u;
    var state = no_state();
    if this_round.goes_on != 0u {
        cursor = thread * CARRIED_WORDS;
        place = carry_in();
        need = carry_in();
        steps = carry_in();
        generator = vec4u(carry_in(), carry_in(), carry_in(), carry_in());
        carry_state_in(&state);
    }

    // A call that runs out of turns has taken more than a round allows, so it ends these loops too.
    while (place < share.trials) & (turns_taken < turns_allowed) {
        if need == NEEDS_START {
            generator = stream(seed, FOR_MODELS, add_wide(first_trial, place), 0u);
            begin_call();
            state = start();
            steps = 0u;
        }
        var walk = Walk(need != NEEDS_FINISH, steps);
        walk_on(&state, &walk, max_steps, turns_allowed);
        steps = walk.steps;
        let is_going = walk.is_going;
        need = select(NEEDS_FINISH, NEEDS_STEP, is_going);
        if turns_taken < turns_allowed {
            cursor = share.records_at + place;
            begin_call();
            if is_going {
                records[cursor] = 1u;
            } else {
                let of_the_steps = generator;
                // `finish` has a stream of its own, so the last step need not leave one in order.
                generator = stream(seed, FOR_MODELS, add_wide(first_trial, place), 1u);
                record_outcome(state);
                // So that a compiler can leave that stream out, if `finish` draws nothing.
                generator = of_the_steps;
            }
            need = NEEDS_START;
            place += select(0u, MODEL_THREADS, runaway_line == 0u);
        }
    }

    cursor = thread * CARRIED_WORDS;
    carry_out(place);
    if place < share.trials {
        carry_out(need);
        carry_out(steps);
        carry_out(generator.x);
        carry_out(generator.y);
        carry_out(generator.z);
        carry_out(generator.w);
        carry_state_out(&state);
        atomicAdd(&status[STATUS_BUSY], 1u);
    }
    if runaway_line != 0u {
        records[share.records_at + place] = runaway_line;
        atomicMax(&status[STATUS_RUNAWAY], ~(share.records_at + place));
    }
    atomicAdd(&status[STATUS_TURN_UNITS], (turns_taken + TURNS_PER_UNIT - 1u) / TURNS_PER_UNIT);
    atomicAdd(&status[select(STATUS_CUT_SHORT, STATUS_SOUND, loops_still_turn())], 1u);
}

@compute @workgroup_size(MODEL_THREADS)
fn model_trials(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    // There are too few workgroups for a dispatch to wrap.
    run(shares[id.x], id.x * MODEL_THREADS + lane, lane);
}
