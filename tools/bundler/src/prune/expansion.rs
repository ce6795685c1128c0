//! What a macro call in item position may define, judged from its arguments and the macro's rules.

use super::index::{Index, UnitId};
use super::mentions::path_at;
use super::resolve::Resolver;
use crate::syntax::{Item, ItemKind, Kind, Token, Tokens, all_tokens};
use std::collections::BTreeSet;

/// What is in scope everywhere. A macro that gets one of these as an argument is not defining it.
const PRELUDE: &str = "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize AsMut AsRef Box Clone \
    Copy Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend From FromIterator Into IntoIterator Iterator Option \
    Ord PartialEq PartialOrd Result Send Sized String Sync ToOwned ToString TryFrom TryInto Unpin Vec";

#[derive(Default)]
pub struct Expansion<'t, 'a> {
    /// The arguments, and the rules of each macro that takes part.
    pub parts: Vec<&'t [Token<'a>]>,
    /// The identifiers passed to any of those macros.
    pub arguments: BTreeSet<&'a str>,
    pub names: BTreeSet<&'a str>,
    pub macros: BTreeSet<&'a str>,
    /// Whether it may define or import a trait, whose methods then need it.
    pub has_traits: bool,
    /// Whether it may define something under a name that it was given.
    is_open: bool,
    /// The same, but only for types, whose names do not start in lower case.
    names_types: bool,
    followed: BTreeSet<UnitId>,
}

impl<'t, 'a> Expansion<'t, 'a> {
    pub fn of(index: &Index<'t, 'a>, resolver: &Resolver, call: UnitId) -> Self {
        let mut expansion = Self::default();
        expansion.parts.push(index.units[call].item.core);
        let mut next = 0;
        while let Some(&part) = expansion.parts.get(next) {
            expansion.scan(part, &mut |expansion, path| {
                let targets = resolver.resolve(index, index.units[call].module, path).targets.units;
                let rules: Vec<_> =
                    targets.into_iter().filter(|&id| index.units[id].kind() == ItemKind::MacroRules).collect();
                expansion.is_open |= rules.is_empty();
                for id in rules.into_iter().filter(|&id| expansion.followed.insert(id)) {
                    expansion.parts.push(index.units[id].item.core.inside(3));
                }
            });
            next += 1;
        }
        let given = expansion.arguments.iter().filter(|name| !PRELUDE.split_whitespace().any(|known| known == **name));
        expansion.names.extend(
            given.filter(|name| expansion.is_open || expansion.names_types && !name.starts_with(char::is_lowercase)),
        );
        expansion
    }

    /// Looks at the items among `tokens` without entering them, and passes each macro call to `follow`.
    fn scan(&mut self, tokens: &'t [Token<'a>], follow: &mut impl FnMut(&mut Self, &[&str])) {
        let mut index = 0;
        while index < tokens.len() {
            let item = Item::parse(&tokens[index..]).filter(|item| item.kind != ItemKind::MacroCall);
            let path = path_at(tokens, index);
            let name_at = index + 2 * (path.len() - 1);
            if let Some(item) = item {
                self.define(&item);
                index += item.tokens.len() - 1;
            } else if tokens.at(name_at + 1) == "!"
                && matches!(tokens.at(name_at + 2), "(" | "[" | "{")
                && tokens.at(index) != "#"
            {
                self.arguments.extend(all_tokens(tokens.inside(name_at + 2)).filter_map(Token::ident));
                follow(self, &path);
                index = name_at;
            } else if tokens[index].kind == Kind::Group {
                // The patterns of a rule define nothing.
                if tokens.at(index + 1) != "=>" || self.followed.is_empty() {
                    self.scan(&tokens[index].inner, follow);
                }
            } else if matches!(
                tokens.at(index),
                "static" | "const" | "struct" | "enum" | "fn" | "type" | "trait" | "mod"
            ) {
                // An item that is put together from pieces.
                self.is_open = true;
                self.has_traits |= tokens.at(index) == "trait";
            }
            index += 1;
        }
    }

    fn define(&mut self, item: &Item<'t, 'a>) {
        self.has_traits |= matches!(item.kind, ItemKind::Trait | ItemKind::Use);
        match (item.kind, item.name) {
            (ItemKind::Use | ItemKind::Foreign, _) => {
                self.names.extend(all_tokens(item.core).filter_map(Token::ident));
                self.is_open = true;
            }
            (ItemKind::MacroRules, Some(name)) if name.kind == Kind::Meta => {
                self.macros.extend(&self.arguments);
                self.is_open = true;
            }
            (ItemKind::MacroRules, _) => self.macros.extend(item.ident()),
            (ItemKind::Type | ItemKind::Trait, Some(name)) if name.kind == Kind::Meta => self.names_types = true,
            (_, Some(name)) if name.kind == Kind::Meta => self.is_open = true,
            _ => self.names.extend(item.ident().filter(|name| *name != "_")),
        }
    }
}
