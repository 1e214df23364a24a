//! The race over a [grid](crate::job::grid) of settings, as a job.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::batch::Batch;
use super::piece::Scored;
use super::settings::{DEFAULT_TRIALS, Setting, Settings};
use super::tally::{Summary, Tally};
use super::times::Quantiles;
use crate::engine::Engine;
use crate::error::{Error, Result, bad, within};
use crate::files::table::flat;
use crate::job::grid::{self, Grid};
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

pub(crate) type Totals = grid::Totals<Tally, Summary>;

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
        let lengths = self.vary.iter().map(|axis| axis.values.len());
        let points = grid::check_size(self.trials, lengths)?;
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
        totals.units()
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

impl Grid for RaceSweep {
    type Tally = Tally;
    type Summary = Summary;

    fn trials(&self) -> u64 {
        self.trials
    }

    fn is_a_sweep(&self) -> bool {
        !self.vary.is_empty()
    }

    fn trials_in(tally: &Tally) -> u64 {
        tally.trials()
    }

    fn add_tally(tally: &mut Tally, more: &Tally) {
        tally.add(more);
    }

    fn summary(&self, point: usize, tally: &Tally) -> Summary {
        tally.summary_with(&self.point(point), &self.quantiles)
    }

    fn is_possible_tally(&self, point: usize, tally: &Tally) -> bool {
        tally.is_possible(&self.point(point))
    }

    fn is_possible_summary(&self, point: usize, summary: &Summary) -> bool {
        summary.trials == self.trials && summary.is_possible(&self.point(point), &self.quantiles)
    }
}
