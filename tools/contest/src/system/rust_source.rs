//! Splitting a user's Rust source into tokens.

use proc_macro2::{TokenStream, TokenTree};
use std::fmt;

/// How deep brackets may be nested. Code that walks the tokens takes a stack frame for each level.
const DEEPEST: usize = 256;

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    /// It has a bracket or a quote that is not closed, say.
    Malformed,
    TooDeep {
        line: usize,
    },
}

/// The tokens, which are shallow enough to walk by recursion. `proc_macro2` itself does not recurse.
pub fn tokens(source: &str) -> Result<TokenStream, Unreadable> {
    let Ok(tokens) = source.parse::<TokenStream>() else { return Err(Unreadable::Malformed) };
    let mut open = vec![tokens.clone().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > DEEPEST => {
                return Err(Unreadable::TooDeep { line: group.span_open().start().line });
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(tokens)
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed => write!(formatter, "it is not made of Rust's tokens"),
            Self::TooDeep { line } => {
                write!(formatter, "line {line} has brackets nested deeper than the limit of {DEEPEST}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_brackets_in_code_count_towards_the_limit() {
        let nested = |depth: usize| format!("\n{}{}", "(".repeat(depth), ")".repeat(depth));
        assert!(tokens(&nested(256)).is_ok());
        assert!(tokens(&format!("\"{}\"", nested(300))).is_ok());
        assert_eq!(tokens(&nested(257)).unwrap_err(), Unreadable::TooDeep { line: 2 });
        assert_eq!(tokens(&nested(50_000)).unwrap_err(), Unreadable::TooDeep { line: 2 });
        assert_eq!(tokens(&format!("{} (", nested(50_000))).unwrap_err(), Unreadable::Malformed);
    }
}
