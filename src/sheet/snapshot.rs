//! All of a running sheet's state, for undo and for saves. It is the same on every device.
//!
//! Planes are kept by name and run-length coded, and tiles that nothing has ever woken are left out.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::animals::Wildlife;
use super::census::plane;
use super::events::Event;
use super::materials::PHASE_NAMES;
use super::planes::*;
use super::scene::{MOST_SECONDS, Scene, step_at};
use super::simulation::Simulation;
use crate::engine::Engine;
use crate::error::{Result, bad};
use crate::gpu::{Transfer, WgslStruct};

/// The planes before `HOLDS`.
const PLANE_NAMES: &str = "energy flags front plate peak first_flame gas_made wall_built capacity heat conductance \
    depth pool wick oils slick pile repose ph smell tags";

/// Words as pairs of a count and a value.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Runs(Vec<(u32, i32)>);

impl Runs {
    fn of(words: &[i32]) -> Self {
        let mut runs = Self::default();
        runs.extend(words);
        runs
    }

    fn extend(&mut self, words: &[i32]) {
        for same in words.chunk_by(i32::eq) {
            match self.0.last_mut() {
                Some((count, value)) if *value == same[0] => *count += same.len() as u32,
                _ => self.0.push((same.len() as u32, same[0])),
            }
        }
    }

    fn words(&self, name: &str, expected: usize) -> Result<impl Iterator<Item = i32> + use<'_>> {
        match self.0.iter().map(|&(count, _)| count as usize).sum::<usize>() {
            found if found != expected => Err(bad!("{name} has {found} values, but needs {expected}")),
            _ => Ok(self.0.iter().flat_map(|&(count, value)| std::iter::repeat_n(value, count as usize))),
        }
    }
}

type Named = BTreeMap<String, Runs>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    /// All that has been played, and all that is still to come.
    #[serde(with = "as_text")]
    pub scene: Scene,
    pub step: i32,
    /// The tiles of `planes` and `inboxes`, in order.
    tiles: Vec<i32>,
    planes: Named,
    inboxes: Named,
    board: Named,
    ants: Named,
    ant_visits: Vec<u32>,
    events: Vec<Event>,
    wildlife: Wildlife,
    /// What the larger animals have asked, and not yet heard.
    replies: Vec<i32>,
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Scene;

    pub fn serialize<S: Serializer>(scene: &Scene, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&scene.to_toml())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Scene, D::Error> {
        Scene::parse(&String::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}

impl Snapshot {
    /// The same moment of a scene that has been played further, if that is what `later` is.
    pub(super) fn going_on_as(&self, later: &Scene) -> Option<Self> {
        let past = |scene: &Scene| {
            let mut past = Scene { seconds: 0.0, probes: Vec::new(), ..scene.clone() };
            past.actions.retain(|action| action.steps.start < self.step);
            past.actions.iter_mut().for_each(|action| action.steps.end = action.steps.end.min(self.step));
            past.changes.retain(|change| change.step < self.step);
            past.to_toml()
        };
        let follows = self.step <= step_at(later.seconds) && later.probes.starts_with(&self.scene.probes);
        (follows && past(later) == past(&self.scene)).then(|| Self { scene: later.clone(), ..self.clone() })
    }

    pub(super) fn bytes(&self) -> usize {
        let runs = [&self.planes, &self.inboxes, &self.board, &self.ants].into_iter().flat_map(Named::values);
        8 * runs.map(|runs| runs.0.len()).sum::<usize>() + 128 * self.scene.actions.len()
    }
}

/// Each name's values, `count` of them. One that the snapshot lacks is newer than it, and all zero.
fn readers<'a>(
    stored: &'a Named,
    names: &[String],
    count: usize,
) -> Result<Vec<Option<impl Iterator<Item = i32> + use<'a>>>> {
    if let Some(unknown) = stored.keys().find(|name| !names.contains(name)) {
        return Err(bad!("it holds \"{unknown}\", which this fieldtrial does not know"));
    }
    names.iter().map(|name| stored.get(name).map(|runs| runs.words(name, count)).transpose()).collect()
}

