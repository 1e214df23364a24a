//! The host's memory for tiles.

use std::ops::{Deref, DerefMut, Range};

/// In a line of the processor's cache.
pub(super) const LINE_WORDS: usize = 16;

/// Words that start on a cache line, as a strip's must. A page of them takes no memory until it is
/// written, which the allocator does not offer for aligned types.
pub(super) struct AlignedWords {
    words: Vec<i32>,
    used: Range<usize>,
}

impl AlignedWords {
    pub fn zeroed(count: usize) -> Option<Self> {
        let words = bytemuck::try_zeroed_vec::<i32>(count + LINE_WORDS - 1).ok()?;
        let first = words.as_ptr().addr().wrapping_neg() / 4 % LINE_WORDS;
        Some(Self {
            words,
            used: first..first + count,
        })
    }
}

impl Deref for AlignedWords {
    type Target = [i32];

    fn deref(&self) -> &[i32] {
        &self.words[self.used.clone()]
    }
}

impl DerefMut for AlignedWords {
    fn deref_mut(&mut self) -> &mut [i32] {
        &mut self.words[self.used.clone()]
    }
}

/// A cell's planes lie far apart, so the processor cannot guess them. The words may lie past the
/// end of the slice.
#[inline(always)]
pub(super) fn prefetch(words: &[i32], first: i32, count: usize) {
    for line in 0..count / LINE_WORDS {
        prefetch_index::prefetch_index(words, first as usize + line * LINE_WORDS);
    }
}
