//! The one error type, and the checks that word bad input alike everywhere.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a file is wrong. The text names it and says what is allowed.
    #[error("{0}")]
    Input(String),
    /// The GPU or the display is missing, failed or was lost.
    #[error("{0}")]
    Device(String),
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Says where bad input was found, such as a file and a line.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(text) => Self::Input(format!("{place}: {text}")),
            other => other,
        }
    }
}

/// An [`Error::Input`] from a format string.
macro_rules! bad {
    ($($text:tt)*) => { $crate::Error::Input(format!($($text)*)) };
}
pub(crate) use bad;

/// Refuses a value outside `range`; NaN is outside every range.
pub(crate) fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(bad!("{name} is {value}, but must be from {} to {}", range.start(), range.end()))
    }
}

/// A name as we compare it: letter case, and the choice of space, `_` or `-`, mean nothing.
pub(crate) fn plain_name(name: &str) -> String {
    let words: Vec<_> = name.split([' ', '\u{a0}', '_', '-']).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase()
}

/// The place of `name` among `known`, or an error that offers the nearest.
pub(crate) fn find_name<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Result<usize> {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let wanted = plain_name(name);
    known.iter().position(|known| plain_name(known) == wanted).ok_or_else(|| {
        let likeness = |known: &str| strsim::jaro_winkler(&plain_name(known), &wanted);
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).map_or("", String::as_str);
        let all = if known.len() <= 40 { format!(" (known: {})", known.join(", ")) } else { String::new() };
        bad!("unknown {what} \"{name}\"; the nearest is \"{nearest}\"{all}")
    })
}
