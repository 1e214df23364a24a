//! Flights that an outside pilot steers, a decision at a time, as Gymnasium asks.
//!
//! A fleet shares one clock and closes up as its flights end. Here each lane has a clock of its own
//! and keeps its place, and takes off again in the call after its flight has ended.

use super::fleet::{LANES, PerLane};
use crate::lander::ending::Ending;
use crate::lander::fitness::{fitness, points};
use crate::lander::physics::*;
use crate::lander::senses::{Observation, Reading, Senses, act, feel, misread, observe};
use crate::lander::task::{SPACING_M, STEPS_PER_SECOND, Task};
use crate::lander::world::{Forces, Series, Site, World, terrain};
use crate::lanes::{Lanes, each_flagged};
use crate::math::{abs, sqrt, vectorised};
use crate::random::{Stream, normal_pair};

/// What all of the flights share.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub series: Series,
    pub decide_every: u32,
    /// Whether rewards are spread over a flight by `potential`.
    pub is_shaped: bool,
}

/// What one call gives for some flights.
pub(crate) struct Report<'a> {
    pub observations: &'a mut [Observation],
    pub rewards: &'a mut [f64],
}

/// How promising a state is: what a crash there would earn, less a little for each metre to go and
/// each radian of tilt, which guide a pilot that is still far off.
#[inline(always)]
fn potential(rocket: Rocket, site: Site) -> f32 {
    let distance = sqrt(miss_squared(rocket, site));
    let speed = sqrt(rocket.vx * rocket.vx + rocket.vy * rocket.vy);
    let near = 15.0 / (15.0 + distance);
    let slow = 4.0 / (4.0 + speed);
    near * (0.5 + 0.45 * slow) - distance / 100.0 - 0.2 * abs(rocket.tilt)
}

/// What is kept of a flight outside the lanes.
pub(crate) struct Seat {
    pub number: u64,
    pub world: World,
    /// With what was sensed at that moment.
    pub end: Option<(Ending, Senses)>,
    sensor_stream: Stream,
    first_potential: f32,
    /// The rewards so far.
    paid: f64,
}

impl Seat {
    #[inline(always)]
    fn new(series: Series, number: u64) -> Self {
        let world = series.world(number);
        Self {
            number,
            end: None,
            sensor_stream: series.sensor_stream(number),
            first_potential: potential(launch(world.site, series.task()), world.site),
            paid: 0.0,
            world,
        }
    }
}

/// Up to `LANES` flights.
struct Block {
    task: Task,
    seats: Vec<Seat>,
    /// 1 for each lane that is in the air. The others are stepped too, and mean nothing.
    is_flying: [u8; LANES],
    sites: PerLane![Site],
    forces: PerLane![Forces],
    truths: PerLane![Reading],
    controls: PerLane![Controls],
    nearest_squared: PerLane![f32],
    stretches: PerLane![[f32; 4]],
    gusts: PerLane![[f32; 2]],
    /// Whole seconds flown, and steps since. A time limit is whole seconds too.
    clocks: PerLane![[u32; 2]],

    // What one stage hands to the next.
    leverages: PerLane![Leverage],
    readings: PerLane![Reading],
    observations: PerLane![Observation],
}

impl Block {
    fn new(series: Series, numbers: std::ops::Range<u64>) -> Self {
        let mut block = Self {
            task: series.task(),
            seats: numbers.map(|number| Seat::new(series, number)).collect(),
            is_flying: [0; LANES],
            sites: Lanes::new(),
            forces: Lanes::new(),
            truths: Lanes::new(),
            controls: Lanes::new(),
            nearest_squared: Lanes::new(),
            stretches: Lanes::new(),
            gusts: Lanes::new(),
            clocks: Lanes::new(),
            leverages: Lanes::new(),
            readings: Lanes::new(),
            observations: Lanes::new(),
        };
        (0..block.seats.len()).for_each(|lane| block.take_off(lane));
        block
    }

    #[inline(always)]
    fn lanes(&self) -> std::ops::Range<usize> {
        self.truths.covering(self.seats.len())
    }

