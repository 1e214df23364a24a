//! The lander: evolution tunes a rocket's autopilot to cross a ridge and land. See `docs/lander.md`.

pub(crate) mod batch;
pub(crate) mod compare;
pub(crate) mod evolve;
pub(crate) mod figures;
pub(crate) mod fitness;
pub(crate) mod flight;
pub(crate) mod genome;
pub(crate) mod gpu;
pub(crate) mod physics;
pub(crate) mod pilot;
#[cfg(test)]
mod tests;
mod twin;
pub(crate) mod world;
