// Twin: src/sheet/layers/frying.rs, which has the reasons.

fn smoke() {
    for (var mask_left = held(FAT); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * FAT + firstTrailingBit(mask_left);
        let above = heat_now() - kinds[here.kinds + id].smokes_at;
        if above < -rules[here.sheet].rest || amount(id) == 0 {
            continue;
        }
        let rate = doubled(rules[here.sheet].smoking, scale(above, rules[here.sheet].smoking_growth, 16));
        let vapour = part(min(rate, rules[here.sheet].pool_burning), WHOLE / 256, 26);
        let mass = min(vapour, amount(id));
        remove(id, mass);
        give_off(SMOKE, min(scale(mass, rules[here.sheet].smoke_thickness, 8), 4096));
    }
}

fn scattered(near: i32, far: i32, process: i32) -> vec2i {
    let angle = luck(process) >> 12;
    let reach = near + scale(far - near, luck(process + 1), 28);
    let x = here.x + ((sine(angle + TURN / 4, reach) + 8) >> 4);
    let y = here.y + ((sine(angle, reach) + 8) >> 4);
    return vec2i(x, y);
}

fn spatter(steam: i32) {
    let in_flame = has(here.flags, OPEN_FLAME | BY_OPEN_FLAME);
    let is_hot = in_flame || own(HEAT) >= rules[here.sheet].spits_at;
    if held(FAT) == 0 || !is_hot || has(here.flags, UNDER_LID | COVERED) {
        return;
    }
    let heat = max(heat_now(), rules[here.sheet].boils_at);
    let place = scattered(rules[here.sheet].spatter_near, rules[here.sheet].spatter_far, 17);
    for (var mask_left = held(FAT); mask_left != 0; mask_left &= mask_left - 1) {
        let id = 32 * FAT + firstTrailingBit(mask_left);
        let mist_id = kinds[here.kinds + id].flies_as;
        let is_alight = in_flame && mist_id != NONE;
        if portion(steam, rules[here.sheet].spatter, luck(16)) != 0 {
            throw_to(place, id, min(amount(id) / 2, 1 << 17), heat, is_alight);
            announce(SPATTER);
        }
        if is_alight {
            let mass = min(scale(steam, rules[here.sheet].misting, 8), min(amount(id) / 2, 1 << 20));
            lose(heat_in(id, mass, heat));
            add(id, -mass);
            add(mist_id, mass);
            announce(SPATTER);
        }
    }
}

fn billow(id: i32) {
    let mist = amount(id);
    if mist >= 2 * rules[here.sheet].thinnest_mist {
        let far = rules[here.sheet].billow * (width(mist) - width(rules[here.sheet].thinnest_mist));
        throw_to(scattered(0, far, 27), id, min(mist / 2, 1 << 20), 0, true);
    }
}
