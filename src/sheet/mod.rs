//! The sheet: paper with heat, liquids, chemistry, powders, air, fire and animals. See
//! `docs/sheet.md`.
//!
//! A module here imports only from those above it.

pub(crate) mod layout;

pub(crate) mod event;

pub(crate) mod data;

pub(crate) mod scene;

pub(crate) mod rules;

pub(crate) mod device;

pub(crate) mod twin;

pub(crate) mod gpu;

pub(crate) mod animals;

mod stored;

pub(crate) mod simulation;

pub(crate) mod measure;

pub(crate) mod save;

pub(crate) mod sweep;

pub(crate) mod draw;

pub(crate) mod experiments;

mod check;

mod public;

#[cfg(test)]
mod tests;

pub(crate) use check::CHECK;
pub use measure::Reading;
pub use public::Sheet;
