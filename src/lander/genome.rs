//! Genes, the settings that they stand for, and the files that hold them.

use std::fmt::Write;

use super::pilot::{FLARE_LEAN_RAD, Pilot, SPIN_BRAKING};
use super::world::Weather;
use crate::error::{Result, bad, plain_name, within};
use crate::files::table::{Row, Table, holds_a_fraction, is_missing_number};
use crate::files::{FORMAT, keys};
use crate::numbers::rounded;

pub(crate) const MAX_PILOTS: usize = 1_000_000;

/// Each from 0 to 1.
pub(crate) type Genome = [f64; GENES.len()];

pub(crate) struct Gene {
    pub name: &'static str,
    pub unit: &'static str,
    /// The setting at 0 and at 1. Between them it grows by equal factors.
    pub range: [f64; 2],
    pub help: &'static str,
}

const fn gene(name: &'static str, unit: &'static str, range: [f64; 2], help: &'static str) -> Gene {
    Gene {
        name,
        unit,
        range,
        help,
    }
}

/// Stored pilots depend on these ranges and on the control law: changing either needs a new
/// `format`.
pub(crate) const GENES: [Gene; 15] = [
    gene(
        "pad_pull",
        "1/s",
        [0.1, 6.0],
        "Speed toward the pad for each metre left, when close",
    ),
    gene(
        "cruise_speed",
        "m/s",
        [3.0, 40.0],
        "The top speed across the map",
    ),
    gene(
        "braking",
        "m/s²",
        [0.4, 15.0],
        "The slowing that the approach counts on",
    ),
    gene(
        "clearance",
        "m",
        [2.5, 60.0],
        "Height to keep over the highest ground ahead",
    ),
    gene("climb_rate", "m/s", [0.5, 20.0], "The fastest climb"),
    gene(
        "descent_distance",
        "m",
        [1.0, 80.0],
        "How far from the pad it starts to give up its clearance",
    ),
    gene("descent_speed", "m/s", [1.0, 25.0], "The fastest descent"),
    gene(
        "touchdown_speed",
        "m/s",
        [0.3, 10.0],
        "The sink that it aims to land with",
    ),
    gene(
        "drift_gain",
        "1/s",
        [0.2, 10.0],
        "How hard it corrects its sideways speed",
    ),
    gene(
        "greatest_lean",
        "rad",
        [0.05, 1.2],
        "The furthest that it leans on purpose",
    ),
    gene(
        "flare_height",
        "m",
        [0.05, 20.0],
        "Below about this height it straightens up",
    ),
    gene(
        "tilt_stiffness",
        "rad/rad",
        [0.1, 20.0],
        "Gimbal for each radian of wrong tilt",
    ),
    gene("tilt_damping", "s", [0.02, 4.0], "Gimbal against spin"),
    gene(
        "hover_throttle",
        "",
        [0.2, 1.0],
        "The throttle that it believes will hold it up",
    ),
    gene(
        "throttle_gain",
        "s/m",
        [0.01, 3.0],
        "Throttle for each m/s of wrong climb",
    ),
];

pub(crate) fn settings(genome: &Genome) -> [f64; GENES.len()] {
    std::array::from_fn(|n| {
        let [low, high] = GENES[n].range;
        low * libm::pow(high / low, genome[n])
    })
}

pub(crate) fn pilot(genome: &Genome) -> Pilot {
    let settings = settings(genome);
    let fields: [f32; 19] =
        std::array::from_fn(|n| settings.get(n).map_or(0.0, |&setting| setting as f32));
    let pilot: Pilot = bytemuck::cast(fields);
    Pilot {
        pad_knee: pilot.braking / pilot.pad_pull,
        spin_knee: SPIN_BRAKING * pilot.tilt_damping / pilot.tilt_stiffness,
        per_descent_distance: 1.0 / pilot.descent_distance,
        flare_lean: FLARE_LEAN_RAD / pilot.flare_height,
        ..pilot
    }
}

pub(crate) fn checked(genes: &[f64]) -> Result<Genome> {
    let genome: Genome = genes
        .try_into()
        .map_err(|_| bad!("a genome has {} genes, not {}", GENES.len(), genes.len()))?;
    for (n, &value) in genome
        .iter()
        .enumerate()
        .filter(|(_, value)| !(0.0..=1.0).contains(*value))
    {
        within(
            &format!("gene {} ({})", n + 1, GENES[n].name),
            value,
            0.0..=1.0,
        )?;
    }
    Ok(genome)
}

