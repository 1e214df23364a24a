//! One trial, with both paths.

use glam::DVec2;

use super::course::{Course, Record};
use super::gpu::{Stride, TrialKernel};
use super::settings::{MAX_TRIALS, Racer, Settings};
use super::twin;
use crate::engine::Engine;
use crate::error::{Result, within};
use crate::gpu::block_on;

pub(crate) struct Trace {
    pub record: Record,
    pub paths: [Path; 2],
}

pub(crate) struct Path {
    pub time_s: Option<f64>,
    /// The start, the end of every whole step, and where the racer touched the goal or was at the
    /// time limit.
    pub points: Vec<DVec2>,
    rate: f64,
    /// In steps.
    end: f64,
}

impl Trace {
    pub fn of(engine: &Engine, settings: &Settings, seed: u64, trial: u64) -> Result<Self> {
        block_on(Self::follow(engine, settings, seed, trial))
    }

    pub async fn follow(
        engine: &Engine,
        settings: &Settings,
        seed: u64,
        trial: u64,
    ) -> Result<Self> {
        settings.check()?;
        within("trial", trial, 0..=MAX_TRIALS - 1)?;
        let courses = Course::both(settings);
        let (record, strides) = match TrialKernel::new(engine) {
            Some(kernel) => kernel.trace(courses, seed, trial).await?,
            None => twin::trace(&courses, seed, trial),
        };
        let racers = settings.racers();
        let times = record.times_s(settings);
        let paths =
            [0, 1].map(|r| Path::new(settings, racers[r], &strides[r], record.steps[r], times[r]));
        Ok(Self { record, paths })
    }

    /// When there is nothing more to see.
    pub fn end_s(&self) -> f64 {
        self.paths[0].end_s().max(self.paths[1].end_s())
    }
}

impl Path {
    /// The kernel knows only the distance from the goal. Each step starts at that distance, on the
    /// bearing at which the one before it ended, so the path cannot drift from the result.
    fn new(
        settings: &Settings,
        racer: Racer,
        strides: &[Stride],
        steps: f32,
        time_s: Option<f64>,
    ) -> Self {
        let goal = DVec2::new(settings.distance, 0.0);
        let end = if time_s.is_some() {
            f64::from(steps)
        } else {
            settings.time_limit * racer.rate
        };
        let count = ((end - 1e-9).ceil().max(f64::from(end > 0.0)) as usize).min(strides.len());
        let mut points = vec![DVec2::ZERO];
        for (k, stride) in strides[..count].iter().enumerate() {
            let toward = (goal - points[k]).normalize_or(DVec2::X);
            let left = f64::from(stride.gap) * racer.step + settings.radius;
            // From so far that an f32 cannot tell one step from the next, the summed steps are the
            // better guide.
            if k > 0 && left < 1e3 * racer.step {
                points[k] = goal - toward * left;
            }
            let length = if settings.shorten {
                racer.step.min(left)
            } else {
                racer.step
            };
            let heading =
                DVec2::from_angle(f64::from(stride.heading) * std::f64::consts::TAU).rotate(toward);
            points.push(points[k] + heading * length * (end - k as f64).min(1.0));
        }
        if let (Some(_), [_, .., last]) = (time_s, &mut points[..]) {
            *last = goal + (*last - goal).normalize_or(-DVec2::X) * settings.radius;
        }
        Self {
            time_s,
            points,
            rate: racer.rate,
            end,
        }
    }

    pub fn end_s(&self) -> f64 {
        self.end / self.rate
    }

    /// How many points lie behind the racer at a moment, and where it is.
    pub fn at(&self, time_s: f64) -> (usize, DVec2) {
        let steps = time_s * self.rate;
        let k = steps as usize;
        match self.points.get(k..k.saturating_add(2)) {
            Some(&[from, to]) if steps < self.end => (
                k + 1,
                from.lerp(to, (steps - k as f64) / (self.end - k as f64).min(1.0)),
            ),
            _ => (self.points.len(), self.points[self.points.len() - 1]),
        }
    }
}
