//! The evolution that the window is watching, bred in the background.

use super::family::Member;
use super::show::{Bill, Show};
use crate::app::background::Background;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::block_on;
use crate::lander::batch::Flyer;
use crate::lander::evolve::optimizer::ranking;
use crate::lander::evolve::{Brood, Evolution, Generation, Settings};
use crate::lander::pilot::Pilot;
use crate::lander::score::Score;
use crate::lander::world::Use;

/// A replay of a larger generation shows its best so many: of laws, and of networks.
const KEPT: [usize; 2] = [60, 12];
/// Of generations further back, only the winner is kept.
const KEPT_WHOLE: usize = 1000;

/// Each generation's pilots, best first.
#[derive(Default)]
struct Album(Vec<Vec<Member>>);

impl Album {
    fn add(&mut self, members: Vec<Member>) {
        if let Some(old) = self.0.len().checked_sub(KEPT_WHOLE) {
            self.0[old] = self.0[old][..1].to_vec();
        }
        self.0.push(members);
    }
}

#[derive(Default)]
struct Bred {
    kept: Album,
    result: Option<(Evolution, Show)>,
}

pub(super) struct Run {
    pub evolution: Evolution,
    /// The latest generation, or the first world while it waits.
    pub show: Show,
    kept: Album,
    job: Option<(u64, Background<Bred>)>,
}

/// A generation on the first of its worlds.
async fn stage(
    flyer: &mut Flyer,
    settings: Settings,
    bill: Bill,
    members: Vec<Member>,
) -> Result<Show> {
    let generation = match bill {
        Bill::Latest(generation) | Bill::Replay(generation) => generation,
        _ => 0,
    };
    let world = (
        settings.series(Use::Training),
        settings.worlds_of(generation).start,
    );
    Show::new(flyer, bill, world, settings.controller, members).await
}

fn best_of(settings: Settings, brood: &Brood) -> Vec<Member> {
    let fitness: Vec<f64> = brood.scores.iter().map(Score::fitness).collect();
    let room = KEPT[settings.controller.kind() as usize];
    let best = ranking(&fitness).into_iter().take(room);
    best.map(|place| Member::of_brood(settings.controller, brood, place))
        .collect()
}

impl Run {
    /// It breeds nothing until it is asked to.
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self {
            evolution: Evolution::new(settings)?,
            show: Show::waiting(settings.series(Use::Training), 0),
            kept: Album::default(),
            job: None,
        })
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
        let job = Background::start(Bred::default(), move |shared| async move {
            let mut flyer = Flyer::new(&engine);
            let settings = evolution.settings;
            let mut latest = None;
            for _ in (0..generations).take_while(|&done| done == 0 || shared.go_on()) {
                latest = evolution.step(&mut flyer, &mut |_| true).await?;
                if let Some(brood) = &latest {
                    shared.lock().kept.add(best_of(settings, brood));
                }
            }
            if let Some(brood) = latest {
                let member = |place| Member::of_brood(settings.controller, &brood, place);
                let members = (0..settings.population).map(member).collect();
                let bill = Bill::Latest(evolution.history.len() - 1);
                let show = stage(&mut flyer, settings, bill, members).await?;
                shared.lock().result = Some((evolution, show));
            }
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
            kept.0
                .into_iter()
                .for_each(|members| self.kept.add(members));
            self.evolution = evolution;
            self.show = show;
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
            .map(|(_, job)| job.lock().kept.0.len())
    }

    pub fn stop(&self) {
        self.job.iter().for_each(|(_, job)| job.stop());
    }

    /// The history, without giving away how the generation in the air will end.
    pub fn seen(&self) -> &[Generation] {
        let in_the_air = self.show.time_s < self.show.end_s();
        &self.evolution.history[..self.evolution.history.len() - usize::from(in_the_air)]
    }

    pub fn has_shown_a_landing(&self) -> bool {
        self.seen().iter().any(|past| past.landed > 0) || self.show.ended().landed() > 0
    }

    pub fn winner(&self, generation: usize) -> Pilot {
        let genes = self.kept.0[generation][0].genes.clone();
        Pilot::new(self.evolution.settings.controller, genes)
    }

    pub fn replay(&self, flyer: &mut Flyer, generation: usize) -> Result<Show> {
        let members = self.kept.0[generation].clone();
        block_on(stage(
            flyer,
            self.evolution.settings,
            Bill::Replay(generation),
            members,
        ))
    }
}
