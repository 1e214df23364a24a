// What a cell does in one step, in its order. Before that come the tools (`apply_stamp`), the
// air (`air.rs`) and the substeps of `metal.rs`; beside it trails fade (`fade_scent`), and after it the ants walk (`walk`).
// `shaders/sheet/passes.wgsl` calls them all.
//
// First each cell works out from the old state what crosses its faces, as its neighbours do, so
// what one loses the other gains. That waits in the pending planes. Then each cell settles: it
// takes that in, and does all that needs no neighbour.
//
// Three layers sleep by themselves, and `layers` has a bit for each. `MATTER_AWAKE` is for what
// flows, and `SCENT_AWAKE` for trails. `HEAT_AWAKE` is for conduction, and also for all that a
// cell does alone, such as chemistry and fire, so it is set whenever `MATTER_AWAKE` is.
//
// A layer is awake in a tile if it was disturbed there or next door in the last step. Every rule
// keeps its layer awake whenever it *could* change something, so a step that is slept through
// would have changed no bit.

// The layers that a tile must step. `cell` is its first one. Scent never crosses to another tile.
fn schedule() -> i32 {
    let own_flags = record_address(WAKE_REGION, cell.tile);
    var layers = read_counter(own_flags + (sheet.now & 1));
    for (var face = 0; face < 8; face++) {
        let x = cell.x + TILE_SIDE * face_x(face);
        let y = cell.y + TILE_SIDE * face_y(face);
        if is_inside(x, y) {
            let flags = record_address(WAKE_REGION, tile_at(x, y));
            layers |= without(read_counter(flags + (sheet.now & 1)), SCENT_AWAKE);
        }
    }
    write_counter(own_flags + ((sheet.now + 1) & 1), 0);
    if has(layers, MATTER_AWAKE) {
        note_history(HAS_WOKEN_MATTER);
    }
    if has(layers, HEAT_AWAKE) {
        let history = read_counter(record_address(HISTORY_REGION, cell.tile));
        layers |= select(0, METALLIC, has(history, HAS_HELD_METAL));
        layers |= select(0, MAY_HOLD_MATTER, has(history, HAS_WOKEN_MATTER));
    }
    return layers | select(0, WINDY, layers != 0 && is_windy());
}

// What crosses a cell's faces while heat is awake.
fn flow_heat() {
    conduct();
    watch_flames();
}

// And while matter is.
fn flow_matter() {
    for (var liquid = 0; liquid < 2; liquid++) {
        pour_liquid(liquid);
    }
    slide_powders();
    receive();
}

// Tools' flags last one step. Animals look between steps, so a lid or a blow leaves a mark.
fn flags_after_step(flags: i32) -> i32 {
    return without(flags, FLAGS_OF_ONE_STEP) | select(0, COVERED, has(flags, UNDER_LID | STRUCK));
}

// Whether a cell is only paper, far from any flame, with nothing on its way to it.
fn is_bare(layers: i32) -> bool {
    let harmless_flags = FOIL | WALL | LOW_WALL | ON_PLATE | UNDER_LID | STRUCK | COVERED;
    let flags = without(load(FLAGS), harmless_flags) | pending(FLAGS);
    var anything = flags;
    if has(layers, MAY_HOLD_MATTER) {
        anything |= crumb_claim();
        for (var phase = 0; phase < SHEET; phase++) {
            anything |= held(phase);
            if has(layers, MATTER_AWAKE) {
                anything |= pending(MASKS + phase);
            }
        }
    }
    return anything == 0 && !has(layers, CONSTANTS_CHANGED);
}

