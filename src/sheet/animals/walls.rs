//! Where the walls are. An animal's senses are a few steps late and can miss a thin wall, so they only steer it; this
//! map is what stops it.

use glam::{DVec2, IVec2};

use crate::sheet::area::Cover;
use crate::sheet::planes::Grid;

#[derive(Clone, Default)]
pub(crate) struct Walls {
    cover: Cover,
    tiles_across: i32,
    cell_mm: f64,
}

impl Walls {
    pub fn build(&mut self, wall: &Cover, grid: &Grid, cell_mm: f64) {
        self.cover.join(wall);
        (self.tiles_across, self.cell_mm) = (grid.tiles_across, cell_mm);
    }

    /// Whether the straight way between two places leads into a wall, or between two of its cells that touch at a
    /// corner. An animal on which a wall was built may leave that one.
    pub fn bar(&self, from: DVec2, to: DVec2) -> bool {
        if self.cover.0.is_empty() {
            return false;
        }
        let parts = 1 + ((to - from).abs().max_element() / self.cell_mm).min(1e4) as i32;
        let cell = |part: i32| {
            let place = if part == parts { to } else { from.lerp(to, f64::from(part) / f64::from(parts)) };
            (place / self.cell_mm).floor().as_ivec2()
        };
        let is_wall = |cell: IVec2| self.cover.holds(cell, self.tiles_across);
        (0..parts).any(|part| {
            let (here, next) = (cell(part), cell(part + 1));
            let meets_wall = is_wall(next) || (is_wall(here.with_x(next.x)) && is_wall(here.with_y(next.y)));
            meets_wall && !is_wall(here)
        })
    }
}