    #[inline(always)]
    fn take_off(&mut self, lane: usize) {
        let world = &self.seats[lane].world;
        let rocket = launch(world.site, self.task);
        let senses = Senses::default();
        self.is_flying[lane] = 1;
        self.sites.set(lane, world.site);
        self.forces.set(lane, world.forces);
        self.truths.set(lane, Reading { rocket, senses });
        self.controls.set(lane, Controls::default());
        self.nearest_squared.set(lane, 1e9);
        self.stretches.set(lane, world.stretch_at(rocket.x));
        self.gusts.set(lane, [world.winds[0], world.winds[1]]);
        self.clocks.set(lane, [0, 0]);
        self.look_down(lane);
    }

    /// Senses the height over the stretch that is held, and gives the ground's.
    #[inline(always)]
    fn look_down(&mut self, lane: usize) -> f32 {
        let mut truth = self.truths.get(lane);
        let [ground, highest] = terrain(self.stretches.get(lane), truth.rocket.x);
        truth.senses.above = truth.rocket.y - highest;
        self.truths.set(lane, truth);
        ground
    }

    /// One step of the physics. It gives a 1 for the few lanes that need more: those over a new
    /// stretch, at the end of a second, or at their own end.
    #[inline(always)]
    fn advance(&mut self) -> [u8; LANES] {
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
            let [seconds, step] = self.clocks.get(n);
            let wind = wind_at(at_start, at_end, step);
            let rocket = fly(
                before,
                throttle,
                self.leverages.get(n),
                self.forces.get(n),
                wind,
            );
            senses.air_push = feel(before, rocket, task, gimbal, senses.air_push);
            self.truths.set(n, Reading { rocket, senses });
            self.clocks.set(n, [seconds, step.wrapping_add(1)]);
        }
        let mut strays = [0; LANES];
        for n in self.lanes() {
            let rocket = self.truths.get(n).rocket;
            // As whole numbers, for the reason that the fleet gives.
            let miss = miss_squared(rocket, self.sites.get(n)).to_bits();
            let nearest = self.nearest_squared.get(n).to_bits().min(miss);
            self.nearest_squared.set(n, f32::from_bits(nearest));
            let ground = self.look_down(n);
            let has_left = !is_over(rocket, ground, self.stretches.get(n)[0], SPACING_M);
            let ends_a_second = self.clocks.get(n)[1] == STEPS_PER_SECOND;
            strays[n] = u8::from(has_left | ends_a_second) & self.is_flying[n];
        }
        strays
    }

    #[inline(always)]
    fn attend_to(&mut self, lane: usize) {
        let rocket = self.truths.get(lane).rocket;
        self.stretches
            .set(lane, self.seats[lane].world.stretch_at(rocket.x));
        let ground = self.look_down(lane);
        let seat = &mut self.seats[lane];
        let site = seat.world.site;
        let [seconds, step] = self.clocks.get(lane);
        let steps = seconds * STEPS_PER_SECOND + step;
        let outcome = ending(rocket, site, self.task, ground, steps);
        if outcome != FLYING {
            let worth = fitness(
                rocket,
                site,
                self.task,
                outcome,
                self.nearest_squared.get(lane),
            );
            let ending = Ending {
                flight: 0,
                outcome,
                steps,
                points: points(worth),
                rocket,
                pad_x: site.pad_x,
            };
            seat.end = Some((ending, self.truths.get(lane).senses));
            self.is_flying[lane] = 0;
        } else if step == STEPS_PER_SECOND {
            let winds = &seat.world.winds[seconds as usize + 1..];
            self.gusts.set(lane, [winds[0], winds[1]]);
            self.clocks.set(lane, [seconds + 1, 0]);
        }
    }

    /// A flight that ended in the last call goes on `stride` worlds, and takes no step.
    #[inline(always)]
    fn step(&mut self, rules: Rules, stride: u64, actions: &[[f32; 2]]) {
        let were_flying = self.is_flying;
        for (lane, &[first, second]) in actions.iter().enumerate().take(LANES) {
            self.controls.set(lane, act(first, second));
        }
        let count = self.seats.len();
        for _ in 0..rules.decide_every {
            let strays = self.advance();
            each_flagged(
                &strays,
                count,
                #[inline(always)]
                |lane| self.attend_to(lane),
            );
        }
        each_flagged(
            &self.is_flying.map(|flag| flag ^ 1),
            count,
            #[inline(always)]
            |lane| {
                let seat = &mut self.seats[lane];
                match seat.end {
                    Some((Ending { rocket, .. }, senses)) if were_flying[lane] == 1 => {
                        self.truths.set(lane, Reading { rocket, senses });
                    }
                    _ => {
                        *seat = Seat::new(rules.series, seat.number.wrapping_add(stride));
                        self.take_off(lane);
                    }
                }
            },
        );
    }

    /// Each call is a decision's look at the sensors, and so draws their noise.
    #[inline(always)]
    fn report(&mut self, rules: Rules, report: Report) {
        let task = self.task;
        let is_noisy = task.sensor_noise > 0.0;
        if is_noisy {
            for (lane, seat) in self.seats.iter_mut().enumerate() {
                let normals = [(); 5].map(|()| normal_pair(&mut seat.sensor_stream));
                self.readings.set(
                    lane,
                    misread(self.truths.get(lane), task, bytemuck::cast(normals)),
                );
            }
        }
        let readings = if is_noisy {
            &self.readings
        } else {
            &self.truths
        };
        for n in readings.covering(self.seats.len()) {
            self.observations
                .set(n, observe(readings.get(n), self.sites.get(n), task));
        }
        for (lane, seen) in report.observations.iter_mut().enumerate().take(LANES) {
            *seen = self.observations.get(lane);
        }

        for (lane, reward) in report.rewards.iter_mut().enumerate().take(LANES) {
            if self.is_flying[lane] == 1 && !rules.is_shaped {
                continue;
            }
            let seat = &mut self.seats[lane];
            let earned = match seat.end {
                Some((ending, _)) => ending.fitness(),
                None => {
                    let now = potential(self.truths.get(lane).rocket, self.sites.get(lane));
                    f64::from(now - seat.first_potential)
                }
            };
            *reward = earned - seat.paid;
            seat.paid = earned;
        }
    }
}

