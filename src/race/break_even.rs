//! The value of one setting at which the hare wins half of all trials.
//!
//! Every value is tried on the same trials, so the hare's share is a nearly smooth curve. The 95%
//! interval is every value whose Wilson interval holds one half: it ends where the curve crosses ½
//! ± z / (2√n).

use std::str::FromStr;

use serde::Serialize;

use super::batch::Batch;
use super::settings::{Setting, Settings};
use super::sweep::{Axis, RaceSweep, split_setting};
use crate::engine::Engine;
use crate::error::{Error, Result, bad};
use crate::gpu::block_on;
use crate::job::Job;
use crate::numbers::parse_number;
use crate::stats::Z95;

/// Values tried across the range at first, so that a curve which crosses twice is noticed.
const SURVEY: usize = 9;

/// A setting, and the range to search.
#[derive(Clone)]
pub(crate) struct Span {
    pub setting: &'static Setting,
    pub ends: [f64; 2],
}

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (setting, range) = split_setting(text)?;
        let ends: Vec<f64> = range
            .split(':')
            .map(|end| setting.check(parse_number(end)?))
            .collect::<Result<_>>()?;
        match ends[..] {
            _ if setting.is_switch() => Err(bad!(
                "{} is on or off, so it has no break-even value",
                setting.name
            )),
            [a, b] if a != b => Ok(Self {
                setting,
                ends: [a.min(b), a.max(b)],
            }),
            _ => Err(bad!("\"{range}\" must be two different ends, as in 60:100")),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Crossing {
    /// The lowest crossing in the range.
    pub value: Option<f64>,
    /// An end that lies outside the range is `None`.
    pub ci95: [Option<f64>; 2],
    /// Roughly where the share crosses one half again.
    pub other_crossings: Vec<f64>,
    /// The least and the greatest share that the search met.
    pub hare_win_rates: [f64; 2],
}

/// The (value, share) pairs tried so far, in order.
#[derive(Default)]
struct Curve(Vec<(f64, f64)>);

type Bracket = [(f64, f64); 2];

fn interpolate([(x0, y0), (x1, y1)]: Bracket, level: f64) -> f64 {
    x0 + (x1 - x0) * (level - y0) / (y1 - y0)
}

impl Curve {
    fn brackets(&self, level: f64) -> impl DoubleEndedIterator<Item = Bracket> {
        self.0
            .array_windows()
            .copied()
            .filter(move |[a, b]| (a.1 >= level) != (b.1 >= level))
    }

    /// The first crossing of one half, and the nearest crossings of the interval's levels below and
    /// above it.
    fn targets(&self, margin: f64) -> [Option<(Bracket, f64)>; 3] {
        let Some(middle) = self.brackets(0.5).next() else {
            return [None; 3];
        };
        let rise = margin.copysign(middle[1].1 - middle[0].1);
        let below = self
            .brackets(0.5 - rise)
            .rfind(|bracket| bracket[0].0 <= middle[0].0);
        let above = self
            .brackets(0.5 + rise)
            .find(|bracket| bracket[0].0 >= middle[0].0);
        [
            Some((middle, 0.5)),
            below.map(|bracket| (bracket, 0.5 - rise)),
            above.map(|bracket| (bracket, 0.5 + rise)),
        ]
    }

    /// Brackets are halved until the share changes across them by less than its own noise, or it is
    /// seen to jump.
    fn wanted(&self, span: &Span, margin: f64) -> Vec<f64> {
        if self.0.is_empty() {
            return span.survey().values;
        }
        let least = (span.ends[1] - span.ends[0]).max(span.ends[1].abs()) * 1e-7;
        let wide = |[a, b]: &Bracket| (a.1 - b.1).abs() > margin / 2.0 && b.0 - a.0 > least;
        let brackets = self
            .targets(margin)
            .into_iter()
            .flatten()
            .map(|(bracket, _)| bracket);
        let mut middles: Vec<f64> = brackets
            .filter(wide)
            .map(|[a, b]| (a.0 + b.0) / 2.0)
            .collect();
        middles.dedup();
        middles
    }

    fn crossing(&self, margin: f64) -> Crossing {
        let [value, low, high] = self
            .targets(margin)
            .map(|found| found.map(|(at, level)| interpolate(at, level)));
        let beyond = |&x: &f64| high.is_some_and(|high| x > high);
        let shares = || self.0.iter().map(|&(_, share)| share);
        Crossing {
            value,
            ci95: [low, high],
            other_crossings: self
                .brackets(0.5)
                .map(|at| interpolate(at, 0.5))
                .filter(beyond)
                .collect(),
            hare_win_rates: [shares().fold(1.0, f64::min), shares().fold(0.0, f64::max)],
        }
    }
}

impl Span {
    pub fn check(&self, job: &RaceSweep) -> Result<()> {
        RaceSweep {
            vary: [job.vary.clone(), vec![self.survey()]].concat(),
            ..job.clone()
        }
        .check()
    }

    fn survey(&self) -> Axis {
        let [low, high] = self.ends;
        let values =
            (0..SURVEY).map(|k| (low + (high - low) * k as f64 / (SURVEY - 1) as f64).min(high));
        Axis {
            setting: self.setting,
            values: values.collect(),
        }
    }
}

/// Searches at every point of `job` at once, and says whether it got to the end. `go_on` hears how
/// many trials were just run. If it says no, or the device fails, the crossings are those of the
/// rounds that were finished, with wider brackets behind them.
pub(crate) fn search(
    engine: &Engine,
    job: &RaceSweep,
    span: &Span,
    mut go_on: impl FnMut(u64) -> bool,
) -> (Vec<Crossing>, Result<bool>) {
    let margin = Z95 / (2.0 * (job.trials as f64).sqrt());
    let mut curves: Vec<Curve> = (0..job.points()).map(|_| Curve::default()).collect();
    let mut rounds = || loop {
        let wanted = |(point, curve): (usize, &Curve)| {
            curve
                .wanted(span, margin)
                .into_iter()
                .map(move |x| (point, x))
        };
        let tries: Vec<(usize, f64)> = curves.iter().enumerate().flat_map(wanted).collect();
        if tries.is_empty() {
            return Ok(true);
        }
        let settings = |&(point, value): &(usize, f64)| -> Settings {
            let mut settings = job.point(point);
            span.setting.set(&mut settings, value);
            settings
        };
        let points = tries
            .iter()
            .map(settings)
            .enumerate()
            .map(|(n, settings)| (n, settings, 0..job.trials));
        let mut batch = Batch::new(engine, job.seed, points);
        let mut wins = vec![0; tries.len()];
        while let Some(slice) = block_on(batch.next_slice())? {
            slice
                .iter()
                .for_each(|scored| wins[scored.piece.point] += scored.tally.outcomes[0]);
            if !go_on(slice.iter().map(|scored| scored.piece.count()).sum()) {
                return Ok(false);
            }
        }
        for (&(point, value), wins) in tries.iter().zip(wins) {
            let tried = &mut curves[point].0;
            tried.insert(
                tried.partition_point(|&(x, _)| x < value),
                (value, wins as f64 / job.trials as f64),
            );
        }
    };
    let whole = rounds();
    (
        curves
            .iter()
            .filter(|curve| !curve.0.is_empty())
            .map(|curve| curve.crossing(margin))
            .collect(),
        whole,
    )
}
