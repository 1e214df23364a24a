//! What rests on each source. That is read off the facts and the materials themselves.

use super::materials::Catalogue;
use super::sources::Source;

impl Source {
    /// The constants whose values it gives.
    pub fn constants<'a>(&self, catalogue: &'a Catalogue) -> Vec<&'a str> {
        let ours = catalogue
            .facts
            .all
            .iter()
            .filter(|(_, fact)| fact.source.name == self.name);
        ours.map(|(name, _)| name.as_str()).collect()
    }

    /// The materials whose make-up it gives.
    pub fn materials<'a>(&self, catalogue: &'a Catalogue) -> Vec<&'a str> {
        let ours = catalogue
            .materials
            .iter()
            .filter(|material| material.by.as_ref() == Some(&self.name));
        ours.map(|material| material.name.as_str()).collect()
    }

    /// Its standing and its uses, in a few words.
    pub fn verdict(&self) -> String {
        format!(
            "{}; {}",
            self.standing.name(),
            self.uses
                .iter()
                .map(|one| one.name())
                .collect::<Vec<_>>()
                .join(", ")
        )
    }

    /// What rests on it, under headings.
    pub fn resting(&self, catalogue: &Catalogue) -> Vec<(&'static str, String)> {
        let lists = [
            ("Constants", self.constants(catalogue).join(", ")),
            ("Shaped", self.shaped.join(", ")),
            ("Materials", self.materials(catalogue).join(", ")),
            ("Tests", self.tests.join(", ")),
        ];
        lists
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .collect()
    }
}
