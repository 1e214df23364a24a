//! Fire: the paper's front, burning pools of fat, and flares of dust or mist.

use super::frying::smoke;
use super::prelude::*;

vectorised!(
    /// Notes the flames around a cell. The front arrives when its ways from the nearest burning neighbours, across and
    /// down, add by Pythagoras to one cell: the upwind rule for a wave of even speed, which keeps it round.
    pub(crate) fn watch_flames(k: &mut Strip) {
        let (mut around, mut ways) = (all(0), [all(0); 2]);
        look_at(k, [FRONT]);
        for face in 0..4 {
            let flags = there(k, side(face), FLAGS);
            around = cells!(|n| around[n] | flags[n]);
            only!(k, |n| has(flags[n], PAPER_ALIGHT), continue);
            let (front, way) = (there(k, side(face), FRONT), &mut ways[face as usize / 2]);
            // What it has gone by the middle of the next step, so that rounding to steps is even.
            *way = cells!(|n| max(way[n], (min(front[n] + 3 * k.rules.front / 2, 65536) >> 4) & k.on[n]));
        }
        only!(k, |n| has(around[n], FLAMES), return);
        let [across, down] = ways;
        let seen = cells!(|n| {
            let arrives = select(0, FRONT_ARRIVES, across[n] * across[n] + down[n] * down[n] >= 4096 * 4096);
            BY_ANY_FLAME | arrives | select(0, BY_OPEN_FLAME, has(around[n], OPEN_FLAME))
        });
        pend_bits(k, FLAGS, seen);
    }
);

#[inline(always)]
fn has_air(k: &Strip) -> Cells {
    let mut blanket = all(0);
    for id in each_of(k, held(k, POWDER), POWDER) {
        let smothers = scaled(amount(k, id), k.kinds[id].smothers, 16);
        blanket = cells!(|n| blanket[n] + min(smothers[n], 4096));
    }
    which!(k, |n| (blanket[n] < 4096) & !has(k.flags[n], UNDER_LID))
}

vectorised!(
    /// Burns mass away. Most of its heat rises with the flame; the rest warms the cell, to `hottest` at most.
    fn consume(k: &mut Strip, id: i32, mass: Cells, hottest: i32) {
        let released = scaled(&mass, k.kinds[id].burning, 16);
        remove(k, id, mass);
        let spare = energy_above(k, hottest);
        gain(k, released);
        lose(k, cells!(|n| released[n] - clamp(-spare[n], 0, scale(released[n], k.rules.heat_kept, 28))));
        give_off(k, SMOKE, cells!(|n| min(mass[n], 4096)));
    }
);

#[inline(always)]
fn burn_paper(k: &mut Strip) -> Cells {
    let (rules, paper, heat) = (k.rules, *amount(k, PAPER), heat_now(k));
    let (depth, water) = (own(k, DEPTH), amount(k, WATER));
    let burns = cells!(|n| {
        let hot = heat[n] >= rules.catches_at;
        let lit = hot | has(k.flags[n], OPEN_FLAME | IN_FLAME | BY_OPEN_FLAME | PAPER_ALIGHT | FRONT_ARRIVES);
        // No flame creeps under a pile or a pool, but paper that is hot enough smoulders there.
        let covered = has(k.flags[n], FOIL) | ((depth[n] > rules.buried) & !hot);
        i32::from(lit & !covered & (paper[n] != 0) & (water[n] <= rules.wet))
    });
    only!(k, |n| burns[n] != 0, return all(0));
    let front = own(k, FRONT);
    put(k, FRONT, cells!(|n| select(0, min(front[n] + rules.front, 65536), has(k.flags[n], PAPER_ALIGHT))));
    let luck = [lucks(k, 19), lucks(k, 20), lucks(k, 21)];
    let mass = cells!(|n| min(portion(rules.paper_burning, WHOLE / 256, luck[0][n]), paper[n]));
    let ash = cells!(|n| portion(mass[n], rules.ash_share, luck[1][n]));
    let alkali = cells!(|n| min(portion(mass[n], rules.alkali_share, luck[2][n]), mass[n] - ash[n]));
    convert(k, PAPER, rules.ash, ash);
    convert(k, PAPER, rules.alkali, alkali);
    consume(k, PAPER, cells!(|n| mass[n] - ash[n] - alkali[n]), rules.ember);
    k.on
}

