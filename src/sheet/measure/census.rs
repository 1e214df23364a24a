//! Counting all of a sheet: its ledger, its ants and its state's hash.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use crate::error::Result;
use crate::gpu::{Transfer, block_on};
use crate::sheet::device::Part;
use crate::sheet::layout::*;
use crate::sheet::simulation::{SheetRef, Simulation};
use crate::sheet::stored::hash::{BesideCells, StateHasher};

/// The cells are brought back so many tiles at a time, since a sheet may fill most of the machine's
/// memory.
const TILES_PER_COPY: i32 = 128;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Balance {
    pub unit: String,
    pub added: i64,
    pub present: i64,
    pub left: i64,
    pub residual: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Ledger {
    pub mass: Balance,
    pub energy: Balance,
    /// Smoke, steam and smell together.
    pub gases: Balance,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct AntCount {
    pub count: usize,
    pub on_trail: usize,
    pub carrying: usize,
    /// Crumbs brought home.
    pub delivered: i64,
}

/// A count of everything on one sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Census {
    pub state_hash: String,
    pub ants: AntCount,
    pub burnt_mm2: f64,
    pub cell_steps: i64,
    pub ledger: Ledger,
    /// The least amount of any component in any cell. It is below 0 only if something has wrapped.
    #[serde(skip)]
    pub least: i32,
}

fn sum(words: &[i32]) -> i64 {
    words.iter().copied().map(i64::from).sum()
}

/// Of one account, over some tiles' part of `LEDGER_REGION`.
fn booked(ledgers: &[i32], account: Account) -> i64 {
    let entries = ledgers
        .as_chunks()
        .0
        .iter()
        .skip(account.0 as usize)
        .step_by(ACCOUNTS as usize);
    entries
        .map(|&[low, high]| i64::from(low as u32) + (i64::from(high) << 32))
        .fold(0, i64::wrapping_add)
}

/// `air` is all the sheet's planes. The unit is an area that is covered as thickly as smoke is drawn.
fn gas_balance(sheet: SheetRef, air: &[i32]) -> Balance {
    let places = sheet.grid.air_places as usize;
    let total = |plane: AirPlane| sum(&air[plane.0 as usize * places..][..places]);
    let booked = |low: AirPlane| total(low).wrapping_add(total(low + 1) << 24);
    let [added, left] = [GAS_ADDED_LOW, GAS_LEFT_LOW].map(booked);
    let present = (0..GASES).map(|gas| total(SMOKE + gas)).sum();
    let unit_mm2 = sheet.state.scene.units().air_cell_mm().powi(2) / THICKEST_GAS;
    Balance {
        unit: format!("{:e} mm2", crate::numbers::rounded(unit_mm2, 10)),
        added,
        present,
        left,
        residual: added.wrapping_sub(present).wrapping_sub(left),
    }
}

/// What some tiles hold.
#[derive(Clone, Copy, Default)]
struct Contents {
    mass: i64,
    energy: i64,
    paper: i64,
    least: i32,
}

impl Contents {
    fn and(self, other: Self) -> Self {
        Self {
            mass: self.mass + other.mass,
            energy: self.energy + other.energy,
            paper: self.paper + other.paper,
            least: self.least.min(other.least),
        }
    }
}

/// A census that has got through a sheet's first tiles.
struct Counting {
    tiles_left: Range<i32>,
    hasher: StateHasher,
    contents: Contents,
}

impl Counting {
    fn new(sheet: SheetRef) -> Self {
        let hasher = StateHasher::new(&sheet.state.scene.catalogue, sheet.grid, sheet.now);
        Self {
            tiles_left: sheet.grid.tiles_of(sheet.number),
            hasher,
            contents: Contents::default(),
        }
    }

    fn next_tiles(&self) -> Range<i32> {
        self.tiles_left.start
            ..self
                .tiles_left
                .end
                .min(self.tiles_left.start + TILES_PER_COPY)
    }

    /// Takes in the cells of `next_tiles`.
    fn add(&mut self, sheet: SheetRef, cells: &[i32]) {
        let weighed = sheet
            .state
            .scene
            .catalogue
            .components
            .iter()
            .filter(|component| component.phase() != ION);
        let paper_plane = sheet.state.tables.of_component(PAPER).plane;
        let count = |tile: &[i32]| Contents {
            mass: weighed
                .clone()
                .map(|component| sum(plane_of(tile, component.plane)))
                .sum(),
            energy: sum(plane_of(tile, ENERGY)),
            paper: sum(plane_of(tile, paper_plane)),
            least: tile[(FIXED_PLANES * PLANE_WORDS) as usize..]
                .iter()
                .copied()
                .min()
                .unwrap_or(0),
        };
        let counted = cells
            .par_chunks(sheet.grid.tile_words())
            .map(count)
            .reduce(Contents::default, Contents::and);
        self.contents = self.contents.and(counted);
        self.hasher.add_tiles(cells);
        self.tiles_left.start = self.next_tiles().end;
    }

    fn finish(&self, sheet: SheetRef, (rest, ledgers): (BesideCells, Vec<i32>)) -> Census {
        let Contents {
            mut mass,
            mut energy,
            paper,
            least,
        } = self.contents;
        let grid = sheet.grid;
        // What is on its way through the air is present.
        for inbox in rest
            .inboxes
            .chunks((grid.inbox_words * PLANE_WORDS) as usize)
        {
            let in_word = |word: i32| sum(plane_of(inbox, Plane(word)));
            energy += in_word(INBOX_ENERGY.0);
            mass += (FIXED_INBOX_WORDS..grid.inbox_mask_word(FAT).0)
                .map(in_word)
                .sum::<i64>();
        }
        // So is a crumb while it is carried. It has left once it is brought home and eaten.
        let of_ants = |value: fn(&Ant) -> i64| rest.ants.iter().map(value).sum::<i64>();
        mass += of_ants(|ant| ant.load.into());
        let eaten = of_ants(|ant| (i64::from(ant.eaten_high) << 24) + i64::from(ant.eaten_low));

        let cell_m2 = sheet.state.scene.cell_mm * sheet.state.scene.cell_mm * 1e-6;
        let balance = |per_m2: f64, unit: &str, added: i64, present: i64, left: i64| {
            let unit = format!("{:e} {unit}", crate::numbers::rounded(cell_m2 / per_m2, 10));
            Balance {
                unit,
                added,
                present,
                left,
                residual: added.wrapping_sub(present).wrapping_sub(left),
            }
        };
        let paper_per_cell = sheet.state.tables.params.matter.paper;
        let paper_laid = i64::from(paper_per_cell) * i64::from(grid.width * grid.height);
        let mass_added = paper_laid.wrapping_add(booked(&ledgers, MASS_ADDED));
        let mass_left = booked(&ledgers, MASS_LEFT).wrapping_add(eaten);
        let [energy_added, energy_left] =
            [ENERGY_ADDED, ENERGY_LEFT].map(|account| booked(&ledgers, account));
        Census {
            state_hash: self.hasher.finish(
                &sheet.state.scene.catalogue,
                &rest,
                &sheet.state.wildlife.animals,
            ),
            ants: AntCount {
                count: rest.ants.len(),
                on_trail: rest.ants.iter().filter(|ant| ant.on_trail != 0).count(),
                carrying: rest.ants.iter().filter(|ant| ant.load > 0).count(),
                delivered: of_ants(|ant| ant.delivered.into()),
            },
            burnt_mm2: (paper_laid - paper) as f64 / f64::from(paper_per_cell) * cell_m2 * 1e6,
            cell_steps: booked(&ledgers, CELL_STEPS),
            ledger: Ledger {
                mass: balance(MASS_PER_G_M2, "g", mass_added, mass, mass_left),
                energy: balance(ENERGY_PER_J_M2, "J", energy_added, energy, energy_left),
                gases: gas_balance(sheet, &rest.air),
            },
            least,
        }
    }
}

impl SheetRef<'_> {
    /// With the tiles' ledgers.
    fn fetch_beside_cells(self) -> Transfer<(BesideCells, Vec<i32>)> {
        let counters = self
            .fetch_region(INBOX_REGION)
            .zip(self.fetch_region(SCENT_REGION))
            .zip(self.fetch_region(AIR_REGION));
        let rest = counters
            .zip(self.fetch_ants())
            .map(|(((inboxes, scent), air), ants)| BesideCells {
                inboxes,
                scent,
                air,
                ants,
            });
        rest.zip(self.fetch_region(LEDGER_REGION))
    }

    pub async fn census(self) -> Result<Census> {
        let mut counting = Counting::new(self);
        while !counting.tiles_left.is_empty() {
            counting.add(self, &self.device.tiles(counting.next_tiles()).await?);
        }
        Ok(counting.finish(self, self.fetch_beside_cells().arrived().await?))
    }
}

