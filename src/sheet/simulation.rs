//! Scenes running: one sheet, or many of the same size that step together.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::animals::{SENSE_STEPS, Wildlife};
use super::area::Area;
use super::device::{Device, Painted};
use super::events::{EVENT_STEPS, Event};
use super::facts::{Facts, Pace};
use super::forecast::Forecast;
use super::gpu::OnGpu;
use super::hatching::Hatchery;
use super::planes::*;
use super::rules::Tables;
use super::scene::{Action, Change, MOST_ANIMALS, MOST_ANTS, Probe, Scene, Tool, seconds_at};
use super::stamps::{Acting, Stamp};
use super::twin::Twin;
use crate::engine::Engine;
use crate::error::{Error, Result, bad, within};
use crate::gpu::{Effort, Pending, Slices, Transfer};

pub(crate) struct Sheet {
    /// With its facts as its changes have left them.
    pub scene: Scene,
    first_facts: Facts,
    pub(super) tables: Tables,
    /// Actions that have not begun, the next one last, and those under way, each with its place in the scene.
    waiting: Vec<usize>,
    acting: Vec<(usize, Acting)>,
    /// Whether the next step is the first with new heat capacities.
    has_new_capacities: bool,
    /// Whether any action places a larger animal.
    is_lively: bool,
    pub(super) ants: i32,
    pub(super) events: Vec<Event>,
    pub wildlife: Wildlife,
}

/// A finished slice: the step that it should have reached, the device's clock, and any events gathered then.
type Slice = (i32, Clock, Option<Vec<i32>>);

/// While this stays the same, so does every reading.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    /// Differs between simulations, and between one's sets of probes.
    edition: u64,
    step: i32,
}

pub(crate) struct Simulation {
    pub sheets: Vec<Sheet>,
    pub grid: Grid,
    pub now: i32,
    pub(super) device: Box<dyn Device>,
    edition: u64,
    slices: Slices<Slice>,
    forecast: Forecast,
    /// What the larger animals asked at the last multiple of `SENSE_STEPS`.
    pub(super) asked: Option<Transfer<Vec<i32>>>,
}

impl Simulation {
    pub fn new(engine: &Engine, scene: Scene) -> Result<Self> {
        Self::of_many(engine, vec![scene], false)
    }

    /// With `sleepless`, every layer is stepped everywhere.
    pub fn of_many(engine: &Engine, scenes: Vec<Scene>, sleepless: bool) -> Result<Self> {
        let shape = |scene: &Scene| {
            (scene.cells(), scene.cell_mm, scene.scales().air_side(), std::sync::Arc::as_ptr(&scene.pantry))
        };
        if scenes.is_empty() || scenes.iter().any(|scene| shape(scene) != shape(&scenes[0])) {
            return Err(bad!("sheets that step together need the same size_mm, cell_mm and air.cell_mm"));
        }
        let tables: Vec<Tables> = scenes.iter().map(Scene::tables).collect::<Result<_>>()?;
        let grid = Grid { sleepless: if sleepless { ALL_AWAKE } else { 0 }, ..Grid::new(&scenes, &tables[0])? };
        let will_have = |animals: usize| scenes.iter().any(|scene| scene.census_of_actions()[animals] > 0);
        let device: Box<dyn Device> = match &engine.gpu {
            Some(gpu) => Box::new(OnGpu::new(gpu, grid, tables.clone(), [0, 1].map(will_have))?),
            None => Box::new(Twin::new(grid, tables.clone())?),
        };
        let sheet = |(scene, tables): (Scene, Tables)| {
            let mut waiting: Vec<usize> = (0..scene.actions.len()).collect();
            waiting.sort_by_key(|&n| std::cmp::Reverse(scene.actions[n].steps.start));
            let (mut wildlife, first_facts) = (Wildlife::default(), scene.facts.clone());
            wildlife.tune(&scene)?;
            Ok(Sheet {
                is_lively: scene.census_of_actions()[1] > 0,
                scene,
                first_facts,
                tables,
                waiting,
                acting: Vec::new(),
                has_new_capacities: false,
                ants: 0,
                events: Vec::new(),
                wildlife,
            })
        };
        let sheets = scenes.into_iter().zip(tables).map(sheet).collect::<Result<_>>()?;
        let (slices, forecast) = (engine.slices(1.0), Forecast::default());
        Ok(Self { sheets, grid, now: 0, device, edition: next_edition(), slices, forecast, asked: None })
    }

