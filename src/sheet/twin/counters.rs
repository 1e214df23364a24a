//! How a strip reaches the air and the scent.
//!
//! They lie among the counters, which are atomic, and no vector may touch those. But the passes that
//! step them give each thread its own, which are then plain words.

use std::cell::RefMut;
use std::sync::atomic::AtomicI32;

use super::per_cell::*;
use super::scattered::read_counter;
use super::strip::{OwnCounters, Strip};
use crate::math::vectorised;
use crate::sheet::layout::*;
use crate::sheet::rules::air::{air_address, work_address};

#[inline(always)]
fn own<'s, 'a>(strip: &'s Strip<'a>) -> RefMut<'s, OwnCounters<'a>> {
    let own = strip.own_counters.as_ref();
    own.expect("this pass has counters to itself").borrow_mut()
}

#[inline(always)]
fn read_run(run: &mut [AtomicI32; LANES]) -> PerCell<i32> {
    per_cell!(|n| *run[n].get_mut())
}

#[inline(always)]
fn write_run(run: &mut [AtomicI32; LANES], on: &Mask, values: &PerCell<i32>) {
    let mut new = read_run(run);
    new.assign(on, values);
    for (n, word) in run.iter_mut().enumerate() {
        *word.get_mut() = new.at(n);
    }
}

/// The words at these places, if those of the cells that are `on` follow each other as the cells
/// do. They mostly will.
#[inline(always)]
fn run_at<'w>(
    words: &'w mut [AtomicI32],
    on: &Mask,
    places: &PerCell<i32>,
) -> Option<&'w mut [AtomicI32; LANES]> {
    let first = per_cell!(|n| places.at(n).wrapping_sub(n as i32)).common_to(on)?;
    words
        .get_mut(usize::try_from(first).ok()?..)?
        .first_chunk_mut()
}

vectorised! {
    fn read_at(words: &mut [AtomicI32], on: &Mask, places: &PerCell<i32>) -> PerCell<i32> {
        if let Some(run) = run_at(words, on, places) {
            return read_run(run);
        }
        // With an index that cannot fail, the loop becomes a vector's gather.
        let last = words.len().checked_sub(1).expect("no plane is empty");
        per_cell!(|n| *words[(places.at(n) as u32 as usize).min(last)].get_mut())
    }
}

vectorised! {
    fn write_at(words: &mut [AtomicI32], on: &Mask, places: &PerCell<i32>, values: &PerCell<i32>) {
        match run_at(words, on, places) {
            Some(run) => write_run(run, on, values),
            None => on.cells().for_each(|n| *words[places.at(n) as usize].get_mut() = values.at(n)),
        }
    }
}

/// For a rule of the grid, in whose pass the air is shared.
fn read_shared(strip: &Strip, first: i32, on: &Mask, places: &PerCell<i32>) -> PerCell<i32> {
    read_counter(strip, on, &per_cell!(|n| first.wrapping_add(places.at(n))))
}

#[inline(never)]
pub(super) fn read_air(
    strip: &Strip,
    on: &Mask,
    plane: AirPlane,
    places: &PerCell<i32>,
) -> PerCell<i32> {
    if strip.own_counters.is_none() {
        return read_shared(strip, air_address(strip, plane, 0), on, places);
    }
    read_at(
        &mut own(strip).air[(plane.0 * strip.grid.air_places) as usize..],
        on,
        places,
    )
}

#[inline(never)]
pub(super) fn read_work(
    strip: &Strip,
    on: &Mask,
    plane: WorkPlane,
    places: &PerCell<i32>,
) -> PerCell<i32> {
    if strip.own_counters.is_none() {
        return read_shared(strip, work_address(strip, plane, 0), on, places);
    }
    read_at(
        &mut own(strip).work[(plane.0 * strip.grid.work_places) as usize..],
        on,
        places,
    )
}

#[inline(never)]
pub(super) fn write_air(
    strip: &Strip,
    on: &Mask,
    plane: AirPlane,
    places: &PerCell<i32>,
    values: &PerCell<i32>,
) {
    write_at(
        &mut own(strip).air[(plane.0 * strip.grid.air_places) as usize..],
        on,
        places,
        values,
    );
}

#[inline(never)]
pub(super) fn write_work(
    strip: &Strip,
    on: &Mask,
    plane: WorkPlane,
    places: &PerCell<i32>,
    values: &PerCell<i32>,
) {
    write_at(
        &mut own(strip).work[(plane.0 * strip.grid.work_places) as usize..],
        on,
        places,
        values,
    );
}

// These are for the strip of `Strip::enter_scent_cells`.

#[inline(always)]
fn scent_run(scent: &mut [AtomicI32], word: i32) -> &mut [AtomicI32; LANES] {
    let run = scent[word as usize..].first_chunk_mut();
    run.expect("a tile has a scent cell for each lane")
}

#[inline(always)]
pub(super) fn read_scent(strip: &Strip, word: i32) -> PerCell<i32> {
    read_run(scent_run(own(strip).scent, word))
}

#[inline(always)]
pub(super) fn write_scent(strip: &Strip, on: &Mask, word: i32, values: &PerCell<i32>) {
    write_run(scent_run(own(strip).scent, word), on, values);
}
