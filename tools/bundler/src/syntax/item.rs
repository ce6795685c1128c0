//! Items, as `syn` reads them, each with its own tokens.

use super::grammar::{self, Parsed};
use super::macros::Rules;
use super::{Attribute, Header, Import, Shape, Token, attributes, without_fragments};
use std::rc::Rc;
use syn::ext::IdentExt;

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub name: Option<String>,
    pub visibility: Visibility,
    /// All of it, from its attributes on.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Module,
    Use,
    /// One leaf of a `use`.
    Import(Box<Import>),
    ExternCrate {
        original: String,
    },
    ExternBlock,
    Function {
        is_const: bool,
    },
    /// A `const` or a `static`.
    Value,
    /// A struct or a union. A tuple or unit struct is also a value.
    Struct {
        is_value: bool,
    },
    Enum,
    Variant,
    /// A type alias or an associated type.
    Alias(Shape),
    Trait {
        supertraits: Vec<Shape>,
    },
    Impl(Box<Header>),
    /// A `macro_rules!`, with its rules if they can be read.
    Macro(Option<Rc<Rules>>),
    /// `const _: () = { ... };` or bare braces inside one, which hold impls. It is cut before its `;`.
    Block,
    MacroCall,
    ProceduralMacro,
    /// Syntax that `syn` does not know, such as that of the 2015 edition.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Private,
    Super,
    Crate,
    Public,
}

/// What holds a list of items. Each has its own grammar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Module,
    Impl,
    Trait,
    ExternBlock,
}

/// Splits tokens that have no inner attributes into items.
pub fn parse_items(tokens: &[Token], container: Container) -> Vec<Item> {
    let tokens = without_item_fragments(tokens);
    match container {
        Container::Module => assemble(&tokens, grammar::sequence(&tokens), describe),
        Container::Impl => assemble(&tokens, grammar::sequence(&tokens), describe_impl_member),
        Container::Trait => assemble(&tokens, grammar::sequence(&tokens), describe_trait_member),
        Container::ExternBlock => assemble(&tokens, grammar::sequence(&tokens), describe_foreign),
    }
}

fn without_item_fragments(tokens: &[Token]) -> Vec<Token> {
    use super::{TokenKind, grammar::Fragment};
    let mut plain = Vec::with_capacity(tokens.len());
    for token in tokens {
        match token.kind {
            TokenKind::Fragment(Fragment::Item) => {
                let start = plain.len();
                plain.extend(without_item_fragments(token.inner()));
                if let Some(first) = plain.get_mut(start) {
                    first.trivia = token.trivia.clone();
                }
            }
            TokenKind::Fragment(Fragment::Visibility | Fragment::Block) => {
                plain.extend(without_fragments(std::slice::from_ref(token)));
            }
            _ => plain.push(token.clone()),
        }
    }
    plain
}

type Description = (Kind, Option<syn::Ident>);

fn assemble<T>(mut tokens: &[Token], parts: Vec<Parsed<T>>, describe: fn(T) -> Description) -> Vec<Item> {
    let mut items = Vec::new();
    for (parsed, len) in parts {
        let (own, rest) = tokens.split_at(len);
        tokens = rest;
        if matches!(own, [semicolon] if semicolon.is(";")) {
            continue;
        }
        let (kind, ident) = parsed.map_or((Kind::Unknown, None), describe);
        let mut item =
            Item { kind, name: ident.as_ref().map(name), visibility: Visibility::Private, tokens: own.into() };
        item.visibility = visibility(item.core());
        match (&item.kind, item.core()) {
            (Kind::Macro(_), [_, _, _, rules, ..]) => item.kind = Kind::Macro(Rules::parse(rules.inner()).map(Rc::new)),
            (Kind::Unknown, core) => item.name = unknown_name(core),
            _ => {}
        }
        items.push(item);
    }
    items
}

pub(super) fn name(ident: &syn::Ident) -> String {
    ident.unraw().to_string()
}

fn unknown_name(core: &[Token]) -> Option<String> {
    let first = core.iter().position(|token| token.ident().is_some() && !token.is_keyword())?;
    let is_impl = core[..first].iter().any(|token| token.is("impl"));
    core[first].ident().filter(|_| !is_impl).map(String::from)
}

fn visibility(core: &[Token]) -> Visibility {
    match core {
        [keyword, limit, ..] if keyword.is("pub") && limit.is("(") => match limit.inner() {
            [only] if only.is("self") => Visibility::Private,
            [only] if only.is("super") => Visibility::Super,
            _ => Visibility::Crate,
        },
        [keyword, ..] if keyword.is("pub") => Visibility::Public,
        _ => Visibility::Private,
    }
}

