//! Rockets in lanes, and one step of their physics. A fleet and the environments each keep their
//! own clocks and pilots around these.

use std::ops::Range;

use crate::lander::ending::Ending;
use crate::lander::fitness::{fitness, points};
use crate::lander::flight_set::Frame;
use crate::lander::physics::*;
use crate::lander::senses::{Reading, Senses, feel};
use crate::lander::task::Task;
use crate::lander::world::{Forces, Site, WIDTH_M, World, point_at, stretch_from, terrain};
use crate::lanes::{Lanes, each_flagged};

pub(super) const LANES: usize = 128;

/// A value for each lane.
macro_rules! PerLane {
    ($kind:ty) => { crate::lanes::Lanes<$kind, { size_of::<$kind>() / 4 }, LANES> };
}
pub(super) use PerLane;

pub(super) struct Rockets {
    pub task: Task,
    /// They fill the first lanes.
    pub count: usize,
    pub sites: PerLane![Site],
    /// Each as it is, whatever its sensors say.
    pub truths: PerLane![Reading],
    pub controls: PerLane![Controls],
    forces: PerLane![Forces],
    nearest_squared: PerLane![f32],
    /// The ground under each, and this second's winds, which spare a look into its world.
    points: PerLane![u32],
    heights: PerLane![[f32; 3]],
    gusts: PerLane![[f32; 2]],
    /// What one stage of a step hands to the next.
    leverages: PerLane![Leverage],
}

impl Rockets {
    #[inline(always)]
    pub fn new(task: Task, count: usize) -> Self {
        Self {
            task,
            count,
            sites: Lanes::new(),
            truths: Lanes::new(),
            controls: Lanes::new(),
            forces: Lanes::new(),
            nearest_squared: Lanes::new(),
            points: Lanes::new(),
            heights: Lanes::new(),
            gusts: Lanes::new(),
            leverages: Lanes::new(),
        }
    }

    #[inline(always)]
    pub fn lanes(&self) -> Range<usize> {
        self.truths.covering(self.count)
    }

    #[inline(always)]
    pub fn take_off(&mut self, lane: usize, world: &World) {
        let rocket = launch(world.site, self.task);
        let senses = Senses::default();
        let point = point_at(rocket.x);
        self.sites.set(lane, world.site);
        self.forces.set(lane, world.forces);
        self.truths.set(lane, Reading { rocket, senses });
        self.controls.set(lane, Controls::default());
        self.nearest_squared.set(lane, 1e9);
        self.points.set(lane, point);
        self.heights.set(lane, world.heights_from(point));
        self.look_down(lane);
    }

    #[inline(always)]
    pub fn start_second(&mut self, lane: usize, world: &World, second: u32) {
        let winds = &world.winds[second as usize..];
        self.gusts.set(lane, [winds[0], winds[1]]);
    }

    /// Each stage is a short loop of its own, so that the processor sees far enough ahead to
    /// overlap lanes.
    #[inline(always)]
    pub fn advance(&mut self, step_of_second: impl Fn(usize) -> u32) {
        let task = self.task;
        for n in self.lanes() {
            let shares = leverage(self.truths.get(n).rocket, self.controls.get(n).gimbal);
            self.leverages.set(n, shares);
        }
        for n in self.lanes() {
            let Reading {
                rocket: before,
                mut senses,
            } = self.truths.get(n);
            let Controls { throttle, gimbal } = self.controls.get(n);
            let [at_start, at_end] = self.gusts.get(n);
            let wind = wind_at(at_start, at_end, step_of_second(n));
            let rocket = fly(
                before,
                throttle,
                self.leverages.get(n),
                self.forces.get(n),
                wind,
            );
            senses.air_push = feel(before, rocket, task, gimbal, senses.air_push);
            self.truths.set(n, Reading { rocket, senses });
        }
    }

    /// Senses the height over the stretch that is held, and gives the ground's.
    #[inline(always)]
    pub fn look_down(&mut self, lane: usize) -> f32 {
        let mut truth = self.truths.get(lane);
        let stretch = stretch_from(self.points.get(lane), self.heights.get(lane));
        let [ground, highest] = terrain(stretch, truth.rocket.x);
        truth.senses.above = truth.rocket.y - highest;
        self.truths.set(lane, truth);
        ground
    }

    /// Fetches the ground for the few lanes that have come to a new stretch.
    #[inline(always)]
    pub fn follow_ground<'w>(&mut self, world_of: impl Fn(usize) -> &'w World) {
        let mut has_moved = [0; LANES];
        for n in self.lanes() {
            let point = point_at(self.truths.get(n).rocket.x);
            has_moved[n] = u8::from(point != self.points.get(n));
            self.points.set(n, point);
        }
        each_flagged(
            &has_moved,
            self.count,
            #[inline(always)]
            |lane| {
                self.heights
                    .set(lane, world_of(lane).heights_from(self.points.get(lane)));
            },
        );
    }

    /// Gives a 1 for the lanes that have touched the ground or left the map.
    #[inline(always)]
    pub fn find_strays(&mut self) -> [u8; LANES] {
        let mut strays = [0; LANES];
        for n in self.lanes() {
            let rocket = self.truths.get(n).rocket;
            // As whole numbers, which sort alike: `min` would become a masked store, which AMD's
            // processors do slowly.
            let miss = miss_squared(rocket, self.sites.get(n)).to_bits();
            let nearest = self.nearest_squared.get(n).to_bits().min(miss);
            self.nearest_squared.set(n, f32::from_bits(nearest));
            let ground = self.look_down(n);
            strays[n] = u8::from(!is_over(rocket, ground, 0.0, WIDTH_M));
        }
        strays
    }

    #[inline(always)]
    pub fn frame(&self, lane: usize, ground: f32, step_of_second: u32) -> Frame {
        let Reading { rocket, senses } = self.truths.get(lane);
        let Controls { throttle, gimbal } = self.controls.get(lane);
        let [at_start, at_end] = self.gusts.get(lane);
        let wind = wind_at(at_start, at_end, step_of_second);
        Frame {
            rocket,
            senses,
            throttle,
            gimbal,
            wind,
            ground,
        }
    }

    /// Scores a flight that has ended.
    #[inline(always)]
    pub fn scored(&self, lane: usize, flight: usize, outcome: u32, steps: u32) -> Ending {
        let rocket = self.truths.get(lane).rocket;
        let site = self.sites.get(lane);
        let nearest_squared = self.nearest_squared.get(lane);
        Ending {
            flight: flight as u32,
            outcome,
            steps,
            points: points(fitness(rocket, site, self.task, outcome, nearest_squared)),
            rocket,
            pad_x: site.pad_x,
        }
    }

    /// Gives a lane to the last rocket.
    #[inline(always)]
    pub fn close_up(&mut self, lane: usize) {
        self.count -= 1;
        let last = self.count;
        self.sites.copy(last, lane);
        self.forces.copy(last, lane);
        self.truths.copy(last, lane);
        self.controls.copy(last, lane);
        self.nearest_squared.copy(last, lane);
        self.points.copy(last, lane);
        self.heights.copy(last, lane);
        self.gusts.copy(last, lane);
    }
}
