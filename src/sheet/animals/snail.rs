//! The snail: it crawls on and on, leaves a wet track, draws in when startled, and keeps off salt.

use super::behaviour::{Behaviour, Turn};
use super::deeds::{Deed, Touch};
use super::geometry::{unit, wave};
use super::{Activity, Animal, SENSE_STEPS};
use crate::sheet::layout::DT_S;
use crate::sheet::layout::{DEPTH_PER_MM, WATER};
use crate::sheet::scene::area::Area;

pub(super) const BEHAVIOUR: Behaviour = Behaviour {
    flies: false,
    has_paws: false,
    act,
    startle: |snail, _, _| snail.begin(Activity::Hiding),
};

fn act(snail: &mut Animal, turn: &mut Turn) {
    if snail.activity == Activity::Hiding && snail.for_s < turn.figure("hiding_s") {
        return;
    }
    let mm_s = turn.figure("walk_mm_s");
    if !snail.forage(turn, mm_s, Activity::Feeding) {
        // It veers slowly, and turns from whatever is in its way before it gets there.
        snail.begin(Activity::Crawling);
        let is_open = |aside: &f64| {
            snail.senses.is_open(
                snail.at + unit(snail.heading + aside) * 0.6 * snail.size_mm,
                0.0,
            )
        };
        let aside = [0.0, 0.6, -0.6, 1.2, -1.2, 2.0, -2.0]
            .into_iter()
            .find(is_open)
            .unwrap_or(3.0);
        let veer = 0.1 * mm_s / 3.6 * wave(snail.walked_mm, 0.02) * DT_S;
        snail.turn_to(
            unit(snail.heading + aside + veer),
            turn.figure("turn_rad_s"),
        );
        snail.tread(snail.facing(), mm_s);
    }
    if turn.is_beat() && snail.velocity != glam::DVec2::ZERO {
        let radius_mm = 0.1 * snail.size_mm;
        let cell_mm = turn.scene.cell_mm;
        let cells = 2.0 * radius_mm * mm_s * f64::from(SENSE_STEPS) * DT_S / (cell_mm * cell_mm);
        let water = [(
            WATER,
            (cells * turn.figure("track_mm") * DEPTH_PER_MM) as u128,
        )];
        turn.deeds.push(Deed::Touch(
            Area::disk(snail.point([-0.3, 0.0]), radius_mm),
            Touch::Drop(water.into()),
        ));
    }
}
