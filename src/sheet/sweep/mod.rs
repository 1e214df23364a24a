//! Many runs of some scenes, over a grid of facts and a stretch of seeds, stepped side by side.
//!
//! Runs are numbered scene by scene, then point by point. Every point has the same seeds, from the job's on.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::engine::Engine;
use crate::error::{Error, Result, bad, within};
use crate::numbers::{MAX_POINTS, parse_values, rounded};
use crate::sheet::layout::{seconds_at, step_at};
use crate::sheet::measure::Reading;
use crate::sheet::measure::columns;
use crate::sheet::save::Snapshot;
use crate::sheet::scene::{MAX_ANTS, Scene};
use crate::sheet::simulation::{SheetBatch, grid_for};
use crate::stats::{share, wilson95};

/// One fact and the values that it takes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub fact: String,
    pub values: Vec<f64>,
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = || bad!("\"{text}\" needs a fact and values, as in scent.mean_life_s=10,45");
        let (name, values) = text.split_once('=').ok_or_else(wrong)?;
        let (catalogue, values) = (crate::sheet::data::materials::Catalogue::shipped(), parse_values(values)?);
        let fact = catalogue.facts.check(name, values[0])?;
        values.iter().try_for_each(|&value| catalogue.facts.check(fact, value).map(drop))?;
        Ok(Self { fact: fact.into(), values })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    pub scenes: Vec<String>,
    /// The scenes themselves, so that a checkpoint or a shard needs no other file.
    pub scene_texts: Vec<String>,
    pub seed: u64,
    pub repeats: u64,
    /// The last changes fastest.
    pub vary: Vec<Axis>,
}

/// How one run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub state_hash: String,
    pub delivered: i64,
    pub burnt_mm2: f64,
    pub probes: Vec<(String, Reading)>,
}

impl Run {
    /// The one probe that had the most visits from ants.
    pub fn busiest(&self) -> Option<&str> {
        let most = self.probes.iter().map(|(_, reading)| reading.ant_visits).max().filter(|&most| most > 0)?;
        let mut leaders = self.probes.iter().filter(|(_, reading)| reading.ant_visits == most);
        leaders.next().filter(|_| leaders.next().is_none()).map(|(name, _)| name.as_str())
    }
}

/// How often one probe was the busiest.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Wins {
    pub runs: u64,
    pub share: Option<f64>,
    pub wilson95: [f64; 2],
}

impl Wins {
    pub fn of(probe: &str, runs: &[Run]) -> Self {
        let (won, all) = (runs.iter().filter(|run| run.busiest() == Some(probe)).count() as u64, runs.len() as u64);
        Self { runs: won, share: share(won, all), wilson95: wilson95(won, all) }
    }
}

impl Job {
    pub fn new(scenes: Vec<(String, Scene)>, seed: u64, repeats: u64, vary: Vec<Axis>) -> Self {
        let (scenes, scene_texts) = scenes.into_iter().map(|(name, scene)| (name, scene.to_toml())).unzip();
        Self { scenes, scene_texts, seed, repeats, vary }
    }

    fn points_per_scene(&self) -> u64 {
        self.vary.iter().fold(1, |points: u64, axis| points.saturating_mul(axis.values.len() as u64))
    }

    pub fn total(&self) -> u64 {
        self.points_per_scene().saturating_mul(self.repeats).saturating_mul(self.scenes.len() as u64)
    }

    /// Checks the job, and gives its scenes.
    pub fn open(&self) -> Result<Vec<Scene>> {
        within("repeats", self.repeats, 1..=MAX_POINTS as u64)?;
        within("the number of runs (scenes × points × repeats)", self.total(), 1..=MAX_POINTS as u64)?;
        let scenes: Vec<Scene> = self.scene_texts.iter().map(|text| Scene::parse(text)).collect::<Result<_>>()?;
        within("the number of scenes", scenes.len(), self.scenes.len()..=self.scenes.len())?;
        let facts = &scenes[0].facts;
        for Axis { fact, values } in &self.vary {
            values.iter().try_for_each(|&value| facts.check(fact, value).map(drop))?;
        }
        for (n, axis) in self.vary.iter().enumerate() {
            if self.vary[..n].iter().any(|earlier| earlier.fact == axis.fact) {
                return Err(bad!("{} is varied twice", axis.fact));
            }
        }
        let names = |scene: &Scene| scene.probes.iter().map(|probe| probe.name.clone()).collect::<Vec<_>>();
        match scenes.iter().position(|scene| names(scene) != names(&scenes[0])) {
            Some(n) => Err(bad!(
                "{} and {} have different probes, so their runs do not fit one table",
                self.scenes[0],
                self.scenes[n]
            )),
            None => Ok(scenes),
        }
    }

