//! Adding items to the program, with their members and the names that they bind.

use super::{Destination, Loader};
use crate::program::{CrateKind, Extern, Item, ItemId, Presence};
use crate::syntax::{self, Container, Kind, Span, Token, UseTree, Visibility, attributes, comma_separated};
use anyhow::Result;

impl Loader<'_> {
    pub(super) fn push(&mut self, syntax: syntax::Item, to: &Destination) -> ItemId {
        let id = self.program.next_item_id();
        let mut presence = self.krate().conditions.presence(&syntax.tokens);
        if let Some(parent) = to.parent {
            presence = Presence::max(presence, self.program.items[parent].presence);
            self.program.items[parent].children.push(id);
        }
        self.program.items.push(Item {
            syntax,
            krate: self.krate,
            parent: to.parent,
            children: Vec::new(),
            site: to.site,
            owner: to.owner,
            container: to.container,
            presence,
            expansion: None,
            is_generated: false,
            inner_attributes: Vec::new(),
            closing_trivia: None,
        });
        id
    }

    /// Adds the items among tokens whose features are decided.
    pub(super) fn items(&mut self, tokens: &[Token], to: &mut Destination) -> Result<()> {
        for item in syntax::parse_items(tokens, to.container) {
            match item.kind {
                Kind::Module => self.module(item, to)?,
                Kind::Macro(_) => self.macro_definition(item, to),
                _ if self.krate().kind == CrateKind::Solution => self.item(item, to)?,
                _ => self.item(as_block(item), to)?,
            }
        }
        Ok(())
    }

    fn item(&mut self, item: syntax::Item, to: &mut Destination) -> Result<()> {
        let id = self.push(item.clone(), to);
        if let Some(name) = &item.name
            && to.owner.is_none()
        {
            self.program.bindings.add(to.site.module, name, id);
        }
        let inside = |owner, container| Destination { parent: Some(id), owner, container, ..to.clone() };
        match (&item.kind, item.body()) {
            (Kind::Use, _) => self.imports(&item, &inside(None, Container::Module)),
            (Kind::ExternCrate { original }, _) => self.extern_crate(id, original),
            (Kind::MacroCall, _) => self.expand(id, to)?,
            (Kind::Enum, Some(body)) => self.variants(id, body, &inside(None, Container::Module)),
            (Kind::Impl(_), Some(body)) => self.body(body, &mut inside(Some(id), Container::Impl))?,
            (Kind::Trait { .. }, Some(body)) => self.body(body, &mut inside(Some(id), Container::Trait))?,
            (Kind::Block, Some(body)) => self.body(body, &mut inside(None, Container::Module))?,
            (Kind::ExternBlock, Some(body)) => self.body(body, &mut inside(None, Container::ExternBlock))?,
            (Kind::Function { .. }, Some(body)) if to.owner.is_none() => self.exports_in_function(body, to),
            _ => {}
        }
        Ok(())
    }

    /// Adds the members in these braces to the destination's parent.
    pub(super) fn body(&mut self, braces: &Token, to: &mut Destination) -> Result<()> {
        self.contents(braces.inner(), braces.span.with(braces.closing_trivia..braces.span.end - 1), to)
    }

    pub(super) fn contents(&mut self, tokens: &[Token], closing_trivia: Span, to: &mut Destination) -> Result<()> {
        let (inner_attributes, items) = split_inner_attributes(tokens);
        let presence = self.krate().conditions.presence(inner_attributes);
        if let Some(parent) = to.parent {
            let parent = &mut self.program.items[parent];
            parent.inner_attributes = inner_attributes.into();
            parent.closing_trivia = Some(closing_trivia);
            parent.presence = parent.presence.max(presence);
        }
        self.items(items, to)
    }

    /// Adds each leaf of a `use`.
    fn imports(&mut self, item: &syntax::Item, to: &Destination) {
        let module = to.site.module;
        let tokens = item.core();
        let start = tokens.iter().position(|token| token.is("use")).map_or(0, |keyword| keyword + 1);
        for import in UseTree::parse(&tokens[start..tokens.len() - 1]).imports().into_iter().flatten() {
            let leaf = syntax::Item {
                name: import.name.clone(),
                visibility: item.visibility,
                tokens: import.tokens.clone(),
                kind: Kind::Import(Box::new(import.clone())),
            };
            let id = self.push(leaf, to);
            let Some(name) = &import.name else {
                self.program.bindings.add_glob(module, id);
                continue;
            };
            self.program.bindings.add(module, name, id);
            if name != import.path.last() {
                self.program.bindings.add_renamed(module, import.path.last(), id);
            }
        }
    }

    fn variants(&mut self, enumeration: ItemId, body: &Token, to: &Destination) {
        for tokens in comma_separated(body.inner()) {
            let mut variant =
                syntax::Item { kind: Kind::Variant, name: None, visibility: Visibility::Public, tokens: tokens.into() };
            if let Some(name) = variant.core().first().and_then(Token::ident).map(String::from) {
                variant.name = Some(name.clone());
                let id = self.push(variant, to);
                self.program.bindings.add(enumeration, &name, id);
            }
        }
    }

    /// At a crate's root, `extern crate` adds to what every module can name.
    fn extern_crate(&mut self, id: ItemId, original: &str) {
        if self.program.items[id].site.module != self.krate().root {
            return;
        }
        if self.program.items[id].syntax.attribute("macro_use").is_some() {
            self.program.bindings.add_macro_use(self.krate, id);
        }
        let target = match self.krate().externs.get(original) {
            _ if original == "self" => Extern::Crate(self.krate),
            Some(known) => known.clone(),
            None => Extern::Sysroot(original.into()),
        };
        let name = self.program.name(id).to_owned();
        if !matches!(name.as_str(), "std" | "core" | "_") {
            self.program.crates[self.krate].externs.insert(name, target);
        }
    }
}

/// The `#![...]` at the start of a file or a body, and what follows them.
pub fn split_inner_attributes(tokens: &[Token]) -> (&[Token], &[Token]) {
    let inner = attributes(tokens).take_while(|attribute| attribute.is_inner);
    tokens.split_at(inner.map(|attribute| attribute.tokens.len()).sum())
}

/// Turns `const _: () = { ... };`, or a block inside one, into a container of items. Any other item stays as it is.
fn as_block(mut item: syntax::Item) -> syntax::Item {
    let texts: Vec<&str> = item.core().iter().map(Token::text).filter(|text| *text != "unsafe").collect();
    if matches!(texts[..], ["const", "_", ":", "(", "=", "{", ";"] | ["{"]) {
        item.tokens.pop_if(|last| last.is(";"));
        item.kind = Kind::Block;
        item.name = None;
    }
    item
}
