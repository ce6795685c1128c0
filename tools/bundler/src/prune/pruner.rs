//! The loop that grows the set of kept items until no rule adds to it.

use super::facts::Facts;
use super::kept::{Kept, Task};
use super::policy::Rule;
use super::{
    CompileError, Difference, Evidence, Policy, Selection, calls, impls, names, repair, requirements, scopes, traits,
};
use crate::program::{Item, ItemId, Presence, Program, Resolver};
use crate::syntax::{Kind, MacroCall, Token, all_tokens, attributes};

const EXPORTING_ATTRIBUTES: [&str; 5] = ["no_mangle", "export_name", "used", "link_section", "global_allocator"];

pub struct Pruner<'p> {
    facts: Facts<'p>,
    kept: Kept<'p>,
}

impl<'p> Pruner<'p> {
    pub fn new(program: &'p Program, resolver: &'p Resolver<'p>, evidence: &'p Evidence, policy: Policy) -> Self {
        let facts = Facts::new(program, resolver, evidence);
        let kept = roots(&facts, policy);
        Self { facts, kept }
    }

    /// Forgets what was kept, and starts from the solution again.
    pub fn restart(&mut self, policy: Policy) {
        self.kept = roots(&self.facts, policy);
    }

    /// Follows everything to its end, and returns what the file needs.
    pub fn select(&mut self) -> &Selection {
        let Self { facts, kept } = self;
        loop {
            while let Some(item) = kept.unread.pop() {
                read(facts, kept, item);
            }
            read_generics_as_disabled(facts, kept);
            read_generics_as_idle(facts, kept);
            keep_unnamed_items(facts, kept);
            // What is left depends on which items are not kept, so it waits until nothing else adds any.
            if kept.unread.is_empty() {
                traits::restore_needed_parts(facts, kept);
                requirements::of_supertraits(facts, kept);
                keep_unnamed_items(facts, kept);
            }
            if kept.unread.is_empty() {
                calls::choose(facts, kept);
            }
            if kept.unread.is_empty() {
                return &kept.selection;
            }
        }
    }

    /// Keeps what the errors ask for, and returns whether that is anything new.
    pub fn repair(&mut self, errors: &[CompileError]) -> bool {
        self.bring_back(&repair::for_errors(&self.facts, &self.kept.selection, self.kept.policy, errors))
    }

    /// Keeps what the function may have lost, and returns whether that is anything new.
    pub fn repair_difference(&mut self, difference: &Difference) -> bool {
        self.bring_back(&repair::for_difference(&self.facts, &self.kept.selection, self.kept.policy, difference))
    }

    fn bring_back(&mut self, items: &[ItemId]) -> bool {
        for &item in items {
            if self.kept.selection.is_shortened(item) {
                self.kept.make_whole(item);
            }
            self.kept.add(item);
            if matches!(self.facts.program.kind(item), Kind::Import(_)) {
                self.kept.add_imported(self.facts.resolver, item);
            }
        }
        !items.is_empty()
    }
}

fn roots<'p>(facts: &Facts<'p>, policy: Policy) -> Kept<'p> {
    let mut kept = Kept::nothing(facts.program, policy);
    for (id, item) in facts.program.all_items() {
        let is_linked = facts.program.crates[item.krate].is_linked && item.presence != Presence::Disabled;
        if item.krate == facts.program.solution()
            || facts.live.has_code(id)
            || facts.live.disabled_twins.contains(&id) && policy.has(Rule::KeepDisabledTwins)
            || is_linked && is_exported(item) && policy.has(Rule::KeepExportedItems)
        {
            kept.add(id);
        }
    }
    kept
}

fn is_exported(item: &Item) -> bool {
    attributes(&item.syntax.tokens).any(|attribute| EXPORTING_ATTRIBUTES.contains(&attribute.name()))
        || MacroCall::parse(item.syntax.core()).is_some_and(|call| call.path.last() == "global_asm")
}

