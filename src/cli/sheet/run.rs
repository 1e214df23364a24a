//! `sheet run`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::cli::jobs::Resumable;
use crate::cli::jobs::check_same;
use crate::cli::paths::Paths;
use crate::cli::session::*;
use crate::error::{Error, Result, bad, within};
use crate::files::table::fields;
use crate::job::checkpoint::check_same_job_and_as_far;
use crate::numbers::{grouped, parse_number, rounded};
use crate::sheet::animals::Animal;
use crate::sheet::draw::picture::View;
use crate::sheet::event::Event;
use crate::sheet::layout::{seconds_at, step_at};
use crate::sheet::measure::Reading;
use crate::sheet::measure::census::Census;
use crate::sheet::measure::series::{Row, Series};
use crate::sheet::rules::RULES_VERSION;
use crate::sheet::save::{Save, Start, is_save};
use crate::sheet::scene::{MAX_SECONDS, Scene};
use crate::sheet::simulation::Simulation;

#[derive(clap::Args)]
pub(in crate::cli) struct Run {
    /// A scene's file, a shipped scene's name, or a save
    #[arg(required_unless_present = "resume")]
    scene: Option<PathBuf>,
    /// How long to run in all, resumed or not [default: as the scene says]
    #[arg(long, value_parser = parse_number)]
    seconds: Option<f64>,
    /// Draw the sheet as it ends
    #[arg(long, value_name = "FILE.png")]
    png: Option<PathBuf>,
    /// What the picture shows
    #[arg(long, default_value = "paper", ignore_case = true, requires = "png")]
    view: View,
    /// Write the probes' readings over time
    #[arg(long, value_name = "FILE.csv")]
    series: Option<PathBuf>,
    /// The time between the series' rows [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = parse_number, requires = "series")]
    every: Option<f64>,
    /// Save the sheet as it ends, to go on with here or in the window
    #[arg(long, value_name = "FILE.sheet")]
    save: Option<PathBuf>,
    #[command(flatten)]
    resumable: Resumable,
}

impl Run {
    /// The scene or the save, with the flags applied.
    fn start(&self, session: &Session, name: &Path) -> Result<Start> {
        let mut start = match &self.resumable.resume {
            Some(path) => Start::Save(Box::new(Save::load(path)?)),
            None => Start::open(name)?,
        };
        let mut least_s = 0.0;
        if let Start::Save(save) = &start {
            let scene = &save.sheet.scene;
            let every = save.series.as_ref().map(|series| series.every_s);
            let flags = |seed, every| json!({ "seed": seed, "every": every });
            let asked = flags(
                session.flags.seed.unwrap_or(scene.seed),
                every.map(|saved| self.every.unwrap_or(saved)),
            );
            check_same(&flags(scene.seed, every), &asked)?;
            if let Some(named) = self
                .scene
                .as_ref()
                .filter(|_| self.resumable.resume.is_some())
                && Start::open(named)?.scene().hash() != scene.hash()
            {
                return Err(bad!(
                    "{} is not the checkpoint's scene; leave it out, or start afresh",
                    named.display()
                ));
            }
            least_s = seconds_at(save.sheet.step);
        }
        let scene = start.scene();
        scene.seed = session.flags.seed.unwrap_or(scene.seed);
        scene.seconds = within(
            "seconds",
            self.seconds.unwrap_or(scene.seconds.max(least_s)),
            0.0..=MAX_SECONDS,
        )?;
        if step_at(scene.seconds) < step_at(least_s) {
            return Err(bad!(
                "seconds is {}, but it is the total, and the save is already at {}",
                scene.seconds,
                rounded(least_s, 6)
            ));
        }
        let every = within("every", self.every.unwrap_or(1.0), 0.016..=MAX_SECONDS)?;
        if self.series.is_some() && scene.seconds / every * scene.probes.len().max(1) as f64 > 1e6 {
            return Err(bad!(
                "every is {every}, but a series holds at most 1,000,000 readings"
            ));
        }
        Ok(start)
    }

