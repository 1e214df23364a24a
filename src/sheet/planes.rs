//! The sheet's units, and the layout of its buffers, for Rust and WGSL alike.
//!
//! Every amount is a whole number *per area*, so the same number means the same thing at any cell size. At cells
//! of 0.5 mm a unit of mass is 1 ng and a unit of energy 0.1 µJ.

use crate::gpu::{shared_consts, shared_struct};

pub(crate) const STEPS_A_SECOND: i32 = 60;
pub(crate) const MASS_PER_G_M2: f64 = 250.0;
/// Energy counts from the room's temperature.
pub(crate) const ENERGY_PER_J_M2: f64 = 2.5;
pub(crate) const HEAT_PER_K: f64 = 256.0;
/// A unit of mass at 1,000 kg/m³ is a unit deep.
pub(crate) const DEPTH_PER_MM: f64 = 250_000.0;
/// A unit is 1 µM in 1 mm of water.
pub(crate) const IONS_PER_MOL_M2: f64 = 1e6;
pub(crate) const WIND_PER_MM_S: f64 = 16.0;

shared_consts! {
    /// The grid is stored tile by tile, and each tile plane by plane.
    SIDE: i32 = 16;
    CELLS: i32 = SIDE * SIDE;
    /// From one plane of a tile to the next. Without the padding, a cell's planes would fight over a few cache sets.
    PLANE_WORDS: i32 = CELLS + 32;
    /// A share of 1, for rates and tables.
    WHOLE: i32 = 1 << 28;
    /// Products and quotients stop here rather than wrap.
    HUGE: i32 = (1 << 30) - 1;
    /// The id of no component; also a site off the sheet.
    NONE: i32 = -1;

    // Phases. A component's id is 32 × its phase + its bit in the phase's mask.
    SOLUTE: i32 = 0;
    ION: i32 = 1;
    FAT: i32 = 2;
    ALOFT: i32 = 3;
    POWDER: i32 = 4;
    SOLID: i32 = 5;
    SHEET: i32 = 6;
    PHASES: i32 = 7;
    IDS: i32 = 32 * PHASES;
    WATER: i32 = 0;
    MINERALS: i32 = 1;
    CHARGE: i32 = 32 * ION;
    PAPER: i32 = 32 * SHEET;

    // Planes of state. After these come the components' own.
    ENERGY: i32 = 0;
    FLAGS: i32 = 1;
    /// How far the fire's front has gone since it lit this cell, in 1/65,536 cells.
    FRONT: i32 = 2;
    PLATE: i32 = 3;
    PEAK: i32 = 4;
    /// 1 + the step at which a flame first stood here.
    FIRST_FLAME: i32 = 5;
    GAS_MADE: i32 = 6;
    /// The step in which a wall first stood here.
    WALL_BUILT: i32 = 7;
    // Planes that `take_stock` derives from the state.
    /// Energy for each kelvin, × 16.
    CAPACITY: i32 = 8;
    HEAT: i32 = 9;
    /// Energy through a face in a step for each kelvin, × 256.
    CONDUCTANCE: i32 = 10;
    DEPTH: i32 = 11;
    /// Water above the pinning depth, and soaked water that can wick.
    POOL: i32 = 12;
    WICK: i32 = 13;
    /// Liquid fat: all of it, and what is above the pinning depth.
    OILS: i32 = 14;
    SLICK: i32 = 15;
    /// Powder: its height, and the rise from one cell to the next at which it rests.
    PILE: i32 = 16;
    REPOSE: i32 = 17;
    PH: i32 = 18;
    SMELL: i32 = 19;
    /// The tags of all that there is enough of to notice.
    TAGS: i32 = 20;
    /// For each phase, a mask of the components that are here. A cell costs what it holds.
    HOLDS: i32 = 21;
    FIXED_PLANES: i32 = HOLDS + PHASES;

    // Bits of FLAGS. Tools set the last three for one step.
    FOIL: i32 = 1;
    WALL: i32 = 2;
    FULL: i32 = 4;
    /// Wet or finely powdered: trail is lost here.
    SCRUBBED: i32 = 8;
    PAPER_ALIGHT: i32 = 16;
    /// Fat or dust is burning.
    OPEN_FLAME: i32 = 32;
    ON_PLATE: i32 = 64;
    UNDER_LID: i32 = 128;
    IN_FLAME: i32 = 256;
    FLAMES: i32 = PAPER_ALIGHT | OPEN_FLAME | IN_FLAME;
    // What the first pass saw around a cell; these too last one step.
    BY_OPEN_FLAME: i32 = 512;
    BY_ANY_FLAME: i32 = 1024;
    FRONT_ARRIVES: i32 = 2048;
    /// A hammer or a swat comes down; and, for the animals to find, that or a lid was here in the last step.
    STRUCK: i32 = 4096;
    COVERED: i32 = 8192;
    PASSING_FLAGS: i32 = STRUCK | COVERED | ON_PLATE | UNDER_LID | IN_FLAME | BY_OPEN_FLAME | BY_ANY_FLAME | FRONT_ARRIVES;

    // Bits of a component's tags, in the order of `rules::TAGS`.
    IS_DYE: i32 = 1;
    IS_INDICATOR: i32 = 2;
    IS_FINE: i32 = 4;
    IS_SUGAR: i32 = 8;
    IS_FOOD: i32 = 16;
    IS_SWEET: i32 = 32;
    IS_DRINK: i32 = 64;
    /// The least mass that an animal notices: 2 g/m².
    NOTICED: i32 = 500;

    // Layers that sleep apart. Moving matter always wakes heat.
    HEAT_AWAKE: i32 = 1;
    MATTER_AWAKE: i32 = 2;
    SCENT_AWAKE: i32 = 4;
    ALL_AWAKE: i32 = 7;
    /// The rules have changed, so even bare paper must take stock.
    RESTOCK: i32 = 8;

    /// A cell takes no more once it is 48 mm deep, or holds as many ions as this × IONS_A_DEPTH.
    FULL_DEPTH: i32 = 12_000_000;
    IONS_A_DEPTH: i32 = 32;
    /// A burnt-out cell still has a little of the table to warm.
    LEAST_CAPACITY: i32 = 1024;
    /// Each kind of ion is rounded by itself when water moves, so charges may be out of balance by this many
    /// times the square root of their number, through rounding alone.
    STRAY_IONS: i32 = 4;
    PH_STEPS: i32 = 50;
    TOP_PH: i32 = 14 * PH_STEPS;
    FULL_SCENT: i32 = 1 << 20;
    /// Ants' places are in 1/4,096 cells, and a turn is 65,536.
    FINE: i32 = 4096;
    TURN: i32 = 65_536;

    // The board holds all that threads write atomically. It starts with these, then has the regions of `Grid`.
    /// While a step is being scheduled: the tiles that are awake, and their load.
    AWAKE_TILES: i32 = 0;
    AWAKE_LOAD: i32 = 1;
    /// A step's load is what it costs, in tiles of bare paper. A tile in which matter moves takes 5 to 12 times as
    /// long.
    MATTER_LOAD: i32 = 8;
    // Each tile's accounts, of two words each.
    MASS_ADDED: i32 = 0;
    MASS_LEFT: i32 = 1;
    ENERGY_ADDED: i32 = 2;
    ENERGY_LEFT: i32 = 3;
    CELL_STEPS: i32 = 4;
    ACCOUNTS: i32 = 5;
    // Each tile's first event of each kind since the host last looked.
    FLARE: i32 = 0;
    SPATTER: i32 = 1;
    OVERFLOW: i32 = 2;
    FUMES: i32 = 3;
    EVENTS: i32 = 4;
    /// A scent cell is 2 × 2 cells. A tile has their strengths, the ants' new marks, the ants that are arriving,
    /// and those that are there.
    SCENTS: i32 = CELLS / 4;
    MARKS: i32 = SCENTS;
    ARRIVING: i32 = 2 * SCENTS;
    CROWD: i32 = 3 * SCENTS;
    SCENT_WORDS: i32 = 4 * SCENTS;
    // An air cell: these five for even steps and again for odd ones, then what the cells under it give off.
    WIND_X: i32 = 0;
    WIND_Y: i32 = 1;
    SMOKE: i32 = 2;
    STEAM: i32 = 3;
    ODOUR: i32 = 4;
    AIRS: i32 = 5;
    AIR_WORDS: i32 = 3 * AIRS;
    /// Each sheet has room for this many probes' counts of ants' visits.
    MOST_PROBES: i32 = 256;
    // A cell's inbox, for what is thrown or blown to it. Then come a word for each fat and each dust, and
    // the masks of both phases.
    /// `ARRIVES` if anything came, and `ALIGHT` too if it burns.
    INBOX_NEWS: i32 = 0;
    ARRIVES: i32 = 1;
    ALIGHT: i32 = 2;
    INBOX_ENERGY: i32 = 1;
    /// 1 + the highest number of the ants that ask for a crumb here; then the same for the one that has been given
    /// it, and 2 × the crumb's mass + 1 if it is sweet.
    INBOX_CLAIM: i32 = 2;
    INBOX_WINNER: i32 = 3;
    INBOX_CRUMB: i32 = 4;
    INBOX_MASSES: i32 = 5;

    // What hinders an ant, from the least to the worst.
    OPEN_PAPER: i32 = 0;
    SHUNNED: i32 = 1;
    WALLED: i32 = 2;
    OFF_THE_SHEET: i32 = 3;

    // What an ant is about.
    SEARCHING: i32 = 0;
    RETURNING: i32 = 1;
    CARRYING: i32 = 2;
    SCOUTING: i32 = 3;
    CLAIMING: i32 = 4;

    // A larger animal asks what it senses in these words: its sheet, x, y, the first ray's angle, how many cells it
    // sees, the tags that it wants and avoids, whether it wades, and its slot on the board.
    REQUEST_WORDS: i32 = 9;
    RAYS: i32 = 16;
    // Its slot has the reply, and then its pouch, where what it takes from the sheet gathers until the next reply.
    SENSED_TROUBLE: i32 = 0;
    SENSED_POOL: i32 = 1;
    SENSED_ODOUR: i32 = 2;
    SENSED_WIND: i32 = 3;
    SENSED_RAYS: i32 = 5;
    /// In cells: how far the way is clear, where a free spot is, and where something wanted lies; its tags; the odour
    /// a little way out.
    RAY_WORDS: i32 = 5;
    SENSED_POUCH: i32 = SENSED_RAYS + RAYS * RAY_WORDS;
    /// By id for solutes and ions, and then what has been eaten.
    POUCH_EATEN: i32 = 64;
    POUCH_WORDS: i32 = 5 * RAYS;
    SLOT_WORDS: i32 = SENSED_POUCH + 2 * POUCH_WORDS;

    // Tables at the start of each sheet's curves; each acid's comes after them.
    /// 2^(n / 256) × 65,536.
    EXP2_AT: i32 = 0;
    /// sin of n / 1,024 turns × 16,384.
    SINE_AT: i32 = EXP2_AT + 256;
    /// −log₂(n / 255) × 256.
    DARKNESS_AT: i32 = SINE_AT + 1024;
    /// The perceptual colour scale.
    SCALE_AT: i32 = DARKNESS_AT + 256;
    /// Yeast's vigour at each °C.
    VIGOUR_AT: i32 = SCALE_AT + 256;
    /// At each step of pH: free protons for each unit of water, and the indicator's colour.
    PROTONS_AT: i32 = VIGOUR_AT + 128;
    INDICATOR_AT: i32 = PROTONS_AT + TOP_PH + 1;
    /// For each probe: the step from which it counts, x, y and radius.
    PROBES_AT: i32 = INDICATOR_AT + TOP_PH + 1;
    PROBE_WORDS: i32 = 4;
    ACIDS_AT: i32 = PROBES_AT + MOST_PROBES * PROBE_WORDS;

    // A stamp is words: a header, its doses, then its patches.
    STAMP_TOOL: i32 = 0;
    STAMP_CELLS: i32 = 1;
    STAMP_DOSES: i32 = 2;
    STAMP_PATCHES: i32 = 3;
    /// Four words for the tool's own use.
    STAMP_VALUES: i32 = 4;
    STAMP_WORDS: i32 = 8;
    /// A dose: the component, what every cell gets, how many get one more, and the turn at which those begin.
    DOSE_WORDS: i32 = 4;
    /// A patch: the tile, its first cell's turn for a dose's remainder, and for each row its cells as 16 bits, under
    /// the number of covered cells in the rows above.
    PATCH_WORDS: i32 = 2 + SIDE;
    TOOL_ADD: i32 = 0;
    TOOL_WIPE: i32 = 1;
    TOOL_FLAG: i32 = 2;
    TOOL_FAN: i32 = 3;
    TOOL_SCENT: i32 = 4;
    TOOL_TAKE: i32 = 5;
    TOOL_KEEP_TEMPERATURE: i32 = 6;

    // A survey is words: the number of its patches, the tags of what counts as browning, the patches, and then room
    // for a record of each.
    SURVEY_PATCHES: i32 = 0;
    SURVEY_BROWN_TAGS: i32 = 1;
    SURVEY_WORDS: i32 = 2;
    // A record starts with each cell's mass of what is brown, and two greatest values.
    RECORD_PEAK: i32 = CELLS;
    /// `HUGE` − `FIRST_FLAME`, so that the earliest is the greatest.
    RECORD_FIRST_FLAME: i32 = CELLS + 1;
    /// Then come its sums, each as that of the values' low 16 bits and that of the rest, so that neither can wrap.
    RECORD_SUMS: i32 = CELLS + 2;
    /// Three: red, green and blue.
    SUM_COLOUR: i32 = 0;
    SUM_HEAT: i32 = 3;
    SUM_DEPTH: i32 = 4;
    SUM_GAS_MADE: i32 = 5;
    SUM_SMOKE: i32 = 6;
    SUM_ODOUR: i32 = 7;
    SUM_SCENT: i32 = 8;
    SUM_BURNING: i32 = 9;
    /// Two for each component: over all the cells, and over the wet ones.
    SUM_COMPONENTS: i32 = 10;
    MOST_RECORD_WORDS: i32 = RECORD_SUMS + 2 * (SUM_COMPONENTS + 2 * IDS);

    VIEW_PAPER: i32 = 0;
    VIEW_HEAT: i32 = 1;
    VIEW_PH: i32 = 2;
    VIEW_SCENT: i32 = 3;
    VIEW_DUST: i32 = 4;
}

