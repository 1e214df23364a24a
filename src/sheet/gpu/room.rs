//! Which components have a plane on the device.
//!
//! A catalogue has scores of components, and a scene uses a few. So a device keeps planes only for
//! those that have been put on a sheet, and for all that the rules could make of them. The rest
//! share one plane that stays 0. The host knows nothing of this: it sends and gets whole tiles.

use crate::sheet::data::properties::Properties;
use crate::sheet::layout::arithmetic::{bit, has};
use crate::sheet::layout::*;
use crate::sheet::rules::Tables;
use crate::sheet::rules::matter::phase_of;
use crate::sheet::rules::memory::components;

/// Where every absent component is read.
const EMPTY_PLANE: Plane = Plane(FIXED_PLANES);

pub(crate) struct Room {
    /// Each sheet's, by id, with the host's planes.
    properties: Vec<Vec<Properties>>,
    /// By id.
    is_admitted: [bool; IDS as usize],
    /// For each of the host's planes, the device's.
    planes: Vec<Plane>,
    count: i32,
}

/// All that a rule can make of a component. A new rule that makes something needs a line here.
fn products(component: &Properties, id: Id, has_water: bool) -> Vec<Id> {
    let mut products = vec![
        component.flies_as,
        component.lands_as,
        component.melts_into,
        component.freezes_into,
        component.turns_into,
        component.denatures_into,
    ];
    products.extend(components(component.crystals, POWDER));
    if has_water {
        products.extend([component.dissolves_into, component.acid]);
    }
    if phase_of(id) == ION || (has_water && component.charge != 0) {
        products.extend([CHARGE, BOUND_HEAT]);
    }
    products.retain(|&product| product != NONE);
    products
}

impl Room {
    /// For paper, and what is left when it burns.
    pub fn new(grid: &Grid, tables: &[Tables]) -> Self {
        let planes = (0..grid.planes).map(|plane| Plane(plane.min(EMPTY_PLANE.0)));
        let mut room = Self {
            properties: Vec::from_iter(tables.iter().map(|tables| tables.properties.clone())),
            is_admitted: [false; _],
            planes: planes.collect(),
            count: EMPTY_PLANE.0 + 1,
        };
        let fires = tables.iter().map(|tables| tables.params.fire);
        room.admit(fires.flat_map(|fire| [PAPER, fire.ash, fire.alkali]));
        room
    }

    /// The planes of a tile on the device.
    pub fn count(&self) -> i32 {
        self.count
    }

    /// What the cells and their pending changes take.
    pub fn bytes(&self, grid: &Grid) -> u64 {
        let planes = 2 * self.count - FIRST_PENDING_PLANE;
        4 * grid.tiles() as u64 * (planes * PLANE_WORDS) as u64
    }

    /// For each of the host's planes, the device's.
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// Whether one of the device's planes stands for just one of the host's.
    pub fn is_kept(plane: Plane) -> bool {
        plane != EMPTY_PLANE
    }

    /// Gives planes to these components and their products, after all that there are. Says whether
    /// any was new.
    pub fn admit(&mut self, ids: impl IntoIterator<Item = Id>) -> bool {
        let before = self.count;
        let mut is_growing = self.mark(ids);
        // Water lets powders dissolve that were admitted before it, so all are asked again.
        while is_growing {
            let has_water = self.is_admitted[WATER as usize];
            let made = self.properties.iter().flat_map(|properties| {
                let admitted = (0..IDS).filter(|&id| self.is_admitted[id as usize]);
                admitted.flat_map(move |id| products(&properties[id as usize], id, has_water))
            });
            is_growing = self.mark(Vec::from_iter(made));
        }
        self.count > before
    }

    fn mark(&mut self, ids: impl IntoIterator<Item = Id>) -> bool {
        let before = self.count;
        for id in ids {
            // Sheets that step together have as many components in each phase, so the same planes.
            let plane = self.properties[0][id as usize].plane.0 as usize;
            self.is_admitted[id as usize] = true;
            if !Self::is_kept(self.planes[plane]) {
                self.planes[plane] = Plane(self.count);
                self.count += 1;
            }
        }
        self.count > before
    }

    /// The components of which a whole tile, as the host has it, holds any.
    pub fn held_in(&self, tile: &[i32]) -> Vec<Id> {
        let bits_of = |plane| {
            plane_of(tile, plane)
                .iter()
                .fold(0, |bits, word| bits | word)
        };
        let masks = Vec::from_iter((0..PHASES).map(|phase| bits_of(MASKS + phase)));
        let is_held = |&id: &Id| {
            let plane = self.properties[0][id as usize].plane;
            let is_listed = plane.0 >= FIXED_PLANES;
            is_listed && (has(masks[phase_of(id) as usize], bit(id)) || bits_of(plane) != 0)
        };
        (0..IDS).filter(is_held).collect()
    }

    pub fn set_properties(&mut self, sheet: usize, properties: &[Properties]) {
        self.properties[sheet] = properties.to_vec();
    }

    /// A sheet's, with the device's planes.
    pub fn properties(&self, sheet: usize) -> Vec<Properties> {
        let moved = |component: &Properties| Properties {
            plane: self.planes[component.plane.0 as usize],
            ..*component
        };
        self.properties[sheet].iter().map(moved).collect()
    }
}
