//! Tags by the names that files give them.

use crate::error::{Result, find_name};
use crate::sheet::layout::Tags;

/// Each tag's name and bit.
fn all() -> Vec<(String, i32)> {
    let named = |(name, bit): (&str, i32)| {
        (
            name.trim_start_matches("IS_")
                .to_lowercase()
                .replace('_', "-"),
            bit,
        )
    };
    Tags::entries().into_iter().map(named).collect()
}

pub(crate) fn tag_bits(names: &[String]) -> Result<i32> {
    let tags = all();
    let mut bits = 0;
    for name in names {
        bits |= tags[find_name("tag", name, tags.iter().map(|(known, _)| known))?].1;
    }
    Ok(bits)
}

pub(crate) fn tag_names(bits: i32) -> Vec<String> {
    all()
        .into_iter()
        .filter(|(_, bit)| bits & bit != 0)
        .map(|(name, _)| name)
        .collect()
}
