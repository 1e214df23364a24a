//! The scenes that come with the program.

use std::path::Path;

use crate::error::{Result, find_name};
use crate::sheet::data::own::OwnMaterials;
use crate::sheet::scene::Scene;
use crate::sheet::scene::read::Beside;

macro_rules! scenes {
    ($($name:literal),*) => {
        /// Each one's name and text. The window opens on the first.
        pub(crate) const SCENES: &[(&str, &str)] =
            &[$(($name, include_str!(concat!("../../../assets/scenes/", $name, ".toml")))),*];
        /// Each one's picture, as a JPEG.
        #[cfg(feature = "app")]
        pub(crate) const PICTURES: &[&[u8]] =
            &[$(include_bytes!(concat!("../../../assets/gallery/", $name, ".jpg"))),*];
    };
}

scenes![
    "kitchen-table",
    "four-fields",
    "cabbage-colours",
    "secret-ink",
    "oil-and-water",
    "flour-flare",
    "ash-ring",
    "volcano",
    "maze-flood",
    "vortex-street",
    "fire-in-wind",
    "liquid-race",
    "picnic",
    "ant-colony",
    "soda-on-the-trail",
    "two-pigeons",
    "dog-and-chocolate",
    "blank",
    "trail-loop",
    "heat-ladder",
    "cabbage-strip",
    "double-bridge-1",
    "double-bridge-1.4",
    "double-bridge-2",
    "rich-and-poor",
    "titration",
    "ice-in-water",
    "salt-on-ice",
    "heat-race",
    "sugar-race",
    "lesson-cabbage",
    "lesson-fizz",
    "lesson-boiling",
    "lesson-titration",
    "lesson-conductors"
];

/// A file, or else a shipped scene.
pub(crate) fn open(name: &Path, materials: &OwnMaterials) -> Result<Scene> {
    let parse = |text: &str| {
        Scene::parse_beside(
            text,
            Beside {
                folder: name.parent(),
                materials: Some(materials),
                is_saved: false,
            },
        )
    };
    match crate::files::storage::can_be_read(name) {
        true => crate::files::load(name, parse),
        false => {
            let found = find(&name.to_string_lossy());
            parse(
                found
                    .map_err(|error| error.at(format!("there is no file {}", name.display())))?
                    .1,
            )
        }
    }
}

pub(crate) fn named(name: &str) -> Result<Scene> {
    Scene::parse(find(name)?.1)
}

/// Its proper name, and its text.
pub(crate) fn find(name: &str) -> Result<(&'static str, &'static str)> {
    Ok(SCENES[find_name("scene", name, SCENES.iter().map(|(name, _)| name))?])
}
