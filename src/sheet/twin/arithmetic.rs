//! The dearer functions of `layout/arithmetic.rs`, for a strip. They give the same values.
//!
//! In a browser a strip is sixteen vectors, so a call costs little, and a copy of these at each use
//! would make the page much larger.

use super::per_cell::*;
use crate::math::vectorised;
use crate::sheet::layout::SATURATED;
use crate::sheet::layout::arithmetic::{abs, negate_if, shift};

/// (a × b + more) / 2^bits, saturated, for words without a sign.
#[inline(always)]
fn scaled_product(
    a: &PerCell<i32>,
    b: &PerCell<i32>,
    more: &PerCell<i32>,
    bits: i32,
) -> PerCell<i32> {
    let scaled = |a: u64, b: u64, more: u64| ((a * b + more) >> bits).min(SATURATED as u64);
    if !cfg!(target_arch = "x86_64") {
        // WebAssembly's vectors cannot compare 64-bit numbers, so this keeps to two halves.
        return per_cell!(|n| {
            let [a, b, more] = [a, b, more].map(|words| words.at(n) as u32);
            let (low, carry) = a.wrapping_mul(b).overflowing_add(more);
            let high = ((u64::from(a) * u64::from(b)) >> 32) as u32 + u32::from(carry);
            (high.min((1 << bits) - 1) << (32 - bits) | low >> bits).min(SATURATED as u32) as i32
        });
    }
    // An x86 vector multiplies every other word into 64 bits. Taking the cells in pairs lets it, and
    // spares widening them and packing them again, which costs as much as all the rest.
    let pairs = |words: &PerCell<i32>| bytemuck::cast::<_, [u64; LANES / 2]>(words.0);
    let (a, b, more) = (pairs(a), pairs(b), pairs(more));
    let mut products = [0; LANES / 2];
    for n in 0..LANES / 2 {
        let low_half = u64::from(u32::MAX);
        let first = scaled(a[n] & low_half, b[n] & low_half, more[n] & low_half);
        let second = scaled(a[n] >> 32, b[n] >> 32, more[n] >> 32);
        products[n] = first | second << 32;
    }
    PerCell(bytemuck::cast(products), std::marker::PhantomData)
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn mul_shift(a: &PerCell<i32>, b: &PerCell<i32>, bits: i32) -> PerCell<i32> {
    let size = scaled_product(
        &per_cell!(|n| abs(a.at(n))),
        &per_cell!(|n| abs(b.at(n))),
        &PerCell::zeros(),
        bits,
    );
    per_cell!(|n| negate_if(size.at(n), (a.at(n) ^ b.at(n)) < 0))
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn share_of(
    a: &PerCell<i32>,
    share: &PerCell<i32>,
    noise: &PerCell<i32>,
) -> PerCell<i32> {
    let size = scaled_product(&per_cell!(|n| abs(a.at(n))), share, noise, 28);
    per_cell!(|n| negate_if(size.at(n), a.at(n) < 0))
}

/// Vectors count bits only in floating point. Without the bit under its highest, a number cannot
/// round up to the next power of two.
#[inline(always)]
fn bits_in(a: i32) -> i32 {
    let exponent = ((a & !(a >> 1)) as f32).to_bits() as i32 >> 23;
    exponent.max(126) - 126
}

#[inline(always)]
pub(super) fn bit_length(a: &PerCell<i32>) -> PerCell<i32> {
    per_cell!(|n| bits_in(a.at(n)))
}

/// They divide only in floating point too. Adding 1.5 × 2⁵² rounds to a whole number, and leaves it
/// in the low bits.
#[inline(always)]
fn quotient(top: i32, bottom: i32) -> i32 {
    ((f64::from(top) + 0.5) / f64::from(bottom) - 0.5 + 6_755_399_441_055_744.0).to_bits() as i32
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn divided(a: &PerCell<i32>, b: &PerCell<i32>) -> PerCell<i32> {
    per_cell!(|n| negate_if(quotient(abs(a.at(n)), b.at(n)), a.at(n) < 0))
}

#[inline(always)]
pub(super) fn div_shift(a: &PerCell<i32>, b: &PerCell<i32>, bits: i32) -> PerCell<i32> {
    div_shift_in_stages(a, b, bits)
}

vectorised! {
    /// Short loops of their own let the processor overlap cells.
    fn div_shift_in_stages(a: &PerCell<i32>, b: &PerCell<i32>, bits: i32) -> PerCell<i32> {
        let [mut top, mut bottom, mut raised] = [[0; LANES]; 3];
        for n in 0..LANES {
            let up = (31 - bits_in(abs(a.at(n)))) & 31;
            let down = (bits_in(b.at(n)) - 16).max(0) & 31;
            top[n] = abs(a.at(n)) << up;
            bottom[n] = (b.at(n) >> down).max(1);
            raised[n] = up + down;
        }
        let size = per_cell!(|n| quotient(top[n], bottom[n]));
        per_cell!(|n| negate_if(shift(size.at(n), bits.wrapping_sub(raised[n])), a.at(n) < 0))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sheet::layout::{UNITY, arithmetic as plain};

    /// Of every size, and not only the largest.
    fn strip_of_words() -> impl Strategy<Value = PerCell<i32>> {
        let word = (-SATURATED..=SATURATED, 0..31).prop_map(|(word, bits)| word >> bits);
        prop::collection::vec(word, LANES).prop_map(|words| per_cell!(|n| words[n]))
    }

    impl std::fmt::Debug for PerCell<i32> {
        fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            self.0.0.fmt(out)
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_strip_gets_what_each_cell_would(
            a in strip_of_words(),
            b in strip_of_words(),
            bits in 1..32i32,
        ) {
            let size = per_cell!(|n| b.at(n).abs().max(1));
            let noise = per_cell!(|n| a.at(n).reverse_bits() & (UNITY - 1));
            let strips = [
                mul_shift(&a, &b, bits),
                share_of(&a, &size, &noise),
                div_shift(&a, &size, bits),
                bit_length(&size),
                divided(&a, &size),
            ];
            for n in 0..LANES {
                let plain = [
                    plain::mul_shift(a.at(n), b.at(n), bits),
                    plain::share_of(a.at(n), size.at(n), noise.at(n)),
                    plain::div_shift(a.at(n), size.at(n), bits),
                    plain::bit_length(size.at(n)),
                    a.at(n) / size.at(n),
                ];
                prop_assert_eq!(strips.map(|strip| strip.at(n)), plain);
            }
        }
    }
}
