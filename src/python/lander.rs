//! Pilots, and the fitness of many genomes.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::call::Caller;
use super::tables::Table;
use crate::error::{Result, within};
use crate::files;
use crate::gpu::block_on;
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::conditions::Conditions;
use crate::lander::config::Config;
use crate::lander::crew::Crew;
use crate::lander::network::Shape;
use crate::lander::pilot::{Controller, Pilot};
use crate::lander::pilot_file::{open_pilot, parse_pilot, pilot_text};
use crate::lander::score::Score;
use crate::lander::world::{Series, Use};
use crate::numbers::parse_count;

/// Any of Python's numbers that is whole and not negative, 1e6 included.
pub(super) fn count(name: &str, number: &Bound<PyAny>) -> Result<u64> {
    parse_count(&number.to_string()).map_err(|error| error.at(name))
}

/// The training worlds of a config, with `settings` over it.
pub(super) fn training_series(config: Option<PathBuf>, settings: &Table) -> Result<Series> {
    let file = config
        .as_deref()
        .map(Config::open)
        .transpose()?
        .unwrap_or_default();
    let given = settings.read(Config::parse)?;
    Ok(Series {
        seed: given.seed.or(file.seed).unwrap_or(1),
        conditions: Conditions::from(file.choices.and(&given.choices)),
        purpose: Use::Training,
    })
}

/// A network's hidden layers and its `decide_every`, or `None` for the law.
type Network<'py> = Option<(Vec<Bound<'py, PyAny>>, Bound<'py, PyAny>)>;

fn controller(network: Network) -> Result<Controller> {
    let Some((hidden, decide_every)) = network else {
        return Ok(Controller::Law);
    };
    let hidden: Vec<u64> = hidden
        .iter()
        .map(|units| count("hidden", units))
        .collect::<Result<_>>()?;
    Shape::new(&hidden, count("decide_every", &decide_every)?).map(Controller::Neural)
}

#[pyclass(frozen, name = "Pilot", module = "fieldtrial._native")]
pub(super) struct PyPilot(Pilot);

#[pymethods]
impl PyPilot {
    #[getter]
    fn genes(&self) -> Vec<f64> {
        self.0.genes.clone()
    }

    #[getter]
    fn network(&self) -> Option<(Vec<u64>, u32)> {
        let shape = self.0.controller.shape()?;
        Some((shape.hidden(), shape.decide_every))
    }

    fn save(&self, path: PathBuf, made_by: &str) -> PyResult<()> {
        Ok(files::write(&path, pilot_text(&self.0, made_by))?)
    }
}

#[pyfunction]
pub(super) fn pilot_of_genes(genes: Vec<f64>, network: Network) -> PyResult<PyPilot> {
    let controller = controller(network)?;
    controller.check(&genes)?;
    Ok(PyPilot(Pilot::new(controller, genes)))
}

#[pyfunction]
pub(super) fn pilot_of_table(table: Table) -> PyResult<PyPilot> {
    Ok(PyPilot(table.read(parse_pilot)?))
}

#[pyfunction]
pub(super) fn pilot_of_file(path: PathBuf) -> PyResult<PyPilot> {
    Ok(PyPilot(open_pilot(&path)?))
}

#[pyfunction]
pub(super) fn fitness<'py>(
    genomes: PyReadonlyArray2<'py, f64>,
    network: Network,
    worlds: (Bound<PyAny>, Bound<PyAny>),
    conditions: (Option<PathBuf>, Table),
    device: &str,
    caller: Caller,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let py = genomes.py();
    let (first_world, worlds) = worlds;
    let (config, settings) = conditions;
    let controller = controller(network)?;
    let series = training_series(config, &settings)?;
    let genomes = genomes.as_array();
    let pilots = within(
        "the number of genomes",
        genomes.nrows(),
        1..=controller.max_genomes(),
    )? as u64;
    let genomes: Vec<Vec<f64>> = genomes.outer_iter().map(|genes| genes.to_vec()).collect();
    for (row, genes) in genomes.iter().enumerate() {
        controller
            .check(genes)
            .map_err(|error| error.at(format!("genomes[{row}]")))?;
    }
    let first = within(
        "first_world",
        count("first_world", &first_world)?,
        0..=u64::MAX - MAX_FLIGHTS,
    )?;
    let worlds = within(
        "worlds",
        count("worlds", &worlds)?,
        1..=MAX_FLIGHTS / pilots,
    )?;
    let scores = caller.run(py, |call| {
        let mut flyer = Flyer::new(&call.engine_for(&crate::lander::CHECK, device)?);
        let crew = Crew::of(controller, &genomes);
        let go_on = &mut call.listener(pilots * worlds, "flights");
        block_on(flyer.scores_unless(series, &crew, first..first + worlds, go_on))
    })?;
    Ok(Vec::from_iter(scores.iter().flatten().map(Score::fitness)).into_pyarray(py))
}
