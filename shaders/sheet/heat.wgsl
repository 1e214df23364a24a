// Twin: src/sheet/layers/heat.rs, which has the reasons.

fn crossing(conductance: i32, difference: i32, chance: i32) -> i32 {
    return portion(difference * 4096, conductance, chance);
}

fn conduct(face: i32, other: i32) {
    let difference = at(other, HEAT) - at(here.site, HEAT);
    if abs(difference) <= rules[here.sheet].rest {
        return;
    }
    let conductance = min(at(other, CONDUCTANCE), at(here.site, CONDUCTANCE));
    let from_other = i32(difference > 0);
    let chance = luck_at(here.x + from_other * face_x(face), here.y + from_other * face_y(face), face ^ from_other);
    pend(ENERGY, crossing(conductance, difference, chance));
    here.woken |= select(0, HEAT_AWAKE, conductance > 0);
}

fn exchange_heat() {
    let heat = heat_now();
    let all_at_once = 14 * max(here.capacity, LEAST_CAPACITY);
    if has(here.flags, ON_PLATE) {
        let boiling = amount(WATER) > 0 && heat >= rules[here.sheet].boils_at - 256;
        let contact = min(select(rules[here.sheet].plate, rules[here.sheet].plate_boiling, boiling), all_at_once);
        let energy = crossing(contact, own(PLATE) - heat, luck(4));
        gain(max(energy, 0));
        lose(max(-energy, 0));
    } else if abs(heat) > rules[here.sheet].rest {
        let conductance = min(rules[here.sheet].loss + scale(abs(heat), rules[here.sheet].loss_growth, 20), all_at_once);
        lose(crossing(conductance, heat, luck(4)));
        here.woken |= select(0, HEAT_AWAKE, conductance > 0);
    }
    if has(here.flags, IN_FLAME) && !has(here.flags, UNDER_LID) {
        gain(rules[here.sheet].flame_energy);
    }
}

fn melt_or_set(id: i32) {
    let melts = kinds[here.kinds + id].melts_into != NONE;
    let into = select(kinds[here.kinds + id].freezes_into, kinds[here.kinds + id].melts_into, melts);
    if into == NONE {
        return;
    }
    let spare = signed(energy_above(kinds[here.kinds + id].melts_at), !melts);
    let mass = min(amount(id), ratio(spare, kinds[here.kinds + id].melting, 16));
    if mass > 0 {
        convert(id, into, mass);
        gain(signed(scale(mass, kinds[here.kinds + id].melting, 16), melts));
    }
}
