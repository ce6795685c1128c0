//! The items that are kept so far, and what their code has shown.

use super::policy::Rule;
use super::{Policy, Selection};
use crate::program::{CrateId, ItemId, Namespace, Program, Resolution, Resolver, Step};
use crate::syntax::Kind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub struct Kept<'p> {
    program: &'p Program,
    pub policy: Policy,
    pub selection: Selection,
    /// The items that are kept and not yet read.
    pub unread: Vec<ItemId>,
    /// The items that may not be shortened, such as traits that are used as bounds.
    pub whole: FxHashSet<ItemId>,
    /// The uses of each name of a member.
    pub member_uses: FxHashMap<String, Vec<MemberUse>>,
    /// Each module with the names of members that it uses, and so may need a trait in scope for.
    pub member_scopes: BTreeSet<(ItemId, String)>,
    /// The impls that other impls need, if their types are kept.
    pub required_impls: FxHashSet<ItemId>,
    /// The types among which a `cfg` chooses, as in `#[cfg(windows)] type Clock = Slow;`.
    pub alternative_types: FxHashSet<ItemId>,
    /// The items that disabled code names.
    pub named_by_disabled_code: FxHashSet<ItemId>,
    /// The names that the user's disabled code calls.
    pub called_by_disabled_code: FxHashSet<String>,
    /// The methods behind the operators in the user's code that may be idle.
    pub idle_operators: FxHashSet<&'static str>,
    /// For each crate, the names of the functions that it calls where there is no code here.
    pub idle_calls: FxHashMap<CrateId, FxHashSet<String>>,
    /// The generic functions with code that such a call may run with other types.
    pub idle_generics: FxHashSet<ItemId>,
    /// The names that those functions call.
    pub called_by_idle_generics: FxHashSet<String>,
    done: FxHashSet<Task>,
}

/// Work that need not be done twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task {
    KeepStdGlobs { module: ItemId },
    KeepStdTraits { module: ItemId },
    FindTrait { module: ItemId, definition: ItemId },
    ReadAsDisabled { function: ItemId },
    RequireSupertraits { block: ItemId },
}

#[derive(Clone, Copy, PartialEq)]
pub struct MemberUse {
    pub by: CrateId,
    pub receiver: Receiver,
    pub demand: Demand,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    /// `value.len()`
    Any,
    /// `Tree::len`
    Type(ItemId),
    /// `Vec::len` or `T::len`, whose type has no inherent impl in the program.
    Foreign,
}

/// How much a use of a member's name keeps. Each also keeps what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Demand {
    /// Constants and types. The build shows which function it is.
    Constants,
    /// The inherent function of the type that it is known to be called on.
    OwnFunction,
    /// Inherent functions, and those that traits declare.
    Declarations,
    /// Every impl that has such a function.
    Impls,
}

impl<'p> Kept<'p> {
    pub fn nothing(program: &'p Program, policy: Policy) -> Self {
        Self {
            program,
            policy,
            selection: Selection { kept: vec![false; program.items.len()], ..Selection::default() },
            unread: Vec::new(),
            whole: FxHashSet::default(),
            member_uses: FxHashMap::default(),
            member_scopes: BTreeSet::new(),
            required_impls: FxHashSet::default(),
            alternative_types: FxHashSet::default(),
            named_by_disabled_code: FxHashSet::default(),
            called_by_disabled_code: FxHashSet::default(),
            idle_operators: FxHashSet::default(),
            idle_calls: FxHashMap::default(),
            idle_generics: FxHashSet::default(),
            called_by_idle_generics: FxHashSet::default(),
            done: FxHashSet::default(),
        }
    }

    pub fn has(&self, item: ItemId) -> bool {
        self.selection.keeps(item)
    }

    pub fn add(&mut self, item: ItemId) {
        if !self.has(item) {
            self.selection.kept[item.index()] = true;
            self.unread.push(item);
        }
    }

    pub fn add_all(&mut self, items: &[ItemId]) {
        for &item in items {
            self.add(item);
        }
    }

    /// Keeps what a path means, and all that it goes through.
    pub fn add_resolution(&mut self, resolution: &Resolution) {
        if self.program.is_procedural(resolution) {
            return;
        }
        self.add_all(&resolution.targets);
        for step in &resolution.steps {
            if let Step::Item(item) = *step {
                self.add(item);
            } else {
                self.selection.steps.insert(step.clone());
            }
        }
    }

    pub fn add_imported(&mut self, resolver: &Resolver, import: ItemId) {
        for namespace in Namespace::ALL {
            self.add_resolution(&resolver.import(import, namespace));
        }
    }

    /// Gives an item back any part that it lost, and has it read again.
    pub fn make_whole(&mut self, item: ItemId) {
        self.whole.insert(item);
        if self.selection.shortened.remove(&item).is_some() {
            self.unread.push(item);
        }
    }

    pub fn use_member(&mut self, user: ItemId, name: &str, receiver: Receiver, demand: Demand) {
        let user = &self.program.items[user];
        let member_use = MemberUse { by: user.krate, receiver, demand };
        let uses = self.member_uses.entry(name.into()).or_default();
        if !uses.contains(&member_use) {
            uses.push(member_use);
        }
        self.member_scopes.insert((user.site.module, name.into()));
    }

    /// If the rule that the call takes is not known, all of them stay.
    pub fn use_macro(&mut self, definition: ItemId, rule: Option<usize>, caller: CrateId) {
        let Kind::Macro(Some(rules)) = self.program.kind(definition) else { return };
        let usage = self.selection.macros.entry(definition).or_default();
        usage.callers.insert(caller);
        if let Some(rule) = rule
            && self.policy.has(Rule::DropUnusedMacroRules)
        {
            usage.rules.insert(rule);
        } else {
            usage.rules.extend(0..rules.0.len());
        }
    }

    /// Returns whether the task is new.
    pub fn begin(&mut self, task: Task) -> bool {
        self.done.insert(task)
    }
}
