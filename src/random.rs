//! Addressed randomness: Philox4x32-10 turns (seed, purpose, index, entity) into the start of a
//! xoshiro128++ stream, so no result depends on batch size, thread count or order. Twin of
//! `shaders/shared/random.wgsl`.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro128PlusPlus;

use crate::gpu::{Source, shared_consts};
use crate::math::{fma, ln, max, sin_pi};

shared_consts! {
    PHILOX_ROUNDS: u32 = 10;
    PHILOX_M0: u32 = 0xD251_1F53;
    PHILOX_M1: u32 = 0xCD9E_8D57;
    PHILOX_W0: u32 = 0x9E37_79B9;
    PHILOX_W1: u32 = 0xBB67_AE85;
    // Purposes. Changing one changes every result of its lab.
    FOR_RACE: u32 = 1;
    FOR_WORLDS: u32 = 2;
    FOR_BREEDING: u32 = 3;
    FOR_SHEET: u32 = 4;
    FOR_CHECKS: u32 = 5;
    FOR_SENSORS: u32 = 6;
    FOR_SAMPLES: u32 = 7;
    FOR_FORCES: u32 = 8;
    FOR_MODELS: u32 = 9;
}

pub(crate) fn wgsl(source: Source) -> Source {
    source
        .with(crate::math::wgsl)
        .with(constants)
        .code(include_str!("../shaders/shared/random.wgsl"))
}

/// The state of a xoshiro128++ stream.
pub(crate) type Stream = [u32; 4];

/// A 64-bit number as a shader takes it: (low, high).
#[inline(always)]
pub(crate) fn words(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

#[inline(always)]
pub(crate) fn mul_wide(a: u32, b: u32) -> [u32; 2] {
    words(u64::from(a) * u64::from(b))
}

#[inline(always)]
pub(crate) fn philox(mut c: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..PHILOX_ROUNDS {
        let p = mul_wide(PHILOX_M0, c[0]);
        let q = mul_wide(PHILOX_M1, c[2]);
        c = [q[1] ^ c[1] ^ key[0], q[0], p[1] ^ c[3] ^ key[1], p[0]];
        key = [
            key[0].wrapping_add(PHILOX_W0),
            key[1].wrapping_add(PHILOX_W1),
        ];
    }
    c
}

#[inline(always)]
pub(crate) fn stream(seed: u64, purpose: u32, index: u64, entity: u32) -> Stream {
    let [low, high] = words(index);
    philox([low, high, entity, purpose], words(seed))
}

#[inline(always)]
pub(crate) fn draw(state: &mut Stream) -> u32 {
    let s = *state;
    let c = s[2] ^ s[0];
    let d = s[3] ^ s[1];
    *state = [s[0] ^ d, s[1] ^ c, c ^ (s[1] << 9), d.rotate_left(11)];
    s[0].wrapping_add(s[3]).rotate_left(7).wrapping_add(s[0])
}

#[inline(always)]
pub(crate) fn between(state: &mut Stream, low: f32, high: f32) -> f32 {
    spread_between(draw(state), low, high)
}

/// The same, from a number that has been drawn.
#[inline(always)]
pub(crate) fn spread_between(drawn: u32, low: f32, high: f32) -> f32 {
    low + (high - low) * ((drawn >> 8) as i32 as f32 / 16_777_216.0)
}

/// The length of a pair of normals (Box–Muller), from one draw. It reaches 6.6 standard deviations.
#[inline(always)]
pub(crate) fn normal_radius(bits: u32) -> f32 {
    let u = fma(
        (bits >> 1) as i32 as f32,
        1.0 / 2_147_483_648.0,
        0.5 / 2_147_483_648.0,
    );
    max(-2.0 * ln(u), 0.0).sqrt()
}

/// Its direction, from another: an angle on the right half of the circle, which the lowest bit
/// mirrors to the left.
#[inline(always)]
pub(crate) fn normal_direction(bits: u32) -> [f32; 2] {
    let t = bits as i32 as f32 / 4_294_967_296.0;
    [
        f32::from_bits(sin_pi(0.5 - t.abs()).to_bits() ^ (bits << 31)),
        sin_pi(t),
    ]
}

/// Two independent standard normals.
#[inline(always)]
pub(crate) fn normal_pair(state: &mut Stream) -> [f32; 2] {
    let radius = normal_radius(draw(state));
    let [cos, sin] = normal_direction(draw(state));
    [radius * cos, radius * sin]
}

/// The same stream as a `rand` generator, for work that only the host does.
pub(crate) fn generator(state: Stream) -> Xoshiro128PlusPlus {
    Xoshiro128PlusPlus::from_seed(bytemuck::cast(state.map(u32::to_le_bytes)))
}

/// Random123's known answers: counter, key and output.
pub(crate) const PHILOX_ANSWERS: [([u32; 4], [u32; 2], [u32; 4]); 3] = [
    (
        [0; 4],
        [0; 2],
        [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8],
    ),
    (
        [u32::MAX; 4],
        [u32::MAX; 2],
        [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd],
    ),
    (
        [0x243f_6a88, 0x85a3_08d3, 0x1319_8a2e, 0x0370_7344],
        [0xa409_3822, 0x299f_31d0],
        [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1],
    ),
];

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn philox_gives_the_published_answers() {
        for (counter, key, answer) in PHILOX_ANSWERS {
            assert_eq!(philox(counter, key), answer);
        }
    }

    #[test]
    fn a_stream_is_xoshiro128_plus_plus() {
        let mut ours = stream(7, FOR_CHECKS, 3, 1);
        let mut theirs = generator(ours);
        for _ in 0..1000 {
            assert_eq!(draw(&mut ours), theirs.next_u32());
        }
    }

    #[test]
    fn normals_have_the_moments_and_tails_of_the_bell_curve_and_are_uncorrelated() {
        let mut state = stream(1, FOR_CHECKS, 0, 0);
        let pairs: Vec<[f64; 2]> = (0..1_000_000)
            .map(|_| normal_pair(&mut state).map(f64::from))
            .collect();
        let mean =
            |f: &dyn Fn(&[f64; 2]) -> f64| pairs.iter().map(f).sum::<f64>() / pairs.len() as f64;
        for side in 0..2 {
            assert!(mean(&|z| z[side]).abs() < 0.004);
            assert!((mean(&|z| z[side].powi(2)) - 1.0).abs() < 0.006);
            assert!((mean(&|z| z[side].powi(4)) - 3.0).abs() < 0.04);
            assert!((mean(&|z| f64::from(z[side] > 3.0)) - 0.00135).abs() < 0.00015);
        }
        assert!(mean(&|z| z[0] * z[1]).abs() < 0.004);
    }
}
