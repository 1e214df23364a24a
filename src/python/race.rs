//! Each trial's times.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::call::Caller;
use super::tables::Table;
use crate::error::{Result, bad, within};
use crate::files;
use crate::gpu::block_on;
use crate::job::Job;
use crate::race::course::Record;
use crate::race::settings::Choices;
use crate::race::sweep::RaceSweep;

/// They take 16 GB.
const MAX_TRIALS: u64 = 1_000_000_000;

fn job(config: Option<PathBuf>, settings: &Table) -> Result<RaceSweep> {
    let file = config
        .map(|path| files::load(&path, Choices::parse))
        .transpose()?;
    let mut job = RaceSweep::default();
    for choices in file.into_iter().chain([settings.read(Choices::parse)?]) {
        job.seed = choices.seed.unwrap_or(job.seed);
        job.trials = choices.trials.unwrap_or(job.trials);
        job.settings = choices.apply(job.settings);
    }
    within("trials", job.trials, 1..=MAX_TRIALS)?;
    job.check().map(|()| job)
}

#[pyfunction]
pub(super) fn times<'py>(
    py: Python<'py>,
    config: Option<PathBuf>,
    settings: Table,
    device: &str,
    caller: Caller,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let job = job(config, &settings)?;
    let rows = caller.run(py, |call| {
        let mut rows: Vec<[f64; 2]> = Vec::new();
        rows.try_reserve_exact(job.trials as usize)
            .map_err(|_| bad!("trials is {}, whose times do not fit in memory", job.trials))?;
        let engine = call.engine_for(&crate::race::CHECK, device)?;
        let mut batch = job.batch(&engine, 0..job.trials);
        batch.keep_records();
        let mut go_on = call.listener(job.trials, "trials");
        let row = |record: &Record| {
            record
                .times_s(&job.settings)
                .map(|time| time.unwrap_or(f64::NAN))
        };
        while let Some(slice) = block_on(batch.next_slice())? {
            for scored in &slice {
                rows.par_extend(scored.records.par_iter().map(row));
            }
            if !go_on(slice.iter().map(|scored| scored.piece.count()).sum()) {
                break;
            }
        }
        Ok(rows)
    })?;
    let trials = rows.len();
    rows.into_flattened().into_pyarray(py).reshape([trials, 2])
}
