//! The cat: it chases the laser's dot, and is proud if the dot goes out under its paw.

use super::behaviour::{Behaviour, Turn};
use super::deeds::Deed;
use super::{Activity, Animal};
use crate::sheet::event::EventKind;

pub(super) const BEHAVIOUR: Behaviour = Behaviour {
    flies: false,
    has_paws: true,
    act,
    startle: Animal::flee,
};

/// A paw reaches this many sizes ahead.
const REACH: f64 = 0.62;

fn act(cat: &mut Animal, turn: &mut Turn) {
    if let Some(dot) = turn.stimuli.dot {
        let short_mm = cat.at.distance(dot) - REACH * cat.size_mm;
        if short_mm > 0.0 {
            cat.make_for(turn, dot, turn.figure("run_mm_s"));
        } else {
            cat.turn_to(dot - cat.at, turn.figure("turn_rad_s"));
        }
        let under_paw = short_mm <= turn.figure("paw_mm")
            && cat.facing().dot((dot - cat.at).normalize_or(cat.facing())) > 0.8;
        cat.goal = dot;
        return cat.begin(if under_paw {
            Activity::Pouncing
        } else {
            Activity::Chasing
        });
    }
    if cat.activity == Activity::Pouncing {
        turn.deeds.push(Deed::Event(EventKind::CaughtDot));
        cat.begin(Activity::Proud);
    }
    let mm_s = turn.figure("walk_mm_s");
    if (cat.activity != Activity::Proud || cat.for_s > 3.0)
        && !cat.forage(turn, mm_s, Activity::Eating)
    {
        cat.roam(turn, mm_s);
    }
}
