//! Reading a sheet where a probe or the pointer is. The device sums the cells, and the sums become figures here.
//!
//! Each `fetch_…` starts one copy from the device, and waits for nothing.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::area::Area;
use super::layers::{self, Ctx};
use super::materials::Pantry;
use super::planes::*;
use super::rules::{Tables, tag_bits};
use super::scene::seconds_at;
use super::simulation::Simulation;
use crate::error::Result;
use crate::gpu::Transfer;

/// The records of this many tiles, four million cells, fit a buffer of WebGPU's default size. A reading of more waits
/// for all but its last copy, so that its memory is bounded.
const MOST_PATCHES_A_SURVEY: usize = 1 << 14;

/// What a probe reads over its disk. Means are by area.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Reading {
    /// Of all its water poured together; `None` when it is dry.
    pub ph: Option<f64>,
    /// The mean temperature.
    pub temperature_c: f64,
    /// The mean strength of ants' trail, from 0 to 1.
    pub scent: f64,
    /// The mean depth of all that lies on the paper or has soaked into it.
    pub depth_mm: f64,
    /// The mean colour in sRGB, unlit.
    pub colour: [u8; 3],
    /// From 0 to 1.
    pub browning: f64,
    /// The share of the paper that is gone.
    pub burnt: f64,
    /// The share of the cells on which a flame stands.
    pub burning: f64,
    /// The molten share of the fat that can melt, or else water's share of ice and water.
    pub melted: f64,
    /// The share of the egg that has set.
    pub set: f64,
    /// All its water.
    pub water_g: f64,
    /// All its fat, lying or flying as mist.
    pub fat_g: f64,
    /// All its powder, lying or flying.
    pub dust_g: f64,
    /// The mean smoke above; 1 is as thick as it is drawn.
    pub smoke: f64,
    /// The mean smell above, in the same unit.
    pub smell: f64,
    /// Of any cell, over the whole run.
    pub peak_temperature_c: f64,
    /// When a flame first stood on any cell.
    pub first_burning_s: Option<f64>,
    /// From fizz and yeast, over the whole run.
    pub co2_g: f64,
    /// How often an ant has walked in.
    pub ant_visits: u32,
    /// Of each component, in the pantry's order.
    #[serde(skip)]
    pub(crate) grams: Vec<f64>,
}

impl Reading {
    /// Whether a reading from a file could have come from a sheet.
    pub(crate) fn is_possible(&self) -> bool {
        let shares = [self.scent, self.browning, self.burnt, self.burning, self.melted, self.set];
        let amounts = [self.depth_mm, self.water_g, self.fat_g, self.dust_g, self.smoke, self.co2_g];
        // A mean may pass its bounds by rounding.
        shares.iter().all(|share| (-1e-9..=1.0 + 1e-9).contains(share))
            && amounts.iter().chain(&self.first_burning_s).all(|&amount| amount >= 0.0)
            // A full cell is 48 mm deep, and up to 15 times that if a change has made its contents less dense.
            && self.depth_mm <= 1000.0
            && self.ph.is_none_or(|ph| (0.0..=14.0).contains(&ph))
            && [self.temperature_c, self.peak_temperature_c].iter().all(|celsius| (-273.0..=1000.0).contains(celsius))
    }
}

/// The records of one area's patches, added up.
struct Totals {
    cells: i32,
    sums: Vec<i64>,
    browning: f64,
    peak: i32,
    /// As a record keeps it.
    first_flame: i32,
}

/// What turns totals into a reading: a sheet's figures, as they were when the reading was asked for.
struct Meter {
    grid: Grid,
    tables: Tables,
    pantry: Arc<Pantry>,
    room_c: f64,
    cell_mm: f64,
    /// The mass of what is brown at which browning is 1 − 1/e.
    brown_depth: f64,
}

impl Meter {
    fn of(simulation: &Simulation, sheet: usize) -> Self {
        let (scene, tables) = (&simulation.sheets[sheet].scene, simulation.sheets[sheet].tables.clone());
        let brown_depth = scene.facts.get("browning.depth_g_m2") * MASS_PER_G_M2;
        let (pantry, room_c, cell_mm) = (scene.pantry.clone(), scene.room_c, scene.cell_mm);
        Self { grid: simulation.grid, tables, pantry, room_c, cell_mm, brown_depth }
    }

