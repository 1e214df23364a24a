//! Where the window's model comes from, and noticing that its file has changed.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files;
use crate::model::Model;

/// In seconds.
const LOOK_EVERY: f64 = 0.3;

pub(super) struct ModelFile {
    /// Or an example's name.
    pub path: PathBuf,
    /// What it held when it was last read, if it could be.
    seen: Option<Result<String, String>>,
    next_look: f64,
}

impl ModelFile {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            seen: None,
            next_look: 0.0,
        }
    }

    pub fn is_an_example(&self) -> bool {
        files::may_be_a_name(&self.path)
    }

    /// As a shell needs it.
    pub fn quoted(&self) -> String {
        let text = self.path.display().to_string();
        let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
        let text = match text.starts_with('-') {
            true => Path::new(".").join(text).display().to_string(),
            false => text,
        };
        match text.chars().all(is_plain) {
            true => text,
            false if cfg!(windows) => format!("\"{text}\""),
            false => format!("'{}'", text.replace('\'', "'\\''")),
        }
    }

    /// The model, the first time and whenever its text has changed. A file's time would miss two
    /// saves in one second.
    pub fn news(&mut self, ui: &egui::Ui) -> Option<Result<Model>> {
        if self.is_an_example() {
            let is_new = self.seen.replace(Ok(String::new())).is_none();
            return is_new.then(|| Model::open(&self.path));
        }
        let now = ui.input(|input| input.time);
        ui.ctx().request_repaint_after_secs(LOOK_EVERY as f32);
        if now < self.next_look {
            return None;
        }
        self.next_look = now + LOOK_EVERY;
        let text = files::load(&self.path, |text| Ok(text.to_owned()));
        let seen = Some(text.as_ref().cloned().map_err(ToString::to_string));
        let is_new = std::mem::replace(&mut self.seen, seen) != self.seen;
        is_new.then(|| Model::parse(&self.path.display().to_string(), &text?))
    }
}
