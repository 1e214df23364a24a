//! Heat: conduction, the room, the hotplate, melting and setting.

use super::prelude::*;

/// Energy that crosses a conductance, in one step, for a difference in heat.
#[inline(always)]
pub(super) fn crossing(conductance: i32, difference: i32, chance: i32) -> i32 {
    portion(difference * 4096, conductance, chance)
}

#[inline(always)]
pub(crate) fn is_conducting(k: &Ctx, difference: i32, conductance: i32) -> bool {
    (abs(difference) > k.rules.rest) & (conductance > 0)
}

/// What comes in over a face of the cell at x and y, from a neighbour that is `difference` warmer. Both cells work it
/// out alike, with the luck of the warmer one.
#[inline(always)]
pub(crate) fn conducted(k: &Ctx, x: i32, y: i32, face: i32, difference: i32, conductance: i32) -> i32 {
    let from_other = i32::from(difference > 0);
    let chance = luck_at(k, x + from_other * face_x(face), y + from_other * face_y(face), face ^ from_other);
    select(0, crossing(conductance, difference, chance), is_conducting(k, difference, conductance))
}

/// A cell's conductance to the hotplate, or else to the room: a hotplate's thermostat makes up for the room.
#[inline(always)]
fn contact(k: &Ctx, heat: i32, capacity: i32, flags: i32, is_boiling: bool) -> i32 {
    let to_room = select(0, k.rules.loss + scale(abs(heat), k.rules.loss_growth, 20), abs(heat) > k.rules.rest);
    let to_plate = select(k.rules.plate, k.rules.plate_boiling, is_boiling);
    min(select(to_room, to_plate, has(flags, ON_PLATE)), 14 * max(capacity, LEAST_CAPACITY))
}

#[inline(always)]
pub(super) fn exchange_heat(k: &mut Strip) {
    let (heat, luck, water, plate) = (heat_now(k), lucks(k, 4), amount(k, WATER), own(k, PLATE));
    let conductance = cells!(|n| {
        let is_boiling = (water[n] > 0) & (heat[n] >= k.rules.boils_at - 256);
        contact(k, heat[n], k.capacity[n], k.flags[n], is_boiling)
    });
    let energy =
        cells!(|n| crossing(conductance[n], select(0, plate[n], has(k.flags[n], ON_PLATE)) - heat[n], luck[n]));
    let added = cells!(|n| select(0, max(energy[n], 0), has(k.flags[n], ON_PLATE)));
    let flame = cells!(|n| select(0, k.rules.flame_energy, k.flags[n] & (IN_FLAME | UNDER_LID) == IN_FLAME));
    gain(k, cells!(|n| added[n] + flame[n]));
    lose(k, cells!(|n| added[n] - energy[n]));
    stir(k, HEAT_AWAKE, conductance);
}

/// The whole of `settle` for bare paper that is far from any flame, which most awake cells are. It has no branches.
/// Its loss follows its heat at the step's start, as conduction does; together they take less than it has.
#[inline(always)]
pub(crate) fn settle_bare(k: &Ctx, x: i32, y: i32, before: Bare, arrived: i32) -> Bare {
    let capacity = max(before.capacity, LEAST_CAPACITY);
    let on_plate = has(before.flags, ON_PLATE);
    let conductance = contact(k, before.heat, capacity, before.flags, false);
    let energy = crossing(conductance, select(0, before.plate, on_plate) - before.heat, luck_at(k, x, y, 4));
    let mut after = before;
    after.energy += arrived + energy;
    after.heat = ratio(after.energy, capacity, 12);
    after.flags = without(before.flags, PASSING_FLAGS) | select(0, COVERED, has(before.flags, UNDER_LID | STRUCK));
    after.added = select(0, max(energy, 0), on_plate);
    after.left = after.added - energy;
    let stirred = (conductance > 0) | (after.energy != before.energy) | (after.flags != before.flags);
    let hottest = min(k.rules.catches_at, k.rules.ceiling - 256);
    let is_plain = (without(before.flags, FOIL | WALL | ON_PLATE | UNDER_LID | STRUCK | COVERED) == 0)
        & (after.heat < hottest)
        & (after.heat > -32000);
    after.woken = select(NONE, select(0, HEAT_AWAKE, stirred), is_plain);
    after
}

/// Melts some of a solid, or sets some of a liquid.
///
/// A latent heat is given at the melting point, so that is where the heat capacity must change too (Kirchhoff's law).
/// The cell's own temperature is that of a mixture not yet at rest; at that, ice in hot water would gain heat for free.
#[inline(always)]
pub(super) fn change_phase(k: &mut Strip, id: i32, into: i32, mass: Cells) {
    let (kind, melting_point) = (k.kinds[id], all(k.kinds[id].melts_at));
    let (before, after) = (heat_in(k, id, &mass, &melting_point), heat_in(k, into, &mass, &melting_point));
    let latent = cells!(|n| signed(scale(mass[n], kind.melting, 16), into == kind.melts_into));
    gain(k, cells!(|n| after[n] - before[n] + latent[n]));
    add(k, id, cells!(|n| -mass[n]));
    add(k, into, mass);
}

/// Heat past the melting point melts a solid, and heat short of it sets a liquid, until one or the other runs out.
#[inline(always)]
pub(super) fn melt_or_set(k: &mut Strip, id: i32) {
    let kind = k.kinds[id];
    let melts = kind.melts_into != NONE;
    let into = select(kind.freezes_into, kind.melts_into, melts);
    if into == NONE {
        return;
    }
    let (above, present) = (energy_above(k, kind.melts_at), *amount(k, id));
    only!(k, |n| signed(above[n], !melts) > 0, return);
    let most = ratios(&above, &all(kind.melting), 16);
    change_phase(k, id, into, cells!(|n| min(present[n], abs(most[n]))));
}