    /// Adds each record to the totals of the area that it belongs to, and gives the words that follow the records.
    fn add<'a>(&self, totals: &mut [Totals], owners: &[usize], words: &'a [i32]) -> &'a [i32] {
        let (records, rest) = words.split_at(owners.len() * self.grid.record_words as usize);
        for (record, &owner) in records.chunks(self.grid.record_words as usize).zip(owners) {
            let totals = &mut totals[owner];
            for &brown in record[..CELLS as usize].iter().filter(|&&brown| brown != 0) {
                totals.browning -= libm::expm1(-f64::from(brown) / self.brown_depth);
            }
            totals.peak = totals.peak.max(record[RECORD_PEAK as usize]);
            totals.first_flame = totals.first_flame.max(record[RECORD_FIRST_FLAME as usize]);
            for (sum, &[low, high]) in totals.sums.iter_mut().zip(record[RECORD_SUMS as usize..].as_chunks().0) {
                *sum += i64::from(low) + (i64::from(high) << 16);
            }
        }
        rest
    }

    /// A component's sums: over all the cells, and over the wet ones.
    fn amounts(&self, totals: &Totals, id: i32) -> [f64; 2] {
        let first = SUM_COMPONENTS + 2 * (self.tables.kinds[id as usize].plane - FIXED_PLANES);
        [first, first + 1].map(|sum| totals.sums[sum as usize] as f64)
    }

    fn reading(&self, totals: &Totals, ant_visits: u32) -> Reading {
        let (count, grams) = (f64::from(totals.cells), self.cell_mm * self.cell_mm * 1e-6 / MASS_PER_G_M2);
        let mean = |sum: i32| totals.sums[sum as usize] as f64 / count;
        let kind = |id: i32| &self.tables.kinds[id as usize];
        let tagged = |name: &str| {
            let bit = tag_bits(&[name]).unwrap_or(0);
            move |id: i32| kind(id).tags & bit != 0
        };
        let ids = || self.pantry.components.iter().map(|one| one.id);
        let mass = |which: &dyn Fn(i32) -> bool| -> f64 {
            ids().filter(|&id| which(id)).map(|id| self.amounts(totals, id)[0]).sum::<f64>() + 0.0
        };
        let share = |done: f64, left: f64| if done > 0.0 { done / (done + left) } else { 0.0 };
        let (is_fat, is_set) = (tagged("fat"), tagged("set"));
        let fat = mass(&is_fat);
        // Where there is no fat to melt, it is ice and water.
        let can_melt = |id: i32| fat <= 0.0 || is_fat(id);
        let frozen = mass(&|id| kind(id).melts_into != NONE && can_melt(id));
        let molten = mass(&|id| kind(id).freezes_into != NONE && can_melt(id));
        let sets = |id: i32| kind(id).turns_into != NONE && is_set(kind(id).turns_into);
        Reading {
            ph: (mass(&|id| id == WATER) > 0.0).then(|| self.pooled_ph(totals)),
            temperature_c: self.room_c + mean(SUM_HEAT) / HEAT_PER_K,
            scent: mean(SUM_SCENT) / f64::from(FULL_SCENT),
            depth_mm: mean(SUM_DEPTH) / DEPTH_PER_MM,
            colour: [0, 1, 2].map(|channel| mean(SUM_COLOUR + channel).round() as u8),
            browning: totals.browning / count,
            burnt: 1.0 - mass(&|id| id == PAPER) / count / f64::from(self.tables.rules.paper),
            burning: mean(SUM_BURNING),
            melted: share(molten, frozen),
            set: share(mass(&is_set), mass(&sets)),
            water_g: grams * mass(&|id| id == WATER),
            fat_g: grams * fat,
            dust_g: grams * mass(&|id| [POWDER, ALOFT].contains(&(id / 32)) && !is_fat(id)),
            smoke: mean(SUM_SMOKE) / 32_768.0,
            smell: mean(SUM_ODOUR) / 32_768.0,
            peak_temperature_c: self.room_c + f64::from(totals.peak) / HEAT_PER_K,
            first_burning_s: (totals.first_flame > 0).then(|| seconds_at(HUGE - totals.first_flame - 1)),
            co2_g: grams * totals.sums[SUM_GAS_MADE as usize] as f64,
            ant_visits,
            grams: ids().map(|id| grams * self.amounts(totals, id)[0]).collect(),
        }
    }

    /// The pH of all the wet cells' solution poured together, by the function that the cells use.
    fn pooled_ph(&self, totals: &Totals) -> f64 {
        let dissolved = || {
            let ids = self.pantry.components.iter().map(|one| one.id).filter(|id| id / 32 <= ION);
            ids.map(|id| (id, self.amounts(totals, id)[1]))
        };
        let largest = dissolved().map(|(_, sum)| sum).fold(1.0, f64::max);
        let mut strips = vec![layers::all(0); self.grid.tile_words().div_ceil(layers::LANES)];
        let cell: &mut [i32] = bytemuck::cast_slice_mut(&mut strips);
        for (id, sum) in dissolved() {
            let amount = (sum / largest * f64::from(1 << 24)).round() as i32;
            cell[(self.tables.kinds[id as usize].plane * PLANE_WORDS) as usize] = amount;
            cell[((HOLDS + id / 32) * PLANE_WORDS) as usize] |= i32::from(amount != 0) << (id % 32);
        }
        let mut k = layers::Strip::new(Ctx { mine: cell, ..Ctx::new(&self.grid, &self.tables, &[], 0, 0) });
        f64::from(layers::acidity(&mut k)[0]) / f64::from(PH_STEPS)
    }
}

