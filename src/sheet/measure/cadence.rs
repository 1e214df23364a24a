//! When a series, a recording or a film takes its next look.

use crate::sheet::layout::{seconds_at, step_at};

/// The first step from `step` on that is the nearest to a multiple of `every_s`.
pub(crate) fn due_from(every_s: f64, step: i32) -> i32 {
    let before = ((seconds_at(step - 1) / every_s).floor() - 1.0).max(0.0);
    (0..)
        .map(|more| step_at((before + f64::from(more)) * every_s))
        .find(|&due| due >= step)
        .unwrap_or(step)
}
