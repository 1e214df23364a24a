//! `fieldtrial sheet …`.

mod recorders;
mod run;
mod run_report;
mod sweep;
mod sweep_report;

use serde_json::{Value, json};

use super::session::{Ended, Session};
use crate::error::Result;
use crate::sheet::data::materials::Catalogue;
use crate::sheet::measure::fields::Field;
use crate::sheet::scene::Scene;
use crate::sheet::scene::shipped::{self, SCENES};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run a scene or go on with a save, and read its probes
    Run(run::Run),
    /// Run scenes with many seeds and values of facts, side by side
    Sweep(sweep::Sweep),
    /// Join the shards of a sweep
    Merge(sweep::Merge),
    /// List the shipped scenes, or print one to start your own from
    Scenes { name: Option<String> },
    /// List the constants that a scene can override
    Facts,
    /// List the fields that `run --record` can write
    Fields,
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Ended> {
        match self {
            Self::Run(run) => return run.run(session),
            Self::Sweep(sweep) => return sweep.run(session),
            Self::Merge(merge) => return merge.run(session),
            Self::Scenes { name: None } => scenes(session),
            Self::Scenes { name: Some(name) } => scene(session, &name),
            Self::Facts => facts(session),
            Self::Fields => {
                let names = Field::names(&Catalogue::shipped());
                session.print(|| json!({ "fields": names }), || names.join("\n"))
            }
        }
        .map(|()| Ended::Whole)
    }
}

fn scene(session: &Session, name: &str) -> Result<()> {
    let (name, text) = shipped::find(name)?;
    session.print(
        || json!({ "name": name, "text": text }),
        || text.trim_end().into(),
    )
}

fn scenes(session: &Session) -> Result<()> {
    let about = |(name, text): &(&'static str, &str)| Ok((*name, Scene::parse(text)?.about));
    let scenes: Vec<(&str, String)> = SCENES.iter().map(about).collect::<Result<_>>()?;
    let listed: Vec<Value> = scenes
        .iter()
        .map(|(name, about)| json!({ "name": name, "about": about }))
        .collect();
    let lines = || {
        scenes
            .iter()
            .map(|(name, about)| format!("{name:19}{about}"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    session.print(|| json!({ "scenes": listed }), lines)
}

fn facts(session: &Session) -> Result<()> {
    let catalogue = Catalogue::shipped();
    let lines = catalogue.facts.all.iter().map(|(name, fact)| {
        let [play, life] = fact.values;
        let life = if play == life {
            String::new()
        } else {
            format!(" (life: {life})")
        };
        format!(
            "{name:38}{play}{life} {}, {}",
            fact.unit,
            fact.source.standing.name()
        )
    });
    session.print(
        || json!({ "facts": super::sources::constants(&catalogue) }),
        || lines.collect::<Vec<_>>().join("\n"),
    )
}
