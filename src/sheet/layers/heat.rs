//! Heat: conduction, the room, the hotplate, melting and setting.

use super::prelude::*;

/// Energy that crosses a conductance, in one step, for a difference in heat.
#[inline(always)]
pub(super) fn crossing(conductance: i32, difference: i32, chance: i32) -> i32 {
    portion(difference * 4096, conductance, chance)
}

/// Both cells work a face out alike, with the luck of the warmer one.
#[inline(always)]
pub(super) fn conduct(k: &mut Ctx, face: i32, other: i32) {
    let difference = at(k, other, HEAT) - at(k, k.site, HEAT);
    if abs(difference) <= k.rules.rest {
        return;
    }
    let conductance = min(at(k, other, CONDUCTANCE), at(k, k.site, CONDUCTANCE));
    let from_other = i32::from(difference > 0);
    let chance = luck_at(k, k.x + from_other * face_x(face), k.y + from_other * face_y(face), face ^ from_other);
    pend(k, ENERGY, crossing(conductance, difference, chance));
    k.woken |= select(0, HEAT_AWAKE, conductance > 0);
}

/// A hotplate's thermostat makes up for the room, so a cell has one or the other.
#[inline(always)]
pub(super) fn exchange_heat(k: &mut Ctx) {
    let heat = heat_now(k);
    let all_at_once = 14 * max(k.capacity, LEAST_CAPACITY);
    if has(k.flags, ON_PLATE) {
        let boiling = amount(k, WATER) > 0 && heat >= k.rules.boils_at - 256;
        let contact = min(select(k.rules.plate, k.rules.plate_boiling, boiling), all_at_once);
        let energy = crossing(contact, own(k, PLATE) - heat, luck(k, 4));
        gain(k, max(energy, 0));
        lose(k, max(-energy, 0));
    } else if abs(heat) > k.rules.rest {
        let conductance = min(k.rules.loss + scale(abs(heat), k.rules.loss_growth, 20), all_at_once);
        lose(k, crossing(conductance, heat, luck(k, 4)));
        k.woken |= select(0, HEAT_AWAKE, conductance > 0);
    }
    if has(k.flags, IN_FLAME) && !has(k.flags, UNDER_LID) {
        gain(k, k.rules.flame_energy);
    }
}

/// Heat past the melting point melts a solid, and heat short of it sets a liquid, until one or the other runs out.
pub(super) fn melt_or_set(k: &mut Ctx, id: i32) {
    let melts = k.kinds[id].melts_into != NONE;
    let into = select(k.kinds[id].freezes_into, k.kinds[id].melts_into, melts);
    if into == NONE {
        return;
    }
    let spare = signed(energy_above(k, k.kinds[id].melts_at), !melts);
    let mass = min(amount(k, id), ratio(spare, k.kinds[id].melting, 16));
    if mass > 0 {
        convert(k, id, into, mass);
        gain(k, signed(scale(mass, k.kinds[id].melting, 16), melts));
    }
}
