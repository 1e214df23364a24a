//! The flights behind the Gymnasium environments.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use super::lander::{count, training_series};
use super::tables::Table;
use crate::error::{bad, within};
use crate::lander::batch::MAX_FLIGHTS;
use crate::lander::ending::Cause;
use crate::lander::network::{INPUTS, Shape};
use crate::lander::physics::FLYING;
use crate::lander::picture;
use crate::lander::score::OUTCOMES;
use crate::lander::senses::Observation;
use crate::lander::twin::environments::{Environments, Report, Rules};
use crate::lander::world::Use;

/// They take 1 GB.
const MAX_ENVIRONMENTS: u64 = 1_000_000;

type Observations<'py> = Bound<'py, PyArray2<f32>>;
type Rewards<'py> = Bound<'py, PyArray1<f64>>;
/// Its place, its world, its outcome, its cause, and its fitness.
type Ended = (usize, u64, &'static str, Option<&'static str>, f64);

#[pyclass(module = "fieldtrial._native")]
pub(super) struct Flights(Environments);

impl Flights {
    fn report<'py>(
        &mut self,
        py: Python<'py>,
        actions: Option<&[[f32; 2]]>,
    ) -> PyResult<(Observations<'py>, Rewards<'py>)> {
        let count = self.0.count();
        let mut observations = vec![0.0; count * INPUTS];
        let mut rewards = vec![0.0; count];
        let report = Report {
            observations: bytemuck::cast_slice_mut::<f32, Observation>(&mut observations),
            rewards: &mut rewards,
        };
        py.detach(|| self.0.step(actions, report));
        Ok((
            observations.into_pyarray(py).reshape([count, INPUTS])?,
            rewards.into_pyarray(py),
        ))
    }
}

#[pymethods]
impl Flights {
    #[new]
    fn new(
        environments: &Bound<PyAny>,
        decide_every: &Bound<PyAny>,
        is_shaped: bool,
        config: Option<PathBuf>,
        settings: Table,
    ) -> PyResult<Self> {
        if settings.0.contains_key("seed") {
            return Err(bad!("an environment takes its seed in reset(seed=…)").into());
        }
        let rules = Rules {
            series: training_series(config, &settings)?,
            decide_every: Shape::new(&[], count("decide_every", decide_every)?)?.decide_every,
            is_shaped,
        };
        let count = within(
            "num_envs",
            count("num_envs", environments)?,
            1..=MAX_ENVIRONMENTS,
        )?;
        Ok(Self(Environments::new(rules, 0, count as usize)))
    }

    fn reset<'py>(
        &mut self,
        seed: &Bound<'py, PyAny>,
        first_world: &Bound<PyAny>,
        is_for_evaluation: bool,
    ) -> PyResult<Observations<'py>> {
        let mut rules = self.0.rules;
        rules.series.seed = count("seed", seed)?;
        rules.series.purpose = if is_for_evaluation {
            Use::Evaluation
        } else {
            Use::Training
        };
        let first_world = within("world", count("world", first_world)?, 0..=MAX_FLIGHTS - 1)?;
        self.0 = Environments::new(rules, first_world, self.0.count());
        Ok(self.report(seed.py(), None)?.0)
    }

    fn step<'py>(
        &mut self,
        actions: PyReadonlyArray2<'py, f32>,
    ) -> PyResult<(Observations<'py>, Rewards<'py>, Vec<Ended>)> {
        let pairs = actions.as_slice()?.as_chunks::<2>().0;
        if actions.as_array().dim() != (self.0.count(), 2) {
            let wanted = self.0.count();
            return Err(bad!(
                "the actions' shape is {:?}, but must be ({wanted}, 2)",
                actions.as_array().dim()
            )
            .into());
        }
        let is_nan = |&[throttle, gimbal]: &[f32; 2]| throttle.is_nan() | gimbal.is_nan();
        if pairs.iter().fold(false, |found, pair| found | is_nan(pair)) {
            let place = pairs.iter().position(is_nan).unwrap_or(0);
            return Err(bad!("the action for environment {place} is NaN").into());
        }
        let (observations, rewards) = self.report(actions.py(), Some(pairs))?;
        let task = self.0.rules.series.task();
        let ended = self.0.ended().into_iter().map(|(place, seat, ending)| {
            let cause = ending.cause(task).map(Cause::name);
            (
                place,
                seat.number,
                OUTCOMES[ending.outcome as usize],
                cause,
                ending.fitness(),
            )
        });
        Ok((observations, rewards, ended.collect()))
    }

    fn picture<'py>(&self, py: Python<'py>, place: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let (seat, rocket, controls) =
            self.0
                .sighting(within("place", place, 0..=self.0.count() - 1)?);
        let outcome = seat.end.map_or(FLYING, |(ending, _)| ending.outcome);
        let task = self.0.rules.series.task();
        let pixels = py.detach(|| picture::draw(task, &seat.world, rocket, controls, outcome));
        let [width, height] = picture::SIZE;
        pixels.into_pyarray(py).reshape([height, width, 3])
    }
}
