//! Trials over a grid of settings, and their totals so far. A plain run is a grid of one point.
//!
//! The job's trials are numbered point by point. A shard is a stretch of those numbers, and a
//! checkpoint is the finished beginning of one. Every point uses trials 0, 1, 2… of the same seed,
//! so curves are smooth.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Result, bad, within};
use crate::numbers::MAX_POINTS;

/// In a whole job.
pub(crate) const MAX_TRIALS: u64 = 1_000_000_000_000_000;

/// The number of points, if a job may have them. `lengths` are those of its axes.
pub(crate) fn check_size(trials: u64, lengths: impl Iterator<Item = usize>) -> Result<usize> {
    within("trials", trials, 1..=MAX_TRIALS)?;
    let points = lengths.fold(1, usize::saturating_mul);
    within("the number of points in the sweep", points, 1..=MAX_POINTS)?;
    if u128::from(trials) * points as u128 > MAX_TRIALS.into() {
        return Err(bad!(
            "trials is {trials} at each of {points} points, but at most 1e15 are allowed in all"
        ));
    }
    Ok(points)
}

pub(crate) trait Grid {
    /// Totals that add exactly.
    type Tally;
    /// What they show, which is much smaller.
    type Summary;

    /// At each point.
    fn trials(&self) -> u64;

    fn is_a_sweep(&self) -> bool;

    fn trials_in(tally: &Self::Tally) -> u64;

    fn add_tally(tally: &mut Self::Tally, more: &Self::Tally);

    fn summary(&self, point: usize, tally: &Self::Tally) -> Self::Summary;

    fn is_possible_tally(&self, point: usize, tally: &Self::Tally) -> bool;

    /// Of all the point's trials.
    fn is_possible_summary(&self, point: usize, summary: &Self::Summary) -> bool;

    /// The points that a stretch of the job touches, each with its trials in that stretch.
    fn pieces(&self, stretch: Range<u64>) -> impl Iterator<Item = (usize, Range<u64>)> + 'static {
        let each = self.trials();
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
}

/// A point keeps its tally only while trials may be added, so that a large sweep stays small.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Point<T, S> {
    Whole(S),
    Open(T),
}

/// The results of a stretch of a job.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Totals<T, S> {
    pub done: Range<u64>,
    points: Vec<Point<T, S>>,
}

impl<T: Clone + Default, S: Clone> Totals<T, S> {
    pub fn starting_at(start: u64) -> Self {
        Self {
            done: start..start,
            points: Vec::new(),
        }
    }

    pub fn units(&self) -> u64 {
        self.done.end.saturating_sub(self.done.start)
    }

    /// Adds the trials that come next in the job, all of one point.
    pub fn add<G: Grid<Tally = T, Summary = S>>(&mut self, job: &G, tally: &T) {
        let point = (self.done.end / job.trials()) as usize;
        let goes_on = !self.done.end.is_multiple_of(job.trials());
        let mut sum = match self.points.pop_if(|_| goes_on) {
            Some(Point::Open(sum)) => sum,
            _ => T::default(),
        };
        G::add_tally(&mut sum, tally);
        self.done.end += G::trials_in(tally);
        let closes = G::trials_in(&sum) == job.trials() && job.is_a_sweep();
        self.points.push(if closes {
            Point::Whole(job.summary(point, &sum))
        } else {
            Point::Open(sum)
        });
    }

    /// Adds the totals of `stretch`, which comes next in the job. They come from a file, so they
    /// are checked.
    pub fn extend<G: Grid<Tally = T, Summary = S>>(
        &mut self,
        job: &G,
        stretch: Range<u64>,
        next: Self,
    ) -> Result<()> {
        let wrong = || bad!("its totals do not add up to its trials");
        if next.done != stretch
            || stretch.start != self.done.end
            || job.pieces(stretch.clone()).count() != next.points.len()
        {
            return Err(wrong());
        }
        for ((number, trials), point) in job.pieces(stretch).zip(next.points) {
            let count = trials.end - trials.start;
            match point {
                Point::Open(tally)
                    if G::trials_in(&tally) == count && job.is_possible_tally(number, &tally) =>
                {
                    self.add(job, &tally)
                }
                Point::Whole(ref summary) if count == job.trials() && job.is_a_sweep() => {
                    if !job.is_possible_summary(number, summary) {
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
        job: &'a impl Grid<Tally = T, Summary = S>,
    ) -> impl Iterator<Item = (usize, S)> + 'a {
        ((self.done.start / job.trials()) as usize..)
            .zip(&self.points)
            .map(|(number, point)| match point {
                Point::Whole(summary) => (number, summary.clone()),
                Point::Open(tally) => (number, job.summary(number, tally)),
            })
    }

    /// The tally of a job that varies nothing.
    pub fn tally(&self) -> T {
        match self.points.first() {
            Some(Point::Open(tally)) => tally.clone(),
            _ => T::default(),
        }
    }
}
