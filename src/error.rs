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

/// `text`, or its two ends if it has over `most` characters.
pub(crate) fn abridged(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    let head: String = text.chars().take(most / 2).collect();
    let tail_start = text
        .char_indices()
        .nth_back(most / 2 - 1)
        .map_or(0, |(start, _)| start);
    format!("{head}…{}", &text[tail_start..])
}

impl Error {
    /// A message may quote a file, and a library's may quote all of it. The place comes first and
    /// the cause last, so a long one loses its middle.
    pub(crate) fn input(text: String) -> Self {
        Self::Input(abridged(&text, 800))
    }

    /// Says where bad input was found, such as a file and a line.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(text) => Self::input(format!("{place}: {text}")),
            other => other,
        }
    }
}

/// An [`Error::Input`] from a format string.
macro_rules! bad {
    ($($text:tt)*) => { $crate::Error::input(format!($($text)*)) };
}
pub(crate) use bad;

/// Refuses a value outside `range`; NaN is outside every range.
pub(crate) fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(bad!(
            "{name} is {value}, but must be from {} to {}",
            range.start(),
            range.end()
        ))
    }
}

/// A name as we compare it: letter case, and the choice of space, `_` or `-`, mean nothing.
pub(crate) fn plain_name(name: &str) -> String {
    let words: Vec<_> = name
        .split([' ', '\u{a0}', '_', '-'])
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-").to_lowercase()
}

/// The place of `name` among `known`, or an error that offers the nearest.
pub(crate) fn find_name<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Result<usize> {
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(S::as_ref).collect();
    if let Some(exact) = known.iter().position(|known| *known == name) {
        return Ok(exact);
    }
    let wanted = plain_name(name);
    known
        .iter()
        .position(|known| plain_name(known) == wanted)
        .ok_or_else(|| {
            let name = abridged(name, 80);
            let wanted = abridged(&wanted, 80);
            let likeness =
                |known: &str| strsim::jaro_winkler(&plain_name(&abridged(known, 80)), &wanted);
            let nearest = known
                .iter()
                .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
                .unwrap_or(&"");
            let all = if known.len() <= 40 {
                format!(" (known: {})", known.join(", "))
            } else {
                String::new()
            };
            bad!("unknown {what} \"{name}\"; the nearest is \"{nearest}\"{all}")
        })
}
