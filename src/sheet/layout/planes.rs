//! What a cell holds. A plane is one number of every cell; the sheet is stored tile by tile, and a
//! tile plane by plane.
//!
//! Saves know planes by name, so a plane may go anywhere in its part of the table. They know flags, tags and
//! layers by their bits, so a new one of those goes last.

use crate::gpu::{Source, shared_consts, shared_table};

/// A component's id: `IDS_PER_PHASE` × its phase + its bit in the phase's mask.
pub(crate) type Id = i32;
pub(crate) type Phase = i32;

shared_table! {
    /// How a component lies on the sheet, which decides how it moves.
    numbers Phases: PHASES {
        /// Water, and what goes where water goes.
        SOLUTE,
        /// Moles of acid and of charge, whose mass is counted among the solutes; and `BOUND_HEAT`.
        ION,
        /// Liquid that floats.
        FAT,
        /// Dust and mist in the air.
        ALOFT,
        POWDER,
        SOLID,
        /// The paper itself.
        SHEET,
    }
}

shared_table! {
    /// After these fixed planes comes one for each component's amount.
    typed Plane: FIXED_PLANES {
        // State that only the cell itself changes.
        /// How far the fire's front would have gone in still air since it lit this cell, in 1/65,536
        /// cells.
        FRONT,
        PLATE_TEMPERATURE,
        PEAK_TEMPERATURE,
        /// 1 + the step in which a flame first stood here.
        FIRST_FLAME,
        /// The mass of all the CO₂ that has come off.
        GAS_MADE,
        /// The step in which a wall first stood here.
        WALL_BUILT,
        /// Of a `LOW_WALL`, as a depth.
        WALL_HEIGHT,
        /// What its `FOIL` is made of, as a place in the curves of foils.
        FOIL_OF,
        /// The mass of all that actions have added.
        ADDED,

        // What `derive_planes` works out from the state, so that neighbours need not. Each of
        // water's planes, here and below, is followed by fat's.
        /// Heat capacity: energy for each kelvin, × 16.
        CAPACITY,
        TEMPERATURE,
        /// Energy through a face in a step for each kelvin, × 256.
        CONDUCTANCE,
        /// The same for its foil, which conducts in substeps of its own.
        METAL_CONDUCTANCE,
        /// How much is dissolved: the mass of water whose freezing point it would lower by 64 K.
        ANTIFREEZE,
        DEPTH,
        /// The depth of liquid that is free to run.
        WATER_POOL,
        FAT_POOL,
        /// The fall over a face that would drive the pool a cell in a step, against its viscosity.
        WATER_RESISTANCE,
        FAT_RESISTANCE,
        /// Liquid in the paper that can wick, or `NONE` where the paper is gone or covered.
        WICKING_WATER,
        WICKING_FAT,
        /// The height of all that a pool of water lies on.
        BED,
        /// How soapy its water is, of 256.
        LATHER,
        FAT_DEPTH,
        POWDER_DEPTH,
        /// The rise from one cell to the next at which its powder rests.
        REPOSE,
        PH,
        SMELL,
        /// The tags of all that there is enough of to notice.
        TAGS,

        // State that flows change. Only these, and the components, have pending changes.
        ENERGY,
        FLAGS,
        /// The gas in its bubbles, as a depth.
        FOAM,
        /// A pool's speeds at its right face and its bottom one; see `stored_speed`.
        WATER_SPEEDS,
        FAT_SPEEDS,
        /// `INLAND`, and the parts of it that its faces took; see `start_of_part`.
        WATER_OUTFLOWS,
        FAT_OUTFLOWS,
        /// For each phase, a bit for each component that is here. A cell costs what it holds.
        MASKS[PHASES],
    }
}

shared_table! {
    /// The bits of the plane `FLAGS`.
    bits Flags: ALL_FLAGS {
        FOIL,
        WALL,
        FULL,
        /// Wet or finely powdered, so that trail is lost here.
        SCRUBBED,
        PAPER_ALIGHT,
        /// Fat or dust is burning.
        OPEN_FLAME,
        // Tools set these for one step.
        ON_PLATE,
        UNDER_LID,
        IN_FLAME,
        // What the cell has seen of its neighbours in this step.
        BY_OPEN_FLAME,
        BY_ANY_FLAME,
        FRONT_ARRIVES,
        /// A hammer or a swat comes down in this step.
        STRUCK,
        /// It was struck or under a lid in the last step, which is when animals look.
        COVERED,
        /// Its `WALL` has a height, so liquid can run over it.
        LOW_WALL,
    }
}