/// The next tile from `readers`.
fn next_tile(readers: &mut [Option<impl Iterator<Item = i32>>]) -> Vec<i32> {
    let mut words = vec![0; readers.len() * PLANE_WORDS as usize];
    for (plane, reader) in words.chunks_mut(PLANE_WORDS as usize).zip(readers) {
        plane[..CELLS as usize].iter_mut().zip(reader.iter_mut().flatten()).for_each(|(word, value)| *word = value);
    }
    words
}

fn ant_fields() -> Vec<String> {
    Ant::fields().into_iter().map(|(name, ..)| name.into()).collect()
}

impl Simulation {
    fn plane_names(&self) -> Vec<String> {
        let components = self.sheets[0].scene.pantry.components.iter().map(|one| format!("{} amount", one.name));
        let masks = PHASE_NAMES.iter().map(|phase| format!("{phase} mask"));
        PLANE_NAMES.split(' ').map(String::from).chain(masks).chain(components).collect()
    }

    fn inbox_names(&self) -> Vec<String> {
        let flying = self.plane_names().into_iter().skip(self.grid.flying_plane as usize);
        let flying = flying.take((self.grid.inbox_words - INBOX_MASSES - 2) as usize);
        let names = |names: &'static str| names.split(',').map(String::from);
        names("news,energy,claim,winner,crumb").chain(flying).chain(names("fat mask,aloft mask")).collect()
    }

    /// A sheet's parts of the board that last from step to step, besides inboxes, probes and slots.
    fn board_parts(&self, sheet: i32) -> [(&'static str, Range<i32>); 7] {
        let (grid, tiles) = (&self.grid, self.grid.tiles_a_sheet);
        let parts = [
            ("air_awake", grid.air_wake_at, 2),
            ("awake", grid.wake_at, 2 * tiles),
            ("dusty", grid.dusty_at, tiles),
            ("books", grid.books_at, 2 * ACCOUNTS * tiles),
            ("events", grid.events_at, EVENTS * tiles),
            ("scent", grid.scent_at, SCENT_WORDS * tiles),
            ("air", grid.air_at, AIR_WORDS * grid.air_cells()),
        ];
        parts.map(|(name, at, words)| (name, at + sheet * words..at + (sheet + 1) * words))
    }

    /// Of the first sheet.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(self.snapshots()?.swap_remove(0))
    }

    /// One for each sheet, as if it had been stepped alone.
    pub fn snapshots(&mut self) -> Result<Vec<Snapshot>> {
        let replies = self.asked.take().map(Transfer::wait).transpose()?;
        self.asked = replies.clone().map(Transfer::ready);
        let replies = replies.unwrap_or_default();
        let slots = self.device.board(self.grid.slots_at..self.grid.slots_at + replies.len().max(1) as i32)?;
        let mut ants = vec![Vec::new(); self.sheets.len()];
        for ant in self.device.ants(0..self.grid.ants).wait()? {
            ants[ant.sheet as usize].push(Ant { sheet: 0, ..ant });
        }
        ants.iter().enumerate().map(|(number, ants)| self.snapshot_of(number, ants, [&slots, &replies])).collect()
    }

