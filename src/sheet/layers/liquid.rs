//! Liquids: pooling, wicking, mixing, boiling and drying.

use super::frying::spatter;
use super::heat::change_phase;
use super::prelude::*;

vectorised!(
    /// Notes a share of one phase going from `giver` to this cell, or from this cell to a neighbour.
    pub(super) fn carry(k: &mut Strip, giver: Side, phase: i32, share: &Cells, chance: &Cells) {
        look_at(k, [HOLDS + phase]);
        let masks = *there(k, giver, HOLDS + phase);
        only!(k, |n| masks[n] != 0, return);
        let (sign, mut energy) = (signed(1, giver == HERE), all(0));
        for id in each_of(k, &masks, phase) {
            let plane = k.kinds[id].plane;
            look_at(k, [plane]);
            let mass = there(k, giver, plane);
            let moved = cells!(|n| portion(mass[n], share[n], chance[n]).wrapping_mul(sign));
            pend(k, plane, moved);
            if phase != ION {
                energy = raised(k, &energy, heat_in(k, id, &moved, there(k, giver, HEAT)));
            }
        }
        if phase != ION {
            pend(k, ENERGY, energy);
        }
        pend_bits(k, HOLDS + phase, masks);
        k.woken |= HEAT_AWAKE | MATTER_AWAKE;
    }
);

#[inline(always)]
pub(super) fn is_open(k: &Strip, giver: Side, taker: Side) -> Cells {
    let (giving, taking) = (there(k, giver, FLAGS), there(k, taker, FLAGS));
    which!(k, |n| !has(giving[n], WALL) & !has(taking[n], WALL | FULL))
}

/// The share of its solution that `giver` hands to `taker`: downhill, along the paper, and in even exchange.
#[inline(always)]
fn water_share(k: &mut Strip, giver: Side, taker: Side) -> Cells {
    look_at(k, [k.kinds[WATER].plane, POOL, WICK]);
    let rules = k.rules;
    let (water, other_water) = (there(k, giver, k.kinds[WATER].plane), there(k, taker, k.kinds[WATER].plane));
    let (pool, other_pool) = (there(k, giver, POOL), there(k, taker, POOL));
    let (wick, other_wick) = (there(k, giver, WICK), there(k, taker, WICK));
    let (solutes, other_solutes) = (there(k, giver, HOLDS + SOLUTE), there(k, taker, HOLDS + SOLUTE));
    let pooling = cells!(|n| pool[n] - other_pool[n]);
    let wicking = cells!(|n| select(wick[n] - other_wick[n], 0, min(wick[n], other_wick[n]) == NONE));
    let common =
        cells!(|n| select(0, max(min(water[n], other_water[n]) - rules.wet, 0), solutes[n] | other_solutes[n] > 1));
    let (pooled, wicked) = (scaled(&pooling, rules.spreading, 28), scaled(&wicking, rules.wicking, 28));
    let exchanged = scaled(&common, rules.mixing, 28);
    let given = cells!(|n| (max(pooled[n] + wicked[n], 0) + exchanged[n]) & k.on[n]);
    if union(&given) == 0 { given } else { ratios(&given, water, 28) }
}

#[inline(always)]
fn fat_share(k: &mut Strip, giver: Side, taker: Side) -> Cells {
    let slick = there(k, giver, SLICK);
    only!(k, |n| slick[n] > 0, return all(0));
    look_at(k, [OILS]);
    let (slick, other_slick, oils) = (there(k, giver, SLICK), there(k, taker, SLICK), there(k, giver, OILS));
    ratios(&scaled(&cells!(|n| max(slick[n] - other_slick[n], 0)), k.rules.spreading, 28), oils, 28)
}

vectorised!(
    /// One direction of one face. A giver's four faces have lucks a quarter apart, and shares under a quarter, so
    /// however they round they never take more than it has.
    pub(super) fn pour(k: &mut Strip, face: i32, inward: i32) {
        let (giver, taker) = select((HERE, side(face)), (side(face), HERE), inward == 1);
        look_at(k, [HOLDS + SOLUTE, SLICK]);
        let (solutes, slick) = (there(k, giver, HOLDS + SOLUTE), there(k, giver, SLICK));
        let (is_inside, is_open) = (is_there(k, side(face)), is_open(k, giver, taker));
        only!(k, |n| is_inside[n] & is_open[n] & ((solutes[n] & 1) + slick[n]) != 0, return);
        let solution = water_share(k, giver, taker);
        let fat = fat_share(k, giver, taker);
        only!(k, |n| solution[n] | fat[n] != 0, return);
        let base = lucks_at(k, giver, 5);
        let chance = cells!(|n| (base[n] + (face ^ inward) * (WHOLE / 4)) & (WHOLE - 1));
        for phase in SOLUTE..ALOFT {
            let share = select(&solution, &fat, phase == FAT);
            only!(k, |n| share[n] > 0, continue);
            carry(k, giver, phase, share, &chance);
        }
    }
);

