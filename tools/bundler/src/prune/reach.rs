//! Which units the solution can reach.

use super::Grain;
use super::evidence::{Doubt, Evidence};
use super::facts::Facts;
use super::impls::Header;
use super::index::{ModuleId, ROOT, UnitId};
use super::mentions::{Mention, Mentions, Scanner};
use crate::syntax::{ItemKind, Token, Tokens, all_tokens};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Returns whether each unit is kept.
pub fn reach(facts: &Facts, evidence: &[Evidence], grain: Grain) -> Vec<bool> {
    let units = &facts.index.units;
    let mut search = Search {
        facts,
        evidence,
        kept: vec![None; units.len()],
        waiting: Vec::new(),
        members: HashMap::new(),
        implemented: HashSet::new(),
        active: vec![None; facts.index.modules.len()],
        traits_in_scope: Vec::new(),
    };
    (0..units.len()).filter(|&id| units[id].is_fixed).for_each(|id| search.force(id, Doubt::Checked));
    while !search.waiting.is_empty() {
        while let Some(id) = search.waiting.pop() {
            search.follow(id);
        }
        search.use_traits();
        for (id, unit) in units.iter().enumerate() {
            let container = match grain {
                Grain::Items => None,
                Grain::Modules => search.active[unit.module].filter(|_| unit.inner.is_none()),
                Grain::Crates => search.crate_of(id),
            };
            match container.filter(|_| facts.index.modules[unit.module].krate != ROOT) {
                Some(doubt) => search.force(id, doubt),
                None => search.implied(id).into_iter().for_each(|doubt| search.keep(id, doubt)),
            }
        }
    }
    search.kept.iter().map(Option::is_some).collect()
}

struct Search<'s, 'a> {
    facts: &'s Facts<'s, 'a>,
    evidence: &'s [Evidence],
    /// For each unit, the greatest doubt that it has been reached with.
    kept: Vec<Option<Doubt>>,
    waiting: Vec<UnitId>,
    /// The same for the names of methods and associated items, in each crate.
    members: HashMap<(ModuleId, &'a str), Doubt>,
    implemented: HashSet<&'a str>,
    /// The same for the modules that hold kept code.
    active: Vec<Option<Doubt>>,
    /// A module with kept code, the name of a trait there, and the trait.
    traits_in_scope: Vec<(ModuleId, &'a str, UnitId)>,
}

impl<'a> Search<'_, 'a> {
    fn keep(&mut self, id: UnitId, doubt: Doubt) {
        if doubt >= self.evidence[id].threshold {
            self.force(id, doubt);
        }
    }

    fn force(&mut self, id: UnitId, doubt: Doubt) {
        if self.kept[id] < Some(doubt) {
            self.kept[id] = Some(doubt);
            self.waiting.push(id);
        }
    }

    /// Whether anything of the unit's crate is kept.
    fn crate_of(&self, id: UnitId) -> Option<Doubt> {
        let index = &self.facts.index;
        let library = index.modules[index.modules[index.units[id].module].krate].unit;
        library.is_none_or(|library| self.kept[library].is_some()).then_some(Doubt::Checked)
    }

    /// Keeps what a kept unit is in, and what it mentions.
    fn follow(&mut self, id: UnitId) {
        let (facts, reached) = (self.facts, self.kept[id].unwrap_or(Doubt::Checked));
        let unit = &facts.index.units[id];
        unit.owner.into_iter().for_each(|owner| self.force(owner, reached));
        facts.index.modules[unit.module].unit.into_iter().for_each(|module| self.force(module, Doubt::Checked));

        let is_for_other_targets = unit.is_hidden || reached == Doubt::Hidden && !self.evidence[id].is_settled;
        let doubt = if is_for_other_targets { Doubt::Hidden } else { self.evidence[id].doubt };
        if let Some(leaf) = &unit.leaf {
            self.path(&leaf.segments(), unit.module, doubt);
        } else if !matches!(unit.kind(), ItemKind::Module | ItemKind::MacroRules | ItemKind::ExternCrate) {
            // A macro's rules are followed from each call instead, since that is where their names are looked up.
            self.activate(unit.module, doubt);
            let is_foreign = unit
                .owner
                .is_some_and(|owner| facts.headers[owner].first().is_none_or(|it| it.is_foreign || it.is_inherent));
            if unit.owner.is_some() && !is_foreign && (unit.is_fixed || facts.implemented(id).is_empty()) {
                self.implemented.extend(unit.item.ident());
            }
            if unit.kind() == ItemKind::MacroCall {
                self.implemented.extend(all_tokens(unit.item.core).filter_map(Token::ident));
            }
            self.code(id, doubt);
        }
    }

    fn mentions(&self, id: UnitId) -> Mentions<'a> {
        let unit = &self.facts.index.units[id];
        let Facts { index, conditional_macros, flags, .. } = self.facts;
        Scanner { index, conditional_macros, flags }.scan(unit.own_tokens(), unit.item.name)
    }

