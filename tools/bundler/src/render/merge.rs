//! Writing `shared-io` as one module. It is in nearly every file, and after pruning, a tenth of it would be the headings,
//! imports and margins of a dozen private modules.
//!
//! That is done only where each name keeps its meaning without an edit. Otherwise the modules stay, as they do with
//! macros or with code for another target.

use super::Layout;
use crate::program::{CrateId, ItemId, Namespace, Presence, Program};
use crate::prune::Caution;
use crate::syntax::{Import, Kind, Token, Visibility, attributes};
use std::collections::{BTreeMap, BTreeSet};

pub const PACKAGE: &str = "shared-io";

#[derive(Default)]
pub struct Merge {
    /// The modules whose items are written in the library's root.
    pub modules: BTreeSet<ItemId>,
    /// The imports that the root then needs no more, or has already.
    pub dropped_imports: BTreeSet<ItemId>,
}

impl Merge {
    /// The items to write inside `parent`. A merged module is listed with all that it holds, and imports come first.
    pub fn children(&self, program: &Program, parent: ItemId) -> Vec<ItemId> {
        let mut items = Vec::new();
        for &child in &program.items[parent].children {
            items.push(child);
            if self.modules.contains(&child) {
                items.extend(self.children(program, child));
            }
        }
        if items.iter().any(|item| self.modules.contains(item)) {
            items.sort_by_key(|item| !self.modules.contains(item) && !matches!(program.kind(*item), Kind::Use));
        }
        items
    }
}

/// What a name in the merged module stands for.
#[derive(PartialEq)]
enum Meaning<'p> {
    Item(ItemId),
    /// The path of an import from another crate.
    External(&'p [String]),
}

struct Planner<'p> {
    program: &'p Program,
    merge: Merge,
    names: BTreeMap<&'p str, Meaning<'p>>,
}

/// The pruner's fallbacks merge nothing, so that a fault here could not stop a file.
pub fn plan(layout: &Layout) -> Merge {
    let library = layout.libraries().find(|&id| layout.program.crates[id].package == PACKAGE);
    match library {
        Some(library) if layout.caution == Caution::Aggressive => plan_for(layout, library).unwrap_or_default(),
        _ => Merge::default(),
    }
}

fn plan_for(layout: &Layout, library: CrateId) -> Option<Merge> {
    let Layout { program, selection, resolver, .. } = *layout;
    let root = program.crates[library].root;
    // A glob of the root would get the names that were private.
    for (id, item) in program.all_items() {
        let is_glob = matches!(&item.syntax.kind, Kind::Import(import) if import.name.is_none());
        if is_glob && selection.keeps(id) && resolver.import(id, Namespace::Type).targets.contains(&root) {
            return None;
        }
    }

    let kept: Vec<ItemId> = program.descendants(root).into_iter().filter(|&id| selection.keeps(id)).collect();
    let mut planner = Planner { program, merge: Merge::default(), names: BTreeMap::new() };
    for &id in &kept {
        let item = &program.items[id];
        let is_printed_macro = matches!(item.syntax.kind, Kind::Macro(_)) || selection.calls.contains(&id);
        let is_opaque = matches!(item.syntax.kind, Kind::ExternCrate { .. } | Kind::Block | Kind::Unknown);
        if is_printed_macro || is_opaque || item.presence != Presence::Always {
            return None;
        }
        if matches!(item.syntax.kind, Kind::Module) {
            planner.add_module(id, root)?;
        }
    }
    for &id in &kept {
        let module = program.items[id].site.module;
        if module == root || planner.merge.modules.contains(&module) {
            planner.add_name(id)?;
        }
    }
    if kept.iter().all(|&id| planner.keeps_meaning(id)) { Some(planner.merge) } else { None }
}

impl<'p> Planner<'p> {
    /// A public module stays, and must be in the root.
    fn add_module(&mut self, id: ItemId, root: ItemId) -> Option<()> {
        let module = &self.program.items[id];
        let is_plain = module.inner_attributes.is_empty() && attributes(&module.syntax.tokens).next().is_none();
        let parent = module.site.module;
        if module.syntax.visibility != Visibility::Private {
            return if parent == root { Some(()) } else { None };
        }
        if !is_plain || parent != root && !self.merge.modules.contains(&parent) {
            return None;
        }
        self.merge.modules.insert(id);
        Some(())
    }

