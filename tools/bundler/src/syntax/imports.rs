//! The tree of a `use` item.

use super::{Item, Token, Tokens};
use crate::text::Text;

pub struct UseTree<'t, 'a> {
    /// Up to the braces, or all of a leaf.
    head: &'t [Token<'a>],
    branches: Option<Vec<UseTree<'t, 'a>>>,
}

/// One name that a `use` brings in, or one glob.
#[derive(Clone, Debug)]
pub struct Leaf<'t, 'a> {
    /// From the first segment on, without a final `self` or `*`.
    pub path: Vec<&'t Token<'a>>,
    /// Whether the path starts with `::`.
    pub is_global: bool,
    /// The name that it binds, or `*`.
    pub name: &'a str,
    /// Its own tokens, after the last opening brace.
    pub tokens: &'t [Token<'a>],
}

impl<'a> Leaf<'_, 'a> {
    pub fn segments(&self) -> Vec<&'a str> {
        self.path.iter().map(|token| token.ident().unwrap_or(token.text)).collect()
    }

    pub fn is_renamed(&self) -> bool {
        self.tokens.before(self.tokens.len(), 2) == "as"
    }
}

impl<'t, 'a> UseTree<'t, 'a> {
    pub fn of(item: &Item<'t, 'a>) -> Self {
        Self::parse(&item.core[1..item.core.len() - 1])
    }

    fn parse(tokens: &'t [Token<'a>]) -> Self {
        match tokens.split_last() {
            Some((last, head)) if last.text.starts_with('{') => {
                Self { head, branches: Some(last.inner.comma_separated().into_iter().map(Self::parse).collect()) }
            }
            _ => Self { head: tokens, branches: None },
        }
    }

    pub fn leaves(&self) -> Vec<Leaf<'t, 'a>> {
        let mut leaves = Vec::new();
        self.collect(Vec::new(), &mut leaves);
        leaves
    }

    fn collect(&self, mut above: Vec<&'t Token<'a>>, leaves: &mut Vec<Leaf<'t, 'a>>) {
        above.extend(self.head.iter().take_while(|token| token.text != "as"));
        if let Some(branches) = &self.branches {
            return branches.iter().for_each(|branch| branch.collect(above.clone(), leaves));
        }
        let is_global = above.first().is_some_and(|first| first.text == "::");
        above.retain(|token| token.text != "::");
        let mut last = self.head.last();
        if let [.., parent, end] = above[..]
            && matches!(end.text, "self" | "*")
        {
            above.pop();
            last = last.map(|last| if last.text == "self" { parent } else { last });
        }
        if let Some(last) = last.filter(|_| !above.is_empty()) {
            leaves.push(Leaf { path: above, is_global, name: last.ident().unwrap_or(last.text), tokens: self.head });
        }
    }

    /// The tree on one line with only the leaves that `keep` accepts by their start, if any are left.
    pub fn pruned(&self, text: &Text, keep: &impl Fn(usize) -> bool) -> Option<Text> {
        let head = text.slice(self.head.span());
        let Some(branches) = &self.branches else { return keep(self.head.span().start).then_some(head) };
        let kept: Vec<Text> = branches.iter().filter_map(|branch| branch.pruned(text, keep)).collect();
        let is_bare = matches!(&kept[..], [only] if !only.as_str().starts_with("self"));
        let list = kept.into_iter().reduce(|list, next| list.then(", ").then(next))?;
        Some(if is_bare { head.then(list) } else { head.then("{").then(list).then("}") })
    }
}
