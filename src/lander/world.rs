//! Worlds: ground, pad, launch and wind, from a seed and a number. Twin of
//! `shaders/lander/world.wgsl`.

use super::conditions::{Conditions, LONGEST_FLIGHT_S};
use super::task::{GRAVITY, SPACING_M, STEPS_PER_SECOND, Task};
use crate::gpu::{shared_consts, shared_struct};
use crate::lanes::Lanes;
use crate::math::{clamp, fma, max, min, select};
use crate::random::{
    FOR_FORCES, FOR_SENSORS, FOR_WORLDS, Stream, between, draw, mul_wide, spread_between, stream,
};

shared_consts! {
    WIDTH_M: f32 = 120.0;
    HEIGHT_M: f32 = 80.0;
    POINTS: u32 = 61;
    LAUNCH_X_M: [f32; 2] = [10.0, 25.0];
    /// From the ridge's top.
    LAUNCH_Y_M: [f32; 2] = [-8.0, 2.0];
    LAUNCH_CLEAR_M: f32 = 5.0;
    RIDGE_X_M: [f32; 2] = [48.0, 66.0];
    RIDGE_Y_M: [f32; 2] = [30.0, 45.0];
    RIDGE_FLANK_M: [f32; 2] = [16.0, 24.0];
    HILLS_SHORT_M: f32 = 16.0;
    HILL_Y_M: [f32; 2] = [8.0, 20.0];
    HILL_FLANK_M: [f32; 2] = [6.0, 12.0];
    /// The pad's centre is one of the ground points from x = 90 to 108.
    FIRST_PAD_POINT: u32 = 45;
    PAD_POINTS: u32 = 10;
    PAD_Y_M: [f32; 2] = [4.0, 20.0];
    MOUND_FLANK_M: f32 = 12.0;
    PLAIN_M: f32 = 2.0;
    ROUGH_M: f32 = 2.0;
}

/// Each use has worlds of its own, so that no pilot is tested where it was trained or chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Use {
    Training,
    Evaluation,
    Choosing,
}

/// An endless, numbered series of worlds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Series {
    pub seed: u64,
    pub conditions: Conditions,
    pub purpose: Use,
}

impl Series {
    /// The worlds on which pilots are tested.
    pub fn unseen(seed: u64, conditions: impl Into<Conditions>) -> Self {
        Self {
            seed,
            conditions: conditions.into(),
            purpose: Use::Evaluation,
        }
    }

    pub fn task(self) -> Task {
        self.conditions.into()
    }

    pub fn world(self, number: u64) -> World {
        let task = self.task();
        let mut state = self.start(FOR_WORLDS, number);
        let draws = std::array::from_fn(|_| draw(&mut state));
        make_world(
            &draws,
            draw_forces(self.start(FOR_FORCES, number), task),
            task,
        )
    }

    /// The same for up to `WORLDS_AT_ONCE` of them, whose random numbers are drawn side by side.
    #[inline(always)]
    pub fn add_worlds(self, numbers: &[u64], worlds: &mut Vec<World>) {
        let task = self.task();
        let mut each = [0; WORLDS_AT_ONCE];
        each[..numbers.len()].copy_from_slice(numbers);
        let mut states = Lanes::<Stream, 4, WORLDS_AT_ONCE>::new();
        let mut forces = Lanes::<Forces, 2, WORLDS_AT_ONCE>::new();
        for (lane, &number) in each.iter().enumerate() {
            states.set(lane, self.start(FOR_WORLDS, number));
            forces.set(lane, draw_forces(self.start(FOR_FORCES, number), task));
        }
        let mut side_by_side = [[0; WORLDS_AT_ONCE]; MAX_DRAWS];
        let side_by_side = &mut side_by_side[..DRAWS_BEFORE_GUSTS + gusts_of(task)];
        for drawn in side_by_side.iter_mut() {
            for (lane, word) in drawn.iter_mut().enumerate() {
                let mut state = states.get(lane);
                *word = draw(&mut state);
                states.set(lane, state);
            }
        }
        let mut draws = [0; MAX_DRAWS];
        for lane in 0..numbers.len() {
            for (word, drawn) in draws.iter_mut().zip(side_by_side.iter()) {
                *word = drawn[lane];
            }
            worlds.push(make_world(&draws, forces.get(lane), task));
        }
    }

