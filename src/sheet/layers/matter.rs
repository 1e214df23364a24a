//! The only ways in which a cell's matter and energy change. Each books what it does, so the ledger is exact.

use super::chemistry::acidity;
use super::prelude::*;

#[inline(always)]
pub(crate) fn held<'k>(k: &'k Strip, phase: i32) -> &'k Cells {
    own(k, HOLDS + phase)
}

#[inline(always)]
pub(super) fn amount<'k>(k: &'k Strip, id: i32) -> &'k Cells {
    own(k, k.kinds[id].plane)
}

vectorised!(
    pub(super) fn heat_in(k: &Strip, id: i32, mass: &Cells, heat: &Cells) -> Cells {
        let each = scaled(heat, k.kinds[id].capacity, 16);
        cells!(|n| scale(mass[n], each[n], 16))
    }
);

#[inline(always)]
pub(super) fn heat_now(k: &Strip) -> Cells {
    ratios(&k.energy, &cells!(|n| max(k.capacity[n], LEAST_CAPACITY)), 12)
}

vectorised!(
    /// The energy that the cell has beyond what it would have at `heat`.
    pub(super) fn energy_above(k: &Strip, heat: i32) -> Cells {
        cells!(|n| k.energy[n] - scale(max(k.capacity[n], LEAST_CAPACITY), heat, 12))
    }
);

#[inline(always)]
pub(super) fn open_cell(k: &mut Strip) {
    k.energy = *own(k, ENERGY);
    k.capacity = *own(k, CAPACITY);
    k.flags = *own(k, FLAGS);
}

vectorised!(
    pub(super) fn add(k: &mut Strip, id: i32, change: Cells) {
        only!(k, |n| change[n] != 0, return);
        put(k, k.kinds[id].plane, raised(k, amount(k, id), change));
        put(k, HOLDS + (id >> 5), with_bits(k, held(k, id >> 5), all(bit(id & 31))));
        k.capacity = raised(k, &k.capacity, scaled(&change, k.kinds[id].capacity, 20));
        k.woken |= HEAT_AWAKE | MATTER_AWAKE;
    }
);

vectorised!(
    /// From a tool or a reaction; a reaction that takes heat gives less than none.
    pub(super) fn gain(k: &mut Strip, energy: Cells) {
        k.energy = raised(k, &k.energy, energy);
        book(k, ENERGY_ADDED, energy);
    }
);

vectorised!(
    /// To the room.
    pub(super) fn lose(k: &mut Strip, energy: Cells) {
        k.energy = raised(k, &k.energy, cells!(|n| -energy[n]));
        book(k, ENERGY_LEFT, energy);
    }
);

vectorised!(
    /// Takes mass off the sheet, with the heat that it holds.
    pub(super) fn remove(k: &mut Strip, id: i32, mass: Cells) {
        only!(k, |n| mass[n] != 0, return);
        lose(k, heat_in(k, id, &mass, &heat_now(k)));
        add(k, id, cells!(|n| -mass[n]));
        if id >> 5 != ION {
            book(k, MASS_LEFT, mass);
        }
    }
);

vectorised!(
    /// Turns one component into another at the same temperature.
    pub(super) fn convert(k: &mut Strip, id: i32, into: i32, mass: Cells) {
        only!(k, |n| mass[n] != 0, return);
        let heat = heat_now(k);
        let (before, after) = (heat_in(k, id, &mass, &heat), heat_in(k, into, &mass, &heat));
        gain(k, cells!(|n| after[n] - before[n]));
        add(k, id, cells!(|n| -mass[n]));
        add(k, into, mass);
    }
);

vectorised!(
    /// A share of an amount, for a slow process. The cell stays awake even in steps when that rounds to nothing.
    pub(super) fn part(k: &mut Strip, size: Cells, share: Cells, process: i32) -> Cells {
        only!(k, |n| (size[n] > 0) & (share[n] > 0), return all(0));
        k.woken |= HEAT_AWAKE;
        let luck = lucks(k, process);
        cells!(|n| portion(size[n], share[n], luck[n]) & k.on[n])
    }
);

/// Whether a component is droplets of fat in the air.
#[inline(always)]
pub(super) fn is_mist(k: &Strip, id: i32) -> bool {
    k.kinds[id].lands_as >> 5 == FAT
}

/// Sends matter through the air to another cell, where it arrives in the next step, or else off the sheet.
pub(super) fn throw_to(k: &mut Strip, [x, y]: &[Cells; 2], id: i32, mass: Cells, heat: &Cells, is_alight: &Cells) {
    let energy = heat_in(k, id, &mass, heat);
    add(k, id, cells!(|n| -mass[n]));
    when!(k, |n| !is_inside(k, x[n], y[n]), {
        lose(k, energy);
        book(k, MASS_LEFT, mass);
    });
    only!(k, |n| is_inside(k, x[n], y[n]), return);
    k.energy = raised(k, &k.energy, cells!(|n| -energy[n]));
    for n in each_on(k) {
        let inbox = inbox_at(k, x[n], y[n]);
        post_bits(k, inbox + INBOX_NEWS * PLANE_WORDS, ARRIVES | select(0, ALIGHT, is_alight[n] != 0));
        post(k, inbox + INBOX_ENERGY * PLANE_WORDS, energy[n]);
        post(k, inbox + (INBOX_MASSES + k.kinds[id].plane - k.grid.flying_plane) * PLANE_WORDS, mass[n]);
        post_bits(k, inbox + (k.grid.inbox_words - 2 + (id >> 5) - FAT) * PLANE_WORDS, bit(id & 31));
        wake(k, tile_at(k, x[n], y[n]), HEAT_AWAKE | MATTER_AWAKE);
    }
}