    /// The save at `path`, if going on from it gives what going on from `start` would.
    fn further_on(&self, path: &Path, start: &mut Start) -> Result<Start> {
        let mut found = Save::load(path)?;
        let (step, every_s) = match start {
            Start::Save(save) => (
                save.sheet.step,
                save.series.as_ref().map(|series| series.every_s),
            ),
            Start::Scene(_) => (0, None),
        };
        let found_every_s = found.series.as_ref().map(|series| series.every_s);
        let every_s = every_s
            .or(self.series.as_ref().map(|_| self.every.unwrap_or(1.0)))
            .or(found_every_s);
        let ours = start.scene();
        let theirs = &mut found.sheet.scene;
        let job = |scene: &Scene| json!({ "scene hash": scene.hash(), "seed": scene.seed });
        check_same_job_and_as_far([(job(theirs), found.sheet.step), (job(ours), step)])?;
        if found.rules != RULES_VERSION {
            return Err(bad!(
                "it was made under version {} of the sheet's rules; --resume goes on from it",
                found.rules
            ));
        }
        if found_every_s != every_s {
            return Err(bad!(
                "it does not hold the rows that --series and --every ask for"
            ));
        }
        if found.sheet.step > step_at(ours.seconds) {
            return Err(bad!(
                "it is already at {} s",
                rounded(seconds_at(found.sheet.step), 6)
            ));
        }
        theirs.seconds = ours.seconds;
        Ok(Start::Save(Box::new(found)))
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        let name = self
            .scene
            .clone()
            .or(self.resumable.resume.clone())
            .unwrap_or_default();
        let mut start = self.start(session, &name)?;
        let resumed = self
            .resumable
            .resume
            .as_ref()
            .or(self.scene.as_ref().filter(|name| is_save(name)));
        let is_resumed = |name: &PathBuf| {
            resumed.is_some_and(|save| save.canonicalize().ok() == name.canonicalize().ok())
        };
        let only_read = self.scene.iter().filter(|name| !is_resumed(name));
        let paths = Paths::default()
            .reading(only_read)
            .going_on_from(resumed)
            .resuming(&self.resumable);
        paths
            .drawing(&self.png)
            .writing(&self.series)
            .saving(&self.save)
            .check(session)?;
        let mut checkpointer = self.resumable.checkpointer("sheet save");
        let found = checkpointer.take_over(resumed.map(PathBuf::as_path), |path| {
            self.further_on(path, &mut start)
        })?;
        let mut start = found.unwrap_or(start);
        let scene = start.scene();
        let settings = scene.settings(&name.to_string_lossy());
        let seed = scene.seed;
        let end = step_at(scene.seconds);
        let engine = session.engine_for(&crate::sheet::CHECK, None)?;
        let (mut simulation, series) = start
            .begin(&engine)
            .map_err(|error| error.at(name.display()))?;
        drop(start);
        let mut series = series.or(self
            .series
            .as_ref()
            .map(|_| Series::new(self.every.unwrap_or(1.0))));

        let progress = session.progress(&engine, Some((end - simulation.now()) as u64), "steps");
        let mut work = || loop {
            let go_on = &mut |steps| progress.go_on(steps) && !checkpointer.is_due();
            let whole = match &mut series {
                Some(series) => series.run_to(&mut simulation, end, go_on),
                None => simulation.run_to(end, go_on),
            };
            if whole? || !progress.go_on(0) {
                break Ok(simulation.now() >= end);
            }
            let saved = checkpointer
                .save_by(|path| Save::of(&mut simulation, series.as_ref())?.write(path));
            checkpointer.forgive(saved)?;
        };
        let whole = match work() {
            Ok(whole) => whole,
            // The sheet is on the device, but the readings so far are here.
            Err(error) => {
                if let (Some(path), Some(series)) = (&self.series, &series)
                    && let Some(Err(why)) = series.rows.last().map(|last| series.write(path, last))
                {
                    complain(&why);
                }
                return Err(match (error, checkpointer.occupied()) {
                    (Error::Device(why), Some(path)) => {
                        Error::Device(format!("{why}\nTo go on, add --resume {}", path.display()))
                    }
                    (error, _) => error,
                });
            }
        };
        let heading = progress.finish(seed, &settings, Ok(whole));
        let last = Row::of(&simulation)?;
        let save = |simulation: &mut Simulation, path: &_| {
            Save::of(simulation, series.as_ref())?.write(path)
        };
        let heading = (heading.then(|| checkpointer.save_by(|path| save(&mut simulation, path))))
            .then(|| {
                self.save
                    .as_ref()
                    .map_or(Ok(()), |path| save(&mut simulation, path))
            })
            .then(|| {
                self.series
                    .as_ref()
                    .zip(series.as_ref())
                    .map_or(Ok(()), |(path, series)| series.write(path, &last))
            })
            .then(|| {
                self.png
                    .as_ref()
                    .map_or(Ok(()), |path| simulation.image(self.view)?.save(path))
            });

        let census = simulation.census()?;
        let events = simulation.events()?;
        let t_s = seconds_at(last.step);
        let animals: Vec<Value> = simulation
            .wildlife()
            .animals
            .iter()
            .map(Animal::report)
            .collect();
        let json = || {
            let named: Map<String, Value> = last
                .probes
                .iter()
                .map(|(name, reading)| (name.clone(), json!(reading)))
                .collect();
            let state = json!({
                "rules": RULES_VERSION,
                "t_s": t_s,
                "probes": named,
                "animals": animals,
                "events": events,
            });
            joined([state, json!(census)])
        };
        session.report(heading, json, || {
            table(t_s, &last.probes, &animals, &events, &census)
        })
    }
}

