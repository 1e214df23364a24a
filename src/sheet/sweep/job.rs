//! A sweep as a job.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::batch::Batch;
use super::{Run, SheetSweep};
use crate::engine::Engine;
use crate::error::{Result, bad, within};
use crate::job::shard::Shard;
use crate::job::{Job, JobState, Watch, checkpoint};
use crate::sheet::layout::step_at;
use crate::sheet::rules::{RULES_VERSION, first_rules};
use crate::sheet::save::Snapshot;
use crate::sheet::scene::Scene;

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    job: Cow<'a, SheetSweep>,
    shard: Option<Shard>,
    #[serde(default = "first_rules")]
    rules: u32,
    runs: Cow<'a, [Run]>,
    #[serde(default)]
    under_way: Cow<'a, [Snapshot]>,
}

pub(crate) struct SheetWorker {
    engine: Engine,
    scenes: Vec<Scene>,
    /// The runs that come next, once they have begun.
    batch: Option<Batch>,
}

/// A unit is a run.
impl Job for SheetSweep {
    type Totals = Vec<Run>;
    /// One batch may take hours, so a checkpoint holds its sheets as they are.
    type UnderWay = Vec<Snapshot>;
    type Worker = SheetWorker;

    const WORK: &str = "sheet steps";
    const RULES: Option<u32> = Some(RULES_VERSION);

    fn check(&self) -> Result<()> {
        self.open().map(drop)
    }

    fn units(&self) -> u64 {
        self.total()
    }

    fn no_totals(&self, _: u64) -> Result<Vec<Run>> {
        Ok(Vec::new())
    }

    fn units_in(&self, runs: &Vec<Run>) -> u64 {
        runs.len() as u64
    }

    fn add(&self, runs: &mut Vec<Run>, numbers: Range<u64>, more: Vec<Run>) -> Result<()> {
        self.check_runs(&self.open()?, numbers.start, &more)?;
        runs.extend(more);
        Ok(())
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        let scenes = state.job.open()?;
        let steps = state
            .left()
            .map(|run| step_at(scenes[state.job.scene_number(run)].seconds) as u64);
        Ok(steps.sum::<u64>() - Self::work_in(&state.under_way))
    }

    async fn start(state: &JobState<Self>, engine: &Engine) -> Result<SheetWorker> {
        Ok(SheetWorker {
            engine: engine.clone(),
            scenes: state.job.open()?,
            batch: None,
        })
    }

    async fn advance(
        state: &mut JobState<Self>,
        worker: &mut SheetWorker,
        watch: &mut Watch<'_>,
    ) -> Result<()> {
        let mut batch = match worker.batch.take() {
            Some(batch) => batch,
            None => {
                state
                    .job
                    .batch(
                        &worker.engine,
                        &worker.scenes,
                        state.left(),
                        &state.under_way,
                    )
                    .await?
            }
        };
        match batch
            .run(&mut |steps| watch.go_on(steps) && !watch.is_checkpoint_due())
            .await?
        {
            Some(runs) => {
                state
                    .under_way
                    .drain(..runs.len().min(state.under_way.len()));
                state.totals.extend(runs);
            }
            None => worker.batch = Some(batch),
        }
        Ok(())
    }

    async fn capture(state: &mut JobState<Self>, worker: &mut SheetWorker) -> Result<()> {
        if let Some(batch) = &mut worker.batch {
            let snapshots = batch.simulation.snapshots().await?;
            // A checkpoint from a larger device may hold more than this batch has taken up.
            state
                .under_way
                .splice(..snapshots.len().min(state.under_way.len()), snapshots);
        }
        Ok(())
    }

    fn work_in(under_way: &Vec<Snapshot>) -> u64 {
        under_way.iter().map(|snapshot| snapshot.step as u64).sum()
    }

    /// A scene's name is only a label.
    fn identity(&self) -> Result<Value> {
        let scenes = self.open()?;
        let hashes: Vec<_> = scenes.iter().map(Scene::hash).collect();
        let seconds: Vec<_> = scenes.iter().map(|scene| scene.seconds).collect();
        Ok(json!({
            "scene hash": hashes,
            "seconds": seconds,
            "seed": self.seed,
            "repeats": self.repeats,
            "vary": self.vary,
            "design": self.design,
        }))
    }

    fn relabelled(self, asked: &Self) -> Self {
        Self {
            scenes: asked.scenes.clone(),
            ..self
        }
    }

    fn stored(state: &JobState<Self>) -> impl Serialize {
        Stored {
            job: Cow::Borrowed(&state.job),
            shard: state.shard,
            rules: state.rules.unwrap_or(RULES_VERSION),
            runs: state.totals[..].into(),
            under_way: state.under_way[..].into(),
        }
    }

    fn restored(text: &str) -> Result<JobState<Self>> {
        let Stored {
            job,
            shard,
            rules,
            runs,
            under_way,
        } = checkpoint::parse(text)?;
        let state = JobState::<Self> {
            job: job.into_owned(),
            shard,
            rules: Some(rules),
            totals: runs.into(),
            under_way: under_way.into(),
        };
        let scenes = state.job.open()?;
        let begun = state.totals.len() + state.under_way.len();
        within("its number of runs", begun, 0..=state.share().count())?;
        state
            .job
            .check_under_way(&scenes, state.left().start, &state.under_way)?;
        Ok(state)
    }
}

impl SheetSweep {
    /// Refuses runs from a file that the job cannot have made. The first has the number `first`.
    fn check_runs(&self, scenes: &[Scene], first: u64, runs: &[Run]) -> Result<()> {
        for (number, run) in (first..).zip(runs) {
            let scene = &scenes[self.scene_number(number)];
            if !run
                .probes
                .iter()
                .map(|(name, _)| name)
                .eq(scene.probes.iter().map(|probe| &probe.name))
            {
                return Err(bad!("its probes are not its scene's"));
            }
            let paper_mm2 =
                f64::from(scene.cells().iter().product::<i32>()) * scene.cell_mm * scene.cell_mm;
            let most_crumbs = if run.delivered == 0 {
                0
            } else {
                self.scene_of(scenes, number)?.population().ants as i64
            };
            let is_possible = run.state_hash.len() == 16
                && (0..=most_crumbs * i64::from(step_at(scene.seconds))).contains(&run.delivered)
                && (0.0..=paper_mm2 * (1.0 + 1e-9)).contains(&run.burnt_mm2)
                && run.probes.iter().all(|(_, reading)| reading.is_possible());
            if !is_possible {
                return Err(bad!(
                    "its run {} has figures that no sheet can give",
                    number + 1
                ));
            }
        }
        Ok(())
    }

    /// Refuses snapshots from a file unless they are of the runs from `first` on.
    fn check_under_way(&self, scenes: &[Scene], first: u64, snapshots: &[Snapshot]) -> Result<()> {
        for (number, Snapshot { scene, step, .. }) in (first..).zip(snapshots) {
            if scene.to_toml() != self.scene_of(scenes, number)?.to_toml()
                || !(0..=step_at(scene.seconds)).contains(step)
            {
                return Err(bad!("its run {} is not of its job", number + 1));
            }
        }
        Ok(())
    }
}
