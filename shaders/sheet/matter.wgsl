// Twin: src/sheet/layers/matter.rs, which has the reasons.

fn held(phase: i32) -> i32 {
    return own(HOLDS + phase);
}

fn amount(id: i32) -> i32 {
    return own(kinds[here.kinds + id].plane);
}

fn heat_in(id: i32, mass: i32, heat: i32) -> i32 {
    return scale(mass, scale(kinds[here.kinds + id].capacity, heat, 16), 16);
}

fn heat_now() -> i32 {
    return ratio(here.energy, max(here.capacity, LEAST_CAPACITY), 12);
}

fn energy_above(heat: i32) -> i32 {
    return here.energy - scale(max(here.capacity, LEAST_CAPACITY), heat, 12);
}

fn open_cell() {
    here.energy = own(ENERGY);
    here.capacity = own(CAPACITY);
    here.flags = own(FLAGS);
}

fn add(id: i32, change: i32) {
    if change != 0 {
        put(kinds[here.kinds + id].plane, amount(id) + change);
        put(HOLDS + (id >> 5), held(id >> 5) | bit(id & 31));
        here.capacity += scale(change, kinds[here.kinds + id].capacity, 20);
        here.woken |= HEAT_AWAKE | MATTER_AWAKE;
    }
}

fn gain(energy: i32) {
    here.energy += energy;
    book(ENERGY_ADDED, energy);
}

fn lose(energy: i32) {
    here.energy -= energy;
    book(ENERGY_LEFT, energy);
}

fn remove(id: i32, mass: i32) {
    lose(heat_in(id, mass, heat_now()));
    add(id, -mass);
    book(MASS_LEFT, select(mass, 0, (id >> 5) == ION));
}

fn convert(id: i32, into: i32, mass: i32) {
    let heat = heat_now();
    gain(heat_in(into, mass, heat) - heat_in(id, mass, heat));
    add(id, -mass);
    add(into, mass);
}

fn part(size: i32, share: i32, process: i32) -> i32 {
    if size <= 0 || share <= 0 {
        return 0;
    }
    here.woken |= HEAT_AWAKE;
    return portion(size, share, luck(process));
}

fn is_mist(id: i32) -> bool {
    return (kinds[here.kinds + id].lands_as >> 5) == FAT;
}

fn throw_to(place: vec2i, id: i32, mass: i32, heat: i32, is_alight: bool) {
    let energy = heat_in(id, mass, heat);
    add(id, -mass);
    if !is_inside(place.x, place.y) {
        lose(energy);
        book(MASS_LEFT, mass);
        return;
    }
    here.energy -= energy;
    let inbox = inbox_at(place.x, place.y);
    post_bits(inbox + INBOX_NEWS * PLANE_WORDS, ARRIVES | select(0, ALIGHT, is_alight));
    post(inbox + INBOX_ENERGY * PLANE_WORDS, energy);
    post(inbox + (INBOX_MASSES + kinds[here.kinds + id].plane - grid.flying_plane) * PLANE_WORDS, mass);
    post_bits(inbox + (grid.inbox_words - 2 + (id >> 5) - FAT) * PLANE_WORDS, bit(id & 31));
    wake(tile_at(place.x, place.y), HEAT_AWAKE | MATTER_AWAKE);
}

fn give_off(what: i32, size: i32) {
    if size != 0 {
        post(air_here() + 2 * AIRS + what, size);
        wake_air(here.wakes);
    }
}

fn take_stock() {
    var capacity = 0;
    var conductance = 0;
    var depth = 0;
    var bulk = 0;
    var bound = 0;
    var oils = 0;
    var thick = 0;
    var pile = 0;
    var steepness = 0;
    var fine = 0;
    var smell = 0;
    var tags = 0;
    for (var phase = 0; phase < PHASES; phase++) {
        var present = 0;
        for (var mask_left = held(phase); mask_left != 0; mask_left &= mask_left - 1) {
            let id = 32 * phase + firstTrailingBit(mask_left);
            let mass = amount(id);
            present |= select(0, bit(id & 31), mass != 0);
            if phase == ION || phase == ALOFT {
                bulk = max(bulk, select(mass, abs(mass) / IONS_A_DEPTH, phase == ION));
                continue;
            }
            capacity += scale(mass, kinds[here.kinds + id].capacity, 20);
            conductance += select(scale(mass, kinds[here.kinds + id].conductance, 20), 0, phase == SHEET && has(here.flags, FOIL));
            if phase == SHEET {
                continue;
            }
            let volume = scale(mass, kinds[here.kinds + id].volume, 16);
            let holds = min(scale(mass, kinds[here.kinds + id].holds, 16), 2 * FULL_DEPTH);
            depth += volume;
            bound = min(bound + select(holds, 0, phase == FAT), HUGE);
            oils += select(0, volume, phase == FAT);
            thick += select(0, holds, phase == FAT);
            pile += select(0, volume, phase == POWDER);
            steepness += select(0, scale(volume, kinds[here.kinds + id].repose, 23), phase == POWDER);
            fine += select(0, mass, has(kinds[here.kinds + id].tags, IS_FINE));
            tags |= select(0, kinds[here.kinds + id].tags, mass >= NOTICED);
            smell += scale(mass, kinds[here.kinds + id].smell, 16);
        }
        put(HOLDS + phase, present);
    }
    here.capacity = capacity;
    lose(max(energy_above(rules[here.sheet].ceiling), 0) + min(energy_above(-32768), 0));

    let water = amount(WATER);
    let loose = max(water - bound, 0);
    let soak = select(scale(rules[here.sheet].soak, ratio(amount(PAPER), rules[here.sheet].paper, 12), 12), 0, has(here.flags, FOIL));
    var flags = without(here.flags, FULL | SCRUBBED);
    flags |= select(0, FULL, max(depth, bulk) >= FULL_DEPTH);
    flags |= select(0, SCRUBBED, water > rules[here.sheet].wet || fine > rules[here.sheet].barrier);
    let heat = heat_now();
    here.woken |= select(0, HEAT_AWAKE, here.energy != own(ENERGY) || flags != own(FLAGS));
    smell = min(smell, 1024);
    give_off(ODOUR, smell - own(SMELL));
    put(ENERGY, here.energy);
    put(FLAGS, flags);
    put(CAPACITY, capacity);
    put(HEAT, heat);
    put(CONDUCTANCE, conductance);
    put(DEPTH, depth);
    put(POOL, max(loose - soak - rules[here.sheet].pinning, 0));
    put(WICK, select(max(min(loose, soak) - rules[here.sheet].kept, 0), NONE, soak <= rules[here.sheet].kept));
    put(OILS, oils);
    put(SLICK, max(oils - thick - rules[here.sheet].pinning, 0));
    put(PILE, pile);
    put(REPOSE, select(rules[here.sheet].cell_depth, ratio(steepness, pile, 23), steepness > 64));
    put(PH, acidity());
    put(SMELL, smell);
    put(TAGS, without(tags, select(0, IS_DRINK, loose <= soak + rules[here.sheet].kept)));
}
