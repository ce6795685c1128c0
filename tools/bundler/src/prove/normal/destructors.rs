//! Sorts destructors by what they can do. Edition 2024 runs some of them earlier.

use super::graph::Graph;
use crate::compiler::llvm::{Instruction, Program, Symbol, mentions};
use crate::compiler::std_drops::{
    self, Effect, Resource, Resources, drops_shared_value, effect_of_impl, effect_of_type, frees_box, is_drop_glue,
    is_drop_impl,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

pub struct Destructors<'a> {
    /// Its vtables say what a trait object can hold, in both programs.
    bundle: &'a Program,
    effects: FxHashMap<Symbol<'a>, Effect>,
    /// The resources whose state each function can notice.
    noticed: FxHashMap<Symbol<'a>, Resources>,
    exposes_locks: OnceCell<bool>,
}

impl<'a> Destructors<'a> {
    pub fn new(bundle: &'a Program) -> Self {
        Self { bundle, effects: FxHashMap::default(), noticed: FxHashMap::default(), exposes_locks: OnceCell::new() }
    }

    /// Removes the destructors that only free memory. None of them panics.
    ///
    /// The borrow checker shows that no reference outlives the memory, and `dangling` follows raw pointers.
    pub fn remove_frees(&mut self, graph: &mut Graph<'a>) {
        for block in graph.blocks.values_mut() {
            block.retain(|call| self.effect_of(call) != Effect::FREES_MEMORY);
        }
    }

    /// What the instruction does, if it calls a destructor. Any other instruction may do anything.
    pub fn effect_of(&mut self, call: &Instruction<'a>) -> Effect {
        call.callee().map_or(Effect::Anything, |callee| self.effect_of_function(callee))
    }

    fn effect_of_function(&mut self, function: Symbol<'a>) -> Effect {
        if !is_drop_glue(function) && !frees_box(function) {
            return Effect::Anything;
        }
        self.effects.entry(function).or_insert_with(|| search(function, self.bundle)).clone()
    }

    /// The resources for which the instruction may act differently once they are released.
    pub fn noticed_by(&mut self, call: &Instruction<'a>) -> Resources {
        if !call.is_call() || call.callee().is_some_and(Symbol::belongs_to_llvm) {
            return Resources::new();
        }
        if call.callee().is_none() {
            return Resource::ALL.into();
        }
        let mut resources = Resources::new();
        if *self.exposes_locks.get_or_init(|| self.bundle.symbols().any(std_drops::exposes_locks)) {
            resources.insert(Resource::Lock);
        }
        for symbol in mentions(&call.tokens) {
            if !self.noticed.contains_key(&symbol) {
                let noticed = self.search_noticed(symbol);
                self.noticed.insert(symbol, noticed);
            }
            resources.extend(&self.noticed[&symbol]);
        }
        resources
    }

    fn search_noticed(&mut self, start: Symbol<'a>) -> Resources {
        let mut resources = Resources::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![start];
        while let Some(symbol) = pending.pop() {
            if !seen.insert(symbol) || self.effect_of_function(symbol) != Effect::Anything {
                continue;
            }
            resources.extend(std_drops::noticed_by(symbol));
            if !symbol.is_defined() {
                continue;
            }
            let Ok(body) = symbol.tokens() else { return Resource::ALL.into() };
            if Instruction::split(&body).iter().any(|call| call.is_call() && call.callee().is_none()) {
                return Resource::ALL.into();
            }
            pending.extend(mentions(&body));
        }
        resources
    }
}

pub fn is_destructor(call: &Instruction<'_>) -> bool {
    call.callee().is_some_and(|callee| is_drop_glue(callee) || frees_box(callee))
}

/// Removes every call of a destructor. This can hide a change in what the program does.
pub fn remove_all(graph: &mut Graph<'_>) {
    for block in graph.blocks.values_mut() {
        block.retain(|call| !is_destructor(call));
    }
}

/// Looks at every `Drop` impl that a destructor can reach. A container reaches the user's code in no other way.
fn search<'a>(destructor: Symbol<'a>, bundle: &'a Program) -> Effect {
    let mut effect = Effect::FREES_MEMORY;
    let mut seen = FxHashSet::default();
    let mut pending = vec![destructor];
    while let Some(function) = pending.pop() {
        if effect == Effect::Anything {
            break;
        }
        if !seen.insert(function) {
            continue;
        }
        if !function.is_defined() {
            effect.add(effect_of_type(function));
            pending.extend(destructors_of_objects(function, bundle));
            continue;
        }
        let Ok(body) = function.tokens() else { return Effect::Anything };
        for call in Instruction::split(&body).iter().filter(|instruction| instruction.is_call()) {
            let Some(callee) = call.callee() else {
                if std_drops::object_traits(function).is_empty() {
                    return Effect::Anything;
                }
                pending.extend(destructors_of_objects(function, bundle));
                continue;
            };
            if is_drop_impl(callee) {
                effect.add(effect_of_impl(callee));
            }
            if callee.is_defined() || is_drop_glue(callee) {
                pending.push(callee);
            } else if is_drop_impl(callee) || drops_shared_value(callee) {
                // A legacy name does not say what the container holds, but the name of its caller does.
                effect.add(effect_of_type(function));
                pending.extend(destructors_of_objects(function, bundle));
            }
        }
    }
    effect
}

/// The destructors of the types that may be behind the trait objects in the function's name.
fn destructors_of_objects<'a>(function: Symbol<'_>, bundle: &'a Program) -> Vec<Symbol<'a>> {
    let mut destructors = Vec::new();
    for object_trait in std_drops::object_traits(function) {
        for vtable in bundle.symbols().filter(|symbol| symbol.is_vtable()) {
            let entries = vtable.references();
            if std_drops::may_be_vtable_of(object_trait, &entries) {
                destructors.extend(entries.into_iter().filter(|&entry| is_drop_glue(entry)));
            }
        }
    }
    destructors
}
