// The ants' trail, on a grid of 2 × 2 cells. Its strength is a share of `FULL_SCENT`.

// One of the `ScentWords` of the scent cell that holds this cell.
fn read_scent(word: i32) -> i32 {
    return read_counter(scent_address(cell.x, cell.y) + word);
}

fn write_scent(word: i32, value: i32) {
    write_counter(scent_address(cell.x, cell.y) + word, value);
}

// All four cells are in this tile, and one past the sheet's edge has no flags.
fn flags_under_scent() -> i32 {
    let below = cell.site + TILE_SIDE;
    let upper_flags = load_at(cell.site, FLAGS) | load_at(cell.site + 1, FLAGS);
    let lower_flags = load_at(below, FLAGS) | load_at(below + 1, FLAGS);
    return upper_flags | lower_flags;
}

// Anything that comes to lie on a trail wipes it, whether it is poured, slides or flows there. Ants
// can lay a new one on top. `depth` is what the cell is about to have.
fn bury_trail(depth: i32) {
    let params = &tables[sheet.number].params;
    let before = load(DEPTH);
    let was_bare = before <= params.scent.covering;
    if depth > select(before, 0, was_bare) + params.scent.covering {
        let scent = scent_address(cell.x, cell.y);
        write_counter(scent + SCENT_STRENGTH, 0);
    }
}

// A trail evaporates exponentially, with the mean life that Beckers measured, and takes the ants'
// new marks. Water, fine powder and fire destroy it. The top left cell of each scent cell runs this.
fn fade_scent() {
    let params = &tables[sheet.number].params;
    let before = read_scent(SCENT_STRENGTH);
    let arriving = read_scent(ANTS_ARRIVING);
    if (before | arriving | read_scent(ANTS_PRESENT)) == 0 {
        return;
    }
    let marks = read_scent(SCENT_MARKS);
    // It borrows a stream that has nothing to do with trails; another would change every result.
    let noise = dither(STREAM_MIST_BURNING);
    let faded = before - share_of(before, params.scent.fading, noise);
    let strength = min(faded + mul_shift(marks, params.scent.laying, 6), FULL_SCENT);
    let is_scrubbed = has(flags_under_scent(), SCRUBBED | PAPER_ALIGHT);
    let is_gone = is_scrubbed || (strength < params.scent.faintest && marks == 0);
    write_scent(SCENT_STRENGTH, select(strength, 0, is_gone));
    write_scent(SCENT_MARKS, 0);
    write_scent(ANTS_ARRIVING, 0);
    write_scent(ANTS_PRESENT, arriving);
    keep_awake(SCENT_AWAKE);
}
