//! `fieldtrial sheet …`.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::session::*;
use crate::error::{Result, bad, within};
use crate::files::table::fields;
use crate::numbers::{grouped, parse_number, rounded};
use crate::sheet::animals::Animal;
use crate::sheet::picture::View;
use crate::sheet::readout::{Census, Reading};
use crate::sheet::scene::{MOST_SECONDS, Scene, seconds_at, step_at};
use crate::sheet::shipped::{self, SCENES};
use crate::sheet::simulation::{Event, Simulation};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run a scene, and read its probes
    Run(Run),
    /// List the shipped scenes
    Scenes,
    /// List the constants that a scene can override
    Facts,
}

#[derive(clap::Args)]
pub(super) struct Run {
    /// A scene's file, or a shipped scene's name
    scene: PathBuf,
    /// How long to run [default: as the scene says]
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
    /// The time between the series' rows
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = parse_number, requires = "series")]
    every: f64,
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let (key, listed): (_, Vec<Value>) = match self {
            Self::Run(run) => return run.run(session),
            Self::Scenes => {
                let entry =
                    |(name, text): &(&str, &str)| Ok(json!({ "name": name, "about": Scene::parse(text)?.about }));
                ("scenes", SCENES.iter().map(entry).collect::<Result<_>>()?)
            }
            Self::Facts => {
                let pantry = crate::sheet::materials::Pantry::shipped();
                let entries = pantry.facts.all.iter().map(|(name, fact)| {
                    let [play, life] = fact.values;
                    json!({ "name": name, "play": play, "life": life, "unit": fact.unit, "standing": fact.standing, "source": fact.source })
                });
                ("facts", entries.collect())
            }
        };
        let width = listed.iter().map(|entry| entry["name"].to_string().len()).max().unwrap_or(0);
        let line = |entry: &Value| {
            let text = |key: &str| {
                entry[key].as_str().map_or(entry[key].as_f64().unwrap_or_default().to_string(), String::from)
            };
            let life =
                if entry["play"] == entry["life"] { String::new() } else { format!(" (life: {})", text("life")) };
            let rest = if key == "scenes" {
                text("about")
            } else {
                format!("{}{life} {}, {}", text("play"), text("unit"), text("standing"))
            };
            format!("{:width$}{rest}", text("name"))
        };
        session
            .print(|| json!({ key: listed }), || listed.iter().map(line).collect::<Vec<_>>().join("\n"))
            .map(|()| Ended::Whole)
    }
}

impl Run {
    fn run(self, session: &Session) -> Result<Ended> {
        let mut scene = shipped::open(&self.scene)?;
        scene.seed = session.flags.seed.unwrap_or(scene.seed);
        scene.seconds = within("seconds", self.seconds.unwrap_or(scene.seconds), 0.0..=MOST_SECONDS)?;
        let rows_allowed = 1e6 / scene.probes.len().max(1) as f64;
        within("every", self.every, 0.016..=MOST_SECONDS)?;
        if self.series.is_some() && scene.seconds / self.every > rows_allowed {
            return Err(bad!("every is {}, but a series holds at most 1,000,000 readings", self.every));
        }
        check_png(&self.png)?;
        check_outputs(&None, &[&self.png, &self.series])?;
        let overrides: Map<String, Value> =
            scene.overrides.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let settings = json!({
            "scene": self.scene.to_string_lossy(), "seconds": scene.seconds, "size_mm": scene.size_mm.to_array(),
            "cell_mm": scene.cell_mm, "pace": scene.facts.pace, "room_c": scene.room_c, "facts": overrides,
        });
        let (seed, end, engine) = (scene.seed, step_at(scene.seconds), session.engine()?);
        let mut simulation = Simulation::new(&engine, scene)?;

        let progress = Progress::start(&engine, Some(end as u64), "steps");
        let (mut series, mut whole) = (Vec::new(), true);
        let stops = (0..)
            .map(|row| step_at(f64::from(row) * self.every))
            .take_while(|&step| self.series.is_some() && step < end);
        for stop in stops.chain([end]) {
            if stop > simulation.now || series.is_empty() {
                whole = progress.go_on(0) && simulation.run_to(stop, &mut |steps| progress.go_on(steps))?;
                series.push((seconds_at(simulation.now), simulation.probes(0)?));
            }
            if !whole {
                break;
            }
        }
        let heading = (progress.finish(seed, &settings, Ok(whole)))
            .then(|| save_table(&self.series, series.iter().map(|(t_s, probes)| series_row(*t_s, probes))))
            .then(|| self.png.as_ref().map_or(Ok(()), |path| simulation.save_png(self.view, path)));

        let (census, events, (t_s, probes)) =
            (simulation.census(0)?, simulation.events(0)?, series.pop().unwrap_or_default());
        let animals: Vec<Value> = simulation.sheets[0].wildlife.animals.iter().map(Animal::report).collect();
        let json = || {
            let named: Map<String, Value> =
                probes.iter().map(|(name, reading)| (name.clone(), json!(reading))).collect();
            joined([json!({ "t_s": t_s, "probes": named, "animals": animals, "events": events }), json!(census)])
        };
        session.report(heading, json, || table(t_s, &probes, &animals, &events, &census))
    }
}

