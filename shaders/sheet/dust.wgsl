// Twin: src/sheet/layers/dust.rs, which has the reasons.

fn slide(face: i32, other: i32) {
    let inward = i32(at(other, PILE) > at(here.site, PILE));
    let giver = select(here.site, other, inward == 1);
    let pile = at(giver, PILE);
    let taker = select(other, here.site, inward == 1);
    let allowed = scale(at(giver, REPOSE), select(4096, 5793, face > 3), 12);
    let fall = pile - at(taker, PILE);
    let corner = at(site_at(here.x + face_x(face), here.y), FLAGS) | at(site_at(here.x, here.y + face_y(face)), FLAGS);
    if fall > allowed && is_open(giver, taker) && !has(corner, WALL) {
        let base = luck_at(here.x + inward * face_x(face), here.y + inward * face_y(face), 11);
        let chance = (base + (face ^ inward) * (WHOLE / 8)) & (WHOLE - 1);
        let moved = min((fall - 3 * allowed / 4) / 7, pile / 9);
        carry(giver, POWDER, ratio(moved, pile, 28), chance);
    }
}

fn wind_here(axis: i32) -> i32 {
    return select(peek(air_here() + air_side_of(here.now) + axis), 0, has(here.flags, UNDER_LID));
}

fn lift(id: i32) {
    if kinds[here.kinds + id].flies_as == NONE || amount(WATER) + own(OILS) > rules[here.sheet].wet {
        return;
    }
    let along_x = abs(wind_here(WIND_X));
    let along_y = abs(wind_here(WIND_Y));
    let speed = (123 * max(along_x, along_y) + 51 * min(along_x, along_y)) >> 7;
    let lifted = part(scale(speed - kinds[here.kinds + id].lifts_at, rules[here.sheet].lifting, 8), WHOLE / 256, 576 + id);
    if lifted > 0 {
        convert(id, kinds[here.kinds + id].flies_as, min(lifted, amount(id)));
    }
}

fn drift(id: i32) {
    let is_alight = is_mist(id) && has(here.flags, OPEN_FLAME);
    if is_alight {
        billow(id);
    }
    let landed = part(amount(id), select(rules[here.sheet].falling, 0, has(here.flags, FULL) || is_alight), 832 + id);
    add(id, -landed);
    add(kinds[here.kinds + id].lands_as, landed);
    let mass = amount(id);
    let wind_x = wind_here(WIND_X);
    let wind_y = wind_here(WIND_Y);
    if mass == 0 || (wind_x == 0 && wind_y == 0) {
        return;
    }
    here.woken |= HEAT_AWAKE;
    let eddy = (abs(wind_x) + abs(wind_y)) / 2;
    let x = here.x + portion(wind_x + scale(eddy, luck(12) - WHOLE / 2, 28), rules[here.sheet].drift, luck(13));
    let y = here.y + portion(wind_y + scale(eddy, luck(14) - WHOLE / 2, 28), rules[here.sheet].drift, luck(15));
    throw_to(vec2i(x, y), id, min(mass, 1 << 20), 0, is_alight);
}