    #[inline(always)]
    fn start(self, purpose: u32, number: u64) -> Stream {
        stream(self.seed, purpose, number, self.purpose as u32)
    }

    /// Where the sensors' errors come from. Every pilot meets the same ones in a world.
    #[inline(always)]
    pub fn sensor_stream(self, number: u64) -> Stream {
        self.start(FOR_SENSORS, number)
    }
}

shared_struct! {
    /// A world's own gravity and thrust, which no pilot is told.
    struct Forces {
        /// In m/s².
        gravity: f32,
        thrust_per_burn: f32,
    }
}

shared_struct! {
    struct Site {
        pad_x: f32,
        pad_y: f32,
        launch_x: f32,
        launch_y: f32,
    }
}

/// One for each second of the longest flight, and one for its end.
const GUSTS: usize = LONGEST_FLIGHT_S as usize + 1;

/// A world takes its random numbers in this order: 3 for its pad and side, 4 for each of 4 peaks, the
/// roughness of each point, 2 for the launch, 1 for the steady wind, and the gusts.
const DRAWS_BEFORE_GUSTS: usize = 3 + 4 * 4 + POINTS as usize + 3;
const MAX_DRAWS: usize = DRAWS_BEFORE_GUSTS + GUSTS;
pub(crate) const WORLDS_AT_ONCE: usize = 64;

#[inline(always)]
fn gusts_of(task: Task) -> usize {
    (task.max_steps / STEPS_PER_SECOND) as usize + 1
}

/// The random numbers of a world that are not yet used.
struct Draws<'a>(&'a [u32]);

impl<'a> Draws<'a> {
    #[inline(always)]
    fn take<const COUNT: usize>(&mut self) -> &'a [u32; COUNT] {
        let (taken, rest) = self
            .0
            .split_first_chunk()
            .expect("a world has enough draws");
        self.0 = rest;
        taken
    }

    #[inline(always)]
    fn between(&mut self, [low, high]: [f32; 2]) -> f32 {
        spread_between(self.take::<1>()[0], low, high)
    }
}

#[derive(Clone)]
pub(crate) struct World {
    pub site: Site,
    pub forces: Forces,
    pub ground: [f32; POINTS as usize],
    /// For the stretch that starts at each point, the highest point between it and the pad.
    ahead: [f32; POINTS as usize],
    /// At each whole second, up to the time limit.
    pub winds: [f32; GUSTS],
}

/// A triangle on y = 0: its top, and the slopes of its flanks.
#[inline(always)]
fn draw_peak(draws: &mut Draws, x: [f32; 2], y: [f32; 2], flank: [f32; 2]) -> [f32; 4] {
    let (top_x, top_y) = (draws.between(x), draws.between(y));
    let (left, right) = (draws.between(flank), draws.between(flank));
    [top_x, top_y, top_y / left, top_y / right]
}

#[inline(always)]
fn peak_height(peak: [f32; 4], x: f32) -> f32 {
    peak[1] - max((peak[0] - x) * peak[2], (x - peak[0]) * peak[3])
}

