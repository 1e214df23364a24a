//! Writing to the path that a user named, so that a failure damages nothing and the path stays what
//! it was.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use crate::error::{Error, Result, bad};

/// Where the bytes for a path must go.
#[derive(PartialEq)]
pub(crate) enum Destination {
    /// `-`, or any other name for it, such as `/dev/stdout`.
    StandardOutput,
    /// A pipe or a device, which cannot be replaced, and is written as it is.
    Stream,
    /// A regular file, which may not exist yet, by its path without links.
    File(PathBuf),
}

pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether one of the program's own streams leads to this file or pipe. Terminals and `/dev/null`
/// do not count, since nothing is spoilt if two writers share one.
#[cfg(unix)]
fn leads_to(stream: impl std::os::fd::AsFd, found: &Metadata) -> bool {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    let ours = stream
        .as_fd()
        .try_clone_to_owned()
        .and_then(|ours| File::from(ours).metadata());
    !found.file_type().is_char_device()
        && ours.is_ok_and(|ours| (ours.dev(), ours.ino()) == (found.dev(), found.ino()))
}

#[cfg(not(unix))]
fn leads_to<T>(_: T, _: &Metadata) -> bool {
    false
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            return Ok(Self::StandardOutput);
        }
        match path.metadata() {
            Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder, not a file")),
            Ok(found) if leads_to(io::stdout(), &found) => Ok(Self::StandardOutput),
            // The system would let root write it, and anyone replace it.
            Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Ok(found) if !found.is_file() || leads_to(io::stderr(), &found) => Ok(Self::Stream),
            Ok(_) => path.canonicalize().map(Self::File),
            Err(why) if why.kind() == ErrorKind::NotFound => place_to_be(path).map(Self::File),
            Err(why) => Err(why),
        }
    }

    /// Whether writing here would replace or spoil what is at `other`.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            // Hard links, and letter case on some disks, give one file several paths.
            (Self::File(a), Self::File(b)) => {
                a == b || same_file::is_same_file(a, b).unwrap_or(false)
            }
            _ => [self, other] == [&Self::StandardOutput; 2],
        }
    }
}

/// Where a file that does not exist will be, at the end of any links that await it.
fn place_to_be(path: &Path) -> io::Result<PathBuf> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    if let Ok(target) = path.read_link() {
        return place_to_be(&folder.join(target));
    }
    let no_folder =
        |folder: &Path| io::Error::other(format!("there is no folder {}", folder.display()));
    let name = path
        .file_name()
        .filter(|_| !path.to_string_lossy().ends_with(std::path::is_separator));
    Ok(folder
        .canonicalize()
        .map_err(|_| no_folder(folder))?
        .join(name.ok_or_else(|| no_folder(path))?))
}

/// An output under way. A regular file takes its name only once it is whole.
pub(crate) struct NewFile<'a> {
    path: &'a Path,
    writer: BufWriter<Box<dyn Write>>,
    draft: Option<Unfinished>,
}

#[cfg(not(target_family = "wasm"))]
type Unfinished = Draft;
#[cfg(target_family = "wasm")]
type Unfinished = super::storage::Draft;

/// A temporary file beside the one that it will replace.
struct Draft {
    file: File,
    name: TempPath,
    place: PathBuf,
}

impl Draft {
    /// Where to write for a path, with a draft if that is a regular file.
    fn begin(path: &Path) -> io::Result<(Box<dyn Write>, Option<Self>)> {
        Ok(match Destination::of(path)? {
            Destination::StandardOutput => (Box::new(io::stdout()), None),
            Destination::Stream => (Box::new(File::options().append(true).open(path)?), None),
            Destination::File(place) => {
                let draft = Self::beside(place)?;
                (Box::new(draft.file.try_clone()?), Some(draft))
            }
        })
    }

