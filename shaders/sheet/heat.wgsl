// Twin: src/sheet/layers/heat.rs, which has the reasons.

fn crossing(conductance: i32, difference: i32, chance: i32) -> i32 {
    return portion(difference * 4096, conductance, chance);
}

fn is_conducting(difference: i32, conductance: i32) -> bool {
    return (abs(difference) > rules[here.sheet].rest) & (conductance > 0);
}

fn conducted(x: i32, y: i32, face: i32, difference: i32, conductance: i32) -> i32 {
    let from_other = i32(difference > 0);
    let chance = luck_at(x + from_other * face_x(face), y + from_other * face_y(face), face ^ from_other);
    return select(0, crossing(conductance, difference, chance), is_conducting(difference, conductance));
}

fn contact(heat: i32, capacity: i32, flags: i32, is_boiling: bool) -> i32 {
    let to_room = select(0, rules[here.sheet].loss + scale(abs(heat), rules[here.sheet].loss_growth, 20), abs(heat) > rules[here.sheet].rest);
    let to_plate = select(rules[here.sheet].plate, rules[here.sheet].plate_boiling, is_boiling);
    return min(select(to_room, to_plate, has(flags, ON_PLATE)), 14 * max(capacity, LEAST_CAPACITY));
}

fn exchange_heat() {
    let heat = heat_now();
    let on_plate = has(here.flags, ON_PLATE);
    let conductance = contact(heat, here.capacity, here.flags, amount(WATER) > 0 && heat >= rules[here.sheet].boils_at - 256);
    let energy = crossing(conductance, select(0, own(PLATE), on_plate) - heat, luck(4));
    let added = select(0, max(energy, 0), on_plate);
    gain(added);
    lose(added - energy);
    here.woken |= select(0, HEAT_AWAKE, conductance > 0);
    if has(here.flags, IN_FLAME) && !has(here.flags, UNDER_LID) {
        gain(rules[here.sheet].flame_energy);
    }
}

fn settle_bare(x: i32, y: i32, before: Bare, arrived: i32) -> Bare {
    let capacity = max(before.capacity, LEAST_CAPACITY);
    let on_plate = has(before.flags, ON_PLATE);
    let conductance = contact(before.heat, capacity, before.flags, false);
    let energy = crossing(conductance, select(0, before.plate, on_plate) - before.heat, luck_at(x, y, 4));
    var after = before;
    after.energy += arrived + energy;
    after.heat = ratio(after.energy, capacity, 12);
    after.flags = without(before.flags, PASSING_FLAGS) | select(0, COVERED, has(before.flags, UNDER_LID | STRUCK));
    after.added = select(0, max(energy, 0), on_plate);
    after.left = after.added - energy;
    let stirred = (conductance > 0) | (after.energy != before.energy) | (after.flags != before.flags);
    let hottest = min(rules[here.sheet].catches_at, rules[here.sheet].ceiling - 256);
    let is_plain = (without(before.flags, FOIL | WALL | ON_PLATE | UNDER_LID | STRUCK | COVERED) == 0)
        & (after.heat < hottest)
        & (after.heat > -32000);
    after.woken = select(NONE, select(0, HEAT_AWAKE, stirred), is_plain);
    return after;
}

fn change_phase(id: i32, into: i32, mass: i32) {
    let melting_point = kinds[here.kinds + id].melts_at;
    let latent = signed(scale(mass, kinds[here.kinds + id].melting, 16), into == kinds[here.kinds + id].melts_into);
    gain(heat_in(into, mass, melting_point) - heat_in(id, mass, melting_point) + latent);
    add(id, -mass);
    add(into, mass);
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
        change_phase(id, into, mass);
    }
}
