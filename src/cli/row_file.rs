//! A table that is written as the work goes, since its rows would not fit in memory.

use std::path::Path;

use super::session::{Progress, is_closed_pipe};
use crate::error::Result;
use crate::files::NewFile;
use crate::gpu::block_on;
use crate::job::{Job, Runner};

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

    /// Runs a job, with the `rows` of each slice, and says whether it got to the end.
    pub fn follow<J: Job>(
        &mut self,
        runner: &mut Runner<J>,
        progress: &Progress,
        rows: impl Fn(&Runner<J>) -> String,
    ) -> Result<bool> {
        loop {
            let before = runner.state.left().start;
            let is_going_on = block_on(runner.advance(&mut |work| progress.go_on(work)))?;
            if runner.state.left().start > before {
                self.add(|| rows(runner));
            }
            if !is_going_on || self.has_lost_its_reader() {
                return Ok(runner.state.is_finished());
            }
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
