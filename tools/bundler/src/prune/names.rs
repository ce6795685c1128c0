//! What each name in kept code keeps.

use super::facts::Facts;
use super::kept::{Demand, Kept, Receiver};
use super::mentions::{self, Mention, Mentioned};
use super::policy::Rule;
use super::scopes;
use crate::program::{ItemId, Namespace, Presence, Resolution, Site};
use crate::syntax::{Container, Import, Kind, Path, Span, Token, all_tokens};

/// Keeps what these tokens of an item name.
pub fn follow(facts: &Facts, kept: &mut Kept, item: ItemId, tokens: &[Token], presence: Presence) {
    let found = mentions::find(facts.program, facts.resolver, item, tokens, presence);
    let site = facts.program.items[item].site;
    let is_idle = facts.program.is_function(item) && !facts.live.has_code(item);
    let has_idle_code =
        found.has_cfg_macro || (is_idle || found.has_constant_branch) && !facts.program.is_third_party(item);
    if has_idle_code {
        kept.idle_operators.extend(&found.operators);
    }
    for mention in &found.list {
        scopes::keep_std_imports(facts, kept, site.module, mention);
        Follower { facts, kept, item, site, has_idle_code, is_disabled: mention.is_disabled }.mention(mention);
    }
}

/// Follows one mention.
struct Follower<'a, 'f, 'k> {
    facts: &'a Facts<'f>,
    kept: &'a mut Kept<'k>,
    /// The item that has the mention.
    item: ItemId,
    site: Site,
    /// Whether the item has code that is idle here, and must keep its meaning where it runs.
    has_idle_code: bool,
    is_disabled: bool,
}

