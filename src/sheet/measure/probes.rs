//! Reading a sheet where a probe or the pointer is. The device sums the cells, and the sums become
//! figures here.

use std::ops::Range;
use std::sync::Arc;

use super::Reading;
use crate::error::{Result, bad, find_name};
use crate::gpu::Transfer;
use crate::sheet::data::materials::{Catalogue, Component};
use crate::sheet::layout::arithmetic::{bit, has};
use crate::sheet::layout::*;
use crate::sheet::rules::Tables;
use crate::sheet::rules::acidity::solve_ph;
use crate::sheet::rules::memory::{Cell, SheetData, component_sum, held, store};
use crate::sheet::scene::area::Area;
use crate::sheet::simulation::{SheetRef, Simulation};

/// The records of this many tiles, four million cells, fit a buffer of WebGPU's default size. A
/// reading of more waits for all but its last copy, where it can, so that its memory is bounded.
const MAX_PATCHES_PER_SURVEY: usize = 1 << 14;

/// The records of one area's patches, added up.
struct Totals {
    cells: i32,
    sums: Vec<i64>,
    browning: f64,
    peak_temperature: i32,
    /// As a record keeps it.
    first_flame: i32,
}

impl Totals {
    fn sum(&self, sum: Sum) -> f64 {
        self.sums[sum.0 as usize] as f64
    }

    fn mean(&self, sum: Sum) -> f64 {
        self.sum(sum) / f64::from(self.cells)
    }
}

/// What turns totals into a reading: a sheet's figures, as they were when the reading was asked
/// for.
struct Meter {
    grid: Grid,
    tables: Tables,
    catalogue: Arc<Catalogue>,
    room_c: f64,
    cell_mm: f64,
    /// The mass of what is brown at which browning is 1 − 1/e.
    brown_depth: f64,
}

impl Meter {
    fn of(sheet: SheetRef) -> Self {
        let scene = &sheet.state.scene;
        Self {
            grid: *sheet.grid,
            tables: sheet.state.tables.clone(),
            catalogue: scene.catalogue.clone(),
            room_c: scene.room_c,
            cell_mm: scene.cell_mm,
            brown_depth: scene.facts.get("browning.depth_g_m2") * MASS_PER_G_M2,
        }
    }

