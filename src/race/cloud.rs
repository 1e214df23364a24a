//! Where thousands of trials are at one moment, for the window to draw. Twin of
//! `shaders/race/cloud.wgsl`.

use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::course::{self, Course, Walker};
use super::settings::Settings;
use super::walk::{aim, last_part, reach, set_out, stride, swerve_of};
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::{Access, Gpu, Kernel, Source, Transfer, shared_consts, shared_struct};
use crate::math::{max, select, sin_cos};
use crate::random::words;

shared_consts! {
    CLOUD_TRIALS: u32 = 4096;
}

/// Pairs of steps that one call may take, so that a frame stays short.
const MAX_TURNS: u32 = 96;

shared_struct! {
    struct Runner {
        walker: Walker,
        /// Before, between and after its last two steps; in steps, from the goal's centre.
        places: [[f32; 2]; 3],
    }
}

shared_struct! {
    struct Moment {
        courses: [Course; 2],
        seed: [u32; 2],
        afresh: u32,
        turns: [u32; 2],
    }
}

pub(crate) fn source() -> Source {
    let shared = Source::new("cloud").with(course::wgsl).with(constants);
    shared
        .structure::<Runner>()
        .structure::<Moment>()
        .code(include_str!("../../shaders/race/cloud.wgsl"))
}

fn step_from(course: &Course, walker: &mut Walker, place: Vec2, heading: f32) -> Vec2 {
    let walking = walker.swerve < 0.0;
    let d = walker.whole + walker.part + course.radius;
    let toward = -place / max(place.length(), 1e-30);
    let [sin, cos] = sin_cos(heading);
    stride(course, walker, swerve_of(heading));
    let share = select(
        1.0,
        max(last_part(course, walker), 0.0),
        walker.swerve >= 0.0,
    );
    select(
        place,
        Vec2::new(cos, sin).rotate(toward) * (reach(course, d) * share) - toward * d,
        walking,
    )
}

fn advance(moment: &Moment, seed: u64, id: u32, Runner { walker, places }: &mut Runner) {
    let racer = id / CLOUD_TRIALS;
    let course = &moment.courses[racer as usize];
    if moment.afresh != 0 {
        *walker = set_out(course, seed, (id % CLOUD_TRIALS).into(), racer);
        places[2] = [-(course.gap_whole + course.gap_part + course.radius), 0.0];
    }
    for _ in 0..moment.turns[racer as usize] {
        let headings = aim(course, walker);
        let first = step_from(course, walker, places[2].into(), headings[0]);
        let second = step_from(course, walker, first, headings[1]);
        *places = [places[2], first.into(), second.into()];
    }
}

/// The tortoises of the first trials, then their hares.
pub(crate) enum Crowd {
    Twin(Vec<Runner>),
    Device(Arc<Gpu>, Kernel, wgpu::Buffer),
}

pub(crate) struct Cloud {
    pub crowd: Crowd,
    settings: Settings,
    seed: u64,
    turns: [u32; 2],
}

impl Cloud {
    pub fn new(engine: &Engine, settings: Settings, seed: u64) -> Result<Self> {
        let count = 2 * CLOUD_TRIALS as usize;
        let crowd = match &engine.gpu {
            Some(gpu) => {
                let kernel = gpu.kernel(&source(), "advance", &[Access::Read, Access::Write])?;
                Crowd::Device(gpu.clone(), kernel, gpu.zeroed::<Runner>("runners", count))
            }
            None => Crowd::Twin(vec![Runner::default(); count]),
        };
        Ok(Self {
            crowd,
            settings,
            seed,
            turns: [0; 2],
        })
    }

    /// Moves toward `time_s`. Once there, gives how far along its `places` each racer is, from 0 to
    /// 2.
    pub fn seek(&mut self, time_s: f64) -> Option<[f32; 2]> {
        let steps = self.settings.racers().map(|racer| time_s * racer.rate);
        let wanted = steps.map(|steps| (steps / 2.0) as u32 + 1);
        let afresh = (0..2).any(|r| self.turns[r] == 0 || wanted[r] < self.turns[r]);
        let from = if afresh { [0; 2] } else { self.turns };
        let turns = [0, 1].map(|r| (wanted[r] - from[r]).min(MAX_TURNS));
        let moment = Moment {
            courses: Course::both(&self.settings),
            seed: words(self.seed),
            afresh: afresh.into(),
            turns,
        };
        match &mut self.crowd {
            _ if turns == [0; 2] => {}
            Crowd::Device(gpu, kernel, crowd) => kernel.run(
                gpu,
                &[&gpu.upload("moment", &[moment]), crowd],
                2 * CLOUD_TRIALS / 64,
            ),
            Crowd::Twin(crowd) => {
                crowd
                    .par_iter_mut()
                    .enumerate()
                    .for_each(|(id, runner)| advance(&moment, self.seed, id as u32, runner));
            }
        }
        self.turns = [0, 1].map(|r| from[r] + turns[r]);
        (self.turns == wanted).then(|| steps.map(|steps| (steps % 2.0) as f32))
    }

    pub fn runners(&self) -> Transfer<Vec<Runner>> {
        match &self.crowd {
            Crowd::Twin(crowd) => Transfer::ready(crowd.clone()),
            Crowd::Device(gpu, _, crowd) => gpu.fetch(crowd),
        }
    }
}
