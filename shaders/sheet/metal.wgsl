// Heat along metal foil. It spreads some 300 times as fast as in paper, too far for one explicit
// step, so each step has substeps for it. They come before all else that flows.
//
// A face's conductance is shared out, with `per_substep` to each substep until it is used up. So a
// face takes as many as it needs, and any more that the host runs change nothing.

// A save may hold any number as the kind, so only its low bits are believed.
fn of_foil(curve: Curve) -> i32 {
    return look_up(curve, load(FOIL_OF) & (FOILS - 1));
}

fn foil_capacity() -> i32 {
    if !has(cell.flags, FOIL) {
        return 0;
    }
    return of_foil(FOIL_CAPACITIES);
}

fn derive_metal() {
    if !has(cell.flags, FOIL) {
        return;
    }
    let conductance = of_foil(FOIL_CONDUCTANCES);
    store(METAL_CONDUCTANCE, conductance);
    if conductance != 0 {
        note_history(HAS_HELD_METAL);
    }
}

// Fourier's law, over the faces that have metal on both sides. What crosses is rounded toward 0,
// so both cells agree on it, and a sheet comes to rest.
fn conduct_in_metal(substep: i32) {
    let params = &tables[sheet.number].params;
    let own = load(METAL_CONDUCTANCE);
    let used = substep * params.metal.per_substep;
    if own <= used {
        return;
    }
    // In so many substeps heat could cross a tile and reach one that sleeps, so this never does.
    if own > (TILE_SIDE - 1) * params.metal.per_substep {
        keep_awake(HEAT_AWAKE);
    }
    var arriving = 0;
    var any_flow = 0;
    for (var face = 0; face < 4; face++) {
        let x = face_x(face);
        let y = face_y(face);
        let whole = min(load_beside(x, y, METAL_CONDUCTANCE), own);
        let due = clamp(whole - used, 0, params.metal.per_substep);
        // Four faces close at most 7/8 of the difference, even where the paper has burnt away.
        let stable = 7 * (min(load_beside(x, y, CAPACITY), load(CAPACITY)) >> 1);
        let difference = load_beside(x, y, TEMPERATURE) - load(TEMPERATURE);
        let flow = mul_shift(difference, min(due, stable), 16);
        arriving += flow;
        any_flow |= flow;
    }
    if any_flow != 0 {
        add_pending(ENERGY, arriving);
        keep_awake(HEAT_AWAKE);
    }
}

// Ends a substep.
fn warm_metal() {
    if pending(ENERGY) == 0 {
        return;
    }
    let arrived = take_pending(ENERGY);
    let energy = load(ENERGY) + arrived;
    let capacity = max(load(CAPACITY), MIN_CAPACITY);
    store(ENERGY, energy);
    store(TEMPERATURE, div_shift(energy, capacity, 12));
}
