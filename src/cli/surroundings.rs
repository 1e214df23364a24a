//! What a command has of the program that runs it: a terminal, or Python.

use std::io::Write;
use std::sync::atomic::Ordering;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::signals;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::choice::Choice;
use crate::numbers::{grouped, rounded};

pub(crate) trait Surroundings {
    fn output(&self) -> Box<dyn Write>;

    /// Called as long work begins. Without a `total`, there is no time left to show.
    fn begin(&self, total: Option<u64>, unit: &'static str) -> ProgressBar;

    fn wants_a_stop(&self) -> bool;

    /// `shard` counts from 0.
    fn engine(&self, choice: &Choice, shard: u64) -> Result<Engine> {
        Engine::open_for_shard(choice, shard)
    }
}

pub(super) struct Terminal;

impl Surroundings for Terminal {
    fn output(&self) -> Box<dyn Write> {
        Box::new(std::io::stdout().lock())
    }

    fn begin(&self, total: Option<u64>, unit: &'static str) -> ProgressBar {
        signals::listen();
        let template = match total {
            Some(_) => "{bar:30} {percent}%  {rate}  {eta} left  {msg}",
            None => "{spinner} {rate}",
        };
        let rate = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            _ = write!(
                out,
                "{} {unit}/s",
                grouped(rounded(state.per_sec(), 3) as u64)
            );
        };
        let style = ProgressStyle::with_template(template)
            .unwrap_or(ProgressStyle::default_bar())
            .with_key("rate", rate);
        total
            .map_or_else(ProgressBar::no_length, ProgressBar::new)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear)
    }

    fn wants_a_stop(&self) -> bool {
        signals::STOP.load(Ordering::Relaxed)
    }
}
