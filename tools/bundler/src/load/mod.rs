//! The first stage: reading the crates into a [`Program`], with their features decided and the macro calls that make
//! items expanded.

mod crates;
mod features;
mod formatting;
mod modules;
mod procedural;
#[cfg(test)]
mod tests;

pub use crates::{Described, describe};
pub use features::strip;

use crate::program::{
    Crate, CrateId, CrateKind, Expansion, Extern, Item, ItemId, Namespace, Presence, Program, Resolver, Site,
};
use crate::syntax::{
    self, Container, Kind, MacroCall, Token, UseTree, Visibility, all_tokens, attributes, comma_separated, written,
};
use anyhow::Result;
use modules::Folders;
use procedural::{Expander, Expansions};
use rustc_hash::FxHashSet;

/// A macro that nests deeper is left as a call.
const DEEPEST_EXPANSION: usize = 200;

/// `crates` come each after its dependencies, and `root_dir` is the root of the workspace.
pub fn load(root_dir: &std::path::Path, crates: Vec<Crate>) -> Result<Program> {
    let mut program = Program::new(fs_err::canonicalize(root_dir)?, crates);
    for krate in program.crate_ids() {
        let recorded = program.crates[krate].recorded.clone();
        let expansions = Expansions::new(&program, krate, &recorded);
        let mut loader = Loader { program: &mut program, krate, expansions, waiting: Vec::new(), open: Vec::new() };
        loader.root()?;
        // A macro that is named by its path may be defined after its call.
        loop {
            let waiting = std::mem::take(&mut loader.waiting);
            let known = loader.program.items.len();
            for (call, mut place) in waiting {
                loader.expand(call, &mut place)?;
            }
            if loader.program.items.len() == known {
                break;
            }
        }
        for (call, place) in std::mem::take(&mut loader.waiting) {
            loader.bind_guesses(call, place.site.module);
        }
    }
    unlink_unnamed_crates(&mut program);
    Ok(program)
}

fn unlink_unnamed_crates(program: &mut Program) {
    let mut is_named = vec![false; program.crates.len()];
    is_named[program.solution().index()] = true;
    let mut words: FxHashSet<&str> = FxHashSet::default();
    for (id, krate) in program.all_crates().rev() {
        if !is_named[id.index()] || !krate.is_linked || krate.externs.is_empty() {
            continue;
        }
        let items = program.items_of(id).map(|(_, item)| item);
        let tokens = items.filter(|item| !matches!(item.syntax.kind, Kind::Module));
        words.clear();
        words.extend(tokens.flat_map(|item| all_tokens(&item.syntax.tokens)).filter_map(Token::ident));
        for (name, target) in &krate.externs {
            if let Extern::Crate(target) = *target {
                is_named[target.index()] |= words.contains(name.as_str());
            }
        }
    }
    program.crates.iter_mut().zip(is_named).for_each(|(krate, is_named)| krate.is_linked &= is_named);
}

struct Loader<'l> {
    program: &'l mut Program,
    krate: CrateId,
    expansions: Expansions<'l>,
    /// The macro calls that could not be expanded so far.
    waiting: Vec<(ItemId, Position)>,
    /// The files that are being read.
    open: Vec<std::path::PathBuf>,
}

/// Where the next item goes.
#[derive(Clone)]
struct Position {
    parent: Option<ItemId>,
    site: Site,
    owner: Option<ItemId>,
    container: Container,
    folders: Folders,
}