shared_struct! {
    /// The shape of some sheets that step together, and where the board's regions start.
    struct Grid {
        width: i32,
        height: i32,
        tiles_across: i32,
        tiles_down: i32,
        tiles_a_sheet: i32,
        sheets: i32,
        planes: i32,
        /// Cells along the side of an air cell.
        air_side: i32,
        air_across: i32,
        air_down: i32,
        curve_words: i32,
        /// The plane of the first component that can be thrown or blown.
        flying_plane: i32,
        inbox_words: i32,
        record_words: i32,
        ants: i32,
        /// For larger animals.
        slots: i32,
        /// The layers that may not sleep, to show that sleeping changes nothing.
        sleepless: i32,
        /// Two flags for each sheet, and then for each tile: one for even steps and one for odd.
        air_wake_at: i32,
        wake_at: i32,
        /// Whether each tile has ever held powder, which wind must wake.
        dusty_at: i32,
        books_at: i32,
        events_at: i32,
        visits_at: i32,
        scent_at: i32,
        air_at: i32,
        inbox_at: i32,
        slots_at: i32,
        board_words: i32,
        /// The words of whole tiles that one of a GPU's buffers holds.
        bank_words: i32,
    }
}

shared_struct! {
    /// What every thread of a step needs to know. It is a uniform, and not on the board, because DirectX 12 and OpenGL
    /// have no atomic load: each thread would queue to read, modify and write the same word.
    struct Clock {
        /// The size of a dispatch over the awake tiles.
        groups_x: i32,
        groups_y: i32,
        groups_z: i32,
        awake_tiles: i32,
        /// The steps that have been taken.
        now: i32,
        /// The load of the latest step, and that of all the steps of this slice.
        load: i32,
        slice_load: i32,
    }
}

