//! Fixed-point arithmetic that gives the same bits on every device.
//!
//! `arithmetic.wgsl` has the same functions and gives the same values, which `verify` checks. Here
//! they never panic. `twin/arithmetic.rs` has the dearer ones again, for vector instructions.

use super::units::{SATURATED, UNITY};

#[inline(always)]
pub(crate) fn abs(a: i32) -> i32 {
    a.wrapping_abs()
}

#[inline(always)]
pub(crate) fn clamp(a: i32, low: i32, high: i32) -> i32 {
    a.max(low).min(high)
}

#[inline(always)]
pub(crate) fn has(bits: i32, any_of: i32) -> bool {
    bits & any_of != 0
}

#[inline(always)]
pub(crate) fn without(bits: i32, these: i32) -> i32 {
    bits & !these
}

/// The place counts modulo 32, so a component's id gives its bit in its phase's mask.
#[inline(always)]
pub(crate) fn bit(place: i32) -> i32 {
    1i32.wrapping_shl(place as u32)
}

#[inline(always)]
pub(crate) fn count_bits(bits: i32) -> i32 {
    bits.count_ones() as i32
}

/// How many bits a number that is not negative needs.
#[inline(always)]
pub(crate) fn bit_length(a: i32) -> i32 {
    32 - a.leading_zeros() as i32
}

#[inline(always)]
pub(crate) fn negate_if(size: i32, is_negative: bool) -> i32 {
    if is_negative {
        size.wrapping_neg()
    } else {
        size
    }
}

/// a × 2^bits, rounded toward 0 and saturated.
#[inline(always)]
pub(crate) fn shift(a: i32, bits: i32) -> i32 {
    let size = a.unsigned_abs();
    let places = bits.unsigned_abs().min(31);
    let up = if size > SATURATED as u32 >> places {
        SATURATED as u32
    } else {
        size << places
    };
    let down = (size >> places).min(SATURATED as u32);
    negate_if(if bits < 0 { down } else { up } as i32, a < 0)
}

#[inline(always)]
fn saturated(wide: i64) -> i32 {
    wide.clamp((-SATURATED).into(), SATURATED.into()) as i32
}

/// a × b / 2^bits, rounded toward 0 and saturated, for `bits` from 1 to 31.
#[inline(always)]
pub(crate) fn mul_shift(a: i32, b: i32, bits: i32) -> i32 {
    saturated(i64::from(a) * i64::from(b) / (1 << bits))
}

/// a × share / `UNITY`, by stochastic rounding: with `noise` from 0 to `UNITY`, it is right on
/// average, however small.
#[inline(always)]
pub(crate) fn share_of(a: i32, share: i32, noise: i32) -> i32 {
    let wide = u64::from(a.unsigned_abs()) * u64::from(share as u32) + u64::from(noise as u32);
    negate_if(saturated((wide / UNITY as u64) as i64), a < 0)
}

/// a / b for a positive b. A rule says this where b differs from cell to cell.
#[inline(always)]
pub(crate) fn divided(a: i32, b: i32) -> i32 {
    a / b
}

/// a × 2^bits / b for a positive b, to 1 part in 15,000, by one 32-bit division.
#[inline(always)]
pub(crate) fn div_shift(a: i32, b: i32, bits: i32) -> i32 {
    let up = (31 - bit_length(abs(a))) & 31;
    let down = (bit_length(b) - 16).max(0);
    let quotient = (a.unsigned_abs() << up) / (b as u32 >> down).max(1);
    negate_if(shift(quotient as i32, bits - up - down), a < 0)
}

/// a × b modulo a positive number, where the product fits 32 bits without a sign.
#[inline(always)]
pub(crate) fn mul_mod(a: i32, b: i32, modulus: i32) -> i32 {
    ((a as u32).wrapping_mul(b as u32) % modulus as u32) as i32
}

#[inline(always)]
fn scramble(word: u32) -> u32 {
    let mixed = (word ^ (word >> 16)).wrapping_mul(0x9e37_79b1);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b)
}

/// A random number from 0 to under `UNITY` for each four numbers.
#[inline(always)]
pub(crate) fn hash(seed: i32, place: i32, step: i32, stream: impl Into<i32>) -> i32 {
    let moment = scramble(scramble((seed ^ step) as u32).wrapping_add(stream.into() as u32));
    (scramble(scramble(place as u32) ^ moment) >> 4) as i32
}
