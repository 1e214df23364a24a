//! `fieldtrial._native`, the part of the Python package that is Rust. `python/fieldtrial/` has the
//! rest, and `_native.pyi` there describes this.

mod call;
mod environments;
mod lander;
mod race;
mod sheet;
mod tables;

use std::ffi::OsString;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::error::Error;
use call::Caller;

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(why) => PyValueError::new_err(why),
            Error::Device(why) => PyRuntimeError::new_err(why),
            Error::Write { .. } => PyOSError::new_err(error.to_string()),
        }
    }
}

/// The `fieldtrial` program.
#[pyfunction]
fn main(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::exit_status_of(words))
}

/// What a command prints.
#[pyfunction]
fn command(py: Python, words: Vec<OsString>, caller: Caller) -> PyResult<Vec<u8>> {
    caller.run(py, |call| {
        crate::cli::run_within(words, call.clone())?;
        Ok(call.take_output())
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::{
        command,
        environments::Flights,
        lander::{PyPilot, fitness, pilot_of_file, pilot_of_genes, pilot_of_table},
        main,
        race::times,
        sheet::PySheet,
    };
}
