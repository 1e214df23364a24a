//! Sheets of one size on one device.

use std::collections::VecDeque;
use std::ops::Range;

use super::chores::Chores;
use super::forecast::Forecast;
use super::state::SheetState;
use crate::engine::Engine;
use crate::error::{Error, Result, bad};
use crate::gpu::{Slices, Transfer};
use crate::sheet::device::{Device, StepsTaken};
use crate::sheet::gpu::{Needs, OnGpu, shaders};
use crate::sheet::layout::*;
use crate::sheet::rules::Tables;
use crate::sheet::scene::Scene;
use crate::sheet::twin::Twin;

/// For animals that are added while a sheet runs.
const SPARE_SLOTS: i32 = 100;

/// A slice that the device has finished.
pub(super) struct Slice {
    /// Those that it was given.
    pub steps: Range<i32>,
    pub taken: StepsTaken,
}

pub(crate) struct SheetBatch {
    pub(in crate::sheet) sheets: Vec<SheetState>,
    pub grid: Grid,
    /// The steps that have been started.
    pub now: i32,
    pub(in crate::sheet) device: Box<dyn Device>,
    /// The replies to what the larger animals asked at the last multiple of `SENSE_STEPS`.
    pub(in crate::sheet) replies: Option<Transfer<Vec<i32>>>,
    pub(super) slices: Slices<Slice>,
    pub(super) forecast: Forecast,
    /// Of the slices under way that end at a multiple of `EVENT_STEPS`: that step, and all of
    /// `EVENT_REGION`.
    pub(super) events: VecDeque<Transfer<(i32, Vec<i32>)>>,
    /// Those that must be done before the next step, while what they need is fetched.
    pub(super) chores: Option<Chores>,
    /// Why no more slices can start. Those before it are still taken in.
    pub(super) failure: Option<Error>,
    pub(super) can_wait: bool,
}

/// The grid of scenes that can step together.
pub(crate) fn grid_for(scenes: &[Scene]) -> Result<Grid> {
    let shape = |scene: &Scene| {
        (
            scene.cells(),
            scene.cell_mm,
            scene.units().air_side(),
            scene.catalogue.components_by_phase(),
        )
    };
    let Some(first) = scenes
        .first()
        .filter(|first| scenes.iter().all(|scene| shape(scene) == shape(first)))
    else {
        return Err(bad!(
            "sheets that step together need the same size_mm, cell_mm, air.cell_mm and materials"
        ));
    };
    let larger_animals: u64 = scenes
        .iter()
        .map(|scene| scene.population().larger_animals)
        .sum();
    Grid::new(&GridShape {
        cells: first.cells(),
        sheets: scenes.len() as i32,
        air_side: first.units().air_side(),
        components: first.catalogue.components_by_phase(),
        slots: SPARE_SLOTS + larger_animals as i32,
    })
}

impl SheetBatch {
    pub async fn new(engine: &Engine, scenes: Vec<Scene>) -> Result<Self> {
        let grid = grid_for(&scenes)?;
        let tables: Vec<Tables> = scenes.iter().map(Tables::of).collect::<Result<_>>()?;
        let needs = Needs {
            ants: scenes.iter().any(|scene| scene.population().ants > 0),
            larger_animals: scenes
                .iter()
                .any(|scene| scene.population().larger_animals > 0),
            probes: scenes.iter().any(|scene| !scene.probes.is_empty()),
        };
        let device: Box<dyn Device> = match &engine.gpu {
            Some(gpu) => Box::new(OnGpu::new(gpu, grid, &tables, needs, shaders::source).await?),
            None => Box::new(Twin::new(grid, tables.clone())?),
        };
        Self::on_device(engine, scenes, tables, grid, device)
    }

    /// The device must have been made for this grid and these tables.
    pub(in crate::sheet) fn on_device(
        engine: &Engine,
        scenes: Vec<Scene>,
        tables: Vec<Tables>,
        grid: Grid,
        device: Box<dyn Device>,
    ) -> Result<Self> {
        let numbered = (0..).zip(scenes.into_iter().zip(tables));
        let sheets =
            numbered.map(|(number, (scene, tables))| SheetState::new(number, scene, tables));
        Ok(Self::of_states(
            engine,
            sheets.collect::<Result<_>>()?,
            grid,
            device,
        ))
    }

    pub(super) fn of_states(
        engine: &Engine,
        sheets: Vec<SheetState>,
        grid: Grid,
        device: Box<dyn Device>,
    ) -> Self {
        Self {
            sheets,
            grid,
            now: 0,
            device,
            replies: None,
            slices: engine.slices(1.0),
            forecast: Forecast::default(),
            events: VecDeque::new(),
            chores: None,
            failure: None,
            can_wait: engine.can_wait(),
        }
    }

    pub fn sheet(&self, number: usize) -> SheetRef<'_> {
        SheetRef {
            state: &self.sheets[number],
            grid: &self.grid,
            now: self.now,
            device: &*self.device,
            number,
        }
    }

    pub fn each_sheet(&self) -> impl ExactSizeIterator<Item = SheetRef<'_>> {
        (0..self.sheets.len()).map(|number| self.sheet(number))
    }
}

/// One sheet of a batch, to be read. Each `fetch_…` starts one copy from the device, and waits for
/// nothing.
#[derive(Clone, Copy)]
pub(crate) struct SheetRef<'a> {
    pub(in crate::sheet) state: &'a SheetState,
    pub(in crate::sheet) grid: &'a Grid,
    pub(in crate::sheet) now: i32,
    pub(in crate::sheet) device: &'a (dyn Device + 'static),
    pub(in crate::sheet) number: usize,
}

impl SheetRef<'_> {
    pub(in crate::sheet) fn fetch_region(self, region: Region) -> Transfer<Vec<i32>> {
        self.device
            .counters(self.grid.sheet_region(region, self.number))
    }

    /// The counters of the ants' visits to the scene's probes.
    pub(in crate::sheet) fn visit_counters(self) -> Range<i32> {
        let start = self.grid.sheet_region(VISIT_REGION, self.number).start;
        start..start + self.state.scene.probes.len() as i32
    }

    pub(in crate::sheet) fn fetch_ant_visits(self) -> Transfer<Vec<i32>> {
        self.device.counters(self.visit_counters())
    }

    /// As if it were the only sheet.
    pub fn fetch_ants(self) -> Transfer<Vec<Ant>> {
        let number = self.number as i32;
        self.device.ants(0..self.grid.ants).map(move |mut ants| {
            ants.retain(|ant| ant.sheet == number);
            ants.iter_mut().for_each(|ant| ant.sheet = 0);
            ants
        })
    }
}
