//! Token trees. A clone shares its text and its group.

use super::Span;
use super::grammar::Fragment;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delimiter {
    Parenthesis,
    Bracket,
    Brace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// An identifier, a keyword or `$crate`.
    Ident,
    Lifetime,
    /// A whole operator, such as `<<=`.
    Punct,
    Literal,
    /// A whole doc comment.
    Doc,
    Group(Delimiter),
    /// What a macro's variable stood for. As in rustc, it is one token from then on.
    Fragment(Fragment),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// For a group, this includes both delimiters. For a fragment, it is the place of the variable.
    pub span: Span,
    /// The blanks and comments before it.
    pub trivia: Span,
    /// Where the comment that follows it on its line ends, or else `span.end`.
    pub remark_end: usize,
    /// Where the trivia before a group's closing delimiter starts.
    pub closing_trivia: usize,
    pub(super) inner: Option<Rc<[Token]>>,
}

impl Token {
    /// Its text. That of a group is its opening delimiter, and that of a fragment is empty.
    pub fn text(&self) -> &str {
        match self.kind {
            TokenKind::Group(_) => &self.span.text()[..1],
            TokenKind::Fragment(_) => "",
            _ => self.span.text(),
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, TokenKind::Group(_))
    }

    /// The identifier that this is, without `r#`.
    pub fn ident(&self) -> Option<&str> {
        let text = self.text();
        (self.kind == TokenKind::Ident).then(|| text.strip_prefix("r#").unwrap_or(text))
    }

    /// Whether this is a keyword that cannot start or continue a path.
    pub fn is_keyword(&self) -> bool {
        matches!(
            self.text(),
            "as" | "break"
                | "const"
                | "continue"
                | "dyn"
                | "else"
                | "enum"
                | "extern"
                | "fn"
                | "for"
                | "if"
                | "impl"
                | "in"
                | "let"
                | "loop"
                | "match"
                | "mod"
                | "move"
                | "mut"
                | "pub"
                | "ref"
                | "return"
                | "static"
                | "struct"
                | "trait"
                | "type"
                | "unsafe"
                | "use"
                | "where"
                | "while"
        )
    }

    /// The value of the string literal that this is.
    pub fn string(&self) -> Option<String> {
        match (self.kind, self.inner()) {
            (TokenKind::Fragment(_), [only]) => only.string(),
            (TokenKind::Literal, _) => syn::parse_str::<syn::LitStr>(self.text()).ok().map(|literal| literal.value()),
            _ => None,
        }
    }

    /// What a group or a fragment holds. Any other token holds nothing.
    pub fn inner(&self) -> &[Token] {
        self.inner.as_deref().unwrap_or_default()
    }

    pub fn with_inner(&self, inner: Vec<Token>) -> Self {
        Self { inner: Some(inner.into()), ..self.clone() }
    }

    pub fn with_trivia_of(&self, other: &Self) -> Self {
        Self { trivia: other.trivia.clone(), ..self.clone() }
    }
}

/// Every token at any depth, in order.
pub fn all_tokens(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let mut stack = vec![tokens.iter()];
    std::iter::from_fn(move || {
        loop {
            if let Some(token) = stack.last_mut()?.next() {
                stack.push(token.inner().iter());
                return Some(token);
            }
            stack.pop();
        }
    })
}

pub fn comma_separated(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty())
}

/// The tokens with each fragment among them replaced by what it holds.
pub fn without_fragments(tokens: &[Token]) -> Vec<Token> {
    let mut plain = Vec::new();
    for token in tokens {
        if let TokenKind::Fragment(_) = token.kind {
            let start = plain.len();
            plain.extend(without_fragments(token.inner()));
            if let Some(first) = plain.get_mut(start) {
                first.trivia = token.trivia.clone();
            }
        } else {
            plain.push(token.clone());
        }
    }
    plain
}
