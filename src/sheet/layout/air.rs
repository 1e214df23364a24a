//! Where the air is kept, and the sweeps over it that make up its step.
//!
//! The air has a grid of its own, which is coarser than the sheet's. Each of its planes has a rim
//! of two air cells that stay 0, so no stencil need ask whether it has left the sheet.

use super::units::{SATURATED, UNITY, WIND_PER_MM_S};
use crate::gpu::{Source, shared_consts, shared_struct, shared_table};

shared_table! {
    /// The air's state. Saves know these planes by their names in lower case.
    typed AirPlane: AIR_PLANES {
        /// The wind through an air cell's left face and through its top one, in `FACE_PER_WIND`.
        FACE_WIND_X,
        FACE_WIND_Y,
        /// The last step's, from which the next one's is sought.
        AIR_PRESSURE,
        /// The wind in its middle, which is what the sheet feels.
        WIND_X,
        WIND_Y,
        SMOKE,
        STEAM,
        ODOUR,
        /// What the cells under it give off, in the order of the gases.
        SMOKE_SOURCE,
        STEAM_SOURCE,
        ODOUR_SOURCE,
        /// How many of them have a flame.
        FLAMES_BELOW,
        /// How many of them are wall.
        WALL_BELOW,
        /// The ledger of its gases together, each account as 2²⁴ × high + low.
        GAS_ADDED_LOW,
        GAS_ADDED_HIGH,
        GAS_LEFT_LOW,
        GAS_LEFT_HIGH,
    }
}

impl AirPlane {
    /// The rules keep it within these, and count on that.
    pub fn possible_values(self) -> std::ops::RangeInclusive<i32> {
        match self {
            FACE_WIND_X | FACE_WIND_Y => -MAX_FACE_WIND..=MAX_FACE_WIND,
            AIR_PRESSURE => -MAX_PRESSURE..=MAX_PRESSURE,
            WIND_X | WIND_Y => -MAX_FACE_WIND / FACE_PER_WIND..=MAX_FACE_WIND / FACE_PER_WIND,
            SMOKE | STEAM | ODOUR | GAS_ADDED_LOW | GAS_LEFT_LOW => 0..=MAX_GAS,
            // An air cell is at most 64 cells on a side.
            FLAMES_BELOW | WALL_BELOW => 0..=64 * 64,
            _ => 0..=SATURATED,
        }
    }
}

shared_table! {
    /// What the air needs only within a step. These planes have room for the coarser levels too.
    typed WorkPlane: WORK_PLANES {
        /// 1 + the last step in which a lid or a fan was under it, and that fan's wind.
        LID_STEP,
        FAN_STEP,
        FAN_X,
        FAN_Y,
        /// The faces' winds after friction.
        SLOWED_X,
        SLOWED_Y,
        /// How readily pressure drives air through its left face, its top face, and upward.
        OPENING_X,
        OPENING_Y,
        OPENING_UP,
        /// The net inflow that pressure must undo.
        SURPLUS,
        PRESSURE,
        /// For each gas, what it gives over each of four faces in a substep.
        GAS_GIVEN[4 * GASES],
    }
}

shared_table! {
    /// The bits of `AIR_WAKE_REGION`.
    bits AirWakeFlags: ALL_AIR_AWAKE {
        GASES_AWAKE,
        WIND_AWAKE,
    }
}

shared_table! {
    /// Each is the rule of its name.
    numbers SweepKinds: SWEEP_KINDS {
        OPEN_FACES,
        SLOW_WIND,
        CARRY_WIND,
        PROJECT_WIND,
        PUBLISH_WIND,
        FIND_SURPLUS,
        COARSEN_OPENINGS,
        RELAX_PRESSURE,
        RESTRICT_SURPLUS,
        CORRECT_PRESSURE,
        GIVE_GASES,
        TAKE_GASES,
    }
}

shared_consts! {
    GASES: i32 = 3;
    AIR_RIM: i32 = 2;
    /// Just fine enough to divide exactly, to an air cell past the edge of the largest sheet.
    AIR_SIDE_SCALE: i32 = 1 << 18;
    /// Faces' winds are finer than others by this, since friction changes them by very little in a
    /// step.
    FACE_PER_WIND: i32 = 512;
    /// Gases keep up with a wind that crosses so many air cells in a step.
    MAX_GAS_SUBSTEPS: i32 = 16;
    /// The side of an air cell, for points within it.
    AIR_CELL: i32 = 1 << 16;
    /// The openings of a face in free air, and of one in a fan.
    OPEN_FACE: i32 = 16;
    FAN_FACE: i32 = 1;
    /// The share of a shear that friction can take in a step and stay stable.
    MAX_VISCOSITY: i32 = UNITY / 25 * 6;
    // These keep every sum within a word.
    /// 4 m/s.
    MAX_FACE_WIND: i32 = 1 << 25;
    MAX_PRESSURE: i32 = 1 << 29;
    MAX_PRESSURE_FALL: i32 = 1 << 24;
    /// 512 times as thick as it is drawn. More than this leaves upward.
    MAX_GAS: i32 = 1 << 24;
}

