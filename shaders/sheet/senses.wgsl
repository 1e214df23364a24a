// What a larger animal senses of the layers: the spot under it, and sixteen rays. `request` is
// where its request starts in the message. Places are in subcells.

// Where no animal stays.
fn is_trouble(site: Site, flags: i32) -> bool {
    let params = &tables[sheet.number].params;
    let barring = WALL | COVERED | PAPER_ALIGHT | OPEN_FLAME;
    return has(flags, barring) || load_at(site, TEMPERATURE) > params.senses.too_hot;
}

// Where this one does not.
fn is_shunned(request: i32, site: Site) -> bool {
    let params = &tables[sheet.number].params;
    let pools = load_at(site, WATER_POOL) + load_at(site, FAT_POOL);
    let is_flooded = pools > params.pools.pinning_depth / 2;
    let wades = message(request + REQUEST_WADES) != 0;
    let avoided_tags = message(request + REQUEST_AVOIDS);
    let is_avoided = has(load_at(site, TAGS), avoided_tags);
    let flags = load_at(site, FLAGS);
    return (is_flooded && !wades) || is_avoided || is_trouble(site, flags);
}

// The air over a place, or over the nearest one on the sheet.
fn air_near(x: i32, y: i32, plane: AirPlane) -> i32 {
    let column = clamp(x >> 12, 0, grid.width - 1);
    let row = clamp(y >> 12, 0, grid.height - 1);
    return read_air(plane, place_above(column, row));
}

// Marches along a ray, half a cell at a time so that no wall is missed.
fn cast_ray(request: i32, direction: i32, reply: i32) {
    let x = message(request + REQUEST_X);
    let y = message(request + REQUEST_Y);
    let sight = message(request + REQUEST_SIGHT);
    let wants = message(request + REQUEST_WANTS);
    var clear = sight;
    var free_spot = NONE;
    var wanted = NONE;
    var wanted_tags = 0;
    var halves = 0;
    var is_looking = true;
    while is_looking && halves < 2 * sight {
        let far = halves * (SUBCELLS / 2);
        let column = (x + cosine(direction, far)) >> 12;
        let row = (y + sine(direction, far)) >> 12;
        let site = site_at(column, row);
        if is_on_sheet(site) {
            if wanted == NONE && clear == sight && has(load_at(site, TAGS), wants) {
                wanted = halves / 2;
                wanted_tags = load_at(site, TAGS);
            }
            let shunned = is_shunned(request, site);
            clear = select(clear, min(clear, halves / 2), shunned);
            free_spot = select(free_spot, (halves + 1) / 2, free_spot == NONE && !shunned);
            is_looking = free_spot == NONE || clear == sight;
        } else {
            clear = min(clear, halves / 2);
            is_looking = false;
        }
        halves += 1;
    }
    let sniff = 2 * grid.air_side * SUBCELLS;
    let sniff_x = x + cosine(direction, sniff);
    let sniff_y = y + sine(direction, sniff);
    let odour = air_near(sniff_x, sniff_y, ODOUR);
    write_counter(reply + RAY_CLEAR, clear);
    write_counter(reply + RAY_FREE_SPOT, free_spot);
    write_counter(reply + RAY_WANTED, wanted);
    write_counter(reply + RAY_WANTED_TAGS, wanted_tags);
    write_counter(reply + RAY_ODOUR, odour);
}

fn sense_underfoot(request: i32, slot: i32) {
    let x = message(request + REQUEST_X);
    let y = message(request + REQUEST_Y);
    let site = site_at(x >> 12, y >> 12);
    let is_in_trouble = is_shunned(request, site);
    write_counter(slot + SENSED_TROUBLE, i32(is_in_trouble));
    let drink = load_at(site, TAGS) & IS_DRINK;
    write_counter(slot + SENSED_POOL, drink);
    write_counter(slot + SENSED_ODOUR, air_near(x, y, ODOUR));
    write_counter(slot + SENSED_WIND_X, air_near(x, y, WIND_X));
    write_counter(slot + SENSED_WIND_Y, air_near(x, y, WIND_Y));
}

// One ray's part of the reply. Each ray also hands over its share of the pouch.
fn sense(request: i32, ray: i32) {
    let slot = record_address(SLOT_REGION, message(request + REQUEST_SLOT));
    let angle = message(request + REQUEST_FIRST_ANGLE) + ray * (FULL_TURN / RAYS);
    let reply = slot + SENSED_RAYS + ray * RAY_WORDS;
    cast_ray(request, direction_of(angle), reply);
    for (var place = 0; place < POUCH_WORDS_PER_RAY; place++) {
        let word = slot + ray * POUCH_WORDS_PER_RAY + place;
        let gathered = read_counter(word + FILLING_POUCH);
        write_counter(word + SENSED_POUCH, gathered);
        write_counter(word + FILLING_POUCH, 0);
    }
    if ray == 0 {
        sense_underfoot(request, slot);
    }
}