shared_struct! {
    struct Ant {
        x: i32,
        y: i32,
        /// 0 is right, a quarter turn is down.
        heading: i32,
        /// Its number on its sheet, which addresses its chance.
        number: i32,
        sheet: i32,
        /// The step at which it leaves the nest.
        leaves: i32,
        on_trail: i32,
        /// Steps walked, which move its legs.
        paces: i32,
        task: i32,
        /// The mass of its crumb, and 1 if the last one was sweet.
        load: i32,
        rich: i32,
        /// Steps left to pause.
        pause: i32,
        home_x: i32,
        home_y: i32,
        /// Where a scout is sent.
        goal_x: i32,
        goal_y: i32,
        /// Crumbs brought home, and their mass as 2²⁴ × high + low.
        delivered: i32,
        eaten_low: i32,
        eaten_high: i32,
        /// After it has turned back: the paces for which it may yet skirt an edge, laying nothing. Negative if the edge
        /// is on its left.
        skirting: i32,
    }
}

shared_struct! {
    /// A cell that holds nothing but paper, on its way through `settle_bare`.
    struct Bare {
        energy: i32,
        capacity: i32,
        flags: i32,
        plate: i32,
        heat: i32,
        /// Energy to book.
        added: i32,
        left: i32,
        /// The layers that it has stirred, or `NONE` if more is happening to it than heat, and it needs the whole step.
        woken: i32,
    }
}

impl Grid {
    pub fn tiles(&self) -> i32 {
        self.sheets * self.tiles_a_sheet
    }

    pub fn tile_words(&self) -> usize {
        (self.planes * PLANE_WORDS) as usize
    }

    pub fn air_cells(&self) -> i32 {
        self.air_across * self.air_down
    }
}
