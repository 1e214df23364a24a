//! Flights on screen. They are films from the kernel that scored them.

use super::family::Member;
use super::look::Look;
use super::rocket::WAIST_M;
use crate::error::Result;
use crate::gpu::block_on;
use crate::lander::batch::Flyer;
use crate::lander::crew::Crew;
use crate::lander::episode::Episode;
use crate::lander::flight::Flight;
use crate::lander::genome::Genome;
use crate::lander::physics::{FLYING, LANDED};
use crate::lander::pilot::{Controller, Pilot};
use crate::lander::score::Score;
use crate::lander::task::STEPS_PER_SECOND;
use crate::lander::world::{Series, World};

/// How long the scene stays after the last flight has ended.
const LINGER_S: f64 = 1.5;

/// How near a click must be to a rocket.
const REACH_M: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bill {
    /// A world with nothing flown in it yet.
    Waiting,
    Latest(usize),
    Replay(usize),
    /// One pilot on an evaluation world.
    Pilot(u64),
    /// A person, and a pilot's ghost.
    ByHand,
}

pub(super) struct Show {
    pub bill: Bill,
    pub series: Series,
    pub world: World,
    pub controller: Controller,
    /// One for each flight.
    pub members: Vec<Member>,
    pub flights: Vec<Flight>,
    /// The one that was clicked.
    pub picked: Option<usize>,
    pub time_s: f64,
}

impl Show {
    pub async fn new(
        flyer: &mut Flyer,
        bill: Bill,
        (series, world): (Series, u64),
        controller: Controller,
        members: Vec<Member>,
    ) -> Result<Self> {
        let genomes: Vec<Genome> = members.iter().map(|member| member.genes.clone()).collect();
        Ok(Self {
            bill,
            controller,
            members,
            flights: Flight::film(flyer, series, &Crew::of(controller, &genomes), world).await?,
            ..Self::waiting(series, world)
        })
    }

    /// A rocket that nobody flies yet.
    pub fn waiting(series: Series, world: u64) -> Self {
        let episode = Episode::new(series, world);
        let mut nobody = Member::stranger(Controller::Law, vec![0.5; Controller::Law.genes()]);
        nobody.look = Look::PLAIN;
        Self {
            bill: Bill::Waiting,
            series,
            world: episode.world,
            controller: Controller::Law,
            members: vec![nobody],
            flights: vec![episode.flight],
            picked: None,
            time_s: 0.0,
        }
    }

    pub fn of_pilot(flyer: &mut Flyer, series: Series, pilot: &Pilot, world: u64) -> Result<Self> {
        let member = Member::stranger(pilot.controller, pilot.genes.clone());
        block_on(Self::new(
            flyer,
            Bill::Pilot(world),
            (series, world),
            pilot.controller,
            vec![member],
        ))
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
            flight.ending.outcome
        } else {
            FLYING
        }
    }

    /// The scores of the flights that have ended so far.
    fn scores(&self) -> Vec<Score> {
        let ended = self
            .flights
            .iter()
            .filter(|flight| self.outcome_now(flight) != FLYING);
        ended.map(|flight| flight.ending.score()).collect()
    }

    pub fn ended(&self) -> Score {
        Score::sum(&self.scores())
    }

    /// The rocket that is at a place now.
    pub fn rocket_near(&self, [x, y]: [f32; 2]) -> Option<usize> {
        let distance = |flight: &Flight| {
            let rocket = flight.at(self.time_s).1.rocket;
            (rocket.x - x).hypot(rocket.y + WAIST_M - y)
        };
        let distances = self.flights.iter().map(distance).enumerate();
        let (place, nearest) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (nearest < REACH_M).then_some(place)
    }

    pub fn followed(&self) -> usize {
        self.picked.unwrap_or_else(|| self.leader())
    }

    pub fn followed_pilot(&self) -> Pilot {
        Pilot::new(self.controller, self.members[self.followed()].genes.clone())
    }

    /// The best that has landed, or else the one nearest the pad.
    fn leader(&self) -> usize {
        let merit = |flight: &Flight| {
            let rocket = flight.at(self.time_s).1.rocket;
            let miss = (rocket.x - self.world.site.pad_x).hypot(rocket.y - self.world.site.pad_y);
            if self.outcome_now(flight) == LANDED {
                flight.ending.fitness()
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
        let seconds = self.series.task().max_steps / STEPS_PER_SECOND;
        let winds = &self.world.winds[..=seconds as usize];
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

    /// How one flight has ended, if it has.
    pub fn verdict(&self, place: usize) -> Option<String> {
        let flight = &self.flights[place];
        let outcome = match flight.ending.cause(self.series.task()) {
            _ if self.outcome_now(flight) == FLYING => return None,
            None => "landed".into(),
            Some(cause) => format!("failed ({})", cause.in_words()),
        };
        Some(format!("{outcome}, fitness {:.2}", flight.ending.fitness()))
    }

    pub fn summary(&self) -> String {
        let time_s = self.time_s.min(self.end_s());
        let now = format!("{time_s:.1} s · wind {:.0} m/s", self.wind().0.abs());
        let one = |place| self.verdict(place).unwrap_or("flying".into());
        let title = match self.bill {
            Bill::Waiting => return "Nothing has flown yet".into(),
            Bill::Pilot(world) => return format!("New world {world} · {now} · {}", one(0)),
            Bill::ByHand => return format!("{now} · you: {} · the ghost: {}", one(0), one(1)),
            Bill::Latest(generation) => format!("Generation {generation}"),
            Bill::Replay(generation) => format!("Replay of generation {generation}"),
        };
        let scores = self.scores();
        let [landed, crashed, off_map, timed_out] = Score::sum(&scores).outcomes;
        let best = scores.iter().map(Score::fitness).reduce(f64::max);
        let best = best.map_or("–".into(), |best| format!("{best:.2}"));
        let flying = self.flights.len() - scores.len();
        let lost = off_map + timed_out;
        format!(
            "{title} · {now} · {flying} flying · {landed} landed · {crashed} crashed · {lost} lost \
             · best fitness {best}"
        )
    }
}
