//! Users' own models: three WGSL functions, run by the trillion. `docs/models.md` is their manual.

pub(crate) mod batch;
mod check;
pub(crate) mod compare;
pub(crate) mod examples;
pub(crate) mod fields;
pub(crate) mod figures;
mod gpu;
mod grid;
mod hints;
mod limits;
mod mistakes;
mod program;
mod rewrite;
pub(crate) mod settings;
mod shader;
pub(crate) mod summary;
pub(crate) mod sweep;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
mod tokens;
pub(crate) mod trace;
mod values;

pub(crate) use check::{CHECK, sources};
pub(crate) use program::Model;