    /// The scene's number, and the facts, of the point that a run belongs to.
    fn point(&self, run: u64) -> (usize, Vec<(&str, f64)>) {
        let (mut number, mut facts) = ((run / self.repeats) as usize, Vec::new());
        for axis in self.vary.iter().rev() {
            facts.insert(0, (axis.fact.as_str(), axis.values[number % axis.values.len()]));
            number /= axis.values.len();
        }
        (number, facts)
    }

    fn seed_of(&self, run: u64) -> u64 {
        self.seed.wrapping_add(run % self.repeats)
    }

    fn scene_of(&self, scenes: &[Scene], run: u64) -> Result<Scene> {
        let (number, facts) = self.point(run);
        let mut scene = Scene { seed: self.seed_of(run), ..scenes[number].clone() };
        facts.into_iter().try_for_each(|(name, value)| scene.set(name, value)).map(|()| scene)
    }

    /// Refuses to vary a fact that a scene's own change would set again, which would make all the points alike from
    /// then.
    pub fn check_varied_facts_hold(&self, scenes: &[Scene]) -> Result<()> {
        for (name, scene) in self.scenes.iter().zip(scenes) {
            for change in scene.changes.iter().filter(|change| change.step < step_at(scene.seconds)) {
                if let Some((fact, _)) =
                    change.facts.iter().find(|(fact, _)| self.vary.iter().any(|axis| axis.fact == *fact))
                {
                    let at_s = rounded(seconds_at(change.step), 6);
                    return Err(bad!(
                        "{fact} is both varied and set by a [[change]] at {at_s} s in {name}; leave one out"
                    ));
                }
            }
        }
        Ok(())
    }

    /// Refuses runs from a file that the job cannot have made. The first has the number `first`.
    pub fn check_runs(&self, scenes: &[Scene], first: u64, runs: &[Run]) -> Result<()> {
        for (number, run) in (first..).zip(runs) {
            let scene = &scenes[self.point(number).0];
            if !run.probes.iter().map(|(name, _)| name).eq(scene.probes.iter().map(|probe| &probe.name)) {
                return Err(bad!("its probes are not its scene's"));
            }
            let paper_mm2 = f64::from(scene.cells().iter().product::<i32>()) * scene.cell_mm * scene.cell_mm;
            let most_crumbs = if run.delivered == 0 { 0 } else { scene.population().ants as i64 };
            let is_possible = run.state_hash.len() == 16
                && (0..=most_crumbs * i64::from(step_at(scene.seconds))).contains(&run.delivered)
                && (0.0..=paper_mm2 * (1.0 + 1e-9)).contains(&run.burnt_mm2)
                && run.probes.iter().all(|(_, reading)| reading.is_possible());
            if !is_possible {
                return Err(bad!("its run {} has figures that no sheet can give", number + 1));
            }
        }
        Ok(())
    }

    /// Refuses snapshots from a file unless they are of the runs from `first` on.
    pub fn check_under_way(&self, scenes: &[Scene], first: u64, snapshots: &[Snapshot]) -> Result<()> {
        for (number, Snapshot { scene, step, .. }) in (first..).zip(snapshots) {
            if scene.to_toml() != self.scene_of(scenes, number)?.to_toml()
                || !(0..=step_at(scene.seconds)).contains(step)
            {
                return Err(bad!("its run {} is not of its job", number + 1));
            }
        }
        Ok(())
    }

    /// The first of `runs`, as many as suit the device, ready to step together. Those that are `under_way`, which come
    /// first, go on from there.
    pub async fn batch(
        &self,
        engine: &Engine,
        scenes: &[Scene],
        runs: Range<u64>,
        under_way: &[Snapshot],
    ) -> Result<Batch> {
        let mut together = vec![self.scene_of(scenes, runs.start)?];
        let mut most = side_by_side(engine, &together[0])?;
        if let Some(first) = under_way.first() {
            most = most.min(under_way.iter().take_while(|other| other.step == first.step).count());
        }
        for run in runs.clone().take(most).skip(1).take_while(|&run| self.point(run).0 == self.point(runs.start).0) {
            let scene = self.scene_of(scenes, run)?;
            if scene.units().air_side() != together[0].units().air_side() {
                break;
            }
            together.push(scene);
        }
        let end = step_at(together[0].seconds);
        let simulation = match under_way {
            [] => SheetBatch::new(engine, together).await?,
            _ => SheetBatch::restore(engine, &under_way[..together.len()]).await?,
        };
        Ok(Batch { simulation, end })
    }

