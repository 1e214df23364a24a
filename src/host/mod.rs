//! This build, and the machine that it is running on.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod machine;

use serde_json::{Value, json};

pub(crate) use machine::*;

/// The commit that was built, ending in `-modified` if the sources differed from it. `build.rs`
/// finds it.
pub(crate) const COMMIT: Option<&str> = option_env!("FIELDTRIAL_COMMIT");

/// Tells this build from any other, even of the same commit.
pub(crate) fn build() -> Value {
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "commit": COMMIT,
        "sources": env!("FIELDTRIAL_SOURCES"),
        "target": env!("FIELDTRIAL_TARGET"),
        "profile": env!("FIELDTRIAL_PROFILE"),
    })
}