shared_table! {
    /// What a component is like. `IS_BAD_FOR_DOGS` is "bad-for-dogs" in `materials.toml`.
    bits Tags: ALL_TAGS {
        IS_DYE,
        IS_INDICATOR,
        IS_FINE,
        IS_SUGAR,
        IS_FOOD,
        IS_SWEET,
        IS_DRINK,
        IS_BROWN,
        IS_SET,
        IS_FAT,
        IS_MOLTEN,
        IS_GRAIN,
        IS_MEATY,
        IS_SALTY,
        IS_BAD_FOR_DOGS,
        IS_CRYSTAL,
        IS_CHARRED,
    }
}

shared_table! {
    /// What a tile has to do in a step. Each layer sleeps by itself.
    bits WakeFlags: ALL_WAKE_FLAGS {
        /// Conduction, and all that a cell does alone. Whatever wakes matter wakes this too.
        HEAT_AWAKE,
        MATTER_AWAKE,
        SCENT_AWAKE,
        /// The constants have changed, so even bare paper must derive its planes again.
        CONSTANTS_CHANGED,
        /// There is wind somewhere on the sheet. This wakes nothing, but spares cells a look at the
        /// air when there is none.
        WINDY,
        /// Heat is awake, and the tile has had metal. This wakes nothing either.
        METALLIC,
        /// Likewise for anything besides its paper.
        MAY_HOLD_MATTER,
    }
}

shared_table! {
    /// What a tile has ever held.
    bits TileHistory: ALL_TILE_HISTORY {
        /// A wind must wake it.
        HAS_HELD_POWDER,
        HAS_HELD_METAL,
        /// Whatever comes to a tile wakes its matter, so without this it holds only paper.
        HAS_WOKEN_MATTER,
    }
}

shared_consts! {
    TILE_SIDE: i32 = 16;
    TILE_CELLS: i32 = TILE_SIDE * TILE_SIDE;
    /// From one plane of a tile to the next. Without the padding, a cell's planes would fight over
    /// a few sets of the cache.
    PLANE_WORDS: i32 = TILE_CELLS + 32;

    FIRST_PENDING_PLANE: i32 = ENERGY.0;

    IDS_PER_PHASE: i32 = 32;
    IDS: i32 = IDS_PER_PHASE * PHASES;
    WATER: Id = IDS_PER_PHASE * SOLUTE;
    /// The mass of every dissolved salt.
    MINERALS: Id = WATER + 1;
    /// The net charge of all the ions that are no acid.
    CHARGE: Id = IDS_PER_PHASE * ION;
    /// The energy that was spent on splitting the solution's acids and water into ions. It goes
    /// where they go, and comes back as heat when they join again.
    BOUND_HEAT: Id = CHARGE + 1;
    /// Those two, as a mask. Every other ion is an acid.
    NO_ACIDS: i32 = 3;
    PAPER: Id = IDS_PER_PHASE * SHEET;

    FLAMES: i32 = PAPER_ALIGHT | OPEN_FLAME | IN_FLAME;
    FLAGS_OF_ONE_STEP: i32 = ON_PLATE | UNDER_LID | IN_FLAME | STRUCK | COVERED
        | BY_OPEN_FLAME | BY_ANY_FLAME | FRONT_ARRIVES;
    ALL_LAYERS: i32 = ALL_WAKE_FLAGS & !(CONSTANTS_CHANGED | WINDY | METALLIC | MAY_HOLD_MATTER);

    /// A cell works out what crosses a face outward, and then what crosses it inward.
    WAYS: i32 = 2;
    /// The faces of a cell each take from their own parts of it, of which there are so many.
    PARTS: i32 = 128;
    /// Conduction may take the rest of its heat.
    POURABLE_PARTS: i32 = 112;
    /// None of a pool's four neighbours is dry.
    INLAND: i32 = 1 << 28;
    /// A cell in a step, as a pool remembers its speed.
    SPEED_OF_A_CELL: i32 = 1 << 14;
    MAX_INERTIA: i32 = 1 << 28;
    /// No smaller fall over a face moves a pool, or what is in the paper, so both come to rest.
    RESTING_FALL: i32 = 128;
    RESTING_WICK: i32 = 8;
}

pub(super) fn wgsl_of_planes(source: Source) -> Source {
    let parts = [
        Phases::wgsl,
        Plane::wgsl,
        Flags::wgsl,
        Tags::wgsl,
        WakeFlags::wgsl,
        TileHistory::wgsl,
        constants,
    ];
    parts.into_iter().fold(
        source.code("alias Id = i32;\nalias Phase = i32;"),
        Source::with,
    )
}

/// One plane of a tile's words, without its padding.
pub(crate) fn plane_of(tile: &[i32], plane: Plane) -> &[i32] {
    &tile[(plane.0 * PLANE_WORDS) as usize..][..TILE_CELLS as usize]
}