fn series_row(t_s: f64, probes: &[(String, Reading)]) -> Value {
    let columns = probes.iter().map(|(name, reading)| {
        let [r, g, b] = reading.colour;
        let mut row = fields(json!(reading));
        row.shift_remove("colour");
        json!({ name: joined([row.into(), json!({ "colour_r": r, "colour_g": g, "colour_b": b })]) })
    });
    // A probe named "t_s" must not take the time's place, so each is flattened first.
    joined([json!({ "t_s": t_s })].into_iter().chain(columns.map(|probe| crate::files::table::flat(probe).into())))
}

fn table(t_s: f64, probes: &[(String, Reading)], animals: &[Value], events: &[Event], census: &Census) -> String {
    let readings: Vec<Value> = probes.iter().map(|(_, reading)| json!(reading)).collect();
    let cell = |value: &Value| {
        value.as_f64().map_or(value.to_string().replace("null", "-"), |number| rounded(number, 4).to_string())
    };
    let worth_showing =
        |key: &String| readings.iter().any(|reading| !reading[key].is_null() && reading[key].as_f64() != Some(0.0));
    let keys = fields(json!(Reading::default())).into_iter().map(|(key, _)| key).filter(worth_showing);
    let lines =
        keys.map(|key| [key.clone()].into_iter().chain(readings.iter().map(|reading| cell(&reading[&key]))).collect());
    let header = [format!("after {} s", rounded(t_s, 6))]
        .into_iter()
        .chain(probes.iter().map(|(name, _)| name.escape_debug().to_string()));
    let mut text = columns([header.collect()].into_iter().chain(lines)) + "\n";
    for (n, first) in
        events.iter().enumerate().filter(|(n, event)| events[..*n].iter().all(|earlier| earlier.kind != event.kind))
    {
        let count = events[n..].iter().filter(|event| event.kind == first.kind).count();
        text += &format!("\n{}: first at {:.2} s, {count} in all", first.kind, first.t_s);
    }
    if census.ants.count > 0 {
        text += &format!(
            "\nants: {}, of which {} on a trail",
            grouped(census.ants.count as u64),
            grouped(census.ants.on_trail as u64)
        );
    }
    if census.ants.delivered > 0 {
        text += &format!("; {} crumbs delivered", grouped(census.ants.delivered as u64));
    }
    for animal in animals.iter().take(20) {
        let [species, doing] = ["species", "doing"].map(|key| animal[key].as_str().unwrap_or_default());
        let [x, y, eaten] = [&animal["at_mm"][0], &animal["at_mm"][1], &animal["eaten_g"]].map(cell);
        text += &format!("\n{species}: {doing} at ({x}, {y}), has eaten {eaten} g");
    }
    if census.burnt_mm2 > 0.0 {
        text += &format!("\npaper burnt: {:.1} mm²", census.burnt_mm2);
    }
    let (mass, energy) = (census.ledger.mass.residual, census.ledger.energy.residual);
    text + &format!("\nledger residuals: mass {mass}, energy {energy}\nstate hash: {}", census.state_hash)
}
