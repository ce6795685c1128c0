//! Paths and macro calls, wherever they stand among tokens.

use super::{CrateId, Token, TokenKind};

const CRATE_ALIAS: &str = "__crate_";

/// A path without its generic arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path {
    /// Whether it starts with `::`.
    pub is_global: bool,
    pub segments: Vec<String>,
    /// The crate that wrote its first segment. The rules of that crate's edition apply.
    pub author: Option<CrateId>,
}

pub struct MacroCall<'t> {
    pub path: Path,
    pub name: &'t Token,
    pub arguments: &'t Token,
    /// How many tokens it takes, without any `;`.
    pub len: usize,
}

/// An identifier that stands for a `$crate`, and says which crate that is.
pub(super) fn crate_alias(token: &Token) -> String {
    format!("{CRATE_ALIAS}{}", token.span.source.krate.map_or(0, CrateId::index))
}

pub(super) fn segment(token: &Token) -> Option<String> {
    if token.is("$crate") { Some(crate_alias(token)) } else { token.ident().map(String::from) }
}

impl Path {
    /// The path at the start of `tokens`, up to any `::<`, and how many tokens it takes.
    pub fn parse(tokens: &[Token]) -> Option<(Self, usize)> {
        let is_global = tokens.first()?.is("::");
        let mut len = usize::from(is_global);
        let first = tokens.get(len).filter(|first| !first.is_keyword())?;
        let mut segments = vec![segment(first)?];
        len += 1;
        while let [colons, next, ..] = &tokens[len..]
            && colons.is("::")
        {
            let Some(next) = segment(next) else { break };
            segments.push(next);
            len += 2;
        }
        Some((Self { is_global, segments, author: first.span.source.krate }, len))
    }

    pub fn of_name(name: &str) -> Self {
        Self { segments: vec![name.into()], ..Self::default() }
    }

    pub fn last(&self) -> &str {
        self.segments.last().map_or("", String::as_str)
    }

    /// Its only segment, if it is a plain name.
    pub fn as_name(&self) -> Option<&str> {
        (self.segments.len() == 1 && !self.is_global).then(|| self.last())
    }

    /// The crate whose `$crate` it starts with.
    pub fn dollar_crate(&self) -> Option<CrateId> {
        self.segments.first()?.strip_prefix(CRATE_ALIAS)?.parse().ok().map(CrateId::new)
    }

    /// Whether a `::` after these tokens continues something, as in `<T>::new`, instead of starting a path.
    pub fn continues(before: &[Token], colons: &Token) -> bool {
        match before {
            // This is the separator of a macro's repetition, as in `$($part)::+`.
            [.., dollar, repeated] if dollar.is("$") && repeated.is("(") => true,
            [.., dollar, repeated, _] if dollar.is("$") && repeated.is("(") => colons.trivia.text().is_empty(),
            [.., dollar, _] if dollar.is("$") => colons.trivia.text().is_empty(),
            // `<T>::name` continues a path, where `impl<T> ::name::Trait` starts one.
            [.., last] if last.is(">") || last.is(">>") || matches!(last.kind, TokenKind::Fragment(_)) => {
                colons.trivia.text().is_empty()
            }
            [.., last] => last.kind == TokenKind::Ident && !last.is_keyword(),
            [] => false,
        }
    }
}

impl<'t> MacroCall<'t> {
    /// The call at the start of `tokens`.
    pub fn parse(tokens: &'t [Token]) -> Option<Self> {
        // This runs at every token, so it must not look past the path, nor allocate unless it finds a call.
        let mut path_len = 0;
        let mut follows_name = false;
        for token in tokens {
            let is_name = token.kind == TokenKind::Ident;
            if is_name && follows_name || !is_name && !token.is("::") {
                break;
            }
            follows_name = is_name;
            path_len += 1;
        }
        let [bang, arguments, ..] = &tokens[path_len..] else { return None };
        if !bang.is("!") || !arguments.is_group() {
            return None;
        }
        let (path, _) = Path::parse(tokens).filter(|(_, len)| *len == path_len)?;
        Some(Self { path, name: &tokens[path_len - 1], arguments, len: path_len + 2 })
    }

    /// The macro's name, if the call is written as one of std's may be.
    pub fn std_name(&self) -> Option<&str> {
        match &self.path.segments[..] {
            [name] => Some(name),
            [krate, name] if krate == "std" || krate == "core" => Some(name),
            _ => None,
        }
    }
}
