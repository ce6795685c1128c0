//! Sorts destructors by what they can do. Edition 2024 runs some of them earlier.

use super::graph::{Graph, take_landing_pad};
use crate::compiler::llvm::{Instruction, Program, Symbol, Token};
use crate::compiler::std_symbols::{
    self, Effect, drops_shared_value, effect_of_impl, effect_of_type, frees_box, is_drop_glue, is_drop_impl,
};
use crate::prove::Safety;
use rustc_hash::{FxHashMap, FxHashSet};

/// The opcode that marks a call of a destructor which can change places with a neighbour of the same kind.
pub const COMMUTING_DROP: &str = "drop.commuting";

pub struct Destructors<'a> {
    /// Its vtables say what a trait object can hold, in both programs.
    bundle: &'a Program,
    safety: Safety,
    effects: FxHashMap<Symbol<'a>, Effect>,
}

impl<'a> Destructors<'a> {
    pub fn new(bundle: &'a Program, safety: Safety) -> Self {
        Self { bundle, safety, effects: FxHashMap::default() }
    }

    /// Takes out the timing that the program cannot observe.
    ///
    /// Safe code cannot tell when memory is freed, so those calls are removed. `unsafe` code may hold a pointer into
    /// that memory, and any code can read a count, so such a call keeps its place among all other instructions. But
    /// two of them in a row have the same result in either order. None of them panics.
    pub fn simplify(&mut self, graph: &mut Graph<'a>) {
        for block in graph.blocks.values_mut() {
            block.retain(|call| !self.is_unobservable(call));
            for call in block {
                if self.effect_of(call) <= Effect::CountsDown {
                    take_landing_pad(call);
                    call.tokens[0] = Token::Word(COMMUTING_DROP);
                }
            }
        }
    }

    /// Removes every call of one of std's destructors. This can hide a change in what the program does.
    pub fn remove_those_of_std(&mut self, graph: &mut Graph<'a>) {
        for block in graph.blocks.values_mut() {
            block.retain(|call| !self.is_of_std(call));
        }
    }

    pub fn is_unobservable(&mut self, call: &Instruction<'a>) -> bool {
        self.safety == Safety::OnlySafeCode && self.effect_of(call) == Effect::FreesMemory
    }

    /// Whether the instruction calls a destructor that reaches no `Drop` impl outside std.
    pub fn is_of_std(&mut self, call: &Instruction<'a>) -> bool {
        self.effect_of(call) <= Effect::StaysInStd
    }

    fn effect_of(&mut self, call: &Instruction<'a>) -> Effect {
        match call.callee() {
            Some(callee) if is_drop_glue(callee) || frees_box(callee) => {
                *self.effects.entry(callee).or_insert_with(|| search(callee, self.bundle))
            }
            _ => Effect::Unknown,
        }
    }
}

/// Looks at every `Drop` impl that a destructor can reach. A container reaches the user's code in no other way.
fn search<'a>(destructor: Symbol<'a>, bundle: &'a Program) -> Effect {
    let mut effect = Effect::FreesMemory;
    let mut seen = FxHashSet::default();
    let mut pending = vec![destructor];
    while let Some(function) = pending.pop() {
        if effect == Effect::Unknown {
            break;
        }
        if !seen.insert(function) {
            continue;
        }
        if !function.is_defined() {
            effect = effect.max(effect_of_type(function));
            pending.extend(destructors_of_objects(function, bundle));
            continue;
        }
        let Ok(body) = function.tokens() else { return Effect::Unknown };
        for call in Instruction::split(&body).iter().filter(|instruction| instruction.is_call()) {
            let Some(callee) = call.callee() else {
                effect = effect.max(Effect::StaysInStd);
                pending.extend(destructors_of_objects(function, bundle));
                continue;
            };
            if is_drop_impl(callee) {
                effect = effect.max(effect_of_impl(callee));
            }
            if callee.is_defined() || is_drop_glue(callee) {
                pending.push(callee);
            } else if is_drop_impl(callee) || drops_shared_value(callee) {
                // A legacy name does not say what the container holds, but the name of its caller does.
                effect = effect.max(effect_of_type(function));
                pending.extend(destructors_of_objects(function, bundle));
            }
        }
    }
    effect
}

/// The destructors of the types that may be behind the trait objects in the function's name.
fn destructors_of_objects<'a>(function: Symbol<'_>, bundle: &'a Program) -> Vec<Symbol<'a>> {
    let mut destructors = Vec::new();
    for object_trait in std_symbols::object_traits(function) {
        for vtable in bundle.symbols().filter(|symbol| symbol.is_vtable()) {
            let entries = vtable.references();
            if std_symbols::may_be_vtable_of(object_trait, &entries) {
                destructors.extend(entries.into_iter().filter(|&entry| is_drop_glue(entry)));
            }
        }
    }
    destructors
}
