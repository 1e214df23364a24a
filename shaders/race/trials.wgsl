// One thread runs a whole trial. Twin: src/race/twin.rs.

@group(0) @binding(0) var<uniform> work: Work;
@group(0) @binding(1) var<storage, read> assignments: array<Assignment>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> records: array<Record>;
// Trials that outlast one dispatch.
@group(0) @binding(4) var<storage, read_write> carried: array<array<Walker, 2>>;
// A trace's gaps and headings, two steps to each.
@group(0) @binding(5) var<storage, read_write> strides: array<vec4f>;

fn assignment_of(group: u32) -> u32 {
    var low = 0u;
    var high = arrayLength(&assignments);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let past = assignments[middle].first_group > group;
        high = select(high, middle, past);
        low = select(middle, low, past);
    }
    return low;
}

// A turn is four steps. A trace is the same loops in laps of one turn, so it cannot differ from the
// trial that is scored, and a batch pays nothing for it.
fn walk(course: Course, start: Walker, racer: u32) -> Walker {
    var walker = start;
    var has_been_near = false;
    for (var lap = 0u; lap < work.laps; lap++) {
        var headings = vec4f();
        var gaps = vec4f();
        // Most steps are far from the goal, and cost half as much.
        let in_time = (course.limit_steps + 4u - min(walker.steps, course.limit_steps + 4u)) / 4u;
        let needs_care = has_been_near | (walker.swerve >= 0.0);
        let far_turns = select(min(work.turns, in_time), 0u, needs_care);
        var turn = 0u;
        for (; (turn < far_turns) & is_far(walker, 4.0); turn++) {
            // In this order, a stride need not be over before the next headings are begun.
            let first = aim(course, &walker);
            let swerves = vec2f(swerve_of(first.x), swerve_of(first.y));
            gaps.x = walker.whole + walker.part;
            far_stride(course, &walker, swerves.x);
            headings = vec4f(first, aim(course, &walker));
            gaps.y = walker.whole + walker.part;
            far_stride(course, &walker, swerves.y);
            let later = vec2f(swerve_of(headings.z), swerve_of(headings.w));
            gaps.z = walker.whole + walker.part;
            far_stride(course, &walker, later.x);
            gaps.w = walker.whole + walker.part;
            far_stride(course, &walker, later.y);
        }
        walker.steps += 4u * turn;
        has_been_near |= turn < work.turns;
        for (; (turn < work.turns) & is_walking(course, walker); turn++) {
            let first = aim(course, &walker);
            headings = vec4f(first, aim(course, &walker));
            gaps.x = walker.whole + walker.part;
            stride(course, &walker, swerve_of(headings.x));
            gaps.y = walker.whole + walker.part;
            stride(course, &walker, swerve_of(headings.y));
            gaps.z = walker.whole + walker.part;
            stride(course, &walker, swerve_of(headings.z));
            gaps.w = walker.whole + walker.part;
            stride(course, &walker, swerve_of(headings.w));
        }
        if work.laps > 1u {
            let at = 2u * (racer * work.laps + lap);
            strides[at] = vec4f(gaps.x, headings.x, gaps.y, headings.y);
            strides[at + 1u] = vec4f(gaps.z, headings.z, gaps.w, headings.w);
        }
    }
    return walker;
}

// The bin of a racer's histogram that a time falls in.
fn bin(course: Course, steps: f32) -> u32 {
    let above = max(bitcast<i32>(steps) - course.first_bits, 0);
    return min((u32(above) + (1u << (BIN_SHIFT - 1u))) >> BIN_SHIFT, course.bins - 1u);
}

fn note(assignment: Assignment, place: u32, group: u32, record: Record) {
    if assignment.copies == 0u {
        records[assignment.results_at + place] = record;
        return;
    }
    let courses = assignment.courses;
    let words = UNDECIDED + courses[0].bins + courses[1].bins;
    let tally = assignment.results_at + (group % assignment.copies) * words;
    atomicAdd(&counts[tally + record.outcome - 1u], 1u);
    if record.steps[0] >= 0.0 {
        atomicAdd(&counts[tally + UNDECIDED + bin(courses[0], record.steps[0])], 1u);
    }
    if record.steps[1] >= 0.0 {
        let hares_bins = tally + UNDECIDED + courses[0].bins;
        atomicAdd(&counts[hares_bins + bin(courses[1], record.steps[1])], 1u);
    }
}

// A thread runs a few trials, one after another, for each reading of its assignment.
fn run(group: u32, lane: u32, carries: bool) {
    let assignment = assignments[assignment_of(group)];
    let courses = assignment.courses;
    let seed = vec2u(work.seed_low, work.seed_high);
    let first = (group - assignment.first_group) * TRIALS_PER_GROUP;
    let end = min(first + TRIALS_PER_GROUP, assignment.trials);
    for (var place = first + lane; place < end; place += THREADS_PER_GROUP) {
        let kept_at = assignment.first_group * TRIALS_PER_GROUP + place;
        let trial = add_wide(vec2u(assignment.first_trial[0], assignment.first_trial[1]), place);
        var walkers =
            array(set_out(courses[0], seed, trial, 0u), set_out(courses[1], seed, trial, 1u));
        var is_noted = false;
        if carries && work.number > 0u {
            walkers = carried[kept_at];
            is_noted = !(is_walking(courses[0], walkers[0]) | is_walking(courses[1], walkers[1]));
        }
        walkers = array(walk(courses[0], walkers[0], 0u), walk(courses[1], walkers[1], 1u));
        if carries {
            carried[kept_at] = walkers;
        }
        if !(is_noted | is_walking(courses[0], walkers[0]) | is_walking(courses[1], walkers[1])) {
            note(assignment, place, group, judge(courses, walkers));
        }
    }
}

@compute @workgroup_size(THREADS_PER_GROUP)
fn trials(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    run(group_number(id), lane, false);
}

// For trials that may outlast one dispatch.
@compute @workgroup_size(THREADS_PER_GROUP)
fn long_trials(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    run(group_number(id), lane, true);
}
