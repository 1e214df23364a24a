// How a device runs trials. There is no model here. `whole_trials.wgsl` has a software driver's
// kernel, `packed_trials.wgsl` a GPU's, and src/race/twin.rs a processor's way.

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

// Four steps: the gap before each, and its heading.
struct Turn {
    gaps: vec4f,
    headings: vec4f,
}

// Most steps are far from the goal, and cost half as much. Takes up to so many turns of those, and
// gives their number.
fn walk_far(
    course: Course,
    walker: ptr<function, Walker>,
    turns: u32,
    last: ptr<function, Turn>,
) -> u32 {
    let in_time = (course.limit_steps - walker.steps) / 4u + 1u;
    let allowed = select(0u, min(turns, in_time), is_walking(course, *walker));
    var turn = 0u;
    for (; (turn < allowed) & is_far(*walker, 4.0); turn++) {
        // In this order, a stride need not be over before the next headings are begun.
        let first = aim(course, walker);
        let swerves = vec2f(swerve_of(first.x), swerve_of(first.y));
        last.gaps.x = walker.whole + walker.part;
        far_stride(course, walker, swerves.x);
        last.headings = vec4f(first, aim(course, walker));
        last.gaps.y = walker.whole + walker.part;
        far_stride(course, walker, swerves.y);
        let later = vec2f(swerve_of(last.headings.z), swerve_of(last.headings.w));
        last.gaps.z = walker.whole + walker.part;
        far_stride(course, walker, later.x);
        last.gaps.w = walker.whole + walker.part;
        far_stride(course, walker, later.y);
    }
    walker.steps += 4u * turn;
    return turn;
}

// The same for a walker that may arrive.
fn walk_near(
    course: Course,
    walker: ptr<function, Walker>,
    turns: u32,
    last: ptr<function, Turn>,
) -> u32 {
    var turn = 0u;
    for (; (turn < turns) & is_walking(course, *walker); turn++) {
        let first = aim(course, walker);
        last.headings = vec4f(first, aim(course, walker));
        last.gaps.x = walker.whole + walker.part;
        stride(course, walker, swerve_of(last.headings.x));
        last.gaps.y = walker.whole + walker.part;
        stride(course, walker, swerve_of(last.headings.y));
        last.gaps.z = walker.whole + walker.part;
        stride(course, walker, swerve_of(last.headings.z));
        last.gaps.w = walker.whole + walker.part;
        stride(course, walker, swerve_of(last.headings.w));
    }
    return turn;
}

// A trace is the same loops in laps of one turn, so it cannot differ from the trial that is scored.
fn trace(racer: u32, lap: u32, turn: Turn) {
    if work.laps > 1u {
        let at = 2u * (racer * work.laps + lap);
        strides[at] = vec4f(turn.gaps.x, turn.headings.x, turn.gaps.y, turn.headings.y);
        strides[at + 1u] = vec4f(turn.gaps.z, turn.headings.z, turn.gaps.w, turn.headings.w);
    }
}

fn set_out_on(assignment: Assignment, place: u32, course: Course, racer: u32) -> Walker {
    let trial = add_wide(vec2u(assignment.first_trial[0], assignment.first_trial[1]), place);
    return set_out(course, vec2u(work.seed_low, work.seed_high), trial, racer);
}

fn is_over(courses: array<Course, 2>, walkers: array<Walker, 2>) -> bool {
    return !(is_walking(courses[0], walkers[0]) | is_walking(courses[1], walkers[1]));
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
