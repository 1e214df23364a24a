//! Four rows of a tile, which the vector rules step together. In the passes of the air and the
//! scent, it stands for 64 of their cells instead.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::atomic::AtomicI32;

use super::gains::Gains;
use super::neighbours::{HERE, Neighbours, Side};
use super::per_cell::*;
use crate::sheet::layout::TILE_SIDE;
use crate::sheet::rules::memory::{Cell, is_inside};

pub(super) const STRIPS_PER_TILE: i32 = TILE_SIDE / ROWS as i32;

/// The counters that a pass gives to one thread alone: a sheet's air, or a tile's scent.
#[derive(Default)]
pub(super) struct OwnCounters<'a> {
    pub air: &'a mut [AtomicI32],
    pub work: &'a mut [AtomicI32],
    pub scent: &'a mut [AtomicI32],
}

/// It has the fields of a `Cell`. Those that are uniform are its first cell's.
pub(super) struct Strip<'a> {
    pub first: Cell<'a>,
    /// Only in the pass that reads them.
    pub neighbours: Option<&'a Neighbours<'a>>,
    /// Only in the pass in which matter flows.
    pub gains: Option<&'a mut Gains>,
    pub own_counters: Option<RefCell<OwnCounters<'a>>>,
    pub site: Side,
    pub x: PerCell<i32>,
    pub y: PerCell<i32>,
    pub local: PerCell<i32>,
    pub energy: PerCell<i32>,
    pub capacity: PerCell<i32>,
    pub flags: PerCell<i32>,
}

impl<'a> Deref for Strip<'a> {
    type Target = Cell<'a>;

    #[inline(always)]
    fn deref(&self) -> &Cell<'a> {
        &self.first
    }
}

impl<'a> Strip<'a> {
    /// `first` is a tile's first cell.
    #[inline(always)]
    pub fn new(first: Cell<'a>, neighbours: Option<&'a Neighbours<'a>>) -> Self {
        let zeros = PerCell::zeros();
        Self {
            first,
            neighbours,
            gains: None,
            own_counters: None,
            site: HERE,
            x: zeros,
            y: zeros,
            local: zeros,
            energy: zeros,
            capacity: zeros,
            flags: zeros,
        }
    }

    /// Goes to one of the tile's strips, and gives its cells that lie on the sheet, if any do.
    #[inline(always)]
    pub fn enter(&mut self, strip: i32) -> Option<Mask> {
        if !self.first.enter(strip * LANES as i32) {
            return None;
        }
        let Cell { x, y, local, .. } = self.first;
        self.x = per_cell!(|n| x | (n % ROW) as i32);
        self.y = per_cell!(|n| y | (n / ROW) as i32);
        self.local = per_cell!(|n| local | n as i32);
        Some(self.on_sheet(HERE))
    }

    /// Stands instead for the top left cell of each of the tile's 8 × 8 scent cells, and gives those
    /// that lie on the sheet.
    #[inline(always)]
    pub fn enter_scent_cells(&mut self) -> Mask {
        let Cell { x, y, .. } = self.first;
        self.x = per_cell!(|n| x | (2 * n % ROW) as i32);
        self.y = per_cell!(|n| y | (2 * (2 * n / ROW)) as i32);
        per_cell!(|n| is_inside(self, self.x.at(n), self.y.at(n)))
    }

    /// The cells whose neighbour on a side lies on the sheet.
    #[inline(always)]
    pub fn on_sheet(&self, [across, down]: Side) -> Mask {
        let left = self.first.x + across;
        let top = self.first.y + down;
        if is_inside(self, left, top)
            && is_inside(self, left + TILE_SIDE - 1, top + ROWS as i32 - 1)
        {
            return ALL_CELLS;
        }
        per_cell!(|n| is_inside(
            self,
            self.x.at(n).wrapping_add(across),
            self.y.at(n).wrapping_add(down)
        ))
    }
}
