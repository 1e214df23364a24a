//! Up to 64 ants of one sheet, which the vector rules step together.

use super::per_cell::*;
use crate::sheet::layout::Ant;

const ANT_WORDS: usize = size_of::<Ant>() / 4;

pub(crate) struct Troop {
    /// Each word of an `Ant`, for all the lanes.
    pub(super) words: [PerCell<i32>; ANT_WORDS],
    /// So many of the first lanes have ants.
    pub count: usize,
}

/// A field of all a troop's ants, as in `field!(troop.heading)`, or an element of one that is an
/// array.
macro_rules! field {
    ($troop:ident.$name:ident $([$index:expr])?) => {
        $troop.words[std::mem::offset_of!(Ant, $name) / 4 $(+ $index)?]
    };
}
pub(super) use field;

impl Default for Troop {
    fn default() -> Self {
        Self {
            words: [PerCell::zeros(); ANT_WORDS],
            count: 0,
        }
    }
}

impl Troop {
    pub fn sheet(&self) -> i32 {
        field!(self.sheet).at(0)
    }

    pub fn push(&mut self, ant: &Ant) {
        self.put(self.count, ant);
        self.count += 1;
    }

    #[inline(never)]
    pub fn get(&self, lane: usize) -> Ant {
        let mut words = [0; ANT_WORDS];
        for (word, lanes) in words.iter_mut().zip(&self.words) {
            *word = lanes.at(lane);
        }
        bytemuck::cast(words)
    }

    #[inline(never)]
    pub fn put(&mut self, lane: usize, ant: &Ant) {
        let words: &[i32; ANT_WORDS] = bytemuck::cast_ref(ant);
        for (lanes, &word) in self.words.iter_mut().zip(words) {
            lanes.set(lane, word);
        }
    }
}
