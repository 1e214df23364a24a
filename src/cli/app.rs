//! `fieldtrial app`, which is also what the bare command does.

use std::path::PathBuf;

use super::session::{Ended, Session};
use crate::app::{self, Screenshot};
use crate::cli::paths::Paths;
use crate::error::{Result, bad, within};
use crate::link;
use crate::numbers::parse_number;
use crate::opening::Opening;

#[derive(clap::Args, Default)]
pub(super) struct App {
    /// race, lander, sheet or model; a scene, a save, a pilot, a config or a model's .wgsl; the name
    /// of one that is shipped; or a link
    #[arg(value_name = "LAB|FILE|LINK")]
    what: Option<PathBuf>,
    /// Add a file of your own materials to the sheet; repeat it for more
    #[arg(long, value_name = "FILE.toml")]
    materials: Vec<PathBuf>,
    /// Save the whole window, and exit
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// The simulated time to play to before the screenshot
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_number)]
    #[arg(requires = "screenshot")]
    at: f64,
}

impl App {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let what = self.what.as_deref().unwrap_or("race".as_ref());
        let link = what
            .to_str()
            .filter(|word| link::is_link(word) && !what.is_file());
        let opening = match (link, &self.materials[..]) {
            (Some(link), []) => link::open(link)?,
            (Some(_), _) => {
                return Err(bad!(
                    "a link has its own materials, and takes no --materials"
                ));
            }
            (None, []) => Opening::of(what)?,
            _ => Opening::with_materials(self.what.as_deref(), &self.materials)?,
        };
        let at_s = within("at", self.at, 0.0..=1e6)?;
        Paths::default()
            .reading(&self.what)
            .reading(&self.materials)
            .drawing(&self.screenshot)
            .check(session)?;
        let screenshot = self
            .screenshot
            .clone()
            .map(|path| Screenshot { path, at_s });
        app::run(&session.device(), session.flags.seed, opening, screenshot)?;
        if session.flags.json {
            let screenshot = self.screenshot.map(|path| path.display().to_string());
            session.print(
                || serde_json::json!({ "screenshot": screenshot }),
                String::new,
            )?;
        }
        Ok(Ended::Whole)
    }
}