    /// `slots` and `replies` are those of all the sheets' animals.
    fn snapshot_of(&self, number: usize, ants: &[Ant], [slots, replies]: [&[i32]; 2]) -> Result<Snapshot> {
        let (grid, sheet) = (&self.grid, &self.sheets[number]);
        let (books, awake) =
            self.region(grid.books_at, 2 * ACCOUNTS, number).zip(self.region(grid.wake_at, 2, number)).wait()?;
        let is_touched = |&tile: &i32| {
            let stepped = &books[(2 * (tile * ACCOUNTS + CELL_STEPS)) as usize..][..2];
            stepped != [0; 2] || awake[2 * tile as usize..][..2] != [0; 2]
        };
        let tiles: Vec<i32> = (0..grid.tiles_a_sheet).filter(is_touched).collect();
        let mut planes = vec![Runs::default(); grid.planes as usize];
        let mut inboxes = vec![Runs::default(); grid.inbox_words as usize];
        for near in tiles.chunk_by(|a, b| a / 128 == b / 128 && b - a < 8) {
            let gather = |all: &mut Vec<Runs>, words: &[i32]| {
                let each = all.len() * PLANE_WORDS as usize;
                all.par_iter_mut().enumerate().for_each(|(number, runs)| {
                    near.iter()
                        .for_each(|tile| runs.extend(plane(&words[(tile - near[0]) as usize * each..], number as i32)))
                });
            };
            let [first, end] =
                [near[0], near[near.len() - 1] + 1].map(|tile| number as i32 * grid.tiles_a_sheet + tile);
            let inbox_of = |tile: i32| grid.inbox_at + tile * grid.inbox_words * PLANE_WORDS;
            gather(&mut planes, &self.device.cells(first..end)?);
            gather(&mut inboxes, &self.device.board(inbox_of(first)..inbox_of(end))?);
        }

        let mut wildlife = sheet.wildlife.clone();
        let its_slots = wildlife.move_slots(0);
        let its_share = |words: &[i32]| -> Vec<i32> {
            let of_slot = |&slot: &i32| &words[(slot * SLOT_WORDS) as usize..][..SLOT_WORDS as usize];
            its_slots.iter().flat_map(of_slot).copied().collect()
        };
        let mut board = Named::from([("slots".into(), Runs::of(&its_share(slots)))]);
        for (name, words) in self.board_parts(number as i32) {
            board.insert(name.into(), Runs::of(&self.device.board(words)?));
        }
        let fields = ant_fields();
        let field = |(number, name): (usize, &String)| {
            let words = bytemuck::cast_slice::<Ant, i32>(ants).iter().skip(number).step_by(fields.len());
            (name.clone(), Runs::of(&words.copied().collect::<Vec<_>>()))
        };
        Ok(Snapshot {
            scene: sheet.scene_from_the_start(),
            step: self.now,
            tiles,
            planes: self.plane_names().into_iter().zip(planes).collect(),
            inboxes: self.inbox_names().into_iter().zip(inboxes).collect(),
            board,
            ants: fields.iter().enumerate().map(field).collect(),
            ant_visits: self.ant_visits(number)?,
            events: sheet.events.clone(),
            wildlife,
            replies: its_share(replies),
        })
    }

    /// A simulation that goes on exactly as the one of the snapshot would have.
    pub fn restore(engine: &Engine, snapshot: &Snapshot) -> Result<Self> {
        Self::restore_many(engine, std::slice::from_ref(snapshot))
    }

    /// The snapshots must be of the same step, and of sheets that can step together.
    pub fn restore_many(engine: &Engine, snapshots: &[Snapshot]) -> Result<Self> {
        let scenes = snapshots.iter().map(|snapshot| snapshot.scene.clone()).collect();
        let (mut simulation, mut replies) = (Self::of_many(engine, scenes, false)?, Vec::new());
        for (number, snapshot) in (0..).zip(snapshots) {
            let first_slot = replies.len() as i32 / SLOT_WORDS;
            simulation.load(number, snapshot, first_slot).map_err(|error| error.at("the save is damaged"))?;
            replies.extend(&snapshot.replies);
        }
        simulation.now = snapshots[0].step;
        simulation.device.set_clock(simulation.now);
        simulation.asked = (!replies.is_empty()).then(|| Transfer::ready(replies));
        Ok(simulation)
    }

