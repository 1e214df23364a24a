//! Checkpoints: a job, and how far it has got.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use crate::error::{Error, Result, bad};
use crate::files::document::Document;
use crate::files::output::Destination;
use crate::files::{FORMAT, Label, NewFile, checksum, damaged};
use crate::host::COMMIT;

#[derive(Deserialize)]
struct Stored {
    format: Option<i64>,
    kind: Option<String>,
    checksum: Option<String>,
    state: Option<Box<RawValue>>,
}

/// `read` gets the text of its state, once that has matched its checksum.
pub(super) fn load<T>(
    path: &Path,
    wanted: &str,
    read: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    let Stored {
        format,
        kind,
        checksum,
        state,
    } = crate::files::load_json(path, "checkpoint")?;
    Label { format, kind }
        .check("checkpoint", &[wanted])
        .map_err(|error| error.at(path.display()))?;
    let checked = || {
        let state = state.ok_or_else(|| bad!("it has no state"))?;
        checksum::of_json(&state)?.check(checksum.as_deref())?;
        read(state.get())
    };
    checked().map_err(damaged(path))
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|why| bad!("{why}"))
}

/// Says why a checkpoint that was found is of no use, if it is of another job or no further on than
/// the one in hand.
pub(crate) fn check_same_job_and_as_far<J: Serialize, P: PartialOrd>(
    [found, ours]: [(J, P); 2],
) -> Result<()> {
    match crate::files::first_difference(&json!(found.0), &json!(ours.0)) {
        Some((key, found, ours)) => Err(bad!(
            "it is of another job, whose {key} is {found} and not {ours}"
        )),
        None if found.1 < ours.1 => Err(bad!("it has not got as far as the one that is resumed")),
        None => Ok(()),
    }
}

/// Writes a checkpoint now and then, if there is a path for it.
pub(crate) struct Checkpointer {
    path: Option<PathBuf>,
    kind: &'static str,
    due: Instant,
    spent: Duration,
    has_warned: bool,
}

impl Checkpointer {
    const EVERY: Duration = Duration::from_secs(5);

    pub fn new(path: Option<PathBuf>, kind: &'static str) -> Self {
        Self {
            path,
            kind,
            due: Instant::now() + Self::EVERY,
            spent: Duration::ZERO,
            has_warned: false,
        }
    }

    /// One that writes nothing.
    pub fn none() -> Self {
        Self::new(None, "")
    }

    pub(super) fn kind(&self) -> &'static str {
        self.kind
    }

    /// The checkpoint's path, if a file with something in it is already there.
    pub fn occupied(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| {
            path.metadata()
                .is_ok_and(|found| found.is_file() && found.len() > 0)
        })
    }

    /// Whether the checkpoint will be written over this file.
    pub fn replaces(&self, file: &Path) -> bool {
        let places = self
            .occupied()
            .and_then(|path| Destination::of(path).ok())
            .zip(file.canonicalize().ok());
        places.is_some_and(|(ours, theirs)| ours.is(&Destination::File(theirs)))
    }

    /// Deals with a file that is where the checkpoint will go, unless it is the one that the job is
    /// `resumed` from. A scheduler that requeues a job runs the same command again, so if `read`
    /// accepts the file, the job goes on from it. If not, it is kept under another name.
    pub fn take_over<T>(
        &self,
        resumed: Option<&Path>,
        read: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(path) = self
            .occupied()
            .filter(|_| !resumed.is_some_and(|file| self.replaces(file)))
        else {
            return Ok(None);
        };
        match read(path) {
            Ok(state) => {
                log::warn!(
                    "going on from {}, which is a checkpoint of this job",
                    path.display()
                );
                Ok(Some(state))
            }
            Err(why) => {
                let kept = keep_beside(path)?;
                log::warn!(
                    "cannot go on from {}, so it is kept as {} ({why})",
                    path.display(),
                    kept.display()
                );
                Ok(None)
            }
        }
    }

    pub fn is_wanted(&self) -> bool {
        self.path.is_some()
    }

    /// Notes time that was spent in gathering the next checkpoint's state.
    pub fn count_as_saving(&mut self, spent: Duration) {
        self.spent += spent;
    }

    pub fn is_due(&self) -> bool {
        self.is_wanted() && Instant::now() >= self.due
    }

    /// A checkpoint that cannot be written on the way is no reason to give up the work. The next
    /// one may succeed, and the last one's failure is the command's.
    pub fn forgive(&mut self, saved: Result<()>) -> Result<()> {
        let Err(why @ Error::Write { .. }) = &saved else {
            return saved;
        };
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("{why}; the work goes on, and so do the tries to write it");
        }
        Ok(())
    }

    pub fn save(&mut self, state: &impl Serialize) -> Result<()> {
        let kind = self.kind;
        self.save_by(|path| {
            let (state, checksum) = checksum::sealed(state);
            let label = json!({
                "format": FORMAT,
                "kind": kind,
                "commit": COMMIT,
                "checksum": checksum.to_string(),
            });
            let mut file = NewFile::create(path)?;
            file.add(|out| Document::from(label).with_json("state", state).write(out))?;
            file.finish()
        })
    }

    /// For a state that has a file format of its own.
    pub fn save_by(&mut self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let Some(path) = &self.path else {
            return Ok(());
        };
        let began = Instant::now();
        let written = write(path);
        // However large the state, saving takes at most a twentieth of the run.
        self.due = Instant::now()
            + Self::EVERY.max((began.elapsed() + std::mem::take(&mut self.spent)) * 20);
        written
    }
}

/// Copies `sweep.json` to the first free name of `sweep.old-1.json`, `sweep.old-2.json`… and gives
/// that name.
pub(crate) fn keep_beside(path: &Path) -> Result<PathBuf> {
    let ending = path.extension().map_or(String::new(), |ending| {
        format!(".{}", ending.to_string_lossy())
    });
    let mut names = (1u64..).map(|number| path.with_extension(format!("old-{number}{ending}")));
    let kept = names
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default();
    let mut earlier = File::open(path).map_err(crate::files::unreadable(path))?;
    let mut copy = NewFile::create(&kept)?;
    copy.add(|out| std::io::copy(&mut earlier, out).map(drop))?;
    copy.finish()?;
    // It may have been private. Some disks keep no permissions.
    _ = earlier
        .metadata()
        .and_then(|found| std::fs::set_permissions(&kept, found.permissions()));
    Ok(kept)
}
