//! Actions as the kernels take them: a stamp for each step in which they act.

use std::collections::BTreeMap;

use glam::DVec2;

use super::area::{Area, Cover};
use super::layers::hash;
use super::planes::*;
use super::rules::{Tables, whole};
use super::scene::{Action, Scene, Tool};

/// Words, laid out as `planes` says.
pub(super) type Stamp = Vec<i32>;

/// An action under way.
pub(super) struct Acting {
    pub action: Action,
    pub cover: Cover,
    tool: i32,
    values: [i32; 4],
    /// Of each component, for all the cells and steps together.
    totals: BTreeMap<i32, u128>,
    patches: Vec<i32>,
}

impl Acting {
    pub fn new(action: Action, scene: &Scene, tables: &Tables, grid: &Grid, sheet: i32) -> Self {
        let (cover, scales) = (action.area.cover(grid, scene.cell_mm), scene.scales());
        let mut totals = BTreeMap::new();
        let (tool, values) = match action.tool {
            Tool::Add { material, grams, celsius } => {
                let parts = &scene.pantry.materials[material].parts;
                let mut shares: BTreeMap<i32, f64> = BTreeMap::new();
                for (part, share) in parts {
                    let ions = share * scales.ions_a_mass(part);
                    let amounts = [(part.id, *share), (CHARGE, ions * f64::from(part.charge))]
                        .into_iter()
                        .chain(part.acid.map(|acid| (acid, ions)));
                    amounts.for_each(|(id, amount)| *shares.entry(id).or_default() += amount);
                }
                // The room that a unit of mass takes, as depth or as ions.
                let depth: f64 = shares
                    .iter()
                    .map(|(&id, share)| share * f64::from(tables.kinds[id as usize].volume) / 65536.0)
                    .sum();
                let bulk = shares.values().map(|share| share / f64::from(IONS_A_DEPTH)).fold(depth, f64::max);
                let doses = f64::from(cover.count()) * action.steps.len() as f64;
                // More than a cell could ever take is cut here, and the cells report what still does not fit.
                let mass = (grams * MASS_PER_G_M2 / (scene.cell_mm * scene.cell_mm * 1e-6))
                    .min(1.01 * doses * f64::from(FULL_DEPTH) / bulk);
                for (id, share) in shares {
                    let (total, flies_as) = ((mass * share).round() as u128, tables.kinds[id as usize].flies_as);
                    let aloft = if flies_as == NONE || id / 32 != POWDER {
                        0
                    } else {
                        (total as f64 * scene.facts.get("dust.sifted_share")) as u128
                    };
                    totals.extend(
                        [(id, total - aloft.min(total)), (flies_as, aloft)].into_iter().filter(|&(_, total)| total > 0),
                    );
                }
                // What would melt in the room comes at its melting point, unless told otherwise.
                let solid_until =
                    parts.iter().map(|(part, _)| tables.kinds[part.id as usize]).filter(|kind| kind.melts_into != NONE);
                let heat = celsius.map_or_else(
                    || solid_until.map(|kind| kind.melts_at).fold(0, i32::min),
                    |celsius| scales.heat(celsius),
                );
                (TOOL_ADD, [heat, whole(mass * bulk / doses)])
            }
            Tool::Wipe => (TOOL_WIPE, [0; 2]),
            Tool::Foil => (TOOL_FLAG, [FOIL, 0]),
            Tool::Wall => (TOOL_FLAG, [WALL, 0]),
            Tool::Hotplate { celsius } => (TOOL_FLAG, [ON_PLATE, scales.heat(celsius)]),
            Tool::Match => (TOOL_FLAG, [IN_FLAME, 0]),
            Tool::Lid => (TOOL_FLAG, [UNDER_LID, 0]),
            Tool::Fan { wind_mm_s } => (TOOL_FAN, (wind_mm_s * WIND_PER_MM_S).to_array().map(whole)),
            Tool::Scent { strength } => (TOOL_SCENT, [whole(strength * f64::from(FULL_SCENT)), 0]),
            Tool::Hammer | Tool::Swat => (TOOL_FLAG, [STRUCK, 0]),
            Tool::Nest { .. } | Tool::Ants { .. } | Tool::Scout | Tool::Animal { .. } | Tool::Hand | Tool::Laser => {
                (NONE, [0; 2])
            }
        };
        Self::of_words(action, cover, (tool, [values[0], values[1], 0, 0]), totals, grid, sheet)
    }

    pub fn of_words(
        action: Action,
        cover: Cover,
        (tool, values): (i32, [i32; 4]),
        totals: BTreeMap<i32, u128>,
        grid: &Grid,
        sheet: i32,
    ) -> Self {
        let (mut patches, mut values) = (cover.patches(grid, sheet), values);
        if tool == TOOL_ADD {
            let (count, stride) = (cover.count(), stride_among(cover.count()));
            // Each action begins at another cell, or a row of tiny doses would all fall on the same few.
            let first_turn = hash(count, values[1], action.steps.start, 0);
            for patch in patches.chunks_mut(PATCH_WORDS as usize) {
                patch[1] =
                    ((i64::from(first_turn) + i64::from(patch[1]) * i64::from(stride)) % i64::from(count)) as i32;
            }
            values[2] = stride;
        }
        Self { action, cover, tool, values, totals, patches }
    }

    /// For the step in which a heat capacity changes: every cell keeps its temperature.
    pub fn keeping_temperature(scene: &Scene, grid: &Grid, sheet: i32, step: i32) -> Self {
        let area = Area::disk(DVec2::ZERO, 2.0 * scene.size_mm.length() + scene.cell_mm);
        let (cover, action) =
            (area.cover(grid, scene.cell_mm), Action { tool: Tool::Wipe, area, steps: step..step + 1 });
        Self::of_words(action, cover, (TOOL_KEEP_TEMPERATURE, [0; 4]), BTreeMap::new(), grid, sheet)
    }

    /// Over its steps, each cell gets its even share of every total to within one unit.
    pub fn stamp(&self, step: i32) -> Option<Stamp> {
        let (steps, cells) = (&self.action.steps, self.cover.count());
        let mut words = vec![self.tool, cells, self.totals.len() as i32, self.cover.0.len() as i32];
        words.extend(self.values);
        for (&id, &total) in &self.totals {
            let [before, after] =
                [step, step + 1].map(|step| total * (step - steps.start) as u128 / steps.len() as u128);
            let (dose, count) = (after - before, cells as u128);
            words.extend([id, (dose / count) as i32, (dose % count) as i32, (count - before % count) as i32]);
        }
        words.extend(&self.patches);
        (self.tool != NONE).then_some(words)
    }
}

/// The step from one cell's turn to the next one's, among `count`. It has no factor in common with `count`, so each
/// turn comes once. It is near the golden section, so the first few turns lie far apart and fill the area evenly.
fn stride_among(count: i32) -> i32 {
    let is_coprime = |&stride: &i32| {
        let (mut a, mut b) = (count, stride);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    (whole(f64::from(count) / std::f64::consts::GOLDEN_RATIO)..).find(is_coprime).unwrap_or(1)
}
