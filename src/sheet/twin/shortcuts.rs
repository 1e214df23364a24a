//! Quicker ways, for a strip, to what a plain function does. Each stands in for the function of its
//! name, and gives the same result.

use std::sync::atomic::Ordering::Relaxed;

use super::per_cell::*;
use super::strip::Strip;
use super::vector;
use crate::math::{select, vectorised};
use crate::sheet::layout::arithmetic::{bit, has};
use crate::sheet::layout::*;
use crate::sheet::rules::air::{air_address, in_air_cells, place_on, work_address};
use crate::sheet::rules::memory::{self, Cell, inbox_address};
use crate::sheet::rules::signals::{self, wake_air};
use crate::sheet::rules::wind;

// One look at the cells around spares a look at each face.

#[inline(always)]
fn bits_near(strip: &Strip, plane: Plane) -> i32 {
    strip
        .neighbours
        .expect("only flows read neighbours")
        .bits_near(strip.first.local, plane)
}

#[inline(always)]
pub(super) fn watch_flames(strip: &mut Strip, on: &Mask) {
    if has(bits_near(strip, FLAGS), FLAMES) {
        vector::watch_flames(strip, on);
    }
}

#[inline(always)]
pub(super) fn pour_liquid(strip: &mut Strip, on: &Mask, liquid: i32) {
    let is_near = match liquid {
        0 => has(bits_near(strip, MASKS + SOLUTE), bit(WATER)),
        _ => bits_near(strip, MASKS + FAT) != 0,
    };
    if is_near {
        vector::pour_liquid(strip, on, liquid);
    }
}

#[inline(always)]
pub(super) fn slide_powders(strip: &mut Strip, on: &Mask) {
    if bits_near(strip, POWDER_DEPTH) != 0 {
        vector::slide_powders(strip, on);
    }
}

/// A strip's halo is already 0 past the sheet's edge.
#[inline(always)]
pub(super) fn load_beside<'a>(
    strip: &Strip<'a>,
    across: i32,
    down: i32,
    plane: Plane,
) -> &'a PerCell<i32> {
    super::access::load_at(strip, [across, down], plane)
}

#[inline(always)]
pub(super) fn note_history(strip: &Strip, bits: i32) {
    signals::note_history(strip, bits);
}

// A strip's inboxes lie side by side.

#[inline(always)]
pub(super) fn read_inbox(strip: &Strip, word: InboxWord) -> PerCell<i32> {
    let start = inbox_address(strip, strip.first.x, strip.first.y, word);
    let words = &strip.counters[start as usize..][..LANES];
    per_cell!(|n| words[n].load(Relaxed))
}

#[inline(always)]
pub(super) fn write_inbox(strip: &Strip, on: &Mask, word: InboxWord, values: &PerCell<i32>) {
    let start = inbox_address(strip, strip.first.x, strip.first.y, word);
    let words = &strip.counters[start as usize..][..LANES];
    on.cells()
        .for_each(|n| words[n].store(values.at(n), Relaxed));
}

/// For the strip of `Strip::enter_scent_cells`.
#[inline(always)]
pub(super) fn flags_under_scent(strip: &Strip) -> PerCell<i32> {
    let flags = plane_of(&strip.cells[strip.first.site.word()..], FLAGS);
    // Most tiles have no flag at all.
    if flags.iter().fold(0, |bits, flags| bits | flags) == 0 {
        return PerCell::zeros();
    }
    per_cell!(|n| {
        let top_left = 2 * n / ROW * 2 * ROW + 2 * n % ROW;
        flags[top_left] | flags[top_left + 1] | flags[top_left + ROW] | flags[top_left + ROW + 1]
    })
}

// Many cells share one air cell.

/// Visits each air cell over the strip, with the cells under it.
#[inline(always)]
fn each_air_cell(strip: &Strip, mut visit: impl FnMut(i32, &Mask)) {
    let side = strip.grid.air_side;
    let over = |first: i32, end: i32| in_air_cells(strip, first)..in_air_cells(strip, end - 1) + 1;
    let Cell { x, y, .. } = strip.first;
    for down in over(y, strip.grid.height.min(y + ROWS as i32)) {
        for across in over(x, strip.grid.width.min(x + TILE_SIDE)) {
            let is_within =
                |cell: i32, air: i32| (cell.wrapping_sub(air * side) as u32) < side as u32;
            let under =
                per_cell!(|n| is_within(strip.x.at(n), across) & is_within(strip.y.at(n), down));
            visit(place_on(strip.grid.air, across, down), &under);
        }
    }
}

/// Visits each air cell with the sum of the amounts under it, unless that is 0.
#[inline(always)]
fn sum_under_air(strip: &Strip, amounts: &PerCell<i32>, mut visit: impl FnMut(i32, i32)) {
    each_air_cell(
        strip,
        #[inline(always)]
        |air, under| {
            let mut sum = 0i32;
            for n in 0..LANES {
                sum = sum.wrapping_add(amounts.at(n) & under.word(n));
            }
            if sum != 0 {
                visit(air, sum);
            }
        },
    );
}

#[inline(always)]
pub(super) fn air_above(strip: &Strip, plane: AirPlane) -> PerCell<i32> {
    let mut values = PerCell::zeros();
    spread_from_air(strip, plane, &mut values);
    values
}

vectorised! {
    fn spread_from_air(strip: &Strip, plane: AirPlane, values: &mut PerCell<i32>) {
        each_air_cell(strip, #[inline(always)] |air, under| {
            let value = memory::read_counter(strip, air_address(strip, plane, air));
            *values = per_cell!(|n| values.at(n) | (value & under.word(n)));
        });
    }
}

#[inline(always)]
pub(super) fn give_off(strip: &Strip, on: &Mask, source: AirPlane, sizes: &PerCell<i32>) {
    let given = per_cell!(|n| sizes.at(n) & on.word(n));
    if given.union() != 0 {
        add_to_air(strip, source, &given);
    }
}

vectorised! {
    fn add_to_air(strip: &Strip, source: AirPlane, sizes: &PerCell<i32>) {
        sum_under_air(strip, sizes, |air, sum| {
            memory::add_to_counter(strip, air_address(strip, source, air), sum)
        });
        let woken = select(GASES_AWAKE, ALL_AIR_AWAKE, source == FLAMES_BELOW);
        wake_air(strip, strip.wake_step, woken);
    }
}

pub(super) fn mark_air(strip: &Strip, on: &Mask, plane: WorkPlane, value: i32) {
    sum_under_air(strip, &per_cell!(|n| on.word(n)), |air, _| {
        memory::write_counter(strip, work_address(strip, plane, air), value);
    });
}

/// Its loops differ from one air cell to the next, so it takes them one at a time.
pub(super) fn wake_dust_under(
    strip: &Strip,
    on: &Mask,
    across: &PerCell<i32>,
    down: &PerCell<i32>,
) {
    on.cells()
        .for_each(|n| wind::wake_dust_under(strip, across.at(n), down.at(n)));
}