fn parameters(generics: &syn::Generics) -> Vec<String> {
    let types = generics.type_params().map(|parameter| name(&parameter.ident));
    types.chain(generics.const_params().map(|parameter| name(&parameter.ident))).collect()
}

fn function(signature: syn::Signature) -> Description {
    (Kind::Function { is_const: signature.constness.is_some() }, Some(signature.ident))
}

fn describe(item: syn::Item) -> Description {
    match item {
        syn::Item::Const(item) => (Kind::Value, Some(item.ident)),
        syn::Item::Static(item) => (Kind::Value, Some(item.ident)),
        syn::Item::Enum(item) => (Kind::Enum, Some(item.ident)),
        syn::Item::Union(item) => (Kind::Struct { is_value: false }, Some(item.ident)),
        syn::Item::Struct(item) => (Kind::Struct { is_value: item.semi_token.is_some() }, Some(item.ident)),
        syn::Item::Fn(item) => function(item.sig),
        syn::Item::ForeignMod(_) => (Kind::ExternBlock, None),
        syn::Item::Mod(item) => (Kind::Module, Some(item.ident)),
        syn::Item::Use(_) => (Kind::Use, None),
        syn::Item::Type(item) => (Kind::Alias(Shape::of_type(&item.ty, &parameters(&item.generics))), Some(item.ident)),
        syn::Item::Macro(item) if item.ident.is_some() => (Kind::Macro(None), item.ident),
        syn::Item::Macro(_) => (Kind::MacroCall, None),
        syn::Item::ExternCrate(item) => {
            let kind = Kind::ExternCrate { original: name(&item.ident) };
            (kind, Some(item.rename.map_or(item.ident, |(_, alias)| alias)))
        }
        syn::Item::Trait(item) => {
            let parameters = parameters(&item.generics);
            let supertraits = item.supertraits.iter().filter_map(|bound| Shape::of_bound(bound, &parameters)).collect();
            (Kind::Trait { supertraits }, Some(item.ident))
        }
        syn::Item::Impl(item) => (Kind::Impl(Header::new(&item, parameters(&item.generics)).into()), None),
        _ => (Kind::Unknown, None),
    }
}

fn describe_impl_member(item: syn::ImplItem) -> Description {
    match item {
        syn::ImplItem::Const(item) => (Kind::Value, Some(item.ident)),
        syn::ImplItem::Fn(item) => function(item.sig),
        syn::ImplItem::Type(item) => (Kind::Alias(Shape::Any), Some(item.ident)),
        syn::ImplItem::Macro(_) => (Kind::MacroCall, None),
        _ => (Kind::Unknown, None),
    }
}

fn describe_trait_member(item: syn::TraitItem) -> Description {
    match item {
        syn::TraitItem::Const(item) => (Kind::Value, Some(item.ident)),
        syn::TraitItem::Fn(item) => function(item.sig),
        syn::TraitItem::Type(item) => (Kind::Alias(Shape::Any), Some(item.ident)),
        syn::TraitItem::Macro(_) => (Kind::MacroCall, None),
        _ => (Kind::Unknown, None),
    }
}

fn describe_foreign(item: syn::ForeignItem) -> Description {
    match item {
        syn::ForeignItem::Fn(item) => function(item.sig),
        syn::ForeignItem::Static(item) => (Kind::Value, Some(item.ident)),
        syn::ForeignItem::Macro(_) => (Kind::MacroCall, None),
        _ => (Kind::Unknown, None),
    }
}

impl Item {
    /// Its tokens after its attributes.
    pub fn core(&self) -> &[Token] {
        &self.tokens[attributes(&self.tokens).map(|attribute| attribute.tokens.len()).sum()..]
    }

    pub fn attribute(&self, name: &str) -> Option<Attribute<'_>> {
        attributes(&self.tokens).find(|attribute| attribute.name() == name)
    }

    /// Whether any of its tokens is on this line of this file.
    pub fn covers(&self, file: &std::path::Path, line: usize) -> bool {
        self.core().iter().map(|token| &token.span).any(|span| {
            let (first, last) = (span.line(), span.with(span.end..span.end).line());
            (first..=last).contains(&line) && span.source.path.as_deref() == Some(file)
        })
    }

    /// Its braces, if it ends with some.
    pub fn body(&self) -> Option<&Token> {
        self.tokens.last().filter(|last| last.is("{"))
    }
}