    fn beside(place: PathBuf) -> io::Result<Self> {
        // Opening it finds out whether we may write it, which a rename would never ask.
        let earlier = place
            .exists()
            .then(|| File::options().append(true).open(&place)?.metadata())
            .transpose()?;
        // Opened the ordinary way, so that a new file gets the user's usual permissions.
        let made = tempfile::Builder::new().make_in(place.parent().unwrap_or(&place), |name| {
            File::create_new(name)
        });
        let (file, name) = made?.into_parts();
        if let Some(earlier) = earlier {
            // Only root may give a file away, and some disks keep no permissions; the contents
            // matter more.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                _ = (
                    fchown(&file, None, Some(earlier.gid())),
                    fchown(&file, Some(earlier.uid()), None),
                );
            }
            _ = file.set_permissions(earlier.permissions());
        }
        Ok(Self { file, name, place })
    }

    fn put_in_place(self) -> io::Result<()> {
        let Self {
            file,
            mut name,
            place,
        } = self;
        file.sync_all()?;
        // A browser's file has nothing to close.
        #[cfg_attr(target_family = "wasm", allow(clippy::drop_non_drop))]
        drop(file);
        patiently(is_held_by_a_scanner, || std::fs::rename(&name, &place))?;
        name.disable_cleanup(true);
        Ok(())
    }
}

/// On Windows, virus scanners and indexers open each new file for a moment, and while they do it
/// cannot be renamed.
fn is_held_by_a_scanner(why: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows)
        && matches!(
            why.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION)
        )
}

/// Tries again, for four seconds in all, while the failure is one that passes.
fn patiently(
    passes: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for doublings in 0..12 {
        match attempt() {
            Err(why) if passes(&why) => std::thread::sleep(Duration::from_millis(1 << doublings)),
            ended => return ended,
        }
    }
    attempt()
}

impl<'a> NewFile<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        let (writer, draft) = Unfinished::begin(path).map_err(failed(path))?;
        Ok(Self {
            path,
            writer: BufWriter::with_capacity(1 << 16, writer),
            draft,
        })
    }

    /// Lets `fill` write the next part.
    pub fn add(
        &mut self,
        fill: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<()> {
        fill(&mut self.writer).map_err(failed(self.path))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.add(|writer| writer.write_all(bytes))
    }

    pub fn finish(mut self) -> Result<()> {
        self.add(Write::flush)?;
        drop(self.writer);
        self.draft
            .map_or(Ok(()), Unfinished::put_in_place)
            .map_err(failed(self.path))
    }
}

/// For encoders that keep their writer.
impl Write for NewFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

pub(crate) fn failed<E: Into<Box<dyn std::error::Error + Send + Sync>>>(
    path: &Path,
) -> impl Fn(E) -> Error {
    move |why| {
        // The system's own error is kept as it is, so that a closed pipe can be told from a full
        // disk.
        let source = why
            .into()
            .downcast()
            .map_or_else(io::Error::other, |system| *system);
        Error::Write {
            path: if is_dash(path) {
                "standard output".into()
            } else {
                path.into()
            },
            source,
        }
    }
}

/// Finds a bad output path before the long work. A pipe is not opened, since its reader would take
/// that for the end.
pub(crate) fn check_writable(path: &Path) -> Result<Destination> {
    let refused = |why| bad!("cannot write {}: {why}", path.display());
    let destination = Destination::of(path).map_err(refused)?;
    if let Destination::File(place) = &destination {
        Draft::beside(place.clone()).map_err(refused)?;
    }
    Ok(destination)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut file = NewFile::create(path)?;
    file.write(bytes.as_ref())?;
    file.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_is_tried_again_only_while_its_failure_is_one_that_passes() {
        for (failure, attempts_expected) in
            [(ErrorKind::ResourceBusy, 4), (ErrorKind::StorageFull, 1)]
        {
            let mut attempts = 0;
            let fail_thrice = || {
                attempts += 1;
                if attempts <= 3 {
                    Err(failure.into())
                } else {
                    Ok(())
                }
            };
            let ended = patiently(|why| why.kind() == ErrorKind::ResourceBusy, fail_thrice);
            assert_eq!(
                (attempts, ended.is_ok()),
                (attempts_expected, attempts_expected == 4)
            );
        }
    }
}
