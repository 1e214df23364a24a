//! What the window is asked to open, by name, by a file or by a link.

use std::path::{Path, PathBuf};

use crate::brief::Brief;
use crate::error::{Result, plain_name};
use crate::files::{self, keys};
use crate::lander::conditions::Conditions;
use crate::lander::config::Config;
use crate::lander::pilot::Pilot;
use crate::lander::pilot_file::parse_pilot;
use crate::race::settings::Choices;
use crate::sheet::data::own::{KINDS, OwnMaterials};
use crate::sheet::save::{Start, is_save};
use crate::sheet::scene::shipped;

/// A browser runs no models: their compiler would make its download too large.
pub(crate) const LABS: &[&str] = match cfg!(target_family = "wasm") {
    true => &["Race", "Lander", "Sheet"],
    false => &["Race", "Lander", "Sheet", "Model"],
};

const RACE_LESSON: &str = include_str!("../assets/lessons/lesson-race.toml");
const LANDER_LESSON: &str = include_str!("../assets/lessons/lesson-lander.toml");

/// Each one's name and its line in the menu. All but the first two are shipped scenes.
pub(crate) const LESSONS: [(&str, &str); 7] = [
    ("lesson-race", "Race: how many trials are enough?"),
    ("lesson-lander", "Lander: design without a designer"),
    ("lesson-cabbage", "Sheet: sort six mysteries"),
    ("lesson-fizz", "Sheet: how much soda uses up the vinegar?"),
    ("lesson-boiling", "Sheet: where does the heat go?"),
    ("lesson-titration", "Sheet: how strong is this acid?"),
    ("lesson-conductors", "Sheet: which strip carries heat best?"),
];

/// A lab, and what it is given.
pub(crate) enum Opening {
    Race(Choices),
    Lander(LanderOpening),
    Sheet(Option<Start>),
    /// A file, or an example's name.
    Model(PathBuf),
}

/// What is left out stays as it is.
#[derive(Default)]
pub(crate) struct LanderOpening {
    /// With its name.
    pub pilot: Option<(String, Pilot)>,
    pub conditions: Option<Conditions>,
    pub seed: Option<u64>,
    /// The one in which to show the pilot.
    pub world: Option<u64>,
    pub brief: Brief,
}

impl From<Config> for LanderOpening {
    fn from(config: Config) -> Self {
        Self {
            conditions: Some(config.choices.into()),
            seed: config.seed,
            brief: config.brief,
            ..Default::default()
        }
    }
}

impl From<Config> for Opening {
    fn from(config: Config) -> Self {
        Self::Lander(config.into())
    }
}

impl Opening {
    pub fn blank(tab: usize) -> Self {
        match tab {
            0 => Self::Race(Choices::default()),
            1 => Self::Lander(LanderOpening::default()),
            2 => Self::Sheet(None),
            _ => Self::Model("ruin".into()),
        }
    }

    pub fn tab(&self) -> usize {
        match self {
            Self::Race(_) => 0,
            Self::Lander(_) => 1,
            Self::Sheet(_) => 2,
            Self::Model(_) => 3,
        }
    }

    /// A sheet's lesson is part of its scene.
    pub fn brief(&self) -> Option<&Brief> {
        let brief = match self {
            Self::Race(choices) => &choices.brief,
            Self::Lander(opening) => &opening.brief,
            Self::Sheet(_) | Self::Model(_) => return None,
        };
        Some(brief).filter(|brief| **brief != Brief::default())
    }

    /// With another seed, if one is given. A save keeps its own.
    pub fn seeded(mut self, seed: Option<u64>) -> Self {
        match &mut self {
            Self::Race(choices) => choices.seed = seed.or(choices.seed),
            Self::Lander(opening) => opening.seed = seed.or(opening.seed),
            Self::Sheet(start) => *start = start.take().map(|start| start.seeded(seed)),
            Self::Model(_) => {}
        }
        self
    }

