//! What crosses a face, worked out once.
//!
//! On a device both cells of a face work it out, so that no thread writes to another's cell. Here a
//! thread has a whole tile. So only the giver works it out, and notes what its neighbour gains.

use super::access::{add_pending, or_pending};
use super::neighbours::Side;
use super::per_cell::*;
use super::strip::Strip;
use crate::sheet::layout::Plane;

/// Only outward. The vector rules see this one, and not that of `layout/`.
pub(super) const WAYS: i32 = 1;

#[inline(always)]
fn give(
    strip: &mut Strip,
    on: &Mask,
    taker: Side,
    plane: Plane,
    words: &PerCell<i32>,
    is_mask: bool,
) {
    let given = per_cell!(|n| words.at(n) & on.word(n));
    let gains = strip.gains.as_mut().expect("only flows give to neighbours");
    gains.give(strip.first.local, taker, plane, &given, is_mask);
}

#[inline(always)]
pub(super) fn move_across(
    strip: &mut Strip,
    on: &Mask,
    taker: Side,
    plane: Plane,
    sizes: &PerCell<i32>,
) {
    add_pending(strip, on, plane, &per_cell!(|n| sizes.at(n).wrapping_neg()));
    give(strip, on, taker, plane, sizes, false);
}

#[inline(always)]
pub(super) fn mark_across(
    strip: &mut Strip,
    on: &Mask,
    taker: Side,
    plane: Plane,
    bits: &PerCell<i32>,
) {
    or_pending(strip, on, plane, bits);
    give(strip, on, taker, plane, bits, true);
}
