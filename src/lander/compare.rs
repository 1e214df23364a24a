//! Optimizers on equal budgets of flights, over many seeds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::batch::{Flyer, MAX_FLIGHTS};
use super::crew::Crew;
use super::evolve::{Evolution, MAX_GENERATIONS, OptimizerKind, Settings};
use super::score::Score;
use super::world::Use;
use crate::engine::Engine;
use crate::error::{Result, bad, within};
use crate::job::{Job, JobState, Watch};
use crate::stats::median95;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct OptimizerComparison {
    pub seeds: Vec<u64>,
    /// Training flights for each optimizer and seed.
    pub budget: u64,
    pub test_worlds: u64,
    /// Those of all the optimizers, but for the seed, the optimizer and the next field.
    pub settings: Settings,
    /// The evolution strategy has another default than CMA-ES.
    pub es_sigma: Option<f64>,
    #[serde(default = "usual_optimizers")]
    pub optimizers: Vec<OptimizerKind>,
}

/// For the law.
pub(crate) fn usual_optimizers() -> Vec<OptimizerKind> {
    vec![OptimizerKind::Ga, OptimizerKind::Cmaes]
}

/// How an optimizer's favourite did on the test worlds.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Test {
    Scored(Score),
    /// The first release's shards have only the landings.
    Landed(u64),
}

impl Test {
    fn landed(self) -> u64 {
        match self {
            Self::Scored(score) => score.landed(),
            Self::Landed(landed) => landed,
        }
    }

    fn score(self) -> Option<Score> {
        match self {
            Self::Scored(score) => Some(score),
            Self::Landed(_) => None,
        }
    }
}

/// One seed's tests: for each optimizer, at each of the job's marks.
pub(crate) type Tests = Vec<Vec<Test>>;

/// One optimizer at one mark, over all seeds.
#[derive(Serialize)]
pub(crate) struct Row {
    pub optimizer: OptimizerKind,
    pub flights: u64,
    pub seeds: usize,
    pub median_landing_rate: f64,
    pub ci95_low: Option<f64>,
    pub ci95_high: Option<f64>,
    pub median_fitness: Option<f64>,
    pub fitness_ci95_low: Option<f64>,
    pub fitness_ci95_high: Option<f64>,
}

/// The same, on one seed.
#[derive(Serialize)]
pub(crate) struct SeedRow {
    pub seed: u64,
    pub optimizer: OptimizerKind,
    pub flights: u64,
    pub landing_rate: f64,
    pub mean_fitness: Option<f64>,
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

    /// Training and testing, for all the optimizers.
    fn flights_per_seed(&self) -> u64 {
        let training = self.budget - self.budget % self.flights_per_generation();
        let testing = self.marks().len() as u64 * self.test_worlds;
        self.optimizers.len() as u64 * (training + testing)
    }

    fn settings_of(&self, optimizer: OptimizerKind, seed: u64) -> Settings {
        let own_sigma = self.es_sigma.filter(|_| optimizer == OptimizerKind::Es);
        Settings {
            seed,
            optimizer,
            sigma: own_sigma.unwrap_or(self.settings.sigma),
            ..self.settings
        }
    }

