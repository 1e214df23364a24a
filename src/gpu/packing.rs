//! Work that a workgroup packs into its first threads, as others' ends: `shaders/shared/packing.wgsl`.
//!
//! Only hardware gains by it. A software driver has few lanes to wait for, and slow barriers.

use super::{Source, shared_consts};

shared_consts! {
    /// The most that WebGPU promises. Half a wave of them is idle on average, however many they are.
    PACKED_THREADS: u32 = 256;
}

pub(crate) fn wgsl(source: Source) -> Source {
    source
        .with(constants)
        .code(include_str!("../../shaders/shared/packing.wgsl"))
}

/// A count of how long lanes wait.
#[cfg(test)]
pub(crate) mod waves {
    use super::PACKED_THREADS;

    /// The turns that all lanes of waves of this width spend, busy or not, on items that need so
    /// many turns each. A workgroup packs them after each `stretch`, which is given the turns that
    /// have passed.
    pub fn turns_spent(needed: &[u32], width: usize, stretch: impl Fn(u32) -> u32) -> u32 {
        let mut spent = 0;
        for group in needed.chunks(PACKED_THREADS as usize) {
            let mut left = group.to_vec();
            let mut passed = 0;
            while !left.is_empty() {
                let turns = stretch(passed);
                for wave in left.chunks(width) {
                    let longest = wave.iter().fold(0, |most, &needs| most.max(needs - passed));
                    spent += width as u32 * longest.min(turns);
                }
                passed += turns;
                left.retain(|&needs| needs > passed);
            }
        }
        spent
    }

    #[test]
    fn waves_wait_for_their_longest_item_until_they_are_packed() {
        // Each of four waves has one item of 10 turns, among items of 2.
        let needed = Vec::from_iter((0..256).map(|lane| if lane % 64 == 5 { 10 } else { 2 }));
        assert_eq!(turns_spent(&needed, 64, |_| u32::MAX), 4 * 64 * 10);
        assert_eq!(turns_spent(&needed, 64, |_| 2), 4 * 64 * 2 + 64 * 8);
    }
}
