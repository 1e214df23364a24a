//! Facts, materials and their sources, and the whole numbers that they become.

mod citations;
pub(crate) mod curves;
pub(crate) mod facts;
pub(crate) mod materials;
pub(crate) mod properties;
pub(crate) mod sources;
pub(crate) mod species;
pub(crate) mod tags;
pub(crate) mod units;
