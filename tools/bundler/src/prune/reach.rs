//! The set of kept items, and the loop that grows it.

use super::index::Index;
use super::live::Live;
use super::uses::MemberUse;
use super::{Caution, Evidence, Selection};
use crate::program::{CrateKind, ItemId, Namespace, Presence, Program, Resolution, Resolver, Step};
use crate::syntax::{Kind, MacroCall, Token, all_tokens, attributes};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

const EXPORTING_ATTRIBUTES: [&str; 5] = ["no_mangle", "export_name", "used", "link_section", "global_allocator"];

pub struct Pruner<'p> {
    pub(super) program: &'p Program,
    pub(super) resolver: &'p Resolver<'p>,
    pub(super) evidence: &'p Evidence,
    pub(super) index: std::rc::Rc<Index<'p>>,
    pub(super) live: Live<'p>,
    pub(super) caution: Caution,
    pub(super) selection: Selection,
    pub(super) seen: Seen,
}

/// What following the kept items has shown so far.
#[derive(Default)]
pub(super) struct Seen {
    /// The items that are kept and not yet read.
    pub waiting: Vec<ItemId>,
    /// The traits that are used as bounds, and any other items that must stay whole.
    pub bounds: FxHashSet<ItemId>,
    /// The names of members that kept code uses.
    pub members: FxHashMap<String, Vec<MemberUse>>,
    /// The modules whose code uses each name of a member, and so may need a trait in scope.
    pub scopes: BTreeSet<(ItemId, String)>,
    /// The modules whose scope has been searched for a trait, with that trait.
    pub searched: FxHashSet<(ItemId, ItemId)>,
    /// The impls that other impls need, if their types are kept.
    pub required: FxHashSet<ItemId>,
    /// The types that stand in for others on another target, where they get the calls that those get here.
    pub stand_ins: FxHashSet<ItemId>,
    /// The names that the user's code for other targets calls, and the functions that have been read for that reason.
    pub called_elsewhere: FxHashSet<String>,
    pub reread: FxHashSet<ItemId>,
    /// The modules whose code has been seen, each with whether the compiler checks all of that code here.
    pub modules: FxHashSet<(ItemId, bool)>,
}

impl<'p> Pruner<'p> {
    pub fn new(program: &'p Program, resolver: &'p Resolver<'p>, evidence: &'p Evidence) -> Self {
        let index = Index::new(program, resolver);
        let live = Live::find(program, &index, evidence);
        let (index, caution, selection, seen) =
            (index.into(), Caution::Aggressive, Selection::default(), Seen::default());
        let mut pruner = Self { program, resolver, evidence, index, live, caution, selection, seen };
        pruner.restart(caution);
        pruner
    }

    /// Forgets what was kept, and starts from the solution again.
    pub fn restart(&mut self, caution: Caution) {
        self.seen = Seen::default();
        (self.caution, self.selection) =
            (caution, Selection { kept: vec![false; self.program.items.len()], ..Selection::default() });
        for (id, item) in self.program.all_items() {
            let is_exported =
                attributes(&item.syntax.tokens).any(|attribute| EXPORTING_ATTRIBUTES.contains(&attribute.name()));
            let is_assembly = MacroCall::parse(item.syntax.core()).is_some_and(|call| call.path.last() == "global_asm");
            let is_linked = self.program.crates[item.krate].is_linked && item.presence != Presence::Disabled;
            if item.krate == self.program.solution()
                || self.live.items.contains(&id)
                || (is_exported || is_assembly) && is_linked
            {
                self.keep(id);
            }
        }
    }

    pub fn caution(&self) -> Caution {
        self.caution
    }

    /// Follows everything to its end, and returns what the file needs.
    pub fn select(&mut self) -> &Selection {
        loop {
            while let Some(item) = self.seen.waiting.pop() {
                self.read(item);
            }
            self.keep_members();
            self.reread_generics();
            // Reading may have added names without adding items.
            if self.seen.waiting.is_empty() {
                self.restore_what_is_needed();
                self.keep_members();
            }
            if self.seen.waiting.is_empty() {
                self.choose_calls();
            }
            if self.seen.waiting.is_empty() {
                return &self.selection;
            }
        }
    }

    /// Code for another target may call a generic function with other types than any that it has here.
    fn reread_generics(&mut self) {
        for (id, item) in self.program.all_items() {
            let is_generic = |tokens: &[Token]| {
                all_tokens(&tokens[..tokens.len() - 1]).any(|token| token.is("<") || token.is("impl"))
            };
            if self.keeps(id)
                && matches!(item.syntax.kind, Kind::Function { .. })
                && self.program.crates[item.krate].kind != CrateKind::ThirdParty
                && self.seen.called_elsewhere.contains(self.program.name(id))
                && is_generic(&item.syntax.tokens)
                && self.seen.reread.insert(id)
            {
                self.scan_as(id, &item.syntax.tokens, Presence::Disabled);
            }
        }
    }

    /// Returns whether the item is new.
    pub(super) fn keep(&mut self, item: ItemId) -> bool {
        let is_new = !std::mem::replace(&mut self.selection.kept[item.index()], true);
        self.seen.waiting.extend(is_new.then_some(item));
        is_new
    }

    pub(super) fn keeps(&self, item: ItemId) -> bool {
        self.selection.kept[item.index()]
    }

    pub(super) fn follow(&mut self, resolution: &Resolution) {
        if self.program.is_procedural(resolution) {
            return;
        }
        for &target in &resolution.targets {
            self.keep(target);
        }
        for step in &resolution.steps {
            match *step {
                Step::Item(item) => drop(self.keep(item)),
                _ => drop(self.selection.steps.insert(step.clone())),
            }
        }
    }

    fn read(&mut self, id: ItemId) {
        let (program, item) = (self.program, &self.program.items[id]);
        let is_whole = item.krate == program.solution() || self.caution == Caution::WholeCrates;
        for &other in item.parent.iter().chain(item.children.iter().filter(|_| is_whole)) {
            self.keep(other);
        }
        let tokens = &item.syntax.tokens[..];
        let head = if item.syntax.body().is_some() { &tokens[..tokens.len() - 1] } else { tokens };
        match &item.syntax.kind {
            _ if self.read_shortened(id) => {}
            Kind::ProceduralMacro | Kind::Module | Kind::Use | Kind::Variant | Kind::ExternBlock | Kind::Block => {}
            Kind::Macro(_) => drop(self.selection.macros.entry(id).or_default()),
            Kind::MacroCall if item.expansion.is_some() => {}
            // What a library imports is kept by the paths that go through it.
            Kind::Import(_) | Kind::ExternCrate { .. } if !is_whole => {}
            Kind::Import(_) | Kind::ExternCrate { .. } => {
                for namespace in [Namespace::Type, Namespace::Value, Namespace::Macro] {
                    self.follow(&self.resolver.import(id, namespace));
                }
            }
            Kind::Impl(_) | Kind::Trait { .. } => self.scan(id, head),
            _ => self.scan(id, tokens),
        }
        self.require_impls_for_derives(id);
    }
}
