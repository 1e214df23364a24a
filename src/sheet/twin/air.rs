//! Where the air may be anything but still and clean. A GPU steps all of it; on the twin, that
//! would cost a small scene more than the scene itself.

use crate::sheet::layout::Grid;
use crate::sheet::rules::air::blow;
use crate::sheet::rules::memory::SheetData;

/// Air cells of one row.
pub(super) type Span = std::ops::Range<i32>;

/// A span for each row of each sheet's air.
pub(super) struct DisturbedAir(Vec<Span>);

fn joined(a: Span, b: Span) -> Span {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

/// Steps some air cells of a row, and gives those that have anything in them.
pub(super) fn blow_span(sheet: &SheetData, row: i32, span: Span) -> Span {
    let filled = span.filter(|&column| blow(sheet, column, row));
    filled.fold(0..0, |span, column| joined(span, column..column + 1))
}

impl DisturbedAir {
    pub fn everywhere(grid: &Grid) -> Self {
        Self(vec![
            0..grid.air_across;
            (grid.sheets * grid.air_down) as usize
        ])
    }

    /// A tile that is stamped or stepped may give something off.
    pub fn over_tile(&mut self, grid: &Grid, tile: i32) {
        let [columns, rows] = grid.air_over_tile(tile);
        for span in &mut self.0[rows.start as usize..rows.end as usize] {
            *span = joined(span.clone(), columns.clone());
        }
    }

    /// The cells of a row that a step could change. An air cell feels only its neighbours, unless
    /// it or they have wind.
    pub fn around(&self, grid: &Grid, row: i32) -> Span {
        let near = &self.0[(row - 1).max(0) as usize..(row as usize + 2).min(self.0.len())];
        match near.iter().cloned().fold(0..0, joined) {
            span if span.is_empty() => span,
            span => (span.start - 1).max(0)..(span.end + 1).min(grid.air_across),
        }
    }

    /// After a step, in which only these rows had anything in them.
    pub fn replace(&mut self, rows: Vec<(i32, Span)>) {
        self.0.fill(0..0);
        for (row, span) in rows {
            self.0[row as usize] = span;
        }
    }
}
