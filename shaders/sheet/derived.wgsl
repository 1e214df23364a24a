// The planes that follow from a cell's state. Each cell works them out at the end of its step, so
// that its neighbours can read them in the next one.

// Clears the bits of components that have run out.
fn tidy_mask(phase: Phase) {
    var present = 0;
    for (var rest = held(phase); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, phase);
        present |= select(0, bit(id), amount(id) != 0);
    }
    store(MASKS + phase, present);
}

// Heat above the ceiling leaves at once. So does whatever rounding has left over in a cell that
// has lost its matter.
fn limit_temperature() {
    let params = &sheet_params[sheet.number];
    let too_hot = max(energy_above(params.heat.ceiling), 0);
    let too_cold = min(energy_above(MIN_TEMPERATURE), 0);
    lose_energy(too_hot + too_cold);
}

// Splits the water that nothing holds back into what the paper has soaked up, which wicks, and a
// pool on top, which spreads. Says whether there is enough to drink.
fn derive_water(held_back: i32) -> bool {
    let params = &sheet_params[sheet.number];
    var unburnt = div_shift(params.matter.paper, params.matter.paper, 12);
    if amount(PAPER) != params.matter.paper {
        unburnt = div_shift(amount(PAPER), params.matter.paper, 12);
    }
    let in_paper = mul_shift(unburnt, params.liquid.soaked_depth, 12);
    let soakable = select(in_paper, 0, has(cell.flags, FOIL));
    let retained = params.liquid.retained_depth;
    let loose = max(amount(WATER) - held_back, 0);
    let wicking = max(min(loose, soakable) - retained, 0);
    let free_water = max(loose - soakable - params.liquid.pinning_depth, 0);
    store(FREE_WATER, free_water);
    let cannot_wick = soakable <= retained;
    store(WICKING_WATER, select(wicking, NONE, cannot_wick));
    return loose > soakable + retained;
}

// A mixture's slope of repose is the mean of its powders', by volume. `steepness` is their sum,
// over 2²³.
fn derive_pile(powder_depth: i32, steepness: i32) {
    let params = &sheet_params[sheet.number];
    var repose = params.dust.cell_side;
    if steepness > 64 {
        repose = div_shift(steepness, powder_depth, 23);
    }
    store(POWDER_DEPTH, powder_depth);
    store(REPOSE, repose);
}

// The air is told of changes in smell, and keeps their sum.
fn derive_smell(smell: i32) {
    give_off(ODOUR, smell - load(SMELL));
    store(SMELL, smell);
}

// Writes back the planes that rules keep in `cell`. A cell in which they have changed stays awake.
fn close_cell(flags: i32) {
    if cell.energy != load(ENERGY) || flags != load(FLAGS) {
        keep_awake(HEAT_AWAKE);
    }
    store(ENERGY, cell.energy);
    store(FLAGS, flags);
    store(CAPACITY, cell.capacity);
    store(TEMPERATURE, temperature_now());
}

// The room that ions and what is aloft take, as a depth, so that they too can fill a cell.
fn bulk_without_depth() -> i32 {
    var bulk = 0;
    for (var rest = held(ION); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, ION);
        bulk = max(bulk, abs(amount(id)) / IONS_PER_DEPTH);
    }
    for (var rest = held(ALOFT); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, ALOFT);
        bulk = max(bulk, amount(id));
    }
    return bulk;
}

// Mixtures are ideal: heat capacities, volumes and smells add, and components conduct side by
// side.
fn derive_planes() {
    let params = &sheet_params[sheet.number];
    var capacity = 0;
    var conductance = 0;
    var depth = 0;
    var fat_depth = 0;
    var powder_depth = 0;
    var water_held_back = 0;
    var fat_held_back = 0;
    var steepness = 0;
    var fine_mass = 0;
    var smell = 0;
    var tags = 0;
    for (var phase = 0; phase < PHASES; phase++) {
        if held(phase) == 0 {
            continue;
        }
        tidy_mask(phase);
        if phase == ION || phase == ALOFT {
            continue;
        }
        for (var rest = held(phase); rest != 0; rest &= rest - 1) {
            let id = first_component(rest, phase);
            let component = &properties[row_of(id)];
            let mass = amount(id);
            let is_under_foil = phase == SHEET && has(cell.flags, FOIL);
            capacity += heat_capacity(id, mass);
            conductance += select(mul_shift(mass, component.conductance, 20), 0, is_under_foil);
            if phase == SHEET {
                continue;
            }
            let volume = mul_shift(mass, component.volume, 16);
            depth += volume;
            if phase == FAT {
                fat_depth += volume;
            }
            if phase == POWDER {
                powder_depth += volume;
                steepness += mul_shift(volume, component.repose, 23);
            }
            if component.retention != 0 {
                let held_back = min(mul_shift(mass, component.retention, 16), 2 * FULL_DEPTH);
                if phase == FAT {
                    fat_held_back += held_back;
                } else {
                    water_held_back = min(water_held_back + held_back, SATURATED);
                }
            }
            if has(component.tags, IS_FINE) {
                fine_mass += mass;
            }
            if component.smell != 0 {
                smell += mul_shift(mass, component.smell, 16);
            }
            tags |= select(0, component.tags, mass >= NOTICEABLE_MASS);
        }
    }
    cell.capacity = capacity;
    limit_temperature();

    let is_full = max(depth, bulk_without_depth()) >= FULL_DEPTH;
    let is_scrubbed = amount(WATER) > params.liquid.wet || fine_mass > params.dust.barrier_mass;
    let marks = select(0, FULL, is_full) | select(0, SCRUBBED, is_scrubbed);
    close_cell(without(cell.flags, FULL | SCRUBBED) | marks);
    store(CONDUCTANCE, conductance);
    store(DEPTH, depth);
    store(FAT_DEPTH, fat_depth);
    let free_fat = max(fat_depth - fat_held_back - params.liquid.pinning_depth, 0);
    store(FREE_FAT, free_fat);
    store(PH, solve_ph());
    derive_pile(powder_depth, steepness);
    derive_smell(min(smell, 1024));
    let is_drinkable = derive_water(water_held_back);
    store(TAGS, without(tags, select(IS_DRINK, 0, is_drinkable)));
}

// The state of a new cell. Only the host does this.
fn lay_paper() {
    let params = &sheet_params[sheet.number];
    open_cell();
    add(PAPER, params.matter.paper);
    derive_planes();
}