/// Gives smoke, steam or a change of smell to the air above.
#[inline(always)]
pub(super) fn give_off(k: &mut Strip, what: i32, size: Cells) {
    only!(k, |n| size[n] != 0, return);
    under_each_air(k, size, |air, sum| post(k, air + 2 * AIRS + what, sum));
    wake_air(k, k.wakes);
}

vectorised!(
    /// Writes the cell back, with all that its neighbours will need to know about it.
    pub(super) fn take_stock(k: &mut Strip) {
        let [mut capacity, mut conductance, mut depth, mut bulk, mut bound, mut oils] = [all(0); 6];
        let [mut thick, mut pile, mut steepness, mut fine, mut smell, mut tags] = [all(0); 6];
        let sum = |sum: &Cells, more: &Cells| cells!(|n| sum[n] + more[n]);
        for phase in 0..PHASES {
            let masks = held(k, phase);
            only!(k, |n| masks[n] != 0, continue);
            let mut present = all(0);
            for id in each_of(k, held(k, phase), phase) {
                let (kind, mass) = (&k.kinds[id], amount(k, id));
                present = cells!(|n| present[n] | select(0, bit(id & 31), mass[n] != 0));
                if phase == ION || phase == ALOFT {
                    bulk = cells!(|n| max(bulk[n], select(mass[n], abs(mass[n]) / IONS_A_DEPTH, phase == ION)));
                    continue;
                }
                capacity = sum(&capacity, &scaled(mass, kind.capacity, 20));
                let conducts = scaled(mass, kind.conductance, 20);
                conductance =
                    cells!(|n| conductance[n] + select(conducts[n], 0, (phase == SHEET) & has(k.flags[n], FOIL)));
                if phase == SHEET {
                    continue;
                }
                let (volume, holds) = (scaled(mass, kind.volume, 16), scaled(mass, kind.holds, 16));
                depth = sum(&depth, &volume);
                if phase == FAT {
                    oils = sum(&oils, &volume);
                    thick = cells!(|n| thick[n] + min(holds[n], 2 * FULL_DEPTH));
                } else if kind.holds != 0 {
                    bound = cells!(|n| min(bound[n] + min(holds[n], 2 * FULL_DEPTH), HUGE));
                }
                if phase == POWDER {
                    pile = sum(&pile, &volume);
                    steepness = sum(&steepness, &scaled(&volume, kind.repose, 23));
                }
                if has(kind.tags, IS_FINE) {
                    fine = sum(&fine, mass);
                }
                tags = cells!(|n| tags[n] | select(0, kind.tags, mass[n] >= NOTICED));
                smell = sum(&smell, &scaled(mass, kind.smell, 16));
            }
            put(k, HOLDS + phase, present);
        }
        k.capacity = assigned(k, &k.capacity, capacity);
        // Whatever rounding has left over in a cell that has lost its matter leaves with the heat above the ceiling.
        let (over, under) = (energy_above(k, k.rules.ceiling), energy_above(k, -32768));
        lose(k, cells!(|n| max(over[n], 0) + min(under[n], 0)));

        let (rules, water, paper) = (k.rules, amount(k, WATER), amount(k, PAPER));
        let loose = cells!(|n| max(water[n] - bound[n], 0));
        let mut unburnt = all(ratio(rules.paper, rules.paper, 12));
        if union(&which!(k, |n| paper[n] != rules.paper)) != 0 {
            unburnt = ratios(paper, &all(rules.paper), 12);
        }
        let soak = cells!(|n| select(scale(unburnt[n], rules.soak, 12), 0, has(k.flags[n], FOIL)));
        let flags = cells!(|n| {
            let full = select(0, FULL, max(depth[n], bulk[n]) >= FULL_DEPTH);
            let scrubbed = select(0, SCRUBBED, (water[n] > rules.wet) | (fine[n] > rules.barrier));
            without(k.flags[n], FULL | SCRUBBED) | full | scrubbed
        });
        let (energy_before, flags_before, smell_before) = (own(k, ENERGY), own(k, FLAGS), *own(k, SMELL));
        stir(k, HEAT_AWAKE, cells!(|n| (k.energy[n] ^ energy_before[n]) | (flags[n] ^ flags_before[n])));
        smell = cells!(|n| min(smell[n], 1024));
        give_off(k, ODOUR, cells!(|n| smell[n] - smell_before[n]));
        put(k, ENERGY, k.energy);
        put(k, FLAGS, flags);
        put(k, CAPACITY, capacity);
        put(k, HEAT, heat_now(k));
        put(k, CONDUCTANCE, conductance);
        put(k, DEPTH, depth);
        put(k, POOL, cells!(|n| max(loose[n] - soak[n] - rules.pinning, 0)));
        put(k, WICK, cells!(|n| select(max(min(loose[n], soak[n]) - rules.kept, 0), NONE, soak[n] <= rules.kept)));
        put(k, OILS, oils);
        put(k, SLICK, cells!(|n| max(oils[n] - thick[n] - rules.pinning, 0)));
        put(k, PILE, pile);
        let mut repose = all(rules.cell_depth);
        if union(&steepness) != 0 {
            let slope = ratios(&steepness, &pile, 23);
            repose = cells!(|n| select(repose[n], slope[n], steepness[n] > 64));
        }
        put(k, REPOSE, repose);
        let ph = acidity(k);
        put(k, PH, ph);
        put(k, SMELL, smell);
        put(k, TAGS, cells!(|n| without(tags[n], select(0, IS_DRINK, loose[n] <= soak[n] + rules.kept))));
    }
);
