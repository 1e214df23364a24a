//! The result of `sheet run`.

use serde_json::{Map, Value, json};

use crate::cli::session::*;
use crate::error::Result;
use crate::files::table::fields;
use crate::numbers::{grouped, rounded};
use crate::sheet::animals::Animal;
use crate::sheet::event::Event;
use crate::sheet::layout::seconds_at;
use crate::sheet::measure::Reading;
use crate::sheet::measure::census::Census;
use crate::sheet::measure::series::Row;
use crate::sheet::rules::RULES_VERSION;
use crate::sheet::simulation::Simulation;

pub(super) fn report(
    session: &Session,
    heading: Heading,
    simulation: &mut Simulation,
    last: &Row,
) -> Result<Ended> {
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
