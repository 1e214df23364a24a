//! `fieldtrial link`.

use std::path::PathBuf;

use super::session::{Ended, Session};
use crate::error::Result;
use crate::link;
use crate::opening::Opening;

#[derive(clap::Args)]
pub(super) struct Link {
    /// A scene, a save, a pilot or a config; or the name of one that is shipped
    #[arg(value_name = "FILE")]
    what: PathBuf,
    /// The address of a copy of the web folder. Without one, only `fieldtrial app` opens the link
    #[arg(long, value_name = "URL")]
    base: Option<String>,
}

impl Link {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let opening = Opening::of(&self.what)?.seeded(session.flags.seed);
        let link = link::join(
            &self.base.unwrap_or_default(),
            &link::fragment_of(&opening)?,
        )?;
        session.print(
            || serde_json::json!({ "link": link }),
            || format!("{link}\n"),
        )?;
        Ok(Ended::Whole)
    }
}
