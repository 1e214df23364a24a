//! `sheet sweep` and `sheet merge`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::cli::session::*;
use crate::engine::Engine;
use crate::error::{Result, bad, within};
use crate::files::checkpoint::{self, Keeper};
use crate::files::shard::{Shard, Shards};
use crate::files::table::{self, fields};
use crate::numbers::{parse_count, parse_number, percent_with_interval};
use crate::sheet::rules::{RULES_VERSION, first_rules};
use crate::sheet::scene::{MOST_SECONDS, Scene};
use crate::sheet::snapshot::Snapshot;
use crate::sheet::sweep::{Axis, Job, Run, Wins};
use crate::sheet::{save, shipped};

const SHARD: &str = "sheet sweep shard";
const CHECKPOINT: &str = "sheet sweep checkpoint";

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

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    job: Job,
    shard: Option<Shard>,
    #[serde(default = "first_rules")]
    rules: u32,
    runs: Vec<Run>,
    /// The runs that come next, as far as they have got.
    #[serde(default)]
    under_way: Vec<Snapshot>,
}

impl State {
    fn new(job: Job, shard: Option<Shard>) -> Self {
        Self { job, shard, rules: RULES_VERSION, runs: Vec::new(), under_way: Vec::new() }
    }

    fn ours(&self) -> Range<u64> {
        self.shard.unwrap_or(Shard::WHOLE).range(self.job.total())
    }

    fn left(&self) -> Range<u64> {
        self.ours().start + self.runs.len() as u64..self.ours().end
    }

    fn steps_under_way(&self) -> u64 {
        self.under_way.iter().map(|snapshot| snapshot.step as u64).sum()
    }

    fn load(path: &Path) -> Result<Self> {
        let state: Self = checkpoint::load(path, CHECKPOINT)?;
        let check = || {
            let (scenes, ours) = (state.job.open()?, state.ours());
            within("its number of runs", (state.runs.len() + state.under_way.len()) as u64, 0..=ours.end - ours.start)?;
            state.job.check_runs(&scenes, ours.start, &state.runs)?;
            state.job.check_under_way(&scenes, state.left().start, &state.under_way)
        };
        check().map_err(checkpoint::damaged(path))?;
        Ok(state)
    }

    /// The state of a checkpoint at `path`, if its rows are of today's rules. If not, its job starts again, and the file is
    /// not written over.
    fn under_todays_rules(self, path: &Path, keeper: &Keeper) -> Result<Self> {
        if self.rules == RULES_VERSION {
            return Ok(self);
        }
        let kept = if keeper.replaces(path) { checkpoint::keep_beside(path)? } else { path.into() };
        log::warn!(
            "{} was made under version {} of the sheet's rules, and these are version {RULES_VERSION}, so its rows are run \
             again; the old ones are kept in {}",
            path.display(),
            self.rules,
            kept.display()
        );
        Ok(Self::new(self.job, self.shard))
    }