vectorised! {
    fn step_block(block: &mut Block, rules: Rules, stride: u64, actions: Option<&[[f32; 2]]>, report: Report) {
        if let Some(actions) = actions {
            block.step(rules, stride, actions);
        }
        block.report(rules, report);
    }
}

pub(crate) struct Environments {
    pub rules: Rules,
    count: usize,
    blocks: Vec<Block>,
}

impl Environments {
    /// They fly the worlds from `first_world` on, one each, and then the next `count`.
    pub fn new(rules: Rules, first_world: u64, count: usize) -> Self {
        let end = first_world + count as u64;
        let firsts = (first_world..end).step_by(LANES);
        let blocks =
            firsts.map(|first| Block::new(rules.series, first..end.min(first + LANES as u64)));
        Self {
            rules,
            count,
            blocks: blocks.collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Without actions, it takes the first look. The rewards must come as zeros.
    pub fn step(&mut self, actions: Option<&[[f32; 2]]>, report: Report) {
        let reports = (report.observations.chunks_mut(LANES)).zip(report.rewards.chunks_mut(LANES));
        for (place, (block, (observations, rewards))) in
            self.blocks.iter_mut().zip(reports).enumerate()
        {
            let actions = actions.map(|all| &all[place * LANES..][..rewards.len()]);
            let report = Report {
                observations,
                rewards,
            };
            step_block(block, self.rules, self.count as u64, actions, report);
        }
    }

    /// The flights that have just ended, each with its place.
    pub fn ended(&self) -> Vec<(usize, &Seat, Ending)> {
        let mut ended = Vec::new();
        for (place, block) in self.blocks.iter().enumerate() {
            each_flagged(
                &block.is_flying.map(|flag| flag ^ 1),
                block.seats.len(),
                |lane| {
                    let seat = &block.seats[lane];
                    ended.extend(
                        seat.end
                            .map(|(ending, _)| (place * LANES + lane, seat, ending)),
                    );
                },
            );
        }
        ended
    }

    pub fn sighting(&self, place: usize) -> (&Seat, Rocket, Controls) {
        let block = &self.blocks[place / LANES];
        let lane = place % LANES;
        (
            &block.seats[lane],
            block.truths.get(lane).rocket,
            block.controls.get(lane),
        )
    }
}
