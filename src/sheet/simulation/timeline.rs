//! Which of a scene's actions are still to come, and which are under way.

use std::cmp::Reverse;

use crate::sheet::scene::stamps::{ActiveAction, Stamp, Surface};
use crate::sheet::scene::{Action, Scene, Tool};

/// A stirrer that lasts turns once in so many steps, because each turn waits for the device.
const STEPS_PER_TURN: i32 = 6;

/// It knows an action by its place in the scene.
#[derive(Clone)]
pub(crate) struct Timeline {
    /// The next one last.
    waiting: Vec<usize>,
    /// In the scene's order.
    active: Vec<(usize, ActiveAction)>,
}

impl Timeline {
    pub fn new(scene: &Scene) -> Self {
        let mut waiting: Vec<usize> = (0..scene.actions.len()).collect();
        waiting.sort_by_key(|&number| Reverse(scene.actions[number].steps.start));
        Self {
            waiting,
            active: Vec::new(),
        }
    }

    pub fn under_way(&self) -> impl Iterator<Item = &ActiveAction> + Clone {
        self.active.iter().map(|(_, active)| active)
    }

    pub fn add(&mut self, scene: &mut Scene, action: Action) {
        let place = self
            .waiting
            .partition_point(|&number| scene.actions[number].steps.start >= action.steps.start);
        self.waiting.insert(place, scene.actions.len());
        scene.actions.push(action);
    }

    /// Ends the appliances that `which` picks.
    pub fn stop(&mut self, scene: &mut Scene, now: i32, which: impl Fn(&Action) -> bool) {
        let is_picked = |action: &Action| {
            action.tool.is_appliance() && action.steps.contains(&now) && which(action)
        };
        for (number, active) in &mut self.active {
            if is_picked(&active.action) {
                active.action.steps.end = now;
                scene.actions[*number].steps.end = now;
            }
        }
        // One that is about to begin gets its one step, since a scene cannot hold an action of
        // none.
        for &number in &self.waiting {
            if is_picked(&scene.actions[number]) {
                scene.actions[number].steps.end = now + 1;
            }
        }
    }

    /// Moves on to `step`. `on_beginning` is shown the actions that begin in it, if any do.
    pub fn advance(
        &mut self,
        surface: Surface,
        step: i32,
        on_beginning: impl FnOnce(&[&ActiveAction]),
    ) {
        let actions = &surface.scene.actions;
        let mut begun = Vec::new();
        while let Some(number) = self
            .waiting
            .pop_if(|number| actions[*number].steps.start <= step)
        {
            begun.push((number, ActiveAction::new(actions[number].clone(), surface)));
        }
        if !begun.is_empty() {
            on_beginning(&begun.iter().map(|(_, active)| active).collect::<Vec<_>>());
            let erasers = begun
                .iter()
                .filter(|(_, active)| active.action.tool == Tool::Erase);
            let erasers =
                Vec::from_iter(erasers.map(|(number, active)| (*number, active.cover.clone())));
            self.active.extend(begun);
            self.active.retain(|(number, active)| {
                !(active.action.tool.is_appliance() && surface.is_erased(*number, &erasers))
            });
            self.active.sort_by_key(|(number, _)| *number);
        }
        self.active
            .retain(|(_, active)| step < active.action.steps.end);
    }

    /// A swat looms first, and lands in its last step, after all else.
    pub fn stamps(&self, step: i32) -> impl Iterator<Item = Stamp> {
        let is_swat = |active: &&ActiveAction| active.action.tool == Tool::Swat;
        let at_once = self.under_way().filter(move |active| !is_swat(active));
        let landing = self
            .under_way()
            .filter(is_swat)
            .filter(move |swat| step + 1 == swat.action.steps.end);
        at_once
            .chain(landing)
            .flat_map(move |active| active.stamps(step))
    }

    /// The actions of the last step that the host must finish before step `now`: stirrers that
    /// turn, and erasers, which may have touched a nest.
    pub fn chores_before(&self, now: i32) -> impl Iterator<Item = &(usize, ActiveAction)> {
        self.active
            .iter()
            .filter(move |(_, ActiveAction { action, .. })| match action.tool {
                Tool::Stir { .. } => {
                    now == action.steps.end || (now - 1 - action.steps.start) % STEPS_PER_TURN == 0
                }
                Tool::Erase => true,
                _ => false,
            })
    }

    /// After the facts have changed.
    pub fn restamp(&mut self, surface: Surface) {
        for (_, active) in &mut self.active {
            *active = ActiveAction::new(active.action.clone(), surface);
        }
    }

    /// Goes to where it is after `now` steps, without taking those.
    pub fn skip_to(&mut self, surface: Surface, now: i32) {
        let actions = &surface.scene.actions;
        self.waiting
            .retain(|&number| actions[number].steps.start >= now);
        let has_appliances = actions.iter().any(|action| action.tool.is_appliance());
        let erasers = if has_appliances {
            surface.erasers_before(now)
        } else {
            Vec::new()
        };
        let goes_on = |(number, action): &(usize, &Action)| {
            action.steps.contains(&(now - 1))
                && !(action.tool.is_appliance() && surface.is_erased(*number, &erasers))
        };
        let resumed = |(number, action): (usize, &Action)| {
            (number, ActiveAction::new(action.clone(), surface))
        };
        self.active = actions
            .iter()
            .enumerate()
            .filter(goes_on)
            .map(resumed)
            .collect();
    }
}