    /// Enough of a sheet for the rules that only read its tables.
    fn sheet_data(&self) -> SheetData<'_> {
        SheetData::new(&self.grid, &self.tables, &[], 0, 0)
    }

    /// Adds each record to the totals of the area that owns it, and gives the words that follow the
    /// records.
    fn add<'a>(&self, totals: &mut [Totals], owners: &[usize], words: &'a [i32]) -> &'a [i32] {
        let (records, rest) = words.split_at(owners.len() * self.grid.record_words as usize);
        for (record, &owner) in records.chunks(self.grid.record_words as usize).zip(owners) {
            let totals = &mut totals[owner];
            let brown_masses = &record[RECORD_BROWN_MASSES as usize..][..TILE_CELLS as usize];
            for &mass in brown_masses.iter().filter(|&&mass| mass != 0) {
                totals.browning -= libm::expm1(-f64::from(mass) / self.brown_depth);
            }
            totals.peak_temperature = totals
                .peak_temperature
                .max(record[RECORD_PEAK_TEMPERATURE as usize]);
            totals.first_flame = totals.first_flame.max(record[RECORD_FIRST_FLAME as usize]);
            for (sum, &[low, high]) in totals
                .sums
                .iter_mut()
                .zip(record[RECORD_SUMS as usize..].as_chunks().0)
            {
                *sum += i64::from(low) + (i64::from(high) << 16);
            }
        }
        rest
    }

    /// Of the components that `which` picks.
    fn mass(&self, totals: &Totals, which: impl Fn(Id) -> bool) -> f64 {
        let ids = self
            .catalogue
            .components
            .iter()
            .map(|component| component.id)
            .filter(|&id| which(id));
        ids.fold(0.0, |mass, id| {
            mass + totals.sum(component_sum(&self.sheet_data(), id))
        })
    }

    fn has_tag(&self, id: Id, tag: i32) -> bool {
        has(self.tables.of_component(id).tags, tag)
    }

    /// Of the fat that can melt. Where there is no fat, of ice and water.
    fn molten_share(&self, totals: &Totals, has_fat: bool) -> f64 {
        let counts = |id| !has_fat || self.has_tag(id, IS_FAT);
        let frozen = self.mass(totals, |id| {
            self.tables.of_component(id).melts_into != NONE && counts(id)
        });
        let molten = self.mass(totals, |id| {
            self.tables.of_component(id).freezes_into != NONE && counts(id)
        });
        share_done(molten, frozen)
    }

    fn set_share(&self, totals: &Totals) -> f64 {
        let is_set = |id| id != NONE && self.has_tag(id, IS_SET);
        let raw = self.mass(totals, |id| {
            !is_set(id) && is_set(self.tables.of_component(id).turns_into)
        });
        share_done(self.mass(totals, is_set), raw)
    }

    fn reading(&self, totals: &Totals, ant_visits: u32) -> Reading {
        let cells = f64::from(totals.cells);
        let unit_g = self.cell_mm * self.cell_mm * 1e-6 / MASS_PER_G_M2;
        let mass_of = |wanted: Id| self.mass(totals, |id| id == wanted);
        let fat = self.mass(totals, |id| self.has_tag(id, IS_FAT));
        let is_dust =
            |id| [POWDER, ALOFT].contains(&(id / IDS_PER_PHASE)) && !self.has_tag(id, IS_FAT);
        let grams_of = |component: &Component| {
            unit_g * totals.sum(component_sum(&self.sheet_data(), component.id))
        };
        Reading {
            ph: (mass_of(WATER) > 0.0).then(|| self.pooled_ph(totals)),
            temperature_c: self.room_c + totals.mean(SUM_TEMPERATURE) / TEMPERATURE_PER_K,
            scent: totals.mean(SUM_SCENT) / f64::from(FULL_SCENT),
            depth_mm: totals.mean(SUM_DEPTH) / DEPTH_PER_MM,
            colour: [0, 1, 2].map(|channel| totals.mean(SUM_COLOUR + channel).round() as u8),
            browning: totals.browning / cells,
            burnt: 1.0 - mass_of(PAPER) / cells / f64::from(self.tables.params.matter.paper),
            burning: totals.mean(SUM_BURNING),
            melted: self.molten_share(totals, fat > 0.0),
            set: self.set_share(totals),
            water_g: unit_g * mass_of(WATER),
            fat_g: unit_g * fat,
            dust_g: unit_g * self.mass(totals, is_dust),
            smoke: totals.mean(SUM_SMOKE) / THICKEST_GAS,
            smell: totals.mean(SUM_ODOUR) / THICKEST_GAS,
            peak_temperature_c: self.room_c
                + f64::from(totals.peak_temperature) / TEMPERATURE_PER_K,
            first_burning_s: (totals.first_flame > 0)
                .then(|| seconds_at(SATURATED - totals.first_flame - 1)),
            co2_g: unit_g * totals.sum(SUM_GAS_MADE),
            ant_visits,
            wind_mm_s: [0, 1].map(|axis| totals.mean(SUM_WIND + axis) / WIND_PER_MM_S),
            foam_mm: totals.mean(SUM_FOAM) / DEPTH_PER_MM,
            added_g: unit_g * totals.sum(SUM_ADDED),
            grams: self.catalogue.components.iter().map(grams_of).collect(),
        }
    }

    /// The pH of all the wet cells' solution poured into one cell, by the rule that cells use.
    fn pooled_ph(&self, totals: &Totals) -> f64 {
        let dissolved = || {
            self.catalogue
                .components
                .iter()
                .filter(|component| component.phase() <= ION)
        };
        let in_wet_cells =
            |component: &Component| totals.sum(component_sum(&self.sheet_data(), component.id) + 1);
        let largest = dissolved().map(in_wet_cells).fold(1.0, f64::max);
        let mut tile = vec![0; self.grid.tile_words()];
        let cell = &mut Cell {
            own: &mut tile,
            ..Cell::new(self.sheet_data(), 0)
        };
        for component in dissolved() {
            let amount = (in_wet_cells(component) / largest * f64::from(1 << 24)).round() as i32;
            if amount != 0 {
                store(cell, component.plane, amount);
                store(
                    cell,
                    MASKS + component.phase(),
                    held(cell, component.phase()) | bit(component.id),
                );
            }
        }
        f64::from(solve_ph(cell)) / f64::from(STEPS_PER_PH)
    }
}

fn share_done(done: f64, left: f64) -> f64 {
    if done > 0.0 {
        done / (done + left)
    } else {
        0.0
    }
}