    pub fn moment(&self) -> Moment {
        Moment { edition: self.edition, step: self.now }
    }

    /// Tells the device of the first sheet's probes, with the visits that the first of them have had.
    fn lay_probes(&mut self, visits: &[u32]) -> Result<()> {
        let Sheet { scene, tables, .. } = &mut self.sheets[0];
        let visits = visits.iter().map(|&visits| visits as i32).chain(std::iter::repeat(0));
        self.device.set_board(self.grid.visits_at, &visits.take(scene.probes.len()).collect::<Vec<_>>());
        *tables = scene.tables()?;
        self.device.set_tables(0, tables);
        self.edition = next_edition();
        Ok(())
    }

    /// Drops a probe on the first sheet. It counts ants from now on.
    pub fn add_probe(&mut self, name: String, area: Area) -> Result<()> {
        let (visits, scene) = (self.ant_visits(0)?, &mut self.sheets[0].scene);
        scene.check_area("the probe", &area)?;
        scene.add_probe(Probe { name, area, from: self.now })?;
        self.lay_probes(&visits)
    }

    pub fn remove_probe(&mut self, number: usize) -> Result<()> {
        let mut visits = self.ant_visits(0)?;
        _ = (visits.remove(number), self.sheets[0].scene.probes.remove(number));
        self.lay_probes(&visits)
    }

    /// Changes the first sheet's pace, or some of its facts, from the next step on.
    pub fn change(&mut self, pace: Option<Pace>, facts: &[(&str, f64)]) -> Result<()> {
        let scene = &mut self.sheets[0].scene;
        let checked = |&(name, value): &(&str, f64)| Ok((scene.facts.check(name, value)?.to_owned(), value));
        let change = Change { step: self.now, pace, facts: facts.iter().map(checked).collect::<Result<_>>()? };
        scene.changes.insert(scene.changes.partition_point(|other| other.step <= self.now), change);
        Ok(())
    }

    /// The first sheet's pace in the next step.
    pub fn pace(&self) -> Pace {
        let scene = &self.sheets[0].scene;
        let due = scene.changes.iter().take_while(|change| change.step <= self.now);
        due.filter_map(|change| change.pace).last().unwrap_or(scene.facts.pace)
    }

    /// All that has been played on the first sheet, as a scene that ends now.
    pub fn played(&self) -> Scene {
        Scene { seconds: seconds_at(self.now), ..self.sheets[0].scene_from_the_start() }
    }

    /// Adds an action to the first sheet's scene. It must not begin in the past.
    pub fn act(&mut self, action: Action) -> Result<()> {
        let Sheet { scene, waiting, is_lively, .. } = &mut self.sheets[0];
        within("the step of a new action", action.steps.start, self.now..=i32::MAX)?;
        scene.check_area("the action", &action.area)?;
        let more = action.tool.places();
        if more != [0; 2] {
            let placed = scene.census_of_actions();
            within("the count of all ants", placed[0] + more[0], 0..=MOST_ANTS)?;
            within(
                "the count of all other animals",
                placed[1] + more[1],
                0..=MOST_ANIMALS.min(self.grid.slots as u64),
            )?;
        }
        waiting.insert(
            waiting.partition_point(|&n| scene.actions[n].steps.start > action.steps.start),
            scene.actions.len(),
        );
        scene.actions.push(action);
        *is_lively |= more[1] > 0;
        Ok(())
    }

