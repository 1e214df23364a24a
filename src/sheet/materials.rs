//! Components, acids and materials, from `assets/materials.toml`.

use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::facts::Facts;
use super::planes::*;
use crate::error::{Result, bad, find_name};

/// Rows by name, in the file's order.
fn rows<'de, D: serde::Deserializer<'de>, T: serde::de::DeserializeOwned>(
    from: D,
) -> Result<Vec<(String, T)>, D::Error> {
    let row = |(name, value): (String, toml::Value)| Ok((name, value.try_into().map_err(serde::de::Error::custom)?));
    toml::Table::deserialize(from)?.into_iter().map(row).collect()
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
    /// 32 × its phase + its place in the phase.
    pub id: i32,
    pub row: Row,
}

/// What a name in a make-up stands for: where its mass is counted, and what it adds to the charge balance.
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
pub(crate) struct Pantry {
    pub facts: Facts,
    /// In the order of their planes.
    pub components: Vec<Component>,
    pub ingredients: Vec<Ingredient>,
    pub materials: Vec<Material>,
    pub indicator: Vec<(f64, [u8; 3])>,
    pub diets: Vec<(String, Diet)>,
}

pub(crate) const FACTS: &str = include_str!("../../assets/facts.toml");
pub(crate) const MATERIALS: &str = include_str!("../../assets/materials.toml");
pub(super) const PHASE_NAMES: [&str; PHASES as usize] = ["solute", "ion", "fat", "aloft", "powder", "solid", "sheet"];

pub(crate) fn colour(text: &str) -> Result<[u8; 3]> {
    let number = text.strip_prefix('#').filter(|hex| hex.len() == 6).and_then(|hex| u32::from_str_radix(hex, 16).ok());
    let [_, rgb @ ..] = number.ok_or_else(|| bad!("\"{text}\" is not a colour such as #20a0a8"))?.to_be_bytes();
    Ok(rgb)
}

impl Pantry {
    pub fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Pantry>> =
            LazyLock::new(|| Arc::new(Pantry::parse(FACTS, MATERIALS).expect("the shipped data is tested")));
        SHIPPED.clone()
    }

    pub fn parse(facts: &str, materials: &str) -> Result<Self> {
        let facts = Facts::parse(facts)?;
        let file: File = toml::from_str(materials).map_err(|why| bad!("{why}"))?;
        crate::files::check_format(file.format)?;

        // Besides the listed components there are the net charge, each acid, and what can be in the air: each light
        // powder as dust, and then each fat that burns as mist. Saves know them by this order.
        let ion = |name: &str| (name.to_owned(), Row { phase: "ion".into(), ..Row::default() });
        let mut listed = file.component.clone();
        listed.extend([ion("charge")].into_iter().chain(file.acid.iter().map(|(name, _)| ion(name))));
        let has = |name: &str, figure: &str| facts.find(&format!("{name}.{figure}")).is_some();
        let aloft = |name: &String, row: Row| {
            (format!("{name}-aloft"), Row { phase: "aloft".into(), like: Some(name.clone()), ..row })
        };
        for (name, row) in file.component.iter().filter(|(name, _)| has(name, "lifts_mm_s")) {
            listed.push(aloft(name, Row { look: row.look.clone(), ..Row::default() }));
        }
        for (name, _) in file.component.iter().filter(|(name, row)| row.phase == "fat" && has(name, "burning_j_g")) {
            listed.push(aloft(name, Row { tags: vec!["fat".into()], ..Row::default() }));
        }
        let mut components: Vec<Component> = Vec::new();
        for (name, row) in listed {
            let phase = find_name("phase", &row.phase, PHASE_NAMES)? as i32;
            let place = components.iter().filter(|earlier| earlier.id / 32 == phase).count() as i32;
            if place == if phase == ION { 16 } else { 31 } {
                return Err(bad!("{name} is one too many of the phase {}", row.phase));
            }
            components.push(Component { name, id: 32 * phase + place, row });
        }
        components.sort_by_key(|component| component.id);

        let indicator = file.indicator.iter().map(|(ph, text)| Ok((*ph, colour(text)?))).collect::<Result<_>>()?;
        let mut pantry =
            Self { facts, components, ingredients: Vec::new(), materials: Vec::new(), indicator, diets: file.species };
        if [pantry.id("water")?, pantry.id("minerals")?, pantry.id("paper")?] != [WATER, MINERALS, PAPER] {
            return Err(bad!("water and minerals must be the first solutes, and paper the first sheet"));
        }
        if !file.component.iter().any(|(_, row)| row.melts.as_deref() == Some("water")) {
            return Err(bad!("a solid must melt into water"));
        }
        for (name, _) in &file.component {
            pantry.ingredients.push(Ingredient { name: name.clone(), id: pantry.id(name)?, acid: None, charge: 0 });
        }
        for (name, acid) in &file.acid {
            let id = acid.residue.as_ref().map_or(Ok(MINERALS), |residue| pantry.id(residue))?;
            pantry.ingredients.push(Ingredient { name: name.clone(), id, acid: Some(pantry.id(name)?), charge: 0 });
        }
        for (name, salt) in &file.salt {
            let acid = salt.acid.as_ref().map(|acid| pantry.id(acid)).transpose()?;
            pantry.ingredients.push(Ingredient { name: name.clone(), id: MINERALS, acid, charge: salt.charge });
        }
        for (name, MakeUp { rest, with, by }) in file.material {
            let left = 100.0 - with.iter().map(|(_, grams)| grams).sum::<f64>();
            if left < 0.0 || !(with.is_empty() || by.as_ref().is_some_and(|by| super::sources::find(by).is_ok())) {
                return Err(bad!("the make-up of {name} needs a source, and at most 100 g"));
            }
            let part = |(name, grams): (String, f64)| Ok((pantry.ingredient(&name)?.clone(), grams / 100.0));
            let parts = [(rest, left)].into_iter().chain(with).map(part).collect::<Result<_>>()?;
            pantry.materials.push(Material { name, parts, by });
        }
        Ok(pantry)
    }

    pub fn component(&self, name: &str) -> Result<&Component> {
        let found = self.components.iter().find(|component| component.name == name);
        found.ok_or_else(|| bad!("there is no component {name}"))
    }

    pub fn id(&self, name: &str) -> Result<i32> {
        self.component(name).map(|component| component.id)
    }

    pub fn material(&self, name: &str) -> Result<usize> {
        find_name("material", name, self.materials.iter().map(|material| &material.name))
    }

    pub fn ingredient(&self, name: &str) -> Result<&Ingredient> {
        Ok(&self.ingredients[find_name("ingredient", name, self.ingredients.iter().map(|known| &known.name))?])
    }

    /// A component's own figure, or that of the one it is like, or that of its phase.
    pub fn figure(&self, facts: &Facts, component: &Component, name: &str) -> Option<f64> {
        let likes = std::iter::successors(Some(component), |one| self.component(one.row.like.as_ref()?).ok());
        let mut tables = likes.take(8).map(|one| &one.name).chain([&component.row.phase]);
        tables.find_map(|table| facts.find(&format!("{table}.{name}")))
    }

    /// The planes of the components of the phases before `phase`, counted from the first plane of all.
    pub fn planes_before(&self, phase: i32) -> i32 {
        FIXED_PLANES + self.components.iter().filter(|component| component.id / 32 < phase).count() as i32
    }
}
