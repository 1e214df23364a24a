//! Random numbers, powers and sines, in whole numbers.

use super::prelude::*;

/// Noise from 0 to `UNITY` for a cell in this step. It is a hash, so any thread can work out any
/// cell's, and no result depends on the order of the threads.
#[inline(always)]
pub(super) fn dither_at(sheet: &SheetData, x: i32, y: i32, stream: Stream) -> i32 {
    let params = sheet.params;
    return hash(params.seed, x + y * 4096, sheet.now, stream);
}

#[inline(always)]
pub(super) fn dither(cell: &Cell, stream: Stream) -> i32 {
    return dither_at(cell, cell.x, cell.y, stream);
}

/// From −size to size, for noise from 0 to `UNITY`.
#[inline(always)]
pub(super) fn signed_noise(size: i32, noise: i32) -> i32 {
    return mul_shift(size, noise - UNITY / 2, 27);
}

/// A share of `size`, rounded to the nearest whole number.
#[inline(always)]
pub(super) fn nearest_share(size: i32, share: i32) -> i32 {
    return share_of(size, share, UNITY / 2);
}

/// What a slow process takes of `size` in this step. It keeps the cell awake even in the steps in
/// which that rounds to nothing.
pub(super) fn slow_share(cell: &mut Cell, size: i32, share: i32, stream: Stream) -> i32 {
    if size <= 0 || share <= 0 {
        return 0;
    }
    keep_awake(cell, HEAT_AWAKE);
    return share_of(size, share, dither(cell, stream));
}

/// The same for a flux, which is mass in a step × 2⁸.
pub(super) fn slow_flux(cell: &mut Cell, flux: i32, stream: Stream) -> i32 {
    return slow_share(cell, flux, UNITY / 256, stream);
}

/// a × 2^(doublings / 256).
pub(super) fn doubled(sheet: &SheetData, a: i32, doublings: i32) -> i32 {
    let factor = look_up(sheet, EXP2_CURVE, doublings & 255);
    return shift(mul_shift(a, factor, 16), doublings >> 8);
}

/// The cosine and the sine of an angle in one word, so that one look in the table gives both.
#[inline(always)]
pub(super) fn direction_of(sheet: &SheetData, angle: i32) -> i32 {
    let nearest_entry = ((angle + 32) >> 6) & 1023;
    return look_up(sheet, DIRECTION_CURVE, nearest_entry);
}

/// size × the cosine of a direction.
#[inline(always)]
pub(super) fn cosine(direction: i32, size: i32) -> i32 {
    return mul_shift(size, direction >> 16, 14);
}

/// size × its sine.
#[inline(always)]
pub(super) fn sine(direction: i32, size: i32) -> i32 {
    return mul_shift(size, (direction & 0x7fff) - (direction & 0x8000), 14);
}

/// A rate that is given at 20 °C, at another temperature. `growth` is its doublings for each kelvin,
/// × 2¹⁶, which is Arrhenius's law over a short range.
pub(super) fn warmed(sheet: &SheetData, at_20_c: i32, growth: i32, temperature: i32) -> i32 {
    let params = sheet.params;
    let above_20_c = temperature + params.heat.room - 20 * ONE_KELVIN;
    return min(
        doubled(sheet, at_20_c, mul_shift(above_20_c, growth, 16)),
        UNITY,
    );
}

/// So much for each unit of mass, × 2¹⁶, for a mass under 2²⁰. A slow process takes a unit or two
/// at a time, so this is rounded by chance and not toward 0.
pub(super) fn for_mass(mass: i32, for_each: i32, noise: i32) -> i32 {
    return share_of(4 * for_each, 1024 * mass, noise);
}
