//! Removing from a library what only its own readers and lints need.

use crate::graph::Role;
use crate::syntax::{Kind, Token, Tokens, attribute_at, lex, walk};
use crate::text::{Edits, Text};
use anyhow::Result;

/// Removes docs and lint levels. A macro can read the attributes in its arguments, so those stay.
pub fn strip_docs(text: &Text) -> Result<Text> {
    let mut edits = Edits::default();
    walk(&lex(text.as_str())?, &mut |tokens, index, place| {
        let Some((attribute, len)) = attribute_at(tokens, index) else { return };
        let is_inert = matches!(attribute.at(0), "doc" | "warn" | "deny" | "forbid" | "expect");
        // In a definition, an attribute may be part of a pattern or the only use of a repeated variable.
        let stands_alone = place.definition.is_none() || attribute.at(2) == "concat" && tokens.len() > len;
        if place.call.is_none() && (tokens[index].kind == Kind::Doc || is_inert && stands_alone) {
            edits.delete(text.as_str(), tokens[index..index + len].span());
        }
    });
    Ok(text.edited(edits))
}

/// Closes up the gaps that pruning left, indents with tabs, and removes a third party's comments. Literals are never
/// touched.
pub fn close_gaps(text: &Text, role: Role) -> Result<Text> {
    let mut edits = Edits::default();
    gaps(&lex(text.as_str())?, 0, text.len(), &mut |start, end| {
        let gap = &text.as_str()[start..end];
        let Some((_, last)) = gap.rsplit_once('\n') else {
            if role == Role::ThirdParty && gap.contains("/*") {
                edits.replace(start..end, " ");
            }
            return;
        };
        if role == Role::ThirdParty || gap.trim().is_empty() {
            let at_brace = text.as_str()[..start].ends_with('{') || text.as_str()[end..].starts_with('}');
            let blank_line = if gap.contains("\n\n") && !at_brace { "\n" } else { "" };
            let indent = &last[..last.len() - last.trim_start().len()];
            edits.replace(start..end, format!("\n{blank_line}{}", with_tabs(indent)));
        } else {
            let mut lines: Vec<String> = gap.split('\n').map(with_tabs).collect();
            let after_code = lines.remove(0);
            let indent = lines.pop().unwrap_or_default();
            lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
            lines.push(indent);
            edits.replace(start..end, format!("{after_code}\n{}", lines.join("\n")));
        }
    });
    Ok(text.edited(edits))
}

/// Indentation is a sixth of a typical library, and judges count bytes.
fn with_tabs(line: &str) -> String {
    let rest = line.trim_start_matches("    ");
    "\t".repeat((line.len() - rest.len()) / 4) + rest
}

fn gaps(tokens: &[Token], mut start: usize, end: usize, visit: &mut impl FnMut(usize, usize)) {
    for token in tokens {
        visit(start, token.start);
        if token.kind == Kind::Group {
            gaps(&token.inner, token.start + 1, token.end() - 1, visit);
        }
        start = token.end();
    }
    visit(start, end);
}
