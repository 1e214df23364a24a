//! What a larger animal senses of the layers: the spot under it, and sixteen rays.

use super::prelude::*;

/// Where no animal stays.
pub(super) fn is_trouble(k: &Ctx, site: i32) -> bool {
    has(at(k, site, FLAGS), WALL | COVERED | PAPER_ALIGHT | OPEN_FLAME) || at(k, site, HEAT) > k.rules.too_hot
}

fn is_shunned(k: &Ctx, request: i32, site: i32) -> bool {
    let flooded = k.words[request + 7] == 0 && at(k, site, POOL) + at(k, site, SLICK) > 0;
    flooded || is_trouble(k, site) || has(at(k, site, TAGS), k.words[request + 6])
}

fn air_over(k: &Ctx, x: i32, y: i32, what: i32) -> i32 {
    let across = clamp(x, 0, k.grid.width - 1) / k.grid.air_side;
    let down = clamp(y, 0, k.grid.height - 1) / k.grid.air_side;
    peek(k, air_at(k, across, down) + air_side_of(k.now) + what)
}

/// One ray of the request whose words start at `request`. Each ray also hands over its share of the pouch.
pub(crate) fn sense(k: &Ctx, request: i32, ray: i32) {
    let slot = k.grid.slots_at + k.words[request + 8] * SLOT_WORDS;
    let x = k.words[request + 1];
    let y = k.words[request + 2];
    let angle = k.words[request + 3] + ray * (TURN / RAYS);
    let sight = k.words[request + 4];
    let mut clear = sight;
    let mut free_spot = NONE;
    let mut wanted = NONE;
    let mut tags = 0;
    // Half a cell at a time, so that no wall is missed.
    for halves in 0..2 * sight {
        let far = halves * (FINE / 2);
        let site = site_at(k, (x + sine(k, angle + TURN / 4, far)) >> 12, (y + sine(k, angle, far)) >> 12);
        if site == NONE {
            clear = min(clear, halves / 2);
            break;
        }
        if wanted == NONE && clear == sight && has(at(k, site, TAGS), k.words[request + 5]) {
            wanted = halves / 2;
            tags = at(k, site, TAGS);
        }
        let shunned = is_shunned(k, request, site);
        clear = select(clear, min(clear, halves / 2), shunned);
        free_spot = select(free_spot, (halves + 1) / 2, free_spot == NONE && !shunned);
        if free_spot != NONE && clear < sight {
            break;
        }
    }
    let reply = slot + SENSED_RAYS + ray * RAY_WORDS;
    let out = 2 * k.grid.air_side * FINE;
    poke(k, reply, clear);
    poke(k, reply + 1, free_spot);
    poke(k, reply + 2, wanted);
    poke(k, reply + 3, tags);
    poke(k, reply + 4, air_over(k, (x + sine(k, angle + TURN / 4, out)) >> 12, (y + sine(k, angle, out)) >> 12, ODOUR));
    for word in slot + SENSED_POUCH + 5 * ray..slot + SENSED_POUCH + 5 * ray + 5 {
        poke(k, word, peek(k, word + POUCH_WORDS));
        poke(k, word + POUCH_WORDS, 0);
    }
    if ray == 0 {
        let under = site_at(k, x >> 12, y >> 12);
        poke(k, slot + SENSED_TROUBLE, i32::from(is_shunned(k, request, under)));
        poke(k, slot + SENSED_POOL, at(k, under, TAGS) & IS_DRINK);
        poke(k, slot + SENSED_ODOUR, air_over(k, x >> 12, y >> 12, ODOUR));
        poke(k, slot + SENSED_WIND, air_over(k, x >> 12, y >> 12, WIND_X));
        poke(k, slot + SENSED_WIND + 1, air_over(k, x >> 12, y >> 12, WIND_Y));
    }
}