impl Loader<'_> {
    fn krate(&self) -> &Crate {
        &self.program.crates[self.krate]
    }

    fn expander(&self) -> Expander<'_> {
        Expander { expansions: &self.expansions, krate: self.krate(), id: self.krate, sources: &self.program.sources }
    }

    fn push(&mut self, syntax: syntax::Item, place: &Position) -> ItemId {
        let id = self.program.next_item_id();
        let inherited = place.parent.map_or(Presence::Always, |parent| self.program.items[parent].presence);
        let presence = self.krate().conditions.presence(&syntax.tokens).max(inherited);
        if let Some(parent) = place.parent {
            self.program.items[parent].children.push(id);
        }
        let Position { parent, site, owner, container, .. } = *place;
        let (children, inner_attributes, krate) = (Vec::new(), Vec::new(), self.krate);
        let (expansion, closing_trivia) = (None, None);
        self.program.items.push(Item {
            syntax,
            krate,
            parent,
            children,
            site,
            owner,
            container,
            presence,
            expansion,
            is_generated: false,
            inner_attributes,
            closing_trivia,
        });
        id
    }

    /// Adds the items among tokens whose features are decided.
    fn items(&mut self, tokens: &[Token], place: &mut Position) -> Result<()> {
        for item in syntax::parse_items(tokens, place.container) {
            match item.kind {
                Kind::Module => self.module(item, place)?,
                Kind::Macro(_) => self.macro_definition(item, place),
                _ if self.krate().kind == CrateKind::Solution => self.item(item, place)?,
                _ => self.item(as_block(item), place)?,
            }
        }
        Ok(())
    }

    fn item(&mut self, item: syntax::Item, place: &mut Position) -> Result<()> {
        let (id, module) = (self.push(item.clone(), place), place.site.module);
        if let Some(name) = item.name.as_deref().filter(|_| place.owner.is_none()) {
            self.program.bindings.add(module, name, id);
        }
        let inside = |owner, container| Position { parent: Some(id), owner, container, ..place.clone() };
        let body = item.body().cloned();
        match (&item.kind, body) {
            (Kind::Use, _) => self.imports(&item, &inside(None, Container::Module)),
            (Kind::ExternCrate { original }, _) => self.extern_crate(id, original),
            (Kind::MacroCall, _) => self.expand(id, place)?,
            (Kind::Enum, Some(body)) => self.variants(id, &body, &inside(None, Container::Module)),
            (Kind::Impl(_), Some(body)) => self.body(&body, &mut inside(Some(id), Container::Impl))?,
            (Kind::Trait { .. }, Some(body)) => self.body(&body, &mut inside(Some(id), Container::Trait))?,
            (Kind::Block, Some(body)) => self.body(&body, &mut inside(None, Container::Module))?,
            (Kind::ExternBlock, Some(body)) => self.body(&body, &mut inside(None, Container::ExternBlock))?,
            (Kind::Function { .. }, Some(body)) if place.owner.is_none() => self.exports_in_function(&body, place),
            _ => {}
        }
        Ok(())
    }

    /// Adds the members in these braces to the place's parent.
    fn body(&mut self, braces: &Token, place: &mut Position) -> Result<()> {
        self.contents(braces.inner(), braces.span.with(braces.closing_trivia..braces.span.end - 1), place)
    }

    fn contents(&mut self, tokens: &[Token], closing_trivia: syntax::Span, place: &mut Position) -> Result<()> {
        let inner = attributes(tokens).take_while(|attribute| attribute.is_inner);
        let (attributes, items) = tokens.split_at(inner.map(|attribute| attribute.tokens.len()).sum());
        let presence = self.krate().conditions.presence(attributes);
        if let Some(parent) = place.parent.map(|parent| &mut self.program.items[parent]) {
            (parent.inner_attributes, parent.closing_trivia) = (attributes.into(), Some(closing_trivia));
            parent.presence = parent.presence.max(presence);
        }
        self.items(items, place)
    }

    fn imports(&mut self, item: &syntax::Item, place: &Position) {
        let tokens = item.core();
        let start = tokens.iter().position(|token| token.is("use")).map_or(0, |keyword| keyword + 1);
        for import in UseTree::parse(&tokens[start..tokens.len() - 1]).imports().into_iter().flatten() {
            let (name, original) = (import.name.clone(), import.path.last().to_owned());
            let tokens = import.tokens.clone();
            let leaf = syntax::Item {
                kind: Kind::Import(import.into()),
                name: name.clone(),
                visibility: item.visibility,
                tokens,
            };
            let (id, module) = (self.push(leaf, place), place.site.module);
            match name {
                None => self.program.bindings.add_glob(module, id),
                Some(name) if name == original => self.program.bindings.add(module, &name, id),
                Some(name) => {
                    self.program.bindings.add(module, &name, id);
                    self.program.bindings.add_renamed(module, &original, id);
                }
            }
        }
    }

    fn variants(&mut self, id: ItemId, body: &Token, place: &Position) {
        for tokens in comma_separated(body.inner()) {
            let mut variant =
                syntax::Item { kind: Kind::Variant, name: None, visibility: Visibility::Public, tokens: tokens.into() };
            if let Some(name) = variant.core().first().and_then(Token::ident).map(String::from) {
                variant.name = Some(name.clone());
                let variant = self.push(variant, place);
                self.program.bindings.add(id, &name, variant);
            }
        }
    }

    /// At a crate's root, `extern crate` adds to what every module can name.
    fn extern_crate(&mut self, id: ItemId, original: &str) {
        let (root, name) = (self.krate().root, self.program.name(id).to_owned());
        if self.program.items[id].site.module != root {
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
        if !matches!(name.as_str(), "std" | "core" | "_") {
            self.program.crates[self.krate].externs.insert(name, target);
        }
    }

    fn macro_definition(&mut self, mut item: syntax::Item, place: &mut Position) {
        let export = item.attribute("macro_export").map(|attribute| attribute.arguments().len());
        if export.is_some_and(|options| options > 0) {
            let last = item.tokens.iter().rposition(Token::is_group).unwrap_or_default();
            item.tokens[last] = item.tokens[last].with_inner(with_local_calls(item.tokens[last].inner(), self.krate));
            item = syntax::parse_items(&item.tokens, Container::Module).pop().unwrap_or(item);
        }
        let (name, root) = (item.name.clone().unwrap_or_default(), self.krate().root);
        let id = self.push(item, place);
        self.program.bindings.add_macro_rules(self.krate, &name, id);
        if export.is_some() {
            self.program.bindings.add(root, &name, id);
        }
        place.site.last_macro = Some(id);
    }

    /// A macro that a function exports belongs to the whole crate.
    fn exports_in_function(&mut self, body: &Token, place: &Position) {
        let is_export =
            |token: &Token| token.is("[") && token.inner().first().is_some_and(|name| name.is("macro_export"));
        if self.krate().kind != CrateKind::Solution && body.inner().iter().any(is_export) {
            for item in syntax::parse_items(body.inner(), Container::Module) {
                if matches!(item.kind, Kind::Macro(_)) && item.attribute("macro_export").is_some() {
                    self.macro_definition(item, &mut place.clone());
                }
            }
        }
    }

    fn expand(&mut self, id: ItemId, place: &mut Position) -> Result<()> {
        let tokens = syntax::without_fragments(self.program.items[id].syntax.core());
        let Some(call) = MacroCall::parse(&tokens) else { return Ok(()) };
        let definitions = Resolver::new(self.program).path(place.site, &call.path, Namespace::Macro).targets;
        let definition = definitions.into_iter().min_by_key(|&definition| self.program.items[definition].presence);
        let expanded = match definition.map(|definition| (definition, self.program.kind(definition))) {
            _ if self.program.calls_around(id).count() > DEEPEST_EXPANSION => None,
            Some((definition, Kind::Macro(Some(rules)))) => rules.expand(call.arguments.inner()).map(|expansion| {
                (Expansion::Rule { definition, rule: expansion.rule }, strip(&expansion.tokens, self.krate()))
            }),
            None if call.std_name() == Some("include") => self.included(&call)?.map(|tokens| (Expansion::File, tokens)),
            _ => None,
        };
        let Some((expansion, tokens)) = expanded else {
            self.waiting.push((id, place.clone()));
            return Ok(());
        };
        self.program.items[id].expansion = Some(expansion);
        let mut inside = Position { parent: Some(id), ..place.clone() };
        let tokens = self.with_included_expressions(&tokens)?;
        let generated = self.expander().expand(&tokens);
        self.program.items[id].is_generated = generated.is_some();
        self.items(&generated.unwrap_or(tokens), &mut inside)?;
        place.site.last_macro = inside.site.last_macro;
        Ok(())
    }

    /// A call that cannot be expanded, such as `thread_local!`, is taken to define what it seems to declare.
    fn bind_guesses(&mut self, call: ItemId, module: ItemId) {
        let tokens = self.program.items[call].syntax.tokens.clone();
        let all: Vec<&Token> = all_tokens(&tokens).filter(|token| token.ident().is_some()).collect();
        for pair in all.windows(2).filter(|pair| pair[0].is_keyword() && !pair[1].is_keyword()) {
            if matches!(
                pair[0].text(),
                "static" | "ref" | "const" | "fn" | "struct" | "enum" | "type" | "trait" | "mod"
            ) {
                self.program.bindings.add(module, pair[1].ident().unwrap_or_default(), call);
            }
        }
    }
}