    /// Ends the first sheet's lasting actions that `which` picks.
    pub fn stop(&mut self, which: impl Fn(&Action) -> bool) {
        let Sheet { scene, acting, waiting, .. } = &mut self.sheets[0];
        let is_picked =
            |action: &Action| action.steps.end == i32::MAX && action.steps.start <= self.now && which(action);
        for (number, _) in acting.extract_if(.., |(_, acting)| is_picked(&acting.action)) {
            scene.actions[number].steps.end = self.now;
        }
        // One that is about to begin gets its one step, since a scene cannot hold an action of none.
        for &number in waiting.iter().rev() {
            if is_picked(&scene.actions[number]) {
                scene.actions[number].steps.end = self.now + 1;
            }
        }
    }

    /// Steps on to `until`, and says whether it got there. `go_on` hears how many steps were just done.
    pub fn run_to(&mut self, until: i32, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        let Self { sheets, grid, now, device, slices, forecast, asked, .. } = self;
        let (mut until, wanted, mut done) = (until, until, *now);
        loop {
            let start = |budget: f64| -> Option<Pending<Slice>> {
                let started = (*now < until)
                    .then(|| start_slice((sheets, grid, now), &mut **device, asked, forecast, (until, budget)))?;
                Some(started.unwrap_or_else(|error| {
                    // The slices before it are still taken in, and no more are started.
                    until = *now;
                    Box::new(|| Err(error))
                }))
            };
            let Some((end, clock, events)) = slices.next(start)? else { return Ok(*now >= wanted) };
            if clock.now != end {
                return Err(Error::Device(format!(
                    "the device stopped at step {} of {end}; the twin needs no GPU: --device cpu",
                    clock.now
                )));
            }
            forecast.report(&clock);
            for (number, sheet) in (0..).zip(&mut *sheets) {
                let new = events
                    .as_ref()
                    .map_or(Vec::new(), |words| sheet.decode_events(grid, number, words, end - EVENT_STEPS));
                sheet.events.extend(new);
            }
            if !go_on((end - std::mem::replace(&mut done, end)) as u64) {
                until = *now;
            }
        }
    }

    /// A sheet's events so far, in order.
    pub fn events(&self, number: usize) -> Result<Vec<Event>> {
        let (sheet, words) = (&self.sheets[number], self.device.board(self.grid.events_at..self.grid.visits_at)?);
        let latest = sheet.decode_events(&self.grid, number as i32, &words, self.now - self.now % EVENT_STEPS);
        let mut all = [sheet.events.clone(), latest, sheet.wildlife.events.clone()].concat();
        all.sort_by(|a, b| a.t_s.total_cmp(&b.t_s));
        Ok(all)
    }

    pub fn paint(&mut self, view: i32) -> Painted<'_> {
        self.device.paint(view)
    }
}

/// The changes of some steps. A scene keeps them in order.
fn changes_in(changes: &[Change], steps: std::ops::Range<i32>) -> &[Change] {
    let [first, end] = [steps.start, steps.end].map(|step| changes.partition_point(|change| change.step < step));
    &changes[first..end]
}

fn next_edition() -> u64 {
    static EDITIONS: AtomicU64 = AtomicU64::new(0);
    EDITIONS.fetch_add(1, Relaxed)
}

