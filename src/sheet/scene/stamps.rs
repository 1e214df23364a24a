//! Actions as the kernels take them: a stamp for each step in which they act.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec2;

use super::area::{Area, Cover};
use super::{Action, Scene, Tool};
use crate::sheet::data::foils::Foil;
use crate::sheet::data::properties::Properties;
use crate::sheet::data::units::{scent_strength, whole};
use crate::sheet::layout::arithmetic::hash;
use crate::sheet::layout::*;

/// A heater's energy is shared out over so many steps, however long it lasts. So to switch it off
/// changes nothing that it has done.
const HEATING_STEPS: u128 = 1 << 16;

/// One of the sheets that step together, as things are put on it.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub scene: &'a Scene,
    /// By id.
    pub properties: &'a [Properties],
    pub grid: &'a Grid,
    pub number: i32,
}

/// Words, as `StampWords` lays them out.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Stamp(Vec<i32>);

impl Stamp {
    pub fn words(&self) -> &[i32] {
        &self.0
    }

    pub fn get(&self, word: i32) -> i32 {
        self.0[word as usize]
    }

    /// Those that it adds.
    pub fn components(&self) -> impl Iterator<Item = Id> {
        let doses = (0..self.get(STAMP_DOSES)).filter(|_| self.get(STAMP_TOOL) == TOOL_ADD);
        doses.map(|dose| self.get(STAMP_WORDS + dose * DOSE_WORDS + DOSE_ID))
    }

    /// Each patch's tile, and where its words start. The tiles are in order.
    pub fn patches(&self) -> impl Iterator<Item = (i32, i32)> {
        let first = STAMP_WORDS + self.get(STAMP_DOSES) * DOSE_WORDS;
        let starts = (0..self.get(STAMP_PATCHES)).map(move |number| first + number * PATCH_WORDS);
        starts.map(|start| (self.get(start + PATCH_TILE), start))
    }
}

/// What a stamp does to each of its cells, in the grid's units.
#[derive(Clone)]
pub(crate) enum Effect {
    /// `totals` has each component's amount, for all the cells and steps together.
    Add {
        totals: BTreeMap<Id, u128>,
        temperature: i32,
        bulk: i32,
        /// Otherwise an animal drops it.
        is_by_action: bool,
    },
    /// Energy, for all the cells in `HEATING_STEPS`.
    Heat {
        total: u128,
    },
    Wipe,
    Erase,
    /// Cells that the host has mixed derive their planes.
    Stirred,
    Foil(Foil),
    Flag(i32),
    /// A height of 0 is unlimited.
    Wall {
        height: i32,
    },
    Hotplate {
        temperature: i32,
    },
    Fan {
        wind_mm_s: DVec2,
    },
    Scent {
        strength: i32,
    },
    Take {
        slot: i32,
        bite: i32,
        eats: i32,
        refuses: i32,
    },
    KeepTemperature,
}

impl Effect {
    /// None for a tool that only animals or people notice, that places them, or that the host works.
    pub fn of(action: &Action, cover: &Cover, surface: Surface) -> Option<Self> {
        let doses = f64::from(cover.count()) * action.steps.len() as f64;
        Some(match action.tool {
            Tool::Add {
                material,
                dose,
                celsius,
            } => Self::adding(material, dose, celsius, doses, surface),
            Tool::Heater { watts } => {
                let cell_m2 = surface.scene.cell_mm.powi(2) * 1e-6;
                let joules = watts * DT_S * HEATING_STEPS as f64;
                // No cell can hold more, and what would take it past the ceiling leaves at once.
                let most =
                    f64::from(cover.count()) * HEATING_STEPS as f64 * f64::from(SATURATED / 4);
                let total = (joules * ENERGY_PER_J_M2 / cell_m2).min(most);
                Self::Heat {
                    total: total.round() as u128,
                }
            }
            Tool::Wipe => Self::Wipe,
            Tool::Erase => Self::Erase,
            Tool::Foil(of) => Self::Foil(of),
            Tool::Wall { height_mm } => Self::wall(height_mm.unwrap_or(0.0)),
            Tool::Dish { height_mm } => Self::wall(height_mm),
            Tool::Hotplate { celsius } => Self::Hotplate {
                temperature: surface.scene.units().of_celsius(celsius),
            },
            Tool::Match => Self::Flag(IN_FLAME),
            Tool::Lid => Self::Flag(UNDER_LID),
            Tool::Fan { wind_mm_s } => Self::Fan { wind_mm_s },
            Tool::Scent { strength } => Self::Scent {
                strength: scent_strength(strength),
            },
            Tool::Hammer | Tool::Swat => Self::Flag(STRUCK),
            Tool::Stir { .. }
            | Tool::Nest { .. }
            | Tool::Ants { .. }
            | Tool::Scout { .. }
            | Tool::Label { .. }
            | Tool::Animal { .. }
            | Tool::Hand
            | Tool::Laser => {
                return None;
            }
        })
    }

