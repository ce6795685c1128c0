//! Finding closures among tokens, and keeping the type that they returned before 2024.

use crate::syntax::grammar::{Fragment, fragment_len};
use crate::syntax::{Edits, Token, TokenKind, all_tokens};

pub struct Closure<'t> {
    /// They include both bars.
    pub parameters: &'t [Token],
    pub body: &'t [Token],
}

impl<'t> Closure<'t> {
    /// The closure that `rest` starts with, not counting a `move`.
    pub fn parse(before: &[Token], rest: &'t [Token]) -> Option<Self> {
        let starts_expression =
            before.last().is_none_or(|last| last.is_keyword() || last.kind == TokenKind::Punct && !last.is("?"));
        if !starts_expression {
            return None;
        }
        let head = match rest.first()?.text() {
            "||" => 1,
            "|" => 2 + rest[1..].iter().position(|token| token.is("|"))?,
            _ => return None,
        };
        Some(Self { parameters: &rest[..head], body: rest.get(head..expression_len(rest)?)? })
    }

    pub fn token_count(&self) -> usize {
        self.parameters.len() + self.body.len()
    }
}

/// How many tokens the expression at the start takes. A macro's variable is parsed as a plain name.
pub fn expression_len(tokens: &[Token]) -> Option<usize> {
    let len = fragment_len(Fragment::Expression, &without_dollars(tokens))?;
    let positions = (0..tokens.len()).filter(|&position| !tokens[position].is("$"));
    Some(positions.take(len).last()? + 1)
}

fn without_dollars(tokens: &[Token]) -> Vec<Token> {
    let plain = |token: &Token| match token.text() {
        "(" | "[" => token.with_inner(without_dollars(token.inner())),
        _ => token.clone(),
    };
    tokens.iter().filter(|token| !token.is("$")).map(plain).collect()
}

/// Before 2024, a closure that always panics returned `()` if nothing else decided its type, and now it returns `!`.
/// `catch_unwind` and `spawn` leave that type open, so the closures that they get are given the old one.
pub fn return_unit(tokens: &[Token], edits: &mut Edits) {
    for (index, token) in tokens.iter().enumerate() {
        return_unit(token.inner(), edits);
        if !tokens[..index].last().is_some_and(|callee| matches!(callee.text(), "catch_unwind" | "spawn")) {
            continue;
        }
        let (before, rest) = token.inner().split_at(usize::from(token.inner().first().is_some_and(|it| it.is("move"))));
        let Some(Closure { parameters: [.., bar], body }) = Closure::parse(before, rest) else { continue };
        match body {
            [block] if block.is("{") && always_panics(block.inner()) => edits.append(bar, " -> ()"),
            [name, _, arguments] if name.ident().is_some() && always_panics(body) => {
                edits.append(bar, " -> () {");
                edits.append(arguments, "}");
            }
            _ => {}
        }
    }
}

/// Whether the last of these statements is a panic, and none of them returns before it.
fn always_panics(statements: &[Token]) -> bool {
    let last = statements.rsplit(|token| token.is(";")).find(|statement| !statement.is_empty());
    let Some([name, bang, _]) = last else { return false };
    matches!(name.text(), "panic" | "unreachable" | "todo" | "unimplemented")
        && bang.is("!")
        && !all_tokens(statements).any(|token| token.is("return") || token.is("?"))
}
