// The model: one racer's steps, and who wins. Twin: src/race/walk.rs.

fn set_out(course: Course, seed: vec2u, trial: vec2u, racer: u32) -> Walker {
    let s = stream(seed, FOR_RACE, trial, racer);
    let swerve = select(0.0, NOT_YET, course.gap_whole + course.gap_part > 0.0);
    return Walker(array(s.x, s.y, s.z, s.w), course.gap_whole, course.gap_part, 0u, swerve);
}

fn is_walking(course: Course, walker: Walker) -> bool {
    return (walker.swerve < 0.0) & (walker.steps <= course.limit_steps);
}

// Two headings, in turns from the bearing of the goal's centre, from a pair of normals' length and
// a draw.
fn headings_from(course: Course, radius: f32, bits: u32) -> vec2f {
    let way = normal_direction(bits);
    let spread = course.error * radius;
    let first = wrap_turns(fma(spread, way.x, course.bias));
    let second = wrap_turns(fma(spread, way.y, course.bias));
    return vec2f(first, second);
}

// The next two headings.
fn aim(course: Course, walker: ptr<function, Walker>) -> vec2f {
    var s = vec4u(walker.stream[0], walker.stream[1], walker.stream[2], walker.stream[3]);
    let radius = normal_radius(draw(&s));
    let bits = draw(&s);
    walker.stream = array(s.x, s.y, s.z, s.w);
    return headings_from(course, radius, bits);
}

// sin²(heading / 2), which is all that a step needs of its heading.
fn swerve_of(heading: f32) -> f32 {
    let half = sin_pi(heading);
    return half * half;
}

// Whether so many steps surely leave it more than a step from the goal.
fn is_far(walker: Walker, steps: f32) -> bool {
    return walker.whole > steps;
}

// What `stride` does, to the bit, to a walker that is far. It leaves the step to be counted.
fn far_stride(course: Course, walker: ptr<function, Walker>, swerve: f32) {
    let d = walker.whole + walker.part + course.radius;
    let bend = 4.0 * d * swerve;
    let straight = d - 1.0;
    let part = walker.part + (bend / (sqrt(fma(straight, straight, bend)) + straight) - 1.0);
    let carry = floor(part);
    walker.whole += carry;
    walker.part = part - carry;
}

// The length of a step that starts `d` from the centre.
fn reach(course: Course, d: f32) -> f32 {
    return min(1.0, d + course.overshoot);
}

// One step. A step that touches the goal is not taken: the walker stays at its start and notes its
// heading.
fn stride(course: Course, walker: ptr<function, Walker>, swerve: f32) {
    let gap = walker.whole + walker.part;
    let d = gap + course.radius;
    let s = reach(course, d);
    // With the half angle, d′² = (d − s)² + 4·d·s·sin²(θ/2). Nothing cancels, and a true aim gains
    // exactly s.
    let lost = 2.0 * d * swerve;
    let bend = 2.0 * s * lost;
    let straight = abs(d - s);
    let after = sqrt(fma(straight, straight, bend));
    let change = bend / max(after + straight, 1e-30) + max(-s, s - 2.0 * d);

    // The step's line is nearest the centre after `ahead`, and misses it there by √(d² − ahead²).
    let ahead = d - lost;
    let is_on_target = lost * (d + ahead) <= course.radius * course.radius;
    let passes = (ahead > 0.0) & (ahead <= s) & is_on_target;
    let arrives = passes | (gap + change <= 0.0);
    let walking = walker.swerve < 0.0;
    let moves = walking & !arrives;
    let part = walker.part + select(0.0, change, moves);
    let carry = floor(part);
    walker.whole += carry;
    walker.part = part - carry;
    walker.steps += u32(moves);
    walker.swerve = select(walker.swerve, swerve, walking & arrives);
}

// The share of its last step after which the walker touches the goal; `NOT_YET` if not within the
// time limit.
fn last_part(course: Course, walker: Walker) -> f32 {
    let gap = walker.whole + walker.part;
    let d = gap + course.radius;
    let lost = 2.0 * d * walker.swerve;
    let ahead = d - lost;
    let half_chord = sqrt(max(course.radius * course.radius - lost * (d + ahead), 0.0));
    let slanting = gap * (d + course.radius) / max(ahead + half_chord, 1e-30);
    let entry = select(slanting, gap, walker.swerve == 0.0);
    let part = clamp(entry / reach(course, d), 0.0, 1.0);
    let spare = f32(i32(course.limit_steps) - i32(walker.steps)) + course.limit_part;
    return select(NOT_YET, part, (walker.swerve >= 0.0) & (part <= spare + SLACK_STEPS));
}

fn judge(courses: array<Course, 2>, walkers: array<Walker, 2>) -> Record {
    let part = vec2f(last_part(courses[0], walkers[0]), last_part(courses[1], walkers[1]));
    let steps = vec2u(walkers[0].steps, walkers[1].steps);
    let period = vec2u(courses[0].period, courses[1].period);
    // Whole steps are compared in integers, so that a long race is judged as finely as a short one.
    // The wrapped difference is right whenever the race is close.
    let rough = f32(steps.x) * f32(period.x) - f32(steps.y) * f32(period.y);
    let exact = f32(bitcast<i32>(steps.x * period.x - steps.y * period.y));
    let in_whole_steps = select(rough, exact, abs(rough) < 1e9);
    let lead = in_whole_steps + (part.x * f32(period.x) - part.y * f32(period.y));

    let finished = part >= vec2f(0.0);
    let close = abs(lead) <= SLACK_STEPS * f32(period.x + period.y);
    let of_both = select(select(TORTOISE_WINS, HARE_WINS, lead > 0.0), TIE, close);
    let without_tortoise = select(UNDECIDED, HARE_WINS, finished.y);
    let with_tortoise = select(TORTOISE_WINS, of_both, finished.y);
    let outcome = select(without_tortoise, with_tortoise, finished.x);
    let time = select(vec2f(NOT_YET), vec2f(steps) + part, finished);
    return Record(array(time.x, time.y), outcome);
}
