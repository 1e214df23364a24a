// Twin: src/sheet/layers/fire.rs, which has the reasons.

fn watch_flames(around: i32) {
    if !has(around, FLAMES) {
        return;
    }
    var across = 0;
    var down = 0;
    for (var face = 0; face < 4; face++) {
        let other = beside(face);
        if other != NONE && has(at(other, FLAGS), PAPER_ALIGHT) {
            let gone = min(at(other, FRONT) + 3 * rules[here.sheet].front / 2, 65536) >> 4;
            across = select(across, max(across, gone), face < 2);
            down = select(max(down, gone), down, face < 2);
        }
    }
    let arrives = select(0, FRONT_ARRIVES, across * across + down * down >= 4096 * 4096);
    pend_bits(FLAGS, BY_ANY_FLAME | arrives | select(0, BY_OPEN_FLAME, has(around, OPEN_FLAME)));
}

fn has_air() -> bool {
    var blanket = 0;
    for (var mask_left = held(POWDER); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * POWDER + firstTrailingBit(mask_left);
        blanket += min(scale(amount(id), kinds[here.kinds + id].smothers, 16), 4096);
    }
    return blanket < 4096 && !has(here.flags, UNDER_LID);
}

fn consume(id: i32, mass: i32, hottest: i32) {
    let released = scale(mass, kinds[here.kinds + id].burning, 16);
    remove(id, mass);
    let kept = clamp(-energy_above(hottest), 0, scale(released, rules[here.sheet].heat_kept, 28));
    gain(released);
    lose(released - kept);
    give_off(SMOKE, min(mass, 4096));
}

fn burn_paper(flame: bool) -> bool {
    let paper = amount(PAPER);
    let hot = heat_now() >= rules[here.sheet].catches_at;
    let lit = flame || hot || has(here.flags, PAPER_ALIGHT | FRONT_ARRIVES);
    let covered = has(here.flags, FOIL) || (own(DEPTH) > rules[here.sheet].buried && !hot);
    if !lit || covered || paper == 0 || amount(WATER) > rules[here.sheet].wet {
        return false;
    }
    put(FRONT, select(0, min(own(FRONT) + rules[here.sheet].front, 65536), has(here.flags, PAPER_ALIGHT)));
    let mass = min(portion(rules[here.sheet].paper_burning, WHOLE / 256, luck(19)), paper);
    let ash = portion(mass, rules[here.sheet].ash_share, luck(20));
    let alkali = min(portion(mass, rules[here.sheet].alkali_share, luck(21)), mass - ash);
    convert(PAPER, rules[here.sheet].ash, ash);
    convert(PAPER, rules[here.sheet].alkali, alkali);
    consume(PAPER, mass - ash - alkali, rules[here.sheet].ember);
    return true;
}

fn burn_pools(flame: bool) -> bool {
    var burns = false;
    for (var mask_left = held(FAT); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * FAT + firstTrailingBit(mask_left);
        let heat = heat_now();
        let is_lit = heat >= kinds[here.kinds + id].catches_at || (flame && heat >= kinds[here.kinds + id].lights_at);
        if !is_lit || kinds[here.kinds + id].burning == 0 || amount(id) == 0 {
            continue;
        }
        let mass = min(portion(rules[here.sheet].pool_burning, WHOLE / 256, luck(22)), amount(id));
        consume(id, mass, kinds[here.kinds + id].lights_at + rules[here.sheet].pool_above);
        burns = true;
    }
    return burns;
}

fn burn_aloft(flame: bool) -> bool {
    var burns = false;
    for (var mask_left = held(ALOFT); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * ALOFT + firstTrailingBit(mask_left);
        let fuel = amount(id);
        let is_lit = heat_now() >= kinds[here.kinds + id].catches_at || flame;
        if !is_lit || kinds[here.kinds + id].burning == 0 || fuel == 0 {
            continue;
        }
        let lingers = is_mist(id) && fuel >= rules[here.sheet].thinnest_mist;
        let most = select(fuel, portion(fuel, rules[here.sheet].mist_burning, luck(23)), lingers);
        let mass = min(most, 1 << 18);
        consume(id, mass, rules[here.sheet].ember);
        if lingers || mass >= rules[here.sheet].flare {
            burns = true;
            announce(FLARE);
        }
    }
    return burns;
}

fn burn() {
    let any_flame = has(here.flags, PAPER_ALIGHT | OPEN_FLAME | IN_FLAME | BY_ANY_FLAME);
    var flames = 0;
    if (any_flame || held(FAT) != 0 || heat_now() >= rules[here.sheet].catches_at) && has_air() {
        let pools = burn_pools(any_flame);
        let aloft = burn_aloft(any_flame);
        if !pools {
            smoke();
        }
        flames = select(0, OPEN_FLAME, pools || aloft);
        flames |= select(0, PAPER_ALIGHT, burn_paper(has(here.flags, OPEN_FLAME | IN_FLAME | BY_OPEN_FLAME)));
    }
    here.flags = without(here.flags, PAPER_ALIGHT | OPEN_FLAME) | flames;
    if flames != 0 {
        here.woken |= HEAT_AWAKE;
        put(FIRST_FLAME, select(own(FIRST_FLAME), here.now + 1, own(FIRST_FLAME) == 0));
    }
}
