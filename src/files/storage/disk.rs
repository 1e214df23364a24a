//! Files on a disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// With its size, if that is known.
pub(crate) fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Ok((file, size))
}

/// Whether it can be read more than once.
pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// A pipe can be read too.
pub(crate) fn can_be_read(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_dir())
}

pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}