pub(crate) const FACE_PER_MM_S: f64 = WIND_PER_MM_S * FACE_PER_WIND as f64;

shared_struct! {
    /// The air's own grid, or a coarser one on which pressure is also solved.
    struct AirLevel {
        across: i32,
        down: i32,
        /// The place of its first cell in a plane, and from one row to the next.
        start: i32,
        stride: i32,
    }
}

shared_struct! {
    /// One rule, for every cell or face of a level. A sweep reads nothing that it writes elsewhere,
    /// so its threads may go in any order.
    struct Sweep {
        kind: i32,
        /// The gases' substep, or the colour of the cells that are relaxed.
        round: i32,
        /// Of threads.
        columns: i32,
        rows: i32,
        level: AirLevel,
        /// The level that it reads, if that is another.
        other: AirLevel,
    }
}

/// Pressure spreads over a level of this size in `LAST_RELAXATIONS`.
const COARSEST_SIDE: i32 = 5;
const LAST_RELAXATIONS: i32 = 4;
/// An even number, so that a cycle may overshoot and the pair still cannot.
const CYCLES: i32 = 2;

impl AirLevel {
    pub fn finest(across: i32, down: i32) -> Self {
        Self::after(0, across, down)
    }

    fn after(places: i32, across: i32, down: i32) -> Self {
        let stride = across + 2 * AIR_RIM;
        Self {
            across,
            down,
            start: places + AIR_RIM * stride + AIR_RIM,
            stride,
        }
    }

    /// The places that it and all finer levels take.
    pub fn end(self) -> i32 {
        self.start - AIR_RIM + (self.down + AIR_RIM) * self.stride
    }

    /// Itself, and each coarser level.
    pub fn and_coarser(self) -> Vec<Self> {
        let coarser = |fine: &Self| {
            (fine.across.max(fine.down) > COARSEST_SIDE)
                .then(|| Self::after(fine.end(), (fine.across + 1) / 2, (fine.down + 1) / 2))
        };
        std::iter::successors(Some(self), coarser).collect()
    }

    fn over_cells(self, kind: i32, other: Self) -> Sweep {
        Sweep {
            kind,
            round: 0,
            columns: self.across,
            rows: self.down,
            level: self,
            other,
        }
    }

    /// A row has one face more than it has cells.
    fn over_faces(self, kind: i32, other: Self) -> Sweep {
        Sweep {
            columns: self.across + 1,
            rows: self.down + 1,
            ..self.over_cells(kind, other)
        }
    }

    /// The white cells of a chessboard, and then the black ones.
    fn relaxation(self) -> [Sweep; 2] {
        [0, 1].map(|round| Sweep {
            round,
            columns: (self.across + 1) / 2,
            ..self.over_cells(RELAX_PRESSURE, self)
        })
    }

    /// All of the wind's step.
    pub fn wind_sweeps(self) -> Vec<Sweep> {
        let levels = self.and_coarser();
        let mut sweeps =
            Vec::from([OPEN_FACES, SLOW_WIND, CARRY_WIND].map(|kind| self.over_faces(kind, self)));
        sweeps.push(self.over_cells(FIND_SURPLUS, self));
        for &[fine, coarse] in levels.array_windows() {
            sweeps.push(coarse.over_faces(COARSEN_OPENINGS, fine));
        }
        for _ in 0..CYCLES {
            add_cycle(&mut sweeps, &levels);
        }
        sweeps.extend([PROJECT_WIND, PUBLISH_WIND].map(|kind| self.over_faces(kind, self)));
        sweeps
    }

    /// As many as the gases could need.
    pub fn gas_sweeps(self) -> impl Iterator<Item = Sweep> {
        (0..MAX_GAS_SUBSTEPS).flat_map(move |round| {
            [GIVE_GASES, TAKE_GASES].map(|kind| Sweep {
                round,
                ..self.over_cells(kind, self)
            })
        })
    }
}

/// A W-cycle of multigrid: what relaxation leaves is smooth, and is solved for on the next level,
/// twice.
fn add_cycle(sweeps: &mut Vec<Sweep>, levels: &[AirLevel]) {
    let [fine, coarse, ..] = *levels else {
        sweeps.extend((0..LAST_RELAXATIONS).flat_map(|_| levels[0].relaxation()));
        return;
    };
    sweeps.extend(fine.relaxation());
    sweeps.push(coarse.over_cells(RESTRICT_SURPLUS, fine));
    add_cycle(sweeps, &levels[1..]);
    if levels.len() > 2 {
        add_cycle(sweeps, &levels[1..]);
    }
    sweeps.push(fine.over_cells(CORRECT_PRESSURE, coarse));
    sweeps.extend(fine.relaxation().into_iter().rev());
}

pub(super) fn wgsl_of_air(source: Source) -> Source {
    let parts = [
        AirPlane::wgsl,
        WorkPlane::wgsl,
        AirWakeFlags::wgsl,
        SweepKinds::wgsl,
        constants,
        Source::structure::<AirLevel>,
        Source::structure::<Sweep>,
    ];
    parts.into_iter().fold(source, Source::with)
}