/// Starts steps from `now` on, at least one, until `until` or until they should cost `budget`.
fn start_slice(
    (sheets, grid, now): (&mut [Sheet], &mut Grid, &mut i32),
    device: &mut dyn Device,
    asked: &mut Option<Transfer<Vec<i32>>>,
    forecast: &mut Forecast,
    (until, budget): (i32, f64),
) -> Result<Pending<Slice>> {
    // A slice ends wherever the host must speak with the device.
    let next_multiple_of = |steps: i32| *now + steps - *now % steps;
    let is_lively = sheets.iter().any(|sheet| sheet.is_lively);
    let last = until.min(next_multiple_of(if is_lively { SENSE_STEPS } else { EVENT_STEPS }));
    let last = sheets.iter().filter_map(|sheet| sheet.next_change_after(*now)).fold(last, i32::min);
    for (number, sheet) in (0..).zip(&mut *sheets) {
        sheet.change(grid, number, *now, device, forecast)?;
    }
    if is_lively && *now % SENSE_STEPS == 0 {
        exchange_senses(sheets, grid, device, asked, *now)?;
    }

    let (mut steps, mut hatched, mut planned) = (Vec::new(), Vec::new(), 0.0);
    while *now < last && planned < budget {
        let (numbered, ants_before) = ((0..).zip(&mut *sheets), hatched.len());
        steps.push(numbered.flat_map(|(n, sheet)| sheet.stamps(grid, n, *now, &mut hatched, forecast)).collect());
        grid.ants += (hatched.len() - ants_before) as i32;
        planned += forecast.step_cost(grid);
        *now += 1;
    }
    // An ant waits for the step at which it leaves, so it may be placed early.
    if !hatched.is_empty() {
        device.add_ants(&hatched)?;
    }
    let (end, overhead) = (*now, steps.len() as f64 * Forecast::overhead(grid));
    let (clock, events) = (device.run(steps)?, (end % EVENT_STEPS == 0).then(|| device.take_events()));
    Ok(Box::new(move || {
        let (clock, events) = (clock.wait()?, events.map(Transfer::wait).transpose()?);
        Ok(((end, clock, events), Effort::of(overhead + f64::from(clock.slice_load))))
    }))
}

/// Hands the larger animals the replies to what they asked last time, which have had time to arrive, and asks again.
fn exchange_senses(
    sheets: &mut [Sheet],
    grid: &Grid,
    device: &mut dyn Device,
    asked: &mut Option<Transfer<Vec<i32>>>,
    now: i32,
) -> Result<()> {
    let replies = asked.take().map(Transfer::wait).transpose()?.unwrap_or_default();
    let mut slots = sheets.iter().map(|sheet| sheet.wildlife.slots_taken()).sum();
    let mut requests = vec![0];
    for (number, sheet) in (0..).zip(sheets) {
        sheet.wildlife.exchange(&sheet.scene, grid, (number, now), &replies, &mut slots, &mut requests);
    }
    requests[0] = slots;
    *asked = (slots > 0).then(|| device.sense(&requests)).transpose()?;
    Ok(())
}

impl Sheet {
    /// With its facts as they were before any change.
    pub(super) fn scene_from_the_start(&self) -> Scene {
        Scene { facts: self.first_facts.clone(), ..self.scene.clone() }
    }

