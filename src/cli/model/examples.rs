//! `model examples`.

use serde_json::json;

use crate::cli::session::{Ended, Session};
use crate::error::Result;
use crate::model::examples::{self, EXAMPLES, about};

#[derive(clap::Args)]
pub(in crate::cli) struct Examples {
    /// The one to print
    name: Option<String>,
}

impl Examples {
    pub fn run(self, session: &Session) -> Result<Ended> {
        if let Some(name) = &self.name {
            let (name, text) = examples::named(name)?;
            let json = || json!({ "name": name, "about": about(text), "source": text });
            session.print(json, || text.trim_end().into())?;
            return Ok(Ended::Whole);
        }
        let entry = |(name, text)| json!({ "name": name, "about": about(text) });
        let lines = EXAMPLES.map(|(name, text)| format!("{name:<10}{}\n", about(text)));
        let advice =
            "\n`model run ruin` runs one, and `model examples ruin > mine.wgsl` copies it.";
        session.print(
            || json!({ "examples": EXAMPLES.map(entry) }),
            || lines.concat() + advice,
        )?;
        Ok(Ended::Whole)
    }
}
