//! What a sheet starts from: a scene, or a save.

use std::io::Read;
use std::path::Path;

use super::Save;
use crate::engine::Engine;
use crate::error::{Result, bad};
use crate::files;
use crate::sheet::data::own::OwnMaterials;
use crate::sheet::measure::series::Series;
use crate::sheet::scene::setting::Setting;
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
    files::is_file(path)
        && files::storage::open(path)
            .and_then(|(mut file, _)| file.read_exact(&mut first))
            .is_ok()
        && first == [0x1f]
}

impl Start {
    /// A save, a scene's file, or a shipped scene.
    pub fn open(name: &Path) -> Result<Self> {
        Self::open_with(name, &OwnMaterials::default())
    }

    /// The same, with some definitions added to its own.
    pub fn open_with(name: &Path, materials: &OwnMaterials) -> Result<Self> {
        if is_save(name) {
            Self::Save(Box::new(Save::load(name)?)).with_materials(materials)
        } else {
            shipped::open(name, materials).map(Self::from)
        }
    }

    /// A save knows its components by name, so it goes on whole with more of them.
    pub fn with_materials(mut self, more: &OwnMaterials) -> Result<Self> {
        if *more != OwnMaterials::default() {
            *self.scene() = self.scene().with_materials(more)?;
        }
        Ok(self)
    }

    /// A save has a seed of its own.
    pub fn seeded(mut self, seed: Option<u64>) -> Self {
        if let Self::Scene(scene) = &mut self {
            scene.seed = seed.unwrap_or(scene.seed);
        }
        self
    }

    pub fn scene(&mut self) -> &mut Scene {
        match self {
            Self::Scene(scene) => scene,
            Self::Save(save) => &mut save.sheet.scene,
        }
    }

    /// A save's past was played under its own scene, so it takes only what changes nothing.
    pub fn set(&mut self, settings: &[Setting]) -> Result<()> {
        let changed = self.scene().with(settings)?;
        match self {
            Self::Scene(scene) => **scene = changed,
            Self::Save(save) if changed.hash() == save.sheet.scene.hash() => {}
            Self::Save(_) => {
                return Err(bad!(
                    "a save goes on under its own scene, which --set cannot change; start from the scene"
                ));
            }
        }
        Ok(())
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
