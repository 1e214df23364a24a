//! Long lists in TOML, set aside to be parsed a piece at a time.
//!
//! The parser holds all of a document's tokens and values at once, which for a path of points is
//! over a hundred times the text. So such a list is blanked out of the document, and its places are
//! noted.

use std::collections::BTreeMap;

use toml_parser::lexer::TokenKind;

use super::line_at;
use crate::error::{Result, bad};

/// About how much text is parsed at once.
const PIECE_BYTES: usize = 1 << 14;
/// A list of lists is long with more commas than two points have. No file needs a plain list of
/// more than the second.
const MAX_COMMAS: [usize; 2] = [3, 1000];

pub(super) struct LongList {
    pub holds_lists: bool,
    /// The opening bracket, the commas between its pieces, and the closing bracket.
    pub cuts: Vec<usize>,
}

/// By the place of the opening bracket.
pub(super) type LongLists = BTreeMap<usize, LongList>;

/// A list that has been opened after a `=`.
struct Open {
    list: LongList,
    depth: usize,
    commas: usize,
}

/// The text with each long list left empty, and every other byte where it was.
pub(super) fn set_aside(text: &str) -> Result<(String, LongLists)> {
    let mut kept = String::with_capacity(text.len());
    let mut lists = LongLists::new();
    let mut open: Option<Open> = None;
    let mut follows_equals = false;
    for token in toml_parser::Source::new(text).lex() {
        let kind = token.kind();
        let at = token.span().start();
        match (kind, &mut open) {
            (TokenKind::Whitespace, _) => continue,
            (TokenKind::LeftSquareBracket, None) if follows_equals => {
                open = Some(Open {
                    list: LongList {
                        holds_lists: false,
                        cuts: vec![at],
                    },
                    depth: 1,
                    commas: 0,
                });
            }
            (TokenKind::LeftSquareBracket, Some(open)) => {
                (open.depth, open.list.holds_lists) = (open.depth + 1, true)
            }
            (TokenKind::RightSquareBracket, Some(open)) => open.depth -= 1,
            (
                TokenKind::Comma,
                Some(Open {
                    list,
                    depth,
                    commas,
                }),
            ) => {
                *commas += 1;
                if *depth == 1 && list.cuts.last().is_some_and(|last| at - last > PIECE_BYTES) {
                    list.cuts.push(at);
                }
            }
            (
                TokenKind::Equals | TokenKind::LeftCurlyBracket | TokenKind::Eof,
                Some(Open { list, commas, .. }),
            ) => {
                if *commas > MAX_COMMAS[1] {
                    return Err(bad!(
                        "line {}: the list that begins here lacks a `]`",
                        line_at(text, list.cuts[0])
                    ));
                }
                // A list of tables, or a mistake in a short list: either is for the parser.
                open = None;
            }
            _ => {}
        }
        follows_equals = kind == TokenKind::Equals;
        if let Some(Open {
            mut list, commas, ..
        }) = open.take_if(|open| open.depth == 0)
            && commas > MAX_COMMAS[usize::from(!list.holds_lists)]
        {
            let start = list.cuts[0];
            kept += &text[kept.len()..=start];
            kept.extend(std::iter::repeat_n(' ', at - start - 1));
            list.cuts.push(at);
            lists.insert(start, list);
        }
    }
    kept += &text[kept.len()..];
    Ok((kept, lists))
}