impl SheetRef<'_> {
    /// Reads `areas`. `visits` are the counters of ants' visits to them, if they have any.
    fn survey(self, areas: &[&Area], visits: Range<i32>) -> Result<Transfer<Vec<Reading>>> {
        if areas.is_empty() {
            return Ok(Transfer::ready(Vec::new()));
        }
        let meter = Meter::of(self);
        let start = |patches: &[i32], counters: Range<i32>| {
            self.device.survey(
                &[&[patches.len() as i32 / PATCH_WORDS], patches].concat(),
                counters,
            )
        };
        let mut totals = Vec::new();
        let mut patches = Vec::new();
        let mut owners = Vec::new();
        let mut earlier = Vec::new();
        for (number, area) in areas.iter().enumerate() {
            let cover = area.cover(self.grid, meter.cell_mm);
            let sums = vec![0; (self.grid.record_words - RECORD_SUMS) as usize / 2];
            totals.push(Totals {
                cells: cover.count(),
                sums,
                browning: 0.0,
                peak_temperature: 0,
                first_flame: 0,
            });
            for patch in cover
                .patches(self.grid, self.number as i32)
                .chunks(PATCH_WORDS as usize)
            {
                if owners.len() == MAX_PATCHES_PER_SURVEY {
                    let words = start(&std::mem::take(&mut patches), 0..0)?.early()?;
                    let owners = std::mem::take(&mut owners);
                    if words.is_ready() && earlier.is_empty() {
                        meter.add(&mut totals, &owners, &words.wait()?);
                    } else {
                        earlier.push(words.map(|words| (owners, words)));
                    }
                }
                patches.extend(patch);
                owners.push(number);
            }
        }
        let copies = Transfer::all(earlier).zip(start(&patches, visits)?);
        Ok(copies.map(move |(earlier, words)| {
            for (owners, words) in earlier {
                meter.add(&mut totals, &owners, &words);
            }
            let visits = meter
                .add(&mut totals, &owners, &words)
                .iter()
                .chain(std::iter::repeat(&0));
            totals
                .iter()
                .zip(visits)
                .map(|(totals, &visits)| meter.reading(totals, visits as u32))
                .collect()
        }))
    }

    /// Any areas. Only the scene's probes count ants' visits.
    pub fn fetch_readings(self, areas: &[Area]) -> Result<Transfer<Vec<Reading>>> {
        self.survey(&areas.iter().collect::<Vec<_>>(), 0..0)
    }

    /// The scene's own probes, in its order.
    pub fn fetch_probes(self) -> Result<Transfer<Vec<(String, Reading)>>> {
        let probes = self.state.scene.probes.iter();
        let (names, areas): (Vec<String>, Vec<&Area>) = probes
            .map(|probe| (probe.name.clone(), &probe.area))
            .unzip();
        let readings = self.survey(&areas, self.visit_counters())?;
        Ok(readings.map(|readings| names.into_iter().zip(readings).collect()))
    }

    /// By its place among all the batch's ants.
    pub fn fetch_ant(self, number: usize) -> Transfer<Option<Ant>> {
        let number = (number as i32).min(self.grid.ants);
        self.device
            .ants(number..self.grid.ants.min(number + 1))
            .map(|mut ants| ants.pop())
    }

    pub fn fetch_strongest_scent(self) -> Transfer<f64> {
        self.fetch_region(SCENT_REGION).map(|words| {
            let tiles = words.chunks(SCENT_WORDS as usize);
            let strengths =
                tiles.flat_map(|tile| &tile[SCENT_STRENGTH as usize..][..SCENTS_PER_TILE as usize]);
            f64::from(strengths.copied().max().unwrap_or(0)) / f64::from(FULL_SCENT)
        })
    }
}

impl Simulation {
    pub fn probes(&self) -> Result<Vec<(String, Reading)>> {
        self.sheet().fetch_probes()?.wait()
    }

    pub fn probe(&self, name: &str) -> Result<Reading> {
        let mut probes = self.probes()?;
        if probes.is_empty() {
            return Err(bad!(
                "there is no probe \"{name}\", since the scene has none"
            ));
        }
        let place = find_name("probe", name, probes.iter().map(|(name, _)| name))?;
        Ok(probes.swap_remove(place).1)
    }

    pub fn ants(&self) -> Result<Vec<Ant>> {
        self.sheet().fetch_ants().wait()
    }
}
