//! Scenes running: one sheet, or many of the same size that step together.

use glam::DVec2;
use serde::Serialize;

use super::animals::{SENSE_STEPS, Wildlife};
use super::device::{Device, Painted};
use super::gpu::OnGpu;
use super::planes::*;
use super::rules::{Tables, whole};
use super::scene::{Action, MOST_ANTS, Scene, Tool, seconds_at};
use super::stamps::{Acting, Stamp};
use super::twin::Twin;
use crate::engine::Engine;
use crate::error::{Error, Result, bad, within};
use crate::gpu::{Pending, Slices};

/// Events are gathered at multiples of this many steps, so they do not depend on how a run is cut into slices.
const EVENT_STEPS: i32 = 64;
pub(super) const MOST_EVENTS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Event {
    pub t_s: f64,
    pub kind: &'static str,
    pub at_mm: [f64; 2],
}

pub(crate) struct Sheet {
    pub scene: Scene,
    pub(super) tables: Tables,
    /// Actions that have not begun, the next one last, and those under way, each with its place in the scene.
    waiting: Vec<usize>,
    acting: Vec<(usize, Acting)>,
    ants: i32,
    events: Vec<Event>,
    pub wildlife: Wildlife,
}

/// A finished slice: the clock that it should have reached, the one that it did, and any events gathered then.
type Slice = (i32, i32, Option<Vec<i32>>);

pub(crate) struct Simulation {
    pub sheets: Vec<Sheet>,
    pub grid: Grid,
    pub now: i32,
    pub(super) device: Box<dyn Device>,
    slices: Slices<Slice>,
    /// What the larger animals asked at the last multiple of `SENSE_STEPS`.
    asked: Option<Pending<Vec<i32>>>,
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
        let tables: Vec<Tables> =
            scenes.iter().map(|scene| scene.scales().tables(scene.seed)).collect::<Result<_>>()?;
        let grid = Grid { sleepless: if sleepless { ALL_AWAKE } else { 0 }, ..Grid::new(&scenes, &tables[0])? };
        let mut probes = Vec::new();
        for (sheet, scene) in (0..).zip(&scenes) {
            for area in scene.probes.iter().map(|probe| &probe.area) {
                let lengths = [area.path_mm[0].x, area.path_mm[0].y, area.radius_mm];
                let [x, y, radius] = lengths.map(|mm| whole(mm / scene.cell_mm * f64::from(FINE)));
                probes.extend([sheet, x, y, radius, 0]);
            }
        }
        let device: Box<dyn Device> = match &engine.gpu {
            Some(gpu) => Box::new(OnGpu::new(gpu, grid, tables.clone(), &probes)?),
            None => Box::new(Twin::new(grid, tables.clone(), &probes)?),
        };
        let sheet = |(scene, tables): (Scene, Tables)| {
            let mut waiting: Vec<usize> = (0..scene.actions.len()).collect();
            waiting.sort_by_key(|&n| std::cmp::Reverse(scene.actions[n].steps.start));
            let wildlife = Wildlife::new(&scene)?;
            Ok(Sheet { scene, tables, waiting, acting: Vec::new(), ants: 0, events: Vec::new(), wildlife })
        };
        Ok(Self {
            sheets: scenes.into_iter().zip(tables).map(sheet).collect::<Result<_>>()?,
            grid,
            now: 0,
            device,
            slices: engine.slices(1.0),
            asked: None,
        })
    }

    /// Adds an action to the first sheet's scene. It must not begin in the past.
    pub fn act(&mut self, action: Action) -> Result<()> {
        let Sheet { scene, waiting, .. } = &mut self.sheets[0];
        within("the step of a new action", action.steps.start, self.now..=i32::MAX)?;
        let more = action.tool.places();
        if more != [0; 2] {
            let placed = scene.census_of_actions();
            within("the count of all ants", placed[0] + more[0], 0..=MOST_ANTS)?;
            within("the count of all other animals", placed[1] + more[1], 0..=self.grid.slots as u64)?;
        }
        waiting.insert(
            waiting.partition_point(|&n| scene.actions[n].steps.start > action.steps.start),
            scene.actions.len(),
        );
        scene.actions.push(action);
        Ok(())
    }

    /// Ends the first sheet's lasting actions that `which` picks.
    pub fn stop(&mut self, which: impl Fn(&Action) -> bool) {
        let Sheet { scene, acting, .. } = &mut self.sheets[0];
        for (number, _) in
            acting.extract_if(.., |(_, acting)| acting.action.steps.end == i32::MAX && which(&acting.action))
        {
            scene.actions[number].steps.end = self.now;
        }
    }

    /// Steps on to `until`, and says whether it got there. `go_on` hears how many steps were just done.
    pub fn run_to(&mut self, until: i32, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        let Self { sheets, grid, now, device, slices, asked } = self;
        let (mut until, wanted, mut done) = (until, until, *now);
        loop {
            let start = |budget: f64| -> Option<Pending<Slice>> {
                let end = until.min(*now + (budget as i32).clamp(1, EVENT_STEPS - *now % EVENT_STEPS));
                let lively = sheets.iter().any(Sheet::has_wildlife);
                let end = if lively { end.min(*now + SENSE_STEPS - *now % SENSE_STEPS) } else { end };
                let heard = match lively && *now % SENSE_STEPS == 0 && end > *now {
                    true => exchange_senses(sheets, grid, &mut **device, asked, *now),
                    false => Ok(()),
                };
                let (mut steps, mut hatched) = (Vec::new(), Vec::new());
                for step in *now..end {
                    steps.push(
                        (0..)
                            .zip(&mut *sheets)
                            .flat_map(|(n, sheet)| sheet.stamps(grid, n, step, &mut hatched))
                            .collect(),
                    );
                }
                if steps.is_empty() {
                    return None;
                }
                // An ant waits for the step at which it leaves, so it may be placed early.
                let added = if hatched.is_empty() { Ok(()) } else { device.add_ants(&hatched) };
                (grid.ants, *now) = (grid.ants + hatched.len() as i32, end);
                let (run, events) = (device.run(steps), (end % EVENT_STEPS == 0).then(|| device.take_events()));
                Some(Box::new(move || {
                    let (clock, work) = heard.and(added).and_then(|()| run())?;
                    Ok(((end, clock, events.map(|events| events()).transpose()?.map(|(words, _)| words)), work))
                }))
            };
            let Some((end, clock, events)) = slices.next(start)? else { return Ok(*now >= wanted) };
            if clock != end {
                return Err(Error::Device(format!(
                    "the device stopped at step {clock} of {end}; the twin needs no GPU: --device cpu"
                )));
            }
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
        let (sheet, words) = (&self.sheets[number], self.device.board(self.grid.events_at..self.grid.probes_at)?);
        let latest = sheet.decode_events(&self.grid, number as i32, &words, self.now - self.now % EVENT_STEPS);
        let mut all = [sheet.events.clone(), latest, sheet.wildlife.events.clone()].concat();
        all.sort_by(|a, b| a.t_s.total_cmp(&b.t_s));
        Ok(all)
    }

    pub fn paint(&mut self, view: i32) -> Painted<'_> {
        self.device.paint(view)
    }
}