impl Follower<'_, '_, '_> {
    fn mention(&mut self, mention: &Mention) {
        match &mention.what {
            Mentioned::Path { path, is_called, places } => {
                if *is_called {
                    self.note_call(path.last());
                }
                if *is_called || path.as_name().is_none() {
                    self.note_idle_call(path.last(), places);
                }
                self.path(path, *is_called, places);
            }
            Mentioned::Member { name, place, is_on_self } => {
                self.note_call(name);
                self.note_idle_call(name, std::slice::from_ref(place));
                let demand = self.demand(name, std::slice::from_ref(place));
                self.kept.use_member(self.item, name, Receiver::Any, demand);
                if *is_on_self && demand == Demand::OwnFunction {
                    for receiver in self.self_types() {
                        self.kept.use_member(self.item, name, receiver, demand);
                    }
                }
            }
            Mentioned::Implied(name) => {
                self.note_idle_call(name, &[]);
                self.kept.use_member(self.item, name, Receiver::Any, self.implied_demand());
            }
            Mentioned::Import(import) => self.local_import(import),
            Mentioned::Macro { resolution, rules } => {
                self.kept.add_resolution(resolution);
                for &(definition, rule) in rules {
                    self.kept.use_macro(definition, rule, self.facts.program.items[self.item].krate);
                }
            }
        }
    }

    fn note_call(&mut self, name: &str) {
        if self.kept.idle_generics.contains(&self.item) {
            self.kept.called_by_idle_generics.insert(name.into());
        }
        if self.is_disabled && !self.is_third_party() {
            self.kept.called_by_disabled_code.insert(name.into());
        }
    }

    fn note_idle_call(&mut self, name: &str, places: &[Span]) {
        let is_idle = if self.is_disabled { !self.is_third_party() } else { self.has_idle_code };
        if is_idle && !self.is_compiled(name, places) {
            let caller = self.facts.program.items[self.item].krate;
            self.kept.idle_calls.entry(caller).or_default().insert(name.into());
        }
    }

    /// Whether the build shows every function that this call runs.
    fn is_compiled(&self, name: &str, places: &[Span]) -> bool {
        !self.is_disabled
            && self.facts.live.has_function_named(name)
            && places.iter().any(|place| self.facts.evidence.has_call_at(place))
    }

    fn local_import(&mut self, import: &Import) {
        for namespace in Namespace::ALL {
            let found = self.facts.resolver.import_path(self.site, import, namespace);
            self.kept.add_resolution(&found);
            if import.name.is_some() {
                continue;
            }
            // A glob brings a module's traits into scope.
            for &module in &found.targets {
                for name in all_tokens(&self.facts.program.items[self.item].syntax.tokens).filter_map(Token::ident) {
                    self.kept.member_scopes.insert((module, name.into()));
                }
            }
        }
    }

    fn path(&mut self, path: &Path, is_called: bool, places: &[Span]) {
        let may_be_variable = !is_called && path.as_name().is_some();
        let mut receivers = Vec::new();
        let mut names_an_item = false;
        for namespace in [Namespace::Type, Namespace::Value] {
            let found = self.facts.resolver.path(self.site, path, namespace);
            if !found.is_found() || self.is_module(&found) || may_be_variable && self.is_idle_function(&found) {
                continue;
            }
            self.keep_targets(&found);
            for &target in &found.targets {
                if found.member.is_none() {
                    names_an_item = true;
                } else if matches!(self.facts.program.kind(target), Kind::Alias(_)) {
                    receivers.push(Receiver::Any);
                } else {
                    receivers.push(Receiver::Type(target));
                }
            }
        }
        if path.segments[0] == "Self" {
            receivers.extend(self.self_types());
        }
        if receivers.is_empty() && !names_an_item {
            receivers.push(Receiver::Foreign);
        }
        for name in &path.segments[1..] {
            let demand = self.demand(name, places);
            for &receiver in &receivers {
                self.kept.use_member(self.item, name, receiver, demand);
            }
        }
    }

    fn keep_targets(&mut self, found: &Resolution) {
        let program = self.facts.program;
        self.kept.add_resolution(found);
        if self.is_disabled {
            self.kept.named_by_disabled_code.extend(&found.targets);
        }
        if found.targets.len() > 1 || self.is_disabled && matches!(program.kind(self.item), Kind::Alias(_)) {
            self.kept.alternative_types.extend(&found.targets);
        }
        // A trait is a bound unless this is its impl, or a path to its member.
        let block = self.facts.index.impl_of(self.item);
        for &target in &found.targets {
            let is_implemented = block.is_some_and(|block| block.traits.contains(&target));
            if program.is_trait(target) && found.member.is_none() && !is_implemented {
                self.kept.make_whole(target);
            }
        }
    }

    /// Code cannot end a path at a module, so this is a variable or a primitive type of the same name.
    fn is_module(&self, found: &Resolution) -> bool {
        !found.is_external && found.targets.iter().all(|&it| matches!(self.facts.program.kind(it), Kind::Module))
    }

    /// Whether a function with code seems to name one without. It cannot, or both would have code.
    fn is_idle_function(&self, found: &Resolution) -> bool {
        let Facts { program, live, .. } = self.facts;
        let is_idle = |&target: &ItemId| {
            matches!(program.kind(target), Kind::Function { is_const: false })
                && program.items[target].container == Container::Module
                && !live.has_code(target)
                && !live.disabled_twins.contains(&target)
        };
        !self.is_disabled
            && live.has_code(self.item)
            && !found.is_external
            && found.targets.iter().all(is_idle)
            && self.kept.policy.has(Rule::DropFunctionsNamedLikeVariables)
    }

    /// What `Self` is in a member of an impl.
    fn self_types(&self) -> Vec<Receiver> {
        match self.facts.index.impl_around(self.item) {
            Some(block) => block.self_types.iter().map(|&definition| Receiver::Type(definition)).collect(),
            None => Vec::new(),
        }
    }

    /// The user's own code keeps all that it may call on any target. For a third party's, the compiler's errors
    /// are enough where it can see that code.
    fn demand(&self, name: &str, places: &[Span]) -> Demand {
        let policy = self.kept.policy;
        if self.is_compiled(name, places) {
            return if policy.has(Rule::DropNamesakesOfCompiledCalls) { Demand::Constants } else { Demand::Impls };
        }
        if !self.is_third_party() || !policy.has(Rule::DropImplsForIdleThirdPartyCalls) {
            return Demand::Impls;
        }
        match (self.is_disabled, self.facts.live.has_function_named(name)) {
            (true, true) => Demand::Constants,
            (true, false) => Demand::Impls,
            (false, true) => Demand::OwnFunction,
            (false, false) => Demand::Declarations,
        }
    }

    /// The demand of a method that an operator or one of std's macros calls.
    fn implied_demand(&self) -> Demand {
        let policy = self.kept.policy;
        if self.is_disabled && !self.is_third_party() && policy.has(Rule::KeepImplsForDisabledOperators) {
            return Demand::Impls;
        }
        if !self.is_disabled && self.facts.live.has_code(self.item) && policy.has(Rule::DropNamesakesOfCompiledCalls) {
            return Demand::Constants;
        }
        Demand::Declarations
    }

    fn is_third_party(&self) -> bool {
        self.facts.program.is_third_party(self.item)
    }
}