    /// The results of the first batch of `runs`, or none if `go_on` stops it.
    pub fn run_some(
        &self,
        engine: &Engine,
        scenes: &[Scene],
        runs: Range<u64>,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Vec<Run>> {
        crate::gpu::block_on(async {
            Ok(self.batch(engine, scenes, runs, &[]).await?.run(go_on).await?.unwrap_or_default())
        })
    }

    /// The steps of all these runs.
    pub fn steps(&self, scenes: &[Scene], runs: Range<u64>) -> u64 {
        runs.map(|run| step_at(scenes[self.point(run).0].seconds) as u64).sum()
    }

    fn point_fields(&self, run: u64) -> Map<String, Value> {
        let (number, facts) = self.point(run);
        let facts = facts.into_iter().map(|(name, value)| (name.to_owned(), value.into()));
        [("scene".into(), self.scenes[number].as_str().into())].into_iter().chain(facts).collect()
    }

    /// A row for each of `runs`, the first of which has the number `first`.
    pub fn rows<'a>(&'a self, first: u64, runs: &'a [Run]) -> impl Iterator<Item = Value> + 'a {
        let own = ["seed", "state_hash", "delivered", "burnt_mm2", "busiest"];
        let names = ["scene"].into_iter().chain(self.vary.iter().map(|axis| axis.fact.as_str())).chain(own);
        let probes = runs.iter().take(1).flat_map(|run| &run.probes).map(|(name, _)| name);
        let names = columns::names(names.map(String::from).collect(), probes);
        (first..).zip(runs).map(move |(number, run)| {
            let Run { state_hash, delivered, burnt_mm2, probes } = run;
            let own = [
                json!(self.seed_of(number)),
                json!(state_hash),
                json!(delivered),
                json!(burnt_mm2),
                json!(run.busiest()),
            ];
            let readings = probes.iter().flat_map(|(_, reading)| columns::cells(Some(reading)));
            let cells = self.point_fields(number).into_values().chain(own).chain(readings);
            Value::Object(names.iter().cloned().zip(cells).collect())
        })
    }

    /// For each point that has any of `runs`: its scene and facts, and those runs.
    pub fn points<'a>(&'a self, first: u64, runs: &'a [Run]) -> impl Iterator<Item = (Map<String, Value>, &'a [Run])> {
        let (mut number, mut rest) = (first, runs);
        std::iter::from_fn(move || {
            let (ours, later) = rest.split_at(rest.len().min((self.repeats - number % self.repeats) as usize));
            let point = (!ours.is_empty()).then(|| (self.point_fields(number), ours));
            (number, rest) = (number + ours.len() as u64, later);
            point
        })
    }
}

/// Runs that step side by side.
pub(crate) struct Batch {
    pub simulation: SheetBatch,
    end: i32,
}

impl Batch {
    /// Steps to the end, and gives the results. `go_on` hears the sheets' steps as they are done; if it stops them,
    /// there are no results yet.
    pub async fn run(&mut self, go_on: &mut dyn FnMut(u64) -> bool) -> Result<Option<Vec<Run>>> {
        let count = self.simulation.each_sheet().len() as u64;
        if !self.simulation.run_to(self.end, &mut |steps| go_on(steps * count)).await? {
            return Ok(None);
        }
        let mut runs = Vec::new();
        for sheet in self.simulation.each_sheet() {
            let census = sheet.census().await?;
            let mut probes = sheet.fetch_probes()?.arrived().await?;
            probes.iter_mut().for_each(|(_, reading)| reading.grams = Vec::new());
            probes.shrink_to_fit();
            let (delivered, burnt_mm2) = (census.ants.delivered, census.burnt_mm2);
            runs.push(Run { state_hash: census.state_hash, delivered, burnt_mm2, probes });
        }
        Ok(Some(runs))
    }
}

/// How many sheets like this to step together. A GPU wants all that it can hold. The twin wants a few for each thread,
/// which stay in its caches.
fn side_by_side(engine: &Engine, scene: &Scene) -> Result<usize> {
    let bytes = grid_for(std::slice::from_ref(scene))?.bytes();
    let fitting = match &engine.gpu {
        Some(gpu) if gpu.is_hardware() => gpu.max_buffer_bytes.min(1 << 30) as usize / bytes,
        _ => ((128 << 20) / bytes).min(4 * rayon::current_num_threads()),
    };
    Ok(fitting.min((MAX_ANTS / 4 / scene.population().ants.max(1)) as usize).max(1))
}
