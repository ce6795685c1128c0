//! Matching a macro's arguments against one pattern.

use super::{Count, Piece};
use crate::Edition;
use crate::syntax::grammar::{Fragment, fragment_len};
use crate::syntax::{Token, TokenKind};

/// What a variable matched.
pub enum Capture<'t> {
    /// Tokens that stay visible to later macros have no kind of fragment.
    Tokens(&'t [Token], Option<Fragment>),
    Repeated(Vec<Capture<'t>>),
}

pub type Captures<'t> = Vec<(&'t str, Capture<'t>)>;

pub fn bind<'t>(pattern: &'t [Piece], tokens: &'t [Token]) -> Option<Captures<'t>> {
    let mut captures = Vec::new();
    advance(pattern, tokens, &mut captures)?.is_empty().then_some(captures)
}

/// Matches the pieces at the start of `tokens`, and returns the rest.
///
/// A repetition goes on for as long as it can. rustc refuses a call where more look-ahead would be needed.
fn advance<'t>(pieces: &'t [Piece], mut tokens: &'t [Token], captures: &mut Captures<'t>) -> Option<&'t [Token]> {
    for piece in pieces {
        match piece {
            Piece::Token(expected) => tokens = skip(expected, tokens)?,
            Piece::Group(expected, inner) => {
                let (group, rest) = tokens.split_first().filter(|(first, _)| first.kind == expected.kind)?;
                captures.extend(bind(inner, group.inner())?);
                tokens = rest;
            }
            Piece::Variable { name, kind, .. } => {
                let (len, fragment) = variable_len(kind, name.span.source.edition, tokens)?;
                captures.push((name.text(), Capture::Tokens(&tokens[..len], fragment)));
                tokens = &tokens[len..];
            }
            Piece::Repetition { body, separator, count, .. } => {
                tokens = repeat(body, separator.as_ref(), *count, tokens, captures)?;
            }
        }
    }
    Some(tokens)
}

fn repeat<'t>(
    body: &'t [Piece],
    separator: Option<&Token>,
    count: Count,
    mut tokens: &'t [Token],
    captures: &mut Captures<'t>,
) -> Option<&'t [Token]> {
    let mut columns: Vec<(&str, Vec<Capture>)> = variables(body).into_iter().map(|name| (name, Vec::new())).collect();
    let mut rounds = 0;
    while !tokens.is_empty() && (rounds == 0 || count != Count::AtMostOne) {
        let start = match separator.filter(|_| rounds > 0) {
            Some(separator) => skip(separator, tokens),
            None => Some(tokens),
        };
        let mut found = Vec::new();
        let rest = start.and_then(|start| advance(body, start, &mut found));
        let Some(rest) = rest.filter(|rest| rest.len() < tokens.len()) else { break };
        for ((_, column), (_, capture)) in columns.iter_mut().zip(found) {
            column.push(capture);
        }
        (tokens, rounds) = (rest, rounds + 1);
    }
    captures.extend(columns.into_iter().map(|(name, column)| (name, Capture::Repeated(column))));
    (rounds > 0 || count != Count::AtLeastOne).then_some(tokens)
}

fn skip<'t>(expected: &Token, tokens: &'t [Token]) -> Option<&'t [Token]> {
    let (first, rest) = tokens.split_first()?;
    (first.kind == expected.kind && first.is(expected.text())).then_some(rest)
}

/// The names of the variables among the pieces, in order.
pub fn variables(pieces: &[Piece]) -> Vec<&str> {
    let names = pieces.iter().flat_map(|piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable { name, .. } => vec![name.text()],
        Piece::Group(_, inner) | Piece::Repetition { body: inner, .. } => variables(inner),
    });
    names.collect()
}

fn variable_len(kind: &str, edition: Edition, tokens: &[Token]) -> Option<(usize, Option<Fragment>)> {
    let one = |is_match: fn(&Token) -> bool| tokens.first().filter(|first| is_match(first)).map(|_| (1, None));
    let fragment = match kind {
        "tt" => return one(|_| true),
        "ident" => return one(|token| token.kind == TokenKind::Ident && !token.is("_")),
        "lifetime" => return one(|token| token.kind == TokenKind::Lifetime),
        "block" => Fragment::Block,
        "expr" if edition >= Edition::E2024 => Fragment::Expression,
        "expr" | "expr_2021" if tokens.first().is_some_and(|first| first.is("const") || first.is("_")) => return None,
        "expr" | "expr_2021" => Fragment::Expression,
        "item" => Fragment::Item,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" if edition >= Edition::E2021 => Fragment::Pattern,
        "pat" | "pat_param" => Fragment::PatternParameter,
        "path" => Fragment::Path,
        "stmt" => Fragment::Statement,
        "ty" => Fragment::Type,
        "vis" => Fragment::Visibility,
        _ => return None,
    };
    Some((fragment_len(fragment, tokens)?, Some(fragment)))
}
