//! Scenes: a sheet, what is done to it and when, and where it is measured. See `docs/scenes.md`.

use std::sync::Arc;

use glam::DVec2;

use super::animals::SPECIES;
use super::area::Area;
use super::facts::{Facts, Pace};
use super::materials::Pantry;
use super::planes::STEPS_A_SECOND;
use super::rules::Scales;
use crate::error::{Result, bad, within};
use crate::files::keys::{self, Item, Keys};

pub(crate) const MOST_SECONDS: f64 = 1e6;
pub(crate) const MOST_ANTS: u64 = 4_000_000;
pub(crate) const MOST_ANIMALS: u64 = 1000;
pub(crate) const MOST_BYTES: u64 = 16_000_000;
pub(crate) const CELSIUS: std::ops::RangeInclusive<f64> = -40.0..=600.0;
const MOST_CELLS_A_SIDE: i32 = 4096;
const MOST_PROBES: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tool {
    /// `material` is its place in the pantry.
    Add {
        material: usize,
        grams: f64,
        celsius: Option<f64>,
    },
    Wipe,
    Foil,
    Wall,
    Hotplate {
        celsius: f64,
    },
    Match,
    Lid,
    Fan {
        wind_mm_s: DVec2,
    },
    Scent {
        strength: f64,
    },
    Nest {
        count: u64,
    },
    /// Ants without a nest, all out at once; they take crumbs back to where they were put.
    Ants {
        count: u64,
        heading_deg: f64,
    },
    Scout,
    /// `species` is its place in `animals::SPECIES`.
    Animal {
        species: usize,
        count: u64,
        heading_deg: f64,
    },
    Hammer,
    Swat,
    Hand,
    Laser,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Action {
    pub tool: Tool,
    pub area: Area,
    /// The steps before which it acts.
    pub steps: std::ops::Range<i32>,
}

#[derive(Clone)]
pub(crate) struct Probe {
    pub name: String,
    pub area: Area,
}

#[derive(Clone)]
pub(crate) struct Scene {
    pub about: String,
    pub seconds: f64,
    pub seed: u64,
    pub size_mm: DVec2,
    pub cell_mm: f64,
    pub room_c: f64,
    pub pantry: Arc<Pantry>,
    /// The pantry's, at this scene's pace and with its overrides.
    pub facts: Facts,
    pub overrides: Vec<(String, f64)>,
    pub actions: Vec<Action>,
    pub probes: Vec<Probe>,
}

impl Tool {
    /// The ants, and the other animals, that it places.
    pub fn places(&self) -> [u64; 2] {
        match *self {
            Self::Nest { count } | Self::Ants { count, .. } => [count, 0],
            Self::Scout => [1, 0],
            Self::Animal { count, .. } => [0, count],
            _ => [0; 2],
        }
    }
}

pub(crate) fn step_at(seconds: f64) -> i32 {
    (seconds * f64::from(STEPS_A_SECOND)).round() as i32
}

pub(crate) fn seconds_at(step: i32) -> f64 {
    f64::from(step) / f64::from(STEPS_A_SECOND)
}

/// Each tool's name and its own keys.
const TOOLS: [(&str, &[&str]); 16] = [
    ("add", &["material", "grams", "celsius"]),
    ("wipe", &[]),
    ("foil", &[]),
    ("wall", &[]),
    ("hotplate", &["celsius"]),
    ("match", &[]),
    ("lid", &[]),
    ("fan", &["wind_mm_s"]),
    ("scent", &["strength"]),
    ("nest", &["count"]),
    ("scout", &[]),
    ("animal", &["species", "count", "heading_deg"]),
    ("hammer", &[]),
    ("swat", &[]),
    ("hand", &[]),
    ("laser", &[]),
];

fn pair(item: Item, range: std::ops::RangeInclusive<f64>) -> Result<DVec2> {
    let [x, y] = item.list()?[..] else { return Err(item.must_be("two numbers, as [x, y]")) };
    Ok(DVec2::new(x.number_within(range.clone())?, y.number_within(range)?))
}

impl Scene {
    pub fn blank(pantry: Arc<Pantry>) -> Self {
        Self {
            about: String::new(),
            seconds: 10.0,
            seed: 1,
            size_mm: DVec2::new(310.0, 230.0),
            cell_mm: 0.5,
            room_c: 20.0,
            facts: pantry.facts.clone(),
            pantry,
            overrides: Vec::new(),
            actions: Vec::new(),
            probes: Vec::new(),
        }
    }

    pub fn cells(&self) -> [i32; 2] {
        (self.size_mm / self.cell_mm).round().max(DVec2::ONE).as_ivec2().into()
    }

    /// The ants, and the other animals, that its actions place.
    pub fn census_of_actions(&self) -> [u64; 2] {
        self.actions.iter().map(|action| action.tool.places()).fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]])
    }

    pub fn scales(&self) -> Scales<'_> {
        Scales { pantry: &self.pantry, facts: &self.facts, cell_mm: self.cell_mm, room_c: self.room_c }
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, Pantry::shipped())
    }

    pub fn parse_with(text: &str, pantry: Arc<Pantry>) -> Result<Self> {
        keys::read(text, |top| {
            top.check_format(true)?;
            let known = [
                "format", "about", "seconds", "seed", "size_mm", "cell_mm", "pace", "room_c", "facts", "action",
                "probe",
            ];
            let (keys, mut scene) = (top.keys(&known)?, Self::blank(pantry));
            scene.about = keys.get("about").map_or(Ok(""), Item::text)?.into();
            scene.seconds = keys.number("seconds", 0.0..=MOST_SECONDS)?.unwrap_or(scene.seconds);
            scene.seed = keys.get("seed").map_or(Ok(scene.seed), Item::count)?;
            scene.size_mm = keys.get("size_mm").map_or(Ok(scene.size_mm), |size| pair(size, 0.1..=16_384.0))?;
            scene.cell_mm = keys.number("cell_mm", 0.1..=4.0)?.unwrap_or(scene.cell_mm);
            scene.room_c = keys.number("room_c", -30.0..=60.0)?.unwrap_or(scene.room_c);
            scene.facts.pace =
                [Pace::Play, Pace::Life][keys.get("pace").map_or(Ok(0), |pace| pace.name("pace", ["play", "life"]))?];
            let [across, down] = scene.cells();
            if across.max(down) > MOST_CELLS_A_SIDE {
                let error =
                    bad!("size_mm and cell_mm make {across} × {down} cells, but at most 4096 × 4096 are allowed");
                return Err(keys.need("size_mm")?.here(error));
            }
            for item in keys.get("facts").map_or(Ok(Vec::new()), Item::entries)? {
                // Without quotes, TOML makes a table of the part before the dot.
                let (table, items) = if item.is_table() {
                    (format!("{}.", item.key), item.entries()?)
                } else {
                    (String::new(), vec![item])
                };
                for item in items {
                    let value = item.number()?;
                    let name =
                        scene.facts.set(&format!("{table}{}", item.key), value).map_err(|error| item.here(error))?;
                    scene.overrides.push((name, value));
                }
            }
            let list = |key| {
                keys.get(key).map_or(Ok(Vec::new()), |item| if item.is_table() { Ok(vec![item]) } else { item.list() })
            };
            let (mut ants, mut others) = (0, 0);
            for item in list("action")? {
                let action = scene.action(item)?;
                let [more_ants, more_others] = action.tool.places();
                ants = within("the count of all ants", ants + more_ants, 0..=MOST_ANTS)
                    .map_err(|error| item.here(error))?;
                others = within("the count of all other animals", others + more_others, 0..=MOST_ANIMALS)
                    .map_err(|error| item.here(error))?;
                scene.actions.push(action);
            }
            for item in list("probe")? {
                scene.probes.push(scene.probe(item)?);
            }
            Ok(scene)
        })
    }

    fn area(&self, keys: &Keys, place: &str, radius_mm: f64) -> Result<Area> {
        let item = keys.need(place)?;
        let listed = item.list()?;
        let points = if listed.first().is_some_and(|first| first.list().is_ok()) { listed } else { vec![item] };
        let path_mm = points.into_iter().map(|point| pair(point, -1e6..=1e6)).collect::<Result<_>>()?;
        let area = Area { path_mm, radius_mm: keys.number("radius_mm", 1e-3..=1e6)?.unwrap_or(radius_mm) };
        if area.nearest_on(self.size_mm).1 > area.radius_mm {
            return Err(item.here(bad!(
                "{place} is wholly off the sheet, which is {} × {} mm",
                self.size_mm.x,
                self.size_mm.y
            )));
        }
        Ok(area)
    }

    fn action(&self, item: Item) -> Result<Action> {
        let shared = ["tool", "at_s", "until_s", "path_mm", "radius_mm"];
        let tool = item.entries()?.into_iter().find(|entry| entry.key.trim().eq_ignore_ascii_case("tool"));
        let tool = tool.ok_or_else(|| item.here(bad!("an action needs `tool`")))?;
        let (name, own) = TOOLS[tool.name("tool", TOOLS.map(|(name, _)| name))?];
        let keys = item.keys(&[&shared, own].concat())?;
        let count = |item: Item| within("count", item.count()?, 0..=MOST_ANTS).map_err(|error| item.here(error));
        let tool = match name {
            "add" => Tool::Add {
                material: keys
                    .need("material")?
                    .name("material", self.pantry.materials.iter().map(|material| &material.name))?,
                grams: keys.need("grams")?.number_within(1e-9..=1e9)?,
                celsius: keys.number("celsius", CELSIUS)?,
            },
            "wipe" => Tool::Wipe,
            "foil" => Tool::Foil,
            "wall" => Tool::Wall,
            "hotplate" => Tool::Hotplate { celsius: keys.need("celsius")?.number_within(CELSIUS)? },
            "match" => Tool::Match,
            "lid" => Tool::Lid,
            "fan" => Tool::Fan { wind_mm_s: pair(keys.need("wind_mm_s")?, -1000.0..=1000.0)? },
            "scent" => Tool::Scent { strength: keys.number("strength", 0.0..=1.0)?.unwrap_or(1.0) },
            "nest" => Tool::Nest { count: count(keys.need("count")?)? },
            "animal" => {
                let count = keys.get("count").map_or(Ok(1), count)?;
                let heading_deg = keys.number("heading_deg", -360.0..=360.0)?.unwrap_or(0.0);
                match keys
                    .need("species")?
                    .name("species", SPECIES.iter().map(|species| species.name).chain(["ant"]))?
                {
                    species if species < SPECIES.len() => Tool::Animal { species, count, heading_deg },
                    _ => Tool::Ants { count, heading_deg },
                }
            }
            "scout" => Tool::Scout,
            "hammer" => Tool::Hammer,
            "swat" => Tool::Swat,
            "hand" => Tool::Hand,
            _ => Tool::Laser,
        };
        let at_s = keys.number("at_s", 0.0..=MOST_SECONDS)?.unwrap_or(0.0);
        let start = step_at(at_s);
        let end = match (keys.number("until_s", 0.0..=MOST_SECONDS)?, &tool) {
            (Some(until_s), _) if until_s <= at_s => {
                return Err(keys.need("until_s")?.must_be(&format!("after at_s, which is {at_s}")));
            }
            (None, Tool::Hand | Tool::Laser) => {
                return Err(item.here(bad!("{name} needs `until_s`, when it has travelled its path")));
            }
            (_, Tool::Foil | Tool::Wall | Tool::Scout | Tool::Ants { .. } | Tool::Animal { .. }) => start,
            (Some(until_s), _) => step_at(until_s),
            (None, Tool::Hotplate { .. } | Tool::Lid | Tool::Fan { .. }) => i32::MAX,
            (None, Tool::Match) => start + step_at(self.facts.get("match.life_s")),
            (None, Tool::Swat) => start + step_at(self.facts.get("alarm.swat_s")),
            (None, _) => start,
        };
        Ok(Action { tool, area: self.area(&keys, "path_mm", 3.0)?, steps: start..end.max(start + 1) })
    }

    fn probe(&self, item: Item) -> Result<Probe> {
        let keys = item.keys(&["name", "at_mm", "radius_mm"])?;
        let (name, area) = (keys.need("name")?.text()?, self.area(&keys, "at_mm", 1.0)?);
        if area.path_mm.len() > 1 {
            return Err(keys.need("at_mm")?.must_be("one point, as [x, y]"));
        }
        if self.probes.iter().any(|earlier| earlier.name == name) {
            return Err(item.here(bad!("there are two probes named \"{name}\"")));
        }
        within("the number of probes", self.probes.len() + 1, 1..=MOST_PROBES).map_err(|error| item.here(error))?;
        Ok(Probe { name: name.into(), area })
    }
}
