//! The model: one racer's steps, and who wins. Twin of `shaders/race/walk.wgsl`.

use super::course::*;
use crate::math::{clamp, fma, max, min, select, sin_pi, wrap_turns};
use crate::random::{FOR_RACE, draw, normal_direction, normal_radius, stream};

#[inline(always)]
pub(super) fn set_out(course: &Course, seed: u64, trial: u64, racer: u32) -> Walker {
    let swerve = select(0.0, NOT_YET, course.gap_whole + course.gap_part > 0.0);
    Walker {
        stream: stream(seed, FOR_RACE, trial, racer),
        whole: course.gap_whole,
        part: course.gap_part,
        steps: 0,
        swerve,
    }
}

#[inline(always)]
pub(super) fn is_walking(course: &Course, walker: &Walker) -> bool {
    (walker.swerve < 0.0) & (walker.steps <= course.limit_steps)
}

/// Two headings, in turns from the bearing of the goal's centre, from a pair of normals' length and
/// a draw.
#[inline(always)]
pub(super) fn headings_from(course: &Course, radius: f32, bits: u32) -> [f32; 2] {
    let [a, b] = normal_direction(bits);
    let spread = course.error * radius;
    [
        wrap_turns(fma(spread, a, course.bias)),
        wrap_turns(fma(spread, b, course.bias)),
    ]
}

/// The next two headings.
#[inline(always)]
pub(super) fn aim(course: &Course, walker: &mut Walker) -> [f32; 2] {
    let radius = normal_radius(draw(&mut walker.stream));
    headings_from(course, radius, draw(&mut walker.stream))
}

/// sin²(heading / 2), which is all that a step needs of its heading.
#[inline(always)]
pub(super) fn swerve_of(heading: f32) -> f32 {
    let half = sin_pi(heading);
    half * half
}

/// Whether so many steps surely leave it more than a step from the goal.
#[inline(always)]
pub(super) fn is_far(walker: &Walker, steps: f32) -> bool {
    walker.whole > steps
}

/// What `stride` does, to the bit, to a walker that is far. It leaves the step to be counted.
#[inline(always)]
pub(super) fn far_stride(course: &Course, walker: &mut Walker, swerve: f32) {
    let d = walker.whole + walker.part + course.radius;
    let bend = 4.0 * d * swerve;
    let straight = d - 1.0;
    let part = walker.part + (bend / (fma(straight, straight, bend).sqrt() + straight) - 1.0);
    let carry = part.floor();
    walker.whole += carry;
    walker.part = part - carry;
}

/// The length of a step that starts `d` from the centre.
#[inline(always)]
pub(super) fn reach(course: &Course, d: f32) -> f32 {
    min(1.0, d + course.overshoot)
}

/// One step. A step that touches the goal is not taken: the walker stays at its start and notes its
/// heading.
#[inline(always)]
pub(super) fn stride(course: &Course, walker: &mut Walker, swerve: f32) {
    let gap = walker.whole + walker.part;
    let d = gap + course.radius;
    let s = reach(course, d);
    // With the half angle, d′² = (d − s)² + 4·d·s·sin²(θ/2). Nothing cancels, and a true aim gains
    // exactly s.
    let lost = 2.0 * d * swerve;
    let bend = 2.0 * s * lost;
    let straight = (d - s).abs();
    let change =
        bend / max(fma(straight, straight, bend).sqrt() + straight, 1e-30) + max(-s, s - 2.0 * d);

    // The step's line is nearest the centre after `ahead`, and misses it there by √(d² − ahead²).
    let ahead = d - lost;
    let passes =
        (ahead > 0.0) & (ahead <= s) & (lost * (d + ahead) <= course.radius * course.radius);
    let arrives = passes | (gap + change <= 0.0);
    let walking = walker.swerve < 0.0;
    let moves = walking & !arrives;
    let part = walker.part + select(0.0, change, moves);
    let carry = part.floor();
    walker.whole += carry;
    walker.part = part - carry;
    walker.steps = walker.steps.wrapping_add(u32::from(moves));
    // By flipping bits: a `select` would become a masked store, which AMD's processors do slowly.
    let flips = select(0, NOT_YET.to_bits() ^ swerve.to_bits(), walking & arrives);
    walker.swerve = f32::from_bits(walker.swerve.to_bits() ^ flips);
}

/// The share of its last step after which the walker touches the goal; `NOT_YET` if not within the
/// time limit.
#[inline(always)]
pub(super) fn last_part(course: &Course, walker: &Walker) -> f32 {
    let gap = walker.whole + walker.part;
    let d = gap + course.radius;
    let lost = 2.0 * d * walker.swerve;
    let ahead = d - lost;
    let half_chord = max(course.radius * course.radius - lost * (d + ahead), 0.0).sqrt();
    let entry = select(
        gap * (d + course.radius) / max(ahead + half_chord, 1e-30),
        gap,
        walker.swerve == 0.0,
    );
    let part = clamp(entry / reach(course, d), 0.0, 1.0);
    let spare =
        (course.limit_steps as i32).wrapping_sub(walker.steps as i32) as f32 + course.limit_part;
    select(
        NOT_YET,
        part,
        (walker.swerve >= 0.0) & (part <= spare + SLACK_STEPS),
    )
}

#[inline(always)]
pub(super) fn judge(courses: &[Course; 2], walkers: &[Walker; 2]) -> Record {
    let part = [
        last_part(&courses[0], &walkers[0]),
        last_part(&courses[1], &walkers[1]),
    ];
    let steps = [walkers[0].steps, walkers[1].steps];
    let period = [courses[0].period, courses[1].period];
    // Whole steps are compared in integers, so that a long race is judged as finely as a short one.
    // The wrapped difference is right whenever the race is close.
    let rough = steps[0] as f32 * period[0] as f32 - steps[1] as f32 * period[1] as f32;
    let exact = steps[0]
        .wrapping_mul(period[0])
        .wrapping_sub(steps[1].wrapping_mul(period[1])) as i32 as f32;
    let lead = select(rough, exact, rough.abs() < 1e9)
        + (part[0] * period[0] as f32 - part[1] * period[1] as f32);

    let finished = [part[0] >= 0.0, part[1] >= 0.0];
    let close = lead.abs() <= SLACK_STEPS * (period[0] + period[1]) as f32;
    let of_both = select(select(TORTOISE_WINS, HARE_WINS, lead > 0.0), TIE, close);
    let outcome = select(
        select(UNDECIDED, HARE_WINS, finished[1]),
        select(TORTOISE_WINS, of_both, finished[1]),
        finished[0],
    );
    Record {
        steps: [0, 1].map(|r| select(NOT_YET, steps[r] as f32 + part[r], finished[r])),
        outcome,
    }
}
