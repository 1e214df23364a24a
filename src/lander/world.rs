//! Worlds: ground, pad, launch and wind, from a seed and a number. Twin of
//! `shaders/lander/world.wgsl`.

use super::conditions::{Conditions, LONGEST_FLIGHT_S};
use super::task::{GRAVITY, SPACING_M, STEPS_PER_SECOND, Task};
use crate::gpu::{shared_consts, shared_struct};
use crate::math::{fma, max, min, select};
use crate::random::{FOR_FORCES, FOR_SENSORS, FOR_WORLDS, Stream, between, draw, mul_wide, stream};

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

    #[inline(always)]
    pub fn world(self, number: u64) -> World {
        let task = self.task();
        let start = |purpose| stream(self.seed, purpose, number, self.purpose as u32);
        let mut world = make_world(start(FOR_WORLDS), task);
        world.forces = draw_forces(start(FOR_FORCES), task);
        world
    }

    /// Where the sensors' errors come from. Every pilot meets the same ones in a world.
    #[inline(always)]
    pub fn sensor_stream(self, number: u64) -> Stream {
        stream(self.seed, FOR_SENSORS, number, self.purpose as u32)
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
fn draw_peak(state: &mut Stream, x: [f32; 2], y: [f32; 2], flank: [f32; 2]) -> [f32; 4] {
    let [top_x, top_y, left, right] =
        [x, y, flank, flank].map(|[low, high]| between(state, low, high));
    [top_x, top_y, top_y / left, top_y / right]
}

#[inline(always)]
fn peak_height(peak: [f32; 4], x: f32) -> f32 {
    peak[1] - max((peak[0] - x) * peak[2], (x - peak[0]) * peak[3])
}

#[inline(always)]
fn make_world(mut start: Stream, task: Task) -> World {
    let state = &mut start;
    let mirrored = draw(state) >> 31 == 1;
    let pad_point = (FIRST_PAD_POINT + mul_wide(draw(state), PAD_POINTS)[1]) as usize;
    let pad_x = pad_point as f32 * SPACING_M;
    // As the ridge sinks to nothing, so do the pad's mound and the roughness.
    let relief = min(task.ridge, 1.0);
    let pad_y = PLAIN_M + relief * (between(state, PAD_Y_M[0], PAD_Y_M[1]) - PLAIN_M);
    let ridge = draw_peak(state, RIDGE_X_M, RIDGE_Y_M, RIDGE_FLANK_M);
    let hills =
        [(); 3].map(|()| draw_peak(state, [0.0, pad_x - HILLS_SHORT_M], HILL_Y_M, HILL_FLANK_M));
    let mut ground: [f32; POINTS as usize] =
        std::array::from_fn(|_| between(state, 0.0, relief * ROUGH_M));
    for (point, height) in (0i16..).zip(&mut ground) {
        let x = f32::from(point) * SPACING_M;
        let off_pad = (x - pad_x).abs() - task.level_half_m;
        let mound = pad_y * (1.0 - off_pad / MOUND_FLANK_M);
        let hills = max(
            max(peak_height(hills[0], x), peak_height(hills[1], x)),
            peak_height(hills[2], x),
        );
        let peaks = task.ridge * max(peak_height(ridge, x), hills);
        let outline = max(peaks, max(mound, PLAIN_M));
        *height = select(outline + *height, pad_y, off_pad <= 0.0);
    }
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
        forces: Forces::default(),
        ground,
        ahead,
        winds: [0.0; GUSTS],
    };
    let from_side = between(state, LAUNCH_X_M[0], LAUNCH_X_M[1]);
    let launch_x = select(from_side, WIDTH_M - from_side, mirrored);
    let by_ridge = task.ridge * ridge[1] + between(state, LAUNCH_Y_M[0], LAUNCH_Y_M[1]);
    let launch_y = max(
        by_ridge,
        terrain(world.stretch_at(launch_x), launch_x)[0] + LAUNCH_CLEAR_M,
    );
    let steady = between(state, -task.steady_m_s, task.steady_m_s);
    let seconds = (task.max_steps / STEPS_PER_SECOND) as usize;
    world.winds[..=seconds].fill_with(|| steady + between(state, -task.gust_m_s, task.gust_m_s));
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
        let point = ((x * (1.0 / SPACING_M)) as i32).clamp(0, POINTS as i32 - 2) as usize;
        let slope = (self.ground[point + 1] - self.ground[point]) * (1.0 / SPACING_M);
        [
            point as f32 * SPACING_M,
            self.ground[point],
            slope,
            self.ahead[point],
        ]
    }
}

/// The ground under `x`, and the highest ground from there to the pad.
#[inline(always)]
pub(crate) fn terrain(stretch: [f32; 4], x: f32) -> [f32; 2] {
    let under = fma(stretch[2], x - stretch[0], stretch[1]);
    [under, max(under, stretch[3])]
}
