//! How one flight ended, and why.

use super::fitness::POINTS_PER_FITNESS;
use super::physics::*;
use super::score::{OUTCOMES, Score};
use super::task::{STEPS_PER_SECOND, Task};
use super::world::HEIGHT_M;
use crate::gpu::shared_struct;

shared_struct! {
    struct Ending {
        /// The flight's number in its set.
        flight: u32,
        outcome: u32,
        steps: u32,
        points: u32,
        rocket: Rocket,
        pad_x: f32,
    }
}

/// What went wrong. Where several things did, it is the first of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    OutOfFuel,
    OutOfTime,
    OverTheTop,
    PastTheSide,
    MissedThePad,
    TooFast,
    Drifting,
    Tilted,
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfFuel => "out_of_fuel",
            Self::OutOfTime => "out_of_time",
            Self::OverTheTop => "over_the_top",
            Self::PastTheSide => "past_the_side",
            Self::MissedThePad => "missed_the_pad",
            Self::TooFast => "too_fast",
            Self::Drifting => "drifting",
            Self::Tilted => "tilted",
        }
    }

    pub fn in_words(self) -> String {
        self.name().replace('_', " ")
    }
}

impl Ending {
    pub fn fitness(&self) -> f64 {
        f64::from(self.points) / f64::from(POINTS_PER_FITNESS)
    }

    pub fn score(&self) -> Score {
        Score {
            outcomes: [LANDED, CRASHED, OFF_MAP, TIMED_OUT].map(|one| (one == self.outcome).into()),
            points: self.points.into(),
            steps: self.steps.into(),
        }
    }

    /// How far to the side of the pad's centre it is, in metres.
    fn miss_m(&self) -> f32 {
        (self.rocket.x - self.pad_x).abs()
    }

    /// A landing has none.
    pub fn cause(&self, task: Task) -> Option<Cause> {
        let rocket = self.rocket;
        Some(match self.outcome {
            LANDED => return None,
            _ if rocket.fuel <= 0.0 => Cause::OutOfFuel,
            TIMED_OUT => Cause::OutOfTime,
            OFF_MAP if rocket.y > HEIGHT_M => Cause::OverTheTop,
            OFF_MAP => Cause::PastTheSide,
            _ if self.miss_m() > task.pad_half_m => Cause::MissedThePad,
            _ if rocket.vy <= -SAFE_SINK_M_S => Cause::TooFast,
            _ if rocket.vx.abs() >= SAFE_DRIFT_M_S => Cause::Drifting,
            _ => Cause::Tilted,
        })
    }

    pub const COLUMNS: &str = "outcome,cause,fitness,time_s,fuel_left_s,sink,drift,tilt,miss_m";

    /// Under `COLUMNS`. The last four are sizes, to hold against a landing's limits; only the sink
    /// has a sign.
    pub fn row(&self, task: Task) -> String {
        let rocket = self.rocket;
        format!(
            "{},{},{},{},{},{},{},{},{}",
            OUTCOMES[self.outcome as usize],
            self.cause(task).map_or("", Cause::name),
            self.fitness(),
            f64::from(self.steps) / f64::from(STEPS_PER_SECOND),
            rocket.fuel,
            -rocket.vy,
            rocket.vx.abs(),
            rocket.tilt.abs(),
            self.miss_m(),
        )
    }
}
