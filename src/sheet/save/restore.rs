//! Going on from a snapshot. It may come from a file, so nothing in it is trusted.

use super::migration::Renumbering;
use super::old_motion::OLD_AIR;
use super::snapshot::{Named, SLOTS, Snapshot};
use crate::engine::Engine;
use crate::error::{Result, bad};
use crate::gpu::{Transfer, block_on};
use crate::sheet::layout::*;
use crate::sheet::scene::MAX_SECONDS;
use crate::sheet::simulation::{SheetBatch, Simulation};
use crate::sheet::stored::animals::Stores;
use crate::sheet::stored::names::*;

impl Simulation {
    /// A simulation that goes on exactly as the one of the snapshot would have.
    pub fn restore(engine: &Engine, snapshot: &Snapshot) -> Result<Self> {
        block_on(SheetBatch::restore(engine, std::slice::from_ref(snapshot))).map(Self::of_batch)
    }
}

/// Each name's values, `count` of them. One that the snapshot lacks is newer than it, and all zero.
fn readers<'a, 'n>(
    stored: &'a Named,
    names: impl Iterator<Item = &'n str> + Clone,
    count: usize,
) -> Result<Vec<Box<dyn Iterator<Item = i32> + 'a>>> {
    if let Some(unknown) = stored
        .keys()
        .find(|name| names.clone().all(|known| known != *name))
    {
        return Err(bad!(
            "it holds \"{unknown}\", which this fieldtrial does not know"
        ));
    }
    let reader = |name: &str| -> Result<Box<dyn Iterator<Item = i32>>> {
        Ok(match stored.get(name) {
            Some(runs) => Box::new(runs.words(name, count)?),
            None => Box::new(std::iter::repeat(0)),
        })
    };
    names.map(reader).collect()
}

/// No rule makes a larger number, and one could wrap in the first sum that it entered.
fn check_size(name: &str, value: i32) -> Result<i32> {
    if value.unsigned_abs() > SATURATED as u32 {
        return Err(bad!("its \"{name}\" holds what no sheet can"));
    }
    Ok(value)
}

/// Reads planes back a tile at a time.
struct TileReader<'a> {
    planes: Vec<StoredPlane>,
    readers: Vec<Box<dyn Iterator<Item = i32> + 'a>>,
}

impl<'a> TileReader<'a> {
    fn new(stored: &'a Named, planes: Vec<StoredPlane>, tiles: usize) -> Result<Self> {
        let readers = readers(
            stored,
            planes.iter().map(|plane| plane.name.as_str()),
            tiles * TILE_CELLS as usize,
        )?;
        Ok(Self { planes, readers })
    }

    fn next_tile(&mut self, renumbering: &Renumbering) -> Result<Vec<i32>> {
        let mut words = Vec::with_capacity(self.planes.len() * PLANE_WORDS as usize);
        for (plane, reader) in self.planes.iter().zip(&mut self.readers) {
            for value in reader.take(TILE_CELLS as usize) {
                words.push(match plane.mask_of {
                    Some(phase) => renumbering.mask(value, phase)?,
                    None => check_size(&plane.name, value)?,
                });
            }
            words.resize(words.len().next_multiple_of(PLANE_WORDS as usize), 0);
        }
        Ok(words)
    }
}

impl SheetBatch {
    /// The snapshots must be of the same step, and of sheets that can step together.
    pub async fn restore(engine: &Engine, snapshots: &[Snapshot]) -> Result<Self> {
        let mut batch = Self::new(
            engine,
            snapshots
                .iter()
                .map(|snapshot| snapshot.scene.clone())
                .collect(),
        )
        .await?;
        let mut replies = Vec::new();
        for (number, snapshot) in snapshots.iter().enumerate() {
            batch
                .load(number, snapshot, &mut replies)
                .map_err(|error| error.at("the save is damaged"))?;
        }
        batch.now = snapshots[0].step;
        batch.device.set_clock(batch.now);
        batch.replies = (!replies.is_empty()).then(|| Transfer::ready(replies));
        Ok(batch)
    }

