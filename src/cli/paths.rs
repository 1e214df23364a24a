//! The files that a command names, checked against each other before the long work.

use std::path::{Path, PathBuf};

use super::jobs::Resumable;
use super::session::Session;
use crate::error::{Result, bad};
use crate::files::output::{Destination, check_writable};
use crate::{files, plot};

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Plain,
    Plot,
    Picture,
    /// This and a checkpoint hold all of what they go on from, so they may replace it.
    Save,
    Checkpoint,
}

#[derive(Default)]
pub(super) struct Paths<'a> {
    /// Each with whether it is the save or the checkpoint that the command goes on from.
    inputs: Vec<(&'a Path, bool)>,
    outputs: Vec<(&'a Path, Output)>,
}

impl<'a> Paths<'a> {
    pub fn reading(mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.inputs
            .extend(paths.into_iter().map(|path| (path.as_path(), false)));
        self
    }

    pub fn going_on_from(mut self, path: Option<&'a PathBuf>) -> Self {
        self.inputs.extend(path.map(|path| (path.as_path(), true)));
        self
    }

    fn with(mut self, paths: impl IntoIterator<Item = &'a PathBuf>, output: Output) -> Self {
        self.outputs
            .extend(paths.into_iter().map(|path| (path.as_path(), output)));
        self
    }

    pub fn writing(self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.with(paths, Output::Plain)
    }

    pub fn plotting(self, path: &'a Option<PathBuf>) -> Self {
        self.with(path, Output::Plot)
    }

    pub fn drawing(self, path: &'a Option<PathBuf>) -> Self {
        self.with(path, Output::Picture)
    }

    pub fn saving(self, path: &'a Option<PathBuf>) -> Self {
        self.with(path, Output::Save)
    }

    pub fn resuming(self, flags: &'a Resumable) -> Self {
        self.going_on_from(flags.resume.as_ref())
            .with(&flags.checkpoint, Output::Checkpoint)
    }

    /// Refuses an output that cannot be written, or that would replace an input or another output,
    /// however they are spelt.
    pub fn check(self, session: &Session) -> Result<()> {
        // A shipped scene's name is no file, and a pipe cannot be replaced.
        let files = self.inputs.iter().filter(|(path, _)| path.is_file());
        let inputs: Vec<_> = files
            .filter_map(|input| Some((input, Destination::File(input.0.canonicalize().ok()?))))
            .collect();
        let mut taken: Vec<(&Path, Destination)> = Vec::new();
        for (path, output) in self.outputs {
            match output {
                Output::Plot => plot::check_name(path).map(drop)?,
                Output::Picture => files::check_png_name(path)?,
                _ => {}
            }
            let destination = check_writable(path)?;
            let name = path.display();
            let may_continue = [Output::Save, Output::Checkpoint].contains(&output);
            let mut at_risk = inputs
                .iter()
                .filter(|((_, is_continued), _)| !(may_continue && *is_continued));
            if let Some(((input, _), _)) = at_risk.find(|(_, place)| destination.is(place)) {
                return Err(bad!(
                    "the output {name} would replace the input {}; give it another name",
                    input.display()
                ));
            }
            if let Some((other, _)) = taken.iter().find(|(_, place)| destination.is(place)) {
                let also = if other.as_os_str() == path {
                    String::new()
                } else {
                    format!(", once as {}", other.display())
                };
                return Err(bad!("{name} is named for two different outputs{also}"));
            }
            if destination == Destination::StandardOutput {
                if output == Output::Checkpoint {
                    return Err(bad!(
                        "--checkpoint is {name}, which is standard output, but a checkpoint must \
                         be a file"
                    ));
                }
                session.give_up_standard_output(path)?;
            }
            taken.push((path, destination));
        }
        Ok(())
    }
}
