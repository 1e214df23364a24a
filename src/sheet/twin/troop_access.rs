//! The functions of `rules/memory.rs`, for a troop.

use super::per_cell::*;
use super::scattered::{first_if_off, gather};
use super::troop::{Troop, field};
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{SheetData, Site};

#[inline(always)]
pub(super) fn load_at(
    sheet: &SheetData,
    on: &Mask,
    sites: &PerCell<Site>,
    plane: Plane,
) -> PerCell<i32> {
    let words = &sheet.cells[(plane.0 * PLANE_WORDS) as usize..];
    gather(words, &first_if_off(on, sites))
}

pub(super) fn landmark(ants: &Troop, on: &Mask, numbers: &PerCell<i32>) -> PerCell<i32> {
    let mut spots = PerCell::zeros();
    for n in on.cells() {
        spots.set(n, field!(ants.route[numbers.at(n) as usize]).at(n));
    }
    spots
}
