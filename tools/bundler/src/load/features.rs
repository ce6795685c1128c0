//! Removing what Cargo's own conditions turn off, such as features and tests, and a library's docs.
//!
//! Conditions on the target and on `debug_assertions` stay for the judge's compiler. The inside of a macro's
//! definition or call is left alone, since the macro may match on it.

use crate::program::{Crate, CrateKind};
use crate::syntax::grammar::governed_len;
use crate::syntax::{Attribute, Token, attributes, comma_separated, plain_text, written};

/// What becomes of an attribute.
enum Fate {
    Stays,
    /// It stays, without the parts of its predicate that are decided.
    Simplifies,
    Goes,
    /// What it governs goes too.
    TurnsOff,
    Becomes(Vec<Token>),
}

pub fn strip(tokens: &[Token], krate: &Crate) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut rest = tokens;
    while let Some(first) = rest.first() {
        let Some(attribute) = Attribute::parse(rest) else {
            let is_leaf = first.inner().is_empty() || is_followed_by_macro_input(&kept);
            kept.push(if is_leaf { first.clone() } else { first.with_inner(strip(first.inner(), krate)) });
            rest = &rest[1..];
            continue;
        };
        let same_kind = attributes(rest).take_while(|next| next.is_inner == attribute.is_inner);
        let (run, governed) = rest.split_at(same_kind.map(|next| next.tokens.len()).sum());
        rest = governed;
        let Some(mut run) = decide_all(run, krate) else {
            if attribute.is_inner {
                return written("#![cfg(any())]", None);
            }
            match governed_len(governed) {
                Some(len) => rest = &governed[len..],
                None => kept.extend(written(" #[cfg(any())]", None)),
            }
            continue;
        };
        // The comments and blank lines above the attributes now belong to whatever comes first.
        if let Some(next) = governed.first()
            && run.is_empty()
            && !attribute.is_inner
            && !next.is("#")
        {
            run = strip(std::slice::from_ref(next), krate);
            rest = &governed[1..];
        }
        if let Some(leader) = run.first_mut() {
            leader.trivia = first.trivia.clone();
        }
        kept.extend(run);
    }
    kept
}

/// Whether the group after these tokens holds a macro's rules or its arguments.
fn is_followed_by_macro_input(tokens: &[Token]) -> bool {
    match tokens {
        [.., keyword, bang, _] if keyword.is("macro_rules") && bang.is("!") => true,
        // A fragment, such as a `$name:path`, has no text.
        [.., name, bang] => bang.is("!") && !name.is_keyword() && (name.ident().is_some() || name.is("")),
        _ => false,
    }
}

/// What is left of a run of attributes, or `None` if it turns its item off.
fn decide_all(run: &[Token], krate: &Crate) -> Option<Vec<Token>> {
    let mut kept = Vec::new();
    for attribute in attributes(run) {
        match fate(&attribute, krate) {
            Fate::Stays => kept.extend_from_slice(attribute.tokens),
            Fate::Simplifies => kept.extend(simplified(&attribute, krate)),
            Fate::Goes => {}
            Fate::TurnsOff => return None,
            Fate::Becomes(tokens) => kept.extend(decide_all(&tokens, krate)?),
        }
    }
    Some(kept)
}

fn fate(attribute: &Attribute, krate: &Crate) -> Fate {
    let mut parts = comma_separated(attribute.arguments());
    let is_library = krate.kind != CrateKind::Solution;
    match attribute.name() {
        "test" | "bench" => Fate::TurnsOff,
        "doc" | "warn" | "deny" | "forbid" | "expect" | "must_use" | "deprecated" | "rustfmt" | "clippy"
        | "diagnostic"
            if is_library =>
        {
            Fate::Goes
        }
        "allow" if is_library && parts.all(|lint| lint[0].is("clippy")) => Fate::Goes,
        name @ ("cfg" | "cfg_attr") => match (name, parts.next().and_then(|first| krate.conditions.fixed_value(first)))
        {
            (_, None) => Fate::Simplifies,
            ("cfg", Some(false)) => Fate::TurnsOff,
            ("cfg", Some(true)) | (_, Some(false)) => Fate::Goes,
            (_, Some(true)) => Fate::Becomes(parts.flat_map(|part| with_content(attribute, part)).collect()),
        },
        _ => Fate::Stays,
    }
}

fn simplified(attribute: &Attribute, krate: &Crate) -> Vec<Token> {
    let arguments = attribute.arguments();
    let (predicate, rest) =
        arguments.split_at(arguments.iter().position(|token| token.is(",")).unwrap_or(arguments.len()));
    let [name, parentheses] = &attribute.content[..] else { return attribute.tokens.into() };
    let text = krate.conditions.simplified(predicate);
    if text == plain_text(predicate) {
        return attribute.tokens.into();
    }
    let mut parentheses = parentheses.with_inner([&written(&text, None), rest].concat());
    parentheses.closing_trivia = parentheses.span.end - 1;
    with_content(attribute, &[name.clone(), parentheses])
}

fn with_content(attribute: &Attribute, content: &[Token]) -> Vec<Token> {
    let mut tokens = attribute.tokens.to_vec();
    let mut content = content.to_vec();
    content[0].trivia.end = content[0].trivia.start;
    if let Some(brackets) = tokens.last_mut() {
        *brackets = brackets.with_inner(content);
        brackets.closing_trivia = brackets.span.end - 1;
    }
    tokens
}