    /// The events that have been gathered, about a second late; reading them never waits for the device.
    pub fn gathered_events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().chain(&self.wildlife.events)
    }

    /// The actions that are under way.
    pub fn under_way(&self) -> impl Iterator<Item = &Action> {
        self.acting.iter().map(|(_, acting)| &acting.action)
    }

    /// The next step before which the device must hear of a change.
    fn next_change_after(&self, now: i32) -> Option<i32> {
        let next = changes_in(&self.scene.changes, now..i32::MAX).first()?;
        Some(next.step.max(now + 1))
    }

    /// Makes the changes of this step. New rules may stir what was at rest, so all of the sheet wakes: for one step in
    /// which cells take stock anew, and one in which their neighbours see that.
    fn change(
        &mut self,
        grid: &Grid,
        sheet: i32,
        now: i32,
        device: &mut dyn Device,
        forecast: &mut Forecast,
    ) -> Result<()> {
        let is_new = !changes_in(&self.scene.changes, now..now + 1).is_empty();
        if is_new {
            let capacities = |tables: &Tables| tables.kinds.iter().map(|kind| kind.capacity).collect::<Vec<_>>();
            let before = capacities(&self.tables);
            self.retune(grid, sheet, now..now + 1, device)?;
            self.has_new_capacities = capacities(&self.tables) != before;
        }
        if !changes_in(&self.scene.changes, now - 1..now + 1).is_empty() {
            forecast.expect(grid, now, grid.tiles_a_sheet as usize);
            let flags = 2 * grid.tiles_a_sheet;
            device.set_board(
                grid.wake_at + sheet * flags,
                &vec![ALL_AWAKE | (RESTOCK * i32::from(is_new)); flags as usize],
            );
        }
        Ok(())
    }

    /// Applies the changes of some steps to the facts, and to all that is made from them.
    fn retune(&mut self, grid: &Grid, sheet: i32, steps: std::ops::Range<i32>, device: &mut dyn Device) -> Result<()> {
        let Scene { changes, facts, .. } = &mut self.scene;
        changes_in(changes, steps).iter().try_for_each(|change| change.apply(facts))?;
        self.tables = self.scene.tables()?;
        device.set_tables(sheet as usize, &self.tables);
        for (_, acting) in &mut self.acting {
            *acting = Acting::new(acting.action.clone(), &self.scene, &self.tables, grid, sheet);
        }
        self.wildlife.tune(&self.scene)
    }

    /// Brings its facts and actions to where they are after `now` steps, without taking those.
    pub(super) fn skip_to(&mut self, grid: &Grid, sheet: i32, now: i32, device: &mut dyn Device) -> Result<()> {
        self.retune(grid, sheet, 0..now, device)?;
        self.wildlife.recall_walls(&self.scene, grid, now);
        self.waiting.retain(|&number| self.scene.actions[number].steps.start >= now);
        let lasting = self.scene.actions.iter().enumerate().filter(|(_, action)| action.steps.contains(&(now - 1)));
        let resumed = |(number, action): (usize, &Action)| {
            (number, Acting::new(action.clone(), &self.scene, &self.tables, grid, sheet))
        };
        self.acting = lasting.filter(|(_, action)| action.steps.end > now).map(resumed).collect();
        Ok(())
    }

    /// This step's stamps, in the scene's order.
    fn stamps(
        &mut self,
        grid: &Grid,
        sheet: i32,
        step: i32,
        hatched: &mut Vec<Ant>,
        forecast: &mut Forecast,
    ) -> Vec<Stamp> {
        let mut begun = Vec::new();
        while let Some(number) = self.waiting.pop_if(|number| self.scene.actions[*number].steps.start <= step) {
            let acting = Acting::new(self.scene.actions[number].clone(), &self.scene, &self.tables, grid, sheet);
            forecast.expect(grid, step, acting.cover.0.len());
            begun.push((number, acting));
        }
        if !begun.is_empty() {
            let hatchery = Hatchery { scene: &self.scene, grid, sheet };
            let ants = hatchery.ants(begun.iter().map(|(_, acting)| acting), self.ants);
            self.ants += ants.len() as i32;
            hatched.extend(ants);
            self.acting.extend(begun);
            self.acting.sort_by_key(|(number, _)| *number);
        }
        self.acting.retain(|(_, acting)| step < acting.action.steps.end);
        let mut stamps = Vec::new();
        if std::mem::take(&mut self.has_new_capacities) {
            stamps.extend(Acting::keeping_temperature(&self.scene, grid, sheet, step).stamp(step));
        }
        let at_once = self.acting.iter().filter(|(_, acting)| acting.action.tool != Tool::Swat);
        stamps.extend(at_once.filter_map(|(_, acting)| acting.stamp(step)));
        // A swat looms first, and lands in its last step.
        let landing = self
            .acting
            .iter()
            .filter(|(_, acting)| acting.action.tool == Tool::Swat && step + 1 == acting.action.steps.end);
        stamps.extend(landing.filter_map(|(_, acting)| acting.stamp(step)));
        let acting = self.acting.iter().map(|(_, acting)| acting);
        stamps.extend(self.wildlife.step(&self.scene, &self.tables, grid, (sheet, step), acting));
        stamps
    }
}
