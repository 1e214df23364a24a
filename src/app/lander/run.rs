//! The evolution that the window is watching, bred on another thread.

use super::show::{Bill, Show};
use crate::app::background::Background;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::block_on;
use crate::lander::batch::Flyer;
use crate::lander::evolve::optimizer::ranking;
use crate::lander::evolve::{Evolution, Generation, Settings};
use crate::lander::genome::Genome;
use crate::lander::world::Use;

/// A replay of a larger generation shows its best so many.
const KEPT: usize = 60;

#[derive(Default)]
struct Bred {
    kept: Vec<Vec<Genome>>,
    result: Option<(Evolution, Show)>,
}

pub(super) struct Run {
    pub evolution: Evolution,
    /// The latest generation.
    pub show: Option<Show>,
    /// Each generation's pilots, best first.
    kept: Vec<Vec<Genome>>,
    job: Option<(u64, Background<Bred>)>,
}

impl Run {
    pub fn new(engine: &Engine, settings: Settings) -> Result<Self> {
        let mut run = Self {
            evolution: Evolution::new(settings)?,
            show: None,
            kept: Vec::new(),
            job: None,
        };
        run.breed(engine, 1);
        Ok(run)
    }

    /// Starts on more generations, unless some are on their way.
    pub fn breed(&mut self, engine: &Engine, generations: u64) {
        if self
            .job
            .as_ref()
            .is_some_and(|(coming, _)| *coming >= generations)
        {
            return;
        }
        let engine = engine.clone();
        let mut evolution = self.evolution.clone();
        let job = Background::start(Bred::default(), move |shared| {
            let mut flyer = Flyer::new(&engine)?;
            let mut latest = Vec::new();
            for _ in (0..generations).take_while(|&done| done == 0 || shared.go_on()) {
                let Some((genomes, scores)) = block_on(evolution.step(&mut flyer, &mut |_| true))?
                else {
                    break;
                };
                let order = ranking(
                    &scores
                        .iter()
                        .map(|score| score.fitness())
                        .collect::<Vec<_>>(),
                );
                shared.lock().kept.push(
                    order
                        .into_iter()
                        .take(KEPT)
                        .map(|place| genomes[place])
                        .collect(),
                );
                latest = genomes;
            }
            let number = evolution.history.len() - 1;
            let settings = evolution.settings;
            let show = Show::new(
                &flyer,
                Bill::Latest(number),
                settings.series(Use::Training),
                settings.worlds_of(number).start,
                latest,
            )?;
            shared.lock().result = Some((evolution, show));
            Ok(())
        });
        self.job = Some((generations, job));
    }

    pub fn poll(&mut self) -> Result<()> {
        let ended = self.job.as_mut().map_or(Ok(()), |(_, job)| job.poll());
        if let Some((_, job)) = self.job.take_if(|(_, job)| !job.is_running())
            && let Bred {
                kept,
                result: Some((evolution, show)),
            } = std::mem::take(&mut *job.lock())
        {
            self.kept.extend(kept);
            self.evolution = evolution;
            self.show = Some(show);
        }
        ended
    }

    /// Stops the breeding, and keeps what it has finished.
    pub fn wait(&mut self) -> Result<()> {
        self.job
            .as_mut()
            .map_or(Ok(()), |(_, job)| job.finish())
            .and(self.poll())
    }

    pub fn is_breeding(&self) -> bool {
        self.job.is_some()
    }

    /// How far a skip has got.
    pub fn skipped(&self) -> Option<usize> {
        self.job
            .as_ref()
            .filter(|(generations, _)| *generations > 1)
            .map(|(_, job)| job.lock().kept.len())
    }

    pub fn stop(&self) {
        self.job.iter().for_each(|(_, job)| job.stop());
    }

    /// The history, without giving away how the generation in the air will end.
    pub fn seen(&self) -> &[Generation] {
        let in_the_air = self
            .show
            .as_ref()
            .is_some_and(|show| show.time_s < show.end_s());
        &self.evolution.history[..self.evolution.history.len() - usize::from(in_the_air)]
    }

    pub fn has_shown_a_landing(&self) -> bool {
        self.seen().iter().any(|past| past.landed > 0)
            || self
                .show
                .as_ref()
                .is_some_and(|show| show.ended().landed() > 0)
    }

    pub fn replay(&self, flyer: &Flyer, generation: usize) -> Result<Show> {
        let settings = self.evolution.settings;
        let genomes = self.kept[generation].clone();
        Show::new(
            flyer,
            Bill::Replay(generation),
            settings.series(Use::Training),
            settings.worlds_of(generation).start,
            genomes,
        )
    }
}
