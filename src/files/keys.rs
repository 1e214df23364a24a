//! TOML as people type it: keys in any letter case, whole numbers for decimals, and errors that give the line.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::line_at;
use crate::error::{Error, Result, bad, find_name, within};
use crate::numbers::{parse_count, parse_number};

/// One value of a document, with the key that led to it.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    text: &'a str,
}

/// Parses `text` and hands its top table to `read`.
pub(crate) fn read<T>(text: &str, read: impl FnOnce(Item) -> Result<T>) -> Result<T> {
    let table = DeTable::parse(text).map_err(|why| {
        let line = line_at(text, why.span().map_or(0, |span| span.start));
        let typed: String =
            text.lines().nth(line - 1).unwrap_or_default().trim().replace('\r', "\\r").chars().take(80).collect();
        bad!("line {line}: {} in `{typed}`", why.message())
    })?;
    let top = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    read(Item { key: "the file", value: &top, text })
}

/// A table whose keys are all known.
pub(crate) struct Keys<'a> {
    whole: Item<'a>,
    items: Vec<(&'static str, Item<'a>)>,
}

impl<'a> Keys<'a> {
    pub fn get(&self, key: &str) -> Option<Item<'a>> {
        self.items.iter().find(|(known, _)| *known == key).map(|&(_, item)| item)
    }

    pub fn need(&self, key: &str) -> Result<Item<'a>> {
        self.get(key).ok_or_else(|| self.whole.here(bad!("{} needs `{key}`", self.whole.key)))
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.get(key).map(|item| item.number_within(range)).transpose()
    }
}

impl<'a> Item<'a> {
    /// Places an error at this value's line.
    pub fn here(self, error: Error) -> Error {
        error.at(format!("line {}", line_at(self.text, self.value.span().start)))
    }

    fn typed(self) -> &'a str {
        self.text.get(self.value.span()).unwrap_or_default()
    }

    pub fn must_be(self, what: &str) -> Error {
        let typed: String = self.typed().lines().next().unwrap_or_default().chars().take(80).collect();
        self.here(bad!("{} is {typed}, but must be {what}", self.key))
    }

    /// A table's values, in the file's order.
    pub fn entries(self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        Ok(table.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..self }).collect())
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    /// A table, refused if it has an unknown key or the same one in two spellings.
    pub fn keys(self, known: &[&'static str]) -> Result<Keys<'a>> {
        let mut keys = Keys { whole: self, items: Vec::new() };
        for item in self.entries()? {
            let key = known[find_name("key", item.key, known).map_err(|error| item.here(error))?];
            if keys.get(key).is_some() {
                return Err(item.here(bad!("{key} is set twice")));
            }
            keys.items.push((key, item));
        }
        Ok(keys)
    }

    /// Checks the top table's `format` before anything else, since a newer one explains unknown keys.
    pub fn check_format(self, needed: bool) -> Result<()> {
        match self.entries()?.into_iter().find(|item| item.key.trim().eq_ignore_ascii_case("format")) {
            Some(item) => super::check_format(item.count()?.min(1 << 32) as i64).map_err(|error| item.here(error)),
            None if needed => Err(bad!("the line `format = {}` is missing at the top", super::FORMAT)),
            None => Ok(()),
        }
    }

    pub fn list(self) -> Result<Vec<Self>> {
        let values = self.value.get_ref().as_array().ok_or_else(|| self.must_be("a list"))?;
        Ok(values.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    /// The place of this text among `known`.
    pub fn name<S: AsRef<str>>(self, what: &str, known: impl IntoIterator<Item = S>) -> Result<usize> {
        find_name(what, self.text()?, known).map_err(|error| self.here(error))
    }

    /// Numbers and switches may stand in quotes.
    fn bare(self) -> &'a str {
        self.value.get_ref().as_str().unwrap_or(self.typed())
    }

    pub fn number(self) -> Result<f64> {
        parse_number(self.bare()).map_err(|_| self.must_be("a finite number, with a point for decimals"))
    }

    pub fn number_within(self, range: RangeInclusive<f64>) -> Result<f64> {
        within(self.key, self.number()?, range).map_err(|error| self.here(error))
    }

    pub fn count(self) -> Result<u64> {
        parse_count(self.bare()).map_err(|_| self.must_be("a whole number, 0 or more"))
    }

    pub fn switch(self) -> Result<bool> {
        crate::numbers::parse_switch(self.bare()).map_err(|_| self.must_be("true or false"))
    }
}
