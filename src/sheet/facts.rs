//! The sheet's constants, from `assets/facts.toml`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::error::{Result, bad, find_name, within};
use crate::files::keys;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Pace {
    /// Quick enough to watch.
    #[default]
    Play,
    Life,
}

#[derive(Clone)]
pub(crate) struct Fact {
    /// At each pace.
    pub values: [f64; 2],
    pub unit: String,
    pub range: RangeInclusive<f64>,
    pub standing: String,
    pub source: String,
}

#[derive(Clone)]
pub(crate) struct Facts {
    pub all: BTreeMap<String, Fact>,
    /// The names that `by` may use.
    pub sources: Vec<String>,
    pub pace: Pace,
}

impl Facts {
    /// Refuses a constant without a unit, a source or a standing.
    pub fn parse(text: &str) -> Result<Self> {
        keys::read(text, |top| {
            top.check_format(true)?;
            let tables = top.entries()?;
            let rows = |name| {
                tables.iter().find(|table| table.key == name).ok_or_else(|| bad!("[{name}] is missing"))?.entries()
            };
            let (units, sources) = (rows("unit")?, rows("source")?);
            let mut all = BTreeMap::new();
            for table in tables.iter().filter(|table| !["format", "unit", "source"].contains(&table.key)) {
                for item in table.entries()? {
                    let fitting = units.iter().filter(|unit| item.key.ends_with(&format!("_{}", unit.key)));
                    let unit =
                        fitting.max_by_key(|unit| unit.key.len()).ok_or_else(|| item.must_be("named with its unit"))?;
                    let [unit, least, most] = unit.list()?[..] else { return Err(unit.must_be("[unit, least, most]")) };
                    let ([play, by] | [play, _, by], [.., life, _]) = (&item.list()?[..], &item.list()?[..]) else {
                        return Err(item.must_be("[value, source] or [play, life, source]"));
                    };
                    let source = sources[by.name("source", sources.iter().map(|source| source.key))?];
                    let [standing, source] = source.list()?[..] else {
                        return Err(source.must_be("[standing, where from]"));
                    };
                    standing.name("standing", ["seen", "reported", "computed", "estimate", "tuned"])?;
                    let range = least.number()?..=most.number()?;
                    let values = [play.number_within(range.clone())?, life.number_within(range.clone())?];
                    let [unit, standing, source] = [unit.text()?, standing.text()?, source.text()?].map(String::from);
                    all.insert(format!("{}.{}", table.key, item.key), Fact { values, unit, range, standing, source });
                }
            }
            Ok(Self { all, sources: sources.iter().map(|source| source.key.into()).collect(), pace: Pace::Play })
        })
    }

    pub fn find(&self, name: &str) -> Option<f64> {
        self.all.get(name).map(|fact| fact.values[self.pace as usize])
    }

    /// A constant that the engine itself names.
    pub fn get(&self, name: &str) -> f64 {
        self.find(name).unwrap_or_else(|| panic!("facts.toml lacks {name}"))
    }

    /// Overrides a constant at both paces, and gives its proper name.
    pub fn set(&mut self, name: &str, value: f64) -> Result<String> {
        let place = find_name("fact", name, self.all.keys())?;
        let (name, fact) = self.all.iter_mut().nth(place).ok_or_else(|| bad!("there are no facts"))?;
        fact.values = [within(name, value, fact.range.clone())?; 2];
        Ok(name.clone())
    }
}
