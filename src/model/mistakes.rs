//! What is wrong with a model, at its place in the user's own file.

use std::error::Error as _;
use std::fmt::Display;

use naga::Span;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::hints::{explained, nearest_word};
use crate::error::{Error, Result, abridged, bad};

/// A model's text, and what to call it.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl File<'_> {
    /// Whether a span is the user's, and not of what we have added after it.
    pub fn holds(&self, span: Span) -> bool {
        span.to_range()
            .is_some_and(|bytes| bytes.start <= self.text.len())
    }

    pub fn mistake(&self, what: impl Display) -> Error {
        bad!("{}: {what}", self.name)
    }

    /// As compilers write it, so that editors can go there: the place, the message, and the line with
    /// a mark under it.
    pub fn mistake_at(&self, span: Span, what: impl Display) -> Error {
        let Some(bytes) = span.to_range().filter(|_| self.holds(span)) else {
            return self.mistake(what);
        };
        let (earlier, later) = self
            .text
            .split_at(self.text.floor_char_boundary(bytes.start));
        let before = earlier.rsplit('\n').next().unwrap_or_default();
        let after = later.lines().next().unwrap_or_default();
        let line = crate::files::line_at(self.text, bytes.start);
        let column = before.chars().count() + 1;
        let marked = after[..after.floor_char_boundary(bytes.len())].chars();
        let [before, after] = [before.trim_start(), after].map(|part| abridged(part, 100));
        let quoted = format!("{before}{after}").replace(char::is_control, " ");
        let indent = " ".repeat(before.chars().count());
        let marks = "^".repeat(marked.count().clamp(1, 100));
        bad!(
            "{}:{line}:{column}: {what}\n    {quoted}\n    {indent}{marks}",
            self.name
        )
    }

    /// `supplied` are the names that it may use without declaring them.
    pub fn syntax_mistake(
        &self,
        error: &naga::front::wgsl::ParseError,
        supplied: &[&str],
    ) -> Error {
        let ours = error.labels().find(|&(span, _)| self.holds(span));
        let (span, label) = ours.unwrap_or_default();
        let is_news =
            |remark: &&str| !error.message().contains(remark) && !remark.starts_with("expected");
        let remarks = [label].into_iter().chain(error.notes()).filter(is_news);
        let remarks: String = remarks.map(|remark| format!("; {remark}")).collect();
        let marked = span.to_range().and_then(|bytes| self.text.get(bytes));
        let unknown = marked.filter(|_| error.message().starts_with("no definition"));
        let message = error.message();
        self.mistake_at(
            span,
            match unknown.and_then(|word| nearest_word(word, self.text, supplied)) {
                Some(nearest) => format!("{message}; the nearest is `{nearest}`"),
                None => explained(format!("{message}{remarks}")),
            },
        )
    }

    /// It must be valid with none of the extensions that some GPUs lack.
    pub fn validate(&self, module: &naga::Module) -> Result<ModuleInfo> {
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        validator.validate(module).map_err(|error| {
            // They go from the whole function to the very expression.
            let spans = error.spans().map(|&(span, _)| span);
            let span = spans.filter(|&span| self.holds(span)).last();
            let outermost = error.as_inner();
            let causes = std::iter::successors(outermost.source(), |&cause| cause.source());
            let cause = causes.last().unwrap_or(outermost);
            self.mistake_at(span.unwrap_or_default(), explained(cause.to_string()))
        })
    }
}
