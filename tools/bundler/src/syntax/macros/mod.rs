//! Expanding `macro_rules!` macros.
//!
//! Local variables are not hygienic here. An expansion is printed only in a file that is then proved.

mod matcher;
mod transcribe;

use super::{Token, TokenKind, written};

#[derive(Debug)]
pub struct Rules(pub Vec<Rule>);

#[derive(Debug)]
pub struct Rule {
    /// All of it, with its `;`.
    pub tokens: Vec<Token>,
    pattern: Vec<Piece>,
    template: Vec<Piece>,
}

pub struct Transcription {
    /// The index of the rule that matched.
    pub rule: usize,
    pub tokens: Vec<Token>,
}

/// A part of a rule's pattern or of its template.
#[derive(Debug)]
enum Piece {
    Token(Token),
    Group(Token, Vec<Piece>),
    /// `$name`, which in a pattern also has a kind.
    Variable {
        dollar: Token,
        name: Token,
        kind: String,
    },
    Repetition {
        dollar: Token,
        body: Vec<Piece>,
        separator: Option<Token>,
        count: Count,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Count {
    Any,
    AtLeastOne,
    AtMostOne,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Pattern,
    Template,
}

impl Rules {
    /// Reads what the braces of a `macro_rules!` hold.
    pub fn parse(tokens: &[Token]) -> Option<Self> {
        let rule = |tokens: &[Token]| match tokens {
            [pattern, arrow, template] | [pattern, arrow, template, _] if arrow.is("=>") => Some(Rule {
                tokens: tokens.into(),
                pattern: pieces(pattern.inner(), Side::Pattern)?,
                template: pieces(template.inner(), Side::Template)?,
            }),
            _ => None,
        };
        tokens.split_inclusive(|token| token.is(";")).map(rule).collect::<Option<_>>().map(Self)
    }

    /// Applies the first rule that matches.
    pub fn expand(&self, arguments: &[Token]) -> Option<Transcription> {
        let arguments = with_docs_as_attributes(arguments);
        let split = with_single_angles(&arguments);
        let (index, bindings) = self.0.iter().enumerate().find_map(|(index, rule)| {
            let bindings =
                matcher::bind(&rule.pattern, &arguments).or_else(|| matcher::bind(&rule.pattern, split.as_ref()?));
            Some((index, bindings?))
        })?;
        Some(Transcription { rule: index, tokens: transcribe::fill(&self.0[index].template, &bindings)? })
    }
}

fn pieces(mut tokens: &[Token], side: Side) -> Option<Vec<Piece>> {
    let mut found = Vec::new();
    while let Some(first) = tokens.first() {
        let variable =
            |name: &Token, kind: &str| Piece::Variable { dollar: first.clone(), name: name.clone(), kind: kind.into() };
        let (piece, len) = match &tokens[1..] {
            _ if first.is_group() => (Piece::Group(first.clone(), pieces(first.inner(), side)?), 1),
            _ if !first.is("$") => (Piece::Token(first.clone()), 1),
            [body, rest @ ..] if body.is("(") => {
                let (separator, count) = repetition(rest)?;
                let len = 3 + usize::from(separator.is_some());
                (Piece::Repetition { dollar: first.clone(), body: pieces(body.inner(), side)?, separator, count }, len)
            }
            [name, colon, kind, ..] if side == Side::Pattern && colon.is(":") => (variable(name, kind.text()), 4),
            [name, ..] if side == Side::Template && name.kind == TokenKind::Ident => (variable(name, ""), 2),
            _ => (Piece::Token(first.clone()), 1),
        };
        if !matches!(&piece, Piece::Token(token) if token.kind == TokenKind::Doc) {
            found.push(piece);
        }
        tokens = &tokens[len..];
    }
    Some(found)
}

/// Reads what follows `$(...)`.
fn repetition(tokens: &[Token]) -> Option<(Option<Token>, Count)> {
    let count = |token: &Token| match token.text() {
        "*" => Some(Count::Any),
        "+" => Some(Count::AtLeastOne),
        "?" => Some(Count::AtMostOne),
        _ => None,
    };
    let first = tokens.first()?;
    match count(first) {
        Some(count) => Some((None, count)),
        None => Some((Some(first.clone()), count(tokens.get(1)?)?)),
    }
}

/// The tokens with each `>>` as two, if they have one. A type may end in the middle of it, as in `<Vec<u8>>`.
fn with_single_angles(tokens: &[Token]) -> Option<Vec<Token>> {
    let halves = |token: &Token| {
        let (start, end) = (token.span.start, token.span.end);
        let (mut first, mut second) = (token.clone(), token.clone());
        (first.span.end, first.remark_end) = (start + 1, start + 1);
        (second.span, second.trivia) = (token.span.with(start + 1..end), token.span.with(start..start));
        vec![first, second]
    };
    let split = tokens.iter().flat_map(|token| if token.is(">>") { halves(token) } else { vec![token.clone()] });
    tokens.iter().any(|token| token.is(">>")).then(|| split.collect())
}

/// A macro sees a doc comment as the attribute that it stands for.
fn with_docs_as_attributes(tokens: &[Token]) -> Vec<Token> {
    let has_docs = |token: &Token| super::all_tokens(token.inner()).any(|inner| inner.kind == TokenKind::Doc);
    let mut plain = Vec::with_capacity(tokens.len());
    for token in tokens {
        if token.kind == TokenKind::Doc {
            let (bang, text) = (if token.text()[2..].starts_with('!') { "!" } else { "" }, &token.text()[3..]);
            let mut attribute = written(&format!("#{bang}[doc = {text:?}]"), None);
            attribute[0].trivia = token.trivia.clone();
            plain.extend(attribute);
        } else if token.is_group() && has_docs(token) {
            plain.push(token.with_inner(with_docs_as_attributes(token.inner())));
        } else {
            plain.push(token.clone());
        }
    }
    plain
}
