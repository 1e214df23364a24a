//! What hot fat sends into the air: smoke, drops that steam throws, and the mist that makes a fireball.

use super::prelude::*;

/// Above its smoke point a fat breaks down and smokes, ever faster, but never faster than it would burn.
#[inline(always)]
pub(super) fn smoke(k: &mut Strip) {
    let rules = k.rules;
    for id in each_of(k, held(k, FAT), FAT) {
        let (heat, fat) = (heat_now(k), *amount(k, id));
        let above = cells!(|n| heat[n] - k.kinds[id].smokes_at);
        only!(k, |n| (above[n] >= -rules.rest) & (fat[n] != 0), continue);
        let rate = doubled_each(k, rules.smoking, &cells!(|n| scale(above[n], rules.smoking_growth, 16)));
        let vapour = part(k, cells!(|n| min(rate[n], rules.pool_burning)), all(WHOLE / 256), 26);
        let mass = cells!(|n| min(vapour[n], fat[n]));
        remove(k, id, mass);
        give_off(k, SMOKE, cells!(|n| min(scale(mass[n], rules.smoke_thickness, 8), 4096)));
    }
}

/// A place in any direction, from `near` to `far` sixteenths of a cell away. It takes the luck of `process` and the
/// next.
fn scattered(k: &Strip, near: i32, far: &Cells, process: i32) -> [Cells; 2] {
    let (turn, share) = (lucks(k, process), lucks(k, process + 1));
    let reach = cells!(|n| near + scale(far[n] - near, share[n], 28));
    let x = cells!(|n| x_of(k, n) + ((sine(k, (turn[n] >> 12) + TURN / 4, reach[n]) + 8) >> 4));
    let y = cells!(|n| y_of(k, n) + ((sine(k, turn[n] >> 12, reach[n]) + 8) >> 4));
    [x, y]
}

/// Steam takes 1,700 times the room of its water, so where it bursts through hot or burning fat it throws drops of it.
/// Into a flame it also blows a mist, which burns above the sheet, where no water can cool it.
pub(super) fn spatter(k: &mut Strip, steam: &Cells) {
    let (rules, fats, heat_before) = (k.rules, *held(k, FAT), own(k, HEAT));
    let in_flame = which!(k, |n| has(k.flags[n], OPEN_FLAME | BY_OPEN_FLAME));
    let is_hot = which!(k, |n| (in_flame[n] != 0) | (heat_before[n] >= rules.spits_at));
    only!(k, |n| (fats[n] != 0) & (is_hot[n] != 0) & !has(k.flags[n], UNDER_LID | COVERED), return);
    // The fat has given the steam its heat, but has not yet mixed with any cold water that is left.
    let (mixed, luck) = (heat_now(k), lucks(k, 16));
    let heat = cells!(|n| max(mixed[n], rules.boils_at));
    let place = scattered(k, rules.spatter_near, &all(rules.spatter_far), 17);
    for id in each_of(k, &fats, FAT) {
        only!(k, |n| has(fats[n], bit(id & 31)), continue);
        let mist_id = k.kinds[id].flies_as;
        let is_alight = which!(k, |n| (in_flame[n] != 0) & (mist_id != NONE));
        when!(k, |n| portion(steam[n], rules.spatter, luck[n]) != 0, {
            let fat = amount(k, id);
            throw_to(k, &place, id, cells!(|n| min(fat[n] / 2, 1 << 17)), &heat, &is_alight);
            announce(k, SPATTER);
        });
        only!(k, |n| is_alight[n] != 0, continue);
        let fat = amount(k, id);
        let mass = cells!(|n| min(scale(steam[n], rules.misting, 8), min(fat[n] / 2, 1 << 20)));
        lose(k, heat_in(k, id, &mass, &heat));
        add(k, id, cells!(|n| -mass[n]));
        add(k, mist_id, mass);
        announce(k, SPATTER);
    }
}

/// Burning mist swells with its own heat: half of it is thrown on, the further the thicker it is, until it is too thin
/// to share. That makes a ball of flame whose size follows the mass of the fat, and not the size of the pan.
pub(super) fn billow(k: &mut Strip, id: i32) {
    let (rules, mist) = (k.rules, *amount(k, id));
    only!(k, |n| mist[n] >= 2 * rules.thinnest_mist, return);
    let far = cells!(|n| rules.billow * (width(mist[n]) - width(rules.thinnest_mist)));
    let place = scattered(k, 0, &far, 27);
    throw_to(k, &place, id, cells!(|n| min(mist[n] / 2, 1 << 20)), &all(0), &all(-1));
}