    /// Follows the mentions of a unit, and of the macros that it expands.
    fn code(&mut self, id: UnitId, doubt: Doubt) {
        let units = &self.facts.index.units;
        let module = units[id].module;
        let (mut expanded, mut next, mut anything, mut has_switch) = (vec![(id, doubt)], 0, None, false);
        while let Some(&(source, doubt)) = expanded.get(next) {
            for (mention, is_hidden) in self.mentions(source) {
                let doubt = if is_hidden || units[source].is_hidden { Doubt::Hidden } else { doubt };
                match &mention {
                    Mention::Member(name) => self.member(name, module, doubt),
                    Mention::Implements(name) => self.implemented.extend([name]),
                    Mention::Switch => has_switch = true,
                    Mention::Anything => anything = anything.max(Some(doubt)),
                    Mention::Path(path) | Mention::Import(path) => {
                        // An import is checked even where nothing uses it.
                        let is_import = matches!(mention, Mention::Import(_));
                        for target in
                            self.path(path, module, if is_import { doubt.max(Doubt::Compiled) } else { doubt })
                        {
                            let defines_macros = units[target].kind() == ItemKind::MacroRules
                                || self.facts.expansions.get(&target).is_some_and(|call| !call.macros.is_empty());
                            if defines_macros && self.kept[target].is_some() && !expanded.contains(&(target, doubt)) {
                                expanded.push((target, doubt));
                            }
                            if let Some(inner) = units[target].inner.filter(|_| is_import) {
                                anything = anything.max(Some(doubt));
                                self.activate(inner, doubt);
                            }
                        }
                    }
                }
            }
            next += 1;
        }
        if has_switch && doubt != Doubt::Hidden {
            return self.code(id, Doubt::Hidden);
        }
        let Some(doubt) = anything else { return };
        let tokens = expanded.iter().flat_map(|&(source, _)| all_tokens(units[source].own_tokens()));
        tokens
            .filter_map(Token::ident)
            .collect::<HashSet<_>>()
            .into_iter()
            .for_each(|name| self.anywhere(name, module, doubt));
    }

