//! A job of trials over a grid of settings, and its totals so far. A plain run is a grid of one
//! point.
//!
//! The job's trials are numbered point by point. A shard is a stretch of those numbers, and a
//! checkpoint is the finished beginning of one. Every point uses trials 0, 1, 2… of the same seed,
//! so curves are smooth.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::batch::Batch;
use super::piece::Scored;
use super::settings::{DEFAULT_TRIALS, MAX_TRIALS, Setting, Settings};
use super::tally::{Summary, Tally};
use super::times::Quantiles;
use crate::engine::Engine;
use crate::error::{Error, Result, bad, within};
use crate::files::table::flat;
use crate::job::{Job, JobState, Watch};
use crate::numbers::{MAX_POINTS, parse_switch, parse_values};

/// One setting and the values that it takes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    #[serde(with = "by_name")]
    pub setting: Name,
    pub values: Vec<f64>,
}

/// An alias, since serde would try to borrow a field that it sees to be a reference.
type Name = &'static Setting;

mod by_name {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Name, Setting};

    pub fn serialize<S: Serializer>(setting: &Name, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(setting.name)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Name, D::Error> {
        Setting::named(&String::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}

/// Splits `hare-error=…`.
pub(crate) fn split_setting(text: &str) -> Result<(&'static Setting, &str)> {
    let (name, values) = text
        .split_once('=')
        .ok_or_else(|| bad!("\"{text}\" needs a setting and values, as in hare-error=…"))?;
    Ok((Setting::named(name)?, values))
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (setting, values) = split_setting(text)?;
        let values = match setting.is_switch() && !values.contains(':') {
            true => values
                .split(',')
                .map(|word| parse_switch(word).map(f64::from))
                .collect::<Result<_>>()?,
            false => parse_values(values)?,
        };
        values
            .iter()
            .try_for_each(|&value| setting.check(value).map(drop))?;
        Ok(Self { setting, values })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RaceSweep {
    pub seed: u64,
    /// At each point.
    pub trials: u64,
    pub settings: Settings,
    /// The last changes fastest.
    pub vary: Vec<Axis>,
    /// They are part of the job, since a sweep keeps no histograms to find others in.
    #[serde(default, skip_serializing_if = "Quantiles::is_empty")]
    pub quantiles: Quantiles,
}

impl Default for RaceSweep {
    fn default() -> Self {
        Self {
            seed: 1,
            trials: DEFAULT_TRIALS,
            settings: Settings::default(),
            vary: Vec::new(),
            quantiles: Quantiles::default(),
        }
    }
}

impl RaceSweep {
    pub fn summary(&self, point: usize, tally: &Tally) -> Summary {
        tally.summary_with(&self.point(point), &self.quantiles)
    }

    pub fn points(&self) -> usize {
        self.vary.iter().map(|axis| axis.values.len()).product()
    }

    pub fn point(&self, mut number: usize) -> Settings {
        let mut settings = self.settings;
        for axis in self.vary.iter().rev() {
            axis.setting
                .set(&mut settings, axis.values[number % axis.values.len()]);
            number /= axis.values.len();
        }
        settings
    }

    /// The points that a stretch of the job touches, each with its trials in that stretch.
    fn pieces(&self, stretch: Range<u64>) -> impl Iterator<Item = (usize, Range<u64>)> + use<> {
        let each = self.trials;
        let points = if stretch.is_empty() {
            0..0
        } else {
            stretch.start / each..stretch.end.div_ceil(each)
        };
        points.map(move |n| {
            (
                n as usize,
                stretch.start.saturating_sub(n * each)..(stretch.end - n * each).min(each),
            )
        })
    }

    pub fn batch(&self, engine: &Engine, stretch: Range<u64>) -> Batch<'static> {
        let sweep = self.clone();
        Batch::new(
            engine,
            self.seed,
            self.pieces(stretch)
                .map(move |(point, trials)| (point, sweep.point(point), trials)),
        )
    }

    /// One point in flat columns, as in a sweep's CSV.
    pub fn row(&self, point: usize, summary: &Summary) -> Map<String, Value> {
        let mut row = flat(json!(self.point(point)));
        row.insert("seed".into(), self.seed.into());
        row.extend(flat(json!(summary)));
        // These go last, so that the other columns keep their places for programs that count them.
        for (racer, times) in [("hare", &summary.hare), ("tortoise", &summary.tortoise)] {
            row.shift_remove(&format!("{racer}_quantiles_s"));
            let moments = [("mean".into(), times.mean_s), ("sd".into(), times.sd_s)];
            let quantiles = times.quantiles_s.iter();
            let quantiles = quantiles.map(|(share, &time_s)| (format!("q{share}"), time_s));
            for (name, time_s) in moments.into_iter().chain(quantiles) {
                let column = format!("{racer}_{name}_s");
                row.shift_remove(&column);
                row.insert(column, time_s.into());
            }
        }
        row
    }
}

pub(crate) struct RaceWorker {
    pub batch: Batch<'static>,
    /// What the last call of `advance` ran.
    pub last_slice: Vec<Scored>,
}

/// A unit is a trial.
impl Job for RaceSweep {
    type Totals = Totals;
    type UnderWay = ();
    type Worker = RaceWorker;

    const WORK: &str = "trials";

    fn check(&self) -> Result<()> {
        within("trials", self.trials, 1..=MAX_TRIALS)?;
        let points = self.vary.iter().fold(1usize, |points, axis| {
            points.saturating_mul(axis.values.len())
        });
        within("the number of points in the sweep", points, 1..=MAX_POINTS)?;
        if u128::from(self.trials) * points as u128 > MAX_TRIALS.into() {
            return Err(bad!(
                "trials is {} at each of {points} points, but at most 1e15 are allowed in all",
                self.trials
            ));
        }
        for (n, axis) in self.vary.iter().enumerate() {
            if self.vary[..n]
                .iter()
                .any(|earlier| earlier.setting == axis.setting)
            {
                return Err(bad!("{} is varied twice", axis.setting.name));
            }
        }
        let figures = points * self.quantiles.names().count();
        within("points × quantiles", figures, 0..=3 * MAX_POINTS)?;
        (0..points).try_for_each(|point| self.point(point).check())
    }

    /// A plain run keeps its histograms, so it can go on with other quantiles.
    fn identity(&self) -> Result<Value> {
        let mut job = self.clone();
        if job.vary.is_empty() {
            job.quantiles = Quantiles::default();
        }
        Ok(json!(job))
    }

    fn relabelled(self, asked: &Self) -> Self {
        asked.clone()
    }

    fn units(&self) -> u64 {
        self.trials * self.points() as u64
    }

    fn no_totals(&self, first: u64) -> Result<Totals> {
        Ok(Totals::starting_at(first))
    }

    fn units_in(&self, totals: &Totals) -> u64 {
        totals.done.end.saturating_sub(totals.done.start)
    }

    fn add(&self, totals: &mut Totals, trials: Range<u64>, more: Totals) -> Result<()> {
        totals.extend(self, trials, more)
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        Ok(state.left().end - state.left().start)
    }

    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<RaceWorker> {
        super::batch::warm_up(engine).await?;
        Ok(RaceWorker {
            batch: state.job.batch(engine, state.left()),
            last_slice: Vec::new(),
        })
    }

    async fn advance(
        state: &mut JobState<Self>,
        worker: &mut RaceWorker,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        worker.last_slice = worker.batch.next_slice().await?.unwrap_or_default();
        for scored in &worker.last_slice {
            state.totals.add(&state.job, &scored.tally);
        }
        watch.go_on(
            worker
                .last_slice
                .iter()
                .map(|scored| scored.piece.count())
                .sum(),
        );
        Ok(())
    }
}

/// A point keeps its histograms only while trials may be added, so that a large sweep stays small.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "nearly all points are whole")]
enum Point {
    Whole(Summary),
    Open(Tally),
}

/// The results of a stretch of a job.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub done: Range<u64>,
    points: Vec<Point>,
}

impl Totals {
    pub fn starting_at(start: u64) -> Self {
        Self {
            done: start..start,
            points: Vec::new(),
        }
    }

    /// Adds the trials that come next in the job, all of one point.
    pub fn add(&mut self, job: &RaceSweep, tally: &Tally) {
        let point = (self.done.end / job.trials) as usize;
        let goes_on = !self.done.end.is_multiple_of(job.trials);
        let mut sum = match self.points.pop_if(|_| goes_on) {
            Some(Point::Open(sum)) => sum,
            _ => Tally::default(),
        };
        sum.add(tally);
        self.done.end += tally.trials();
        let closes = sum.trials() == job.trials && !job.vary.is_empty();
        self.points.push(if closes {
            Point::Whole(job.summary(point, &sum))
        } else {
            Point::Open(sum)
        });
    }

    /// Adds the totals of `stretch`, which comes next in the job. They come from a file, so they
    /// are checked.
    pub fn extend(&mut self, job: &RaceSweep, stretch: Range<u64>, next: Self) -> Result<()> {
        let wrong = || bad!("its totals do not add up to its trials");
        if next.done != stretch
            || stretch.start != self.done.end
            || job.pieces(stretch.clone()).count() != next.points.len()
        {
            return Err(wrong());
        }
        for ((number, trials), point) in job.pieces(stretch).zip(next.points) {
            let count = trials.end - trials.start;
            let settings = job.point(number);
            match point {
                Point::Open(tally) if tally.trials() == count && tally.is_possible(&settings) => {
                    self.add(job, &tally)
                }
                Point::Whole(ref summary)
                    if summary.trials == count && count == job.trials && !job.vary.is_empty() =>
                {
                    if !summary.is_possible(&settings, &job.quantiles) {
                        return Err(bad!(
                            "its point {} has figures that no trials can give",
                            number + 1
                        ));
                    }
                    self.points.push(point);
                    self.done.end += count;
                }
                _ => return Err(wrong()),
            }
        }
        Ok(())
    }

    /// Each point that has any trials, by its number.
    pub fn summaries<'a>(
        &'a self,
        job: &'a RaceSweep,
    ) -> impl Iterator<Item = (usize, Summary)> + 'a {
        ((self.done.start / job.trials) as usize..)
            .zip(&self.points)
            .map(|(number, point)| match point {
                Point::Whole(summary) => (number, summary.clone()),
                Point::Open(tally) => (number, job.summary(number, tally)),
            })
    }

    /// The tally of a job that varies nothing.
    pub fn tally(&self) -> Tally {
        if let Some(Point::Open(tally)) = self.points.first() {
            tally.clone()
        } else {
            Tally::default()
        }
    }
}