/// Fat burns from its surface, if it is hot enough.
#[inline(always)]
fn burn_pools(k: &mut Strip, flame: &Cells) -> Cells {
    let (rules, mut burns) = (k.rules, all(0));
    for id in each_of(k, held(k, FAT), FAT) {
        let (kind, heat, fuel) = (k.kinds[id], heat_now(k), *amount(k, id));
        let is_lit = which!(k, |n| (heat[n] >= kind.catches_at) | ((flame[n] != 0) & (heat[n] >= kind.lights_at)));
        only!(k, |n| (is_lit[n] != 0) & (kind.burning != 0) & (fuel[n] != 0), continue);
        let luck = lucks(k, 22);
        let mass = cells!(|n| min(portion(rules.pool_burning, WHOLE / 256, luck[n]), fuel[n]));
        consume(k, id, mass, kind.lights_at + rules.pool_above);
        burns = with_bits(k, &burns, k.on);
    }
    burns
}

/// What is in the air takes any flame, however cold the sheet under it. Dust burns all at once. A mist's droplets are
/// larger, and burn for a while.
#[inline(always)]
fn burn_aloft(k: &mut Strip, flame: &Cells) -> Cells {
    let (rules, mut burns) = (k.rules, all(0));
    for id in each_of(k, held(k, ALOFT), ALOFT) {
        let (kind, heat, fuel) = (k.kinds[id], heat_now(k), *amount(k, id));
        let is_lit = which!(k, |n| (heat[n] >= kind.catches_at) | (flame[n] != 0));
        only!(k, |n| (is_lit[n] != 0) & (kind.burning != 0) & (fuel[n] != 0), continue);
        let (lingers, luck) = (which!(k, |n| is_mist(k, id) & (fuel[n] >= rules.thinnest_mist)), lucks(k, 23));
        let most = cells!(|n| select(fuel[n], portion(fuel[n], rules.mist_burning, luck[n]), lingers[n] != 0));
        let mass = cells!(|n| min(most[n], 1 << 18));
        consume(k, id, mass, rules.ember);
        only!(k, |n| (lingers[n] != 0) | (mass[n] >= rules.flare), continue);
        burns = with_bits(k, &burns, k.on);
        announce(k, FLARE);
    }
    burns
}

vectorised!(
    pub(super) fn burn(k: &mut Strip) {
        let any_flame = which!(k, |n| has(k.flags[n], PAPER_ALIGHT | OPEN_FLAME | IN_FLAME | BY_ANY_FLAME));
        let (fats, heat) = (held(k, FAT), heat_now(k));
        only!(k, |n| (any_flame[n] | fats[n] != 0) | (heat[n] >= k.rules.catches_at), return);
        let (has_air, mut flames) = (has_air(k), all(0));
        when!(k, |n| has_air[n] != 0, {
            let (pools, aloft) = (burn_pools(k, &any_flame), burn_aloft(k, &any_flame));
            when!(k, |n| pools[n] == 0, { smoke(k) });
            let paper = burn_paper(k);
            flames = cells!(|n| ((pools[n] | aloft[n]) & OPEN_FLAME) | (paper[n] & PAPER_ALIGHT));
        });
        k.flags = assigned(k, &k.flags, cells!(|n| without(k.flags[n], PAPER_ALIGHT | OPEN_FLAME) | flames[n]));
        only!(k, |n| flames[n] != 0, return);
        k.woken |= HEAT_AWAKE;
        let first = own(k, FIRST_FLAME);
        put(k, FIRST_FLAME, cells!(|n| select(first[n], k.now + 1, first[n] == 0)));
    }
);
