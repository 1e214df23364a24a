//! Scenes running. A [`SheetBatch`] steps many sheets together, and never blocks. A [`Simulation`]
//! is a batch of one that can be played with, and waits for its device where that is
//! allowed.

mod batch;
mod chores;
mod forecast;
mod host_copy;
mod state;
mod stepping;
mod stirring;
mod timeline;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) use batch::{SheetBatch, SheetRef, grid_for};
use state::SheetState;
pub(crate) use state::decode_events;

use super::animals::Wildlife;
use super::data::facts::Pace;
use super::device::Painted;
use super::event::Event;
use super::layout::*;
use super::rules::Tables;
use super::scene::area::Area;
use super::scene::{Action, Change, MAX_ANIMALS, MAX_ANTS, Notes, Probe, Scene, Tool};
use crate::engine::Engine;
use crate::error::{Result, bad, plain_name, within};
use crate::gpu::{block_on, without_waiting};

/// While this stays the same, so does every reading.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    /// Differs between simulations, and between one's sets of probes.
    edition: u64,
    step: i32,
}

fn next_edition() -> u64 {
    static EDITIONS: AtomicU64 = AtomicU64::new(0);
    EDITIONS.fetch_add(1, Relaxed)
}

pub(crate) struct Simulation {
    pub(super) batch: SheetBatch,
    edition: u64,
}

impl Simulation {
    pub fn new(engine: &Engine, scene: Scene) -> Result<Self> {
        block_on(SheetBatch::new(engine, vec![scene])).map(Self::of_batch)
    }

    pub(super) fn of_batch(batch: SheetBatch) -> Self {
        Self {
            batch,
            edition: next_edition(),
        }
    }

