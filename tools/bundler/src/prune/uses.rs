//! What each name in kept code keeps.

use super::Caution;
use super::mentions::{Mention, Mentioned, mentions};
use super::reach::Pruner;
use crate::program::{CrateId, CrateKind, ItemId, Namespace, Presence};
use crate::syntax::{Container, Import, Kind, Path, Span, Token, all_tokens};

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
    /// It also keeps the inherent function of the type that it is known to be called on.
    OwnFunction,
    /// It keeps inherent functions, and those that traits declare.
    Declarations,
    /// It also keeps every impl that has such a function.
    Impls,
}

impl Pruner<'_> {
    pub(super) fn scan(&mut self, item: ItemId, tokens: &[Token]) {
        self.scan_as(item, tokens, self.program.items[item].presence);
    }

    pub(super) fn scan_as(&mut self, item: ItemId, tokens: &[Token], presence: Presence) {
        for mention in mentions(self.program, self.resolver, item, tokens, presence == Presence::Disabled) {
            self.enter_module(self.program.items[item].site.module, &mention);
            self.mention(item, &mention);
        }
    }

    /// Keeps the imports from std that code may need without naming them.
    fn enter_module(&mut self, module: ItemId, mention: &Mention) {
        let is_method = matches!(mention.what, Mentioned::Member { .. } | Mentioned::Implied("write_fmt"));
        let is_checked = !is_method || !mention.is_hidden && self.caution == Caution::Aggressive;
        if !self.seen.modules.insert((module, is_checked)) {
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
        if mention.is_hidden && self.program.crates[krate].kind != CrateKind::ThirdParty {
            match &mention.what {
                Mentioned::Path { path, is_called: true, .. } => {
                    self.seen.called_elsewhere.extend([path.last().into()])
                }
                Mentioned::Member { name, .. } => self.seen.called_elsewhere.extend([name.clone()]),
                _ => {}
            }
        }
        match &mention.what {
            Mentioned::Path { path, is_called, places } => self.path(item, path, *is_called, places, mention),
            Mentioned::Member { name, place, is_on_self } => {
                let demand = self.demand(krate, name, std::slice::from_ref(place), mention);
                self.use_member(item, name, Receiver::Any, demand);
                if *is_on_self && demand == Demand::OwnFunction {
                    self.own_types(item).into_iter().for_each(|own| self.use_member(item, name, own, demand));
                }
            }
            Mentioned::Implied(name) => {
                let is_own = self.program.crates[krate].kind != CrateKind::ThirdParty;
                let demand = match (mention.is_hidden, self.live.items.contains(&item)) {
                    (true, _) if is_own => Demand::Impls,
                    (false, true) if self.caution == Caution::Aggressive => Demand::Constants,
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
                self.seen.scopes.extend(names.map(|name| (module, name.into())));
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
                && self.caution == Caution::Aggressive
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
                self.seen.stand_ins.extend(&found.targets);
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
            receivers.extend(self.own_types(item));
        }
        receivers.extend((receivers.is_empty() && !names_an_item).then_some(Receiver::Foreign));
        for name in &path.segments[1..] {
            let demand = self.demand(program.items[item].krate, name, places, mention);
            receivers.iter().for_each(|&receiver| self.use_member(item, name, receiver, demand));
        }
    }

    /// What `Self` is in a member of an impl.
    fn own_types(&self, member: ItemId) -> Vec<Receiver> {
        let block = self.program.items[member].owner.and_then(|owner| self.index.impl_of(owner));
        block.iter().flat_map(|block| &block.own_types).map(|&own| Receiver::Type(own)).collect()
    }

    /// The user's own code keeps all that it may call on any target. For a third party's, the compiler's errors
    /// are enough where it can see that code.
    fn demand(&self, krate: CrateId, name: &str, places: &[Span], mention: &Mention) -> Demand {
        let has_namesake = self.live.names.contains_key(name);
        let is_compiled =
            !mention.is_hidden && has_namesake && places.iter().any(|place| self.evidence.has_call_at(place));
        match self.program.crates[krate].kind {
            _ if self.caution != Caution::Aggressive => Demand::Impls,
            _ if is_compiled => Demand::Constants,
            CrateKind::ThirdParty => match (mention.is_hidden, has_namesake) {
                (true, true) => Demand::Constants,
                (false, true) => Demand::OwnFunction,
                (false, false) => Demand::Declarations,
                (true, false) => Demand::Impls,
            },
            _ => Demand::Impls,
        }
    }

    pub(super) fn use_member(&mut self, item: ItemId, name: &str, of: Receiver, demand: Demand) {
        let used = MemberUse { by: self.program.items[item].krate, of, demand };
        let uses = self.seen.members.entry(name.into()).or_default();
        if !uses.contains(&used) {
            uses.push(used);
        }
        self.seen.scopes.insert((self.program.items[item].site.module, name.into()));
    }

    /// With no rule, all of them stay.
    pub(super) fn use_macro(&mut self, definition: ItemId, rule: Option<usize>, caller: CrateId) {
        let Kind::Macro(Some(rules)) = self.program.kind(definition) else { return };
        let usage = self.selection.macros.entry(definition).or_default();
        usage.callers.insert(caller);
        match rule.filter(|_| self.caution == Caution::Aggressive) {
            Some(rule) => drop(usage.rules.insert(rule)),
            None => usage.rules.extend(0..rules.0.len()),
        }
    }
}
