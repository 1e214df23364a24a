//! A lesson's title and instructions, which any lab's file may have under `[lesson]`.

use crate::error::Result;
use crate::files::keys::{Item, Keys};

pub(crate) const MAX_TITLE_LETTERS: usize = 200;
pub(crate) const MAX_INSTRUCTION_LETTERS: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Brief {
    pub title: String,
    /// An empty line parts one step from the next.
    pub instructions: String,
}

impl Brief {
    pub const KEYS: [&str; 2] = ["title", "instructions"];

    pub fn of_keys(keys: &Keys) -> Result<Self> {
        let text = |key, most| keys.get(key).map_or(Ok(""), |item| item.text_within(most));
        Ok(Self {
            title: text("title", MAX_TITLE_LETTERS)?.into(),
            instructions: text("instructions", MAX_INSTRUCTION_LETTERS)?.replace("\r\n", "\n"),
        })
    }

    /// From a table that holds nothing else.
    pub fn read(table: Item) -> Result<Self> {
        Self::of_keys(&table.keys(&Self::KEYS)?)
    }

    /// Nothing, if it is empty. It must come after a file's plain keys.
    pub fn to_toml(&self) -> String {
        if *self == Self::default() {
            return String::new();
        }
        let [title, instructions] =
            [&self.title, &self.instructions].map(|text| toml::Value::from(text.as_str()));
        format!("\n[lesson]\ntitle = {title}\ninstructions = {instructions}\n")
    }

    /// Lines that follow each other are one paragraph, so a file's may be of any length.
    pub fn steps(&self) -> Vec<String> {
        let lines = Vec::from_iter(self.instructions.lines().map(str::trim));
        let paragraphs = lines.split(|line| line.is_empty());
        let steps = paragraphs.filter(|lines| !lines.is_empty());
        steps.map(|lines| lines.join(" ")).collect()
    }
}

#[cfg(test)]
#[test]
fn empty_lines_part_the_steps_however_the_file_was_saved() {
    let text = "Title = 'T'\r\ninstructions = \'\'\'\r\none\r\n more\r\n \r\n\r\ntwo\r\n\'\'\'";
    let brief = crate::files::keys::read(text, Brief::read).unwrap();
    assert_eq!(brief.steps(), ["one more", "two"]);
}
