//! Fixed-point arithmetic that gives the same bits on every device.
//!
//! `arithmetic.wgsl` has the same functions and gives the same values, which `verify` checks. Here
//! they are written so that they compile to vector instructions, and never panic.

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
    // Vectors count bits only in floating point. Without the bit under its highest, a number
    // cannot round up to the next power of two.
    let exponent = ((a & !(a >> 1)) as f32).to_bits() as i32 >> 23;
    exponent.max(126) - 126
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

/// A two-word number over 2^bits. Vectors would spend more on whole 64-bit numbers.
#[inline(always)]
fn narrowed(high: u32, low: u32, bits: i32) -> i32 {
    (high.min((1 << bits) - 1) << (32 - bits) | low >> bits).min(SATURATED as u32) as i32
}

#[inline(always)]
fn high_word(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

/// a × b / 2^bits, rounded toward 0 and saturated, for `bits` from 1 to 31.
#[inline(always)]
pub(crate) fn mul_shift(a: i32, b: i32, bits: i32) -> i32 {
    let size = a.unsigned_abs();
    let factor = b.unsigned_abs();
    negate_if(
        narrowed(high_word(size, factor), size.wrapping_mul(factor), bits),
        (a ^ b) < 0,
    )
}

/// a × share / `UNITY`, by stochastic rounding: with `noise` from 0 to `UNITY`, it is right on
/// average, however small.
#[inline(always)]
pub(crate) fn share_of(a: i32, share: i32, noise: i32) -> i32 {
    let size = a.unsigned_abs();
    let low = size.wrapping_mul(share as u32);
    let rounding = ((low & (UNITY as u32 - 1)).wrapping_add(noise as u32) >> 28) as i32;
    let rounded = narrowed(high_word(size, share as u32), low, 28) + rounding;
    negate_if(rounded.min(SATURATED), a < 0)
}

/// The size of a in 31 bits, b in 16 at most, and by how many bits that has raised their quotient.
#[inline(always)]
pub(crate) fn normalised(a: i32, b: i32) -> [i32; 3] {
    let up = (31 - bit_length(abs(a))) & 31;
    let down = (bit_length(b) - 16).max(0) & 31;
    [abs(a) << up, (b >> down).max(1), up + down]
}

/// Vectors divide only in floating point. Adding 1.5 × 2⁵² rounds to a whole number, and leaves it
/// in the low bits.
#[inline(always)]
pub(crate) fn quotient(top: i32, bottom: i32) -> i32 {
    ((f64::from(top) + 0.5) / f64::from(bottom) - 0.5 + 6_755_399_441_055_744.0).to_bits() as i32
}

/// a × 2^bits / b for a positive b, to 1 part in 15,000, by one 32-bit division.
#[inline(always)]
pub(crate) fn div_shift(a: i32, b: i32, bits: i32) -> i32 {
    let [top, bottom, raised] = normalised(a, b);
    negate_if(shift(quotient(top, bottom), bits - raised), a < 0)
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
