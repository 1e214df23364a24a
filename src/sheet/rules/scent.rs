//! The ants' trail, on a grid of 2 × 2 cells. Its strength is a share of `FULL_SCENT`.

use super::fire::STREAM_MIST_BURNING;
use super::numerics::dither;
use super::place::scent_address;
use super::prelude::*;

layer! {
    params ScentParams(units) {
        fading = rate(1.0 / units.fact("scent.mean_life_s"));
        faintest = scent_strength(units.fact("scent.least_share"));
        covering = units.depth("scent.covered_mm");
        /// The scent of `FULL_MARK`.
        laying = {
            let laid_mm2 = units.fact("ant.laying_share") * units.fact("ant.speed_mm_s") * DT_S;
            scent_strength((laid_mm2 / (4.0 * units.cell_mm * units.cell_mm)).min(1.0))
        };
    }
    streams {}
}

/// One of the `ScentWords` of the scent cell that holds this cell.
fn read_scent(cell: &Cell, word: i32) -> i32 {
    return read_counter(cell, scent_address(cell, cell.x, cell.y) + word);
}

fn write_scent(cell: &Cell, word: i32, value: i32) {
    write_counter(cell, scent_address(cell, cell.x, cell.y) + word, value);
}

/// All four cells are in this tile, and one past the sheet's edge has no flags.
fn flags_under_scent(cell: &Cell) -> i32 {
    let below = cell.site + TILE_SIDE;
    let upper_flags = load_at(cell, cell.site, FLAGS) | load_at(cell, cell.site + 1, FLAGS);
    let lower_flags = load_at(cell, below, FLAGS) | load_at(cell, below + 1, FLAGS);
    return upper_flags | lower_flags;
}

/// Anything that comes to lie on a trail wipes it, whether it is poured, slides or flows there. Ants
/// can lay a new one on top. `depth` is what the cell is about to have.
pub(super) fn bury_trail(cell: &Cell, depth: i32) {
    let params = cell.params;
    let before = load(cell, DEPTH);
    let was_bare = before <= params.scent.covering;
    if depth > select(before, 0, was_bare) + params.scent.covering {
        let scent = scent_address(cell, cell.x, cell.y);
        write_counter(cell, scent + SCENT_STRENGTH, 0);
    }
}

/// A trail evaporates exponentially, with the mean life that Beckers measured, and takes the ants'
/// new marks. Water, fine powder and fire destroy it. The top left cell of each scent cell runs this.
pub(crate) fn fade_scent(cell: &mut Cell) {
    let params = cell.params;
    let before = read_scent(cell, SCENT_STRENGTH);
    let arriving = read_scent(cell, ANTS_ARRIVING);
    if (before | arriving | read_scent(cell, ANTS_PRESENT)) == 0 {
        return;
    }
    let marks = read_scent(cell, SCENT_MARKS);
    // It borrows a stream that has nothing to do with trails; another would change every result.
    let noise = dither(cell, STREAM_MIST_BURNING);
    let faded = before - share_of(before, params.scent.fading, noise);
    let strength = min(faded + mul_shift(marks, params.scent.laying, 6), FULL_SCENT);
    let is_scrubbed = has(flags_under_scent(cell), SCRUBBED | PAPER_ALIGHT);
    let is_gone = is_scrubbed || (strength < params.scent.faintest && marks == 0);
    write_scent(cell, SCENT_STRENGTH, select(strength, 0, is_gone));
    write_scent(cell, SCENT_MARKS, 0);
    write_scent(cell, ANTS_ARRIVING, 0);
    write_scent(cell, ANTS_PRESENT, arriving);
    keep_awake(cell, SCENT_AWAKE);
}
