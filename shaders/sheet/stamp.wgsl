// Twin: src/sheet/layers/stamp.rs, which has the reasons.

fn pour_on(first_turn: i32, rank: i32) {
    let heat = words[STAMP_VALUES];
    let bulk = words[STAMP_VALUES + 1];
    let room = select(FULL_DEPTH - own(DEPTH), 0, has(here.flags, FULL));
    let fits = select(WHOLE, min(ratio(room, bulk, 28), WHOLE), bulk > room);
    if bulk > room {
        announce(OVERFLOW);
    }
    let count = words[STAMP_CELLS];
    let stride = words[STAMP_VALUES + 2];
    let own_turn = first_turn + i32(u32(rank) * u32(stride) % u32(count));
    for (var number = 0; number < words[STAMP_DOSES]; number++) {
        let dose = STAMP_WORDS + number * DOSE_WORDS;
        let id = words[dose];
        let turn = (own_turn + words[dose + 3]) % count;
        let mass = scale(words[dose + 1] + i32(turn < words[dose + 2]), fits, 28);
        add(id, mass);
        book(MASS_ADDED, select(mass, 0, (id >> 5) == ION));
        gain(heat_in(id, mass, heat));
    }
    flash();
}

fn wipe() {
    for (var phase = 0; phase < SHEET; phase++) {
        for (var mask_left = held(phase); mask_left != 0; mask_left &= mask_left - 1) {
            let id = 32 * phase + firstTrailingBit(mask_left);
            remove(id, amount(id));
        }
    }
    poke(scent_at(here.x, here.y), 0);
}

fn take() {
    let pouch = grid.slots_at + words[STAMP_VALUES] * SLOT_WORDS + SENSED_POUCH + POUCH_WORDS;
    let most = words[STAMP_VALUES + 1];
    let eats = words[STAMP_VALUES + 2];
    if has(own(TAGS), words[STAMP_VALUES + 3]) {
        return;
    }
    let soaked = select(0, min(ratio(most, amount(WATER), 28), WHOLE / 2), has(own(TAGS), IS_DRINK));
    var appetite = most;
    for (var phase = 0; phase < select(SHEET, FAT, eats == 0); phase++) {
        for (var mask_left = held(phase); mask_left != 0; mask_left &= mask_left - 1) {
            let id = 32 * phase + firstTrailingBit(mask_left);
            let bitten = select(0, min(amount(id), appetite), has(kinds[here.kinds + id].tags, eats));
            let mass = select(bitten, min(scale(amount(id), soaked, 28), 16 * most), eats == 0);
            appetite -= bitten;
            post(pouch + select(POUCH_EATEN, id, eats == 0), mass);
            remove(id, mass);
        }
    }
}

fn keep_temperature() {
    var capacity = 0;
    for (var phase = 0; phase < PHASES; phase++) {
        for (var mask_left = held(phase); mask_left != 0; mask_left &= mask_left - 1) {
            let id = 32 * phase + firstTrailingBit(mask_left);
            capacity += scale(amount(id), kinds[here.kinds + id].capacity, 20);
        }
    }
    if capacity != here.capacity {
        gain(scale(max(capacity, LEAST_CAPACITY), own(HEAT), 12) - here.energy);
    }
}

fn stamp(start: i32) {
    let row = words[start + 2 + (here.local >> 4)];
    let column = bit(here.local & 15);
    if !has(row, column) {
        return;
    }
    let tool = words[STAMP_TOOL];
    if tool == TOOL_FAN {
        poke(air_here() + air_side_of(here.now) + WIND_X, words[STAMP_VALUES]);
        poke(air_here() + air_side_of(here.now) + WIND_Y, words[STAMP_VALUES + 1]);
        wake_air(here.now);
        return;
    }
    if tool == TOOL_SCENT {
        post_most(scent_at(here.x, here.y), words[STAMP_VALUES]);
        here.woken |= SCENT_AWAKE;
        return;
    }
    open_cell();
    if tool == TOOL_ADD {
        pour_on(words[start + 1], (row >> 16) + ones(row & (column - 1)));
    } else if tool == TOOL_WIPE {
        wipe();
    } else if tool == TOOL_TAKE {
        take();
    } else if tool == TOOL_KEEP_TEMPERATURE {
        keep_temperature();
    } else {
        let flag = words[STAMP_VALUES];
        if flag == WALL && !has(here.flags, WALL) {
            put(WALL_BUILT, here.now);
        }
        here.flags |= flag;
        put(PLATE, select(own(PLATE), words[STAMP_VALUES + 1], flag == ON_PLATE));
        here.woken |= HEAT_AWAKE | select(0, MATTER_AWAKE, has(flag, FOIL | WALL));
        if flag != FOIL {
            put(FLAGS, here.flags);
            return;
        }
    }
    take_stock();
}
