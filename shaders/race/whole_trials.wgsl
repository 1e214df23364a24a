// A software driver's kernel: a thread runs a few whole trials, one after another.

fn walk(course: Course, start: Walker, racer: u32) -> Walker {
    var walker = start;
    var has_been_near = false;
    for (var lap = 0u; lap < work.laps; lap++) {
        var last: Turn;
        let far_turns = walk_far(course, &walker, select(work.turns, 0u, has_been_near), &last);
        has_been_near |= far_turns < work.turns;
        _ = walk_near(course, &walker, work.turns - far_turns, &last);
        trace(racer, lap, last);
    }
    return walker;
}

fn run(group: u32, lane: u32, carries: bool) {
    let assignment = assignments[assignment_of(group)];
    let courses = assignment.courses;
    let first = (group - assignment.first_group) * TRIALS_PER_GROUP;
    let end = min(first + TRIALS_PER_GROUP, assignment.trials);
    for (var place = first + lane; place < end; place += THREADS_PER_GROUP) {
        let kept_at = assignment.first_group * TRIALS_PER_GROUP + place;
        var walkers = array(
            set_out_on(assignment, place, courses[0], 0u),
            set_out_on(assignment, place, courses[1], 1u),
        );
        var is_noted = false;
        if carries && work.number > 0u {
            walkers = carried[kept_at];
            is_noted = is_over(courses, walkers);
        }
        walkers = array(walk(courses[0], walkers[0], 0u), walk(courses[1], walkers[1], 1u));
        if carries {
            carried[kept_at] = walkers;
        }
        if !is_noted & is_over(courses, walkers) {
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
