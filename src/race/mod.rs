//! The race: a slow racer who aims well against a fast one who aims badly. See `docs/race.md`.

pub(crate) mod batch;
pub(crate) mod break_even;
mod check;
pub(crate) mod cloud;
pub(crate) mod column;
pub(crate) mod course;
pub(crate) mod figures;
pub(crate) mod gpu;
pub(crate) mod piece;
pub(crate) mod settings;
pub(crate) mod sweep;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod times;
pub(crate) mod trace;
mod twin;
mod walk;

pub(crate) use check::CHECK;
pub use settings::Settings;
pub use tally::{Finishers, Summary};

use crate::job::Job;
use crate::{Engine, Error};

/// Runs trials 0 to `trials` − 1 of `seed`.
///
/// ```
/// use fieldtrial::{Engine, race};
///
/// let mut settings = race::Settings::default();
/// settings.hare_error = 95.0;
/// let summary = race::run(&Engine::open("auto")?, &settings, 1, 100_000)?;
/// assert!(summary.tortoise_wins > summary.hare_wins);
/// # Ok::<(), fieldtrial::Error>(())
/// ```
pub fn run(engine: &Engine, settings: &Settings, seed: u64, trials: u64) -> Result<Summary, Error> {
    sweep::RaceSweep {
        seed,
        trials,
        settings: *settings,
        ..Default::default()
    }
    .check()?;
    Ok(batch::summaries(&CHECK.trusted(engine)?, &[*settings], seed, trials)?.remove(0))
}
