// One thread runs one trial. Twin: src/race/twin.rs.

@group(0) @binding(0) var<uniform> work: Work;
@group(0) @binding(1) var<storage, read> heats: array<Heat>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> records: array<Record>;
// Trials that outlast one dispatch.
@group(0) @binding(4) var<storage, read_write> carried: array<array<Walker, 2>>;
@group(0) @binding(5) var<storage, read_write> strides: array<Stride>;

fn heat_of(group: u32) -> u32 {
    var low = 0u;
    var high = arrayLength(&heats);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let past = heats[middle].first_group > group;
        high = select(high, middle, past);
        low = select(middle, low, past);
    }
    return low;
}

// A trace is the same loop in laps of one turn, so it cannot differ from the trial that is scored, and a batch
// pays nothing for it.
fn walk(course: Course, start: Walker, racer: u32) -> Walker {
    var walker = start;
    for (var lap = 0u; lap < work.laps; lap++) {
        var headings = vec2f();
        var gaps = vec2f();
        for (var turn = 0u; (turn < work.turns) & is_walking(course, walker); turn++) {
            headings = aim(course, &walker);
            gaps.x = walker.whole + walker.part;
            stride(course, &walker, headings.x);
            gaps.y = walker.whole + walker.part;
            stride(course, &walker, headings.y);
        }
        if work.laps > 1u {
            let at = 2u * (racer * work.laps + lap);
            strides[at] = Stride(gaps.x, headings.x);
            strides[at + 1u] = Stride(gaps.y, headings.y);
        }
    }
    return walker;
}

@compute @workgroup_size(TRIALS_A_GROUP)
fn trials(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_number(id);
    let heat = heats[heat_of(group)];
    let place = (group - heat.first_group) * TRIALS_A_GROUP + lane;
    if place >= heat.trials {
        return;
    }
    let thread = group * TRIALS_A_GROUP + lane;
    let courses = heat.courses;
    let seed = vec2u(work.seed_low, work.seed_high);
    let trial = add_wide(vec2u(heat.first_trial[0], heat.first_trial[1]), place);
    var walkers = array(set_out(courses[0], seed, trial, 0u), set_out(courses[1], seed, trial, 1u));
    if work.number > 0u {
        walkers = carried[thread];
        if !(is_walking(courses[0], walkers[0]) | is_walking(courses[1], walkers[1])) {
            return;
        }
    }
    walkers = array(walk(courses[0], walkers[0], 0u), walk(courses[1], walkers[1], 1u));
    if work.carries != 0u {
        carried[thread] = walkers;
    }
    if is_walking(courses[0], walkers[0]) | is_walking(courses[1], walkers[1]) {
        return;
    }

    let record = judge(courses, walkers);
    if heat.copies == 0u {
        records[heat.results_at + place] = record;
        return;
    }
    let tally = heat.results_at + (group % heat.copies) * (UNDECIDED + courses[0].bins + courses[1].bins);
    atomicAdd(&counts[tally + record.outcome - 1u], 1u);
    if record.steps[0] >= 0.0 {
        atomicAdd(&counts[tally + UNDECIDED + bin(courses[0], record.steps[0])], 1u);
    }
    if record.steps[1] >= 0.0 {
        atomicAdd(&counts[tally + UNDECIDED + courses[0].bins + bin(courses[1], record.steps[1])], 1u);
    }
}
