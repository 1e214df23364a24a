//! Tools. The host works out which cells an action covers; each of them then does the same to itself.

use super::liquid::flash;
use super::prelude::*;

/// A dose's remainder goes to the cells whose turns come first. From one cell to the next the turn goes on by a stride,
/// which scatters them evenly. `rank` is the cell's place in its patch, and `first_turn` that of the patch's first
/// cell.
#[inline(always)]
fn pour_on(k: &mut Strip, first_turn: i32, rank: &Cells) {
    let (words, depth) = (k.words, own(k, DEPTH));
    let (heat, bulk) = (all(words[STAMP_VALUES]), words[STAMP_VALUES + 1]);
    let room = cells!(|n| select(FULL_DEPTH - depth[n], 0, has(k.flags[n], FULL)));
    let share = ratios(&room, &all(bulk), 28);
    let fits = cells!(|n| select(WHOLE, min(share[n], WHOLE), bulk > room[n]));
    when!(k, |n| bulk > room[n], { announce(k, OVERFLOW) });
    let (count, stride) = (words[STAMP_CELLS], words[STAMP_VALUES + 2]);
    let own_turn = cells!(|n| first_turn + ((rank[n] as u32).wrapping_mul(stride as u32) % count as u32) as i32);
    for number in 0..words[STAMP_DOSES] {
        let [id, each, extra, first] = [0, 1, 2, 3].map(|word| words[STAMP_WORDS + number * DOSE_WORDS + word]);
        let turn = cells!(|n| (own_turn[n] + first) % count);
        let mass = cells!(|n| scale(each + i32::from(turn[n] < extra), fits[n], 28));
        add(k, id, mass);
        if id >> 5 != ION {
            book(k, MASS_ADDED, mass);
        }
        gain(k, heat_in(k, id, &mass, &heat));
    }
    flash(k);
}

#[inline(always)]
fn wipe(k: &mut Strip) {
    for phase in 0..SHEET {
        for id in each_of(k, held(k, phase), phase) {
            remove(k, id, *amount(k, id));
        }
    }
    each_on(k).for_each(|n| poke(k, scent_at(k, x_of(k, n), y_of(k, n)), 0));
}

/// A larger animal's bite, or its coat soaking. The values are its slot, the most that a cell gives, the tags that it
/// eats (none for a soak), and those that put it off.
#[inline(always)]
fn take(k: &mut Strip) {
    let [slot, most, eats, avoids] = [0, 1, 2, 3].map(|word| k.words[STAMP_VALUES + word]);
    let pouch = k.grid.slots_at + slot * SLOT_WORDS + SENSED_POUCH + POUCH_WORDS;
    let tags = *own(k, TAGS);
    only!(k, |n| !has(tags[n], avoids), return);
    let share = ratios(&all(most), amount(k, WATER), 28);
    let soaked = cells!(|n| select(0, min(share[n], WHOLE / 2), has(tags[n], IS_DRINK)));
    let mut appetite = all(most);
    for phase in 0..select(SHEET, FAT, eats == 0) {
        for id in each_of(k, held(k, phase), phase) {
            let (is_eaten, present) = (has(k.kinds[id].tags, eats), amount(k, id));
            let bitten = cells!(|n| select(0, min(present[n], appetite[n]), is_eaten));
            let mass = cells!(|n| select(bitten[n], min(scale(present[n], soaked[n], 28), 16 * most), eats == 0));
            appetite = cells!(|n| appetite[n] - bitten[n]);
            each_on(k).for_each(|n| post(k, pouch + select(POUCH_EATEN, id, eats == 0), mass[n]));
            remove(k, id, mass);
        }
    }
}

/// A cell holds energy, so new figures for heat capacities would make its temperature jump. Instead it is given the
/// energy that its temperature now stands for.
#[inline(always)]
fn keep_temperature(k: &mut Strip) {
    let mut capacity = all(0);
    for phase in 0..PHASES {
        for id in each_of(k, held(k, phase), phase) {
            capacity = raised(k, &capacity, scaled(amount(k, id), k.kinds[id].capacity, 20));
        }
    }
    only!(k, |n| capacity[n] != k.capacity[n], return);
    let heat = own(k, HEAT);
    gain(k, cells!(|n| scale(max(capacity[n], LEAST_CAPACITY), heat[n], 12) - k.energy[n]));
}

vectorised!(
    /// The cells of the patch whose words start at `start`.
    pub(crate) fn stamp(k: &mut Strip, start: i32) {
        let words = k.words;
        let rows = [0, 1, 2, 3].map(|row| words[start + 2 + (k.local >> 4) + row]);
        let (row, column) = (cells!(|n| rows[n >> 4]), cells!(|n| 1 << (n & 15)));
        only!(k, |n| has(row[n], column[n]), return);
        let (tool, value) = (words[STAMP_TOOL], words[STAMP_VALUES]);
        if tool == TOOL_FAN {
            under_each_air(k, all(1), |air, _| {
                poke(k, air + air_side_of(k.now) + WIND_X, value);
                poke(k, air + air_side_of(k.now) + WIND_Y, words[STAMP_VALUES + 1]);
            });
            wake_air(k, k.now);
            return;
        }
        if tool == TOOL_SCENT {
            each_on(k).for_each(|n| post_most(k, scent_at(k, x_of(k, n), y_of(k, n)), value));
            k.woken |= SCENT_AWAKE;
            return;
        }
        open_cell(k);
        if tool == TOOL_ADD {
            pour_on(k, words[start + 1], &cells!(|n| (row[n] >> 16) + ones(row[n] & (column[n] - 1))));
        } else if tool == TOOL_WIPE {
            wipe(k);
        } else if tool == TOOL_TAKE {
            take(k);
        } else if tool == TOOL_KEEP_TEMPERATURE {
            keep_temperature(k);
        } else {
            when!(k, |n| (value == WALL) & !has(k.flags[n], WALL), { put(k, WALL_BUILT, all(k.now)) });
            k.flags = with_bits(k, &k.flags, all(value));
            if value == ON_PLATE {
                put(k, PLATE, all(words[STAMP_VALUES + 1]));
            }
            k.woken |= HEAT_AWAKE | select(0, MATTER_AWAKE, has(value, FOIL | WALL));
            // Only foil changes what a cell is made of.
            if value != FOIL {
                put(k, FLAGS, k.flags);
                return;
            }
        }
        take_stock(k);
    }
);
