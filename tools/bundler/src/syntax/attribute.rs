//! Attributes and doc comments.

use super::{Token, TokenKind, without_fragments};

pub struct Attribute<'t> {
    pub tokens: &'t [Token],
    /// Whether it applies to what is around it, as `#![...]` and `//!` do.
    pub is_inner: bool,
    /// What its brackets hold. A doc comment holds nothing.
    pub content: Vec<Token>,
}

impl<'t> Attribute<'t> {
    /// The attribute at the start of `tokens`.
    pub fn parse(tokens: &'t [Token]) -> Option<Self> {
        let (len, is_inner) = match tokens {
            [doc, ..] if doc.kind == TokenKind::Doc => (1, doc.text()[2..].starts_with('!')),
            [hash, brackets, ..] if hash.is("#") && brackets.is("[") => (2, false),
            [hash, bang, brackets, ..] if hash.is("#") && bang.is("!") && brackets.is("[") => (3, true),
            _ => return None,
        };
        Some(Self { tokens: &tokens[..len], is_inner, content: without_fragments(tokens[len - 1].inner()) })
    }

    pub fn name(&self) -> &str {
        match &self.content[..] {
            [] => "doc",
            [keyword, inside] if keyword.is("unsafe") => inside.inner().first().map_or("", Token::text),
            [first, ..] => first.text(),
        }
    }

    /// What follows its name in parentheses.
    pub fn arguments(&self) -> &[Token] {
        self.content.get(1).map_or(&[], Token::inner)
    }

    /// The string after its `=`.
    pub fn value(&self) -> Option<String> {
        self.content.get(2)?.string()
    }
}

/// The attributes that `tokens` start with.
pub fn attributes(mut tokens: &[Token]) -> impl Iterator<Item = Attribute<'_>> {
    std::iter::from_fn(move || {
        let attribute = Attribute::parse(tokens)?;
        tokens = &tokens[attribute.tokens.len()..];
        Some(attribute)
    })
}
