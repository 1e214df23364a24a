//! What the host keeps of one running sheet.

use std::ops::Range;

use glam::IVec2;

use super::forecast::Forecast;
use super::timeline::Timeline;
use crate::error::Result;
use crate::sheet::animals::Wildlife;
use crate::sheet::data::facts::Facts;
use crate::sheet::data::foils::Foil;
use crate::sheet::device::Device;
use crate::sheet::event::{Event, EventKind, MAX_EVENTS};
use crate::sheet::layout::*;
use crate::sheet::rules::Tables;
use crate::sheet::scene::stamps::{Stamp, Stamper, Surface};
use crate::sheet::scene::{Change, Scene, Tool, new_ants};

#[derive(Clone)]
pub(crate) struct SheetState {
    pub(super) number: i32,
    /// With its facts as its changes have left them.
    pub scene: Scene,
    first_facts: Facts,
    pub tables: Tables,
    pub(super) timeline: Timeline,
    /// Whether the next step is the first with new facts or rules, under which the cells' energies
    /// would stand for other temperatures.
    pub has_new_constants: bool,
    /// Those that any action lays, now or later.
    pub(super) foils: Vec<Foil>,
    /// Whether any action places one, now or later.
    pub(super) has_larger_animals: bool,
    pub ant_count: i32,
    /// The grid's, as far as they have been gathered.
    pub events: Vec<Event>,
    pub wildlife: Wildlife,
}

/// The changes of some steps. A scene keeps them in order.
fn changes_in(changes: &[Change], steps: Range<i32>) -> &[Change] {
    let [first, end] =
        [steps.start, steps.end].map(|step| changes.partition_point(|change| change.step < step));
    &changes[first..end]
}

impl SheetState {
    pub(super) fn new(number: i32, scene: Scene, tables: Tables) -> Result<Self> {
        let mut wildlife = Wildlife::default();
        wildlife.read_traits(&scene)?;
        Ok(Self {
            number,
            first_facts: scene.facts.clone(),
            tables,
            timeline: Timeline::new(&scene),
            has_new_constants: false,
            foils: Foil::ALL
                .into_iter()
                .filter(|&of| {
                    scene
                        .actions
                        .iter()
                        .any(|action| action.tool == Tool::Foil(of))
                })
                .collect(),
            has_larger_animals: scene.population().larger_animals > 0,
            ant_count: 0,
            events: Vec::new(),
            wildlife,
            scene,
        })
    }

    /// With its facts as they were before any change.
    pub fn scene_from_the_start(&self) -> Scene {
        Scene {
            facts: self.first_facts.clone(),
            ..self.scene.clone()
        }
    }

    pub(super) fn metal_substeps(&self) -> i32 {
        let units = self.scene.units();
        self.foils
            .iter()
            .map(|foil| foil.substeps(&units))
            .fold(0, i32::max)
    }

    /// The next step before which the device must hear of a change.
    pub(super) fn next_change_after(&self, now: i32) -> Option<i32> {
        let next = changes_in(&self.scene.changes, now..i32::MAX).first()?;
        Some(next.step.max(now + 1))
    }

    /// Makes the changes of this step. New constants may disturb what was at rest, so all of the
    /// sheet wakes: for one step in which cells derive their planes again, and one in which their
    /// neighbours see that.
    pub(super) fn make_changes(
        &mut self,
        grid: &Grid,
        now: i32,
        device: &mut dyn Device,
        forecast: &mut Forecast,
    ) -> Result<()> {
        let is_new = !changes_in(&self.scene.changes, now..now + 1).is_empty();
        if is_new {
            self.apply_changes(grid, now..now + 1, device)?;
            self.has_new_constants = true;
        }
        if !changes_in(&self.scene.changes, now - 1..now + 1).is_empty() {
            forecast.expect(grid, now, grid.tiles_per_sheet as usize);
            let flags = grid.sheet_region(WAKE_REGION, self.number as usize);
            let layers = if is_new {
                ALL_LAYERS | CONSTANTS_CHANGED
            } else {
                ALL_LAYERS
            };
            device.set_counters(flags.start, &vec![layers; flags.len()]);
        }
        Ok(())
    }

    /// Applies the changes of some steps to the facts, and to all that is made from them.
    fn apply_changes(
        &mut self,
        grid: &Grid,
        steps: Range<i32>,
        device: &mut dyn Device,
    ) -> Result<()> {
        for change in changes_in(&self.scene.changes, steps) {
            change.apply(&mut self.scene.facts)?;
        }
        self.tables = Tables::of(&self.scene)?;
        device.set_tables(self.number as usize, &self.tables);
        self.timeline
            .restamp(self.tables.surface(&self.scene, grid, self.number));
        self.wildlife.read_traits(&self.scene)
    }

    /// Brings its facts and actions to where they are after `now` steps, without taking those.
    pub fn skip_to(&mut self, grid: &Grid, now: i32, device: &mut dyn Device) -> Result<()> {
        self.apply_changes(grid, 0..now, device)?;
        self.wildlife.recall_walls(&self.scene, grid, now);
        self.timeline
            .skip_to(self.tables.surface(&self.scene, grid, self.number), now);
        Ok(())
    }

    /// The host's part of a step. It gives the step's stamps, and adds the ants that it places to
    /// `placed_ants`.
    pub(super) fn step(
        &mut self,
        grid: &Grid,
        step: i32,
        placed_ants: &mut Vec<Ant>,
        forecast: &mut Forecast,
    ) -> Vec<Stamp> {
        let surface: Surface = self.tables.surface(&self.scene, grid, self.number);
        self.timeline.advance(surface, step, |begun| {
            for active in begun {
                forecast.expect(grid, step, active.cover.tile_count());
                if matches!(active.action.tool, Tool::Fan { .. } | Tool::Match) {
                    forecast.expect_wind(grid, step);
                }
            }
            let ants = new_ants::placed_by(begun, surface, self.ant_count);
            self.ant_count += ants.len() as i32;
            placed_ants.extend(ants);
        });
        let mut stamps = Vec::new();
        if std::mem::take(&mut self.has_new_constants) {
            stamps.push(Stamper::keeping_temperature(surface, step));
        }
        stamps.extend(self.timeline.stamps(step));
        stamps.extend(self.wildlife.step(surface, step, self.timeline.under_way()));
        stamps
    }
}

/// As many as the sheet still has room for. `words` are its part of `EVENT_REGION`, for the steps
/// from `first_step` on.
pub(crate) fn decode_events(
    state: &SheetState,
    grid: &Grid,
    words: &[i32],
    first_step: i32,
) -> Vec<Event> {
    let event = |(number, word): (i32, &i32)| {
        let tile = number / GRID_EVENTS;
        let lateness = EARLIEST_EVENT - word;
        let local = lateness % TILE_CELLS;
        let corner = IVec2::new(tile % grid.tiles_across, tile / grid.tiles_across) * TILE_SIDE;
        let cell = corner + IVec2::new(local % TILE_SIDE, local / TILE_SIDE);
        Event {
            t_s: seconds_at(first_step + lateness / TILE_CELLS),
            kind: EventKind::of_the_grid(GridEvent(number % GRID_EVENTS)),
            at_mm: ((cell.as_dvec2() + 0.5) * state.scene.cell_mm).into(),
        }
    };
    let mut events: Vec<Event> = (0..)
        .zip(words)
        .filter(|(_, word)| **word != 0)
        .map(event)
        .collect();
    events.sort_by(|a, b| a.t_s.total_cmp(&b.t_s));
    events.truncate(MAX_EVENTS.saturating_sub(state.events.len()));
    events
}
