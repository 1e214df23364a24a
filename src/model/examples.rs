//! The models that are shipped.

use crate::error::{Result, find_name};

macro_rules! shipped {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../assets/models/", $name, ".wgsl")))),*]
    };
}

/// Each one's name and text.
pub(crate) const EXAMPLES: [(&str, &str); 5] =
    shipped!["ruin", "birthday", "epidemic", "option", "race"];

pub(crate) fn named(name: &str) -> Result<(&'static str, &'static str)> {
    Ok(EXAMPLES[find_name("example", name, EXAMPLES.map(|(name, _)| name))?])
}

/// What the comment on its first lines says, other than the file's name.
pub(crate) fn about(text: &str) -> String {
    let lines = text.lines().map_while(|line| line.strip_prefix("//"));
    let lines = lines.map(str::trim).skip_while(|it| it.ends_with(".wgsl"));
    let paragraph = lines.take_while(|line| !line.is_empty());
    Vec::from_iter(paragraph).join(" ")
}