// All of `settle` for bare paper, which most awake cells are. Says whether that was enough.
//
// Its loss follows its temperature at the step's start, as conduction does; together they take
// less than it has. Its speed is that of the memory, so it touches no plane without need.
fn settle_bare(layers: i32) -> bool {
    let params = &tables[sheet.number].params;
    if !is_bare(layers) {
        return false;
    }
    let flags = load(FLAGS);
    let capacity = max(load(CAPACITY), MIN_CAPACITY);
    let gain = wind_gain(layers);
    let conductance =
        outside_conductance(load(TEMPERATURE), capacity, flags, false, gain);
    let from_outside = heat_from_outside(conductance, load(TEMPERATURE), flags);
    let change = pending(ENERGY) + from_outside;
    let energy = load(ENERGY) + change;
    let temperature = div_shift(energy, capacity, 12);
    let under_ceiling = params.heat.ceiling - ONE_KELVIN;
    let hottest = min(params.fire.paper_autoignition, under_ceiling);
    if temperature >= hottest || temperature <= MIN_TEMPERATURE + 3 * ONE_KELVIN {
        return false;
    }
    take_pending(ENERGY);
    store(ENERGY, energy);
    store(TEMPERATURE, temperature);
    if flags_after_step(flags) != flags {
        store(FLAGS, flags_after_step(flags));
    }
    if temperature > load(PEAK_TEMPERATURE) {
        store(PEAK_TEMPERATURE, temperature);
    }
    let from_plate = heat_from_plate(from_outside, flags);
    book(ENERGY_ADDED, from_plate);
    book(ENERGY_LEFT, from_plate - from_outside);
    if conductance > 0 || change != 0 || flags_after_step(flags) != flags {
        keep_awake(HEAT_AWAKE);
    }
    return true;
}

fn take_change(plane: Plane) {
    if pending(plane) != 0 {
        let change = take_pending(plane);
        store(plane, load(plane) + change);
    }
}

// Takes in what has crossed the cell's faces.
fn take_in(layers: i32) {
    cell.energy += take_pending(ENERGY);
    cell.flags |= take_pending(FLAGS);
    if !has(layers, MATTER_AWAKE) {
        return;
    }
    for (var phase = 0; phase < SHEET; phase++) {
        let arrived = take_pending(MASKS + phase);
        for (var rest = arrived; rest != 0; rest &= rest - 1) {
            let id = first_component(rest, phase);
            let component = &tables[sheet.number].properties[id];
            let change = take_pending(component.plane);
            add(id, change);
        }
    }
    take_change(FOAM);
    for (var liquid = 0; liquid < 2; liquid++) {
        take_change(WATER_SPEEDS + liquid);
        take_change(WATER_OUTFLOWS + liquid);
    }
}

fn holds_matter() -> bool {
    var anything = 0;
    for (var phase = 0; phase < SHEET; phase++) {
        anything |= held(phase);
    }
    return anything != 0;
}

// Changes of phase, and reactions.
fn transform(gain: i32) {
    flash();
    // Steam cannot come back, so solids take their latent heat before anything boils.
    for (var rest = held(SOLID); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, SOLID);
        melt_or_freeze(id);
    }
    let before_boiling = amount(WATER);
    boil();
    let boiled = before_boiling - amount(WATER);
    let temperature = temperature_now();
    for (var phase = 0; phase < SHEET; phase++) {
        if phase == ION {
            continue;
        }
        for (var rest = held(phase); rest != 0; rest &= rest - 1) {
            let id = first_component(rest, phase);
            if phase != SOLID {
                melt_or_freeze(id);
            }
            cook(id, temperature);
            if phase == POWDER {
                lift(id);
            }
        }
    }
    balance_solution(temperature);
    let before_drying = amount(WATER);
    evaporate(gain);
    let vapour = boiled + before_drying - amount(WATER);
    burst_foam();
    react_in_solution(temperature, vapour);
}

// All that a cell does by itself.
fn settle(layers: i32) {
    open_cell();
    take_in(layers);
    let gain = wind_gain(layers);
    exchange_heat(gain);
    grant_crumb();
    if holds_matter() {
        transform(gain);
    }
    burn();
    for (var rest = held(ALOFT); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, ALOFT);
        drift(id);
    }
    cell.flags = flags_after_step(cell.flags);
    derive_planes();
    let peak = max(load(PEAK_TEMPERATURE), load(TEMPERATURE));
    store(PEAK_TEMPERATURE, peak);
    if held(POWDER) != 0 || held(ALOFT) != 0 {
        note_history(HAS_HELD_POWDER);
    }
}
