//! One flight, a step at a time, as the rules tell it: for a pilot who is not in the kernel.

use super::ending::Ending;
use super::fitness::{fitness, points};
use super::flight::Flight;
use super::flight_set::Frame;
use super::physics::*;
use super::senses::{Senses, feel};
use super::task::{STEPS_PER_SECOND, Task};
use super::world::{Series, World, terrain};

pub(crate) struct Episode {
    pub task: Task,
    pub world: World,
    /// Its film so far. Until it ends, its outcome is `FLYING`.
    pub flight: Flight,
    nearest_squared: f32,
}

impl Episode {
    pub fn new(series: Series, world: u64) -> Self {
        let task = series.task();
        let world = series.world(world);
        let rocket = launch(world.site, task);
        let [ground, highest] = terrain(world.stretch_at(rocket.x), rocket.x);
        let mut at_launch = Frame {
            rocket,
            ground,
            ..Frame::default()
        };
        at_launch.senses.above = rocket.y - highest;
        let ending = Ending {
            rocket,
            pad_x: world.site.pad_x,
            ..Ending::default()
        };
        Self {
            task,
            world,
            flight: Flight {
                ending,
                frames: vec![at_launch],
                every: 1,
            },
            nearest_squared: 1e9,
        }
    }

    pub fn now(&self) -> Frame {
        self.flight.frames[self.flight.frames.len() - 1]
    }

    pub fn is_flying(&self) -> bool {
        self.flight.ending.outcome == FLYING
    }

    /// Only while it is flying.
    pub fn step(&mut self, Controls { throttle, gimbal }: Controls) {
        let Self {
            task, ref world, ..
        } = *self;
        let Frame {
            rocket: before,
            senses,
            ..
        } = self.now();
        let step = self.flight.ending.steps;
        let second = (step / STEPS_PER_SECOND) as usize;
        let wind = wind_at(
            world.winds[second],
            world.winds[second + 1],
            step % STEPS_PER_SECOND,
        );
        let rocket = fly(
            before,
            throttle,
            leverage(before, gimbal),
            world.forces,
            wind,
        );
        let [ground, highest] = terrain(world.stretch_at(rocket.x), rocket.x);
        let senses = Senses {
            above: rocket.y - highest,
            air_push: feel(before, rocket, task, gimbal, senses.air_push),
        };
        self.nearest_squared = self.nearest_squared.min(miss_squared(rocket, world.site));

        let outcome = ending(rocket, world.site, task, ground, step + 1);
        let worth = fitness(rocket, world.site, task, outcome, self.nearest_squared);
        self.flight.frames.push(Frame {
            rocket,
            senses,
            throttle,
            gimbal,
            wind,
            ground,
        });
        self.flight.ending = Ending {
            outcome,
            steps: step + 1,
            points: points(worth),
            rocket,
            ..self.flight.ending
        };
    }
}
