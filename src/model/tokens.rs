//! WGSL as words and signs. That is all the grammar that rewriting a model needs, since naga has
//! already accepted it.

use unicode_ident::is_xid_continue;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Its first byte in the source.
    pub start: usize,
    /// How many braces are open before it.
    pub depth: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// As the WGSL specification lists them.
const LINE_BREAKS: [char; 7] = [
    '\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}',
];

/// Such comments nest.
fn block_comment_length(text: &str) -> usize {
    let mut open = 0;
    let mut length = 0;
    while length < text.len() {
        match text.as_bytes()[length..] {
            [b'/', b'*', ..] => (open, length) = (open + 1, length + 2),
            [b'*', b'/', ..] if open == 1 => return length + 2,
            [b'*', b'/', ..] => (open, length) = (open - 1, length + 2),
            _ => length += 1,
        }
    }
    text.len()
}

/// Without comments and blanks.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        if rest.starts_with("//") {
            start += rest.find(LINE_BREAKS).unwrap_or(rest.len());
            continue;
        }
        if rest.starts_with("/*") {
            start += block_comment_length(rest);
            continue;
        }
        // A number keeps its point, so that the `f` of `1.f` is no word.
        let goes_on = |next: char| is_xid_continue(next) || (first.is_ascii_digit() && next == '.');
        let length = match is_xid_continue(first) {
            true => rest.find(|next| !goes_on(next)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        if !first.is_whitespace() && !['\u{200e}', '\u{200f}'].contains(&first) {
            let text = &rest[..length];
            tokens.push(Token { text, start, depth });
        }
        depth = (depth + usize::from(first == '{')).saturating_sub(usize::from(first == '}'));
        start += length;
    }
    tokens
}

/// The names that a model declares outside its functions.
pub(super) fn declared<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    const KEYWORDS: [&str; 5] = ["alias", "const", "fn", "override", "struct"];
    tokens
        .array_windows()
        .filter(|[keyword, _]| keyword.depth == 0 && KEYWORDS.contains(&keyword.text))
        .map(|[_, name]| name.text)
}
