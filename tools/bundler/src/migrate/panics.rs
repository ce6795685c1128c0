//! Before 2021, the only argument of `panic!` was the payload itself. The compiler's fix formats it instead, which
//! makes every payload a `String`. These fixes keep the payload as it was.

use crate::syntax::{Edits, Span};

/// Edits a call whose message starts at `message`, and returns whether it could.
pub fn keep_payload(message: &Span, edits: &mut Edits) -> bool {
    let (before, rest) = message.source.text.split_at(message.start);
    if let Some(literal) = string_literal(rest) {
        let Some(escaped) = double_braces(literal) else { return false };
        edits.replace(&message.with(message.start..message.start + literal.len()), escaped);
        return true;
    }
    // Any other message may be needed in a constant, where `panic_any` cannot be called.
    let call = before.trim_end().strip_suffix("panic!(").filter(|_| rest.starts_with("format!"));
    let Some(start) = call.filter(|text| !text.ends_with([':', '_'])).map(str::len) else { return false };
    edits.replace(&message.with(start..start + "panic!".len()), "::std::panic::panic_any");
    true
}

/// The string literal that `text` starts with, if the macro's arguments end after it.
fn string_literal(text: &str) -> Option<&str> {
    let len = if let Some(raw) = text.strip_prefix('r') {
        let (hashes, body) = raw.split_once('"').filter(|(hashes, _)| hashes.chars().all(|it| it == '#'))?;
        body.find(&format!("\"{hashes}"))? + 2 * hashes.len() + "r\"\"".len()
    } else {
        let mut characters = text.strip_prefix('"')?.char_indices();
        loop {
            match characters.next()? {
                (position, '"') => break position + "\"\"".len(),
                (_, '\\') => _ = characters.next(),
                _ => {}
            }
        }
    };
    text[len..].trim_start().starts_with([')', ']', '}', ',']).then_some(&text[..len])
}

/// The format string that prints a literal. There is none if an escape in it may be a brace or may hold one.
fn double_braces(literal: &str) -> Option<String> {
    let may_escape_a_brace = literal.starts_with('"') && (literal.contains("\\u") || literal.contains("\\x7"));
    (!may_escape_a_brace).then(|| literal.replace('{', "{{").replace('}', "}}"))
}
