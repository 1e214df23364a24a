// How matter gets from one cell to another: over a face, or through the air.

// No powder slides into or out of a wall, or into a full cell.
fn is_open(giver: Site, taker: Site) -> bool {
    let can_give = !has(load_at(giver, FLAGS), WALL);
    let can_take = !has(load_at(taker, FLAGS), WALL | FULL);
    return can_give && can_take;
}

// The noise that rounds what crosses a face, outward or `inward`. It is the giver's, so both cells
// round alike.
fn giver_noise(face: i32, inward: i32, stream: Stream) -> i32 {
    return dither_at(cell.x + inward * face_x(face), cell.y + inward * face_y(face), stream);
}

// A share of an amount, cut from the stretch of it that begins `start` `PARTS` along. The noise
// shifts all of a giver's cuts together, so however they round, faces whose stretches do not
// overlap never take more than it has.
fn portion(size: i32, share: i32, noise: i32, start: i32) -> i32 {
    let before_the_cut = ((abs(size) & (PARTS - 1)) * start) & (PARTS - 1);
    return share_of(size, share, (noise + before_the_cut * (UNITY / PARTS)) & (UNITY - 1));
}

// Advection: a share of each component of a phase crosses a face, with its sensible heat. Either
// the giver or the taker is this cell.
fn advect(giver: Site, taker: Site, phase: Phase, share: i32, noise: i32, start: i32) {
    let mask = load_at(giver, MASKS + phase);
    if mask == 0 {
        return;
    }
    var energy = 0;
    for (var rest = mask; rest != 0; rest &= rest - 1) {
        let id = first_component(rest, phase);
        let component = &tables[sheet.number].properties[id];
        let mass = portion(load_at(giver, component.plane), share, noise, start);
        move_across(taker, component.plane, mass);
        if phase != ION {
            energy += sensible_heat(id, mass, load_at(giver, TEMPERATURE));
        }
    }
    if phase != ION {
        move_across(taker, ENERGY, energy);
    }
    mark_across(taker, MASKS + phase, mask);
    keep_awake(HEAT_AWAKE | MATTER_AWAKE);
}

// Sends matter through the air to the cell at x and y, where it arrives in the next step, or else
// off the sheet.
fn throw_to(x: i32, y: i32, id: Id, mass: i32, temperature: i32, is_alight: bool) {
    let energy = sensible_heat(id, mass, temperature);
    add(id, -mass);
    if !is_inside(x, y) {
        lose_energy(energy);
        book(MASS_LEFT, mass);
        return;
    }
    cell.energy -= energy;
    let news = ANYTHING_ARRIVES | select(0, ARRIVES_ALIGHT, is_alight);
    or_counter(inbox_address(x, y, INBOX_NEWS), news);
    add_to_counter(inbox_address(x, y, INBOX_ENERGY), energy);
    let mass_word = inbox_mass_word(id);
    add_to_counter(inbox_address(x, y, mass_word), mass);
    let mask_word = inbox_mask_word(phase_of(id));
    or_counter(inbox_address(x, y, mask_word), bit(id));
    wake_tile(tile_at(x, y), HEAT_AWAKE | MATTER_AWAKE);
}

// Takes in what was thrown here in the last step.
fn receive() {
    let news = read_inbox(INBOX_NEWS);
    if news == 0 {
        return;
    }
    write_inbox(INBOX_NEWS, 0);
    or_pending(FLAGS, select(0, IN_FLAME, has(news, ARRIVES_ALIGHT)));
    add_pending(ENERGY, take_from_inbox(INBOX_ENERGY));
    for (var phase = FAT; phase < POWDER; phase++) {
        let mask = take_from_inbox(inbox_mask_word(phase));
        or_pending(MASKS + phase, mask);
        for (var rest = mask; rest != 0; rest &= rest - 1) {
            let id = first_component(rest, phase);
            let component = &tables[sheet.number].properties[id];
            let arrived = take_from_inbox(inbox_mass_word(id));
            add_pending(component.plane, arrived);
        }
    }
}
