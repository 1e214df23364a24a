//! What a sheet starts from: a scene, or a save.

use std::io::Read;
use std::path::Path;

use super::Save;
use crate::engine::Engine;
use crate::error::Result;
use crate::sheet::measure::series::Series;
use crate::sheet::scene::{Scene, shipped};
use crate::sheet::simulation::Simulation;

#[derive(Clone)]
pub(crate) enum Start {
    Scene(Box<Scene>),
    Save(Box<Save>),
}

impl From<Scene> for Start {
    fn from(scene: Scene) -> Self {
        Self::Scene(Box::new(scene))
    }
}

/// Whether a file begins as gzip does, which no text can.
pub(crate) fn is_save(path: &Path) -> bool {
    let mut first = [0];
    path.is_file()
        && std::fs::File::open(path)
            .and_then(|mut file| file.read_exact(&mut first))
            .is_ok()
        && first == [0x1f]
}

impl Start {
    /// A save, a scene's file, or a shipped scene.
    pub fn open(name: &Path) -> Result<Self> {
        if is_save(name) {
            Ok(Self::Save(Box::new(Save::load(name)?)))
        } else {
            shipped::open(name).map(Self::from)
        }
    }

    pub fn scene(&mut self) -> &mut Scene {
        match self {
            Self::Scene(scene) => scene,
            Self::Save(save) => &mut save.sheet.scene,
        }
    }

    pub fn begin(&self, engine: &Engine) -> Result<(Simulation, Option<Series>)> {
        Ok(match self {
            Self::Scene(scene) => (Simulation::new(engine, (**scene).clone())?, None),
            Self::Save(save) => (
                Simulation::restore(engine, &save.sheet)?,
                save.series.clone(),
            ),
        })
    }
}
