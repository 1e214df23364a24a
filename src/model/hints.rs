//! Plain words to go with naga's, for those who come from Python or C. naga names values and types by
//! its own numbers, and does not know what was meant.

use super::tokens::tokens;
use crate::error::abridged;

const TYPES_DIFFER: &str = "the types differ; WGSL converts only when told, as by f32(x) or i32(x)";

/// The first whose words are in naga's message is given.
const HINTS: [(&[&str], &str); 12] = [
    (&["found \"?\""], "for `c ? a : b`, write select(b, a, c)"),
    (&["found \"#\""], "a comment begins with //"),
    (
        &["found \"and\"", "found \"or\""],
        "for `and`, `or` and `not`, write &&, || and !",
    ),
    (&["expected `;`"], "it may be missing from the line before"),
    (
        &["expected assignment or increment"],
        "a variable begins with `var` or `let`, `elif` is `else if`, and each { needs its }",
    ),
    (
        &["`*` operator must be a pointer", "`*` must be a pointer"],
        "for x ** y, write pow(x, y)",
    ),
    (
        &["with `var` instead of `let`"],
        "an argument cannot be changed either, unless it is a ptr<function, …>, as `advance`'s must be",
    ),
    (
        &["`return` expression None"],
        "the function must end with a `return`",
    ),
    (&["Capabilities"], "a model's numbers are f32, i32 and u32"),
    (
        &["Composing"],
        "the values must have the types of the struct's members, in their order",
    ),
    (
        &["Abstract types may only", "ExclusiveOr can't"],
        "^ is for the bits of integers; for a power, write pow(x, y)",
    ),
    (
        &["match the", "can't work with", "not a boolean", "{Abstract"],
        TYPES_DIFFER,
    ),
];

/// As naga's validator spells them.
const TYPE_NAMES: [(&str, &str); 4] = [
    ("Float, width: 4", "f32"),
    ("Sint, width: 4", "i32"),
    ("Uint, width: 4", "u32"),
    ("Bool, width: 1", "bool"),
];

pub(super) fn explained(mut message: String) -> String {
    for (spelt, name) in TYPE_NAMES {
        message = message.replace(&format!("Scalar(Scalar {{ kind: {spelt} }})"), name);
    }
    let applies = |(words, _): &&(&[&str], _)| words.iter().any(|word| message.contains(word));
    match HINTS.iter().find(applies) {
        Some((_, hint)) => format!("{message} ({hint})"),
        None => message,
    }
}

/// The word of `text` that is most like one that has no definition, if any is close.
pub(super) fn nearest_word<'a>(unknown: &str, text: &'a str, more: &[&'a str]) -> Option<&'a str> {
    let unknown = abridged(unknown, 80);
    let words = tokens(text).into_iter().map(|token| token.text);
    let others = words.chain(more.iter().copied());
    let others = others.filter(|word| *word != unknown && word.len() <= 80);
    let rated = others.map(|word| (strsim::jaro_winkler(word, &unknown), word));
    let (likeness, word) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.85).then_some(word)
}
