//! Flights with their films, from the kernel that scores.

use serde_json::{Value, json};

use super::batch::Flyer;
use super::flight_set::FlightSet;
use super::flight_set::Frame;
use super::genome::{Genome, pilot};
use super::physics::STEPS_PER_SECOND;
use super::score::Score;
use super::world::Series;
use crate::error::Result;

#[derive(Clone)]
pub(crate) struct Flight {
    pub score: Score,
    /// The launch, every `every` steps, and the end.
    pub frames: Vec<Frame>,
    every: u32,
}

impl Flight {
    /// Each genome's flight in one world. Large crowds get fewer frames each.
    pub fn film(
        flyer: &Flyer,
        series: Series,
        genomes: &[Genome],
        world: u64,
    ) -> Result<Vec<Self>> {
        let every = [1, 2, 4, 6, 12]
            .into_iter()
            .find(|every| genomes.len() <= 256 * every)
            .unwrap_or(20) as u32;
        let mut flights = Vec::new();
        for some in genomes.chunks(1024) {
            let scoring =
                FlightSet::scoring(series, some.iter().map(pilot).collect(), world..world + 1);
            let flight_set = FlightSet {
                film_every: Some(every),
                ..scoring
            };
            let flown = flyer.fly(&flight_set)?;
            flights.extend(
                flown
                    .scores
                    .into_iter()
                    .zip(flown.frames.chunks(flight_set.frames_per_flight()))
                    .map(|(score, room)| Self {
                        score,
                        frames: room[..=score.steps.div_ceil(every.into()) as usize].to_vec(),
                        every,
                    }),
            );
        }
        Ok(flights)
    }

    pub fn of(flyer: &Flyer, series: Series, genome: &Genome, world: u64) -> Result<Self> {
        Ok(Self::film(flyer, series, &[*genome], world)?.remove(0))
    }

    pub fn outcome(&self) -> u32 {
        self.score
            .outcomes
            .iter()
            .position(|&count| count > 0)
            .map_or(0, |n| n as u32 + 1)
    }

    pub fn time_s(&self, frame: usize) -> f64 {
        (frame as u64 * u64::from(self.every)).min(self.score.steps) as f64
            / f64::from(STEPS_PER_SECOND)
    }

    pub fn end_s(&self) -> f64 {
        self.time_s(self.frames.len())
    }

    /// How many frames have passed at a moment, and the flight then.
    pub fn at(&self, time_s: f64) -> (usize, Frame) {
        let before = ((time_s * f64::from(STEPS_PER_SECOND / self.every)) as usize)
            .min(self.frames.len() - 2);
        let share = ((time_s - self.time_s(before))
            / (self.time_s(before + 1) - self.time_s(before)))
        .min(1.0) as f32;
        let [from, to]: [[f32; size_of::<Frame>() / 4]; 2] =
            bytemuck::cast([self.frames[before], self.frames[before + 1]]);
        let blend: [f32; size_of::<Frame>() / 4] =
            std::array::from_fn(|n| from[n] + (to[n] - from[n]) * share);
        (before + 1, bytemuck::cast(blend))
    }

    /// As `lander fly` prints it: each state with the controls and wind of the step that starts
    /// there. The last row repeats those with which the flight ended.
    pub fn rows(&self) -> impl Iterator<Item = Value> {
        self.frames.iter().enumerate().map(|(n, frame)| {
            let r = frame.rocket;
            let next = self.frames.get(n + 1).unwrap_or(frame);
            json!({
                "t": self.time_s(n),
                "x": r.x,
                "y": r.y,
                "vx": r.vx,
                "vy": r.vy,
                "tilt": r.tilt,
                "spin": r.spin,
                "thrust": r.thrust,
                "fuel": r.fuel,
                "throttle": next.throttle,
                "gimbal": next.gimbal,
                "wind": next.wind,
            })
        })
    }
}
