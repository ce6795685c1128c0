//! Changes to source text, by span. An edit follows its tokens into every expansion of a macro.

use super::{Source, Span, Token};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// Each by its source, its start and its end. An insertion is empty.
    changes: BTreeMap<(*const Source, usize, usize), Vec<String>>,
}

/// Two edits claim the same text.
#[derive(Debug)]
pub struct Overlap(pub Span);

/// The part of an edit that the printer needs.
pub(super) struct Replacement<'e> {
    pub end: usize,
    pub text: &'e str,
}

impl Edits {
    /// Asking twice for the same change makes it once.
    pub fn replace(&mut self, span: &Span, text: impl Into<String>) {
        let (texts, text) =
            (self.changes.entry((Rc::as_ptr(&span.source), span.start, span.end)).or_default(), text.into());
        if !texts.contains(&text) {
            texts.push(text);
        }
    }

    /// Puts the text in the place of the first token, and removes the others.
    pub fn replace_tokens(&mut self, tokens: &[Token], text: impl Into<String>) {
        let mut text = text.into();
        for token in tokens {
            self.replace(&token.span, std::mem::take(&mut text));
        }
    }

    pub fn append(&mut self, token: &Token, text: impl Into<String>) {
        self.replace(&token.span.with(token.span.end..token.span.end), text);
    }

    pub fn prepend(&mut self, token: &Token, text: impl Into<String>) {
        self.replace(&token.span.with(token.span.start..token.span.start), text);
    }

    pub(super) fn insertions(&self, source: &Rc<Source>, at: usize) -> &[String] {
        self.changes.get(&(Rc::as_ptr(source), at, at)).map_or(&[], Vec::as_slice)
    }

    /// The replacements that start in `span`.
    pub(super) fn replacements(&self, span: &Span) -> impl Iterator<Item = Replacement<'_>> {
        let source = Rc::as_ptr(&span.source);
        let changes = self.changes.range((source, span.start, 0)..(source, span.end.max(span.start), 0));
        changes
            .filter(|((_, start, end), _)| start < end)
            .flat_map(|(&(_, _, end), texts)| texts.iter().map(move |text| Replacement { end, text }))
    }
}
