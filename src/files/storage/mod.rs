//! Where files are: on a disk, or with a browser.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod disk;

pub(crate) use disk::*;
