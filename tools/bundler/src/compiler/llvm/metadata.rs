//! Skips metadata inside a definition, whatever its name. LLVM lets any tool drop it, so it never changes a program.

use super::tokens::name_length;

/// The text after the metadata that `text` starts with: a name, a node, or a comma and one of those.
///
/// An attachment such as `, !guid !7` therefore takes two steps. A string is not skipped, because an intrinsic may take
/// one as an operand, as in `metadata !"round.upward"`.
pub fn skip(text: &str) -> Option<&str> {
    let mut rest = text.strip_prefix(", ").unwrap_or(text).strip_prefix('!')?;
    if rest.starts_with('"') {
        return None;
    }
    rest = &rest[name_length(rest)..];
    while let Some(escaped) = rest.strip_prefix('\\') {
        rest = &escaped[name_length(escaped)..];
    }
    Some(if rest.starts_with(['(', '{']) { after_brackets(rest) } else { rest })
}

/// The text after the bracket that closes its first one.
fn after_brackets(text: &str) -> &str {
    let mut depth = 0;
    let mut is_in_string = false;
    for (position, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'(' | b'{' => depth += 1,
            b')' | b'}' if depth == 1 => return &text[position + 1..],
            b')' | b'}' => depth -= 1,
            _ => {}
        }
    }
    ""
}
