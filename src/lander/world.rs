//! Worlds: ground, pad, launch and wind, from a seed and a number. Twin of
//! `shaders/lander/world.wgsl`.

use serde::{Deserialize, Serialize};

use crate::gpu::{shared_consts, shared_struct};
use crate::math::{max, select};
use crate::random::{FOR_WORLDS, Stream, between, draw, mul_wide, stream};

shared_consts! {
    WIDTH_M: f32 = 120.0;
    HEIGHT_M: f32 = 80.0;
    POINTS: u32 = 61;
    SPACING_M: f32 = 2.0;
    /// One for each second of the longest flight, and one for its end.
    GUSTS: u32 = 21;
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
    PAD_HALF_M: f32 = 4.0;
    MOUND_FLANK_M: f32 = 12.0;
    PLAIN_M: f32 = 2.0;
    ROUGH_M: f32 = 2.0;
}

/// The wind of a series of worlds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Weather {
    /// A steady wind of up to 6 m/s, with gusts of 3
    #[default]
    Fair,
    /// A steady wind of up to 18 m/s, with gusts of 9
    Storm,
}

impl Weather {
    /// The strongest steady wind and gust.
    pub(crate) fn winds_m_s(self) -> [f32; 2] {
        [[6.0, 3.0], [18.0, 9.0]][self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["fair", "storm"][self as usize]
    }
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
    pub weather: Weather,
    pub purpose: Use,
}

impl Series {
    #[inline(always)]
    pub fn world(self, number: u64) -> World {
        make_world(
            stream(self.seed, FOR_WORLDS, number, self.purpose as u32),
            self.weather.winds_m_s(),
        )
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

#[derive(Clone)]
pub(crate) struct World {
    pub site: Site,
    pub ground: [f32; POINTS as usize],
    /// For the stretch that starts at each point, the highest point between it and the pad.
    ahead: [f32; POINTS as usize],
    /// At each whole second.
    pub winds: [f32; GUSTS as usize],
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
fn make_world(mut start: Stream, weather: [f32; 2]) -> World {
    let state = &mut start;
    let mirrored = draw(state) >> 31 == 1;
    let pad_point = (FIRST_PAD_POINT + mul_wide(draw(state), PAD_POINTS)[1]) as usize;
    let pad_x = pad_point as f32 * SPACING_M;
    let pad_y = between(state, PAD_Y_M[0], PAD_Y_M[1]);
    let ridge = draw_peak(state, RIDGE_X_M, RIDGE_Y_M, RIDGE_FLANK_M);
    let hills =
        [(); 3].map(|()| draw_peak(state, [0.0, pad_x - HILLS_SHORT_M], HILL_Y_M, HILL_FLANK_M));
    let mut ground: [f32; POINTS as usize] = std::array::from_fn(|_| between(state, 0.0, ROUGH_M));
    for (point, height) in (0i16..).zip(&mut ground) {
        let x = f32::from(point) * SPACING_M;
        let off_pad = (x - pad_x).abs() - PAD_HALF_M;
        let mound = pad_y * (1.0 - off_pad / MOUND_FLANK_M);
        let hills = max(
            max(peak_height(hills[0], x), peak_height(hills[1], x)),
            peak_height(hills[2], x),
        );
        *height = select(
            max(max(peak_height(ridge, x), hills), max(mound, PLAIN_M)) + *height,
            pad_y,
            off_pad <= 0.0,
        );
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
        ground,
        ahead,
        winds: [0.0; GUSTS as usize],
    };
    let from_side = between(state, LAUNCH_X_M[0], LAUNCH_X_M[1]);
    let launch_x = select(from_side, WIDTH_M - from_side, mirrored);
    let by_ridge = ridge[1] + between(state, LAUNCH_Y_M[0], LAUNCH_Y_M[1]);
    let launch_y = max(
        by_ridge,
        terrain(world.stretch_at(launch_x), launch_x)[0] + LAUNCH_CLEAR_M,
    );
    let steady = between(state, -weather[0], weather[0]);
    world
        .winds
        .fill_with(|| steady + between(state, -weather[1], weather[1]));
    world.site = Site {
        pad_x: centre as f32 * SPACING_M,
        pad_y,
        launch_x,
        launch_y,
    };
    world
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
    let under = stretch[2].mul_add(x - stretch[0], stretch[1]);
    [under, max(under, stretch[3])]
}
