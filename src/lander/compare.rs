//! Both optimizers on equal budgets of flights, over many seeds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::batch::{Flyer, MAX_FLIGHTS};
use super::evolve::{Evolution, MAX_GENERATIONS, OptimizerKind, Settings};
use super::world::Use;
use crate::engine::Engine;
use crate::error::{Result, bad, within};
use crate::job::{Job, JobState, Watch};
use crate::stats::median95;

pub(crate) const OPTIMIZERS: [OptimizerKind; 2] = [OptimizerKind::Ga, OptimizerKind::Cmaes];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct OptimizerComparison {
    pub seeds: Vec<u64>,
    /// Training flights for each optimizer and seed.
    pub budget: u64,
    pub test_worlds: u64,
    pub settings: Settings,
}

/// One seed's landings on the test worlds: for each optimizer, at each of the job's marks.
pub(crate) type Landings = [Vec<u64>; 2];

#[derive(Serialize)]
pub(crate) struct Row {
    pub optimizer: OptimizerKind,
    pub flights: u64,
    pub seeds: usize,
    pub median_landing_rate: f64,
    pub ci95_low: Option<f64>,
    pub ci95_high: Option<f64>,
}

impl OptimizerComparison {
    fn flights_per_generation(&self) -> u64 {
        self.settings.population as u64 * self.settings.worlds
    }

    /// The generations after which the optimizers are tested: 1, 2, 5, 10, 20…, and the last that
    /// the budget buys.
    pub fn marks(&self) -> Vec<u64> {
        let last = self.budget / self.flights_per_generation();
        let round = (0..).flat_map(|power| [1, 2, 5].map(|first| first * 10u64.pow(power)));
        round
            .take_while(|&mark| mark < last)
            .chain([last])
            .collect()
    }

    /// Training and testing, for both optimizers.
    pub fn flights_per_seed(&self) -> u64 {
        2 * (self.budget - self.budget % self.flights_per_generation()
            + self.marks().len() as u64 * self.test_worlds)
    }

    /// Each optimizer's favourite is tested on the same unseen worlds. `None` if `go_on` stopped
    /// it.
    pub async fn run_seed(
        &self,
        flyer: &mut Flyer,
        seed: u64,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Option<Landings>> {
        let mut landings = Landings::default();
        for (optimizer, landings) in OPTIMIZERS.into_iter().zip(&mut landings) {
            let mut evolution = Evolution::new(Settings {
                seed,
                optimizer,
                ..self.settings
            })?;
            let mut favourites = Vec::new();
            for mark in self.marks() {
                while (evolution.history.len() as u64) < mark {
                    if !go_on(0) || evolution.step(flyer, go_on).await?.is_none() {
                        return Ok(None);
                    }
                }
                favourites.push(evolution.favourite());
            }
            let unseen = evolution.settings.series(Use::Evaluation);
            let Some(scores) = flyer
                .scores_unless(unseen, &favourites, 0..self.test_worlds, go_on)
                .await?
            else {
                return Ok(None);
            };
            *landings = scores.iter().map(|score| score.landed()).collect();
        }
        Ok(Some(landings))
    }

    pub fn rows(&self, seeds: &[Landings]) -> Vec<Row> {
        let mut rows = Vec::new();
        for (n, optimizer) in OPTIMIZERS
            .into_iter()
            .enumerate()
            .filter(|_| !seeds.is_empty())
        {
            for (k, mark) in self.marks().into_iter().enumerate() {
                let rates = seeds
                    .iter()
                    .map(|landings| landings[n][k] as f64 / self.test_worlds as f64);
                let (median_landing_rate, interval) = median95(rates.collect());
                let [ci95_low, ci95_high] = [0, 1].map(|end| interval.map(|ends| ends[end]));
                let flights = mark * self.flights_per_generation();
                rows.push(Row {
                    optimizer,
                    flights,
                    seeds: seeds.len(),
                    median_landing_rate,
                    ci95_low,
                    ci95_high,
                });
            }
        }
        rows
    }
}

/// A unit is a seed.
impl Job for OptimizerComparison {
    type Totals = Vec<Landings>;
    type UnderWay = ();
    type Worker = Flyer;

    const WORK: &str = "flights";

    fn check(&self) -> Result<()> {
        self.settings.check()?;
        within("test-worlds", self.test_worlds, 1..=MAX_FLIGHTS)?;
        let each = self.flights_per_generation();
        let range = each..=(each * MAX_GENERATIONS).min(MAX_FLIGHTS);
        within("budget", self.budget, range)
            .map(drop)
            .map_err(|error| bad!("{error}: a generation takes {each} flights"))
    }

    fn units(&self) -> u64 {
        self.seeds.len() as u64
    }

    fn no_totals(&self, _: u64) -> Result<Vec<Landings>> {
        Ok(Vec::new())
    }

    fn units_in(&self, totals: &Vec<Landings>) -> u64 {
        totals.len() as u64
    }

    fn add(&self, totals: &mut Vec<Landings>, _: Range<u64>, more: Vec<Landings>) -> Result<()> {
        let marks = self.marks().len();
        let fits = |landings: &Vec<u64>| {
            landings.len() == marks && landings.iter().all(|&n| n <= self.test_worlds)
        };
        if !more.as_flattened().iter().all(fits) {
            return Err(bad!("its totals do not fit its seeds"));
        }
        totals.extend(more);
        Ok(())
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        Ok((state.left().end - state.left().start).saturating_mul(state.job.flights_per_seed()))
    }

    async fn start(_: &JobState<Self>, engine: &Engine) -> Result<Flyer> {
        Flyer::warmed_up(engine).await
    }

    async fn advance(
        state: &mut JobState<Self>,
        flyer: &mut Flyer,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        let seed = state.job.seeds[state.left().start as usize];
        let landings = state
            .job
            .run_seed(flyer, seed, &mut |flights| watch.go_on(flights))
            .await?;
        state.totals.extend(landings);
        Ok(())
    }
}