    pub fn sheet(&self) -> SheetRef<'_> {
        self.batch.sheet(0)
    }

    fn state_mut(&mut self) -> &mut SheetState {
        &mut self.batch.sheets[0]
    }

    /// With its facts as its changes have left them.
    pub fn scene(&self) -> &Scene {
        &self.sheet().state.scene
    }

    pub fn tables(&self) -> &Tables {
        &self.sheet().state.tables
    }

    pub fn wildlife(&self) -> &Wildlife {
        &self.sheet().state.wildlife
    }

    pub fn grid(&self) -> &Grid {
        &self.batch.grid
    }

    /// The steps that it has taken.
    pub fn now(&self) -> i32 {
        self.batch.now
    }

    pub fn moment(&self) -> Moment {
        Moment {
            edition: self.edition,
            step: self.now(),
        }
    }

    /// The events that have been gathered, about a second late. Reading them never waits.
    pub fn gathered_events(&self) -> impl Iterator<Item = &Event> {
        self.sheet()
            .state
            .events
            .iter()
            .chain(&self.wildlife().events)
    }

    pub fn actions_under_way(&self) -> impl Iterator<Item = &Action> {
        self.sheet()
            .state
            .timeline
            .under_way()
            .map(|active| &active.action)
            .filter(|action| action.steps.end > self.now())
    }

    /// The actions of some kind that have begun, and that no eraser has touched since.
    pub fn standing(&self, is_of_the_kind: impl Fn(&Tool) -> bool) -> Vec<&Action> {
        let actions = self.scene().actions.iter().enumerate();
        let mut begun =
            Vec::from_iter(actions.filter(|(_, action)| {
                is_of_the_kind(&action.tool) && action.steps.start < self.now()
            }));
        if !begun.is_empty() {
            let surface = self.tables().surface(self.scene(), self.grid(), 0);
            begun.retain(|&(number, _)| !surface.is_erased_before(number, self.now()));
        }
        begun.into_iter().map(|(_, action)| action).collect()
    }

    /// The pace in the next step.
    pub fn pace(&self) -> Pace {
        let due = self
            .scene()
            .changes
            .iter()
            .take_while(|change| change.step <= self.now());
        due.filter_map(|change| change.pace)
            .last()
            .unwrap_or(self.scene().facts.pace)
    }

    /// All that has been played, as a scene that ends now.
    pub fn played(&self) -> Scene {
        Scene {
            seconds: seconds_at(self.now()),
            ..self.sheet().state.scene_from_the_start()
        }
    }

    /// Makes its scene last as long as it has run.
    pub fn end_scene_now(&mut self) {
        self.state_mut().scene.seconds = seconds_at(self.now());
    }

    /// Steps on to `until`, and says whether it got there. `go_on` hears how many steps were just
    /// done. A device that cannot be waited for is given what it has room for, and no more.
    pub fn run_to(&mut self, until: i32, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        let can_wait = self.batch.can_wait;
        let run = self.batch.run_to(until, go_on);
        match can_wait {
            true => block_on(run),
            false => without_waiting(run).unwrap_or(Ok(false)),
        }
    }

    /// Whether it has started steps of which the device has yet to report.
    pub fn has_steps_under_way(&self) -> bool {
        !self.batch.slices.is_empty()
    }

    pub fn paint(&mut self, view: i32) -> Painted<'_> {
        self.batch.device.paint(view)
    }

    /// Adds an action to the scene. It must not begin in the past.
    pub fn act(&mut self, action: Action) -> Result<()> {
        within(
            "the step of a new action",
            action.steps.start,
            self.now()..=i32::MAX,
        )?;
        self.scene().check_area("the action", &action.area)?;
        if let Some(name) = &action.name {
            let mut names = self.scene().actions.iter().flat_map(|other| &other.name);
            if names.any(|other| plain_name(other) == plain_name(name)) {
                return Err(bad!("there are two actions named \"{name}\""));
            }
        }
        let more = action.tool.population();
        if more != Default::default() {
            let all = self.scene().population() + more;
            let slots = self.grid().extent(SLOT_REGION).records as u64;
            within("the count of all ants", all.ants, 0..=MAX_ANTS)?;
            within(
                "the count of all other animals",
                all.larger_animals,
                0..=MAX_ANIMALS.min(slots),
            )?;
        }
        let state = self.state_mut();
        state.has_larger_animals |= more.larger_animals > 0;
        if let Tool::Foil(of) = action.tool
            && !state.foils.contains(&of)
        {
            state.foils.push(of);
        }
        state.timeline.add(&mut state.scene, action);
        Ok(())
    }

    /// Ends the appliances that `which` picks.
    pub fn stop(&mut self, which: impl Fn(&Action) -> bool) {
        let now = self.now();
        let state = self.state_mut();
        state.timeline.stop(&mut state.scene, now, which);
        // A stirrer turns once more as it ends.
        self.batch.chores = None;
    }

    /// Changes the pace, or some facts, from the next step on.
    pub fn change(&mut self, pace: Option<Pace>, facts: &[(&str, f64)]) -> Result<()> {
        let step = self.now();
        let scene = &mut self.state_mut().scene;
        let checked =
            |&(name, value): &(&str, f64)| Ok((Change::check(&scene.facts, name, value)?, value));
        let change = Change {
            step,
            pace,
            facts: facts.iter().map(checked).collect::<Result<_>>()?,
        };
        scene.changes.insert(
            scene.changes.partition_point(|other| other.step <= step),
            change,
        );
        Ok(())
    }

    /// Drops a probe. It counts ants from now on.
    pub fn add_probe(&mut self, name: String, area: Area) -> Result<()> {
        let visits = self.sheet().visit_counters();
        let probe = Probe {
            name,
            area,
            from: self.now(),
        };
        self.scene().check_area("the probe", &probe.area)?;
        self.state_mut().scene.add_probe(probe)?;
        self.batch.device.set_counters(visits.end, &[0]);
        self.send_probes()
    }

    pub fn rename_probe(&mut self, number: usize, name: &str) -> Result<()> {
        let scene = &mut self.state_mut().scene;
        if name.is_empty() {
            return Err(bad!("a probe needs a name"));
        }
        if scene.probes.iter().any(|other| other.name == name) {
            return Err(bad!("there is already a probe named \"{name}\""));
        }
        scene.probes[number].name = name.into();
        self.edition = next_edition();
        Ok(())
    }

    /// They change nothing on the sheet, so they can change at any time.
    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.state_mut().scene.notes
    }

    pub fn remove_probe(&mut self, number: usize) -> Result<()> {
        let visits = self.sheet().visit_counters();
        let removed = visits.start + number as i32;
        if removed + 1 < visits.end {
            self.batch
                .device
                .copy_counters(removed + 1..visits.end, removed);
        }
        self.state_mut().scene.probes.remove(number);
        self.send_probes()
    }

    /// Tells the device of the probes.
    fn send_probes(&mut self) -> Result<()> {
        let tables = Tables::of(self.scene())?;
        self.batch.device.set_tables(0, &tables);
        self.state_mut().tables = tables;
        self.edition = next_edition();
        Ok(())
    }
}
