//! Keeps the sandbox every few seconds, so that a kill or a power cut loses little.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::stage::Stage;
use crate::app::background::Background;
use crate::app::services::Services;
use crate::error::Result;
use crate::files;
use crate::gpu::Transfer;
use crate::sheet::save::Save;

const EVERY: Duration = Duration::from_secs(5);
const SOON: Duration = Duration::from_millis(200);

pub(super) struct Autosave {
    path: Option<PathBuf>,
    /// Where the last visit's sheet is: it is moved aside before this visit's is first written.
    earlier: Option<PathBuf>,
    /// A count of what the user has done. A scene that is only watched is not worth the earlier
    /// one's place.
    pub edits: u64,
    /// The edits and the step that were last kept.
    kept: (u64, i32),
    due: Instant,
    coming: Option<Transfer<Save>>,
    writing: Option<Background<()>>,
    pub latest: Option<Arc<Save>>,
}

impl Autosave {
    pub fn new(services: &Services) -> Self {
        let path = services
            .kept("autosave.sheet")
            .filter(|_| !services.is_posing);
        let earlier = path.clone().filter(|path| files::is_file(path));
        Self {
            path,
            earlier,
            edits: 0,
            kept: (0, 0),
            due: Instant::now(),
            coming: None,
            writing: None,
            latest: None,
        }
    }

    pub fn earlier(&self) -> Option<&PathBuf> {
        self.earlier.as_ref()
    }

    /// What was on its way is asked for again.
    pub fn forget_the_device(&mut self) {
        if self.coming.take().is_some() {
            self.kept = (0, 0);
        }
    }

    /// Saves if it is time, and says how soon to call again.
    pub fn tend(&mut self, stage: &mut Stage, closing: bool) -> Result<Option<Duration>> {
        let Some(path) = self.path.clone() else {
            return Ok(None);
        };
        // After a failure it stays off, and does not complain every few seconds.
        self.write(path, stage, closing).inspect_err(|error| {
            self.path
                .take_if(|_| !matches!(error, crate::Error::Device(_)));
        })
    }

    fn write(
        &mut self,
        path: PathBuf,
        stage: &mut Stage,
        closing: bool,
    ) -> Result<Option<Duration>> {
        if let Some(job) = &mut self.writing {
            if closing { job.wait() } else { job.poll() }?;
        }
        self.writing.take_if(|job| !job.is_running());
        let is_behind = self.edits > 0 && self.kept != (self.edits, stage.simulation.now());
        if is_behind && self.coming.is_none() {
            let began = Instant::now();
            let wait = self.due.saturating_duration_since(began);
            if !closing && (!wait.is_zero() || self.writing.is_some() || stage.is_busy()) {
                return Ok(Some(wait.max(SOON)));
            }
            stage.arrive()?;
            self.coming = Some(stage.save()?);
            self.kept = (self.edits, stage.simulation.now());
            // However large the sheet, this takes at most a fiftieth of the window's time.
            self.due = Instant::now() + EVERY.max(began.elapsed() * 50);
        }
        if let Some(save) = self.coming.take_if(|save| save.is_ready()) {
            let save = self.latest.insert(Arc::new(save.wait()?)).clone();
            self.set_the_earlier_aside(&path)?;
            let job = Background::start((), move |_| async move { save.write(&path) });
            self.writing = Some(job);
            if let Some(mut job) = self.writing.take_if(|_| closing) {
                job.wait()?;
            }
        }
        Ok((self.coming.is_some() || self.writing.is_some()).then_some(SOON))
    }

    fn set_the_earlier_aside(&mut self, path: &Path) -> Result<()> {
        files::make_folder_for(path)?;
        if let Some(earlier) = self.earlier.as_mut().filter(|earlier| *earlier == path) {
            // A copy, so that there is an autosave at every moment.
            *earlier = path.with_file_name("autosave-before.sheet");
            files::write(earlier, files::read(path)?)?;
        }
        Ok(())
    }
}