/// Turns an anonymous constant, or a block inside one, into a container of items. Any other item stays as it is.
fn as_block(mut item: syntax::Item) -> syntax::Item {
    let texts: Vec<&str> = item.core().iter().map(Token::text).filter(|text| *text != "unsafe").collect();
    if matches!(texts[..], ["const", "_", ":", "(", "=", "{", ";"] | ["{"]) {
        item.tokens.pop_if(|last| last.is(";"));
        (item.kind, item.name) = (Kind::Block, None);
    }
    item
}

/// Does what `#[macro_export(local_inner_macros)]` asks for: each bare macro name gets `$crate::` before it.
fn with_local_calls(tokens: &[Token], krate: CrateId) -> Vec<Token> {
    let mut qualified: Vec<Token> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_bare = qualified.last().is_none_or(|before| !before.is("::") && !before.is("$"));
        if is_bare && MacroCall::parse(&tokens[index..]).is_some_and(|call| call.path.as_name().is_some()) {
            let prefix = written("$crate::", Some(krate));
            qualified.extend([prefix[0].with_trivia_of(token), prefix[1].clone(), token.with_trivia_of(&prefix[1])]);
        } else if token.is_group() {
            qualified.push(token.with_inner(with_local_calls(token.inner(), krate)));
        } else {
            qualified.push(token.clone());
        }
    }
    qualified
}
