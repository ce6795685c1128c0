//! Branches that a constant decides. The compiler checks both sides but makes code for one, and on the judge's
//! machine it may be the other. So having no code here says nothing about what such a branch uses.

use crate::syntax::{Kind, Token, Tokens, all_tokens, attribute_at, conditional_len, walk};
use std::collections::HashSet;

/// The code that a constant may switch off.
pub enum Switched {
    /// This many tokens from the constant on.
    Next(usize),
    /// Anything else in the function: the constant's value is stored, or one of its branches does not come back.
    Anything,
}

/// The names of the constants of type `bool`.
pub fn flags<'a>(tokens: &[Token<'a>]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    walk(tokens, &mut |tokens, index, _| {
        if [0, 2, 3, 4].map(|ahead| tokens.at(index + ahead)) == ["const", ":", "bool", "="] {
            names.extend(tokens.ident_at(index + 1));
        }
    });
    names
}

/// What is switched by the constant that starts at `index`, if one does.
pub fn switched(tokens: &[Token], index: usize, flags: &HashSet<&str>) -> Option<Switched> {
    let rest = &tokens[index..];
    if attribute_at(tokens, index).is_some_and(|(attribute, _)| attribute.at(0) == "cfg") {
        return may_leave(&rest[..conditional_len(rest).unwrap_or(rest.len())]).then_some(Switched::Anything);
    }
    let is_constant = match rest.ident_at(0)? {
        name if name.starts_with("debug_assert") => return rest.call_at(0).map(|_| Switched::Next(3)),
        "cfg" => rest.at(1) == "!",
        "const" => rest.at(1) == "{",
        name if flags.contains(name) => tokens.before(index, 1) != "const",
        name => rest.at(1) == "{" && !name.contains(char::is_lowercase) && opener(&tokens[..index]) == Some("match"),
    };
    if !is_constant {
        return None;
    }
    let is_last_block = |&at: &usize| rest.at(at) == "{" && rest.at(at - 1) != "const" && rest.at(at + 1) != "else";
    let end = opener(&tokens[..index])
        .and_then(|_| (1..rest.len()).find(is_last_block))
        .filter(|&end| !may_leave(&rest[..=end]));
    Some(end.map_or(Switched::Anything, |end| Switched::Next(end + 1)))
}

/// The keyword whose condition `before` ends in. This walks back a whole statement, so ask only at a constant.
fn opener<'a>(before: &[Token<'a>]) -> Option<&'a str> {
    let statement = before.iter().rev().map(|token| token.text);
    statement
        .take_while(|text| *text != ";" && !text.starts_with('{'))
        .find(|text| matches!(*text, "if" | "while" | "match"))
}

fn may_leave(tokens: &[Token]) -> bool {
    let exits =
        ["return", "break", "continue", "loop", "panic", "unreachable", "unimplemented", "todo", "exit", "abort"];
    all_tokens(tokens).any(|token| token.kind == Kind::Ident && exits.contains(&token.text))
}
