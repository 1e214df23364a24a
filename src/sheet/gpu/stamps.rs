//! A step's stamps as one dispatch, in which each tile takes its own in their order.

use std::collections::{BTreeMap, HashMap};

use crate::gpu::shared_table;
use crate::sheet::layout::*;
use crate::sheet::scene::stamps::Stamp;

shared_table! {
    /// The message is a list of these. Then come pairs of addresses, of a stamp and of its patch
    /// for a tile, and then the stamps.
    numbers StampedTileWords: STAMPED_TILE_WORDS {
        STAMPED_TILE,
        /// Where its pairs start and end.
        STAMPED_START,
        STAMPED_END,
    }
}

/// This bounds a thread's time, and what a workgroup books.
const MAX_STAMPS_PER_TILE: usize = 64;

/// Something that several threads overwrite.
#[derive(PartialEq, Eq, Hash)]
enum SharedWords {
    Wind { sheet: i32, column: i32, row: i32 },
    Scent { tile: i32 },
}

/// What a stamp overwrites besides its own cells, and with what.
fn overwritten(grid: &Grid, stamp: &Stamp) -> Vec<(SharedWords, [i32; 2])> {
    let tiles = stamp.patches().map(|(tile, _)| tile);
    match stamp.get(STAMP_TOOL) {
        TOOL_FAN => {
            let wind = [stamp.get(STAMP_WIND_X), stamp.get(STAMP_WIND_Y)];
            let air_cells = tiles.flat_map(|tile| {
                let sheet = tile / grid.tiles_per_sheet;
                let [columns, rows] = grid.air_over_tile(tile);
                rows.flat_map(move |row| {
                    columns
                        .clone()
                        .map(move |column| SharedWords::Wind { sheet, column, row })
                })
            });
            air_cells.map(|words| (words, wind)).collect()
        }
        TOOL_HEAT => Vec::new(),
        TOOL_FLAG if stamp.get(STAMP_FLAG) & (FOIL | WALL) == 0 => Vec::new(),
        // All the others lay scent, or else derive their cells' planes, which may bury a trail.
        tool => tiles
            .map(|tile| {
                (
                    SharedWords::Scent { tile },
                    [(tool == TOOL_SCENT).into(); 2],
                )
            })
            .collect(),
    }
}

/// The messages of a step's dispatches. There is one, unless stamps would race for the same wind or
/// scent, or too many fall on one tile.
pub(super) fn messages(grid: &Grid, stamps: &[Stamp]) -> Vec<Vec<i32>> {
    let mut messages = Vec::new();
    let mut first = 0;
    let mut written = HashMap::new();
    let mut stamps_on_tile: HashMap<i32, usize> = HashMap::new();
    for (number, stamp) in stamps.iter().enumerate() {
        let writes = overwritten(grid, stamp);
        let would_race = writes
            .iter()
            .any(|(words, value)| written.get(words).is_some_and(|other| other != value));
        let is_crowded = stamp
            .patches()
            .any(|(tile, _)| stamps_on_tile.get(&tile) == Some(&MAX_STAMPS_PER_TILE));
        if would_race || is_crowded {
            messages.push(message(&stamps[first..number]));
            first = number;
            written.clear();
            stamps_on_tile.clear();
        }
        written.extend(writes);
        for (tile, _) in stamp.patches() {
            *stamps_on_tile.entry(tile).or_default() += 1;
        }
    }
    if first < stamps.len() {
        messages.push(message(&stamps[first..]));
    }
    messages
}

fn message(stamps: &[Stamp]) -> Vec<i32> {
    let mut pairs_by_tile: BTreeMap<i32, Vec<i32>> = BTreeMap::new();
    let mut stamp_words = Vec::new();
    for stamp in stamps {
        let start = stamp_words.len() as i32;
        for (tile, cover) in stamp.patches() {
            pairs_by_tile
                .entry(tile)
                .or_default()
                .extend([start, start + cover]);
        }
        stamp_words.extend_from_slice(stamp.words());
    }

    let mut words = vec![pairs_by_tile.len() as i32];
    let mut next = LIST_START + pairs_by_tile.len() as i32 * STAMPED_TILE_WORDS;
    for (&tile, pairs) in &pairs_by_tile {
        let mut entry = [0; STAMPED_TILE_WORDS as usize];
        entry[STAMPED_TILE as usize] = tile;
        entry[STAMPED_START as usize] = next;
        next += pairs.len() as i32;
        entry[STAMPED_END as usize] = next;
        words.extend(entry);
    }
    words.extend(
        pairs_by_tile
            .values()
            .flatten()
            .map(|address| next + address),
    );
    words.extend(stamp_words);
    words
}
