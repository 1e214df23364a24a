//! A table that is written as the work goes, since its rows would not fit in memory.

use std::path::Path;

use super::session::is_closed_pipe;
use crate::error::Result;
use crate::files::NewFile;

/// If it cannot be written, the totals are still worth finishing, so the error waits for the end.
pub(super) struct RowFile<'a>(Result<Option<NewFile<'a>>>);

impl<'a> RowFile<'a> {
    /// Without a path, it does nothing.
    pub fn create(path: Option<&'a Path>, header: &str) -> Self {
        let mut rows = Self(path.map(NewFile::create).transpose());
        rows.add(|| format!("{header}\n"));
        rows
    }

    pub fn add(&mut self, text: impl FnOnce() -> String) {
        if let Ok(Some(file)) = &mut self.0
            && let Err(why) = file.write(text().as_bytes())
        {
            self.0 = Err(why);
        }
    }

    pub fn has_lost_its_reader(&self) -> bool {
        self.0.as_ref().is_err_and(is_closed_pipe)
    }

    /// Rows from a device that has failed are not kept.
    pub fn finish(self, is_sound: bool) -> Result<()> {
        self.0?.filter(|_| is_sound).map_or(Ok(()), NewFile::finish)
    }
}
