// Twin: src/race/cloud.rs.

@group(0) @binding(0) var<storage, read> moment: Moment;
@group(0) @binding(1) var<storage, read_write> crowd: array<Runner>;

fn step_from(course: Course, walker: ptr<function, Walker>, place: vec2f, heading: f32) -> vec2f {
    let walking = (*walker).swerve < 0.0;
    let d = (*walker).whole + (*walker).part + course.radius;
    let toward = -place / max(length(place), 1e-30);
    let turn = sin_cos(heading);
    stride(course, walker, swerve_of(heading));
    let share = select(1.0, max(last_part(course, *walker), 0.0), (*walker).swerve >= 0.0);
    let along = vec2f(toward.x * turn.y - toward.y * turn.x, toward.x * turn.x + toward.y * turn.y);
    return select(place, along * (reach(course, d) * share) - toward * d, walking);
}

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    let racer = id.x / CLOUD_TRIALS;
    let course = moment.courses[racer];
    var walker = crowd[id.x].walker;
    var places = crowd[id.x].places;
    if moment.afresh != 0u {
        let seed = vec2u(moment.seed[0], moment.seed[1]);
        walker = set_out(course, seed, vec2u(id.x % CLOUD_TRIALS, 0u), racer);
        places[2] = array(-(course.gap_whole + course.gap_part + course.radius), 0.0);
    }
    for (var turn = 0u; turn < moment.turns[racer]; turn++) {
        let headings = aim(course, &walker);
        let first = step_from(course, &walker, vec2f(places[2][0], places[2][1]), headings.x);
        let second = step_from(course, &walker, first, headings.y);
        places = array(places[2], array(first.x, first.y), array(second.x, second.y));
    }
    crowd[id.x] = Runner(walker, places);
}
