//! A checksum of what JSON says, and not of how it is written: spaces, the order of keys, escapes
//! and the spelling of numbers (1, 1.0, 1e0) do not change it. It finds accidents, and is no guard
//! against forgery.
//!
//! Stored files depend on every constant here.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Result, bad};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Checksum(u64);

/// Each type of value starts from another number, so that `[]`, `{}` and `""` differ.
enum Type {
    Null = 1,
    Switch,
    Number,
    LongWholeNumber,
    Text,
    List,
    Object,
}

impl Checksum {
    fn of_type(start: Type) -> Self {
        Self(0).then(start as u64)
    }

    /// SplitMix64's finaliser. It can be undone, so a change to one word always changes the result.
    fn then(self, word: u64) -> Self {
        let mixed = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word;
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ mixed >> 31)
    }

    /// Of a list of the values that have these checksums.
    pub fn of_list(items: impl IntoIterator<Item = Self>) -> Self {
        items
            .into_iter()
            .fold(Self::of_type(Type::List), |sum, item| sum.then(item.0))
    }

    fn of_number(number: f64) -> Self {
        // Adding zero turns −0 into 0.
        Self::of_type(Type::Number).then((number + 0.0).to_bits())
    }

    fn of_whole_number(number: i128) -> Self {
        match number as f64 as i128 == number {
            true => Self::of_number(number as f64),
            false => Self::of_type(Type::LongWholeNumber)
                .then(number as u64)
                .then((number >> 64) as u64),
        }
    }

    /// Refuses a file whose `stored` checksum is another. Files from before there were checksums
    /// have none.
    pub fn check(self, stored: Option<&str>) -> Result<()> {
        match stored.is_none_or(|stored| stored == self.to_string()) {
            true => Ok(()),
            false => Err(bad!("its contents do not match its checksum")),
        }
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

pub(crate) fn of_text(text: &str) -> Checksum {
    text.bytes()
        .fold(Checksum::of_type(Type::Text), |sum, byte| {
            sum.then(byte.into())
        })
}

pub(crate) fn of_value(value: &Value) -> Checksum {
    Checksum::deserialize(value).expect("every JSON value has a checksum")
}

/// Without building its values, which would take many times the text's memory.
pub(crate) fn of_json(text: &RawValue) -> Result<Checksum> {
    serde_json::from_str(text.get()).map_err(|why| bad!("{why}"))
}

/// `value` as JSON, with its checksum.
pub(crate) fn sealed(value: &impl serde::Serialize) -> (Box<RawValue>, Checksum) {
    let text =
        serde_json::value::to_raw_value(value).expect("our own types have only text for keys");
    let checksum = of_json(&text).expect("we can read what we write");
    (text, checksum)
}

impl<'de> Deserialize<'de> for Checksum {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Summing)
    }
}

struct Summing;

impl<'de> Visitor<'de> for Summing {
    type Value = Checksum;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Checksum, E> {
        Ok(Checksum::of_type(Type::Null))
    }

    fn visit_bool<E>(self, switch: bool) -> Result<Checksum, E> {
        Ok(Checksum::of_type(Type::Switch).then(switch.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Checksum, E> {
        Ok(Checksum::of_whole_number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Checksum, E> {
        Ok(Checksum::of_whole_number(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Checksum, E> {
        Ok(Checksum::of_number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Checksum, E> {
        Ok(of_text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Checksum, A::Error> {
        let mut sum = Checksum::of_type(Type::List);
        while let Some(Checksum(item)) = items.next_element()? {
            sum = sum.then(item);
        }
        Ok(sum)
    }

    /// Entries are added, so their order means nothing.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Checksum, A::Error> {
        let mut total = 0u64;
        while let Some((key, Checksum(value))) = entries.next_entry::<Checksum, _>()? {
            total = total.wrapping_add(key.then(value).0);
        }
        Ok(Checksum::of_type(Type::Object).then(total))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> Checksum {
        serde_json::from_str(text).unwrap()
    }

    const SAMPLE: &str =
        r#"{"a":[1.0,-0.0,2.5e-7,18446744073709551615],"b":{"c":"é","d":null,"e":true}}"#;

    #[test]
    fn reformatting_keeps_the_checksum() {
        let again = r#" { "b": {"e": true, "d": null, "c": "\u00e9"}, "a": [1, 0, 0.00000025, 18446744073709551615] }"#;
        assert_eq!(of(SAMPLE), of(again));
        assert_eq!(of(SAMPLE), of_value(&serde_json::from_str(SAMPLE).unwrap()));
    }

    #[test]
    fn any_changed_digit_and_any_moved_value_changes_it() {
        for (at, digit) in SAMPLE
            .char_indices()
            .filter(|(_, digit)| digit.is_ascii_digit())
        {
            let other = if digit == '1' { '2' } else { '1' };
            assert_ne!(
                of(SAMPLE),
                of(&format!("{}{other}{}", &SAMPLE[..at], &SAMPLE[at + 1..])),
                "{at}"
            );
        }
        for [a, b] in [
            ["[1,2]", "[2,1]"],
            ["[[1],2]", "[1,[2]]"],
            [r#"{"a":1,"b":2}"#, r#"{"a":2,"b":1}"#],
            ["[]", "{}"],
        ] {
            assert_ne!(of(a), of(b));
        }
    }

    /// Files that users keep hold these numbers, so the method may never change.
    #[test]
    fn the_method_is_the_one_that_stored_files_were_made_with() {
        assert_eq!(of(SAMPLE).to_string(), "9a9891ca4e2a5f04");
    }
}
