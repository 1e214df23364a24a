//! The sheet, for other programs.

use std::path::Path;

use super::CHECK;
use crate::error::within;
use crate::sheet::layout::{seconds_at, step_at};
use crate::sheet::measure::Reading;
use crate::sheet::save::{Save, Start};
use crate::sheet::scene::{MAX_SECONDS, Scene};
use crate::sheet::simulation::Simulation;
use crate::{Engine, Error};

/// A sheet of paper, running a scene. It gives the same results, to the bit, on every engine.
pub struct Sheet(Simulation);

impl Sheet {
    /// From the text of a scene, as `docs/scenes.md` describes it.
    pub fn from_scene(engine: &Engine, text: &str) -> Result<Self, Error> {
        let scene = Scene::parse(text)?;
        Simulation::new(&CHECK.trusted(engine)?, scene).map(Self)
    }

    /// From a scene's file, a save, or a shipped scene's name.
    pub fn open(engine: &Engine, name: impl AsRef<Path>) -> Result<Self, Error> {
        Start::open(name.as_ref())?
            .begin(&CHECK.trusted(engine)?)
            .map(|(simulation, _)| Self(simulation))
    }

    /// The time that it has reached.
    pub fn seconds(&self) -> f64 {
        seconds_at(self.0.now())
    }

    /// Steps on to the nearest 1/60 s. A time that it has passed is an error.
    pub fn run_to(&mut self, seconds: f64) -> Result<(), Error> {
        let earliest = (self.seconds() - seconds_at(1) / 2.0).max(0.0);
        self.0
            .run_to(
                step_at(within("seconds", seconds, earliest..=MAX_SECONDS)?),
                &mut |_| true,
            )
            .map(drop)
    }

    /// What one of the scene's probes reads now.
    pub fn probe(&self, name: &str) -> Result<Reading, Error> {
        self.0.probe(name)
    }

    /// Of its whole state.
    pub fn state_hash(&self) -> Result<String, Error> {
        self.0.census().map(|census| census.state_hash)
    }

    /// Writes a save that [`Sheet::open`], `sheet run` and the window go on from.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        Save::of(&mut self.0, None)?.write(path.as_ref())
    }
}
