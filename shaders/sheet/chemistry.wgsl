// Twin: src/sheet/layers/chemistry.rs, which has the reasons.

fn solution() -> i32 {
    var mass = 0;
    for (var mask_left = held(SOLUTE); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * SOLUTE + firstTrailingBit(mask_left);
        mass += amount(id);
    }
    return max(mass, 1024);
}

fn zoom_for(volume: i32) -> i32 {
    var largest = volume;
    for (var mask_left = held(ION); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * ION + firstTrailingBit(mask_left);
        largest = max(largest, abs(amount(id)));
    }
    return 25 - width(largest);
}

fn imbalance(ph: i32, volume: i32, zoom: i32) -> i32 {
    let protons = curves[here.curves + PROTONS_AT + ph] - curves[here.curves + PROTONS_AT + TOP_PH - ph];
    var charge = shifted(amount(CHARGE), zoom) + scale(shifted(volume, zoom), protons, 28);
    for (var mask_left = without(held(ION), 1); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * ION + firstTrailingBit(mask_left);
        charge -= scale(shifted(amount(id), zoom), curves[here.curves + kinds[here.kinds + id].curve_at + ph], 28);
    }
    return charge;
}

fn acidity() -> i32 {
    if held(ION) == 0 {
        return TOP_PH / 2;
    }
    let volume = solution();
    let zoom = zoom_for(volume);
    let last = own(PH);
    var low = -1;
    var high = TOP_PH + 1;
    var over = HUGE;
    var under = HUGE;
    var guess = last;
    while high - low > 1 {
        let charge = imbalance(guess, volume, zoom);
        let too_low = charge > 0;
        low = select(low, guess, too_low);
        over = select(over, charge, too_low);
        high = select(guess, high, too_low);
        under = select(-charge, under, too_low);
        guess = select((low + high) >> 1, last + signed(1, !too_low), guess == last);
    }
    return select(high, low, over < under);
}

fn dissolve(id: i32) {
    let into = kinds[here.kinds + id].dissolves_into;
    if into == NONE || has(here.flags, FULL) {
        return;
    }
    let acid = kinds[here.kinds + id].acid;
    var dissolved = amount(into);
    if acid != NONE {
        dissolved = ratio(amount(acid), kinds[here.kinds + id].ions, 16);
    }
    let room = scale(amount(WATER), kinds[here.kinds + id].solubility, 16) - dissolved;
    let mass = part(min(min(amount(id), room), 1 << 19), rules[here.sheet].dissolving, 64 + id);
    if mass > 0 {
        convert(id, into, mass);
        let ions = scale(mass, kinds[here.kinds + id].ions, 16);
        add(CHARGE, ions * kinds[here.kinds + id].charge);
        if acid != NONE {
            add(acid, ions);
        }
    }
}

fn count_gas(mass: i32) {
    put(GAS_MADE, min(own(GAS_MADE) + mass, HUGE));
}

fn fizz() {
    for (var mask_left = held(ION); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * ION + firstTrailingBit(mask_left);
        if kinds[here.kinds + id].gas_limit == 0 || amount(WATER) == 0 {
            continue;
        }
        let freed = WHOLE - curves[here.curves + kinds[here.kinds + id].curve_at + min(acidity() + 1, TOP_PH)];
        let excess = scale(amount(id), freed, 28) - scale(solution(), kinds[here.kinds + id].gas_limit, 16);
        let gas = part(ratio(excess, kinds[here.kinds + id].ions, 16), rules[here.sheet].escape, 8);
        add(id, -min(scale(gas, kinds[here.kinds + id].ions, 16), amount(id)));
        remove(MINERALS, min(gas, amount(MINERALS)));
        count_gas(gas);
    }
}

fn fume() {
    for (var mask_left = held(ION); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * ION + firstTrailingBit(mask_left);
        if kinds[here.kinds + id].fumes_limit == 0 || amount(WATER) <= rules[here.sheet].wet || amount(id) == 0 {
            continue;
        }
        let freed = WHOLE - curves[here.curves + kinds[here.kinds + id].curve_at + acidity()];
        let volume = solution();
        let is_strong = scale(amount(id), freed, 28) > scale(volume, kinds[here.kinds + id].fumes_limit, 16);
        let zoom = zoom_for(volume);
        let charge = imbalance(kinds[here.kinds + id].fumes_ph, volume, zoom);
        let stray = shifted(STRAY_IONS, width(amount(CHARGE)) / 2 + zoom);
        if is_strong || charge < -stray {
            announce(FUMES);
            here.woken |= HEAT_AWAKE;
        }
    }
}

fn cook(id: i32, heat: i32) {
    if kinds[here.kinds + id].turns_into == NONE || heat < kinds[here.kinds + id].turns_at - rules[here.sheet].rest {
        return;
    }
    let by_heat = scale(heat - kinds[here.kinds + id].turns_at, kinds[here.kinds + id].turning_growth, 16);
    let by_alkali = scale(max(own(PH) - kinds[here.kinds + id].own_ph, 0), rules[here.sheet].alkaline_growth, 8);
    let share = min(doubled(kinds[here.kinds + id].turning, by_heat + by_alkali), rules[here.sheet].most_turning);
    let mass = part(amount(id), share, 320 + id);
    convert(id, kinds[here.kinds + id].turns_into, mass);
}

fn ferment(heat: i32) {
    if amount(WATER) <= rules[here.sheet].wet {
        return;
    }
    let vigour = curves[here.curves + VIGOUR_AT + clamp((heat + rules[here.sheet].room + 128) >> 8, 0, 127)];
    var appetite = 0;
    var food = NONE;
    for (var mask_left = held(SOLUTE); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * SOLUTE + firstTrailingBit(mask_left);
        appetite += scale(amount(id), kinds[here.kinds + id].fermenting, 24);
        food = select(food, id, has(kinds[here.kinds + id].tags, IS_SUGAR) && amount(id) > 0);
    }
    if food != NONE && appetite > 0 {
        let wanted = part(appetite, vigour / 16, 9);
        let eaten = min(wanted, amount(food));
        remove(food, eaten);
        count_gas(portion(eaten, rules[here.sheet].gas_share, luck(10)));
    }
}