    /// Each optimizer's favourite is tested on the same unseen worlds. `None` if `go_on` stopped
    /// it.
    async fn run_seed(
        &self,
        flyer: &mut Flyer,
        seed: u64,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Option<Tests>> {
        let mut tests = Tests::new();
        for &optimizer in &self.optimizers {
            let mut evolution = Evolution::new(self.settings_of(optimizer, seed))?;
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
            let crew = Crew::of(self.settings.controller, &favourites);
            let testing = flyer.scores_unless(unseen, &crew, 0..self.test_worlds, go_on);
            let Some(scores) = testing.await? else {
                return Ok(None);
            };
            tests.push(scores.into_iter().map(Test::Scored).collect());
        }
        Ok(Some(tests))
    }

    /// Seed by seed, then by optimizer, then by mark. `done` starts at the seed in place `first`.
    pub fn seed_rows(&self, first: usize, done: &[Tests]) -> Vec<SeedRow> {
        let marks = self.marks();
        let mut rows = Vec::new();
        for (&seed, of_seed) in self.seeds[first..].iter().zip(done) {
            for (&optimizer, tests) in self.optimizers.iter().zip(of_seed) {
                rows.extend(marks.iter().zip(tests).map(|(mark, test)| SeedRow {
                    seed,
                    optimizer,
                    flights: mark * self.flights_per_generation(),
                    landing_rate: test.landed() as f64 / self.test_worlds as f64,
                    mean_fitness: test.score().as_ref().map(Score::fitness),
                }));
            }
        }
        rows
    }

    /// By optimizer, then by mark.
    pub fn rows(&self, seed_rows: &[SeedRow]) -> Vec<Row> {
        let per_seed = self.optimizers.len() * self.marks().len();
        let row = |(place, first): (usize, &SeedRow)| {
            let alike = || seed_rows[place..].iter().step_by(per_seed);
            let (median_landing_rate, interval) =
                median95(alike().map(|row| row.landing_rate).collect());
            let fitnesses: Option<Vec<f64>> = alike().map(|row| row.mean_fitness).collect();
            let (median_fitness, fitness_interval) = fitnesses.map(median95).unzip();
            Row {
                optimizer: first.optimizer,
                flights: first.flights,
                seeds: seed_rows.len() / per_seed,
                median_landing_rate,
                ci95_low: interval.map(|[low, _]| low),
                ci95_high: interval.map(|[_, high]| high),
                median_fitness,
                fitness_ci95_low: fitness_interval.flatten().map(|[low, _]| low),
                fitness_ci95_high: fitness_interval.flatten().map(|[_, high]| high),
            }
        };
        seed_rows
            .iter()
            .take(per_seed)
            .enumerate()
            .map(row)
            .collect()
    }
}

/// A unit is a seed.
impl Job for OptimizerComparison {
    type Totals = Vec<Tests>;
    type UnderWay = ();
    type Worker = Flyer;

    const WORK: &str = "flights";

    fn check(&self) -> Result<()> {
        for (place, &optimizer) in self.optimizers.iter().enumerate() {
            if self.optimizers[..place].contains(&optimizer) {
                return Err(bad!("the optimizer {} is listed twice", optimizer.name()));
            }
            self.settings_of(optimizer, 0).check()?;
        }
        within(
            "the number of optimizers",
            self.optimizers.len(),
            1..=OptimizerKind::ALL.len(),
        )?;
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

    fn no_totals(&self, _: u64) -> Result<Vec<Tests>> {
        Ok(Vec::new())
    }

    fn units_in(&self, totals: &Vec<Tests>) -> u64 {
        totals.len() as u64
    }

    fn add(&self, totals: &mut Vec<Tests>, _: Range<u64>, more: Vec<Tests>) -> Result<()> {
        let marks = self.marks().len();
        let is_possible = |test: &Test| {
            let is_whole = |score: Score| {
                score.flights() == self.test_worlds
                    && score.is_possible(self.settings.conditions.into())
            };
            test.landed() <= self.test_worlds && test.score().is_none_or(is_whole)
        };
        let fits = |of_seed: &Tests| {
            of_seed.len() == self.optimizers.len()
                && of_seed.iter().all(|tests| tests.len() == marks)
                && of_seed.iter().flatten().all(is_possible)
        };
        if !more.iter().all(fits) {
            return Err(bad!("its totals do not fit its seeds"));
        }
        totals.extend(more);
        Ok(())
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        Ok((state.left().end - state.left().start).saturating_mul(state.job.flights_per_seed()))
    }

    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<Flyer> {
        let first = state.job.settings_of(state.job.optimizers[0], 0);
        Evolution::new(first)?.warm_up(engine).await
    }

    async fn advance(
        state: &mut JobState<Self>,
        flyer: &mut Flyer,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        let seed = state.job.seeds[state.left().start as usize];
        let go_on = &mut |flights| watch.go_on(flights);
        let tests = state.job.run_seed(flyer, seed, go_on).await?;
        state.totals.extend(tests);
        Ok(())
    }
}
