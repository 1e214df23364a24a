//! pH from a charge balance, and what happens in water or by cooking.

use super::prelude::*;

/// Water and all that is dissolved in it. A dry stain counts as just wet.
#[inline(always)]
fn solution(k: &Strip) -> Cells {
    let mut sum = all(0);
    for id in each_of(k, held(k, SOLUTE), SOLUTE) {
        let mass = amount(k, id);
        sum = cells!(|n| sum[n] + mass[n]);
    }
    cells!(|n| max(sum[n], 1024))
}

/// The power of two that brings the largest amount in solution to 25 bits, for the most precision that cannot wrap.
#[inline(always)]
fn zoom_for(k: &Strip, volume: &Cells) -> Cells {
    let mut largest = *volume;
    for id in each_of(k, held(k, ION), ION) {
        let ions = amount(k, id);
        largest = cells!(|n| max(largest[n], abs(ions[n])));
    }
    cells!(|n| 25 - width(largest[n]))
}

/// Positive charge less negative if the pH were `ph`, with all amounts × 2^zoom. It falls as the pH rises.
#[inline(always)]
fn imbalance(k: &Strip, ph: &Cells, volume: &Cells, zoom: &Cells) -> Cells {
    let (protons, hydroxide) = (looked_up(k, PROTONS_AT, ph), looked_up(k, PROTONS_AT, &cells!(|n| TOP_PH - ph[n])));
    let net = amount(k, CHARGE);
    let mut charge =
        cells!(|n| shifted(net[n], zoom[n]) + scale(shifted(volume[n], zoom[n]), protons[n] - hydroxide[n], 28));
    for id in each_of(k, held(k, ION), ION).filter(|&id| id != CHARGE) {
        let (acid, charged) = (amount(k, id), looked_up(k, k.kinds[id].curve_at, ph));
        charge = cells!(|n| charge[n] - scale(shifted(acid[n] & k.on[n], zoom[n]), charged[n], 28));
    }
    charge
}

vectorised!(
    /// The step of pH at which the charges balance best.
    pub(crate) fn acidity(k: &mut Strip) -> Cells {
        let ions = held(k, ION);
        only!(k, |n| ions[n] != 0, return all(TOP_PH / 2));
        let volume = solution(k);
        let zoom = zoom_for(k, &volume);
        // The search narrows to two neighbouring steps, and first tries those around the last answer.
        let last = *own(k, PH);
        let [mut low, mut high, mut over, mut under] = [-1, TOP_PH + 1, HUGE, HUGE].map(all);
        let mut guess = last;
        loop {
            only!(k, |n| high[n] - low[n] > 1, break);
            let charge = imbalance(k, &guess, &volume, &zoom);
            for n in 0..LANES {
                let (too_low, too_high) = ((k.on[n] != 0) & (charge[n] > 0), (k.on[n] != 0) & (charge[n] <= 0));
                (low[n], over[n]) = (select(low[n], guess[n], too_low), select(over[n], charge[n], too_low));
                (high[n], under[n]) = (select(high[n], guess[n], too_high), select(under[n], -charge[n], too_high));
                let next = select((low[n] + high[n]) >> 1, last[n] + signed(1, too_high), guess[n] == last[n]);
                guess[n] = clamp(next, 0, TOP_PH);
            }
        }
        assigned(k, &all(TOP_PH / 2), cells!(|n| select(high[n], low[n], over[n] < under[n])))
    }
);

#[inline(always)]
pub(super) fn dissolve(k: &mut Strip, id: i32) {
    let kind = k.kinds[id];
    if kind.dissolves_into == NONE {
        return;
    }
    // A salt's saturation is judged by its acid, since all salts share one plane of mass.
    let mut dissolved = *amount(k, select(kind.acid, kind.dissolves_into, kind.acid == NONE));
    if kind.acid != NONE {
        dissolved = ratios(&dissolved, &all(kind.ions), 16);
    }
    let (water, powder) = (amount(k, WATER), amount(k, id));
    let most = cells!(|n| min(min(powder[n], scale(water[n], kind.solubility, 16) - dissolved[n]), 1 << 19));
    only!(k, |n| !has(k.flags[n], FULL), return);
    let mass = part(k, most, all(k.rules.dissolving), 64 + id);
    only!(k, |n| mass[n] > 0, return);
    convert(k, id, kind.dissolves_into, mass);
    let ions = scaled(&mass, kind.ions, 16);
    add(k, CHARGE, cells!(|n| ions[n] * kind.charge));
    if kind.acid != NONE {
        add(k, kind.acid, ions);
    }
}

#[inline(always)]
fn count_gas(k: &mut Strip, mass: &Cells) {
    let made = own(k, GAS_MADE);
    put(k, GAS_MADE, cells!(|n| min(made[n] + mass[n], HUGE)));
}

