//! Following names from the items that are kept.

use super::index::Index;
use super::live::Live;
use super::mentions::{Mention, Mentioned, mentions};
use super::{Caution, Evidence, Selection};
use crate::program::{CrateId, ItemId, Namespace, Presence, Program, Resolution, Resolver, Role, Step};
use crate::syntax::{Container, Import, Kind, MacroCall, Path, Span, Token, all_tokens, attributes};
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
    /// The items that are kept and not yet read.
    pub(super) waiting: Vec<ItemId>,
    /// The traits that are used as bounds, and any other items that must stay whole.
    pub(super) bounds: FxHashSet<ItemId>,
    /// The names of members that kept code uses.
    pub(super) members: FxHashMap<String, Vec<MemberUse>>,
    /// The modules whose code uses each name of a member, and so may need a trait in scope.
    pub(super) scopes: BTreeSet<(ItemId, String)>,
    /// The modules whose scope has been searched for a trait, with that trait.
    pub(super) searched: FxHashSet<(ItemId, ItemId)>,
    /// The impls that other impls need, if their types are kept.
    pub(super) required: FxHashSet<ItemId>,
    /// The types that stand in for others on another target, where they get the calls that those get here.
    pub(super) stand_ins: FxHashSet<ItemId>,
    /// The names that the user's code for other targets calls, and the functions that have been read for that reason.
    called_elsewhere: FxHashSet<String>,
    pub(super) reread: FxHashSet<ItemId>,
    /// The modules whose code has been seen, each with whether the compiler checks all of that code here.
    modules: FxHashSet<(ItemId, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct MemberUse {
    pub by: CrateId,
    pub of: Receiver,
    pub demand: Demand,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Receiver {
    Any,
    Type(ItemId),
    /// A type that has no inherent impl in the program.
    Foreign,
}

/// How much a use of a member's name keeps.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Demand {
    /// The build shows which function it is, so it keeps only constants and types.
    Constants,
    /// It keeps inherent functions, and those that traits declare.
    Declarations,
    /// It also keeps every impl that has such a function.
    Impls,
}

impl<'p> Pruner<'p> {
    pub fn new(program: &'p Program, resolver: &'p Resolver<'p>, evidence: &'p Evidence) -> Self {
        let index = Index::new(program, resolver);
        let live = Live::find(program, &index, evidence);
        let (
            waiting,
            bounds,
            members,
            scopes,
            searched,
            required,
            stand_ins,
            called_elsewhere,
            reread,
            modules,
            selection,
        ) = Default::default();
        let (index, caution) = (index.into(), Caution::Bold);
        let mut pruner = Self {
            program,
            resolver,
            evidence,
            index,
            live,
            caution,
            selection,
            waiting,
            bounds,
            members,
            scopes,
            searched,
            required,
            stand_ins,
            called_elsewhere,
            reread,
            modules,
        };
        pruner.restart(caution);
        pruner
    }

    /// Forgets what was kept, and starts from the solution again.
    pub fn restart(&mut self, caution: Caution) {
        (self.members, self.scopes, self.searched, self.required, self.stand_ins, self.modules) = Default::default();
        (self.called_elsewhere, self.reread, self.bounds) = Default::default();
        (self.caution, self.selection) =
            (caution, Selection { kept: vec![false; self.program.items.len()], ..Selection::default() });
        for (id, item) in self.program.items.iter().enumerate() {
            let is_exported =
                attributes(&item.syntax.tokens).any(|attribute| EXPORTING_ATTRIBUTES.contains(&attribute.name()));
            let is_assembly = MacroCall::parse(item.syntax.core()).is_some_and(|call| call.path.last() == "global_asm");
            let is_linked = self.program.crates[item.krate].is_linked && item.presence != Presence::Elsewhere;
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
            while let Some(item) = self.waiting.pop() {
                self.read(item);
            }
            self.keep_members();
            self.reread_generics();
            // Reading may have added names without adding items.
            if self.waiting.is_empty() {
                self.restore_what_is_needed();
                self.keep_members();
            }
            if self.waiting.is_empty() {
                self.choose_calls();
            }
            if self.waiting.is_empty() {
                return &self.selection;
            }
        }
    }

    /// Code for another target may call a generic function with other types than any that it has here.
    fn reread_generics(&mut self) {
        for (id, item) in self.program.items.iter().enumerate() {
            let is_generic = |tokens: &[Token]| {
                all_tokens(&tokens[..tokens.len() - 1]).any(|token| token.is("<") || token.is("impl"))
            };
            if self.keeps(id)
                && matches!(item.syntax.kind, Kind::Function { .. })
                && self.program.crates[item.krate].role != Role::ThirdParty
                && self.called_elsewhere.contains(self.program.name(id))
                && is_generic(&item.syntax.tokens)
                && self.reread.insert(id)
            {
                self.scan_as(id, &item.syntax.tokens, Presence::Elsewhere);
            }
        }
    }

    /// Returns whether the item is new.
    pub(super) fn keep(&mut self, item: ItemId) -> bool {
        let is_new = !std::mem::replace(&mut self.selection.kept[item], true);
        self.waiting.extend(is_new.then_some(item));
        is_new
    }

    pub(super) fn keeps(&self, item: ItemId) -> bool {
        self.selection.kept[item]
    }

    pub(super) fn follow(&mut self, resolution: &Resolution) {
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

    pub(super) fn scan(&mut self, item: ItemId, tokens: &[Token]) {
        self.scan_as(item, tokens, self.program.items[item].presence);
    }

    pub(super) fn scan_as(&mut self, item: ItemId, tokens: &[Token], presence: Presence) {
        for mention in mentions(self.program, self.resolver, item, tokens, presence == Presence::Elsewhere) {
            self.enter_module(self.program.items[item].site.module, &mention);
            self.mention(item, &mention);
        }
    }

    /// Keeps the imports from std that code may need without naming them.
    fn enter_module(&mut self, module: ItemId, mention: &Mention) {
        let is_method = matches!(mention.what, Mentioned::Member { .. } | Mentioned::Implied("write_fmt"));
        let is_checked = !is_method || !mention.is_hidden && self.caution == Caution::Bold;
        if !self.modules.insert((module, is_checked)) {
            return;
        }
        self.follow(&self.resolver.external_globs(module));
        for import in self.program.descendants(module).into_iter().filter(|_| !is_checked) {
            let may_be_trait = matches!(self.program.kind(import), Kind::Import(leaf) if leaf.path.last().starts_with(char::is_uppercase));
            if may_be_trait && self.program.items[import].site.module == module {
                let found = self.resolver.import(import, Namespace::Type);
                if found.is_external {
                    self.follow(&found);
                }
            }
        }
    }

    fn mention(&mut self, item: ItemId, mention: &Mention) {
        let (site, krate) = (self.program.items[item].site, self.program.items[item].krate);
        if mention.is_hidden && self.program.crates[krate].role != Role::ThirdParty {
            match &mention.what {
                Mentioned::Path { path, is_called: true, .. } => self.called_elsewhere.extend([path.last().into()]),
                Mentioned::Member { name, .. } => self.called_elsewhere.extend([name.clone()]),
                _ => {}
            }
        }
        match &mention.what {
            Mentioned::Path { path, is_called, places } => self.path(item, path, *is_called, places, mention),
            Mentioned::Member { name, place } => {
                let demand = self.demand(krate, name, std::slice::from_ref(place), mention);
                self.use_member(item, name, Receiver::Any, demand);
            }
            Mentioned::Implied(name) => {
                let is_own = self.program.crates[krate].role != Role::ThirdParty;
                let demand = match (mention.is_hidden, self.live.items.contains(&item)) {
                    (true, _) if is_own => Demand::Impls,
                    (false, true) if self.caution == Caution::Bold => Demand::Constants,
                    _ => Demand::Declarations,
                };
                self.use_member(item, name, Receiver::Any, demand);
            }
            Mentioned::Import(import) => self.local_import(item, import),
            Mentioned::Macro { resolution, rules } => {
                self.follow(resolution);
                rules.iter().for_each(|&(definition, rule)| {
                    self.use_macro(definition, rule, self.program.items[site.module].krate)
                });
            }
        }
    }

    fn local_import(&mut self, item: ItemId, import: &Import) {
        for namespace in [Namespace::Type, Namespace::Value, Namespace::Macro] {
            let found = self.resolver.import_path(self.program.items[item].site, import, namespace);
            self.follow(&found);
            // A glob brings a module's traits into scope.
            for &module in found.targets.iter().filter(|_| import.name.is_none()) {
                let names = all_tokens(&self.program.items[item].syntax.tokens).filter_map(Token::ident);
                self.scopes.extend(names.map(|name| (module, name.into())));
            }
        }
    }

    fn path(&mut self, item: ItemId, path: &Path, is_called: bool, places: &[Span], mention: &Mention) {
        let (program, site) = (self.program, self.program.items[item].site);
        let (mut receivers, mut names_an_item) = (Vec::new(), false);
        for namespace in [Namespace::Type, Namespace::Value] {
            let found = self.resolver.path(site, path, namespace);
            // A lone name of a function that has no code is most likely a variable.
            let is_idle = |&target: &ItemId| {
                matches!(program.kind(target), Kind::Function { is_const: false })
                    && program.items[target].container == Container::Module
                    && !self.live.items.contains(&target)
            };
            let is_variable = !is_called
                && path.as_name().is_some()
                && !mention.is_hidden
                && self.caution == Caution::Bold
                && self.live.items.contains(&item);
            let is_module = |&target: &ItemId| matches!(program.kind(target), Kind::Module);
            if !found.is_found()
                || !found.is_external
                    && (is_variable && found.targets.iter().all(is_idle) || found.targets.iter().all(is_module))
            {
                continue;
            }
            self.follow(&found);
            if found.targets.len() > 1 || mention.is_hidden && matches!(program.kind(item), Kind::Alias(_)) {
                self.stand_ins.extend(&found.targets);
            }
            for &target in found.targets.iter().filter(|_| found.member.is_some()) {
                receivers.push(if matches!(program.kind(target), Kind::Alias(_)) {
                    Receiver::Any
                } else {
                    Receiver::Type(target)
                });
            }
            let is_implemented_here =
                |target: &ItemId| self.index.impl_of(item).is_some_and(|block| block.traits.contains(target));
            let is_bound = |target: &&ItemId| {
                matches!(program.kind(**target), Kind::Trait { .. })
                    && found.member.is_none()
                    && !is_implemented_here(target)
            };
            for bound in Vec::from_iter(found.targets.iter().filter(is_bound).copied()) {
                self.restore(bound);
            }
            names_an_item |= found.member.is_none() && !found.targets.is_empty();
        }
        if path.segments[0] == "Self" {
            let block = program.items[item].owner.and_then(|owner| self.index.impl_of(owner));
            receivers.extend(block.iter().flat_map(|block| &block.own_types).map(|&own| Receiver::Type(own)));
        }
        receivers.extend((receivers.is_empty() && !names_an_item).then_some(Receiver::Foreign));
        for name in &path.segments[1..] {
            let demand = self.demand(program.items[item].krate, name, places, mention);
            receivers.iter().for_each(|&receiver| self.use_member(item, name, receiver, demand));
        }
    }

    /// The user's own code keeps all that it may call on any target. For a third party's, the compiler's errors
    /// are enough where it can see that code.
    fn demand(&self, krate: CrateId, name: &str, places: &[Span], mention: &Mention) -> Demand {
        let has_namesake = self.live.names.contains_key(name);
        let is_compiled =
            !mention.is_hidden && has_namesake && places.iter().any(|place| self.evidence.has_call_at(place));
        match self.program.crates[krate].role {
            _ if self.caution != Caution::Bold => Demand::Impls,
            _ if is_compiled => Demand::Constants,
            Role::ThirdParty => match (mention.is_hidden, has_namesake) {
                (_, true) => Demand::Constants,
                (false, false) => Demand::Declarations,
                (true, false) => Demand::Impls,
            },
            _ => Demand::Impls,
        }
    }

    pub(super) fn use_member(&mut self, item: ItemId, name: &str, of: Receiver, demand: Demand) {
        let used = MemberUse { by: self.program.items[item].krate, of, demand };
        let uses = self.members.entry(name.into()).or_default();
        if !uses.contains(&used) {
            uses.push(used);
        }
        self.scopes.insert((self.program.items[item].site.module, name.into()));
    }

    /// With no rule, all of them stay.
    pub(super) fn use_macro(&mut self, definition: ItemId, rule: Option<usize>, caller: CrateId) {
        let Kind::Macro(Some(rules)) = self.program.kind(definition) else { return };
        let usage = self.selection.macros.entry(definition).or_default();
        usage.callers.insert(caller);
        match rule.filter(|_| self.caution == Caution::Bold) {
            Some(rule) => drop(usage.rules.insert(rule)),
            None => usage.rules.extend(0..rules.0.len()),
        }
    }
}
