// Twin: src/sheet/layers/step.rs, which has the reasons.

fn schedule() -> i32 {
    var layers = grid.sleepless | peek(grid.wake_at + 2 * here.tile + (here.now & 1));
    for (var face = 0; face < 8; face++) {
        let x = here.x + SIDE * face_x(face);
        let y = here.y + SIDE * face_y(face);
        if is_inside(x, y) {
            layers |= without(peek(grid.wake_at + 2 * tile_at(x, y) + (here.now & 1)), SCENT_AWAKE);
        }
    }
    poke(grid.wake_at + 2 * here.tile + ((here.now + 1) & 1), 0);
    return layers;
}

fn load_of(layers: i32) -> i32 {
    return select(1, MATTER_LOAD, has(layers, MATTER_AWAKE));
}

fn receive() {
    let inbox = inbox_at(here.x, here.y);
    let news = peek(inbox + INBOX_NEWS * PLANE_WORDS);
    if news == 0 {
        return;
    }
    pend_bits(FLAGS, select(0, IN_FLAME, has(news, ALIGHT)));
    pend(ENERGY, peek(inbox + INBOX_ENERGY * PLANE_WORDS));
    for (var word = INBOX_MASSES; word < grid.inbox_words - 2; word++) {
        pend(grid.flying_plane + word - INBOX_MASSES, peek(inbox + word * PLANE_WORDS));
    }
    pend_bits(HOLDS + FAT, peek(inbox + (grid.inbox_words - 2) * PLANE_WORDS));
    pend_bits(HOLDS + ALOFT, peek(inbox + (grid.inbox_words - 1) * PLANE_WORDS));
    poke(inbox + INBOX_NEWS * PLANE_WORDS, 0);
    poke(inbox + INBOX_ENERGY * PLANE_WORDS, 0);
    for (var word = INBOX_MASSES; word < grid.inbox_words; word++) {
        poke(inbox + word * PLANE_WORDS, 0);
    }
}

fn flow_matter() {
    for (var way = 0; way < 8; way++) {
        pour(way >> 1, way & 1);
    }
    for (var face = 0; face < 8; face++) {
        let other = beside(face);
        if other != NONE && at(other, PILE) != at(here.site, PILE) {
            slide(face, other);
        }
    }
    receive();
}

fn react() {
    flash();
    for (var mask_left = held(SOLID); mask_left != 0; mask_left &= mask_left - 1) {
        melt_or_set(32 * SOLID + firstTrailingBit(mask_left));
    }
    boil(ratio(energy_above(rules[here.sheet].boils_at), rules[here.sheet].boiling, 16));
    let heat = heat_now();
    for (var phase = 0; phase < SHEET; phase++) {
        for (var mask_left = select(held(phase), 0, phase == ION); mask_left != 0; mask_left &= mask_left - 1) {
            let id = 32 * phase + firstTrailingBit(mask_left);
            if phase != SOLID {
                melt_or_set(id);
            }
            cook(id, heat);
            if phase == POWDER {
                dissolve(id);
                lift(id);
            }
        }
    }
    dry();
    fizz();
    fume();
    ferment(heat);
}

fn settle(layers: i32) {
    open_cell();
    here.energy += collect(ENERGY);
    here.flags |= collect(FLAGS);
    var anything = peek(inbox_at(here.x, here.y) + INBOX_CLAIM * PLANE_WORDS);
    for (var phase = 0; phase < SHEET; phase++) {
        if has(layers, MATTER_AWAKE) {
            for (var mask_left = collect(HOLDS + phase); mask_left != 0; mask_left &= mask_left - 1) {
                let id = 32 * phase + firstTrailingBit(mask_left);
                let change = collect(kinds[here.kinds + id].plane);
                add(id, change);
            }
        }
        anything |= held(phase);
    }
    exchange_heat();
    if anything != 0 {
        grant_crumb();
        react();
    }
    burn();
    for (var mask_left = held(ALOFT); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * ALOFT + firstTrailingBit(mask_left);
        drift(id);
    }
    here.flags = without(here.flags, PASSING_FLAGS) | select(0, COVERED, has(here.flags, UNDER_LID | STRUCK));
    take_stock();
    put(PEAK, max(own(PEAK), own(HEAT)));
    if (held(POWDER) | held(ALOFT)) != 0 {
        post_bits(grid.dusty_at + here.tile, 1);
    }
}
