//! Token trees with byte offsets.

use proc_macro2::{Delimiter, LineColumn, Spacing, TokenStream, TokenTree};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Ident,
    /// A macro's variable, or `$crate`.
    Meta,
    /// One character, or one of `::`, `->` and `=>`, or a lifetime.
    Punct,
    Literal,
    /// A whole doc comment.
    Doc,
    Group,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// What a group holds.
    pub inner: Vec<Token<'a>>,
}

/// Where the text stops being Rust.
#[derive(Debug)]
pub struct LexError(pub usize);

impl std::fmt::Display for LexError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an unclosed delimiter or a malformed token")
    }
}

impl std::error::Error for LexError {}

pub fn lex(source: &str) -> Result<Vec<Token<'_>>, LexError> {
    let stream = source.parse().map_err(|error: proc_macro2::LexError| LexError(error.span().byte_range().start));
    let mut start = 0;
    let lines = source.split('\n').map(|line| {
        start += line.len() + 1;
        (
            start - line.len() - 1,
            (!line.is_ascii()).then(|| line.char_indices().map(|(at, _)| at).chain([line.len()]).collect()),
        )
    });
    let tokens = stream.map(|stream| convert(stream, source, &Lines(lines.collect())));
    proc_macro2::extra::invalidate_current_thread_spans();
    tokens
}

/// Where each line starts and, unless it is ASCII, where each of its characters does. Going by line and column
/// is several times faster than `Span::byte_range`.
struct Lines(Vec<(usize, Option<Vec<usize>>)>);

impl Lines {
    fn offset(&self, place: LineColumn) -> usize {
        let (start, characters) = &self.0[place.line - 1];
        start + characters.as_ref().map_or(place.column, |characters| characters[place.column])
    }
}

fn convert<'a>(stream: TokenStream, source: &'a str, lines: &Lines) -> Vec<Token<'a>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut joint = false;
    for tree in stream {
        let span = lines.offset(tree.span().start())..lines.offset(tree.span().end());
        let text = &source[span.clone()];
        // The lexer gives a doc comment as the tokens of an attribute, all with the comment's span.
        if tokens.last().is_some_and(|last| last.kind == Kind::Doc && span.start < last.end()) {
            continue;
        }
        let (kind, inner) = match &tree {
            TokenTree::Punct(punct) if punct.as_char() == '#' && text != "#" => (Kind::Doc, Vec::new()),
            TokenTree::Punct(_) => (Kind::Punct, Vec::new()),
            TokenTree::Ident(_) => (Kind::Ident, Vec::new()),
            TokenTree::Literal(_) => (Kind::Literal, Vec::new()),
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => continue,
            TokenTree::Group(group) => (Kind::Group, convert(group.stream(), source, lines)),
        };
        let merged = match (tokens.last().map_or("", |last| last.text), text) {
            ("$", _) if kind == Kind::Ident => Some(Kind::Meta),
            ("'", _) => Some(Kind::Punct),
            (":", ":") | ("-" | "=", ">") if joint => Some(Kind::Punct),
            _ => None,
        };
        joint = matches!(&tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
        match (merged, tokens.last_mut()) {
            (Some(kind), Some(last)) => (last.kind, last.text) = (kind, &source[last.start..span.end]),
            _ => tokens.push(Token { kind, text, start: span.start, inner }),
        }
    }
    tokens
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// The identifier that this is, without `r#`.
    pub fn ident(&self) -> Option<&'a str> {
        (self.kind == Kind::Ident).then(|| self.text.strip_prefix("r#").unwrap_or(self.text))
    }

    /// The value of the string literal that this is.
    pub fn string(&self) -> Option<String> {
        syn::parse_str::<syn::LitStr>(self.text).ok().map(|literal| literal.value())
    }
}

/// Looking at a run of tokens without minding its ends.
pub trait Tokens<'a> {
    /// A token's text, a group's opening delimiter, or `""` out of range.
    fn at(&self, index: usize) -> &'a str;
    /// The same, `distance` tokens before `index`.
    fn before(&self, index: usize, distance: usize) -> &'a str;
    fn ident_at(&self, index: usize) -> Option<&'a str>;
    /// What the group at `index` holds, or nothing.
    fn inside(&self, index: usize) -> &[Token<'a>];
    /// The name of the macro, if a call of one starts at `index`.
    fn call_at(&self, index: usize) -> Option<&'a str>;
    fn span(&self) -> Range<usize>;
    /// The parts between commas.
    fn comma_separated(&self) -> Vec<&[Token<'a>]>;
}

impl<'a> Tokens<'a> for [Token<'a>] {
    fn at(&self, index: usize) -> &'a str {
        self.get(index).map_or("", |token| if token.kind == Kind::Group { &token.text[..1] } else { token.text })
    }

    fn before(&self, index: usize, distance: usize) -> &'a str {
        self.at(index.wrapping_sub(distance))
    }

    fn ident_at(&self, index: usize) -> Option<&'a str> {
        self.get(index)?.ident()
    }

    fn inside(&self, index: usize) -> &[Token<'a>] {
        self.get(index).map_or(&[], |token| &token.inner)
    }

    fn call_at(&self, index: usize) -> Option<&'a str> {
        let name = self.ident_at(index)?;
        (self.at(index + 1) == "!" && self.get(index + 2)?.kind == Kind::Group && !super::is_keyword(name))
            .then_some(name)
    }

    fn span(&self) -> Range<usize> {
        self.first().map_or(0, |token| token.start)..self.last().map_or(0, Token::end)
    }

    fn comma_separated(&self) -> Vec<&[Token<'a>]> {
        self.split(|token| token.text == ",").filter(|part| !part.is_empty()).collect()
    }
}
