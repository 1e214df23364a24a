//! Reading what users hand in, and writing so that a failure damages nothing.

pub(crate) mod checksum;
pub(crate) mod document;
pub(crate) mod film;
pub(crate) mod keys;
mod long_lists;
pub(crate) mod npz;
pub(crate) mod output;
pub(crate) mod points;
pub(crate) mod screencast;
pub(crate) mod storage;
pub(crate) mod table;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result, abridged, bad};
pub(crate) use output::{NewFile, failed, write};
pub(crate) use storage::is_file;

/// The `format` number of every file that this version writes.
pub(crate) const FORMAT: u32 = 1;

pub(crate) fn check_format(format: i64) -> Result<()> {
    match format {
        ..=0 => Err(bad!("format is {format}, but must be {FORMAT}")),
        _ if format > FORMAT.into() => Err(bad!(
            "format {format} is newer than this fieldtrial, which reads {FORMAT}"
        )),
        _ => Ok(()),
    }
}

pub(crate) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |why| bad!("cannot read {}: {why}", path.display())
}

pub(crate) fn damaged(path: &Path) -> impl Fn(Error) -> Error {
    move |error| error.at(format!("{} is damaged", path.display()))
}

/// The most that a scene, a pilot or a config may hold.
pub(crate) const MAX_TOML_MB: u64 = 16;
/// A million rows of the widest table that we write take a third of this.
const MAX_TABLE_MB: u64 = 1000;

/// Whether a word names no file, and so may be the name of something that is shipped.
pub(crate) fn may_be_a_name(path: &Path) -> bool {
    let is_one_word = path.extension().is_none() && path.components().count() == 1;
    is_one_word && (path.is_dir() || !path.exists())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    storage::open(path)
        .and_then(|(mut file, _)| file.read_to_end(&mut bytes))
        .map_err(unreadable(path))?;
    Ok(bytes)
}

pub(crate) fn make_folder_for(path: &Path) -> Result<()> {
    path.parent()
        .map_or(Ok(()), storage::make_folder)
        .map_err(failed(path))
}

/// Reads a scene, a pilot or a config, and parses it; errors name the file.
pub(crate) fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    load_within(path, MAX_TOML_MB, parse)
}

pub(crate) fn load_table<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    load_within(path, MAX_TABLE_MB, parse)
}

fn load_within<T>(path: &Path, most_mb: u64, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let (file, size) = storage::open(path).map_err(unreadable(path))?;
    let most = most_mb * 1_000_000;
    let too_large = || {
        bad!(
            "{} is too large: such a file may be at most {most_mb} MB",
            path.display()
        )
    };
    if size > most {
        return Err(too_large());
    }
    // A pipe does not tell its size.
    let mut text = String::with_capacity(size as usize);
    if file
        .take(most + 1)
        .read_to_string(&mut text)
        .map_err(unreadable(path))? as u64
        > most
    {
        return Err(too_large());
    }
    if text.is_empty() {
        return Err(bad!("{} is empty", path.display()));
    }
    parse(text.trim_start_matches('\u{feff}')).map_err(|error| error.at(path.display()))
}

/// The line, from 1, on which a byte lies.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

/// What a file that we wrote as JSON says of itself.
#[derive(serde::Deserialize)]
pub(crate) struct Label {
    pub format: Option<i64>,
    pub kind: Option<String>,
}

impl Label {
    /// Gives the kind.
    pub fn check(self, what: &str, kinds: &[&str]) -> Result<String> {
        let Self {
            format: Some(format),
            kind: Some(kind),
        } = self
        else {
            return Err(bad!("this is not a {what}: it has no format and kind"));
        };
        check_format(format)?;
        match kinds.contains(&kind.as_str()) {
            true => Ok(kind),
            false => Err(bad!(
                "this is a {}, not a {}",
                abridged(&kind, 80),
                kinds.join(" or a ")
            )),
        }
    }
}

/// Reads a JSON file as it comes, so that the parts which `T` ignores take no memory.
pub(crate) fn load_json<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    let mut file = BufReader::new(File::open(path).map_err(unreadable(path))?);
    match file.fill_buf().map_err(unreadable(path))? {
        [] => return Err(bad!("{} is empty", path.display())),
        [0xfe | 0xff, ..] => {
            return Err(bad!("cannot read {}: it is not UTF-8 text", path.display()));
        }
        [0xef, 0xbb, 0xbf, ..] => file.consume(3),
        _ => {}
    }
    serde_json::from_reader(file)
        .map_err(|why| bad!("{}: this is not a whole {what}: {why}", path.display()))
}

pub(crate) fn check_png_name(path: &Path) -> Result<()> {
    match output::is_dash(path)
        || path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("png"))
    {
        true => Ok(()),
        false => Err(bad!(
            "the picture's name is {}, but must end in .png",
            path.display()
        )),
    }
}

/// Writes 8-bit pixels, with three or four channels, as a PNG.
pub(crate) fn write_png(path: &Path, size: [u32; 2], pixels: &[u8]) -> Result<()> {
    write(path, png_of(size, pixels).map_err(failed(path))?)
}

pub(crate) fn png_of(
    [width, height]: [u32; 2],
    pixels: &[u8],
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let opaque = pixels.len() == width as usize * height as usize * 3;
    encoder.set_color(if opaque {
        png::ColorType::Rgb
    } else {
        png::ColorType::Rgba
    });
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(pixels))?;
    Ok(bytes)
}

/// Where two JSON values first differ: the key, and what each has there.
pub(crate) fn first_difference(a: &Value, b: &Value) -> Option<(String, String, String)> {
    fn under(key: &str, a: &Value, b: &Value) -> Option<(String, String, String)> {
        let brief = |value: &Value| match value {
            Value::Null => "none".into(),
            _ => abridged(&value.to_string(), 80),
        };
        match (a.as_object(), b.as_object()) {
            (Some(x), Some(y)) => x
                .keys()
                .chain(y.keys())
                .find_map(|key| under(key, &a[key], &b[key])),
            // By checksum, to which 1 and 1.0 are the same.
            _ => (checksum::of_value(a) != checksum::of_value(b))
                .then(|| (key.replace('_', "-"), brief(a), brief(b))),
        }
    }
    under("", a, b)
}
