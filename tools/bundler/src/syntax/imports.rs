//! The tree of a `use` item.

use super::path::segment;
use super::{Path, Token, comma_separated, without_fragments, written};

pub struct UseTree {
    /// The tokens up to the braces, or all of a leaf.
    head: Vec<Token>,
    branches: Option<(Token, Vec<UseTree>)>,
}

/// One name that a `use` brings in, or one glob.
#[derive(Clone, Debug)]
pub struct Import {
    /// Its path, without a final `self` or `*`.
    pub path: Path,
    /// The name that it binds, which may be `_`. A glob has none.
    pub name: Option<String>,
    /// The `::` that its path starts with, and the token of its first segment.
    pub colons: Option<Token>,
    pub first: Token,
    /// Its own tokens, after the last opening brace.
    pub tokens: Vec<Token>,
}

impl Import {
    pub fn is_renamed(&self) -> bool {
        self.tokens.iter().any(|token| token.is("as"))
    }
}

impl UseTree {
    /// Reads the tokens between `use` and `;`.
    pub fn parse(tokens: &[Token]) -> Self {
        let mut head = without_fragments(tokens);
        let braces = head.pop_if(|last| last.is("{"));
        let branches =
            braces.map(|braces| (braces.clone(), comma_separated(braces.inner()).map(Self::parse).collect()));
        Self { head, branches }
    }

    /// One for each leaf, in order. It is `None` for a leaf that only a macro completes.
    pub fn imports(&self) -> Vec<Option<Import>> {
        let mut imports = Vec::new();
        self.collect(Vec::new(), &mut imports);
        imports
    }

    fn collect<'t>(&'t self, mut above: Vec<&'t Token>, imports: &mut Vec<Option<Import>>) {
        above.extend(self.head.iter().take_while(|token| !token.is("as")));
        match &self.branches {
            Some((_, branches)) => branches.iter().for_each(|branch| branch.collect(above.clone(), imports)),
            None => imports.push(self.import(above)),
        }
    }

    fn import(&self, mut path: Vec<&Token>) -> Option<Import> {
        let colons = path.first().filter(|first| first.is("::")).map(|&colons| colons.clone());
        path.retain(|token| !token.is("::"));
        if path.len() > 1 {
            path.pop_if(|last| last.is("self") || last.is("*"));
        }
        let name = match self.head.last()? {
            last if last.is("*") => None,
            last if last.is("self") => segment(path.last()?),
            last => segment(last),
        };
        let first = (*path.first()?).clone();
        let segments = path.into_iter().map(segment).collect::<Option<_>>()?;
        let path = Path { is_global: colons.is_some(), segments, author: first.span.source.krate };
        Some(Import { path, name, colons, first, tokens: self.head.clone() })
    }

    /// The tree on one line, with only the leaves for which `keep` yields true, if any are left.
    pub fn filtered(&self, keep: &mut impl Iterator<Item = bool>) -> Option<Vec<Token>> {
        let Some((braces, branches)) = &self.branches else { return keep.next()?.then(|| self.head.clone()) };
        let [tight, comma, spaced] = &written("a, b", None)[..] else { return None };
        let kept: Vec<Vec<Token>> = branches.iter().filter_map(|branch| branch.filtered(keep)).collect();
        let is_alone = matches!(&kept[..], [only] if !only[0].is("self"));
        let mut list: Vec<Token> = Vec::new();
        for mut branch in kept {
            branch[0] = branch[0].with_trivia_of(if list.is_empty() { tight } else { spaced });
            list.extend((!list.is_empty()).then(|| comma.clone()));
            list.extend(branch);
        }
        if list.is_empty() {
            return None;
        }
        if !is_alone {
            let mut braces = braces.with_inner(list);
            braces.closing_trivia = braces.span.end - 1;
            list = vec![braces];
        }
        Some([self.head.clone(), list].concat())
    }
}
