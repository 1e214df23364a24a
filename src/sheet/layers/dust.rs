//! Powders: piling, lifting, drifting and settling.

use super::frying::billow;
use super::liquid::{carry, is_open};
use super::prelude::*;

vectorised!(
    /// Powder slides wherever the drop to one of eight neighbours is steeper than its angle of repose.
    pub(super) fn slide(k: &mut Strip, face: i32) {
        let [across, down] = side(face);
        look_at(k, [PILE, REPOSE]);
        let is_inside = is_there(k, [across, down]);
        for inward in 0..2 {
            let (giver, taker) = select((HERE, [across, down]), ([across, down], HERE), inward == 1);
            let (pile, below, repose) = (there(k, giver, PILE), there(k, taker, PILE), there(k, giver, REPOSE));
            only!(k, |n| (pile[n] - below[n]) & is_inside[n] > repose[n], continue);
            let (pile, below) = (there(k, giver, PILE), there(k, taker, PILE));
            let allowed = scaled(there(k, giver, REPOSE), select(4096, 5793, face > 3), 12);
            let (fall, pile) = (cells!(|n| pile[n] - below[n]), *pile);
            // A corner is closed if a wall touches it, so that a diagonal wall holds.
            let (level, upright) = (there(k, [across, 0], FLAGS), there(k, [0, down], FLAGS));
            let is_open = is_open(k, giver, taker);
            only!(k, |n| (fall[n] > allowed[n]) & (is_open[n] != 0) & !has(level[n] | upright[n], WALL), continue);
            let base = lucks_at(k, giver, 11);
            let chance = cells!(|n| (base[n] + (face ^ inward) * (WHOLE / 8)) & (WHOLE - 1));
            // A slide that has begun runs a little past the angle, as real ones do, so a pile comes to rest in finite
            // time.
            let moved = cells!(|n| min((fall[n] - 3 * (allowed[n] & k.on[n]) / 4) / 7, pile[n] / 9));
            carry(k, giver, POWDER, &ratios(&moved, &pile, 28), &chance);
        }
    }
);

#[inline(always)]
fn wind_here(k: &Strip, axis: i32) -> Cells {
    let wind = in_air(k, air_side_of(k.now) + axis);
    cells!(|n| select(wind[n], 0, has(k.flags[n], UNDER_LID)))
}

/// A gust takes dry, light powder off the top.
#[inline(always)]
pub(super) fn lift(k: &mut Strip, id: i32) {
    let kind = k.kinds[id];
    if kind.flies_as == NONE {
        return;
    }
    let (water, oils) = (amount(k, WATER), own(k, OILS));
    only!(k, |n| water[n] + oils[n] <= k.rules.wet, return);
    let (wind_x, wind_y) = (wind_here(k, WIND_X), wind_here(k, WIND_Y));
    let gust = cells!(|n| {
        let (along_x, along_y) = (abs(wind_x[n]), abs(wind_y[n]));
        // Within 4% of the wind's true speed.
        ((123 * max(along_x, along_y) + 51 * min(along_x, along_y)) >> 7) - kind.lifts_at
    });
    let lifted = part(k, scaled(&gust, k.rules.lifting, 8), all(WHOLE / 256), 576 + id);
    let mass = amount(k, id);
    convert(k, id, kind.flies_as, cells!(|n| min(lifted[n], mass[n])));
}

vectorised!(
    /// Some of what is in the air lands, and the rest goes with the wind. It hops from cell to cell, so no wind is too
    /// fast for it. Burning mist is held up by its own flame.
    pub(super) fn drift(k: &mut Strip, id: i32) {
        let is_alight = which!(k, |n| is_mist(k, id) & has(k.flags[n], OPEN_FLAME));
        when!(k, |n| is_alight[n] != 0, { billow(k, id) });
        let falling = cells!(|n| select(k.rules.falling, 0, has(k.flags[n], FULL) | (is_alight[n] != 0)));
        let landed = part(k, *amount(k, id), falling, 832 + id);
        // It lands at the room's temperature, from which energy counts, so it brings none.
        add(k, id, cells!(|n| -landed[n]));
        add(k, k.kinds[id].lands_as, landed);
        let (mass, wind_x, wind_y) = (*amount(k, id), wind_here(k, WIND_X), wind_here(k, WIND_Y));
        only!(k, |n| (mass[n] != 0) & (wind_x[n] | wind_y[n] != 0), return);
        k.woken |= HEAT_AWAKE;
        let mut hops = [all(0); 2];
        for (axis, (hop, wind)) in (0..).zip(hops.iter_mut().zip([&wind_x, &wind_y])) {
            let (whirl, luck) = (lucks(k, 12 + 2 * axis), lucks(k, 13 + 2 * axis));
            *hop = cells!(|n| {
                let eddy = (abs(wind_x[n]) + abs(wind_y[n])) / 2;
                portion(wind[n] + scale(eddy, whirl[n] - WHOLE / 2, 28), k.rules.drift, luck[n])
            });
        }
        let place = [cells!(|n| x_of(k, n) + hops[0][n]), cells!(|n| y_of(k, n) + hops[1][n])];
        throw_to(k, &place, id, cells!(|n| min(mass[n], 1 << 20)), &all(0), &is_alight);
    }
);