    /// `replies` are those of the sheets so far.
    fn load(&mut self, number: usize, snapshot: &Snapshot, replies: &mut Vec<i32>) -> Result<()> {
        if !(0..=step_at(MAX_SECONDS)).contains(&snapshot.step) {
            return Err(bad!("its time is not one that a sheet can reach"));
        }
        let renumbering = Renumbering::new(&snapshot.component_ids, &snapshot.scene.catalogue);
        self.load_animals(number, snapshot, &renumbering, replies)?;
        let state = &mut self.sheets[number];
        state.events = snapshot.events.restore()?;
        state.has_new_constants = !snapshot.is_derived;
        state.skip_to(&self.grid, snapshot.step, &mut *self.device)?;
        let with_matter = self.load_tiles(number, snapshot, &renumbering)?;
        self.load_regions(number, snapshot, &with_matter)?;
        if snapshot.regions.contains_key(OLD_AIR) {
            self.migrate_motion(number, snapshot)?;
        } else {
            self.load_air(number, snapshot)?;
        }
        self.load_ants(number, snapshot)
    }

    fn load_animals(
        &mut self,
        number: usize,
        snapshot: &Snapshot,
        renumbering: &Renumbering,
        replies: &mut Vec<i32>,
    ) -> Result<()> {
        let mut wildlife = snapshot.wildlife.restore()?;
        if !wildlife.is_possible(&snapshot.scene, snapshot.replies.len()) {
            return Err(bad!("its animals do not fit its scene"));
        }
        for animal in &mut wildlife.animals {
            let renumbered = animal
                .coat
                .iter()
                .map(|(&id, &amount)| Ok((renumbering.id(id)?, amount)));
            animal.coat = renumbered.collect::<Result<_>>()?;
        }
        for slot in snapshot.replies.chunks(SLOT_WORDS as usize) {
            for &sensed in &slot[..SENSED_POUCH as usize] {
                check_size("replies", sensed)?;
            }
        }
        let first_slot = replies.len() as i32 / SLOT_WORDS;
        wildlife.move_slots(first_slot);
        self.sheets[number].wildlife = wildlife;

        let slots = snapshot.region_words(SLOTS, snapshot.replies.len())?;
        let start = self.grid.records(SLOT_REGION, first_slot..first_slot).start;
        self.device.set_counters(start, &renumbering.slots(&slots)?);
        replies.extend(renumbering.slots(&snapshot.replies)?);
        Ok(())
    }

    /// Gives those that hold more than paper.
    fn load_tiles(
        &mut self,
        number: usize,
        snapshot: &Snapshot,
        renumbering: &Renumbering,
    ) -> Result<Vec<i32>> {
        let Snapshot { scene, tiles, .. } = snapshot;
        let is_on_sheet = |tile: &i32| (0..self.grid.tiles_per_sheet).contains(tile);
        if !(tiles.is_sorted_by(|a, b| a < b) && tiles.iter().all(is_on_sheet)) {
            return Err(bad!("its tiles do not fit its scene"));
        }
        let mut cells =
            TileReader::new(&snapshot.planes, cell_planes(&scene.catalogue), tiles.len())?;
        let mut inboxes = TileReader::new(
            &snapshot.inboxes,
            inbox_planes(&scene.catalogue),
            tiles.len(),
        )?;
        let mut with_matter = Vec::new();
        for &tile in tiles {
            let words = cells.next_tile(renumbering)?;
            // Rules use it as an index.
            if !plane_of(&words, PH)
                .iter()
                .all(|ph| (0..=MAX_PH).contains(ph))
            {
                return Err(bad!("its tile {tile} holds what no sheet can"));
            }
            let inbox = inboxes.next_tile(renumbering)?;
            let has_any = |words: &[i32]| words.iter().any(|&word| word != 0);
            if has_any(&inbox) || (0..SHEET).any(|phase| has_any(plane_of(&words, MASKS + phase))) {
                with_matter.push(tile);
            }
            let tile = self.grid.tiles_of(number).start + tile;
            self.device.set_tile(tile, &words)?;
            self.device.set_inbox(tile, &inbox)?;
        }
        Ok(with_matter)
    }