/// The pilot that ships for a weather.
pub(crate) fn champion(weather: Weather) -> Genome {
    let files = [
        include_str!("../../assets/pilots/fair.toml"),
        include_str!("../../assets/pilots/storm.toml"),
    ];
    parse_pilot(files[weather as usize]).expect("the shipped pilots are tested")
}

/// A pilot's file. `made_by` is the command that bred it.
pub(crate) fn pilot_text(genome: &Genome, made_by: &str) -> String {
    let genes: String = genome
        .iter()
        .zip(&GENES)
        .map(|(value, gene)| format!("    {value:?}, # {}\n", gene.name))
        .collect();
    let mut text = format!(
        "format = {FORMAT}\nmade_by = {}\ngenes = [\n{genes}]\n\n",
        toml::Value::from(made_by)
    );
    text += "# What the genes stand for. To change the pilot, change the genes.\n[settings]\n";
    for (gene, value) in GENES.iter().zip(settings(genome)) {
        let unit = if gene.unit.is_empty() {
            String::new()
        } else {
            format!(" # {}", gene.unit)
        };
        _ = writeln!(text, "{} = {:?}{unit}", gene.name, rounded(value, 4));
    }
    text
}

/// Only the genes count; the named settings are for reading.
pub(crate) fn parse_pilot(text: &str) -> Result<Genome> {
    keys::read(text, |top| {
        top.check_format(true)?;
        let genes = top
            .keys(&["format", "made_by", "genes", "settings"])?
            .need("genes")?;
        let values: Vec<f64> = genes
            .list()?
            .into_iter()
            .map(|gene| gene.number_within(0.0..=1.0))
            .collect::<Result<_>>()?;
        checked(&values).map_err(|error| genes.here(error))
    })
}

/// A table with a genome on each row, under any titles and a header. A header that names all the
/// genes may have them in any order, among other columns.
pub(crate) fn parse_genomes(text: &str) -> Result<Vec<Genome>> {
    let table = Table::parse(text)?;
    let is_heading = |row: &Row| {
        let numbers: Vec<f64> = row
            .cells
            .iter()
            .filter_map(|cell| table.number(cell))
            .collect();
        let counts_columns =
            numbers.len() == GENES.len() && numbers.array_windows().all(|[a, b]| b - a == 1.0);
        // A genome that has lost its numbers is still a genome: to pass over it would renumber all
        // the pilots.
        let is_value = |cell: &str| {
            table.number(cell).is_some() || is_missing_number(cell) || holds_a_fraction(cell)
        };
        let (values, mut words): (Vec<&String>, Vec<&String>) = row
            .cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .partition(|cell| is_value(cell));
        // Nor does a title or a header say one word over and over, as a program does for what it
        // cannot compute.
        words.sort_unstable();
        let repeats_itself = words
            .chunk_by(|a, b| a == b)
            .any(|same| same.len() > GENES.len() / 2);
        counts_columns || (!words.is_empty() && !repeats_itself && values.len() <= GENES.len() / 3)
    };
    let mut rows = table.rows().peekable();
    let mut header = None;
    let mut by_name = None;
    while let Some(Ok(row)) = rows.next_if(|row| row.as_ref().is_ok_and(is_heading)) {
        let column = |gene: &Gene| {
            row.cells
                .iter()
                .position(|cell| plain_name(cell) == plain_name(gene.name))
        };
        by_name = by_name.or_else(|| GENES.iter().map(column).collect::<Option<Vec<usize>>>());
        header = Some(row.cells);
    }
    let read = |row: &Row| {
        let columns = by_name
            .clone()
            .unwrap_or_else(|| (0..row.cells.len()).collect());
        let gene = |column: usize| {
            let cell = row.cells.get(column).map_or("", String::as_str);
            table
                .number(cell)
                .ok_or_else(|| bad!("column {} is \"{cell}\", not a number", column + 1))
        };
        let genes: Result<Vec<f64>> = columns.into_iter().map(gene).collect();
        genes
            .and_then(|genes| checked(&genes))
            .map_err(|error| error.at(format!("line {}", row.line)))
    };
    let mut genomes = Vec::new();
    for row in rows {
        let row = row?;
        if header.as_ref() != Some(&row.cells) {
            genomes.push(read(&row)?);
        }
        if genomes.len() > MAX_PILOTS {
            return Err(bad!(
                "line {}: the number of genomes may be at most {MAX_PILOTS}",
                row.line
            ));
        }
    }
    if genomes.is_empty() {
        Err(bad!("there is no row of {} numbers", GENES.len()))
    } else {
        Ok(genomes)
    }
}
