//! `fieldtrial shaders`.

use std::path::PathBuf;

use serde_json::json;

use super::session::{Ended, Session};
use crate::error::Result;
use crate::files;

#[derive(clap::Args)]
pub(super) struct Shaders {
    /// The folder to write into; it is made if need be
    folder: PathBuf,
}

impl Shaders {
    pub fn run(self, session: &Session) -> Result<Ended> {
        std::fs::create_dir_all(&self.folder).map_err(files::failed(&self.folder))?;
        let mut written = Vec::new();
        for source in crate::verify::sources() {
            let path = self.folder.join(source.name.replace(' ', "-") + ".wgsl");
            files::write(&path, source.text(None))?;
            written.push(path.display().to_string());
        }
        session
            .print(|| json!({ "files": written }), || written.join("\n"))
            .map(|()| Ended::Whole)
    }
}