    fn load_regions(
        &mut self,
        number: usize,
        snapshot: &Snapshot,
        with_matter: &[i32],
    ) -> Result<()> {
        for (region, name) in REGION_NAMES {
            let addresses = self.grid.sheet_region(region, number);
            let mut words = snapshot.region_words(name, addresses.len())?;
            if region == HISTORY_REGION {
                // Older saves do not say.
                for &tile in with_matter {
                    words[tile as usize] |= HAS_WOKEN_MATTER;
                }
            }
            if region == EVENT_REGION
                && !words.iter().all(|word| (0..=EARLIEST_EVENT).contains(word))
            {
                return Err(bad!("it has an event that cannot be"));
            }
            if region == SCENT_REGION {
                for &word in &words {
                    check_size(name, word)?;
                }
            }
            self.device.set_counters(addresses.start, &words);
        }
        let visits = snapshot
            .ant_visits
            .iter()
            .take(snapshot.scene.probes.len())
            .map(|&visits| visits as i32);
        self.device.set_counters(
            self.grid.sheet_region(VISIT_REGION, number).start,
            &visits.collect::<Vec<_>>(),
        );
        Ok(())
    }

    fn load_air(&mut self, number: usize, snapshot: &Snapshot) -> Result<()> {
        let names = air_planes();
        let places = self.grid.air_places as usize;
        let planes = readers(&snapshot.air, names.iter().map(String::as_str), places)?;
        let mut words = Vec::with_capacity(names.len() * places);
        for ((plane, name), values) in (0..).map(AirPlane).zip(&names).zip(planes) {
            let possible = plane.possible_values();
            for value in values.take(places) {
                if !possible.contains(&value) {
                    return Err(bad!("its air's \"{name}\" holds what no sheet can"));
                }
                words.push(value);
            }
        }
        self.device
            .set_counters(self.grid.sheet_region(AIR_REGION, number).start, &words);
        Ok(())
    }

    fn load_ants(&mut self, number: usize, snapshot: &Snapshot) -> Result<()> {
        let begun = snapshot
            .scene
            .actions
            .iter()
            .filter(|action| action.steps.start < snapshot.step);
        let count = begun
            .map(|action| action.tool.population().ants as usize)
            .sum();
        let mut ants = vec![Ant::default(); count];
        let columns = readers(
            &snapshot.ants,
            ANT_FIELDS.iter().map(|(name, _)| *name),
            count,
        )?;
        for (column, (name, field)) in columns.into_iter().zip(ANT_FIELDS) {
            for (ant, value) in ants.iter_mut().zip(column) {
                *field(ant) = check_size(name, value)?;
            }
        }
        if !ants.iter().all(|ant| is_on_sheet(ant, &self.grid)) {
            return Err(bad!("it has an ant off the sheet"));
        }
        if !ants.iter().all(|ant| (0..ANT_TASKS).contains(&ant.task)) {
            return Err(bad!("it has an ant with a task that no ant has"));
        }
        for ant in &mut ants {
            ant.sheet = number as i32;
            // Before rules 4, its sign told the side of the edge.
            ant.skirting = ant.skirting.abs();
        }
        self.sheets[number].ant_count = count as i32;
        self.grid.ants += count as i32;
        self.device.add_ants(&ants)
    }
}

/// Whether the ant, its home and every landmark of its route are.
fn is_on_sheet(ant: &Ant, grid: &Grid) -> bool {
    let has_cell = |x: i32, y: i32| (0..grid.width).contains(&x) && (0..grid.height).contains(&y);
    let has_place = |x: i32, y: i32| has_cell(x.div_euclid(SUBCELLS), y.div_euclid(SUBCELLS));
    let has_spot = |spot: &i32| has_cell(spot & 4095, spot >> 12);
    ant.sheet == 0
        && has_place(ant.x, ant.y)
        && has_place(ant.home_x, ant.home_y)
        && (0..=MAX_LANDMARKS).contains(&ant.landmarks)
        && ant.route.iter().chain([&ant.looked_back]).all(has_spot)
}
