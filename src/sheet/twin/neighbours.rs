//! A tile's planes with their halo, from which a strip reads its neighbours as whole vectors.

use std::cell::{OnceCell, RefCell};

use super::memory::{LINE_WORDS, prefetch};
use super::per_cell::{PerCell, ROW, ROWS};
use crate::math::vectorised;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{Cell, is_on_sheet, site_beside};

/// How far across and down a neighbour is. It is a strip's `Site`.
pub(super) type Side = [i32; 2];
pub(super) const HERE: Side = [0, 0];

/// A tile's plane with a row above and a row below, three times: moved one cell left, in place, and
/// one cell right. What any strip sees on any side is then a piece of it. Past the sheet's edge it
/// is 0.
#[repr(align(64))]
struct Haloed([[[i32; ROW]; ROW + 2]; 3]);

impl Haloed {
    /// From one row of the planes of three tiles that lie side by side.
    #[inline(always)]
    fn set_row(
        &mut self,
        y: usize,
        [left, middle, right]: [&[i32; PLANE_WORDS as usize]; 3],
        row: usize,
    ) {
        let Self([lefts, middles, rights]) = self;
        let first = row * ROW;
        middles[y].copy_from_slice(&middle[first..][..ROW]);
        // A whole vector is read one word off, and its odd word is then put right.
        rights[y].copy_from_slice(&middle[first + 1..][..ROW]);
        match first {
            0 => lefts[y][1..].copy_from_slice(&middle[..ROW - 1]),
            _ => lefts[y].copy_from_slice(&middle[first - 1..][..ROW]),
        }
        lefts[y][0] = left[first + ROW - 1];
        rights[y][ROW - 1] = right[first];
    }
}

/// Room for the planes of one tile after another.
#[derive(Default)]
pub(super) struct Workspace {
    /// Each is gathered when it is first asked for.
    planes: Vec<OnceCell<Box<Haloed>>>,
    gathered: RefCell<Vec<usize>>,
    #[allow(
        clippy::vec_box,
        reason = "they go back into `planes` without being copied"
    )]
    spare: RefCell<Vec<Box<Haloed>>>,
}

pub(super) struct Neighbours<'a> {
    /// The words of the 3 × 3 tiles.
    tiles: [[Option<&'a [i32]>; 3]; 3],
    tile_stride: i32,
    workspace: &'a Workspace,
}

impl<'a> Neighbours<'a> {
    /// `first` is the tile's first cell.
    #[inline(always)]
    pub fn of(first: &Cell<'a>, workspace: &'a mut Workspace) -> Self {
        for plane in workspace.gathered.get_mut().drain(..) {
            workspace
                .spare
                .get_mut()
                .extend(workspace.planes[plane].take());
        }
        workspace
            .planes
            .resize_with(first.grid.planes as usize, OnceCell::new);
        let tile_at = |across, down| {
            let site = site_beside(first, across, down);
            is_on_sheet(first, site).then(|| &first.sheet.cells[site.word()..])
        };
        let steps = [-TILE_SIDE, 0, TILE_SIDE];
        let tiles = steps.map(|down| steps.map(|across| tile_at(across, down)));
        Self {
            tiles,
            tile_stride: first.grid.tile_stride,
            workspace,
        }
    }

    #[inline(always)]
    fn haloed(&self, plane: Plane) -> &'a Haloed {
        self.workspace.planes[plane.0 as usize].get_or_init(|| {
            let spare = self.workspace.spare.borrow_mut().pop();
            let mut haloed = spare.unwrap_or_else(|| Box::new(Haloed([[[0; ROW]; ROW + 2]; 3])));
            gather(self, plane, &mut haloed);
            self.workspace.gathered.borrow_mut().push(plane.0 as usize);
            haloed
        })
    }

    /// A plane of the neighbours on one side of the strip that starts at `local`.
    #[inline(always)]
    pub fn on_side(&self, local: i32, [across, down]: Side, plane: Plane) -> &'a PerCell<i32> {
        let rows = &self.haloed(plane).0[(across + 1) as usize];
        PerCell::view(rows[((local >> 4) + 1 + down) as usize..].as_flattened())
    }

    /// All the bits of a plane in the strip that starts at `local`, and in the cells around it.
    #[inline(always)]
    pub fn bits_near(&self, local: i32, plane: Plane) -> i32 {
        let [lefts, _, rights] = &self.haloed(plane).0;
        let first_row = (local >> 4) as usize;
        let lefts = lefts[first_row..][..ROWS + 2].as_flattened();
        let rights = rights[first_row..][..ROWS + 2].as_flattened();
        let mut bits = 0;
        for n in 0..(ROWS + 2) * ROW {
            bits |= lefts[n] | rights[n];
        }
        bits
    }
}

vectorised! {
    fn gather(neighbours: &Neighbours, plane: Plane, haloed: &mut Haloed) {
        // The next tile will need the column of tiles beyond these.
        let needed = [
            (TILE_CELLS - TILE_SIDE, LINE_WORDS),
            (0, ROW * ROW),
            (0, LINE_WORDS),
        ];
        for ([.., right], (first, count)) in neighbours.tiles.iter().zip(needed) {
            if let Some(right) = right {
                prefetch(
                    right,
                    neighbours.tile_stride + plane.0 * PLANE_WORDS + first,
                    count,
                );
            }
        }
        let mut planes = [[&[0; PLANE_WORDS as usize]; 3]; 3];
        for (words, tile) in planes.as_flattened_mut().iter_mut().zip(neighbours.tiles.as_flattened()) {
            if let Some(tile) = tile {
                let from_plane = &tile[(plane.0 * PLANE_WORDS) as usize..];
                *words = from_plane.first_chunk().expect("a plane has all its words");
            }
        }
        let [above, level, below] = planes;
        haloed.set_row(0, above, ROW - 1);
        haloed.set_row(1, level, 0);
        for row in 1..ROW {
            haloed.set_row(row + 1, level, row);
        }
        haloed.set_row(ROW + 1, below, 0);
    }
}
