//! What a larger animal senses of the layers: the spot under it, and sixteen rays. `request` is
//! where its request starts in the message. Places are in subcells.

use super::air::{place_above, read_air};
use super::numerics::{cosine, direction_of, sine};
use super::prelude::*;

layer! {
    params SenseParams(units) {
        /// For all animals. The room itself is never too hot.
        too_hot = units.temperature("animal.too_hot_c").max(5 * ONE_KELVIN);
    }
    streams {}
}

/// Where no animal stays.
#[inline(always)]
pub(super) fn is_trouble(sheet: &SheetData, site: Site, flags: i32) -> bool {
    let params = sheet.params;
    let barring = WALL | COVERED | PAPER_ALIGHT | OPEN_FLAME;
    return has(flags, barring) || load_at(sheet, site, TEMPERATURE) > params.senses.too_hot;
}

/// Where this one does not.
fn is_shunned(sheet: &SheetData, request: i32, site: Site) -> bool {
    let params = sheet.params;
    let pools = load_at(sheet, site, WATER_POOL) + load_at(sheet, site, FAT_POOL);
    let is_flooded = pools > params.pools.pinning_depth / 2;
    let wades = message(sheet, request + REQUEST_WADES) != 0;
    let avoided_tags = message(sheet, request + REQUEST_AVOIDS);
    let is_avoided = has(load_at(sheet, site, TAGS), avoided_tags);
    let flags = load_at(sheet, site, FLAGS);
    return (is_flooded && !wades) || is_avoided || is_trouble(sheet, site, flags);
}

/// The air over a place, or over the nearest one on the sheet.
fn air_near(sheet: &SheetData, x: i32, y: i32, plane: AirPlane) -> i32 {
    let column = clamp(x >> 12, 0, sheet.grid.width - 1);
    let row = clamp(y >> 12, 0, sheet.grid.height - 1);
    return read_air(sheet, plane, place_above(sheet, column, row));
}

/// Marches along a ray, half a cell at a time so that no wall is missed.
fn cast_ray(sheet: &SheetData, request: i32, direction: i32, reply: i32) {
    let x = message(sheet, request + REQUEST_X);
    let y = message(sheet, request + REQUEST_Y);
    let sight = message(sheet, request + REQUEST_SIGHT);
    let wants = message(sheet, request + REQUEST_WANTS);
    let mut clear = sight;
    let mut free_spot = NONE;
    let mut wanted = NONE;
    let mut wanted_tags = 0;
    let mut halves = 0;
    let mut is_looking = true;
    while is_looking && halves < 2 * sight {
        let far = halves * (SUBCELLS / 2);
        let column = (x + cosine(direction, far)) >> 12;
        let row = (y + sine(direction, far)) >> 12;
        let site = site_at(sheet, column, row);
        if is_on_sheet(sheet, site) {
            if wanted == NONE && clear == sight && has(load_at(sheet, site, TAGS), wants) {
                wanted = halves / 2;
                wanted_tags = load_at(sheet, site, TAGS);
            }
            let shunned = is_shunned(sheet, request, site);
            clear = select(clear, min(clear, halves / 2), shunned);
            free_spot = select(free_spot, (halves + 1) / 2, free_spot == NONE && !shunned);
            is_looking = free_spot == NONE || clear == sight;
        } else {
            clear = min(clear, halves / 2);
            is_looking = false;
        }
        halves += 1;
    }
    let sniff = 2 * sheet.grid.air_side * SUBCELLS;
    let sniff_x = x + cosine(direction, sniff);
    let sniff_y = y + sine(direction, sniff);
    let odour = air_near(sheet, sniff_x, sniff_y, ODOUR);
    write_counter(sheet, reply + RAY_CLEAR, clear);
    write_counter(sheet, reply + RAY_FREE_SPOT, free_spot);
    write_counter(sheet, reply + RAY_WANTED, wanted);
    write_counter(sheet, reply + RAY_WANTED_TAGS, wanted_tags);
    write_counter(sheet, reply + RAY_ODOUR, odour);
}

fn sense_underfoot(sheet: &SheetData, request: i32, slot: i32) {
    let x = message(sheet, request + REQUEST_X);
    let y = message(sheet, request + REQUEST_Y);
    let site = site_at(sheet, x >> 12, y >> 12);
    let is_in_trouble = is_shunned(sheet, request, site);
    write_counter(sheet, slot + SENSED_TROUBLE, i32::from(is_in_trouble));
    let drink = load_at(sheet, site, TAGS) & IS_DRINK;
    write_counter(sheet, slot + SENSED_POOL, drink);
    write_counter(sheet, slot + SENSED_ODOUR, air_near(sheet, x, y, ODOUR));
    write_counter(sheet, slot + SENSED_WIND_X, air_near(sheet, x, y, WIND_X));
    write_counter(sheet, slot + SENSED_WIND_Y, air_near(sheet, x, y, WIND_Y));
}

/// One ray's part of the reply. Each ray also hands over its share of the pouch.
pub(crate) fn sense(sheet: &SheetData, request: i32, ray: i32) {
    let slot = record_address(sheet, SLOT_REGION, message(sheet, request + REQUEST_SLOT));
    let angle = message(sheet, request + REQUEST_FIRST_ANGLE) + ray * (FULL_TURN / RAYS);
    let reply = slot + SENSED_RAYS + ray * RAY_WORDS;
    cast_ray(sheet, request, direction_of(sheet, angle), reply);
    for place in 0..POUCH_WORDS_PER_RAY {
        let word = slot + ray * POUCH_WORDS_PER_RAY + place;
        let gathered = read_counter(sheet, word + FILLING_POUCH);
        write_counter(sheet, word + SENSED_POUCH, gathered);
        write_counter(sheet, word + FILLING_POUCH, 0);
    }
    if ray == 0 {
        sense_underfoot(sheet, request, slot);
    }
}
