//! One pilot over a grid of conditions. Every point flies worlds 0, 1, 2… of the same seed, so
//! curves are smooth. The job's flights are numbered point by point.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::batch::{Flyer, Listed, MAX_FLIGHTS};
use super::conditions::{CONDITIONS, Condition, Conditions};
use super::crew::Crew;
use super::flight_set::Listing;
use super::pilot::Pilot;
use super::score::Score;
use super::world::Series;
use crate::engine::Engine;
use crate::error::{Error, Result, bad, within};
use crate::job::{Job, JobState, Watch};
use crate::numbers::{MAX_POINTS, parse_values};

/// One condition and the values that it takes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredAxis", into = "StoredAxis")]
pub(crate) struct Axis {
    pub condition: &'static Condition,
    pub values: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct StoredAxis {
    setting: String,
    values: Vec<f64>,
}

impl From<Axis> for StoredAxis {
    fn from(Axis { condition, values }: Axis) -> Self {
        Self {
            setting: condition.name.into(),
            values,
        }
    }
}

impl TryFrom<StoredAxis> for Axis {
    type Error = Error;

    fn try_from(StoredAxis { setting, values }: StoredAxis) -> Result<Self> {
        let condition = Condition::named(&setting)?;
        values
            .iter()
            .try_for_each(|&value| condition.check(value).map(drop))?;
        Ok(Self { condition, values })
    }
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (setting, values) = text
            .split_once('=')
            .ok_or_else(|| bad!("\"{text}\" needs a setting and values, as in gravity=1:12:1"))?;
        Self::try_from(StoredAxis {
            setting: Condition::named(setting)?.name.into(),
            values: parse_values(values)?,
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LanderSweep {
    pub seed: u64,
    /// At each point.
    pub worlds: u64,
    pub conditions: Conditions,
    pub pilot: Pilot,
    /// The last changes fastest.
    pub vary: Vec<Axis>,
}

/// The results of a stretch of the job.
#[derive(Serialize, Deserialize)]
pub(crate) struct Totals {
    done: Range<u64>,
    /// Of each point that the stretch touches.
    scores: Vec<Score>,
}

impl Totals {
    /// Adds the flights that come next, all of one point.
    fn add(&mut self, job: &LanderSweep, more: &Score) {
        match self.scores.last_mut() {
            Some(last) if !self.done.end.is_multiple_of(job.worlds) => last.add(more),
            _ if more.flights() == 0 => {}
            _ => self.scores.push(*more),
        }
        self.done.end += more.flights();
    }
}

impl LanderSweep {
    pub fn points(&self) -> usize {
        let sizes = self.vary.iter().map(|axis| axis.values.len());
        sizes.fold(1, usize::saturating_mul)
    }

    pub fn point(&self, mut number: usize) -> Conditions {
        let mut conditions = self.conditions;
        for axis in self.vary.iter().rev() {
            *(axis.condition.field)(&mut conditions) = axis.values[number % axis.values.len()];
            number /= axis.values.len();
        }
        conditions
    }

    /// The points that have flown all their worlds.
    pub fn finished<'a>(&'a self, totals: &'a Totals) -> impl Iterator<Item = (Conditions, Score)> {
        let first = (totals.done.start / self.worlds) as usize;
        (first..)
            .zip(&totals.scores)
            .filter(|(_, score)| score.flights() == self.worlds)
            .map(|(number, score)| (self.point(number), *score))
    }

    /// The series and the worlds with which a stretch of the job begins.
    fn first_piece(&self, flights: Range<u64>) -> (Series, Range<u64>) {
        let point = flights.start / self.worlds;
        let before = point * self.worlds;
        let series = Series::unseen(self.seed, self.point(point as usize));
        (
            series,
            flights.start - before..self.worlds.min(flights.end - before),
        )
    }
}

/// A unit is a flight.
impl Job for LanderSweep {
    type Totals = Totals;
    type UnderWay = ();
    type Worker = Flyer;

    const WORK: &str = "flights";

    fn check(&self) -> Result<()> {
        self.pilot.controller.check(&self.pilot.genes)?;
        within(
            "the number of varied settings",
            self.vary.len(),
            1..=CONDITIONS.len(),
        )?;
        let points = within(
            "the number of points in the sweep",
            self.points(),
            1..=MAX_POINTS,
        )?;
        within("worlds", self.worlds, 1..=MAX_FLIGHTS / points as u64)?;
        for (place, axis) in self.vary.iter().enumerate() {
            if self.vary[..place]
                .iter()
                .any(|earlier| earlier.condition == axis.condition)
            {
                return Err(bad!("{} is varied twice", axis.condition.name));
            }
        }
        Ok(())
    }

    fn units(&self) -> u64 {
        self.worlds * self.points() as u64
    }

    fn no_totals(&self, first: u64) -> Result<Totals> {
        Ok(Totals {
            done: first..first,
            scores: Vec::new(),
        })
    }

    fn units_in(&self, totals: &Totals) -> u64 {
        totals.done.end.saturating_sub(totals.done.start)
    }

    fn add(&self, totals: &mut Totals, flights: Range<u64>, more: Totals) -> Result<()> {
        let wrong = || bad!("its totals do not add up to its flights");
        for score in &more.scores {
            let (series, worlds) = self.first_piece(totals.done.end..flights.end);
            if worlds.is_empty() || score.flights() != worlds.end - worlds.start {
                return Err(wrong());
            }
            if !score.is_possible(series.task()) {
                return Err(bad!(
                    "it has a fitness or a count of steps that no flights can give"
                ));
            }
            totals.add(self, score);
        }
        match more.done == flights && totals.done.end == flights.end {
            true => Ok(()),
            false => Err(wrong()),
        }
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        Ok(state.left().end - state.left().start)
    }

    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<Flyer> {
        let (series, _) = state.job.first_piece(state.left());
        Flyer::warmed_up(engine, series, &Crew::from(&state.job.pilot)).await
    }

    async fn advance(
        state: &mut JobState<Self>,
        flyer: &mut Flyer,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        let (series, worlds) = state.job.first_piece(state.left());
        let flights = (series, &Crew::from(&state.job.pilot), worlds);
        let mut score = [Score::default()];
        let listener = &mut |flown, _: &[Listed]| watch.go_on(flown) && !watch.is_checkpoint_due();
        let ended = flyer
            .add_scores(flights, Listing::None, &mut score, listener)
            .await;
        state.totals.add(&state.job, &score[0]);
        ended.map(drop)
    }
}
