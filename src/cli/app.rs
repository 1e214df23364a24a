//! `fieldtrial app`, which is also what the bare command does.

use std::path::{Path, PathBuf};

use super::session::{Ended, Session, check_outputs, check_png};
use crate::app::{self, Opening, Screenshot};
use crate::error::{Result, plain_name, within};
use crate::files::{self, keys};
use crate::lander::genome::parse_pilot;
use crate::numbers::parse_number;
use crate::race::settings::Choices;
use crate::sheet::shipped;

#[derive(clap::Args, Default)]
pub(super) struct App {
    /// race, lander or sheet; a scene, a pilot or a race's config; or a shipped scene's name
    #[arg(value_name = "LAB|FILE")]
    what: Option<PathBuf>,
    /// Save the whole window, and exit
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// The simulated time to play to before the screenshot
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_number, requires = "screenshot")]
    at: f64,
}

/// A file's keys say which lab it is for.
fn opening(what: &Path) -> Result<Opening> {
    let scene = || shipped::open(what).map(|scene| Opening::Sheet(Some(Box::new(scene))));
    match what.to_string_lossy().to_lowercase().as_str() {
        "race" => return Ok(Opening::Race(Choices::default())),
        "lander" => return Ok(Opening::Lander(None)),
        "sheet" => return Ok(Opening::Sheet(None)),
        _ if !what.is_file() => return scene(),
        _ => {}
    }
    let names: Vec<String> = files::load(what, |text| {
        keys::read(text, |top| Ok(top.entries()?.iter().map(|item| plain_name(item.key)).collect()))
    })?;
    let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&name.as_str()));
    if has(&["genes"]) {
        Ok(Opening::Lander(Some((what.display().to_string(), files::load(what, parse_pilot)?))))
    } else if has(&["action", "probe", "about", "seconds", "size-mm", "cell-mm", "pace", "room-c", "facts"]) {
        scene()
    } else {
        let choices = files::load(what, Choices::parse)?;
        choices.apply(Default::default()).check().map(|()| Opening::Race(choices))
    }
}

impl App {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let opening = opening(self.what.as_deref().unwrap_or("race".as_ref()))?;
        let at_s = within("at", self.at, 0.0..=1e6)?;
        check_png(&self.screenshot)?;
        check_outputs(&None, &[&self.screenshot])?;
        let screenshot = self.screenshot.clone().map(|path| Screenshot { path, at_s });
        app::run(&session.flags.device, session.flags.seed, opening, screenshot)?;
        if session.flags.json {
            super::session::print_line(
                &serde_json::json!({ "screenshot": self.screenshot.map(|path| path.display().to_string()) })
                    .to_string(),
            )?;
        }
        Ok(Ended::Whole)
    }
}
