//! From the ids that components had when a save was made to those that they have now. So materials
//! may be added anywhere in their file, or reordered, and old saves still open.

use std::collections::BTreeMap;

use crate::error::{Result, bad};
use crate::sheet::data::materials::Catalogue;
use crate::sheet::layout::arithmetic::bit;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::components;

/// Each phase's components, in the order that a save means if it does not list their ids.
const FIRST_COMPONENTS: [&str; 7] = [
    "water minerals brine fructose glucose sucrose lactose milk-protein fruit-acid cream pulp \
     pigment brew albumen yolk live-yeast dead-yeast",
    "charge acetic citric carbonic phosphoric hypochlorous fatty phenolic",
    "oil melted-butter melted-wax melted-chocolate",
    "baking-soda-aloft flour-aloft ash-aloft oil-aloft melted-butter-aloft melted-wax-aloft",
    "baking-soda washing-soda flour sugar salt xylitol sand yeast crumbs coffee coffee-extract \
     ash potash toast",
    "ice butterfat wax chocolate set-white set-yolk caramel melanoidin scorch curd cheese grape \
     passion-fruit",
    "paper",
];

pub(super) fn first_component_ids() -> BTreeMap<String, Id> {
    let of_phase = |(phase, names): (Phase, &'static str)| {
        names
            .split(' ')
            .map(String::from)
            .zip(IDS_PER_PHASE * phase..)
    };
    (0..).zip(FIRST_COMPONENTS).flat_map(of_phase).collect()
}

pub(super) struct Renumbering {
    /// Of the components that are still known, in the same phase.
    new_ids: BTreeMap<Id, Id>,
}

impl Renumbering {
    pub fn new(stored_ids: &BTreeMap<String, Id>, catalogue: &Catalogue) -> Self {
        let pairs = stored_ids
            .iter()
            .filter_map(|(name, &old)| Some((old, catalogue.id(name).ok()?)));
        Self {
            new_ids: pairs
                .filter(|(old, new)| old / IDS_PER_PHASE == new / IDS_PER_PHASE)
                .collect(),
        }
    }

    pub fn id(&self, old: Id) -> Result<Id> {
        self.new_ids
            .get(&old)
            .copied()
            .ok_or_else(|| bad!("it holds a component that this fieldtrial does not know"))
    }

    pub fn mask(&self, old: i32, phase: Phase) -> Result<i32> {
        components(old, phase).try_fold(0, |mask, id| Ok(mask | bit(self.id(id)?)))
    }

    /// Of any number of slots. Their pouches keep what has been soaked up under its id.
    pub fn slots(&self, old: &[i32]) -> Result<Vec<i32>> {
        let mut new = old.to_vec();
        for slot in new.chunks_exact_mut(SLOT_WORDS as usize) {
            for start in [SENSED_POUCH, FILLING_POUCH] {
                let pouch = &mut slot[start as usize..][..POUCH_EATEN as usize];
                let soaked: Vec<i32> = pouch.iter_mut().map(std::mem::take).collect();
                for (id, amount) in (0..).zip(soaked).filter(|&(_, amount)| amount != 0) {
                    pouch[self.id(id)? as usize] = amount;
                }
            }
        }
        Ok(new)
    }
}
