//! Functions that vectorise and give the same bits on every CPU. Twin of
//! `shaders/shared/math.wgsl`.

use crate::gpu::{Source, shared_consts};

shared_consts! {
    /// sin(πt) / t as a polynomial in t², fitted at Chebyshev nodes on |t| ≤ 1/2.
    SIN_PI: [f32; 5] =
        [std::f32::consts::PI, -5.167_710_3, 2.550_077_4, -0.598_291_3, 0.077_657_66];
    /// ln(1 + f) / f, fitted likewise for 1 + f from √½ to √2.
    LN: [f32; 8] = [
        0.999_999_94, -0.500_003_64, 0.333_351_14, -0.249_700_71,
        0.198_985_65, -0.172_470_14, 0.162_341_9, -0.101_340_57,
    ];
    /// tanh(x) / x as (1 + x² P) / (1 + x² Q), with P and Q polynomials in x², fitted for the least
    /// greatest error on |x| ≤ `TANH_LIMIT`.
    TANH_P: [f32; 3] = [1.299_319_1e-1, 3.024_622e-3, 1.225_707_55e-5];
    TANH_Q: [f32; 4] = [4.632_648e-1, 2.411_359_7e-2, 2.492_508_8e-4, 2.732_162_4e-7];
    TANH_LIMIT: f32 = 7.2;
    LN_2: f32 = std::f32::consts::LN_2;
    TAU: f32 = std::f32::consts::TAU;
    SQRT_HALF_BITS: i32 = std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32;
}

pub(crate) fn wgsl(source: Source) -> Source {
    source
        .with(constants)
        .code(include_str!("../shaders/shared/math.wgsl"))
}

/// Compiles a loop over lanes for each width of vector, and picks among them at run time.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512dq+avx512bw+avx2+fma+bmi1+bmi2+lzcnt+popcnt",
            "x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"
        ))]
        $function
    };
}
pub(crate) use vectorised;

// WGSL's built-ins. The standard library's `min` and `max` spend instructions on NaN, which never
// gets here.

#[inline(always)]
pub(crate) fn select<T>(otherwise: T, then: T, condition: bool) -> T {
    if condition { then } else { otherwise }
}

#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    select(b, a, a < b)
}

#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    select(b, a, a > b)
}

#[inline(always)]
pub(crate) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

// These have the names and the order that WGSL gives them, so that a rule reads the same in both.

/// a × b + c, rounded once where the processor can.
#[inline(always)]
pub(crate) fn fma(a: f32, b: f32, c: f32) -> f32 {
    // WebAssembly has no such instruction, and the library's stand-in cannot be vectorised. So it
    // rounds twice there, as WGSL allows a GPU to.
    if cfg!(target_family = "wasm") {
        return a * b + c;
    }
    a.mul_add(b, c)
}

#[inline(always)]
pub(crate) fn abs(x: f32) -> f32 {
    x.abs()
}

#[inline(always)]
pub(crate) fn sqrt(x: f32) -> f32 {
    x.sqrt()
}

#[inline(always)]
pub(crate) fn copysign(size: f32, like: f32) -> f32 {
    size.copysign(like)
}

/// The same angle, within half a turn of 0.
#[inline(always)]
pub(crate) fn wrap_turns(turns: f32) -> f32 {
    turns - turns.round_ties_even()
}

/// sin(πt) for |t| ≤ 1/2, with a small *relative* error, so that small angles keep their digits.
#[inline(always)]
pub(crate) fn sin_pi(t: f32) -> f32 {
    let x = t * t;
    let high = fma(fma(SIN_PI[4], x, SIN_PI[3]), x, SIN_PI[2]);
    t * fma(fma(high, x, SIN_PI[1]), x, SIN_PI[0])
}

#[inline(always)]
pub(crate) fn sin_cos(turns: f32) -> [f32; 2] {
    let t = wrap_turns(turns);
    let s = sin_pi(t);
    [2.0 * s * sin_pi(0.5 - t.abs()), 1.0 - 2.0 * s * s]
}

/// The logarithm of a positive, normal number.
#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    let bits = x.to_bits() as i32;
    let exponent = bits.wrapping_sub(SQRT_HALF_BITS) >> 23;
    let f = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32) - 1.0;
    let high = fma(fma(fma(LN[7], f, LN[6]), f, LN[5]), f, LN[4]);
    let low = fma(fma(fma(LN[3], f, LN[2]), f, LN[1]), f, LN[0]);
    let square = f * f;
    fma(fma(high, square * square, low), f, exponent as f32 * LN_2)
}

/// Within 2 × 10⁻⁶ of the true one, everywhere.
#[inline(always)]
pub(crate) fn tanh(value: f32) -> f32 {
    let x = clamp(value, -TANH_LIMIT, TANH_LIMIT);
    let square = x * x;
    let p = fma(fma(TANH_P[2], square, TANH_P[1]), square, TANH_P[0]);
    let q_high = fma(fma(TANH_Q[3], square, TANH_Q[2]), square, TANH_Q[1]);
    let q = fma(q_high, square, TANH_Q[0]);
    x * fma(p, square, 1.0) / fma(q, square, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tanh_agrees_with_double_precision_however_large_its_argument() {
        let near = (-120_000..=120_000).map(|n| n as f32 / 10_000.0);
        for x in near.chain([-1e30, 1e30]) {
            assert!(
                (f64::from(tanh(x)) - f64::from(x).tanh()).abs() < 2e-6,
                "{x}"
            );
        }
    }

    #[test]
    fn the_polynomials_agree_with_double_precision() {
        for i in 1..=100_000 {
            let x = i as f32 / 100_000.0;
            let turns = 6.0 * x - 3.0;
            let (sin, cos) = (f64::from(turns) * std::f64::consts::TAU).sin_cos();
            let ours = sin_cos(turns).map(f64::from);
            assert!(
                (ours[0] - sin).abs() < 1e-6 && (ours[1] - cos).abs() < 1e-6,
                "{turns} turns"
            );
            for x in [x, x * 1e-9] {
                let exact = f64::from(x).ln();
                assert!(
                    (f64::from(ln(x)) - exact).abs() <= 4e-7 * exact.abs(),
                    "ln {x}"
                );
            }
        }
    }
}
