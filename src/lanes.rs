//! Many values of a struct stored field by field, which is what lets a loop over them use vector
//! instructions.

use std::marker::PhantomData;

use bytemuck::Pod;
use wide::u8x16;

/// Loops over lanes run in whole multiples of this, which suits the widest vectors.
const VECTOR: usize = 16;

/// `LANES` values of `T`, which is `WORDS` 32-bit words long. It is aligned, because a vector that
/// straddles two cache lines takes twice as long to load or store.
#[repr(align(64))]
pub(crate) struct Lanes<T, const WORDS: usize, const LANES: usize>(
    [[u32; LANES]; WORDS],
    PhantomData<T>,
);

impl<T: Pod, const WORDS: usize, const LANES: usize> Lanes<T, WORDS, LANES> {
    pub fn new() -> Self {
        const { assert!(size_of::<T>() == 4 * WORDS && LANES.is_multiple_of(VECTOR)) };
        Self([[0; LANES]; WORDS], PhantomData)
    }

    /// The lanes to step when the first `active` are in use. The surplus is harmless, and spares a
    /// scalar tail.
    #[inline(always)]
    pub fn covering(&self, active: usize) -> std::ops::Range<usize> {
        0..(active.min(LANES).div_ceil(VECTOR) * VECTOR).min(LANES)
    }

    #[inline(always)]
    #[allow(
        clippy::needless_range_loop,
        reason = "a loop by iterator is not always unrolled"
    )]
    pub fn get(&self, lane: usize) -> T {
        let mut words = [0; WORDS];
        for word in 0..WORDS {
            words[word] = self.0[word][lane];
        }
        bytemuck::cast(words)
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "as in `get`")]
    pub fn set(&mut self, lane: usize, value: T) {
        let words: [u32; WORDS] = bytemuck::cast(value);
        for word in 0..WORDS {
            self.0[word][lane] = words[word];
        }
    }

    #[inline(always)]
    pub fn copy(&mut self, from: usize, to: usize) {
        self.set(to, self.get(from));
    }
}

/// Visits the lanes under `active` whose flag is 1 and not 0, from the last to the first, so that a
/// visit may move the last lane into its own. It looks at 64 flags at once.
#[inline(always)]
pub(crate) fn each_flagged<const LANES: usize>(
    flags: &[u8; LANES],
    active: usize,
    mut visit: impl FnMut(usize),
) {
    for (block, flags) in flags
        .as_chunks::<64>()
        .0
        .iter()
        .enumerate()
        .take(active.div_ceil(64))
        .rev()
    {
        let mut bits = 0;
        for (n, &flags) in flags.as_chunks::<VECTOR>().0.iter().enumerate() {
            let signs = u8x16::ZERO - u8x16::from_array(flags);
            bits |= u64::from(signs.to_bitmask()) << (VECTOR * n);
        }
        let mut waiting = bits & (u64::MAX >> (64 * (block + 1)).saturating_sub(active));
        while let Some(bit) = waiting.checked_ilog2() {
            waiting ^= 1 << bit;
            visit(64 * block + bit as usize);
        }
    }
}