#[inline(always)]
fn make_world(draws: &[u32; MAX_DRAWS], forces: Forces, task: Task) -> World {
    let draws = &mut Draws(draws);
    let &[for_side, for_pad] = draws.take();
    let mirrored = for_side >> 31 == 1;
    let pad_point = (FIRST_PAD_POINT + mul_wide(for_pad, PAD_POINTS)[1]) as usize;
    let pad_x = pad_point as f32 * SPACING_M;
    // As the ridge sinks to nothing, so do the pad's mound and the roughness.
    let relief = min(task.ridge, 1.0);
    let pad_y = PLAIN_M + relief * (draws.between(PAD_Y_M) - PLAIN_M);
    let ridge = draw_peak(draws, RIDGE_X_M, RIDGE_Y_M, RIDGE_FLANK_M);
    let mut hills = [[0.0; 4]; 3];
    for hill in &mut hills {
        *hill = draw_peak(draws, [0.0, pad_x - HILLS_SHORT_M], HILL_Y_M, HILL_FLANK_M);
    }

    // With three spare points, the loop fills whole vectors.
    let mut roughness = [0; 64];
    roughness[..POINTS as usize].copy_from_slice(draws.take::<{ POINTS as usize }>());
    let mut heights = [0.0; 64];
    for (point, height) in heights.iter_mut().enumerate() {
        let x = point as i32 as f32 * SPACING_M;
        let off_pad = (x - pad_x).abs() - task.level_half_m;
        let mound = pad_y * (1.0 - off_pad / MOUND_FLANK_M);
        let hills = max(
            max(peak_height(hills[0], x), peak_height(hills[1], x)),
            peak_height(hills[2], x),
        );
        let peaks = task.ridge * max(peak_height(ridge, x), hills);
        let outline = max(peaks, max(mound, PLAIN_M));
        let rough = spread_between(roughness[point], 0.0, relief * ROUGH_M);
        *height = select(outline + rough, pad_y, off_pad <= 0.0);
    }
    let mut ground: [f32; POINTS as usize] =
        *heights.first_chunk().expect("there are spare points");
    if mirrored {
        ground.reverse();
    }

    let centre = select(pad_point, ground.len() - 1 - pad_point, mirrored);
    let mut ahead = ground;
    let mut highest = [pad_y; 2];
    for point in (0..centre).rev() {
        highest[0] = max(highest[0], ground[point + 1]);
        ahead[point] = highest[0];
    }
    for point in centre..ground.len() {
        highest[1] = max(highest[1], ground[point]);
        ahead[point] = highest[1];
    }

    let mut world = World {
        site: Site::default(),
        forces,
        ground,
        ahead,
        winds: [0.0; GUSTS],
    };
    let from_side = draws.between(LAUNCH_X_M);
    let launch_x = select(from_side, WIDTH_M - from_side, mirrored);
    let by_ridge = task.ridge * ridge[1] + draws.between(LAUNCH_Y_M);
    let launch_y = max(
        by_ridge,
        terrain(world.stretch_at(launch_x), launch_x)[0] + LAUNCH_CLEAR_M,
    );
    let steady = draws.between([-task.steady_m_s, task.steady_m_s]);
    for (wind, &drawn) in world.winds[..gusts_of(task)].iter_mut().zip(draws.0) {
        *wind = steady + spread_between(drawn, -task.gust_m_s, task.gust_m_s);
    }
    world.site = Site {
        pad_x: centre as f32 * SPACING_M,
        pad_y,
        launch_x,
        launch_y,
    };
    world
}

#[inline(always)]
fn draw_forces(mut state: Stream, task: Task) -> Forces {
    let heavier = 1.0 + between(&mut state, -task.spread, task.spread);
    let stronger = 1.0 + between(&mut state, -task.spread, task.spread);
    Forces {
        gravity: GRAVITY * task.gravity_g * heavier,
        thrust_per_burn: task.thrust_per_burn * stronger,
    }
}

impl World {
    /// The stretch of ground under `x`: where it starts, its height there, its slope, and the
    /// highest point from there to the pad.
    #[inline(always)]
    pub fn stretch_at(&self, x: f32) -> [f32; 4] {
        let point = point_at(x);
        stretch_from(point, self.heights_from(point))
    }

    /// Those of a stretch's two ends, and the highest from there to the pad.
    #[inline(always)]
    pub fn heights_from(&self, point: u32) -> [f32; 3] {
        let point = point.min(POINTS - 2) as usize;
        [
            self.ground[point],
            self.ground[point + 1],
            self.ahead[point],
        ]
    }
}

/// The point at which the stretch under `x` starts.
#[inline(always)]
pub(crate) fn point_at(x: f32) -> u32 {
    // A cast would not be vectorised. Adding 2²³ leaves a whole number in the low bits.
    const SHIFTER: f32 = 8_388_608.0;
    let point = clamp((x * (1.0 / SPACING_M)).floor(), 0.0, (POINTS - 2) as f32);
    (point + SHIFTER).to_bits().wrapping_sub(SHIFTER.to_bits())
}

#[inline(always)]
pub(crate) fn stretch_from(point: u32, [at_start, at_end, ahead]: [f32; 3]) -> [f32; 4] {
    let slope = (at_end - at_start) * (1.0 / SPACING_M);
    [point as i32 as f32 * SPACING_M, at_start, slope, ahead]
}

/// The ground under `x`, and the highest ground from there to the pad.
#[inline(always)]
pub(crate) fn terrain(stretch: [f32; 4], x: f32) -> [f32; 2] {
    let under = fma(stretch[2], x - stretch[0], stretch[1]);
    [under, max(under, stretch[3])]
}
