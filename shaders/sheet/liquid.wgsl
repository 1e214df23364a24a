// Twin: src/sheet/layers/liquid.rs, which has the reasons.

fn carry(giver: i32, phase: i32, share: i32, chance: i32) {
    let mask = at(giver, HOLDS + phase);
    let heat = at(giver, HEAT);
    var energy = 0;
    for (var mask_left = mask; mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * phase + firstTrailingBit(mask_left);
        let moved = signed(portion(at(giver, kinds[here.kinds + id].plane), share, chance), giver == here.site);
        pend(kinds[here.kinds + id].plane, moved);
        if phase != ION {
            energy += heat_in(id, moved, heat);
        }
    }
    pend(ENERGY, energy);
    pend_bits(HOLDS + phase, mask);
    here.woken |= HEAT_AWAKE | MATTER_AWAKE;
}

fn is_open(giver: i32, taker: i32) -> bool {
    return !has(at(giver, FLAGS), WALL) && !has(at(taker, FLAGS), WALL | FULL);
}

fn water_share(giver: i32, taker: i32) -> i32 {
    let water = at(giver, kinds[here.kinds + WATER].plane);
    var flow = scale(at(giver, POOL) - at(taker, POOL), rules[here.sheet].spreading, 28);
    if min(at(giver, WICK), at(taker, WICK)) != NONE {
        flow += scale(at(giver, WICK) - at(taker, WICK), rules[here.sheet].wicking, 28);
    }
    let common_water = min(water, at(taker, kinds[here.kinds + WATER].plane)) - rules[here.sheet].wet;
    let mixes = (at(giver, HOLDS + SOLUTE) | at(taker, HOLDS + SOLUTE)) > 1;
    let exchanged = select(0, scale(max(common_water, 0), rules[here.sheet].mixing, 28), mixes);
    return ratio(max(flow, 0) + exchanged, water, 28);
}

fn fat_share(giver: i32, taker: i32) -> i32 {
    let drop = at(giver, SLICK) - at(taker, SLICK);
    if drop <= 0 {
        return 0;
    }
    return ratio(scale(drop, rules[here.sheet].spreading, 28), at(giver, OILS), 28);
}

fn pour(face: i32, inward: i32) {
    let other = beside(face);
    if other == NONE {
        return;
    }
    let giver = select(here.site, other, inward == 1);
    let taker = select(other, here.site, inward == 1);
    if (at(giver, HOLDS + SOLUTE) & 1) + at(giver, SLICK) == 0 || !is_open(giver, taker) {
        return;
    }
    let solution = water_share(giver, taker);
    let fat = fat_share(giver, taker);
    let base = luck_at(here.x + inward * face_x(face), here.y + inward * face_y(face), 5);
    let chance = (base + (face ^ inward) * (WHOLE / 4)) & (WHOLE - 1);
    for (var phase = SOLUTE; phase < ALOFT; phase++) {
        let share = select(solution, fat, phase == FAT);
        if share > 0 && at(giver, HOLDS + phase) != 0 {
            carry(giver, phase, share, chance);
        }
    }
}

fn evaporate(mass: i32) {
    remove(WATER, mass);
    lose(scale(mass, rules[here.sheet].boiling, 16));
    give_off(STEAM, min(mass, 4096));
}

fn boil(most: i32) {
    let mass = min(amount(WATER), most);
    if mass > 0 {
        let spent = scale(mass, rules[here.sheet].boiling, 16);
        lose(spent + heat_in(WATER, mass, rules[here.sheet].boils_at));
        add(WATER, -mass);
        book(MASS_LEFT, mass);
        give_off(STEAM, min(mass, 4096));
        spatter(mass);
    }
}

fn flash() {
    let heat_before = own(HEAT);
    if own(OILS) <= 0 || heat_before < rules[here.sheet].spits_at {
        return;
    }
    let ice_id = kinds[here.kinds + WATER].freezes_into;
    let water = amount(WATER);
    let ice = amount(ice_id);
    if (water | ice) == 0 {
        return;
    }
    let wet = scale(water, kinds[here.kinds + WATER].capacity, 20)
        + scale(ice, kinds[here.kinds + ice_id].capacity, 20);
    let spare = scale(clamp(here.capacity - wet, 0, own(CAPACITY)), heat_before - rules[here.sheet].boils_at, 12);
    let cost = rules[here.sheet].flashing + select(0, kinds[here.kinds + ice_id].melting, ice > 0);
    let most = ratio(spare, cost, 16);
    change_phase(ice_id, WATER, clamp(most - water, 0, ice));
    boil(most);
}

fn dry() {
    if amount(WATER) == 0 || has(here.flags, UNDER_LID) || own(OILS) > rules[here.sheet].kept {
        return;
    }
    let below = min(heat_now() - rules[here.sheet].boils_at, 0);
    let at_rest = doubled(rules[here.sheet].steaming, scale(-rules[here.sheet].boils_at, rules[here.sheet].steaming_growth, 16));
    let warm = doubled(rules[here.sheet].steaming, scale(below, rules[here.sheet].steaming_growth, 16)) - at_rest;
    let steamed = part(warm, WHOLE / 256, 6);
    evaporate(min(steamed, amount(WATER)));
    let dried = part(rules[here.sheet].drying, WHOLE / 256, 7);
    remove(WATER, min(dried, amount(WATER)));
}