    /// Runs what is left, and says whether that was all of it.
    fn finish(&mut self, engine: &Engine, scenes: &[Scene], progress: &Progress, keeper: &mut Keeper) -> Result<bool> {
        while !self.left().is_empty() && progress.go_on(0) {
            let mut batch = self.job.batch(engine, scenes, self.left(), &self.under_way)?;
            let runs = loop {
                if let Some(runs) = batch.run(&mut |steps| progress.go_on(steps) && !keeper.is_due())? {
                    break runs;
                }
                // One batch may take hours, so a checkpoint holds its sheets as they are.
                if keeper.is_wanted() {
                    let began = std::time::Instant::now();
                    let snapshots = batch.simulation.snapshots()?;
                    keeper.count_as_saving(began.elapsed());
                    self.under_way.splice(..snapshots.len().min(self.under_way.len()), snapshots);
                }
                if !progress.go_on(0) {
                    return Ok(false);
                }
                keeper.save_if_due(self)?;
            };
            self.under_way.drain(..runs.len().min(self.under_way.len()));
            self.runs.extend(runs);
            keeper.save_if_due(self)?;
        }
        Ok(self.left().is_empty())
    }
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
            scene.seconds = within("seconds", self.seconds.unwrap_or(usual), 0.0..=MOST_SECONDS)?;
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
        let found = keeper.take_over(resumed, |path| {
            let found = State::load(path)?;
            if found.rules != RULES_VERSION {
                return Err(bad!(
                    "it was made under version {} of the sheet's rules, so its rows are run again",
                    found.rules
                ));
            }
            // A scene's name is only a label, and its text is compared as this build writes it.
            let job = |state: &State| -> Result<_> {
                let scenes: Vec<_> = state.job.open()?.iter().map(|scene| (scene.hash(), scene.seconds)).collect();
                let Job { seed, repeats, vary, .. } = &state.job;
                let job =
                    json!({ "scenes": scenes, "seed": seed, "repeats": repeats, "vary": vary, "shard": state.shard });
                Ok((job, (state.runs.len(), state.steps_under_way())))
            };
            checkpoint::check_useful([job(&found)?, job(&state)?]).map(|()| found)
        })?;
        if let Some(found) = found {
            state = State { job: Job { scenes: state.job.scenes, ..found.job }, ..found };
        }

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

/// Each scene's own settings are under `by_scene`. One in which the scenes differ is `null` beside it.
fn settings(job: &Job, scenes: &[Scene]) -> Value {
    let by_scene: Vec<Value> = job.scenes.iter().zip(scenes).map(|(name, scene)| scene.settings(name)).collect();
    let mut shared = fields(by_scene[0].clone());
    shared.shift_remove("scene");
    for (key, value) in &mut shared {
        if by_scene.iter().any(|other| other[key] != *value) {
            *value = Value::Null;
        }
    }
    let own = json!({ "scenes": job.scenes, "repeats": job.repeats, "vary": job.vary });
    joined([own, shared.into(), json!({ "by_scene": by_scene })])
}

/// The mean of each of a probe's numbers, over the runs that have it.
fn means(runs: &[Run], probe: usize) -> Map<String, Value> {
    let numbers = |run: &Run| fields(json!(run.probes[probe].1)).into_iter().filter(|(key, _)| key != "colour");
    let mut totals: Vec<(String, f64, f64)> = numbers(&runs[0]).map(|(key, _)| (key, 0.0, 0.0)).collect();
    for run in runs {
        for ((_, sum, count), (_, value)) in totals.iter_mut().zip(numbers(run)) {
            *sum += value.as_f64().unwrap_or(0.0);
            *count += f64::from(value.is_number());
        }
    }
    totals.into_iter().map(|(key, sum, count)| (key, json!((count > 0.0).then(|| sum / count)))).collect()
}

fn report(session: &Session, heading: Heading, state: &State, out: &Option<PathBuf>) -> Result<Ended> {
    let (State { job, shard, rules, runs, .. }, first) = (state, state.ours().start);
    let heading = heading.then(|| out.as_ref().map_or(Ok(()), |path| table::write(path, job.rows(first, runs))));
    let probes = runs.first().map_or(&[][..], |run| &run.probes);
    let mean = |runs: &[Run], of: fn(&Run) -> f64| runs.iter().map(of).sum::<f64>() / runs.len() as f64;
    let json = || {
        let point = |(place, runs): (Map<String, Value>, &[Run])| {
            let probe = |(n, (name, _)): (usize, &(String, _))| {
                (name.clone(), json!({ "busiest": Wins::of(name, runs), "mean": means(runs, n) }))
            };
            let counts = json!({
                "runs": runs.len(), "mean_delivered": mean(runs, |run| run.delivered as f64),
                "mean_burnt_mm2": mean(runs, |run| run.burnt_mm2),
                "probes": probes.iter().enumerate().map(probe).collect::<Map<_, _>>(),
            });
            joined([place.into(), counts])
        };
        (Document::from(json!({ "rules": rules, "runs": runs.len() })))
            .with_list("points", job.points(first, runs).map(point))
            .with(shard.map(|shard| shard.fields(SHARD, Some(*rules), job, runs)).unwrap_or_default())
    };
    let table = || {
        // Where ants choose, the question is how often they choose the first probe.
        let contest = probes.first().filter(|_| probes.len() > 1 && runs.iter().any(|run| run.busiest().is_some()));
        let mut header = row!["scene"];
        header.extend(job.vary.iter().map(|axis| axis.fact.clone()).chain(row!["runs", "crumbs home", "burnt mm²"]));
        header.extend(contest.map(|(name, _)| format!("{} is busiest", name.escape_debug())));
        let line = |(place, runs): (Map<String, Value>, &[Run])| {
            let text =
                |value: &Value| value.as_f64().map_or(value.as_str().unwrap_or_default().into(), |x| x.to_string());
            let means = [mean(runs, |run| run.delivered as f64), mean(runs, |run| run.burnt_mm2)];
            let mut cells: Vec<String> = place.values().map(text).chain(row![runs.len()]).collect();
            cells.extend(means.map(|mean| decimal(Some(mean), 1)));
            let wins = contest.map(|(name, _)| Wins::of(name, runs));
            cells.extend(wins.map(|wins| percent_with_interval(wins.share.unwrap_or(0.0), wins.wilson95)));
            cells
        };
        let hint =
            if out.is_none() { "\n\n--out FILE.csv writes every probe's readings, a row for each run." } else { "" };
        columns([header].into_iter().chain(job.points(first, runs).map(line))) + hint
    };
    session.report(heading, json, table)
}
