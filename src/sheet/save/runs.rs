//! Run-length coding, which suits planes that are mostly alike.

use serde::{Deserialize, Serialize};

use crate::error::{Result, bad};

/// Words as pairs of a count and a value.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Runs(Vec<(u32, i32)>);

impl Runs {
    pub fn of(words: &[i32]) -> Self {
        let mut runs = Self::default();
        runs.extend(words);
        runs
    }

    pub fn extend(&mut self, words: &[i32]) {
        for same in words.chunk_by(i32::eq) {
            match self.0.last_mut() {
                Some((count, value)) if *value == same[0] => *count += same.len() as u32,
                _ => self.0.push((same.len() as u32, same[0])),
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// Its words, if there are as many as `expected`. `name` is for the error.
    pub fn words(
        &self,
        name: &str,
        expected: usize,
    ) -> Result<impl Iterator<Item = i32> + use<'_>> {
        match self
            .0
            .iter()
            .map(|&(count, _)| count as usize)
            .sum::<usize>()
        {
            found if found != expected => {
                Err(bad!("{name} has {found} values, but needs {expected}"))
            }
            _ => Ok(self
                .0
                .iter()
                .flat_map(|&(count, value)| std::iter::repeat_n(value, count as usize))),
        }
    }
}
