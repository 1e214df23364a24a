//! Reading a running sheet: probes, series, events, and the census of all that is on it.

pub(crate) mod census;
pub(crate) mod columns;
mod events;
mod probes;
mod reading;
pub(crate) mod series;

pub use reading::Reading;
