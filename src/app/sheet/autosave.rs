//! Keeps the sandbox on disk every few seconds, so that a kill or a power cut loses little.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::stage::Stage;
use crate::app::background::Background;
use crate::app::services::Services;
use crate::error::Result;
use crate::files;
use crate::sheet::save::Save;

const EVERY: Duration = Duration::from_secs(5);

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
    writing: Option<Background<()>>,
    pub latest: Option<Arc<Save>>,
}

impl Autosave {
    pub fn new(services: &Services) -> Self {
        let path = services
            .kept("autosave.sheet")
            .filter(|_| !services.is_posing);
        let earlier = path.clone().filter(|path| path.is_file());
        Self {
            path,
            earlier,
            edits: 0,
            kept: (0, 0),
            due: Instant::now(),
            writing: None,
            latest: None,
        }
    }

    pub fn earlier(&self) -> Option<&PathBuf> {
        self.earlier.as_ref()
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
        if self.edits == 0 || self.kept == (self.edits, stage.simulation.now()) {
            return Ok(self.writing.as_ref().map(|_| Duration::from_millis(200)));
        }
        let began = Instant::now();
        let wait = self.due.saturating_duration_since(Instant::now());
        if !closing && (!wait.is_zero() || self.writing.is_some() || stage.is_busy()) {
            return Ok(Some(wait.max(Duration::from_millis(200))));
        }
        stage.arrive()?;
        let save = self.latest.insert(Arc::new(stage.save()?)).clone();
        // However large the sheet, this takes at most a fiftieth of the window's time.
        self.kept = (self.edits, stage.simulation.now());
        self.due = Instant::now() + EVERY.max(began.elapsed() * 50);
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(files::failed(&path))?;
        if let Some(earlier) = self.earlier.as_mut().filter(|earlier| **earlier == path) {
            // A copy, so that there is an autosave at every moment.
            *earlier = path.with_file_name("autosave-before.sheet");
            files::write(
                earlier,
                std::fs::read(&path).map_err(files::unreadable(&path))?,
            )?;
        }
        let job = self
            .writing
            .insert(Background::start((), move |_| save.write(&path)));
        if closing {
            job.wait().map(|()| None)
        } else {
            Ok(Some(Duration::from_millis(200)))
        }
    }
}
