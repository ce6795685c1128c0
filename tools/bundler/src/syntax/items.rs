//! Where items start and end.

use super::{Kind, Token, Tokens};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Module,
    Use,
    ExternCrate,
    /// An `extern` block.
    Foreign,
    Function,
    /// A `const` or a `static`.
    Value,
    /// A struct, an enum or a union.
    Type,
    Alias,
    Trait,
    Impl,
    MacroRules,
    MacroCall,
}

#[derive(Clone, Copy, Debug)]
pub struct Item<'t, 'a> {
    pub kind: ItemKind,
    /// All of it, from its attributes on.
    pub tokens: &'t [Token<'a>],
    /// The part from its keyword on.
    pub core: &'t [Token<'a>],
    pub name: Option<&'t Token<'a>>,
    /// Where the token before it ends, if there is one in its group.
    pub previous: Option<usize>,
    attributes_len: usize,
}

/// The items among these tokens, which may be statements. Anything else is passed over.
pub fn items<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<Item<'t, 'a>> {
    let (mut found, mut index) = (Vec::new(), inner_attributes_len(tokens));
    while index < tokens.len() {
        let previous = index.checked_sub(1).map(|before| tokens[before].end());
        let item = Item::parse(&tokens[index..]).map(|item| Item { previous, ..item });
        index += item.map_or(1, |item| item.tokens.len());
        found.extend(item);
    }
    found
}

/// What the attribute at `index` holds, and how many tokens it takes.
pub fn attribute_at<'t, 'a>(tokens: &'t [Token<'a>], index: usize) -> Option<(&'t [Token<'a>], usize)> {
    match (tokens.at(index), tokens.at(index + 1), tokens.at(index + 2)) {
        ("#", "[", _) => Some((tokens.inside(index + 1), 2)),
        ("#", "!", "[") => Some((tokens.inside(index + 2), 3)),
        _ => (tokens.get(index)?.kind == Kind::Doc).then_some((&[], 1)),
    }
}

fn is_inner(tokens: &[Token], index: usize) -> bool {
    tokens.at(index + 1) == "!" || ["//!", "/*!"].iter().any(|start| tokens.at(index).starts_with(start))
}

pub fn inner_attributes_len(tokens: &[Token]) -> usize {
    let mut index = 0;
    while let Some((_, len)) = attribute_at(tokens, index).filter(|_| is_inner(tokens, index)) {
        index += len;
    }
    index
}

fn outer_attributes_len(tokens: &[Token]) -> usize {
    let mut index = 0;
    while let Some((_, len)) = attribute_at(tokens, index).filter(|_| !is_inner(tokens, index)) {
        index += len;
    }
    index
}

/// The names of the outer attributes that end just before `index`, the last first.
pub(super) fn attributes_before<'a>(tokens: &[Token<'a>], mut index: usize) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        let is_doc = tokens.get(index.checked_sub(1)?)?.kind == Kind::Doc;
        index = index.checked_sub(if is_doc { 1 } else { 2 })?;
        attribute_at(tokens, index).map(|(attribute, _)| attribute.at(0))
    })
}

/// How many tokens a `#[cfg]` at the start of `tokens` governs, if that is an item or a simple statement.
pub fn conditional_len(tokens: &[Token]) -> Option<usize> {
    if let Some(item) = Item::parse(tokens) {
        return Some(item.tokens.len());
    }
    let start = outer_attributes_len(tokens);
    let ends = |&index: &usize| match tokens.at(index) {
        ";" => true,
        "{" | "," | "=>" | "$" => tokens.at(start) != "let",
        _ => false,
    };
    let end = (start..tokens.len()).find(ends)?;
    let is_block = end == start && tokens.at(end) == "{" && !matches!(tokens.at(end + 1), "." | "?" | "," | ";");
    (tokens.at(end) == ";" && tokens[start].kind != Kind::Meta || is_block).then_some(end + 1)
}

