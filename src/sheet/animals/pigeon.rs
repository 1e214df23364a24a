//! The pigeon: it bobs along, pecks and drinks, and takes off with a clatter that alarms others.

use std::f64::consts::TAU;

use super::behaviour::{Behaviour, Turn};
use super::deeds::{Deed, Touch};
use super::geometry::unit;
use super::{Activity, Animal};
use crate::sheet::event::EventKind;
use crate::sheet::layout::DT_S;
use crate::sheet::layout::IS_DRINK;
use crate::sheet::scene::area::Area;

pub(super) const BEHAVIOUR: Behaviour = Behaviour {
    flies: true,
    has_paws: false,
    act,
    startle,
};

/// How far the head is ahead of the body, in sizes: at the end of a hold, and after a thrust.
const LEAD: [f64; 2] = [0.24, 0.42];

fn startle(pigeon: &mut Animal, turn: &mut Turn, fright: f64) {
    pigeon.flee(turn, fright);
    turn.deeds.push(Deed::Noise {
        reach_mm: turn.scene.facts.get("alarm.take_off_reach_mm"),
    });
    turn.deeds.push(Deed::Touch(
        Area::disk(pigeon.at, 0.4 * pigeon.size_mm),
        Touch::Gust(-pigeon.away * turn.figure("gust_mm_s")),
    ));
    // One feather, and one more each time the fright doubles.
    for _ in 0..=(libm::log2(fright) as usize).min(11) {
        let drift = unit(TAU * pigeon.chance()) * pigeon.size_mm * (0.15 + 0.5 * pigeon.chance());
        turn.deeds
            .extend([Deed::Feather(drift), Deed::Event(EventKind::Feather)]);
    }
}

fn act(pigeon: &mut Animal, turn: &mut Turn) {
    // It is thirsty for a third of the time, and then drinks if it sees water.
    let thirsty = (pigeon.age_s / turn.figure("thirst_s")).fract() < 1.0 / 3.0;
    pigeon.also_wants = if thirsty { IS_DRINK } else { 0 };
    pigeon
        .meal
        .take_if(|(_, tags)| !thirsty && *tags & turn.traits.eats == 0);
    let runs = pigeon
        .meal
        .is_some_and(|(place, _)| place.distance(pigeon.at) > 1.3 * pigeon.size_mm);
    let mm_s = turn.figure(if runs { "run_mm_s" } else { "walk_mm_s" });
    if !pigeon.forage(turn, mm_s, Activity::Pecking) {
        pigeon.roam(turn, mm_s);
    }

    // At a walk the head stays still in the world while the body catches up, and is then thrust
    // forward. At a run there is no hold.
    let lead = (pigeon.head - pigeon.at).dot(pigeon.facing()) / pigeon.size_mm;
    let astray = (pigeon.head - pigeon.at).perp_dot(pigeon.facing()).abs() > 0.1 * pigeon.size_mm
        || lead > 1.2 * LEAD[1];
    if runs || pigeon.velocity == glam::DVec2::ZERO {
        pigeon.head = pigeon.point([0.33, 0.0]);
        pigeon.thrusting = false;
    } else if pigeon.thrusting || lead < LEAD[0] || astray {
        let ahead = pigeon.point([LEAD[1], 0.0]);
        pigeon.head = pigeon
            .head
            .move_towards(ahead, 5.0 * mm_s * DT_S + 0.3 * pigeon.head.distance(ahead));
        pigeon.thrusting = pigeon.head.distance(ahead) > 1e-6;
    }
}