impl Simulation {
    pub fn census(&self) -> Result<Census> {
        block_on(self.sheet().census())
    }

    /// Without a census.
    pub fn cell_steps(&self) -> Result<i64> {
        Ok(booked(
            &self.sheet().fetch_region(LEDGER_REGION).wait()?,
            CELL_STEPS,
        ))
    }
}

/// A census that is taken over several of the window's frames. The sheet must not step meanwhile.
pub(crate) struct CensusUnderWay {
    counting: Counting,
    cells: Option<Transfer<Vec<i32>>>,
    rest: Option<Transfer<(BesideCells, Vec<i32>)>>,
}

impl CensusUnderWay {
    pub fn start(simulation: &Simulation) -> Self {
        let sheet = simulation.sheet();
        Self {
            counting: Counting::new(sheet),
            cells: None,
            rest: Some(sheet.fetch_beside_cells()),
        }
    }

    /// Takes in what has arrived, and asks for more. Gives the census once.
    pub fn poll(&mut self, simulation: &Simulation) -> Result<Option<Census>> {
        let sheet = simulation.sheet();
        if !self.counting.tiles_left.is_empty() {
            self.cells
                .get_or_insert_with(|| sheet.device.fetch(Part::Tiles(self.counting.next_tiles())));
        }
        if let Some(cells) = self.cells.take_if(|cells| cells.is_ready()) {
            self.counting.add(sheet, &cells.wait()?);
        }
        let rest = self
            .rest
            .take_if(|rest| self.counting.tiles_left.is_empty() && rest.is_ready());
        rest.map(|rest| Ok(self.counting.finish(sheet, rest.wait()?)))
            .transpose()
    }
}
