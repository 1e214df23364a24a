//! What an animal does to the world.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::sheet::area::Area;
use crate::sheet::planes::*;
use crate::sheet::rules::{Tables, whole};
use crate::sheet::scene::{Action, Scene, Tool};
use crate::sheet::stamps::{Acting, Stamp};

pub(super) enum Deed {
    Event(&'static str),
    /// With the way that it will drift as it falls.
    Feather(DVec2),
    Noise {
        reach_mm: f64,
    },
    Touch(Area, Touch),
}

pub(super) enum Touch {
    /// A request, which the cells grant and book. With no tags to eat, it soaks up solution instead.
    Take {
        mg: f64,
        eats: i32,
        refuses: i32,
    },
    /// Amounts by id, in the grid's units.
    Drop(BTreeMap<i32, u128>),
    Gust(DVec2),
}

impl Touch {
    pub fn stamp(
        self,
        area: Area,
        slot: Option<i32>,
        scene: &Scene,
        tables: &Tables,
        grid: &Grid,
        (sheet, step): (i32, i32),
    ) -> Option<Stamp> {
        if area.nearest_on(scene.size_mm).1 > 0.0 {
            return None;
        }
        let cover = area.cover(grid, scene.cell_mm);
        let (cells, action) = (f64::from(cover.count()), Action { tool: Tool::Wipe, area, steps: step..step + 1 });
        let (words, totals) = match self {
            Self::Take { mg, eats, refuses } => {
                // At most what keeps the pouch's words from wrapping.
                let mass = (mg * 1e3 * MASS_PER_G_M2 / (scene.cell_mm * scene.cell_mm)).min(f64::from(1 << 25));
                ((TOOL_TAKE, [slot?, whole(mass / cells).max(1), eats, refuses]), BTreeMap::new())
            }
            Self::Drop(mut totals) => {
                totals.values_mut().for_each(|total| *total = (*total).min(cells as u128 * FULL_DEPTH as u128));
                let bulk = totals.values().sum::<u128>() as f64 / cells;
                ((TOOL_ADD, [0, whole(bulk), 0, 0]), totals)
            }
            Self::Gust(wind_mm_s) => {
                return Acting::new(Action { tool: Tool::Fan { wind_mm_s }, ..action }, scene, tables, grid, sheet)
                    .stamp(step);
            }
        };
        Acting::of_words(action, cover, words, totals, grid, sheet).stamp(step)
    }
}
