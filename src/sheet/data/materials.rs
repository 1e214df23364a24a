//! Components, acids and materials, from `assets/materials.toml`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::facts::Facts;
use crate::error::{Result, bad, find_name};
use crate::sheet::event::EventKind;
use crate::sheet::layout::*;

/// Rows by name, in the file's order.
fn rows<'de, D: serde::Deserializer<'de>, T: serde::de::DeserializeOwned>(
    from: D,
) -> Result<Vec<(String, T)>, D::Error> {
    let row = |(name, value): (String, toml::Value)| {
        Ok((name, value.try_into().map_err(serde::de::Error::custom)?))
    };
    toml::Table::deserialize(from)?
        .into_iter()
        .map(row)
        .collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: i64,
    indicator: Vec<(f64, String)>,
    #[serde(deserialize_with = "rows")]
    component: Vec<(String, Row)>,
    #[serde(deserialize_with = "rows")]
    acid: Vec<(String, Acid)>,
    #[serde(deserialize_with = "rows")]
    salt: Vec<(String, Salt)>,
    #[serde(deserialize_with = "rows")]
    material: Vec<(String, MakeUp)>,
    #[serde(default)]
    caution: BTreeMap<EventKind, BTreeMap<String, String>>,
    #[serde(deserialize_with = "rows")]
    species: Vec<(String, Diet)>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Row {
    pub phase: String,
    pub like: Option<String>,
    pub melts: Option<String>,
    pub turns: Option<String>,
    pub dissolves: Option<String>,
    pub ash: Option<String>,
    pub alkali: Option<String>,
    pub look: Option<(String, f64)>,
    pub tags: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Acid {
    residue: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Salt {
    acid: Option<String>,
    charge: i32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MakeUp {
    rest: String,
    #[serde(default, deserialize_with = "rows")]
    with: Vec<(String, f64)>,
    by: Option<String>,
}

/// A species' dealings with matter, by tags.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Diet {
    pub eats: Vec<String>,
    pub refuses: Vec<String>,
    pub avoids: Vec<String>,
    /// Whether it walks into pools.
    pub wades: bool,
}

/// One plane of matter.
pub(crate) struct Component {
    pub name: String,
    pub id: Id,
    pub plane: Plane,
    pub row: Row,
}

impl Component {
    pub fn phase(&self) -> Phase {
        self.id / IDS_PER_PHASE
    }

    pub fn is_acid(&self) -> bool {
        self.phase() == ION && self.id != CHARGE
    }
}

/// What a name in a make-up stands for: where its mass is counted, and what it adds to the charge
/// balance.
#[derive(Clone)]
pub(crate) struct Ingredient {
    pub name: String,
    pub id: i32,
    pub acid: Option<i32>,
    pub charge: i32,
}

pub(crate) struct Material {
    pub name: String,
    /// Shares of 1.
    pub parts: Vec<(Ingredient, f64)>,
    /// The source of its make-up.
    pub by: Option<String>,
}

/// Everything that the sheet is made from.
pub(crate) struct Catalogue {
    pub facts: Facts,
    /// In the order of their planes.
    pub components: Vec<Component>,
    pub ingredients: Vec<Ingredient>,
    pub materials: Vec<Material>,
    pub indicator: Vec<(f64, [u8; 3])>,
    pub diets: Vec<(String, Diet)>,
    /// What to say of a component when something happens.
    cautions: Vec<(EventKind, Id, String)>,
}

pub(crate) const FACTS: &str = include_str!("../../../assets/facts.toml");
pub(crate) const MATERIALS: &str = include_str!("../../../assets/materials.toml");
/// In the order of their numbers.
pub(crate) const PHASE_NAMES: [&str; PHASES as usize] =
    ["solute", "ion", "fat", "aloft", "powder", "solid", "sheet"];

pub(crate) fn colour(text: &str) -> Result<[u8; 3]> {
    let number = text
        .strip_prefix('#')
        .filter(|hex| hex.len() == 6)
        .and_then(|hex| u32::from_str_radix(hex, 16).ok());
    let [_, rgb @ ..] = number
        .ok_or_else(|| bad!("\"{text}\" is not a colour such as #20a0a8"))?
        .to_be_bytes();
    Ok(rgb)
}

/// Besides the listed components there are the net charge, each acid, and what can be in the air:
/// each light powder as dust, and each fat that burns as mist.
fn all_components(file: &File, facts: &Facts) -> Vec<(String, Row)> {
    let has = |name: &str, figure: &str| facts.find(&format!("{name}.{figure}")).is_some();
    let ion = |name: &str| {
        (
            name.to_owned(),
            Row {
                phase: "ion".into(),
                ..Row::default()
            },
        )
    };
    let aloft = |name: &String, row: Row| {
        (
            format!("{name}-aloft"),
            Row {
                phase: "aloft".into(),
                like: Some(name.clone()),
                ..row
            },
        )
    };
    let mut all = file.component.clone();
    all.push(ion("charge"));
    all.extend(file.acid.iter().map(|(name, _)| ion(name)));
    for (name, row) in file
        .component
        .iter()
        .filter(|(name, _)| has(name, "lifts_mm_s"))
    {
        all.push(aloft(
            name,
            Row {
                look: row.look.clone(),
                ..Row::default()
            },
        ));
    }
    for (name, _) in file
        .component
        .iter()
        .filter(|(name, row)| row.phase == "fat" && has(name, "burning_j_g"))
    {
        all.push(aloft(
            name,
            Row {
                tags: vec!["fat".into()],
                ..Row::default()
            },
        ));
    }
    all
}

/// Gives each its id and its plane. Those that the rules name come first in their phases.
fn numbered(mut rows: Vec<(String, Row)>) -> Result<Vec<Component>> {
    let first = ["water", "minerals", "paper"];
    rows.sort_by_key(|(name, _)| {
        first
            .iter()
            .position(|other| other == name)
            .unwrap_or(first.len())
    });
    let mut components: Vec<Component> = Vec::new();
    for (name, row) in rows {
        let phase = find_name("phase", &row.phase, PHASE_NAMES)? as Phase;
        let place = components
            .iter()
            .filter(|earlier| earlier.phase() == phase)
            .count() as i32;
        // A mask is not negative, and the sum of the ions' charges must not wrap.
        let room = if phase == ION { 16 } else { IDS_PER_PHASE - 1 };
        if place == room {
            return Err(bad!(
                "{name} is one too many of the phase {}, which has room for {room}",
                row.phase
            ));
        }
        components.push(Component {
            name,
            id: IDS_PER_PHASE * phase + place,
            plane: Plane::default(),
            row,
        });
    }
    components.sort_by_key(|component| component.id);
    for (plane, component) in (FIXED_PLANES..).zip(&mut components) {
        component.plane = Plane(plane);
    }
    Ok(components)
}

impl Catalogue {
    pub fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Catalogue>> = LazyLock::new(|| {
            Arc::new(Catalogue::parse(FACTS, MATERIALS).expect("the shipped data is tested"))
        });
        SHIPPED.clone()
    }

    pub fn parse(facts: &str, materials: &str) -> Result<Self> {
        let facts = Facts::parse(facts)?;
        let file: File = toml::from_str(materials).map_err(|why| bad!("{why}"))?;
        crate::files::check_format(file.format)?;

        let components = numbered(all_components(&file, &facts))?;
        let indicator = file
            .indicator
            .iter()
            .map(|(ph, text)| Ok((*ph, colour(text)?)))
            .collect::<Result<_>>()?;
        let mut catalogue = Self {
            facts,
            components,
            ingredients: Vec::new(),
            materials: Vec::new(),
            indicator,
            diets: file.species,
            cautions: Vec::new(),
        };
        let built_in = [
            catalogue.id("water")?,
            catalogue.id("minerals")?,
            catalogue.id("paper")?,
        ];
        if built_in != [WATER, MINERALS, PAPER] {
            return Err(bad!(
                "water and minerals must be solutes, and paper a sheet"
            ));
        }
        if !file
            .component
            .iter()
            .any(|(_, row)| row.melts.as_deref() == Some("water"))
        {
            return Err(bad!("a solid must melt into water"));
        }
        for (name, _) in &file.component {
            catalogue.ingredients.push(Ingredient {
                name: name.clone(),
                id: catalogue.id(name)?,
                acid: None,
                charge: 0,
            });
        }
        for (name, acid) in &file.acid {
            let id = acid
                .residue
                .as_ref()
                .map_or(Ok(MINERALS), |residue| catalogue.id(residue))?;
            catalogue.ingredients.push(Ingredient {
                name: name.clone(),
                id,
                acid: Some(catalogue.id(name)?),
                charge: 0,
            });
        }
        for (name, salt) in &file.salt {
            let acid = salt
                .acid
                .as_ref()
                .map(|acid| catalogue.id(acid))
                .transpose()?;
            catalogue.ingredients.push(Ingredient {
                name: name.clone(),
                id: MINERALS,
                acid,
                charge: salt.charge,
            });
        }
        for (name, MakeUp { rest, with, by }) in file.material {
            let left = 100.0 - with.iter().map(|(_, grams)| grams).sum::<f64>();
            if left < 0.0
                || !(with.is_empty()
                    || by
                        .as_ref()
                        .is_some_and(|by| super::sources::find(by).is_ok()))
            {
                return Err(bad!(
                    "the make-up of {name} needs a source, and at most 100 g"
                ));
            }
            let part = |(name, grams): (String, f64)| {
                Ok((catalogue.ingredient(&name)?.clone(), grams / 100.0))
            };
            let parts = [(rest, left)]
                .into_iter()
                .chain(with)
                .map(part)
                .collect::<Result<_>>()?;
            catalogue.materials.push(Material { name, parts, by });
        }
        for (event, cautions) in file.caution {
            for (name, text) in cautions {
                catalogue.cautions.push((event, catalogue.id(&name)?, text));
            }
        }
        Ok(catalogue)
    }

    pub fn component(&self, name: &str) -> Result<&Component> {
        let found = self
            .components
            .iter()
            .find(|component| component.name == name);
        found.ok_or_else(|| bad!("there is no component {name}"))
    }

    pub fn id(&self, name: &str) -> Result<i32> {
        self.component(name).map(|component| component.id)
    }

    pub fn material(&self, name: &str) -> Result<usize> {
        find_name(
            "material",
            name,
            self.materials.iter().map(|material| &material.name),
        )
    }

    pub fn ingredient(&self, name: &str) -> Result<&Ingredient> {
        Ok(&self.ingredients[find_name(
            "ingredient",
            name,
            self.ingredients.iter().map(|known| &known.name),
        )?])
    }

    /// A component's own figure, or that of the one it is like, or that of its phase.
    pub fn figure(&self, facts: &Facts, component: &Component, name: &str) -> Option<f64> {
        let likes = std::iter::successors(Some(component), |one| {
            self.component(one.row.like.as_ref()?).ok()
        });
        let mut tables = likes
            .take(8)
            .map(|one| &one.name)
            .chain([&component.row.phase]);
        tables.find_map(|table| facts.find(&format!("{table}.{name}")))
    }

    /// Those of a material's components, for one kind of event.
    pub fn cautions(&self, material: usize, event: EventKind) -> impl Iterator<Item = &str> {
        let parts = &self.materials[material].parts;
        let has = |id: Id| {
            parts
                .iter()
                .any(|(part, _)| part.id == id || part.acid == Some(id))
        };
        self.cautions
            .iter()
            .filter(move |(on, id, _)| *on == event && has(*id))
            .map(|(.., text)| text.as_str())
    }

    pub fn find_ingredient(&self, name: &str) -> Option<&Ingredient> {
        self.ingredients.iter().find(|known| known.name == name)
    }

    /// What burnt paper leaves: its ash, and its alkali.
    pub fn paper_residues(&self) -> Result<[Id; 2]> {
        match &self.component("paper")?.row {
            Row {
                ash: Some(ash),
                alkali: Some(alkali),
                ..
            } => Ok([self.id(ash)?, self.id(alkali)?]),
            _ => Err(bad!("paper needs ash and alkali")),
        }
    }

    /// How many each phase has.
    pub fn components_by_phase(&self) -> [i32; PHASES as usize] {
        let mut counts = [0; _];
        self.components
            .iter()
            .for_each(|component| counts[component.phase() as usize] += 1);
        counts
    }
}