fn table(
    t_s: f64,
    probes: &[(String, Reading)],
    animals: &[Value],
    events: &[Event],
    census: &Census,
) -> String {
    let readings: Vec<Value> = probes.iter().map(|(_, reading)| json!(reading)).collect();
    let cell = |value: &Value| {
        value
            .as_f64()
            .map_or(value.to_string().replace("null", "-"), |number| {
                rounded(number, 4).to_string()
            })
    };
    let worth_showing = |key: &String| {
        readings
            .iter()
            .any(|reading| !reading[key].is_null() && reading[key].as_f64() != Some(0.0))
    };
    let keys = fields(json!(Reading::default()))
        .into_iter()
        .map(|(key, _)| key)
        .filter(worth_showing);
    let lines = keys.map(|key| {
        [key.clone()]
            .into_iter()
            .chain(readings.iter().map(|reading| cell(&reading[&key])))
            .collect()
    });
    let header = [format!("after {} s", rounded(t_s, 6))].into_iter().chain(
        probes
            .iter()
            .map(|(name, _)| name.escape_debug().to_string()),
    );
    let mut text = columns([header.collect()].into_iter().chain(lines)) + "\n";
    for (n, first) in events.iter().enumerate().filter(|(n, event)| {
        events[..*n]
            .iter()
            .all(|earlier| earlier.kind != event.kind)
    }) {
        let count = events[n..]
            .iter()
            .filter(|event| event.kind == first.kind)
            .count();
        text += &format!(
            "\n{}: first at {:.2} s, {count} in all",
            first.kind, first.t_s
        );
    }
    if census.ants.count > 0 {
        text += &format!(
            "\nants: {}, of which {} on a trail",
            grouped(census.ants.count as u64),
            grouped(census.ants.on_trail as u64)
        );
    }
    if census.ants.delivered > 0 {
        text += &format!(
            "; {} crumbs delivered",
            grouped(census.ants.delivered as u64)
        );
    }
    for animal in animals.iter().take(20) {
        let [species, doing] =
            ["species", "doing"].map(|key| animal[key].as_str().unwrap_or_default());
        let [x, y, eaten] =
            [&animal["at_mm"][0], &animal["at_mm"][1], &animal["eaten_g"]].map(cell);
        text += &format!("\n{species}: {doing} at ({x}, {y}), has eaten {eaten} g");
    }
    if census.burnt_mm2 > 0.0 {
        text += &format!("\npaper burnt: {:.1} mm²", census.burnt_mm2);
    }
    let mass = census.ledger.mass.residual;
    let energy = census.ledger.energy.residual;
    text + &format!(
        "\nledger residuals: mass {mass}, energy {energy}\nstate hash: {}",
        census.state_hash
    )
}