/// Water leaves as steam and takes its latent heat from the cell.
#[inline(always)]
fn evaporate(k: &mut Strip, mass: Cells) {
    only!(k, |n| mass[n] != 0, return);
    remove(k, WATER, mass);
    lose(k, scaled(&mass, k.rules.boiling, 16));
    give_off(k, STEAM, cells!(|n| min(mass[n], 4096)));
}

vectorised!(
    /// Boils away up to so much water.
    pub(super) fn boil(k: &mut Strip, most: &Cells) {
        let water = *amount(k, WATER);
        let mass = cells!(|n| min(water[n], most[n]));
        only!(k, |n| mass[n] > 0, return);
        let spent = scaled(&mass, k.rules.boiling, 16);
        // The steam leaves at the boiling point, whatever the cell's own heat.
        let warmth = heat_in(k, WATER, &mass, &all(k.rules.boils_at));
        lose(k, cells!(|n| spent[n] + warmth[n]));
        add(k, WATER, cells!(|n| -mass[n]));
        book(k, MASS_LEFT, mass);
        give_off(k, STEAM, cells!(|n| min(mass[n], 4096)));
        spatter(k, &mass);
    }
);

vectorised!(
    /// Water or ice that reaches hot fat sinks, and boils under it before the two can mix. It takes the heat that the
    /// cell had above the boiling point before it came, which the planes `HEAT` and `CAPACITY` still tell.
    pub(super) fn flash(k: &mut Strip) {
        let (rules, oils, heat_before) = (k.rules, own(k, OILS), *own(k, HEAT));
        only!(k, |n| (oils[n] > 0) & (heat_before[n] >= rules.spits_at), return);
        let ice_id = k.kinds[WATER].freezes_into;
        let (water, ice, capacity_before) = (*amount(k, WATER), *amount(k, ice_id), *own(k, CAPACITY));
        only!(k, |n| water[n] | ice[n] != 0, return);
        let spare = cells!(|n| {
            // Fat that has flowed away in this step has taken its heat along.
            let wet = scale(water[n], k.kinds[WATER].capacity, 20) + scale(ice[n], k.kinds[ice_id].capacity, 20);
            scale(clamp(k.capacity[n] - wet, 0, capacity_before[n]), heat_before[n] - rules.boils_at, 12)
        });
        let cost = cells!(|n| rules.flashing + select(0, k.kinds[ice_id].melting, ice[n] > 0));
        let most = ratios(&spare, &cost, 16);
        change_phase(k, ice_id, WATER, cells!(|n| clamp(most[n] - water[n], 0, ice[n])));
        boil(k, &most);
    }
);

/// The room dries open water and pays for it; warm water loses more, at its own cost.
#[inline(always)]
pub(super) fn dry(k: &mut Strip) {
    let (rules, water, oils) = (k.rules, *amount(k, WATER), own(k, OILS));
    only!(k, |n| (water[n] != 0) & !has(k.flags[n], UNDER_LID) & (oils[n] <= rules.kept), return);
    let heat = heat_now(k);
    let at_rest = doubled(k, rules.steaming, scale(-rules.boils_at, rules.steaming_growth, 16));
    let doublings = cells!(|n| scale(min(heat[n] - rules.boils_at, 0), rules.steaming_growth, 16));
    let warm = doubled_each(k, rules.steaming, &doublings);
    let steamed = part(k, cells!(|n| warm[n] - at_rest), all(WHOLE / 256), 6);
    evaporate(k, cells!(|n| min(steamed[n], water[n])));
    let dried = part(k, all(rules.drying), all(WHOLE / 256), 7);
    let water = amount(k, WATER);
    remove(k, WATER, cells!(|n| min(dried[n], water[n])));
}
