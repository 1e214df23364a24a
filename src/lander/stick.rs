//! A person's hand on the controls.

use super::conditions::Weather;
use super::genome;
use super::law::{self, IDLE_THROTTLE, Law};
use super::physics::{Controls, MAX_GIMBAL_RAD, Rocket};
use super::pilot::ControllerKind;
use super::pilot_file::champion;
use super::task::Task;

/// Hands off, the throttle is this share of a hover's, so the rocket sinks, but slowly.
const RESTING_SHARE: f32 = 0.92;
/// The lean that the assist gives for a stick that is hard over.
const ASSISTED_LEAN_RAD: f32 = 0.4;

/// Each is from −1 to 1, and 0 at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stick {
    pub right: f32,
    pub up: f32,
}

/// Holds the rocket upright, or at the lean that the stick asks for. It is the champion's own last
/// stage, and leaves the throttle and the course to the person.
pub(crate) struct Assist(Law);

impl Assist {
    pub fn new(task: Task) -> Self {
        let genes = champion(ControllerKind::Law, Weather::Fair).genes;
        Self(law::adapted(genome::law(&genes), task))
    }
}

impl Stick {
    /// Nothing, if none is held.
    pub fn of_buttons(held @ [right, left, up, down]: [bool; 4]) -> Option<Self> {
        held.contains(&true).then(|| Self {
            right: f32::from(right) - f32::from(left),
            up: f32::from(up) - f32::from(down),
        })
    }

    pub fn controls(self, rocket: Rocket, task: Task, assist: Option<&Assist>) -> Controls {
        let resting = RESTING_SHARE * task.hover_throttle;
        // Where the engine is very strong, all of it would be too much for a key that is only ever
        // up or down.
        let most = (2.0 * task.hover_throttle).min(1.0);
        let least = IDLE_THROTTLE * task.throttle_scale;
        let reach = if self.up > 0.0 {
            most - resting
        } else {
            resting - least
        };
        let gimbal = match assist {
            Some(Assist(law)) => {
                law::steer(*law, rocket, task, self.right * ASSISTED_LEAN_RAD, 0.0).gimbal
            }
            // Half of the gimbal's range already turns it as fast as a person can follow.
            None => self.right * MAX_GIMBAL_RAD / 2.0,
        };
        Controls {
            throttle: resting + self.up * reach,
            gimbal,
        }
    }
}