    fn wall(height_mm: f64) -> Self {
        Self::Wall {
            height: whole(height_mm * DEPTH_PER_MM),
        }
    }

    /// Its words of a stamp's header.
    fn settings(&self) -> Vec<(i32, i32)> {
        match *self {
            Self::Add {
                temperature,
                bulk,
                is_by_action,
                ..
            } => {
                vec![
                    (STAMP_TOOL, TOOL_ADD),
                    (STAMP_TEMPERATURE, temperature),
                    (STAMP_BULK, bulk),
                    (STAMP_BY_ACTION, is_by_action.into()),
                ]
            }
            Self::Wipe => vec![(STAMP_TOOL, TOOL_WIPE)],
            Self::Heat { .. } => vec![(STAMP_TOOL, TOOL_HEAT)],
            Self::Erase => vec![(STAMP_TOOL, TOOL_ERASE)],
            Self::Stirred => vec![(STAMP_TOOL, TOOL_STIR)],
            Self::Foil(of) => vec![
                (STAMP_TOOL, TOOL_FLAG),
                (STAMP_FLAG, FOIL),
                (STAMP_FOIL_OF, of as i32),
            ],
            Self::Flag(flag) => vec![(STAMP_TOOL, TOOL_FLAG), (STAMP_FLAG, flag)],
            Self::Wall { height } => vec![
                (STAMP_TOOL, TOOL_FLAG),
                (STAMP_FLAG, WALL),
                (STAMP_HEIGHT, height),
            ],
            Self::Hotplate { temperature } => {
                vec![
                    (STAMP_TOOL, TOOL_FLAG),
                    (STAMP_FLAG, ON_PLATE),
                    (STAMP_TEMPERATURE, temperature),
                ]
            }
            Self::Fan { wind_mm_s } => {
                let wind = wind_mm_s * WIND_PER_MM_S;
                vec![
                    (STAMP_TOOL, TOOL_FAN),
                    (STAMP_WIND_X, whole(wind.x)),
                    (STAMP_WIND_Y, whole(wind.y)),
                ]
            }
            Self::Scent { strength } => vec![(STAMP_TOOL, TOOL_SCENT), (STAMP_SCENT, strength)],
            Self::Take {
                slot,
                bite,
                eats,
                refuses,
            } => vec![
                (STAMP_TOOL, TOOL_TAKE),
                (STAMP_SLOT, slot),
                (STAMP_BITE, bite),
                (STAMP_EATS, eats),
                (STAMP_REFUSES, refuses),
            ],
            Self::KeepTemperature => vec![(STAMP_TOOL, TOOL_KEEP_TEMPERATURE)],
        }
    }
}

/// Makes the stamps of one effect, on some cells, over some steps.
#[derive(Clone)]
pub(crate) struct Stamper {
    header: [i32; STAMP_WORDS as usize],
    totals: BTreeMap<Id, u128>,
    patches: Vec<i32>,
    first_step: i32,
    /// The totals are for so many steps.
    steps: u128,
}

