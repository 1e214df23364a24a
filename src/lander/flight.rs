//! Flights with their films, from the kernel that scores.

use serde_json::{Value, json};

use super::batch::Flyer;
use super::crew::Crew;
use super::ending::Ending;
use super::flight_set::{FlightSet, Frame, Listing};
use super::pilot::Pilot;
use super::task::STEPS_PER_SECOND;
use super::world::Series;
use crate::error::Result;
use crate::gpu::block_on;

#[derive(Clone)]
pub(crate) struct Flight {
    pub ending: Ending,
    /// The launch, every `every` steps, and the end.
    pub frames: Vec<Frame>,
    pub(super) every: u32,
}

impl Flight {
    /// Each pilot's flight in one world. Large crowds get fewer frames each.
    pub async fn film(
        flyer: &mut Flyer,
        series: Series,
        crew: &Crew,
        world: u64,
    ) -> Result<Vec<Self>> {
        const AT_ONCE: usize = 1024;
        let every = [1, 2, 4, 6, 12]
            .into_iter()
            .find(|every| crew.len() <= 256 * every)
            .unwrap_or(20) as u32;
        let mut flights = Vec::new();
        for first in (0..crew.len()).step_by(AT_ONCE) {
            let some = crew.part(first..crew.len().min(first + AT_ONCE));
            let set = FlightSet {
                film_every: Some(every),
                listing: Listing::All,
                ..FlightSet::scoring(series, some, world..world + 1)
            };
            let flown = flyer.fly(&set).await?;
            let rooms = flown.frames.chunks(set.frames_per_flight());
            flights.extend(
                flown
                    .endings
                    .into_iter()
                    .zip(rooms)
                    .map(|(ending, room)| Self {
                        ending,
                        frames: room[..=ending.steps.div_ceil(every) as usize].to_vec(),
                        every,
                    }),
            );
        }
        Ok(flights)
    }

    pub fn of(flyer: &mut Flyer, series: Series, pilot: &Pilot, world: u64) -> Result<Self> {
        Ok(block_on(Self::film(flyer, series, &pilot.into(), world))?.remove(0))
    }

    pub fn time_s(&self, frame: usize) -> f64 {
        (frame as u64 * u64::from(self.every)).min(self.ending.steps.into()) as f64
            / f64::from(STEPS_PER_SECOND)
    }

    pub fn end_s(&self) -> f64 {
        self.time_s(self.frames.len())
    }

    /// How many frames have passed at a moment, and the flight then.
    pub fn at(&self, time_s: f64) -> (usize, Frame) {
        let before = ((time_s * f64::from(STEPS_PER_SECOND / self.every)) as usize)
            .min(self.frames.len() - 1);
        if before + 1 == self.frames.len() {
            return (before.max(1), self.frames[before]);
        }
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
                "above": frame.senses.above,
                "air_push": frame.senses.air_push,
            })
        })
    }
}
