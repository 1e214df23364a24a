//! What a browser tells of its machine.

use std::path::PathBuf;

use crate::browser::KEPT_FOLDER;

pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(KEPT_FOLDER.into())
}

pub(crate) fn cache_folder() -> Option<PathBuf> {
    data_folder()
}

/// With the browser's version, on which its shader compiler depends.
pub(crate) fn operating_system() -> Option<String> {
    Some(crate::browser::description())
}

/// It is not told, and a tablet ends a tab that takes much more.
pub(crate) fn memory_bytes() -> Option<u64> {
    Some(1_000_000_000)
}
