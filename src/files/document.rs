//! A JSON object whose long parts are made as they are written. As a tree of values, a million rows
//! take gigabytes.

use std::io::{self, Write};

use serde_json::Value;
use serde_json::value::RawValue;

use super::table::fields;

enum Field<'a> {
    Value(Value),
    Json(Box<RawValue>),
    List(Box<dyn Iterator<Item = Value> + 'a>),
}

/// A later field replaces an earlier one of the same key.
#[derive(Default)]
pub(crate) struct Document<'a>(Vec<(String, Field<'a>)>);

impl From<Value> for Document<'_> {
    fn from(object: Value) -> Self {
        Self(
            fields(object)
                .into_iter()
                .map(|(key, value)| (key, Field::Value(value)))
                .collect(),
        )
    }
}

impl<'a> Document<'a> {
    fn with_field(mut self, key: &str, field: Field<'a>) -> Self {
        match self.0.iter_mut().find(|(earlier, _)| earlier == key) {
            Some((_, earlier)) => *earlier = field,
            None => self.0.push((key.into(), field)),
        }
        self
    }

    pub fn with(self, more: impl Into<Self>) -> Self {
        more.into()
            .0
            .into_iter()
            .fold(self, |document, (key, field)| {
                document.with_field(&key, field)
            })
    }

    pub fn with_json(self, key: &str, text: Box<RawValue>) -> Self {
        self.with_field(key, Field::Json(text))
    }

    pub fn with_list(self, key: &str, items: impl Iterator<Item = Value> + 'a) -> Self {
        self.with_field(key, Field::List(Box::new(items)))
    }

    /// On one line.
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        let comma_before = |place: usize| if place == 0 { "" } else { "," };
        write!(out, "{{")?;
        for (place, (key, field)) in self.0.into_iter().enumerate() {
            write!(out, "{}{}:", comma_before(place), Value::from(key))?;
            match field {
                Field::Value(value) => serde_json::to_writer(&mut *out, &value)?,
                Field::Json(text) => out.write_all(text.get().as_bytes())?,
                Field::List(items) => {
                    write!(out, "[")?;
                    for (place, item) in items.enumerate() {
                        write!(out, "{}", comma_before(place))?;
                        serde_json::to_writer(&mut *out, &item)?;
                    }
                    write!(out, "]")?;
                }
            }
        }
        writeln!(out, "}}")
    }
}
