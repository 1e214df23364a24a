//! Tools. The host works out which cells an action covers; each of them then does the same to itself.

use super::liquid::boil;
use super::prelude::*;

/// `rank` is the cell's place among all that the stamp covers, which decides who gets the remainder of a dose.
fn pour_on(k: &mut Ctx, rank: i32) {
    let heat = k.words[STAMP_VALUES];
    let bulk = k.words[STAMP_VALUES + 1];
    let room = select(FULL_DEPTH - own(k, DEPTH), 0, has(k.flags, FULL));
    let fits = select(WHOLE, min(ratio(room, bulk, 28), WHOLE), bulk > room);
    if bulk > room {
        announce(k, OVERFLOW);
    }
    let heat_before = heat_now(k);
    let spare = energy_above(k, k.rules.boils_at);
    for number in 0..k.words[STAMP_DOSES] {
        let dose = STAMP_WORDS + number * DOSE_WORDS;
        let id = k.words[dose];
        let turn = (rank + k.words[dose + 3]) % k.words[STAMP_CELLS];
        let mass = scale(k.words[dose + 1] + i32::from(turn < k.words[dose + 2]), fits, 28);
        add(k, id, mass);
        book(k, MASS_ADDED, select(mass, 0, id >> 5 == ION));
        gain(k, heat_in(k, id, mass, heat));
    }
    // Water that lands on something hotter than boiling flashes before the two have mixed. Each bit of steam must
    // first be warmed to the boil.
    if spare > 0 {
        let warming = max(heat_in(k, WATER, 65536, k.rules.boils_at - heat), 0);
        boil(k, scale(spare, ratio(k.rules.boiling, k.rules.boiling + warming, 28), 28), heat_before);
    }
}

fn wipe(k: &mut Ctx) {
    let heat = heat_now(k);
    for phase in 0..SHEET {
        for id in each(held(k, phase), phase) {
            let mass = amount(k, id);
            lose(k, heat_in(k, id, mass, heat));
            add(k, id, -mass);
            book(k, MASS_LEFT, select(mass, 0, phase == ION));
        }
    }
    poke(k, scent_at(k, k.x, k.y), 0);
}

/// One cell of the patch whose words start at `start`.
pub(crate) fn stamp(k: &mut Ctx, start: i32) {
    let row = k.words[start + 2 + (k.local >> 4)];
    let column = bit(k.local & 15);
    if !has(row, column) {
        return;
    }
    let tool = k.words[STAMP_TOOL];
    if tool == TOOL_FAN {
        poke(k, air_here(k) + air_side_of(k.now) + WIND_X, k.words[STAMP_VALUES]);
        poke(k, air_here(k) + air_side_of(k.now) + WIND_Y, k.words[STAMP_VALUES + 1]);
        wake_air(k, k.now);
        return;
    }
    if tool == TOOL_SCENT {
        post_most(k, scent_at(k, k.x, k.y), k.words[STAMP_VALUES]);
        k.woken |= SCENT_AWAKE;
        return;
    }
    open_cell(k);
    if tool == TOOL_ADD {
        pour_on(k, k.words[start + 1] + (row >> 16) + ones(row & (column - 1)));
    } else if tool == TOOL_WIPE {
        wipe(k);
    } else {
        let flag = k.words[STAMP_VALUES];
        k.flags |= flag;
        put(k, PLATE, select(own(k, PLATE), k.words[STAMP_VALUES + 1], flag == ON_PLATE));
        k.woken |= HEAT_AWAKE | select(0, MATTER_AWAKE, has(flag, FOIL | WALL));
    }
    take_stock(k);
}