    /// `None` if the item's name has another meaning already.
    fn add_name(&mut self, id: ItemId) -> Option<()> {
        let item = &self.program.items[id];
        let (name, meaning) = match &item.syntax.kind {
            Kind::Import(import) if import.is_renamed() => return None,
            Kind::Import(import) if self.is_internal(import) => {
                let [parents @ .., _] = &import.path.segments[..] else { return None };
                let is_between_modules = parents.iter().all(|segment| self.becomes_root(segment));
                self.merge.dropped_imports.insert(id);
                return if is_between_modules && import.name.is_some() { Some(()) } else { None };
            }
            Kind::Import(import) if item.syntax.visibility == Visibility::Private => {
                (import.name.as_deref()?, Meaning::External(&import.path.segments))
            }
            Kind::Import(_) => return None,
            Kind::Variant | Kind::MacroCall => return Some(()),
            _ if item.owner.is_some() || self.merge.modules.contains(&id) => return Some(()),
            _ => match &item.syntax.name {
                Some(name) => (name.as_str(), Meaning::Item(id)),
                None => return Some(()),
            },
        };
        match self.names.get(name) {
            None => drop(self.names.insert(name, meaning)),
            Some(known) if *known == meaning => drop(self.merge.dropped_imports.insert(id)),
            Some(_) => return None,
        }
        Some(())
    }

    fn is_internal(&self, import: &Import) -> bool {
        import.path.segments.first().is_some_and(|first| self.becomes_root(first))
    }

    /// Whether this segment of a path names the root once the modules are merged.
    fn becomes_root(&self, segment: &str) -> bool {
        matches!(segment, "crate" | "self" | "super") || self.is_merged(segment)
    }

    fn is_merged(&self, name: &str) -> bool {
        self.merge.modules.iter().any(|&module| self.program.name(module) == name)
    }

    fn keeps_meaning(&self, id: ItemId) -> bool {
        let item = &self.program.items[id];
        let tokens = &item.syntax.tokens;
        match &item.syntax.kind {
            Kind::Import(import) => {
                self.merge.dropped_imports.contains(&id)
                    || !import.path.segments.iter().any(|name| self.is_merged(name))
            }
            Kind::Module | Kind::Use | Kind::MacroCall | Kind::Variant => true,
            Kind::Impl(_) | Kind::Trait { .. } => self.is_unaffected(&tokens[..tokens.len() - 1], item.site.module),
            _ => self.is_unaffected(tokens, item.site.module),
        }
    }

    /// Whether no path goes through a merged module, and no name of the prelude would now be another module's.
    fn is_unaffected(&self, tokens: &[Token], module: ItemId) -> bool {
        for (index, token) in tokens.iter().enumerate() {
            let name = token.text();
            let next = tokens.get(index + 1).map_or("", Token::text);
            if next == "::" && (name == "self" || name == "super" || self.is_merged(name)) {
                return false;
            }
            let is_member = tokens[..index].last().is_some_and(|before| matches!(before.text(), "." | "::" | "fn"));
            let is_no_variable = name.starts_with(char::is_uppercase) || matches!(next, "(" | "::");
            let is_new_here = self.names.contains_key(name) && self.program.bindings.named(module, name).is_empty();
            if is_new_here && is_no_variable && !is_member || !self.is_unaffected(token.inner(), module) {
                return false;
            }
        }
        true
    }
}

/// An item's tokens without `pub(super)`, also on its fields. In the root, that would show them to the solution.
pub fn without_pub_super(mut tokens: Vec<Token>) -> Vec<Token> {
    let is_super = |scope: &Token| scope.is("(") && matches!(scope.inner(), [only] if only.is("super"));
    while let Some(at) = tokens.windows(3).position(|three| three[0].is("pub") && is_super(&three[1])) {
        tokens[at + 2] = tokens[at + 2].with_trivia_of(&tokens[at]);
        tokens.drain(at..at + 2);
    }
    if tokens.iter().any(|token| token.is("struct")) {
        for fields in tokens.iter_mut().filter(|token| token.is_group()) {
            *fields = fields.with_inner(without_pub_super(fields.inner().to_vec()));
        }
    }
    tokens
}
