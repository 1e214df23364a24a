//! Some pilots on many unseen worlds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::batch::{Flyer, MAX_FLIGHTS};
use super::genome::{self, Genome};
use super::score::Score;
use super::world::{Series, Use, Weather};
use crate::engine::Engine;
use crate::error::{Result, bad, within};
use crate::job::{Job, JobState, Watch};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EvaluationPlan {
    pub seed: u64,
    pub weather: Weather,
    pub worlds: u64,
    pub genomes: Vec<Genome>,
    /// Whether the result lists each pilot.
    pub listed: bool,
}

/// A unit is a world, which every pilot flies.
impl Job for EvaluationPlan {
    /// One for each pilot.
    type Totals = Vec<Score>;
    type UnderWay = ();
    type Worker = Flyer;

    const WORK: &str = "flights";

    fn check(&self) -> Result<()> {
        let pilots = within(
            "the number of genomes",
            self.genomes.len(),
            1..=genome::MAX_PILOTS,
        )?;
        within("worlds", self.worlds, 1..=MAX_FLIGHTS / pilots as u64)?;
        self.genomes
            .iter()
            .try_for_each(|genes| genome::checked(genes).map(drop))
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
        if let Some(place) = more.iter().position(|score| !score.is_possible()) {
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

    async fn start(_: &JobState<Self>, engine: &Engine) -> Result<Flyer> {
        Flyer::warmed_up(engine).await
    }

    async fn advance(
        state: &mut JobState<Self>,
        flyer: &mut Flyer,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        let worlds = state.left();
        let Self {
            seed,
            weather,
            ref genomes,
            ..
        } = state.job;
        let series = Series {
            seed,
            weather,
            purpose: Use::Evaluation,
        };
        let go_on = &mut |flights| watch.go_on(flights);
        flyer
            .add_scores(series, genomes, worlds, &mut state.totals, go_on)
            .await
            .map(drop)
    }
}