/// Hands the larger animals the replies to what they asked last time, which have had time to arrive, and asks again.
fn exchange_senses(
    sheets: &mut [Sheet],
    grid: &Grid,
    device: &mut dyn Device,
    asked: &mut Option<Pending<Vec<i32>>>,
    now: i32,
) -> Result<()> {
    let replies = asked.take().map(|replies| replies()).transpose()?.map_or(Vec::new(), |(words, _)| words);
    let mut slots = sheets.iter().map(|sheet| sheet.wildlife.slots_taken()).sum();
    let mut requests = vec![0];
    for (number, sheet) in (0..).zip(sheets) {
        sheet.wildlife.exchange(&sheet.scene, grid, (number, now), &replies, &mut slots, &mut requests);
    }
    requests[0] = slots;
    *asked = (slots > 0).then(|| device.sense(&requests));
    Ok(())
}

impl Sheet {
    fn has_wildlife(&self) -> bool {
        !self.wildlife.animals.is_empty() || self.waiting.iter().any(|&n| self.scene.actions[n].tool.places()[1] > 0)
    }

    /// The events that have been gathered, about a second late; reading them never waits for the device.
    pub fn gathered_events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().chain(&self.wildlife.events)
    }

    /// This step's stamps, in the scene's order.
    fn stamps(&mut self, grid: &Grid, sheet: i32, step: i32, hatched: &mut Vec<Ant>) -> Vec<Stamp> {
        while let Some(number) = self.waiting.pop_if(|number| self.scene.actions[*number].steps.start <= step) {
            let acting = Acting::new(self.scene.actions[number].clone(), &self.scene, &self.tables, grid, sheet);
            let ants = acting.ants(&self.scene, grid, sheet, self.ants);
            self.ants += ants.len() as i32;
            hatched.extend(ants);
            self.acting.insert(self.acting.partition_point(|(other, _)| *other < number), (number, acting));
        }
        self.acting.retain(|(_, acting)| step < acting.action.steps.end);
        let mut stamps: Vec<Stamp> = self
            .acting
            .iter()
            .filter(|(_, acting)| acting.action.tool != Tool::Swat)
            .filter_map(|(_, acting)| acting.stamp(step))
            .collect();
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

    /// `words` are the board's events, of the steps from `first` on.
    fn decode_events(&self, grid: &Grid, sheet: i32, words: &[i32], first: i32) -> Vec<Event> {
        let ours = words
            .iter()
            .skip((sheet * grid.tiles_a_sheet * EVENTS) as usize)
            .take((grid.tiles_a_sheet * EVENTS) as usize);
        let event = |(number, word): (i32, &i32)| {
            let (tile, code) = (number / EVENTS, 256 * CELLS - 1 - word);
            let cell =
                [tile % grid.tiles_across * SIDE + code % SIDE, tile / grid.tiles_across * SIDE + code % CELLS / SIDE];
            let at_mm = ((DVec2::from(cell.map(f64::from)) + 0.5) * self.scene.cell_mm).to_array();
            Event {
                t_s: seconds_at(first + code / CELLS),
                kind: ["flare", "spatter", "overflow"][(number % EVENTS) as usize],
                at_mm,
            }
        };
        let mut events: Vec<Event> = (0..).zip(ours).filter(|(_, word)| **word != 0).map(event).collect();
        events.sort_by(|a, b| a.t_s.total_cmp(&b.t_s));
        events.truncate(MOST_EVENTS - self.events.len());
        events
    }
}
