//! A scene, a race or a pilot in the part of an address that follows its `#`, which a browser sends to
//! no server. `docs/web.md` gives the format.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};

use crate::error::{Result, abridged, bad};
use crate::files::{FORMAT, MAX_TOML_MB, check_format};
use crate::lander::config::Config;
use crate::lander::pilot_file::{parse_pilot, pilot_text};
use crate::opening::{LABS, LanderOpening, Opening};
use crate::sheet::scene::{Scene, shipped};

/// Firefox opens no longer address.
const MAX_LETTERS: usize = 1_000_000;
/// By lab. One ends each link, so a link that was cut is plain to see, and none ends in a `-` or a `_`,
/// which a mail program would take for punctuation.
const KINDS: [&str; 3] = ["race", "lander", "scene"];
/// Parts a lander's config from its pilot. TOML cannot hold one.
const FORM_FEED: char = '\u{c}';

/// The files that say the same as `opening`.
fn text_of(opening: &Opening) -> Result<String> {
    Ok(match opening {
        Opening::Race(choices) => choices.to_toml(),
        Opening::Lander(lander) => {
            let config = format!(
                "format = {FORMAT}\nseed = \"{}\"\n{}{}",
                lander.seed.unwrap_or(1),
                lander.conditions.unwrap_or_default().to_toml(),
                lander.brief.to_toml()
            );
            match &lander.pilot {
                Some((_, pilot)) => format!("{config}{FORM_FEED}{}", pilot_text(pilot, "a link")),
                None => config,
            }
        }
        Opening::Sheet(Some(start)) => start.clone().scene().to_toml(),
        Opening::Sheet(None) => shipped::SCENES[0].1.into(),
        Opening::Model(_) => return Err(bad!("a link cannot hold a model; send its file")),
    })
}

/// What follows the `#`. A save gives its scene, which plays to the same state.
pub(crate) fn fragment_of(opening: &Opening) -> Result<String> {
    let text = text_of(opening)?;
    let too_long =
        || bad!("this is too long for a link, which may have 1,000,000 letters; send it as a file");
    if text.len() as u64 > MAX_TOML_MB * 1_000_000 {
        return Err(too_long());
    }
    let fragment = pack(&text, KINDS[opening.tab()]);
    (fragment.len() <= MAX_LETTERS)
        .then_some(fragment)
        .ok_or_else(too_long)
}

fn pack(text: &str, kind: &str) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
    let packed = packer
        .write_all(text.as_bytes())
        .and_then(|()| packer.finish())
        .expect("a Vec takes every write");
    format!("v{FORMAT}.{}.{kind}", URL_SAFE_NO_PAD.encode(packed))
}

/// `base` is the address of a copy of the web folder, or nothing.
pub(crate) fn join(base: &str, fragment: &str) -> Result<String> {
    let base = base.trim().split('#').next().unwrap_or_default();
    let is_address = base.split_once("://").is_some_and(|(scheme, rest)| {
        ["https", "http"].contains(&scheme.to_lowercase().as_str()) && !rest.is_empty()
    });
    if !base.is_empty() && (!is_address || base.contains(char::is_whitespace)) {
        return Err(bad!(
            "the address is \"{}\", but must begin with https:// or http://, and have no spaces",
            abridged(base, 80)
        ));
    }
    Ok(format!("{base}#{fragment}"))
}

/// Whether a word on the command line is meant as a link, and not as a file.
pub(crate) fn is_link(word: &str) -> bool {
    word.starts_with('#') || word.contains("://")
}

fn cut() -> crate::Error {
    bad!(
        "this link is cut short, or was changed on its way. Ask for it again, and copy all of it: a \
         whole one ends in .scene, .race or .lander"
    )
}

fn unpack(data: &str) -> Result<String> {
    let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| cut())?;
    let most = MAX_TOML_MB * 1_000_000;
    let mut text = Vec::new();
    ZlibDecoder::new(&packed[..])
        .take(most + 1)
        .read_to_end(&mut text)
        .map_err(|_| cut())?;
    if text.len() as u64 > most {
        return Err(bad!(
            "this link unpacks to too much: the limit is {MAX_TOML_MB} MB"
        ));
    }
    String::from_utf8(text).map_err(|_| cut())
}

fn read_lander(text: &str) -> Result<Opening> {
    let (config, pilot) = match text.split_once(FORM_FEED) {
        Some((config, pilot)) => (config, Some(parse_pilot(pilot)?)),
        None => (text, None),
    };
    Ok(Opening::Lander(LanderOpening {
        pilot: pilot.map(|pilot| ("A shared pilot".into(), pilot)),
        ..Config::parse(config)?.into()
    }))
}

/// A whole link, or its `#` and what follows. It never reads a file.
pub(crate) fn open(link: &str) -> Result<Opening> {
    let (_, fragment) = link
        .split_once('#')
        .ok_or_else(|| bad!("this link has no #, and so holds nothing to open"))?;
    if fragment.len() > MAX_LETTERS {
        return Err(bad!(
            "this link is too long: the limit is 1,000,000 letters"
        ));
    }
    // Mail breaks long lines, and a browser writes a space as %20.
    let mut fragment = fragment.replace("%20", " ");
    if let Some((_, name)) = fragment
        .split_once('=')
        .filter(|(key, _)| key.eq_ignore_ascii_case("scene"))
    {
        return Opening::of_lesson(name.trim());
    }
    fragment.retain(|letter| !letter.is_whitespace());
    if let Some(tab) = LABS
        .iter()
        .position(|lab| lab.eq_ignore_ascii_case(&fragment))
    {
        return Ok(Opening::blank(tab));
    }
    let (version, rest) = fragment.split_once('.').unwrap_or((&fragment, ""));
    let version = version
        .strip_prefix('v')
        .and_then(|number| number.parse().ok());
    let version = version.ok_or_else(|| {
        bad!(
            "#{} is not a link that fieldtrial makes; #scene=NAME opens a shipped scene",
            abridged(&fragment, 40)
        )
    })?;
    check_format(version).map_err(|error| error.at("this link"))?;
    // The full stop of a sentence may have been copied with it.
    let (data, kind) = rest.trim_end_matches('.').split_once('.').ok_or_else(cut)?;
    let lab = KINDS
        .iter()
        .position(|known| *known == kind)
        .ok_or_else(cut)?;
    let text = unpack(data)?;
    let opening = match lab {
        0 => Opening::of_race(&text),
        1 => read_lander(&text),
        _ => Scene::parse(&text).map(|scene| Opening::Sheet(Some(scene.into()))),
    };
    opening.map_err(|error| error.at(format!("the {kind} in this link")))
}

#[cfg(test)]
mod tests;
