//! The scenes that come with the program.

use std::path::Path;

use super::scene::{MOST_BYTES, Scene};
use crate::error::{Result, bad, find_name};

macro_rules! scenes {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),*] };
}

/// Each one's name and text. The window opens on the first.
pub(crate) const SCENES: &[(&str, &str)] = &scenes![
    "kitchen-table",
    "four-fields",
    "cabbage-colours",
    "secret-ink",
    "oil-and-water",
    "flour-flare",
    "ash-ring",
    "picnic",
    "ant-colony",
    "soda-on-the-trail",
    "two-pigeons",
    "dog-and-chocolate",
    "blank"
];

/// A file, or else a shipped scene.
pub(crate) fn open(name: &Path) -> Result<Scene> {
    match name.metadata() {
        Ok(found) if found.len() > MOST_BYTES => {
            Err(bad!("{} is {} bytes, but a scene may be at most 16 MB", name.display(), found.len()))
        }
        Ok(found) if !found.is_dir() => crate::files::load(name, Scene::parse),
        _ => {
            let place = find_name("scene", &name.to_string_lossy(), SCENES.iter().map(|(name, _)| name));
            Scene::parse(SCENES[place.map_err(|error| error.at(format!("there is no file {}", name.display())))?].1)
        }
    }
}
