//! The functions of `rules/memory.rs`, for a strip.

use super::memory::prefetch;
use super::neighbours::Side;
use super::per_cell::*;
use super::strip::Strip;
use crate::sheet::layout::*;
use crate::sheet::rules::memory;

#[inline(always)]
pub(super) fn site_beside(_: &Strip, across: i32, down: i32) -> Side {
    [across, down]
}

#[inline(always)]
pub(super) fn is_on_sheet(strip: &Strip, side: Side) -> Mask {
    strip.on_sheet(side)
}

#[inline(always)]
pub(super) fn load_at<'a>(strip: &Strip<'a>, side: Side, plane: Plane) -> &'a PerCell<i32> {
    strip
        .neighbours
        .expect("only flows read neighbours")
        .on_side(strip.first.local, side, plane)
}

#[inline(always)]
fn start_of(strip: &Strip, plane: Plane) -> i32 {
    strip.first.local + plane.0 * PLANE_WORDS
}

/// The next tile is likely to need the same planes.
#[inline(always)]
fn in_tile<'t>(strip: &Strip, tile: &'t [i32], plane: Plane) -> &'t PerCell<i32> {
    prefetch(tile, strip.grid.tile_stride + start_of(strip, plane), LANES);
    PerCell::view(&tile[start_of(strip, plane) as usize..])
}

#[inline(always)]
pub(super) fn load<'s>(strip: &'s Strip, plane: Plane) -> &'s PerCell<i32> {
    match strip.neighbours {
        Some(_) => load_at(strip, strip.site, plane),
        None => in_tile(strip, strip.first.own, plane),
    }
}

#[inline(always)]
pub(super) fn store(strip: &mut Strip, on: &Mask, plane: Plane, values: &PerCell<i32>) {
    let start = start_of(strip, plane);
    prefetch(strip.first.own, strip.grid.tile_stride + start, LANES);
    PerCell::view_mut(&mut strip.first.own[start as usize..]).assign(on, values);
}

#[inline(always)]
pub(super) fn held<'s>(strip: &'s Strip, phase: Phase) -> &'s PerCell<i32> {
    load(strip, MASKS + phase)
}

#[inline(always)]
pub(super) fn amount<'s>(strip: &'s Strip, id: Id) -> &'s PerCell<i32> {
    load(strip, memory::properties(strip, id).plane)
}

#[inline(always)]
pub(super) fn pending<'s>(strip: &'s Strip, plane: Plane) -> &'s PerCell<i32> {
    in_tile(strip, strip.first.pending, plane)
}

#[inline(always)]
fn set_pending(strip: &mut Strip, plane: Plane, values: PerCell<i32>) {
    let start = start_of(strip, plane) as usize;
    *PerCell::view_mut(&mut strip.first.pending[start..]) = values;
}

#[inline(always)]
pub(super) fn add_pending(strip: &mut Strip, on: &Mask, plane: Plane, changes: &PerCell<i32>) {
    let old = pending(strip, plane);
    set_pending(
        strip,
        plane,
        per_cell!(|n| old.at(n).wrapping_add(changes.at(n) & on.word(n))),
    );
}

#[inline(always)]
pub(super) fn or_pending(strip: &mut Strip, on: &Mask, plane: Plane, bits: &PerCell<i32>) {
    let old = pending(strip, plane);
    set_pending(
        strip,
        plane,
        per_cell!(|n| old.at(n) | (bits.at(n) & on.word(n))),
    );
}

#[inline(always)]
pub(super) fn take_pending(strip: &mut Strip, on: &Mask, plane: Plane) -> PerCell<i32> {
    let taken = pending(strip, plane).copied();
    set_pending(strip, plane, per_cell!(|n| taken.at(n) & !on.word(n)));
    taken
}

#[inline(always)]
pub(super) fn book(strip: &mut Strip, on: &Mask, account: Account, amounts: &PerCell<i32>) {
    // In two halves, neither of whose sums can wrap.
    let mut high = 0i32;
    let mut low = 0i32;
    for n in 0..LANES {
        let amount = amounts.at(n) & on.word(n);
        high = high.wrapping_add(amount >> 16);
        low = low.wrapping_add(amount & 0xffff);
    }
    strip.first.ledger[account.0 as usize] += (i64::from(high) << 16) + i64::from(low);
}

#[inline(always)]
pub(super) fn keep_awake(strip: &mut Strip, layers: i32) {
    memory::keep_awake(&mut strip.first, layers);
}

/// Cells outside the mask may hold any index, so they read the first word.
pub(super) fn message(strip: &Strip, on: &Mask, words: &PerCell<i32>) -> PerCell<i32> {
    per_cell!(|n| memory::message(strip, words.at(n) & on.word(n)))
}
