//! Pictures of the sheet and its animals.

pub(crate) mod picture;
mod sketch;
mod species;
mod wildlife;

pub(crate) use sketch::Blob;
pub(crate) use wildlife::portrait;