impl<'t, 'a> Item<'t, 'a> {
    /// The item that these tokens start with.
    pub fn parse(tokens: &'t [Token<'a>]) -> Option<Self> {
        let attributes_len = outer_attributes_len(tokens);
        let mut at = attributes_len;
        if tokens.at(at) == "pub" {
            at += if tokens.at(at + 1) == "(" { 2 } else { 1 };
        }
        loop {
            let is_abi = tokens.get(at + 1).is_some_and(|token| token.kind == Kind::Literal);
            at += match (tokens.at(at), tokens.at(at + 1 + usize::from(is_abi))) {
                ("extern", "fn") => 1 + usize::from(is_abi),
                ("const" | "async" | "unsafe" | "safe", "fn" | "async" | "unsafe" | "extern") => 1,
                ("unsafe", "impl" | "trait") => 1,
                _ => break,
            };
        }
        let core = tokens.get(at..)?;
        let (kind, name_at) = match (core.at(0), core.at(1)) {
            ("mod", _) => (ItemKind::Module, Some(1)),
            ("use", next) if next != "<" => (ItemKind::Use, None),
            ("extern", "crate") => (ItemKind::ExternCrate, Some(if core.at(3) == "as" { 4 } else { 2 })),
            ("extern", _) if core.at(1) == "{" || core.at(2) == "{" => (ItemKind::Foreign, None),
            ("fn", _) => (ItemKind::Function, Some(1)),
            ("static", "mut") => (ItemKind::Value, Some(2)),
            ("const" | "static", _) if core.at(2) == ":" => (ItemKind::Value, Some(1)),
            ("struct" | "enum" | "union", _) => (ItemKind::Type, Some(1)),
            ("type", _) => (ItemKind::Alias, Some(1)),
            ("trait", _) => (ItemKind::Trait, Some(1)),
            ("impl", _) => (ItemKind::Impl, None),
            ("macro_rules", "!") => (ItemKind::MacroRules, Some(2)),
            _ => (ItemKind::MacroCall, None),
        };
        let name = match name_at {
            Some(index) => Some(core.get(index).filter(|name| matches!(name.kind, Kind::Ident | Kind::Meta))?),
            None => None,
        };
        let len = core_len(kind, core)?;
        Some(Self { kind, tokens: &tokens[..at + len], core: &core[..len], name, previous: None, attributes_len })
    }

    pub fn span(&self) -> Range<usize> {
        self.tokens.span()
    }

    pub fn ident(&self) -> Option<&'a str> {
        self.name?.ident()
    }

    /// Its braces, if it ends with some.
    pub fn body(&self) -> Option<&'t Token<'a>> {
        self.core.last().filter(|last| last.text.starts_with('{'))
    }

    /// Its outer attributes: all the tokens of each, and what its brackets hold.
    pub fn attributes(&self) -> impl Iterator<Item = (&'t [Token<'a>], &'t [Token<'a>])> + use<'t, 'a> {
        let mut rest = &self.tokens[..self.attributes_len];
        std::iter::from_fn(move || {
            let (content, len) = attribute_at(rest, 0)?;
            Some((rest.split_off(..len)?, content))
        })
    }

    /// What the brackets of its attribute `name` hold.
    pub fn attribute(&self, name: &str) -> Option<&'t [Token<'a>]> {
        self.attributes().map(|(_, content)| content).find(|content| content.at(0) == name)
    }

    /// What the brackets of the attributes at the start of its body hold.
    pub fn inner_attributes(&self) -> impl Iterator<Item = &'t [Token<'a>]> + use<'t, 'a> {
        let body = self.body().map_or(&[][..], |body| &body.inner);
        (0..inner_attributes_len(body)).filter_map(|index| Some(attribute_at(body, index)?.0))
    }

    /// Whether it is a module whose macros stay in scope after it.
    pub fn has_macro_use(&self) -> bool {
        self.attribute("macro_use").is_some() || self.inner_attributes().any(|content| content.at(0) == "macro_use")
    }

    pub fn is_private(&self) -> bool {
        self.tokens.at(self.attributes_len) != "pub"
    }
}

fn core_len(kind: ItemKind, core: &[Token]) -> Option<usize> {
    let after_group = |group: usize| match (core.at(group), core.at(group + 1)) {
        ("(" | "[" | "{", ";") => Some(group + 2),
        ("{", _) => Some(group + 1),
        _ => None,
    };
    match kind {
        ItemKind::MacroRules => after_group(3),
        ItemKind::MacroCall => {
            let in_path = |index: usize| core.at(index) == "::" || core.at(index + 1) == "::";
            let name = (0..core.len()).find(|&index| !in_path(index))?;
            core.call_at(name).and(after_group(name + 2))
        }
        ItemKind::Use | ItemKind::ExternCrate | ItemKind::Value | ItemKind::Alias => {
            core.iter().position(|token| token.text == ";").map(|end| end + 1)
        }
        _ => {
            // Braces between angle brackets are a const argument, not the body.
            let mut angles = 0usize;
            let end = (0..core.len()).find(|&index| {
                match core.at(index) {
                    "<" => angles += 1,
                    ">" => angles = angles.saturating_sub(1),
                    _ => {}
                }
                core.at(index) == ";" || core.at(index) == "{" && angles == 0
            });
            end.map(|end| end + 1)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::lex;

    #[test]
    fn items_end_where_rustc_ends_them() {
        let parts = [
            (
                "/// Doc.\n#[inline] pub(crate) const unsafe extern \"C\" fn f() -> A<{ 1 }, fn() -> u8> {}",
                ItemKind::Function,
            ),
            ("const S: P = P { x: 1 }.twice();", ItemKind::Value),
            ("struct T<A>(A) where A: Copy;", ItemKind::Type),
            ("unsafe impl<'a> Send for T<&'a u8> {}", ItemKind::Impl),
            ("macro_rules! m ( () => {} );", ItemKind::MacroRules),
            ("::a::m! { x }", ItemKind::MacroCall),
            ("unsafe extern \"C\" { fn g(); }", ItemKind::Foreign),
            ("pub extern crate a as b;", ItemKind::ExternCrate),
        ];
        let source = format!("//! Top.\n#![no_std]\n{}", parts.map(|part| part.0).join("\n"));
        let tokens = lex(&source).unwrap();
        let found: Vec<_> = items(&tokens).iter().map(|item| (&source[item.span()], item.kind)).collect();
        assert_eq!(found, parts);
    }
}
