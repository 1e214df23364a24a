//! Python's dicts as TOML's tables, so that the readers of our files read them too.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::error::{Result, bad};
use crate::files::keys;

/// A list that holds itself would have no end.
const MAX_DEPTH: usize = 16;

pub(super) struct Table(pub toml::Table);

impl Table {
    /// As `parse` of its text.
    pub fn read<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        keys::unseen(&self.0, parse)
    }
}

impl<'py> FromPyObject<'_, 'py> for Table {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        table(&*object.cast::<PyDict>()?, 0).map(Self)
    }
}

/// A key whose value is `None` is left out.
fn table(dict: &Bound<PyDict>, depth: usize) -> PyResult<toml::Table> {
    let entries = dict.iter().filter(|(_, object)| !object.is_none());
    entries
        .map(|(key, object)| Ok((key.to_string(), value(&key.to_string(), &object, depth)?)))
        .collect()
}

fn value(key: &str, object: &Bound<PyAny>, depth: usize) -> PyResult<toml::Value> {
    if depth > MAX_DEPTH {
        return Err(bad!("{key} is nested too deeply").into());
    }
    Ok(if let Ok(switch) = object.cast::<PyBool>() {
        switch.is_true().into()
    } else if object.is_instance_of::<PyInt>() {
        // TOML's whole numbers have a sign, but our readers take larger ones in quotes.
        object
            .extract::<i64>()
            .map_or_else(|_| object.to_string().into(), Into::into)
    } else if let Ok(number) = object.cast::<PyFloat>() {
        number.value().into()
    } else if object.is_instance_of::<PyString>() {
        object.to_string().into()
    } else if let Ok(dict) = object.cast::<PyDict>() {
        table(dict, depth + 1)?.into()
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        let items = object.try_iter()?.map(|item| value(key, &item?, depth + 1));
        items.collect::<PyResult<Vec<_>>>()?.into()
    } else if object.hasattr("tolist")? {
        // NumPy's arrays and numbers, and PyTorch's tensors.
        value(key, &object.call_method0("tolist")?, depth + 1)?
    } else {
        return Err(
            bad!("{key} holds {object:?}, but must be numbers, text, lists or dicts").into(),
        );
    })
}
