//! Text to token trees.

use super::{CrateId, Delimiter, Source, Span, Token, TokenKind};
use proc_macro2::{LineColumn, TokenStream, TokenTree};
use std::rc::Rc;

const OPERATORS: [&str; 25] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>",
    "<<=", ">>=", "..", "...", "..=", "<-",
];

/// Every stage recurses into groups, so deeper ones could overflow the stack.
pub const DEEPEST_NESTING: usize = 256;

#[derive(Debug)]
pub enum LexError {
    /// The source stops being Rust here.
    Malformed(Span),
    /// This group lies inside too many others.
    TooDeep(Span),
}

pub fn lex(source: &Rc<Source>) -> Result<Vec<Token>, LexError> {
    let whole = Span { source: source.clone(), start: 0, end: 0 };
    let mut lexer = Lexer { whole, is_ascii: source.text.is_ascii(), last: (1, 0, 0) };
    let tokens = match source.text.parse::<TokenStream>() {
        Ok(stream) => lexer.convert(stream, 0, 0),
        Err(error) => {
            let at = lexer.offset(error.span().start());
            Err(LexError::Malformed(lexer.whole.with(at..at)))
        }
    };
    // `proc_macro2` keeps a copy of every text until it is told otherwise.
    proc_macro2::extra::invalidate_current_thread_spans();
    tokens
}

/// The tokens of a text that the bundler wrote, for this crate.
pub fn written(text: &str, krate: Option<CrateId>) -> Vec<Token> {
    lex(&Source::new(text.into(), krate)).expect("the bundler writes whole tokens")
}

struct Lexer {
    whole: Span,
    is_ascii: bool,
    /// The line, column and offset of the place that was last asked for. Places are asked for in order.
    last: (usize, usize, usize),
}

impl Lexer {
    /// Counting on from the last place is several times faster than `Span::byte_range`.
    fn offset(&mut self, place: LineColumn) -> usize {
        let source = &self.whole.source;
        let (line, mut column, mut offset) = self.last;
        if line != place.line || column > place.column {
            (column, offset) = (0, source.line_starts()[place.line - 1]);
        }
        let (rest, characters) = (&source.text[offset..], place.column - column);
        offset += if self.is_ascii { characters } else { rest.chars().take(characters).map(char::len_utf8).sum() };
        self.last = (place.line, place.column, offset);
        offset
    }

    fn convert(&mut self, stream: TokenStream, opening: usize, depth: usize) -> Result<Vec<Token>, LexError> {
        let mut tokens: Vec<Token> = Vec::new();
        for tree in stream {
            let start = self.offset(tree.span().start());
            let previous_end = tokens.last().map_or(opening, |last| last.remark_end);
            // A doc comment arrives as the tokens of an attribute, all with the comment's span.
            if start < previous_end {
                continue;
            }
            let last_place = tree.span().end();
            let (kind, inner) = match tree {
                TokenTree::Punct(punct)
                    if punct.as_char() == '#' && self.whole.source.text.as_bytes()[start] == b'/' =>
                {
                    (TokenKind::Doc, None)
                }
                TokenTree::Punct(_) => (TokenKind::Punct, None),
                TokenTree::Ident(_) => (TokenKind::Ident, None),
                TokenTree::Literal(_) => (TokenKind::Literal, None),
                TokenTree::Group(_) if depth == DEEPEST_NESTING => {
                    return Err(LexError::TooDeep(self.whole.with(start..start)));
                }
                TokenTree::Group(group) => {
                    let (delimiter, stream) = (delimiter(group.delimiter()), group.stream());
                    // Without its group, the stream is not shared, and so is taken apart without a copy.
                    drop(group);
                    (TokenKind::Group(delimiter), Some(self.convert(stream, start + 1, depth + 1)?))
                }
            };
            let end = self.offset(last_place);
            if let Some(last) = tokens.last_mut().filter(|last| last.span.end == start)
                && let Some(glued) = glued(last, &self.whole.source.text[last.span.start..end], kind)
            {
                (last.kind, last.span.end, last.remark_end) = (glued, end, self.remark_end(end));
                continue;
            }
            tokens.push(Token {
                kind,
                span: self.whole.with(start..end),
                trivia: self.whole.with(previous_end..start),
                remark_end: self.remark_end(end),
                closing_trivia: inner.as_ref().and_then(|inner| inner.last()).map_or(start + 1, |last| last.remark_end),
                inner: inner.map(Rc::from),
            });
        }
        Ok(tokens)
    }

    fn remark_end(&self, token_end: usize) -> usize {
        let text = &self.whole.source.text;
        let rest = text[token_end..].trim_start_matches([' ', '\t']);
        if rest.starts_with("//") && !rest.starts_with("///") && !rest.starts_with("//!") {
            text.len() - rest.len() + rest.find('\n').unwrap_or(rest.len())
        } else {
            token_end
        }
    }
}

fn delimiter(delimiter: proc_macro2::Delimiter) -> Delimiter {
    match delimiter {
        proc_macro2::Delimiter::Brace => Delimiter::Brace,
        proc_macro2::Delimiter::Bracket => Delimiter::Bracket,
        proc_macro2::Delimiter::Parenthesis | proc_macro2::Delimiter::None => Delimiter::Parenthesis,
    }
}

/// The kind of the one token that rustc makes of `first` and the token after it, if it makes one.
fn glued(first: &Token, both: &str, second: TokenKind) -> Option<TokenKind> {
    match (first.kind, second) {
        (TokenKind::Punct, TokenKind::Punct) if OPERATORS.contains(&both) => Some(TokenKind::Punct),
        (TokenKind::Punct, TokenKind::Ident) if first.is("'") => Some(TokenKind::Lifetime),
        (TokenKind::Punct, TokenKind::Ident) if both == "$crate" => Some(TokenKind::Ident),
        _ => None,
    }
}
