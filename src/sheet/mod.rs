//! The sheet: paper with heat, liquids, chemistry, powders, air, fire and animals. See `docs/sheet.md`.

pub(crate) mod animals;
pub(crate) mod area;
pub(crate) mod census;
mod check;
mod columns;
pub(crate) mod device;
pub(crate) mod events;
pub(crate) mod experiments;
pub(crate) mod facts;
mod forecast;
pub(crate) mod gpu;
mod hatching;
pub(crate) mod layers;
pub(crate) mod materials;
mod nearest;
pub(crate) mod picture;
pub(crate) mod planes;
mod public;
pub(crate) mod readout;
pub(crate) mod rules;
pub(crate) mod save;
pub(crate) mod scene;
pub(crate) mod series;
pub(crate) mod shipped;
pub(crate) mod simulation;
pub(crate) mod snapshot;
pub(crate) mod sources;
mod stamps;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod trial;
mod twin;

pub(crate) use check::CHECK;
pub use public::Sheet;
pub use readout::Reading;
