//! A pilot's file, and the champions that are shipped.

use std::fmt::Write;
use std::path::Path;

use super::conditions::{Conditions, Weather};
use super::genome::{GENES, Genome, settings};
use super::network::{INPUTS, MAX_WEIGHT, OUTPUTS, Shape};
use super::pilot::{Controller, ControllerKind, Pilot};
use super::senses::Observation;
use crate::error::{Result, bad, find_name, plain_name};
use crate::files::keys::{self, Item};
use crate::files::{self, FORMAT};
use crate::gpu::WgslStruct;
use crate::numbers::rounded;

/// By name.
const SHIPPED: [(&str, &str); 5] = [
    ("fair", include_str!("../../assets/pilots/fair.toml")),
    ("storm", include_str!("../../assets/pilots/storm.toml")),
    ("neural", include_str!("../../assets/pilots/neural.toml")),
    ("moon", include_str!("../../assets/pilots/moon.toml")),
    ("mars", include_str!("../../assets/pilots/mars.toml")),
];

pub(crate) fn shipped_pilot(name: &str) -> Result<Pilot> {
    parse_pilot(SHIPPED[find_name("pilot", name, SHIPPED.map(|(name, _)| name))?].1)
}

/// A file, or else a shipped pilot's name.
pub(crate) fn open_pilot(what: &Path) -> Result<Pilot> {
    if files::may_be_a_name(what) {
        let missing = format!("there is no file {}", what.display());
        return shipped_pilot(&what.to_string_lossy()).map_err(|error| error.at(missing));
    }
    files::load(what, parse_pilot)
}

pub(crate) fn champion(kind: ControllerKind, weather: Weather) -> Pilot {
    let name = match kind {
        ControllerKind::Law => weather.name(),
        ControllerKind::Neural => "neural",
    };
    shipped_pilot(name).expect("the shipped pilots are tested")
}

/// The shipped law for these conditions, and where it was bred. A law that meets much less gravity
/// than it was bred in cannot land.
pub(crate) fn local_champion(conditions: Conditions) -> (&'static str, Pilot) {
    let place = match conditions.gravity {
        ..3.5 => "Moon",
        ..6.5 => "Mars",
        _ => conditions.weather.name(),
    };
    (
        place,
        shipped_pilot(place).expect("the shipped pilots are tested"),
    )
}

/// `made_by` is the command that bred it.
pub(crate) fn pilot_text(pilot: &Pilot, made_by: &str) -> String {
    let body = match pilot.controller {
        Controller::Law => law_text(&pilot.genes),
        Controller::Neural(shape) => network_text(shape, &pilot.genes),
    };
    let made_by = toml::Value::from(made_by);
    format!("format = {FORMAT}\nmade_by = {made_by}\n{body}")
}

fn law_text(genome: &[f64]) -> String {
    let mut text = "genes = [\n".to_owned();
    for (gene, value) in GENES.iter().zip(genome) {
        _ = writeln!(text, "    {value:?}, # {}", gene.name);
    }
    text += "]\n\n# What the genes stand for. To change the pilot, change the genes.\n[settings]\n";
    for (gene, value) in GENES.iter().zip(settings(genome)) {
        let unit = match gene.unit {
            "" => String::new(),
            unit => format!(" # {unit}"),
        };
        _ = writeln!(text, "{} = {:?}{unit}", gene.name, rounded(value, 4));
    }
    text
}

fn network_text(shape: Shape, genes: &[f64]) -> String {
    let list = |genes: &[f64]| format!("{:?}", Vec::from_iter(genes.iter().map(|&w| w as f32)));
    let inputs: Vec<&str> = Observation::fields().iter().map(|field| field.0).collect();
    let mut text = format!(
        "controller = \"neural\"\ndecide_every = {}\n\n# A layer has a row of weights for each \
         unit. The last gives throttle and gimbal, and the first takes\n# {}.",
        shape.decide_every,
        inputs.join(", ")
    );
    for layer in shape.layers() {
        text += "\n[[layer]]\nweights = [\n";
        for unit in 0..layer.units {
            _ = writeln!(text, "    {},", list(&genes[layer.weights(unit)]));
        }
        _ = writeln!(text, "]\nbiases = {}", list(&genes[layer.biases()]));
    }
    text
}

/// Of a law, only the genes count; the named settings are for reading.
pub(crate) fn parse_pilot(text: &str) -> Result<Pilot> {
    keys::read(text, |top| {
        top.check_format(true)?;
        let entries = top.entries()?;
        let find = |key| entries.iter().find(|item| plain_name(item.key) == key);
        let is_neural = match find("controller") {
            Some(kind) => kind.name("controller", ["law", "neural"])? == 1,
            None => find("layer").is_some(),
        };
        if is_neural {
            read_network(top)
        } else {
            read_law(top)
        }
    })
}

fn read_law(top: Item) -> Result<Pilot> {
    let known = ["format", "made_by", "controller", "genes", "settings"];
    let item = top.keys(&known)?.need("genes")?;
    let gene = |gene: Item| gene.number_within(0.0..=1.0);
    let genes: Genome = item.list()?.into_iter().map(gene).collect::<Result<_>>()?;
    Controller::Law
        .check(&genes)
        .map_err(|error| item.here(error))?;
    Ok(Pilot::new(Controller::Law, genes))
}

fn read_network(top: Item) -> Result<Pilot> {
    let given = top.keys(&["format", "made_by", "controller", "decide_every", "layer"])?;
    let layers = given.need("layer")?.list()?;
    let mut genes = Vec::new();
    let mut sizes = Vec::new();
    for (place, &layer) in layers.iter().enumerate() {
        let inputs = sizes.last().map_or(INPUTS, |&units| units as usize);
        let units = read_layer(layer, inputs, &mut genes)
            .map_err(|error| error.at(format!("layer {}", place + 1)))?;
        sizes.push(units as u64);
    }
    let outputs = sizes.pop().unwrap_or(0);
    if outputs != OUTPUTS as u64 {
        return Err(bad!(
            "the last layer has {outputs} units, but must have {OUTPUTS}: throttle and gimbal"
        ));
    }
    let decide_every = match given.get("decide_every") {
        Some(item) => item.count()?,
        None => Shape::default().decide_every.into(),
    };
    let shape = Shape::new(&sizes, decide_every)?;
    Ok(Pilot::new(Controller::Neural(shape), genes))
}

/// Adds its weights and biases to `genes`, and gives the number of its units.
fn read_layer(layer: Item, inputs: usize, genes: &mut Genome) -> Result<usize> {
    let given = layer.keys(&["weights", "biases"])?;
    let numbers = |list: Item| list.map_list(|item| item.number_within(-MAX_WEIGHT..=MAX_WEIGHT));
    let rows = given.need("weights")?.map_list(|row| {
        let weights = numbers(row)?;
        match weights.len() {
            count if count == inputs => Ok(weights),
            count => Err(row.here(bad!(
                "a row of weights has {count} numbers, but the layer has {inputs} inputs"
            ))),
        }
    })?;
    let item = given.need("biases")?;
    let biases = numbers(item)?;
    if biases.len() != rows.len() {
        return Err(item.here(bad!(
            "there are {} biases, but {} rows of weights",
            biases.len(),
            rows.len()
        )));
    }
    genes.extend(rows.iter().flatten().chain(&biases));
    Ok(rows.len())
}