    /// Keeps what a path goes through, and returns where it leads.
    fn path(&mut self, path: &[&'a str], module: ModuleId, doubt: Doubt) -> Vec<UnitId> {
        let found = self.facts.resolver.resolve(&self.facts.index, module, path);
        found.through.iter().for_each(|&id| self.keep(id, doubt));
        for name in found.members_from.map_or(&[][..], |first| &path[first..]) {
            if found.is_opaque { self.anywhere(name, module, doubt) } else { self.member(name, module, doubt) }
        }
        let targets: Vec<UnitId> = found.targets.units.into_iter().collect();
        // The caller must know at once which macros stay, and cannot wait for the imports to be followed.
        targets
            .iter()
            .filter(|&&id| self.facts.index.units[id].kind() == ItemKind::MacroRules)
            .for_each(|&id| self.keep(id, doubt));
        targets
    }

    /// Notes that code in `module` mentions a member, which may be of its own crate or of one that it depends on.
    fn member(&mut self, name: &'a str, module: ModuleId, doubt: Doubt) {
        let modules = &self.facts.index.modules;
        for &krate in &modules[modules[module].krate].sees {
            let known = self.members.entry((krate, name)).or_insert(doubt);
            *known = doubt.max(*known);
        }
    }

    /// The doubt with which a member called `name` is mentioned by code that can see the unit.
    fn mentioned(&self, id: UnitId, name: &'a str) -> Option<Doubt> {
        let index = &self.facts.index;
        self.members.get(&(index.modules[index.units[id].module].krate, name)).copied()
    }

    fn anywhere(&mut self, name: &'a str, module: ModuleId, doubt: Doubt) {
        self.member(name, module, doubt);
        for module in &self.facts.index.modules {
            module.bindings.get(name).into_iter().flatten().for_each(|&id| self.keep(id, doubt));
        }
    }

    /// Notes the traits that a module's code can use without naming them.
    fn activate(&mut self, module: ModuleId, doubt: Doubt) {
        let (Facts { index, resolver, methods, .. }, is_new) = (self.facts, self.active[module].is_none());
        if self.active[module] >= Some(doubt) {
            return;
        }
        self.active[module] = Some(doubt);
        let in_scope = resolver.behind_globs(index, module).into_iter().map(|behind| &index.modules[behind]);
        // A macro call may bind many names, and any one of them leads to it.
        let mut names: BTreeMap<UnitId, &str> = BTreeMap::new();
        for (&name, bindings) in in_scope.flat_map(|behind| &behind.bindings) {
            for &id in bindings {
                names.entry(id).and_modify(|first| *first = name.min(first)).or_insert(name);
            }
        }
        for (id, name) in names {
            let targets = resolver.targets(index, id);
            let traits = targets.units.into_iter().filter(|id| is_new && methods.contains_key(id));
            self.traits_in_scope.extend(traits.map(|id| (module, name, id)));
            // Nothing tells an import of one of std's traits from an import of one of its types.
            if targets.is_open && !name.starts_with(char::is_lowercase) {
                self.path(&[name], module, doubt);
            }
        }
        // No item has this name, so it keeps just the globs from outside the bundle.
        self.path(&["*"], module, doubt);
    }

    fn use_traits(&mut self) {
        let used =
            |id, methods: &HashSet<&'a str>| methods.iter().filter_map(|method| self.mentioned(id, method)).max();
        let doubts: HashMap<UnitId, Option<Doubt>> =
            self.facts.methods.iter().map(|(&id, methods)| (id, used(id, methods))).collect();
        for (module, name, id) in self.traits_in_scope.clone() {
            if let Some(doubt) = doubts[&id] {
                self.path(&[name], module, doubt);
            }
        }
    }

    /// Whether a unit that no path names is needed all the same, and with what doubt.
    fn implied(&self, id: UnitId) -> Option<Doubt> {
        let units = &self.facts.index.units;
        let (unit, in_kept_crate) = (&units[id], self.crate_of(id)?);
        // An impl counts even inside a function that is dead.
        let holds = |header| self.holds(header).map(|doubt| doubt.max(Doubt::Compiled));
        let as_holder = self.facts.headers[id].iter().filter_map(holds).max();
        let Some(owner) = unit.owner else {
            let is_inherent_impl = unit.kind() == ItemKind::Impl && self.facts.headers[id][0].is_inherent;
            return if self.acts_by_itself(id) { Some(in_kept_crate) } else { as_holder.filter(|_| !is_inherent_impl) };
        };
        let is_named = matches!(unit.kind(), ItemKind::Function | ItemKind::Value);
        let by_name = unit.item.ident().and_then(|name| self.mentioned(id, name));
        let as_member = match self.facts.headers[owner].first() {
            Some(header) if header.is_inherent => {
                // Where a target swaps one type for another, the same call means another method.
                self.holds(header)
                    .and_then(|of_type| if is_named { by_name.map(|doubt| doubt.max(of_type)) } else { Some(of_type) })
            }
            _ if self.kept[owner].is_none() => None,
            _ if unit.kind() != ItemKind::Function => Some(Doubt::Compiled),
            Some(_) => match &self.facts.implemented(id)[..] {
                [] => self.kept[owner].max(Some(Doubt::Compiled)),
                declared => {
                    declared.iter().filter_map(|&id| self.kept[id]).max().map(|doubt| doubt.max(Doubt::Compiled))
                }
            },
            None => {
                by_name.max(unit.item.ident().filter(|name| self.implemented.contains(name)).map(|_| Doubt::Compiled))
            }
        };
        as_member.max(as_holder)
    }

    /// Whether all that an impl needs is kept. The doubt is `Hidden` if another target reaches any of it.
    fn holds(&self, header: &Header) -> Option<Doubt> {
        let each = header.needs.iter().map(|any| any.iter().filter_map(|&id| self.kept[id]).max());
        each.into_iter()
            .try_fold(Doubt::Checked, |doubt, need| Some(if need? == Doubt::Hidden { Doubt::Hidden } else { doubt }))
    }

    /// Whether a unit has an effect just by being in a crate that is used.
    fn acts_by_itself(&self, id: UnitId) -> bool {
        let unit = &self.facts.index.units[id];
        let is_for_the_linker = |token: &Token| {
            matches!(token.text, "no_mangle" | "export_name" | "used" | "link_section" | "global_allocator")
        };
        let links_a_crate = || !self.facts.resolver.targets(&self.facts.index, id).modules.is_empty();
        match &unit.leaf {
            Some(leaf) => leaf.name == "_" && links_a_crate(),
            None => {
                unit.item.core.call_at(0) == Some("compile_error")
                    || unit.item.attributes().any(|(all, _)| all_tokens(all).any(is_for_the_linker))
            }
        }
    }
}
