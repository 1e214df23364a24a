//! The state hash.

use rayon::prelude::*;

use crate::sheet::animals::{Animal, Wildlife};
use crate::sheet::data::materials::Catalogue;
use crate::sheet::layout::*;

/// A sheet's state besides its cells and its larger animals.
pub(crate) struct BesideCells {
    pub inboxes: Vec<i32>,
    pub scent: Vec<i32>,
    pub air: Vec<i32>,
    pub ants: Vec<Ant>,
}

/// Not for security: it only has to change when any word does.
fn digest(hash: u64, words: &[i32]) -> u64 {
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    words.iter().fold(mix(hash, words.len() as u64), |hash, &word| mix(hash, u64::from(word as u32)))
}

pub(crate) struct StateHasher {
    hash: u64,
    tile_words: usize,
}

impl StateHasher {
    pub fn new(_: &Catalogue, grid: &Grid, now: i32) -> Self {
        Self { hash: digest(0, &[now, grid.width, grid.height]), tile_words: grid.tile_words() }
    }

    /// The next whole tiles.
    pub fn add_tiles(&mut self, cells: &[i32]) {
        let digests: Vec<u64> = cells.par_chunks(self.tile_words).map(|tile| digest(1, tile)).collect();
        for tile in digests {
            self.hash = digest(self.hash, &[tile as i32, (tile >> 32) as i32]);
        }
    }

    pub fn finish(&self, rest: &BesideCells, wildlife: &Wildlife) -> String {
        // A slot is only an address, so it is left out.
        let text = |animal: &Animal| {
            let text = format!("{:?}", Animal { slot: None, ..animal.clone() });
            text.replace(&format!("species: {:?}", animal.species), &format!("species: {}", animal.species as usize))
                .replace(&format!("activity: {:?}", animal.activity), &format!("doing: {:?}", animal.activity.name()))
                .replace(" random: ", " chance: ")
        };
        let animals: Vec<i32> = wildlife.animals.iter().map(text).collect::<String>().bytes().map(i32::from).collect();
        let parts = [&rest.inboxes, &rest.scent, &rest.air, bytemuck::cast_slice(&rest.ants), &animals];
        format!("{:016x}", parts.into_iter().fold(self.hash, digest))
    }
}