    fn load(&mut self, number: i32, snapshot: &Snapshot, first_slot: i32) -> Result<()> {
        let Snapshot { scene, step, tiles, wildlife, replies, .. } = snapshot;
        let all_tiles = 0..self.grid.tiles_a_sheet;
        let on_sheet = tiles.is_sorted_by(|a, b| a < b) && tiles.iter().all(|tile| all_tiles.contains(tile));
        if !(0..=step_at(MOST_SECONDS)).contains(step) || !on_sheet || !wildlife.is_possible(scene, replies.len()) {
            return Err(bad!("its time, its tiles or its animals do not fit its scene"));
        }
        let sheet = &mut self.sheets[number as usize];
        (sheet.wildlife, sheet.events) = (wildlife.clone(), snapshot.events.clone());
        sheet.wildlife.move_slots(first_slot);
        sheet.skip_to(&self.grid, number, *step, &mut *self.device)?;
        let visits = snapshot.ant_visits.iter().take(scene.probes.len()).map(|&visits| visits as i32);
        self.device.set_board(self.grid.visits_at + number * MOST_PROBES, &visits.collect::<Vec<_>>());

        let components_of = |phase: i32| scene.pantry.planes_before(phase + 1) - scene.pantry.planes_before(phase);
        let cells = tiles.len() * CELLS as usize;
        let mut planes = readers(&snapshot.planes, &self.plane_names(), cells)?;
        let mut inboxes = readers(&snapshot.inboxes, &self.inbox_names(), cells)?;
        for &tile in tiles {
            let (words, inbox) = (next_tile(&mut planes), next_tile(&mut inboxes));
            // Kernels use the pH and the masks as indices.
            let is_known =
                |phase: i32| plane(&words, HOLDS + phase).iter().all(|&mask| (mask as u32) < 1 << components_of(phase));
            let is_in_range = words.iter().chain(&inbox).all(|word| (-HUGE..=HUGE).contains(word));
            if !(plane(&words, PH).iter().all(|ph| (0..=TOP_PH).contains(ph))
                && (0..PHASES).all(is_known)
                && is_in_range)
            {
                return Err(bad!("its tile {tile} holds what no sheet can"));
            }
            let tile = number * self.grid.tiles_a_sheet + tile;
            self.device.set_tile(tile, &words);
            self.device.set_board(self.grid.inbox_at + tile * inbox.len() as i32, &inbox);
        }
        let slots_at = self.grid.slots_at + first_slot * SLOT_WORDS;
        for (name, words) in
            self.board_parts(number).into_iter().chain([("slots", slots_at..slots_at + replies.len() as i32)])
        {
            let runs = snapshot.board.get(name).ok_or_else(|| bad!("{name} is missing"))?;
            if name == "events" && runs.0.iter().any(|(_, word)| !(0..256 * CELLS).contains(word)) {
                return Err(bad!("it has an event that cannot be"));
            }
            self.device.set_board(words.start, &runs.words(name, words.len())?.collect::<Vec<_>>());
        }
        self.load_ants(number, snapshot)
    }

    fn load_ants(&mut self, sheet: i32, snapshot: &Snapshot) -> Result<()> {
        let begun = snapshot.scene.actions.iter().filter(|action| action.steps.start < snapshot.step);
        let (count, fields) = (begun.map(|action| action.tool.places()[0] as usize).sum(), ant_fields());
        let mut ants = vec![Ant::default(); count];
        for (number, reader) in readers(&snapshot.ants, &fields, count)?.into_iter().enumerate() {
            let words = bytemuck::cast_slice_mut::<Ant, i32>(&mut ants).iter_mut().skip(number).step_by(fields.len());
            words.zip(reader.into_iter().flatten()).for_each(|(word, value)| *word = value);
        }
        let (across, down) = (0..self.grid.width * FINE, 0..self.grid.height * FINE);
        if !ants.iter().all(|ant| ant.sheet == 0 && across.contains(&ant.x) && down.contains(&ant.y)) {
            return Err(bad!("it has an ant off the sheet"));
        }
        ants.iter_mut().for_each(|ant| ant.sheet = sheet);
        self.sheets[sheet as usize].ants = count as i32;
        self.grid.ants += count as i32;
        self.device.add_ants(&ants)
    }
}
