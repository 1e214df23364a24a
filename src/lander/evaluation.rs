//! Some pilots on many unseen worlds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::batch::{Flyer, Listed, MAX_FLIGHTS};
use super::conditions::Conditions;
use super::crew::Crew;
use super::flight_set::Listing;
use super::genome::Genome;
use super::pilot::Controller;
use super::score::Score;
use super::world::Series;
use crate::engine::Engine;
use crate::error::{Result, bad, within};
use crate::job::{Job, JobState, Watch};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EvaluationPlan {
    pub seed: u64,
    #[serde(flatten, serialize_with = "Conditions::serialize_changed")]
    pub conditions: Conditions,
    #[serde(flatten, skip_serializing_if = "Controller::is_law")]
    pub controller: Controller,
    pub worlds: u64,
    pub genomes: Vec<Genome>,
    /// Whether the result lists each pilot.
    pub listed: bool,
}

/// Past this, `advance` returns, so that they can be written.
const MOST_LISTED_AT_ONCE: usize = 100_000;

pub(crate) struct Evaluator {
    flyer: Flyer,
    crew: Crew,
    pub listing: Listing,
    /// Those flights of it that nobody has taken yet, in the order of their worlds.
    pub listed: Vec<Listed>,
}

impl EvaluationPlan {
    pub fn series(&self) -> Series {
        Series::unseen(self.seed, self.conditions)
    }
}

/// A unit is a world, which every pilot flies.
impl Job for EvaluationPlan {
    /// One for each pilot.
    type Totals = Vec<Score>;
    type UnderWay = ();
    type Worker = Evaluator;

    const WORK: &str = "flights";

    fn check(&self) -> Result<()> {
        let pilots = within(
            "the number of genomes",
            self.genomes.len(),
            1..=self.controller.max_genomes(),
        )?;
        within("worlds", self.worlds, 1..=MAX_FLIGHTS / pilots as u64)?;
        self.genomes
            .iter()
            .try_for_each(|genes| self.controller.check(genes))
    }

    fn units(&self) -> u64 {
        self.worlds
    }

    fn no_totals(&self, _: u64) -> Result<Vec<Score>> {
        Ok(vec![Score::default(); self.genomes.len()])
    }

    fn units_in(&self, scores: &Vec<Score>) -> u64 {
        scores.first().map_or(0, Score::flights)
    }

    fn add(&self, scores: &mut Vec<Score>, worlds: Range<u64>, more: Vec<Score>) -> Result<()> {
        if more.len() != scores.len()
            || more
                .iter()
                .any(|score| score.flights() != worlds.end - worlds.start)
        {
            return Err(bad!("its totals do not add up to its worlds"));
        }
        if let Some(place) = more
            .iter()
            .position(|score| !score.is_possible(self.conditions.into()))
        {
            return Err(bad!(
                "its pilot {} has a fitness or a count of steps that no flights can give",
                place + 1
            ));
        }
        scores
            .iter_mut()
            .zip(&more)
            .for_each(|(score, more)| score.add(more));
        Ok(())
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        Ok((state.left().end - state.left().start) * state.job.genomes.len() as u64)
    }

    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<Evaluator> {
        let crew = Crew::of(state.job.controller, &state.job.genomes);
        Ok(Evaluator {
            flyer: Flyer::warmed_up(engine, state.job.series(), &crew).await?,
            crew,
            listing: Listing::None,
            listed: Vec::new(),
        })
    }

    async fn advance(
        state: &mut JobState<Self>,
        worker: &mut Evaluator,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        let Evaluator {
            flyer,
            crew,
            listing,
            listed,
        } = worker;
        let flights = (state.job.series(), &*crew, state.left());
        let listener = &mut |flown, more: &[Listed]| {
            listed.extend(more);
            watch.go_on(flown) && listed.len() < MOST_LISTED_AT_ONCE
        };
        flyer
            .add_scores(flights, *listing, &mut state.totals, listener)
            .await
            .map(drop)
    }
}
