//! Flights that an outside pilot steers, a decision at a time, as Gymnasium asks.
//!
//! A fleet shares one clock and closes up as its flights end. Here each lane has a clock of its own
//! and keeps its place, and takes off again in the call after its flight has ended.

use super::rockets::{LANES, PerLane, Rockets};
use crate::lander::ending::Ending;
use crate::lander::fitness::{HALF_NEAR_M, HALF_SLOW_M_S};
use crate::lander::physics::*;
use crate::lander::senses::{Observation, Reading, Senses, act, misread, observe};
use crate::lander::task::STEPS_PER_SECOND;
use crate::lander::world::{Series, Site, World};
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
    let near = HALF_NEAR_M / (HALF_NEAR_M + distance);
    let slow = HALF_SLOW_M_S / (HALF_SLOW_M_S + speed);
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
    rockets: Rockets,
    seats: Vec<Seat>,
    /// 1 for each lane that is in the air. The others are stepped too, and mean nothing.
    is_flying: [u8; LANES],
    /// Whole seconds flown, and steps since. A time limit is whole seconds too.
    clocks: PerLane![[u32; 2]],

    // What one stage hands to the next.
    readings: PerLane![Reading],
    observations: PerLane![Observation],
}

impl Block {
    fn new(series: Series, numbers: std::ops::Range<u64>) -> Self {
        let seats = Vec::from_iter(numbers.map(|number| Seat::new(series, number)));
        let mut block = Self {
            rockets: Rockets::new(series.task(), seats.len()),
            seats,
            is_flying: [0; LANES],
            clocks: Lanes::new(),
            readings: Lanes::new(),
            observations: Lanes::new(),
        };
        (0..block.seats.len()).for_each(|lane| block.take_off(lane));
        block
    }

    #[inline(always)]
    fn take_off(&mut self, lane: usize) {
        self.rockets.take_off(lane, &self.seats[lane].world);
        self.is_flying[lane] = 1;
        self.start_second(lane, 0);
    }

    #[inline(always)]
    fn start_second(&mut self, lane: usize, second: u32) {
        self.rockets
            .start_second(lane, &self.seats[lane].world, second);
        self.clocks.set(lane, [second, 0]);
    }

    /// One step of the physics. It gives a 1 for the few lanes that need more: those at the end of
    /// a second, or at their own end.
    #[inline(always)]
    fn advance(&mut self) -> [u8; LANES] {
        self.rockets.advance(|lane| self.clocks.get(lane)[1]);
        self.rockets.follow_ground(|lane| &self.seats[lane].world);
        let mut strays = self.rockets.find_strays();
        for n in self.rockets.lanes() {
            let [seconds, before] = self.clocks.get(n);
            let step = before.wrapping_add(1);
            self.clocks.set(n, [seconds, step]);
            strays[n] = (strays[n] | u8::from(step == STEPS_PER_SECOND)) & self.is_flying[n];
        }
        strays
    }

    #[inline(always)]
    fn attend_to(&mut self, lane: usize) {
        let ground = self.rockets.look_down(lane);
        let Reading { rocket, senses } = self.rockets.truths.get(lane);
        let seat = &mut self.seats[lane];
        let [seconds, step] = self.clocks.get(lane);
        let steps = seconds * STEPS_PER_SECOND + step;
        let outcome = ending(rocket, seat.world.site, self.rockets.task, ground, steps);
        if outcome != FLYING {
            seat.end = Some((self.rockets.scored(lane, 0, outcome, steps), senses));
            self.is_flying[lane] = 0;
        } else if step == STEPS_PER_SECOND {
            self.start_second(lane, seconds + 1);
        }
    }

    /// A flight that ended in the last call goes on `stride` worlds, and takes no step.
    #[inline(always)]
    fn step(&mut self, rules: Rules, stride: u64, actions: &[[f32; 2]]) {
        let were_flying = self.is_flying;
        for (lane, &[first, second]) in actions.iter().enumerate().take(LANES) {
            self.rockets.controls.set(lane, act(first, second));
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
                        self.rockets.truths.set(lane, Reading { rocket, senses });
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
        let task = self.rockets.task;
        let is_noisy = task.sensor_noise > 0.0;
        if is_noisy {
            for (lane, seat) in self.seats.iter_mut().enumerate() {
                let normals = [(); 5].map(|()| normal_pair(&mut seat.sensor_stream));
                self.readings.set(
                    lane,
                    misread(self.rockets.truths.get(lane), task, bytemuck::cast(normals)),
                );
            }
        }
        let readings = if is_noisy {
            &self.readings
        } else {
            &self.rockets.truths
        };
        for n in readings.covering(self.seats.len()) {
            self.observations
                .set(n, observe(readings.get(n), self.rockets.sites.get(n), task));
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
                    let now = potential(
                        self.rockets.truths.get(lane).rocket,
                        self.rockets.sites.get(lane),
                    );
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
            block.rockets.truths.get(lane).rocket,
            block.rockets.controls.get(lane),
        )
    }
}
