//! Visiting every token, knowing what kind of place it is in.

use super::{Kind, Token, Tokens, items};

#[derive(Clone, Copy, Debug, Default)]
pub struct Place<'a> {
    /// The macro whose definition this is in.
    pub definition: Option<&'a str>,
    /// Whether that macro has `#[macro_export]`, so that other crates may expand it.
    pub exported: bool,
    /// The innermost macro that this is an argument of.
    pub call: Option<&'a str>,
    /// Whether this is an argument of a macro that prints only to stderr.
    pub for_stderr: bool,
    pub in_attribute: bool,
    /// Where the token before this one ends, or its group's opening delimiter.
    pub previous: usize,
    pub depth: usize,
}

impl Place<'_> {
    pub fn in_macro(&self) -> bool {
        self.definition.is_some() || self.call.is_some()
    }
}

/// Calls `visit` with each token's siblings, its index among them and its place. It skips the arguments of
/// `stringify!`, which are text.
pub fn walk<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(&'t [Token<'a>], usize, Place<'a>)) {
    descend(tokens, Place::default(), visit);
}

fn descend<'t, 'a>(
    tokens: &'t [Token<'a>],
    mut place: Place<'a>,
    visit: &mut impl FnMut(&'t [Token<'a>], usize, Place<'a>),
) {
    for (index, token) in tokens.iter().enumerate() {
        visit(tokens, index, place);
        place.previous = token.end();
        if token.kind != Kind::Group {
            continue;
        }
        let mut inner = Place { previous: token.start + 1, depth: place.depth + 1, ..place };
        if tokens.before(index, 3) == "macro_rules" && tokens.before(index, 2) == "!" {
            inner.definition = Some(tokens.before(index, 1));
            inner.exported |= items::attributes_before(tokens, index - 3).any(|name| name == "macro_export");
        } else if let Some(name) = tokens.call_at(index.wrapping_sub(2)) {
            if name == "stringify" {
                continue;
            }
            inner.call = Some(name);
            inner.for_stderr |=
                matches!(name, "eprint" | "eprintln" | "panic" | "unreachable" | "todo" | "unimplemented");
        } else if tokens.before(index, 1) == "#" || (tokens.before(index, 2), tokens.before(index, 1)) == ("#", "!") {
            inner.in_attribute = true;
        }
        descend(&token.inner, inner, visit);
    }
}

/// Every token at any depth, in order.
pub fn all_tokens<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    let mut stack = vec![tokens.iter()];
    std::iter::from_fn(move || {
        loop {
            match stack.last_mut()?.next() {
                Some(token) => {
                    stack.push(token.inner.iter());
                    return Some(token);
                }
                None => stack.pop(),
            };
        }
    })
}
