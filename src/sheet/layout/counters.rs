//! The counters: one buffer of atomic words, for all that more than one thread may write.

use super::planes::TILE_CELLS;
use crate::gpu::{Source, shared_consts, shared_table};

shared_table! {
    /// A region has a record for each sheet, tile or animal. `Grid::new` sizes them. The twin's
    /// passes of the scent and the air see only their own regions, and those before them.
    typed Region: REGIONS {
        /// For each sheet, its `AirWakeFlags`: a word for even steps and one for odd.
        AIR_WAKE_REGION,
        /// For each tile, its `WakeFlags`, likewise.
        WAKE_REGION,
        /// For each tile, its `TileHistory`.
        HISTORY_REGION,
        /// For each tile, each `Account` as a low and a high word.
        LEDGER_REGION,
        /// For each tile, its first of each `GridEvent` since the host last looked.
        EVENT_REGION,
        /// For each sheet, the ants' visits to each probe.
        VISIT_REGION,
        /// For each sheet, the greatest sum of an air cell's two faces' speeds in this step.
        FASTEST_WIND_REGION,
        /// For each tile, `ScentWords`.
        SCENT_REGION,
        /// For each sheet, each `AirPlane`.
        AIR_REGION,
        /// For each sheet, each `WorkPlane`.
        AIR_WORK_REGION,
        /// For each tile, a plane for each `InboxWord`.
        INBOX_REGION,
        /// For each larger animal, `SlotWords`.
        SLOT_REGION,
    }
}

shared_table! {
    /// Saves know accounts by their order.
    typed Account: ACCOUNTS {
        MASS_ADDED,
        MASS_LEFT,
        ENERGY_ADDED,
        ENERGY_LEFT,
        CELL_STEPS,
    }
}

shared_table! {
    /// What a cell can announce. Saves know these by their order.
    typed GridEvent: GRID_EVENTS {
        FLARE,
        SPATTER,
        OVERFLOW,
        FUMES,
    }
}

shared_table! {
    /// A scent cell is 2 × 2 cells. Each of these is a word for every scent cell of a tile.
    numbers ScentWords: SCENT_WORDS {
        SCENT_STRENGTH[SCENTS_PER_TILE],
        /// What ants have laid in this step.
        SCENT_MARKS[SCENTS_PER_TILE],
        ANTS_ARRIVING[SCENTS_PER_TILE],
        ANTS_PRESENT[SCENTS_PER_TILE],
    }
}

shared_table! {
    /// A cell's inbox takes what is thrown or blown to it, and ants' requests. After these words
    /// come the mass of each fat and of each thing aloft, and then the masks of those two phases.
    typed InboxWord: FIXED_INBOX_WORDS {
        /// `ANYTHING_ARRIVES`, with `ARRIVES_ALIGHT` if any of it burns.
        INBOX_NEWS,
        INBOX_ENERGY,
        /// 1 + the highest number among the ants that ask for a crumb here.
        INBOX_CLAIM,
        /// The claim that has been granted.
        INBOX_WINNER,
        /// 2 × the crumb's mass, + 1 if it is sweet.
        INBOX_CRUMB,
    }
}

shared_table! {
    /// What one ray finds. Distances are in cells.
    numbers RayWords: RAY_WORDS {
        RAY_CLEAR,
        RAY_FREE_SPOT,
        RAY_WANTED,
        RAY_WANTED_TAGS,
        /// A little way out.
        RAY_ODOUR,
    }
}

shared_table! {
    /// A larger animal's slot: the reply to what it last asked, and what it takes from the sheet.
    numbers SlotWords: SLOT_WORDS {
        SENSED_TROUBLE,
        SENSED_POOL,
        SENSED_ODOUR,
        SENSED_WIND_X,
        SENSED_WIND_Y,
        SENSED_RAYS[RAYS * RAY_WORDS],
        /// Its pouch, as it was when it asked.
        SENSED_POUCH[POUCH_WORDS],
        /// Where bites and soakings gather until it next asks.
        FILLING_POUCH[POUCH_WORDS],
    }
}

shared_consts! {
    SCENTS_PER_TILE: i32 = TILE_CELLS / 4;
    ANYTHING_ARRIVES: i32 = 1;
    ARRIVES_ALIGHT: i32 = 2;
    /// Events are gathered at multiples of this many steps, so they do not depend on how a run is
    /// cut into slices.
    EVENT_STEPS: i32 = 64;
    /// An event's word is this, less its step and its cell, so that the earliest is the greatest.
    EARLIEST_EVENT: i32 = 256 * TILE_CELLS - 1;
    RAYS: i32 = 16;
    /// A pouch has each solute and ion under its id, and then the mass that has been eaten.
    POUCH_EATEN: i32 = 64;
    /// Each ray hands over this much of the pouch.
    POUCH_WORDS_PER_RAY: i32 = 5;
    POUCH_WORDS: i32 = POUCH_WORDS_PER_RAY * RAYS;
}

pub(super) fn wgsl_of_counters(source: Source) -> Source {
    let parts = [
        Region::wgsl,
        Account::wgsl,
        GridEvent::wgsl,
        ScentWords::wgsl,
        InboxWord::wgsl,
        RayWords::wgsl,
        SlotWords::wgsl,
        constants,
    ];
    parts.into_iter().fold(source, Source::with)
}
