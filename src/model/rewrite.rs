//! Makes a model's text fit to stand beside the engine's. Its names get an ending of their own, its
//! overrides go, and each of its loops asks the engine before every turn.

use std::collections::HashSet;

use super::tokens::{Token, declared, tokens};

/// The one function of the engine that is called from within a model's text.
const GUARD: &str = "may_turn";
const LOOPS: [&str; 3] = ["for", "loop", "while"];

pub(super) struct Rewriter<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    renamed: HashSet<&'a str>,
    ending: String,
}

/// Whether a name may also follow a `.` as a part of one of WGSL's own values, where it must stay as
/// it is. The engine neither declares nor calls any of these.
fn is_a_built_in_part(name: &str) -> bool {
    let is_swizzle = |letters: &str| name.len() <= 4 && name.chars().all(|c| letters.contains(c));
    is_swizzle("xyzw") || is_swizzle("rgba") || ["exp", "fract", "whole"].contains(&name)
}

impl<'a> Rewriter<'a> {
    pub fn new(source: &'a str) -> Self {
        let tokens = tokens(source);
        let names = declared(&tokens).chain([GUARD]);
        let renamed = names.filter(|name| !is_a_built_in_part(name)).collect();
        let mut endings = (0..).map(|number| format!("_own{number}"));
        let ending = endings.find(|ending| !source.contains(ending));
        Self {
            source,
            tokens,
            renamed,
            ending: ending.unwrap_or_default(),
        }
    }

    /// What one of the model's words becomes. Every use of a word changes alike, as a member or a
    /// local too, so the model means what it did.
    pub fn name(&self, word: &str) -> String {
        match self.renamed.contains(word) {
            true => format!("{word}{}", self.ending),
            false => word.into(),
        }
    }

    pub fn has_loops(&self) -> bool {
        self.tokens.iter().any(|token| LOOPS.contains(&token.text))
    }

    /// The place of the first `sign` after `place`.
    fn next(&self, place: usize, sign: &str) -> usize {
        let later = self.tokens[place + 1..].iter();
        place + 1 + later.take_while(|token| token.text != sign).count()
    }

    /// The place of the first token of the declaration that holds `place`, its attributes included.
    fn start_of_declaration(&self, place: usize) -> usize {
        let earlier = self.tokens[..place].iter();
        let end_of_last = earlier
            .clone()
            .rposition(|it| [";", "}"].contains(&it.text));
        end_of_last.map_or(0, |end| end + 1)
    }

    /// The guard goes into a loop's head where there is one, since SwiftShader mishandles loops that
    /// are left from within.
    fn guard_loop(&self, place: usize, line: usize, words: &mut [String]) {
        let guard = format!("{GUARD}({line}u)");
        let (before, after) = match self.tokens[place].text {
            "while" => (place, self.next(place, "{")),
            "for" => (self.next(place, ";"), self.next(self.next(place, ";"), ";")),
            _ => {
                words[self.next(place, "{")] += &format!(" if !{guard} {{ break; }}");
                return;
            }
        };
        if after == before + 1 {
            words[before] += &guard;
        } else {
            words[before] += &format!(" {guard} & (");
            words[after].insert(0, ')');
        }
    }

    /// Every line stays where it was.
    pub fn text(&self) -> String {
        let mut words: Vec<String> = self.tokens.iter().map(|it| self.name(it.text)).collect();
        let line_ends = Vec::from_iter(self.source.match_indices('\n').map(|(at, _)| at));
        for (place, token) in self.tokens.iter().enumerate() {
            match token.text {
                // An attribute's name is not the model's, whatever that declares.
                "@" => words[place + 1] = self.tokens[place + 1].text.into(),
                "override" => {
                    words[self.start_of_declaration(place)..=self.next(place, ";")].fill("".into())
                }
                word if LOOPS.contains(&word) => {
                    let line = 1 + line_ends.partition_point(|&end| end < token.start);
                    self.guard_loop(place, line, &mut words)
                }
                _ => {}
            }
        }
        let mut text = String::new();
        let mut copied = 0;
        for (token, word) in self.tokens.iter().zip(words) {
            text += &self.source[copied..token.start];
            text += &word;
            copied = token.end();
        }
        text + "\n"
    }
}
