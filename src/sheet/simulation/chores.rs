//! What tools leave for the host to do to a device between two steps. All that they need is fetched
//! first, and then all are done at once, so that a sheet is never seen with half of them done.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};

use super::state::SheetState;
use super::stirring::{Cells, stir};
use crate::error::Result;
use crate::gpu::Transfer;
use crate::sheet::device::Device;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::{SheetData, inbox_address};
use crate::sheet::scene::Tool;
use crate::sheet::scene::area::Cover;
use crate::sheet::scene::stamps::{Effect, Stamp, Stamper, Surface};

enum Chore {
    Stir {
        cover: Cover,
        current_mm_s: DVec2,
    },
    /// With the places that their ants may have as home.
    TakeNestsAway(Vec<Cover>),
}

pub(super) struct Chores {
    /// Each with its sheet.
    list: Vec<(usize, Chore)>,
    /// The tiles that are stirred; and all the ants, if any nest goes.
    fetched: Transfer<(Cells, Vec<Ant>)>,
}

impl SheetState {
    pub(super) fn has_chores_before(&self, now: i32) -> bool {
        self.timeline.chores_before(now).next().is_some()
    }

    fn chores_before<'a>(&'a self, grid: &'a Grid, now: i32) -> impl Iterator<Item = Chore> {
        let surface = self.tables.surface(&self.scene, grid, self.number);
        let due = self.timeline.chores_before(now);
        due.filter_map(move |(number, active)| match active.action.tool {
            Tool::Stir { current_mm_s } => Some(Chore::Stir {
                cover: active.cover.clone(),
                current_mm_s,
            }),
            _ if self.ant_count == 0 => None,
            _ => Some(erased_homes((*number, active.cover.clone()), surface))
                .filter(|homes| !homes.is_empty())
                .map(Chore::TakeNestsAway),
        })
    }

    /// A nest's ants go with it, unharmed: they are in it again, and never leave.
    fn send_home(&self, ants: &mut [Ant], homes: &[Cover], grid: &Grid, device: &mut dyn Device) {
        for ant in ants.iter_mut().filter(|ant| ant.sheet == self.number) {
            let home = IVec2::new(ant.home_x, ant.home_y) / SUBCELLS;
            if homes.iter().any(|cover| cover.has(grid, home)) {
                if ant.task == CLAIMING {
                    // A crumb that was granted to it would never be fetched.
                    let sheet = SheetData::new(grid, &self.tables, &[], self.number, 0);
                    let claim =
                        inbox_address(&sheet, ant.x / SUBCELLS, ant.y / SUBCELLS, INBOX_CLAIM);
                    device.set_counters(claim, &[0]);
                    ant.task = SEARCHING;
                }
                ant.leaves = SATURATED;
                ant.on_trail = 0;
                ant.eaten_low += std::mem::take(&mut ant.load);
            }
        }
    }
}

/// An ant's home is on its nest's path, or as near it as the sheet's edge allows.
fn erased_homes(eraser: (usize, Cover), surface: Surface) -> Vec<Cover> {
    let Surface { scene, grid, .. } = surface;
    let erasers = [eraser];
    let actions = scene.actions.iter().enumerate();
    let nests = actions.filter(|(number, action)| {
        matches!(action.tool, Tool::Nest { .. }) && surface.is_erased(*number, &erasers)
    });
    Vec::from_iter(nests.map(|(_, nest)| {
        nest.area
            .with_radius(nest.area.radius_mm.max(scene.cell_mm))
            .cover(grid, scene.cell_mm)
    }))
}

impl Chores {
    /// Starts to fetch what those before step `now` need.
    pub fn due(sheets: &[SheetState], grid: &Grid, now: i32, device: &dyn Device) -> Option<Self> {
        let mut list = Vec::new();
        let mut tiles = BTreeSet::new();
        let mut ants = 0..0;
        for (number, sheet) in sheets.iter().enumerate() {
            for chore in sheet.chores_before(grid, now) {
                match &chore {
                    Chore::Stir { cover, .. } => {
                        tiles.extend(cover.tiles().map(|tile| grid.tiles_of(number).start + tile))
                    }
                    Chore::TakeNestsAway(_) => ants = 0..grid.ants,
                }
                list.push((number, chore));
            }
        }
        (!list.is_empty()).then(|| Self {
            list,
            fetched: Cells::fetch(device, grid, Vec::from_iter(tiles)).zip(device.ants(ants)),
        })
    }

    pub fn readiness(&self) -> impl Future<Output = ()> {
        self.fetched.readiness()
    }

    /// Gives the stamps that must come first in the next step.
    pub fn finish(
        self,
        sheets: &[SheetState],
        grid: &Grid,
        now: i32,
        device: &mut dyn Device,
    ) -> Result<Vec<Stamp>> {
        let (mut cells, mut ants) = self.fetched.wait()?;
        let mut stamps = Vec::new();
        for (number, chore) in &self.list {
            let sheet = &sheets[*number];
            let surface = sheet.tables.surface(&sheet.scene, grid, sheet.number);
            match chore {
                Chore::Stir {
                    cover,
                    current_mm_s,
                } => {
                    stir(&mut cells, cover, *current_mm_s, surface);
                    stamps.push(
                        Stamper::new(Effect::Stirred, cover, now..now + 1, surface).stamp(now),
                    );
                }
                Chore::TakeNestsAway(homes) => sheet.send_home(&mut ants, homes, grid, device),
            }
        }
        cells.write_back(device, grid)?;
        if !ants.is_empty() {
            device.set_ants(&ants);
        }
        Ok(stamps)
    }
}