impl Stamper {
    pub fn new(effect: Effect, cover: &Cover, steps: Range<i32>, surface: Surface) -> Self {
        let cells = cover.count();
        let mut header = [0; STAMP_WORDS as usize];
        for (word, value) in effect.settings() {
            header[word as usize] = value;
        }
        header[STAMP_CELLS as usize] = cells;
        header[STAMP_PATCHES as usize] = cover.tile_count() as i32;
        let mut patches = cover.patches(surface.grid, surface.number);
        let first_step = steps.start;
        let (totals, bulk, steps) = match effect {
            Effect::Add { totals, bulk, .. } => (totals, bulk, steps.len() as u128),
            Effect::Heat { total } => (BTreeMap::from([(NONE, total)]), 0, HEATING_STEPS),
            _ => {
                return Self {
                    header,
                    totals: BTreeMap::new(),
                    patches,
                    first_step,
                    steps: 1,
                };
            }
        };

        let stride = stride_among(cells);
        header[STAMP_DOSES as usize] = totals.len() as i32;
        header[STAMP_STRIDE as usize] = stride;
        // Each action begins at another cell, or a row of tiny doses would all fall on the same
        // few.
        let first_turn = i64::from(hash(cells, bulk, first_step, 0));
        for patch in patches.chunks_mut(PATCH_WORDS as usize) {
            let cells_before = i64::from(patch[PATCH_TURN as usize]);
            patch[PATCH_TURN as usize] =
                ((first_turn + cells_before * i64::from(stride)) % i64::from(cells)) as i32;
        }
        Self {
            header,
            totals,
            patches,
            first_step,
            steps,
        }
    }

    /// For the step in which facts change: every cell keeps its temperature.
    pub fn keeping_temperature(surface: Surface, step: i32) -> Stamp {
        let Scene {
            size_mm, cell_mm, ..
        } = *surface.scene;
        let everywhere =
            Area::disk(DVec2::ZERO, 2.0 * size_mm.length() + cell_mm).cover(surface.grid, cell_mm);
        Self::new(
            Effect::KeepTemperature,
            &everywhere,
            step..step + 1,
            surface,
        )
        .stamp(step)
    }

    /// Over its steps, each cell gets its even share of every total to within one unit.
    pub fn stamp(&self, step: i32) -> Stamp {
        let cells = self.header[STAMP_CELLS as usize] as u128;
        let mut words = self.header.to_vec();
        for (&id, &total) in &self.totals {
            let given_before = |step: i32| total * (step - self.first_step) as u128 / self.steps;
            let due = given_before(step + 1) - given_before(step);
            let mut dose = [0; DOSE_WORDS as usize];
            dose[DOSE_ID as usize] = id;
            dose[DOSE_EACH as usize] = (due / cells) as i32;
            dose[DOSE_REMAINDER as usize] = (due % cells) as i32;
            dose[DOSE_FIRST_TURN as usize] = (cells - given_before(step) % cells) as i32;
            words.extend(dose);
        }
        words.extend(&self.patches);
        Stamp(words)
    }
}

/// An action that has begun.
#[derive(Clone)]
pub(crate) struct ActiveAction {
    pub action: Action,
    pub cover: Cover,
    stampers: Vec<Stamper>,
}

impl ActiveAction {
    pub fn new(action: Action, surface: Surface) -> Self {
        let cell_mm = surface.scene.cell_mm;
        let stamper =
            |effect, cover: &Cover| Stamper::new(effect, cover, action.steps.clone(), surface);
        let mut stampers = Vec::new();
        if let Tool::Dish { .. } = action.tool {
            let bottom = action.with_rim(cell_mm).cover(surface.grid, cell_mm);
            stampers.push(stamper(Effect::Foil(Foil::Plastic), &bottom));
        }
        let cover = action.cover(surface.grid, cell_mm);
        // A dish's wall may be wholly off the sheet.
        let effect = Effect::of(&action, &cover, surface).filter(|_| cover.tile_count() > 0);
        stampers.extend(effect.map(|effect| stamper(effect, &cover)));
        Self {
            action,
            cover,
            stampers,
        }
    }

    pub fn stamps(&self, step: i32) -> impl Iterator<Item = Stamp> {
        self.stampers.iter().map(move |stamper| stamper.stamp(step))
    }
}

/// The step from one cell's turn to the next one's, among `count`. It has no factor in common with
/// `count`, so each turn comes once. It is near the golden section, so the first few turns lie far
/// apart and fill the area evenly.
fn stride_among(count: i32) -> i32 {
    let is_coprime = |&stride: &i32| {
        let mut a = count;
        let mut b = stride;
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    (whole(f64::from(count) / std::f64::consts::GOLDEN_RATIO)..)
        .find(is_coprime)
        .unwrap_or(1)
}