    pub fn with_brief(mut self, brief: &Brief) -> Self {
        match &mut self {
            Self::Race(choices) => choices.brief = brief.clone(),
            Self::Lander(opening) => opening.brief = brief.clone(),
            Self::Sheet(_) | Self::Model(_) => {}
        }
        self
    }

    /// A shipped lesson, or else a shipped scene.
    pub fn of_lesson(name: &str) -> Result<Self> {
        match plain_name(name).as_str() {
            "lesson-race" => Choices::parse(RACE_LESSON).map(Self::Race),
            "lesson-lander" => Config::parse(LANDER_LESSON).map(Self::from),
            _ => shipped::named(name).map(|scene| Self::Sheet(Some(scene.into()))),
        }
    }

    /// A scene or a save, or else a blank sheet, with files of materials added.
    pub fn with_materials(what: Option<&Path>, files: &[PathBuf]) -> Result<Self> {
        let scene = what.filter(|what| !what.as_os_str().eq_ignore_ascii_case("sheet"));
        let start = Start::open_with(
            scene.unwrap_or("blank".as_ref()),
            &OwnMaterials::load(files)?,
        )?;
        Ok(Self::Sheet(Some(start)))
    }

    /// A lab's name, a shipped scene's or config's, or a file, whose keys say which lab it is for.
    pub fn of(what: &Path) -> Result<Self> {
        let sheet = || Start::open(what).map(|start| Self::Sheet(Some(start)));
        if let Some(tab) = LABS
            .iter()
            .position(|name| what.as_os_str().eq_ignore_ascii_case(name))
        {
            return Ok(Self::blank(tab));
        }
        if let Some(config) =
            Config::shipped(&what.to_string_lossy()).filter(|_| !files::is_file(what))
        {
            return Ok(config.into());
        }
        let name = plain_name(&what.to_string_lossy());
        if !files::is_file(what) && LESSONS.iter().any(|(listed, _)| *listed == name) {
            return Self::of_lesson(&name);
        }
        if let Some(model) = Self::of_model(what)? {
            return Ok(model);
        }
        if !files::is_file(what) || is_save(what) {
            return sheet();
        }
        let names: Vec<String> = files::load(what, |text| {
            keys::read(text, |top| {
                Ok(top
                    .entries()?
                    .iter()
                    .map(|item| plain_name(item.key))
                    .collect())
            })
        })?;
        let has = |wanted: &str| {
            names
                .iter()
                .any(|name| wanted.split(' ').any(|wanted| wanted == name))
        };
        if has("genes layer controller") {
            let pilot = Some((what.display().to_string(), files::load(what, parse_pilot)?));
            Ok(Self::Lander(LanderOpening {
                pilot,
                ..Default::default()
            }))
        } else if has(
            "action change probe about seconds size-mm cell-mm pace room-c facts materials graph",
        ) || has("lesson")
            && names
                .iter()
                .all(|name| ["format", "seed", "lesson"].contains(&name.as_str()))
        {
            sheet()
        } else if KINDS.into_iter().any(has) {
            Self::with_materials(None, &[what.into()])
        } else if Config::own_keys().any(has) {
            files::load(what, Config::parse).map(Self::from)
        } else {
            files::load(what, Self::of_race)
        }
    }

    /// A mistake in the file is left for the window to show, where it can be mended.
    fn of_model(what: &Path) -> Result<Option<Self>> {
        #[cfg(not(target_family = "wasm"))]
        if files::may_be_a_name(what)
            && crate::model::examples::named(&what.to_string_lossy()).is_ok()
        {
            return Ok(Some(Self::Model(what.into())));
        }
        let ending = what.extension().unwrap_or_default();
        match ending.eq_ignore_ascii_case("wgsl") {
            true => files::load(what, |_| Ok(Some(Self::Model(what.into())))),
            false => Ok(None),
        }
    }

    pub fn of_race(config: &str) -> Result<Self> {
        let choices = Choices::parse(config)?;
        choices.apply(Default::default()).check()?;
        Ok(Self::Race(choices))
    }
}
