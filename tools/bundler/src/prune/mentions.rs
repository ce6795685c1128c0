//! The names that a run of tokens refers to.

use super::branches::{Switched, switched};
use super::index::Index;
use crate::syntax::{
    Item, ItemKind, Kind, Token, Tokens, UseTree, attribute_at, conditional_len, is_keyword, is_std_macro,
};
use std::collections::HashSet;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Mention<'a> {
    Path(Vec<&'a str>),
    /// The path of a `use` inside a block.
    Import(Vec<&'a str>),
    /// A method or an associated item, of any type.
    Member(&'a str),
    /// A function that may be implementing a trait's, which must then stay in the trait.
    Implements(&'a str),
    /// The tokens build paths, or open scopes, that cannot be followed. Any name in them may mean any item.
    Anything,
    /// On another target, any of the code around may run although it has none here.
    Switch,
}

/// Each mention, and whether a `cfg` may hide it from this machine's compiler.
pub type Mentions<'a> = HashSet<(Mention<'a>, bool)>;

pub struct Scanner<'s, 'a> {
    pub index: &'s Index<'s, 'a>,
    /// The macros whose expansion depends on a `cfg`.
    pub conditional_macros: &'s HashSet<&'a str>,
    pub flags: &'s HashSet<&'a str>,
}

#[derive(Clone, Copy, Default)]
struct Context {
    is_hidden: bool,
    /// Whether the tokens are the arguments of a macro that could put them anywhere.
    is_argument: bool,
}

impl<'a> Scanner<'_, 'a> {
    /// `name` is the token that names the item itself, and so mentions nothing.
    pub fn scan(&self, tokens: &[Token<'a>], name: Option<&Token>) -> Mentions<'a> {
        let mut found = Mentions::new();
        self.descend(tokens, name.map(|name| name.start), Context::default(), &mut found);
        found
    }

    fn descend(&self, tokens: &[Token<'a>], name: Option<usize>, outer: Context, found: &mut Mentions<'a>) {
        let (mut index, mut hidden_until) = (0, 0);
        while let Some(token) = tokens.get(index) {
            // In a macro's arguments, even a condition that holds may hide an `else`.
            if attribute_at(tokens, index)
                .is_some_and(|(it, _)| self.index.hides(it) || outer.is_argument && it.at(0) == "cfg")
            {
                let len = conditional_len(&tokens[index..]).filter(|_| !outer.is_argument);
                hidden_until = hidden_until.max(len.map_or(tokens.len(), |len| index + len));
            }
            match switched(tokens, index, self.flags) {
                Some(Switched::Next(len)) => hidden_until = hidden_until.max(index + len),
                Some(Switched::Anything) => _ = found.insert((Mention::Switch, false)),
                None => {}
            }
            let mut context = Context { is_hidden: outer.is_hidden || index < hidden_until, ..outer };
            let mut add = |mention| found.insert((mention, context.is_hidden));
            match token.kind {
                _ if Some(token.start) == name => {}
                Kind::Group => {
                    if let Some(called) = tokens.call_at(index.wrapping_sub(2)) {
                        context.is_argument |= !is_std_macro(called);
                        context.is_hidden |= called == "cfg_select" || self.conditional_macros.contains(called);
                    }
                    self.descend(&token.inner, None, context, found);
                }
                Kind::Literal => captured(token.text).for_each(|name| _ = add(Mention::Path(vec![name]))),
                Kind::Ident | Kind::Meta => index += words(tokens, index, context, &mut |mention| _ = add(mention)),
                _ if token.text == "::"
                    && tokens.at(index + 1).starts_with('$')
                    && tokens.at(index + 1) != "$crate" =>
                {
                    add(Mention::Anything);
                }
                _ => {}
            }
            index += 1;
        }
    }
}

/// Reads the path or the keyword at `index`, and returns how many more tokens belong to it.
fn words<'a>(tokens: &[Token<'a>], index: usize, context: Context, add: &mut impl FnMut(Mention<'a>)) -> usize {
    let path = path_at(tokens, index);
    let is_method = tokens.before(index, 1) == "." && tokens.before(index, 2) != ".";
    match (tokens.before(index, 1), path[0]) {
        (_, "use") => {
            let item = Item::parse(&tokens[index..]).filter(|item| item.kind == ItemKind::Use);
            item.iter()
                .flat_map(|item| UseTree::of(item).leaves())
                .for_each(|leaf| add(Mention::Import(leaf.segments())));
        }
        (_, "mod") => add(Mention::Anything),
        (_, word) if is_keyword(word) => return 0,
        ("fn", name) => add(Mention::Implements(name)),
        (_, name) if is_method => {
            if matches!(tokens.at(index + 1), "(" | "::" | "$") {
                add(Mention::Member(name));
            }
        }
        _ => {
            // This may go on from a `<Type>` or a macro's variable.
            if tokens.before(index, 1) == "::" || context.is_argument {
                path.iter().for_each(|name| add(Mention::Member(name)));
            }
            if tokens[index].kind == Kind::Meta && path[0] != "$crate" && path.len() > 1 {
                add(Mention::Anything);
            }
            if matches!(path.last(), Some(&"write" | &"writeln")) {
                add(Mention::Member("write_fmt"));
            }
            add(Mention::Path(path.clone()));
        }
    }
    2 * (path.len() - 1)
}

/// The segments of the path that starts at `index`.
pub fn path_at<'a>(tokens: &[Token<'a>], index: usize) -> Vec<&'a str> {
    let mut path = vec![tokens.ident_at(index).unwrap_or(tokens.at(index))];
    let next = |len: usize| tokens.ident_at(index + 2 * len).filter(|_| tokens.at(index + 2 * len - 1) == "::");
    while let Some(segment) = next(path.len()) {
        path.push(segment);
    }
    path
}

/// The names that a format string may capture, as in `{LIMIT:WIDTH$}`.
fn captured(literal: &str) -> impl Iterator<Item = &str> {
    let braced = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    braced.flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_')).filter(|name| !name.is_empty())
}
