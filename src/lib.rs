//! Three simulation labs on WGSL compute shaders, each with a Rust twin: a race, a lander and a
//! sheet of paper.
//!
//! The `fieldtrial` program has all of it. The library offers the heart of each lab, on an
//! [`Engine`]: [`race::run`], [`lander::evaluate`] and [`sheet::Sheet`]. `examples/labs.rs` uses
//! all three.

// Without the window, or in a browser without the commands, what only they use goes unused.
#![cfg_attr(
    any(not(feature = "app"), target_family = "wasm"),
    allow(dead_code, unused_imports)
)]

#[cfg(feature = "app")]
mod app;
#[cfg(not(target_family = "wasm"))]
mod bench;
mod brief;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
mod files;
#[cfg(test)]
mod fuzz;
mod gpu;
mod host;
mod job;
pub mod lander;
mod lanes;
mod link;
mod math;
#[cfg(not(target_family = "wasm"))]
mod model;
mod numbers;
mod opening;
mod plot;
#[cfg(feature = "python")]
mod python;
pub mod race;
mod random;
pub mod sheet;
mod stats;
#[cfg(test)]
mod testing;
mod trust;
#[cfg(not(target_family = "wasm"))]
mod verify;

pub use engine::Engine;
pub use error::Error;
