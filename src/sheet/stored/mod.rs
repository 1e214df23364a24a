//! The names and forms under which a sheet's state is saved and hashed.
//!
//! Files that people keep depend on these, so they never change. The working types may be renamed
//! and rearranged freely; only the conversions here follow them.

pub(super) mod animals;
pub(super) mod hash;
pub(super) mod names;
