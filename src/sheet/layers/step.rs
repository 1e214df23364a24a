//! A step of the grid. `schedule` lists the awake tiles. In the first pass, each of their cells works out from the old
//! state what crosses its faces, as its neighbours do, so what one loses the other gains. In `settle` it takes that in,
//! and does all that needs no neighbour.
//!
//! A layer is awake in a tile if it was stirred there or next door in the last step. Every process stirs its layer
//! whenever it *could* change something, so a step that is slept through would have changed no bit.

use super::ants::grant_crumb;
use super::chemistry::{cook, dissolve, ferment, fizz, fume};
use super::dust::{drift, lift, slide};
use super::fire::burn;
use super::heat::{exchange_heat, melt_or_set};
use super::liquid::{boil, dry, flash, pour};
use super::prelude::*;

/// The layers that this tile must step. `k` is at its first cell.
#[inline(always)]
pub(crate) fn schedule(k: &Ctx) -> i32 {
    let mut layers = k.grid.sleepless | peek(k, k.grid.wake_at + 2 * k.tile + (k.now & 1));
    for face in 0..8 {
        let x = k.x + SIDE * face_x(face);
        let y = k.y + SIDE * face_y(face);
        if is_inside(k, x, y) {
            layers |= without(peek(k, k.grid.wake_at + 2 * tile_at(k, x, y) + (k.now & 1)), SCENT_AWAKE);
        }
    }
    poke(k, k.grid.wake_at + 2 * k.tile + ((k.now + 1) & 1), 0);
    layers
}

/// What a step of a tile costs, for the sizing of slices.
pub(crate) fn load_of(layers: i32) -> i32 {
    select(1, MATTER_LOAD, has(layers, MATTER_AWAKE))
}

#[inline(always)]
fn receive(k: &mut Strip) {
    let news = in_inbox(k, INBOX_NEWS);
    only!(k, |n| news[n] != 0, return);
    pend_bits(k, FLAGS, cells!(|n| select(0, IN_FLAME, has(news[n], ALIGHT))));
    pend(k, ENERGY, in_inbox(k, INBOX_ENERGY));
    for phase in FAT..POWDER {
        let word = k.grid.inbox_words - 2 + phase - FAT;
        let masks = in_inbox(k, word);
        pend_bits(k, HOLDS + phase, masks);
        put_in_inbox(k, word, all(0));
        for id in each_of(k, &masks, phase) {
            let word = INBOX_MASSES + k.kinds[id].plane - k.grid.flying_plane;
            pend(k, k.kinds[id].plane, in_inbox(k, word));
            put_in_inbox(k, word, all(0));
        }
    }
    put_in_inbox(k, INBOX_NEWS, all(0));
    put_in_inbox(k, INBOX_ENERGY, all(0));
}

vectorised!(
    pub(crate) fn flow_matter(k: &mut Strip) {
        if near(k, HOLDS + SOLUTE) & 1 != 0 || near(k, SLICK) != 0 {
            for way in 0..8 {
                pour(k, way >> 1, way & 1);
            }
        }
        if near(k, PILE) != 0 {
            for face in 0..8 {
                slide(k, face);
            }
        }
        receive(k);
    }
);

vectorised!(
    fn react(k: &mut Strip) {
        flash(k);
        // Steam cannot come back, so solids take their latent heat before anything boils.
        let solids = *held(k, SOLID);
        for id in each_of(k, &solids, SOLID) {
            only!(k, |n| has(solids[n], bit(id & 31)), continue);
            melt_or_set(k, id);
        }
        let (spare, water) = (energy_above(k, k.rules.boils_at), amount(k, WATER));
        when!(k, |n| (spare[n] > 0) & (water[n] > 0), { boil(k, &ratios(&spare, &all(k.rules.boiling), 16)) });
        let heat = heat_now(k);
        for phase in (0..SHEET).filter(|&phase| phase != ION) {
            let masks = *held(k, phase);
            for id in each_of(k, &masks, phase) {
                only!(k, |n| has(masks[n], bit(id & 31)), continue);
                if phase != SOLID {
                    melt_or_set(k, id);
                }
                cook(k, id, &heat);
                if phase == POWDER {
                    dissolve(k, id);
                    lift(k, id);
                }
            }
        }
        dry(k);
        fizz(k);
        fume(k);
        ferment(k, &heat);
    }
);

vectorised!(
    pub(crate) fn settle(k: &mut Strip, layers: i32) {
        open_cell(k);
        let (arrived, seen) = (collect(k, ENERGY), collect(k, FLAGS));
        k.energy = raised(k, &k.energy, arrived);
        k.flags = with_bits(k, &k.flags, seen);
        let claims = claims(k);
        let mut anything = claims;
        for phase in 0..SHEET {
            if has(layers, MATTER_AWAKE) {
                let masks = collect(k, HOLDS + phase);
                for id in each_of(k, &masks, phase) {
                    let change = collect(k, k.kinds[id].plane);
                    add(k, id, change);
                }
            }
            anything = with_bits(k, &anything, *held(k, phase));
        }
        exchange_heat(k);
        when!(k, |n| anything[n] != 0, {
            grant_crumb(k, &claims);
            react(k);
        });
        burn(k);
        let dusts = *held(k, ALOFT);
        for id in each_of(k, &dusts, ALOFT) {
            only!(k, |n| has(dusts[n], bit(id & 31)), continue);
            drift(k, id);
        }
        k.flags =
            cells!(|n| without(k.flags[n], PASSING_FLAGS) | select(0, COVERED, has(k.flags[n], UNDER_LID | STRUCK)));
        take_stock(k);
        let (peak, heat) = (own(k, PEAK), own(k, HEAT));
        put(k, PEAK, cells!(|n| max(peak[n], heat[n])));
        let (lying, flying) = (held(k, POWDER), held(k, ALOFT));
        if union(&which!(k, |n| lying[n] | flying[n] != 0)) != 0 {
            post_bits(k, k.grid.dusty_at + k.tile, 1);
        }
    }
);
