//! The functions of `rules/memory.rs` for which each lane has an address of its own, in a strip or
//! in a troop.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::per_cell::*;
use crate::math::vectorised;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{self, SheetData};

/// A plain word, or a counter.
pub(super) trait Readable {
    fn read(&self) -> i32;
}

impl Readable for i32 {
    #[inline(always)]
    fn read(&self) -> i32 {
        *self
    }
}

impl Readable for AtomicI32 {
    #[inline(always)]
    fn read(&self) -> i32 {
        self.load(Relaxed)
    }
}

/// Lanes outside the mask may hold any place, so they read the first.
#[inline(always)]
pub(super) fn first_if_off(on: &Mask, places: &PerCell<impl Word>) -> PerCell<i32> {
    per_cell!(|n| places.word(n) & on.word(n))
}

/// One load after another. Counters are atomic, so no vector may gather them; and for plain words a
/// vector's gather gains little.
#[inline(never)]
pub(super) fn gather(words: &[impl Readable], places: &PerCell<i32>) -> PerCell<i32> {
    // Eight at a time, which the compiler unrolls.
    let mut values = PerCell::zeros();
    for first in (0..LANES).step_by(8) {
        for n in first..first + 8 {
            values.set(n, words[places.at(n) as u32 as usize].read());
        }
    }
    values
}

#[inline(always)]
pub(super) fn look_up(
    sheet: &SheetData,
    on: &Mask,
    curve: Curve,
    places: &PerCell<i32>,
) -> PerCell<i32> {
    gather_entries(&sheet.tables.curves[curve.0 as usize..], on, places)
}

vectorised! {
    fn gather_entries(entries: &[i32], on: &Mask, places: &PerCell<i32>) -> PerCell<i32> {
        // Places are clamped, because a strip works out both sides of `&&` and `||`, so that even a
        // lane in the mask may hold any.
        let last = entries.len().saturating_sub(1) as u32;
        let places = per_cell!(|n| (places.at(n) as u32).min(last) as i32);
        // In a pool that is well mixed, all the cells want the same.
        if let Some(place) = places.common_to(on) {
            return PerCell::all(entries[place as usize]);
        }
        gather(entries, &places)
    }
}

#[inline(always)]
pub(super) fn read_counter(sheet: &SheetData, on: &Mask, addresses: &PerCell<i32>) -> PerCell<i32> {
    gather(sheet.counters, &first_if_off(on, addresses))
}

pub(super) fn write_counter(
    sheet: &SheetData,
    on: &Mask,
    addresses: &PerCell<i32>,
    values: &PerCell<i32>,
) {
    on.cells()
        .for_each(|n| memory::write_counter(sheet, addresses.at(n), values.at(n)));
}

#[inline(always)]
pub(super) fn add_to_counter(
    sheet: &SheetData,
    on: &Mask,
    addresses: &PerCell<i32>,
    values: &PerCell<i32>,
) {
    let adding = narrowed!(on, |n| values.at(n) != 0);
    adding
        .cells()
        .for_each(|n| memory::add_to_counter(sheet, addresses.at(n), values.at(n)));
}

#[inline(always)]
pub(super) fn or_counter(
    sheet: &SheetData,
    on: &Mask,
    addresses: &PerCell<i32>,
    values: &PerCell<i32>,
) {
    on.cells()
        .for_each(|n| memory::or_counter(sheet, addresses.at(n), values.at(n)));
}

pub(super) fn max_counter(
    sheet: &SheetData,
    on: &Mask,
    addresses: &PerCell<i32>,
    values: &PerCell<i32>,
) {
    on.cells()
        .for_each(|n| memory::max_counter(sheet, addresses.at(n), values.at(n)));
}