/// An acid that is a gas escapes above its solubility. Only what other acids have freed counts, so that a
/// bicarbonate which dries stays a bicarbonate.
#[inline(always)]
pub(super) fn fizz(k: &mut Strip) {
    for id in each_of(k, held(k, ION), ION) {
        let kind = k.kinds[id];
        if kind.gas_limit == 0 {
            continue;
        }
        let (water, acid) = (amount(k, WATER), *amount(k, id));
        only!(k, |n| (water[n] != 0) & (acid[n] != 0), continue);
        // The pH is known to a step, so the gas is reckoned a step higher, where there is surely less.
        let (ph, volume) = (acidity(k), solution(k));
        let bound = looked_up(k, kind.curve_at, &cells!(|n| min(ph[n] + 1, TOP_PH)));
        let excess = cells!(|n| scale(acid[n], WHOLE - bound[n], 28) - scale(volume[n], kind.gas_limit, 16));
        only!(k, |n| excess[n] > 0, continue);
        let gas = part(k, ratios(&excess, &all(kind.ions), 16), all(k.rules.escape), 8);
        add(k, id, cells!(|n| -min(scale(gas[n], kind.ions, 16), acid[n])));
        let minerals = amount(k, MINERALS);
        remove(k, MINERALS, cells!(|n| min(gas[n], minerals[n])));
        count_gas(k, &gas);
    }
}

/// An acid with dangerous fumes is reported once other acids have freed much of it, or have made its water acid,
/// however little of it there is.
#[inline(always)]
pub(super) fn fume(k: &mut Strip) {
    for id in each_of(k, held(k, ION), ION) {
        let kind = k.kinds[id];
        if kind.fumes_limit == 0 {
            continue;
        }
        let (water, acid) = (amount(k, WATER), *amount(k, id));
        only!(k, |n| (water[n] > k.rules.wet) & (acid[n] != 0), continue);
        let (ph, volume) = (acidity(k), solution(k));
        let bound = looked_up(k, kind.curve_at, &ph);
        let is_strong = which!(k, |n| scale(acid[n], WHOLE - bound[n], 28) > scale(volume[n], kind.fumes_limit, 16));
        // By the charge balance and not by the pH, which a few stray ions can tip at the edge of a stain.
        let zoom = zoom_for(k, &volume);
        let charge = imbalance(k, &all(kind.fumes_ph), &volume, &zoom);
        let cations = amount(k, CHARGE);
        let stray = cells!(|n| shifted(STRAY_IONS, width(cations[n]) / 2 + zoom[n]));
        only!(k, |n| (is_strong[n] != 0) | (charge[n] < -stray[n]), continue);
        announce(k, FUMES);
        k.woken |= HEAT_AWAKE;
    }
}

/// Setting, browning and dying: above a threshold, ever faster, and for good.
#[inline(always)]
pub(super) fn cook(k: &mut Strip, id: i32, heat: &Cells) {
    let (rules, kind) = (k.rules, k.kinds[id]);
    if kind.turns_into == NONE {
        return;
    }
    only!(k, |n| heat[n] >= kind.turns_at - rules.rest, return);
    let ph = own(k, PH);
    let doublings = cells!(|n| {
        let by_heat = scale(heat[n] - kind.turns_at, kind.turning_growth, 16);
        by_heat + scale(max(ph[n] - kind.own_ph, 0), rules.alkaline_growth, 8)
    });
    let share = doubled_each(k, kind.turning, &doublings);
    let mass = part(k, *amount(k, id), cells!(|n| min(share[n], rules.most_turning)), 320 + id);
    convert(k, id, kind.turns_into, mass);
}

/// Whatever ferments eats whatever is sugar, in water.
#[inline(always)]
pub(super) fn ferment(k: &mut Strip, heat: &Cells) {
    let mut appetite = all(0);
    for id in each_of(k, held(k, SOLUTE), SOLUTE).filter(|&id| k.kinds[id].fermenting != 0) {
        appetite = raised(k, &appetite, scaled(amount(k, id), k.kinds[id].fermenting, 24));
    }
    let water = amount(k, WATER);
    only!(k, |n| (appetite[n] > 0) & (water[n] > k.rules.wet), return);
    let vigour = looked_up(k, VIGOUR_AT, &cells!(|n| clamp((heat[n] + k.rules.room + 128) >> 8, 0, 127)));
    let mut food = all(NONE);
    for id in each_of(k, held(k, SOLUTE), SOLUTE).filter(|&id| has(k.kinds[id].tags, IS_SUGAR)) {
        let mass = amount(k, id);
        food = cells!(|n| select(food[n], id, mass[n] > 0));
    }
    for id in each_of(k, held(k, SOLUTE), SOLUTE) {
        only!(k, |n| food[n] == id, continue);
        let wanted = part(k, appetite, cells!(|n| vigour[n] / 16), 9);
        let (mass, luck) = (amount(k, id), lucks(k, 10));
        let eaten = cells!(|n| min(wanted[n], mass[n]));
        remove(k, id, eaten);
        count_gas(k, &cells!(|n| portion(eaten[n], k.rules.gas_share, luck[n])));
    }
}
