//! Writes MSVC's way of unwinding as the other targets'. Both run the same destructors in the same order.
//!
//! | MSVC | elsewhere |
//! | --- | --- |
//! | `%pad = cleanuppad within none []` | `%pad = landingpad cleanup` |
//! | `call @drop(ptr %v) [ "funclet"(token %pad) ]` | `call @drop(ptr %v)` |
//! | `cleanupret from %pad unwind label %next` | `br label %next` |
//! | `cleanupret from %pad unwind to caller` | `resume` |

use super::{Instruction, Token};

/// The tokens of `[ "funclet"(token %pad) ]`.
const BUNDLE_LENGTH: usize = 7;

impl Instruction<'_> {
    pub fn without_funclets(mut self) -> Self {
        match self.tokens[..] {
            [Token::Word("cleanuppad"), ..] => self.tokens = vec![Token::Word("landingpad"), Token::Word("cleanup")],
            [Token::Word("cleanupret"), .., Token::Label(next)] => {
                self.tokens = vec![Token::Word("br"), Token::Word("label"), Token::Label(next)];
            }
            [Token::Word("cleanupret"), ..] => self.tokens = vec![Token::Word("resume")],
            _ => {
                let is_bundle = |tokens: &[Token]| {
                    matches!(tokens, [Token::Word("["), Token::Word("\"funclet\""), .., Token::Word("]")])
                };
                if let Some(start) = self.tokens.windows(BUNDLE_LENGTH).position(is_bundle) {
                    self.tokens.drain(start..start + BUNDLE_LENGTH);
                }
            }
        }
        self
    }
}
