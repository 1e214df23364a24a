//! The sparrow: it hops, pecks crumbs, and is quick to fly.

use std::f64::consts::PI;

use super::behaviour::{Behaviour, Turn};
use super::{Activity, Animal};

pub(super) const BEHAVIOUR: Behaviour = Behaviour {
    flies: true,
    has_paws: false,
    act,
    startle: Animal::flee,
};

fn act(sparrow: &mut Animal, turn: &mut Turn) {
    // It is in the air for the first half of each hop, and stands for the second.
    let hop = 2.0 * (sparrow.age_s / turn.figure("hop_s")).fract();
    let before = sparrow.at;
    let mm_s = turn.figure("walk_mm_s");
    if !sparrow.forage(turn, mm_s, Activity::Pecking) {
        sparrow.roam(turn, mm_s);
    }
    if hop >= 1.0 {
        sparrow.at = before;
        sparrow.velocity = glam::DVec2::ZERO;
    }
    sparrow.height = if sparrow.at == before {
        0.0
    } else {
        0.3 * libm::sin(PI * hop)
    };
}
