//! Flights on screen. They are films from the kernel that scored them.

use crate::error::Result;
use crate::lander::batch::Flyer;
use crate::lander::evolve::Settings;
use crate::lander::flight::Flight;
use crate::lander::genome::Genome;
use crate::lander::physics::{FLYING, LANDED};
use crate::lander::score::Score;
use crate::lander::world::{Series, Use, Weather, World};

/// How long the scene stays after the last flight has ended.
const LINGER_S: f64 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bill {
    Latest(usize),
    Replay(usize),
    /// One pilot on an evaluation world.
    Pilot(u64),
}

pub(super) struct Show {
    pub bill: Bill,
    pub weather: Weather,
    pub world: World,
    pub genomes: Vec<Genome>,
    pub flights: Vec<Flight>,
    pub time_s: f64,
}

impl Show {
    pub fn new(
        flyer: &Flyer,
        bill: Bill,
        series: Series,
        world: u64,
        genomes: Vec<Genome>,
    ) -> Result<Self> {
        let flights = Flight::film(flyer, series, &genomes, world)?;
        Ok(Self {
            bill,
            weather: series.weather,
            world: series.world(world),
            genomes,
            flights,
            time_s: 0.0,
        })
    }

    pub fn of_pilot(
        flyer: &Flyer,
        settings: &Settings,
        genes: &Genome,
        world: u64,
    ) -> Result<Self> {
        Self::new(
            flyer,
            Bill::Pilot(world),
            settings.series(Use::Evaluation),
            world,
            vec![*genes],
        )
    }

    pub fn end_s(&self) -> f64 {
        self.flights.iter().map(Flight::end_s).fold(0.0, f64::max)
    }

    /// Gives the seconds that are left over at the end.
    pub fn play(&mut self, seconds: f64) -> f64 {
        let wanted = self.time_s + seconds;
        self.time_s = wanted.min(self.end_s() + LINGER_S);
        if seconds > 0.0 {
            wanted - self.time_s
        } else {
            0.0
        }
    }

    pub fn outcome_now(&self, flight: &Flight) -> u32 {
        if self.time_s >= flight.end_s() {
            flight.outcome()
        } else {
            FLYING
        }
    }

    pub fn ended(&self) -> Score {
        Score::sum(
            self.flights
                .iter()
                .filter(|flight| self.outcome_now(flight) != FLYING)
                .map(|flight| &flight.score),
        )
    }

    /// The best that has landed, or else the one nearest the pad.
    pub fn leader(&self) -> usize {
        let merit = |flight: &Flight| {
            let rocket = flight.at(self.time_s).1.rocket;
            let miss = (rocket.x - self.world.site.pad_x).hypot(rocket.y - self.world.site.pad_y);
            if self.outcome_now(flight) == LANDED {
                flight.score.fitness()
            } else {
                -f64::from(miss)
            }
        };
        self.flights
            .iter()
            .map(merit)
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |(place, _)| place)
    }

    /// The wind now, and how far the air has moved.
    pub fn wind(&self) -> (f32, f32) {
        let winds = &self.world.winds;
        let time_s = self.time_s as f32;
        let second = (time_s as usize).min(winds.len() - 2);
        let into = time_s - second as f32;
        let from = winds[second];
        let now = from + (winds[second + 1] - from) * into.min(1.0);
        (
            now,
            winds[..=second]
                .array_windows()
                .map(|[a, b]| (a + b) / 2.0)
                .sum::<f32>()
                + (from + now) / 2.0 * into,
        )
    }

    pub fn summary(&self) -> String {
        let title = match self.bill {
            Bill::Latest(generation) => format!("Generation {generation}"),
            Bill::Replay(generation) => format!("Replay of generation {generation}"),
            Bill::Pilot(world) => format!("New world {world}"),
        };
        let [landed, crashed, off_map, timed_out] = self.ended().outcomes;
        let ended = self.ended().flights();
        let scored = self
            .flights
            .iter()
            .filter(|flight| self.outcome_now(flight) != FLYING)
            .map(|flight| flight.score.fitness());
        let best = scored
            .reduce(f64::max)
            .map_or("–".into(), |best| format!("{best:.2}"));
        let time_s = self.time_s.min(self.end_s());
        let flying = self.flights.len() as u64 - ended;
        let lost = off_map + timed_out;
        let wind = self.wind().0.abs();
        format!(
            "{title} · {time_s:.1} s · wind {wind:.0} m/s · {flying} flying · {landed} landed · \
             {crashed} crashed · {lost} lost · best fitness {best}"
        )
    }
}
