// A GPU's kernel. Each thread starts and judges one trial. In between, the workgroup's walkers go
// on in stretches, after each of which those that are left are packed into the first threads.

// One racer of each trial, by the lane that started it.
var<workgroup> field: array<Walker, PACKED_THREADS>;

// Nobody comes near sooner than by a straight line. Later, stretches grow with the walk, so that a
// long one spends little on packing.
fn stretch(course: Course, passed: u32, far: bool) -> u32 {
    let straight = select(0u, u32(course.gap_whole) / 4u, far & (passed == 0u));
    let least = select(NEAR_STRETCH_TURNS, FAR_STRETCH_TURNS, far);
    return min(max(straight, least + passed / STRETCH_GROWTH), work.turns);
}

// Walks the field until none is far from the goal, or else until none walks; or to the end of this
// dispatch's steps.
fn walk_field(course: Course, racer: u32, lane: u32, has_trial: bool, far: bool) {
    let first_step = work.number * STEPS_PER_ROUND;
    let end_step = first_step + STEPS_PER_ROUND;
    var owner = lane;
    var is_busy = has_trial;
    var passed = 0u;
    var left = PACKED_THREADS;
    while left > 0u {
        let turns = stretch(course, passed, far);
        var goes_on = false;
        if is_busy {
            var walker = field[owner];
            let lap = (walker.steps - first_step) / 4u;
            let allowed = min(turns, (end_step - walker.steps) / 4u);
            var last: Turn;
            var taken: u32;
            if far {
                taken = walk_far(course, &walker, allowed, &last);
            } else {
                taken = walk_near(course, &walker, allowed, &last);
            }
            if taken > 0u {
                trace(racer, lap, last);
            }
            field[owner] = walker;
            let has_steps = is_walking(course, walker) & (walker.steps < end_step);
            goes_on = has_steps & (!far | is_far(walker, 4.0));
        }
        passed += turns;
        left = pack(lane, &owner, goes_on);
        is_busy = lane < left;
    }
}

// Gives the walker of this thread's trial. Clears `is_noted` if it was carried here still walking.
fn walk(
    assignment: Assignment,
    place: u32,
    lane: u32,
    racer: u32,
    is_noted: ptr<function, bool>,
) -> Walker {
    let course = assignment.courses[racer];
    let has_trial = place < assignment.trials;
    let kept_at = assignment.first_group * TRIALS_PER_GROUP + place;
    var walker = set_out_on(assignment, place, course, racer);
    if has_trial & (work.number > 0u) {
        walker = carried[kept_at][racer];
        *is_noted &= !is_walking(course, walker);
    }
    field[lane] = walker;
    walk_field(course, racer, lane, has_trial, true);
    walk_field(course, racer, lane, has_trial, false);
    walker = field[lane];
    if has_trial & (work.rounds > 1u) {
        carried[kept_at][racer] = walker;
    }
    return walker;
}

@compute @workgroup_size(PACKED_THREADS)
fn packed_trials(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_number(id);
    let assignment = assignments[assignment_of(group)];
    let place = (group - assignment.first_group) * TRIALS_PER_GROUP + lane;
    // A trial that was over before this dispatch has been counted.
    var is_noted = work.number > 0u;
    let tortoise = walk(assignment, place, lane, 0u, &is_noted);
    let hare = walk(assignment, place, lane, 1u, &is_noted);
    let walkers = array(tortoise, hare);
    if (place < assignment.trials) & !is_noted & is_over(assignment.courses, walkers) {
        note(assignment, place, group, judge(assignment.courses, walkers));
    }
}