/// Keeps what holds a kept item, and what it names.
fn read(facts: &Facts, kept: &mut Kept, id: ItemId) {
    let item = &facts.program.items[id];
    let is_whole = item.krate == facts.program.solution() || kept.policy.has(Rule::KeepWholeCrates);
    if let Some(parent) = item.parent {
        kept.add(parent);
    }
    if is_whole {
        kept.add_all(&item.children);
    }
    if let Some(tokens) = traits::shortened(facts, kept, id) {
        names::follow(facts, kept, id, without_last(&tokens), item.presence);
        kept.selection.shortened.insert(id, tokens);
        return;
    }
    match &item.syntax.kind {
        Kind::ProceduralMacro | Kind::Module | Kind::Use | Kind::Variant | Kind::ExternBlock | Kind::Block => {}
        Kind::Macro(_) => {
            kept.selection.macros.entry(id).or_default();
        }
        Kind::MacroCall if item.expansion.is_some() => {}
        // What a library imports is kept by the paths that go through it.
        Kind::Import(_) | Kind::ExternCrate { .. } if !is_whole => {}
        Kind::Import(_) | Kind::ExternCrate { .. } => kept.add_imported(facts.resolver, id),
        Kind::Impl(_) | Kind::Trait { .. } if item.syntax.body().is_some() => {
            names::follow(facts, kept, id, without_last(&item.syntax.tokens), item.presence);
        }
        _ => names::follow(facts, kept, id, &item.syntax.tokens, item.presence),
    }
    requirements::of_derives(facts, kept, id);
    requirements::of_bounds(facts, kept, id);
}

/// Disabled code may call a generic function with other types than any that it has here.
fn read_generics_as_disabled(facts: &Facts, kept: &mut Kept) {
    let program = facts.program;
    for (id, item) in program.all_items() {
        if kept.has(id)
            && program.is_function(id)
            && !program.is_third_party(id)
            && kept.called_by_disabled_code.contains(program.name(id))
            && all_tokens(without_last(&item.syntax.tokens)).any(|token| token.is("<") || token.is("impl"))
            && kept.policy.has(Rule::KeepImplsForDisabledGenericCalls)
            && kept.begin(Task::ReadAsDisabled { function: id })
        {
            names::follow(facts, kept, id, &item.syntax.tokens, Presence::Disabled);
        }
    }
}

/// So may idle code. It compiles without the methods that override a default for those types, and then runs another.
fn read_generics_as_idle(facts: &Facts, kept: &mut Kept) {
    let program = facts.program;
    for (id, item) in program.all_items() {
        if !facts.live.has_code(id) || program.is_third_party(id) || !is_generic(program, id) {
            continue;
        }
        let mut calls = kept.idle_calls.iter();
        let is_called = kept.called_by_idle_generics.contains(program.name(id))
            || calls
                .any(|(&caller, names)| names.contains(program.name(id)) && facts.index.can_see(caller, item.krate));
        if is_called && kept.policy.has(Rule::KeepOverridesForIdleGenericCalls) && kept.idle_generics.insert(id) {
            kept.unread.push(id);
        }
    }
}

/// Whether a function, or the impl or the trait that holds it, has a type parameter whose methods it can call.
fn is_generic(program: &Program, function: ItemId) -> bool {
    let item = &program.items[function];
    if let Some(owner) = item.owner {
        match program.kind(owner) {
            Kind::Impl(header) if header.bounds.is_empty() => {}
            _ => return true,
        }
    }
    let signature = without_last(&item.syntax.tokens);
    signature.windows(3).any(|tokens| tokens[0].is("fn") && tokens[2].is("<"))
        || all_tokens(signature).any(|token| token.is("impl"))
}

/// No path names an impl, a method, or the import of a method's trait.
fn keep_unnamed_items(facts: &Facts, kept: &mut Kept) {
    kept.add_all(&impls::needed(facts, kept));
    scopes::keep_traits(facts, kept);
    if kept.policy.has(Rule::KeepUnexpandedCalls) {
        calls::keep_unexpanded(facts, kept);
    }
}

/// An item without its braces or its `;`.
fn without_last(tokens: &[Token]) -> &[Token] {
    &tokens[..tokens.len() - 1]
}
