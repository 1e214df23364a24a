//! What a tile's cells give to their neighbours in a step; see `crossings.rs`. What stays in the tile
//! joins its pending changes. What leaves waits in its `Outbox`, until the tile next door settles.

use super::neighbours::Side;
use super::per_cell::*;
use crate::math::vectorised;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{Cell, is_inside, keep_awake, tile_at};
use crate::sheet::rules::place::{face_x, face_y};

/// A row of a tile, and a cell more at each end.
const RIMMED_ROW: usize = ROW + 2;

/// What a tile's cells, and those around it, have been given of each plane.
#[derive(Default)]
pub(super) struct Gains {
    planes: Vec<[i32; RIMMED_ROW * RIMMED_ROW]>,
    /// Whether each may not be all 0.
    is_given: Vec<bool>,
}

/// What has left a tile of one plane, by face.
#[derive(Clone)]
struct Parcel {
    plane: Plane,
    corners: [i32; 4],
    sides: [[i32; ROW]; 4],
}

/// All that has left a tile in this step.
#[derive(Clone, Default)]
pub(crate) struct Outbox(Vec<Parcel>);

#[inline(always)]
fn is_mask(plane: Plane) -> bool {
    (MASKS.0..MASKS.0 + PHASES).contains(&plane.0)
}

/// Amounts add up, and the bits of masks gather.
#[inline(always)]
fn combined(old: i32, new: i32, is_mask: bool) -> i32 {
    if is_mask {
        old | new
    } else {
        old.wrapping_add(new)
    }
}

/// The place of the `n`th cell along a face, in a tile or in one with a rim: a square of this side.
#[inline(always)]
fn along_face(face: usize, n: usize, side: usize) -> usize {
    let toward = |step: i32| [0, (side - ROW) / 2 + n, side - 1][(step + 1) as usize];
    toward(face_y(face as i32)) * side + toward(face_x(face as i32))
}

impl Gains {
    /// To the neighbours, on one side, of the strip that starts at `local`.
    #[inline(always)]
    pub fn give(
        &mut self,
        local: i32,
        [across, down]: Side,
        plane: Plane,
        words: &PerCell<i32>,
        is_mask: bool,
    ) {
        let first = ((local >> 4) + 1 + down) as usize * RIMMED_ROW + (1 + across) as usize;
        self.is_given[plane.0 as usize] = true;
        let rows = &mut self.planes[plane.0 as usize][first..][..(ROWS - 1) * RIMMED_ROW + ROW];
        let mut old = PerCell::<i32>::zeros();
        for row in 0..ROWS {
            old.0.0[row * ROW..][..ROW].copy_from_slice(&rows[row * RIMMED_ROW..][..ROW]);
        }
        let new = per_cell!(|n| combined(old.at(n), words.at(n), is_mask));
        for row in 0..ROWS {
            rows[row * RIMMED_ROW..][..ROW].copy_from_slice(&new.0.0[row * ROW..][..ROW]);
        }
    }

    pub fn make_room(&mut self, grid: &Grid) {
        self.planes
            .resize(grid.planes as usize, [0; RIMMED_ROW * RIMMED_ROW]);
        self.is_given.resize(grid.planes as usize, false);
    }
}

vectorised! {
    /// Empties the gains into the tile's pending changes and its outbox.
    pub(super) fn hand_out(gains: &mut Gains, first: &mut Cell, outbox: &mut Outbox) {
        for (plane, is_given) in (0..).map(Plane).zip(&mut gains.is_given) {
            if !std::mem::take(is_given) {
                continue;
            }
            let gained = &mut gains.planes[plane.0 as usize];
            let is_mask = is_mask(plane);
            let mut parcel = Parcel { plane, sides: [[0; ROW]; 4], corners: [0; 4] };
            for n in 0..ROW {
                for (face, side) in parcel.sides.iter_mut().enumerate() {
                    side[n] = gained[along_face(face, n, RIMMED_ROW)];
                }
            }
            for (corner, word) in parcel.corners.iter_mut().enumerate() {
                *word = gained[along_face(4 + corner, 0, RIMMED_ROW)];
            }
            outbox.0.push(parcel);

            let mut inside = [[0; ROW]; ROW];
            for (row, words) in inside.iter_mut().enumerate() {
                words.copy_from_slice(&gained[(row + 1) * RIMMED_ROW + 1..][..ROW]);
            }
            let pending = &mut first.pending[(plane.0 * PLANE_WORDS) as usize..][..ROW * ROW];
            for (word, &new) in pending.iter_mut().zip(inside.as_flattened()) {
                *word = combined(*word, new, is_mask);
            }
            gained.fill(0);
        }
    }
}

impl Outbox {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

/// Adds what has come over one of a tile's faces to its pending changes.
#[inline(always)]
fn collect_over<const FACE: usize>(first: &mut Cell, outboxes: &[Outbox]) {
    let x = first.x + TILE_SIDE * face_x(FACE as i32);
    let y = first.y + TILE_SIDE * face_y(FACE as i32);
    if !is_inside(first, x, y) {
        return;
    }
    for parcel in &outboxes[tile_at(first, x, y) as usize].0 {
        let words = match FACE ^ 1 {
            side @ 0..4 => &parcel.sides[side][..],
            corner => &parcel.corners[corner - 4..][..1],
        };
        if words.iter().fold(0, |bits, word| bits | word) == 0 {
            continue;
        }
        let pending = &mut first.pending[(parcel.plane.0 * PLANE_WORDS) as usize..][..ROW * ROW];
        if is_mask(parcel.plane) {
            for (n, bits) in words.iter().enumerate() {
                pending[along_face(FACE, n, ROW)] |= bits;
            }
            // As `advect` does for a taker.
            keep_awake(first, HEAT_AWAKE | MATTER_AWAKE);
        } else {
            for (n, size) in words.iter().enumerate() {
                pending[along_face(FACE, n, ROW)] += size;
            }
        }
    }
}

vectorised! {
    /// Takes in all that the tiles around have sent. `first` is a tile's first cell.
    pub(super) fn collect(first: &mut Cell, outboxes: &[Outbox]) {
        collect_over::<0>(first, outboxes);
        collect_over::<1>(first, outboxes);
        collect_over::<2>(first, outboxes);
        collect_over::<3>(first, outboxes);
        collect_over::<4>(first, outboxes);
        collect_over::<5>(first, outboxes);
        collect_over::<6>(first, outboxes);
        collect_over::<7>(first, outboxes);
    }
}
