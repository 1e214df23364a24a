//! `sheet sweep` and `sheet merge`.

use std::path::PathBuf;

use serde_json::json;

use super::sweep_report::{SHARD, report, settings};
use super::sweep_state::{CHECKPOINT, State};
use crate::cli::session::*;
use crate::error::{Result, bad, within};
use crate::files::checkpoint::{self, Keeper};
use crate::files::merge::Shards;
use crate::files::shard::Shard;
use crate::numbers::{parse_count, parse_number};
use crate::sheet::save;
use crate::sheet::scene::shipped;
use crate::sheet::scene::{MAX_SECONDS, Scene};
use crate::sheet::sweep::{Axis, Job, Run};

#[derive(clap::Args)]
pub(in crate::cli) struct Sweep {
    /// Scenes' files, or shipped scenes' names; several must have the same probes
    #[arg(value_name = "SCENE", required_unless_present = "resume")]
    scenes: Vec<PathBuf>,
    /// A fact and its values, as scent.mean_life_s=10,45 or ant.rich_share=0:0.5:0.1; repeat it for a grid
    #[arg(long, value_name = "FACT=VALUES")]
    vary: Vec<Axis>,
    /// Runs at each point, with one seed after another [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    repeats: Option<u64>,
    /// How long each run is [default: as its scene says]
    #[arg(long, value_parser = parse_number)]
    seconds: Option<f64>,
    /// Write a row for every run
    #[arg(long, value_name = "FILE.csv", conflicts_with = "shard")]
    out: Option<PathBuf>,
    /// Run part K of N; save its --json for `sheet merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    resumable: Resumable,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Merge {
    /// What each `--shard K/N --json` printed, in any order
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
    /// Write a row for every run
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
}

impl Sweep {
    /// The job that the flags ask for; what they leave out is as in `saved`.
    fn job(&self, session: &Session, saved: Option<&Job>) -> Result<Job> {
        let open = |path: &PathBuf| match save::is_save(path) {
            true => Err(bad!("{} is a save, but a sweep needs a scene, which it runs with many seeds", path.display())),
            false => Ok((path.to_string_lossy().into_owned(), shipped::open(path)?)),
        };
        let mut scenes: Vec<(String, Scene)> = match saved {
            Some(job) if self.scenes.is_empty() => job.scenes.iter().cloned().zip(job.open()?).collect(),
            _ => self.scenes.iter().map(open).collect::<Result<_>>()?,
        };
        let seed = session.flags.seed.or(saved.map(|job| job.seed)).unwrap_or(scenes[0].1.seed);
        let earlier = saved.map(Job::open).transpose()?.unwrap_or_default();
        for (n, (_, scene)) in scenes.iter_mut().enumerate() {
            let usual = earlier.get(n).map_or(scene.seconds, |earlier| earlier.seconds);
            scene.seconds = within("seconds", self.seconds.unwrap_or(usual), 0.0..=MAX_SECONDS)?;
            if scene.seconds != usual && saved.is_some() {
                return Err(bad!(
                    "--seconds is {}, but the checkpoint has {usual}; leave the flag out, or start afresh",
                    scene.seconds
                ));
            }
        }
        let vary = saved.filter(|_| self.vary.is_empty()).map_or(&self.vary, |job| &job.vary).clone();
        Ok(Job::new(scenes, seed, self.repeats.or(saved.map(|job| job.repeats)).unwrap_or(1), vary))
    }

    fn state(&self, session: &Session) -> Result<State> {
        let Some(path) = &self.resumable.resume else {
            let job = self.job(session, None)?;
            job.check_varied_facts_hold(&job.open()?)?;
            return Ok(State::new(job, self.shard));
        };
        let state = State::load(path)?;
        let asked = self.job(session, Some(&state.job))?;
        let written_again = Job::new(asked.scenes.iter().cloned().zip(state.job.open()?).collect(), 0, 0, Vec::new());
        if asked.scene_texts != written_again.scene_texts || asked.scenes.len() != state.job.scenes.len() {
            return Err(bad!("the scenes are not the checkpoint's; leave them out, or start afresh"));
        }
        let flags =
            |job: &Job, shard| json!({ "seed": job.seed, "repeats": job.repeats, "vary": job.vary, "shard": shard });
        checkpoint::check_same(&flags(&state.job, state.shard), &flags(&asked, self.shard.or(state.shard)))?;
        if state.shard.is_some() && self.out.is_some() {
            return Err(bad!("--out shows a whole job, so give it to `sheet merge`, not to a shard"));
        }
        Ok(state)
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        let mut state = self.state(session)?;
        Paths::default().reading(&self.scenes).writing(&self.out).resuming(&self.resumable).check(session)?;
        let (mut keeper, resumed) =
            (Keeper::new(self.resumable.checkpoint, CHECKPOINT), self.resumable.resume.as_deref());
        if let Some(path) = resumed {
            state = state.under_todays_rules(path, &keeper)?;
        }
        let mut state = keeper.take_over(resumed, |path| state.further_on(path))?.unwrap_or(state);

        let (job, scenes) = (state.job.clone(), state.job.open()?);
        let engine = session.engine_for(&crate::sheet::CHECK, state.shard)?;
        let steps_left = job.steps(&scenes, state.left()) - state.steps_under_way();
        let progress = Progress::start(&engine, Some(steps_left), "sheet steps");
        let whole = state.finish(&engine, &scenes, &progress, &mut keeper);
        let heading = progress.finish(job.seed, &settings(&job, &scenes), whole).then(|| keeper.save(&state));
        report(session, heading, &state, &self.out)
    }
}

impl Merge {
    pub fn run(self, session: &Session) -> Result<Ended> {
        Paths::default().reading(&self.files).writing(&self.out).check(session)?;
        let shards = Shards::load(&self.files, &[SHARD])?;
        let job = shards.job(|job: &Job| job.open().map(drop))?;
        let (scenes, mut runs) = (job.open()?, Vec::new());
        shards.each(job.total(), |stretch, more: Vec<Run>| {
            let count = stretch.end - stretch.start;
            within("its number of runs", more.len() as u64, count..=count)?;
            job.check_runs(&scenes, stretch.start, &more)?;
            runs.extend(more);
            Ok(())
        })?;
        let heading = Heading::of_shards(&shards, job.seed, &settings(&job, &scenes));
        report(session, heading, &State { rules: shards.rules(), runs, ..State::new(job, None) }, &self.out)
    }
}
