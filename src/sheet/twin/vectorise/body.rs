//! What is known of a function's values while it is being translated.

use std::collections::HashMap;

use super::{Output, Sources};

#[derive(Clone)]
pub(super) enum Value {
    Uniform(String),
    /// Code for the cell `n`.
    Formula(String),
    /// A `PerCell` that exists already. One that `borrows` the strip must not outlive its next
    /// change.
    Stored {
        name: String,
        borrows: bool,
    },
}

impl Value {
    pub fn is_varying(&self) -> bool {
        !matches!(self, Self::Uniform(_))
    }

    /// Its code for the cell `n`.
    pub fn of_cell(&self) -> String {
        match self {
            Self::Uniform(code) | Self::Formula(code) => code.clone(),
            Self::Stored { name, .. } => format!("{name}.at(n)"),
        }
    }

    /// Code for a `PerCell` of its own.
    pub fn owned(&self) -> String {
        match self {
            Self::Uniform(code) => format!("PerCell::all({code})"),
            Self::Formula(code) => format!("per_cell!(|n| {code})"),
            Self::Stored { name, .. } => format!("{name}.copied()"),
        }
    }

    /// `code`, which has been built from `parts`.
    pub fn made_from<'a>(code: String, parts: impl IntoIterator<Item = &'a Self>) -> Self {
        if parts.into_iter().any(Self::is_varying) {
            Self::Formula(code)
        } else {
            Self::Uniform(code)
        }
    }
}

#[derive(Clone)]
pub(super) struct Variable {
    pub value: Value,
    /// The `Body::region` in which it was declared.
    pub region: usize,
}

/// A function's body, while it is being translated.
pub(super) struct Body<'a> {
    pub sources: &'a Sources,
    pub output: &'a mut Output,
    /// The name of the mask of the cells that run the present statement.
    pub mask: String,
    /// How many loops over the strip it has so far.
    pub loops: usize,
    pub code: String,
    pub variables: HashMap<String, Variable>,
    /// Changes wherever some cells wait and will go on later. An assignment in its variable's own
    /// region therefore needs no mask.
    pub region: usize,
    pub names_made: usize,
    pub has_varying_result: bool,
    /// Whether some cells have returned, so that `result` holds their values.
    pub has_partial_result: bool,
}