impl Simulation {
    /// Reads `areas`. `visits` are the words of the board that count ants' visits to them, if any do.
    fn survey(&self, sheet: usize, areas: &[&Area], visits: Range<i32>) -> Result<Transfer<Vec<Reading>>> {
        if areas.is_empty() {
            return Ok(Transfer::ready(Vec::new()));
        }
        let (meter, brown_tags) = (Meter::of(self, sheet), tag_bits(&["brown"])?);
        let start = |patches: &[i32], board: Range<i32>| {
            self.device.survey(&[&[patches.len() as i32 / PATCH_WORDS, brown_tags], patches].concat(), board)
        };
        let (mut totals, mut patches, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (number, area) in areas.iter().enumerate() {
            let cover = area.cover(&self.grid, meter.cell_mm);
            let sums = vec![0; (self.grid.record_words - RECORD_SUMS) as usize / 2];
            totals.push(Totals { cells: cover.count(), sums, browning: 0.0, peak: 0, first_flame: 0 });
            for patch in cover.patches(&self.grid, sheet as i32).chunks(PATCH_WORDS as usize) {
                if owners.len() == MOST_PATCHES_A_SURVEY {
                    meter.add(&mut totals, &owners, &start(&patches, 0..0)?.wait()?);
                    (patches, owners) = Default::default();
                }
                patches.extend(patch);
                owners.push(number);
            }
        }
        Ok(start(&patches, visits)?.map(move |words| {
            let visits = meter.add(&mut totals, &owners, &words).iter().chain(std::iter::repeat(&0));
            totals.iter().zip(visits).map(|(totals, &visits)| meter.reading(totals, visits as u32)).collect()
        }))
    }

    /// Any areas of the first sheet. Only the scene's probes count ants' visits.
    pub fn fetch_readings(&self, areas: &[Area]) -> Result<Transfer<Vec<Reading>>> {
        self.survey(0, &areas.iter().collect::<Vec<_>>(), 0..0)
    }

    /// The scene's own probes, in its order.
    pub fn fetch_probes(&self, sheet: usize) -> Result<Transfer<Vec<(String, Reading)>>> {
        let probes = self.sheets[sheet].scene.probes.iter();
        let (names, areas): (Vec<String>, Vec<&Area>) = probes.map(|probe| (probe.name.clone(), &probe.area)).unzip();
        let readings = self.survey(sheet, &areas, self.visit_words(sheet))?;
        Ok(readings.map(|readings| names.into_iter().zip(readings).collect()))
    }

    pub fn probes(&self, sheet: usize) -> Result<Vec<(String, Reading)>> {
        self.fetch_probes(sheet)?.wait()
    }

    #[cfg(test)]
    pub fn read(&self, sheet: usize, area: &Area) -> Result<Reading> {
        Ok(self.survey(sheet, &[area], 0..0)?.wait()?.remove(0))
    }

    fn visit_words(&self, sheet: usize) -> Range<i32> {
        let start = self.grid.visits_at + sheet as i32 * MOST_PROBES;
        start..start + self.sheets[sheet].scene.probes.len() as i32
    }

    /// For each of the scene's probes.
    pub(super) fn ant_visits(&self, sheet: usize) -> Result<Vec<u32>> {
        Ok(self.device.board(self.visit_words(sheet))?.into_iter().map(|visits| visits as u32).collect())
    }

    pub fn fetch_ants(&self, sheet: usize) -> Transfer<Vec<Ant>> {
        self.device.ants(0..self.grid.ants).map(move |mut ants| {
            ants.retain(|ant| ant.sheet == sheet as i32);
            ants.iter_mut().for_each(|ant| ant.sheet = 0);
            ants
        })
    }

    pub fn ants_on(&self, sheet: usize) -> Result<Vec<Ant>> {
        self.fetch_ants(sheet).wait()
    }

    /// By its place among all the ants.
    pub fn fetch_ant(&self, number: usize) -> Transfer<Option<Ant>> {
        let number = (number as i32).min(self.grid.ants);
        self.device.ants(number..self.grid.ants.min(number + 1)).map(|mut ants| ants.pop())
    }

    pub fn fetch_strongest_scent(&self) -> Transfer<f64> {
        self.region(self.grid.scent_at, SCENT_WORDS, 0).map(|words| {
            let scents = words.chunks(SCENT_WORDS as usize).flat_map(|tile| &tile[..SCENTS as usize]);
            f64::from(scents.copied().max().unwrap_or(0)) / f64::from(FULL_SCENT)
        })
    }
}
