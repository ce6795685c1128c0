//! Finds the destructors whose timing a program cannot observe. Edition 2024 runs some destructors earlier.

use super::graph::{Graph, take_landing_pad};
use crate::compiler::llvm::{Instruction, Symbol, Token};
use crate::compiler::std_symbols::{
    Effect, drops_shared_value, effect_of_impl, effect_of_type, frees_box, is_drop_glue, is_drop_impl,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The opcode that marks a call of a destructor which only counts down and frees memory.
pub const COUNTER_DROP: &str = "drop.counter";

#[derive(Default)]
pub struct Destructors<'a> {
    effects: FxHashMap<Symbol<'a>, Effect>,
}

impl<'a> Destructors<'a> {
    /// Removes the calls of destructors that only free memory, and marks those that also count down.
    ///
    /// Safe code cannot tell when memory is freed, or whether it is. It can read a count, so such a call keeps its
    /// place among all other instructions. But two of them in a row leave the same counts in either order. Neither
    /// kind panics.
    pub fn simplify(&mut self, graph: &mut Graph<'a>) {
        for block in graph.blocks.values_mut() {
            block.retain_mut(|call| {
                let effect = call.callee().map_or(Effect::Unknown, |callee| self.effect(callee));
                if effect == Effect::CountsDown {
                    take_landing_pad(call);
                    call.tokens[0] = Token::Word(COUNTER_DROP);
                }
                effect != Effect::FreesMemory
            });
        }
    }

    fn effect(&mut self, function: Symbol<'a>) -> Effect {
        if !is_drop_glue(function) && !frees_box(function) {
            return Effect::Unknown;
        }
        *self.effects.entry(function).or_insert_with(|| search(function))
    }
}

/// Looks at every `Drop` impl that a destructor can reach. A container reaches the user's code in no other way.
fn search(destructor: Symbol<'_>) -> Effect {
    if !destructor.is_defined() {
        return effect_of_type(destructor);
    }
    let mut effect = Effect::FreesMemory;
    let mut seen = FxHashSet::from_iter([destructor]);
    let mut pending = vec![destructor];
    while let Some(function) = pending.pop().filter(|_| effect != Effect::Unknown) {
        let Ok(body) = function.tokens() else { return Effect::Unknown };
        for call in Instruction::split(&body).iter().filter(|instruction| instruction.is_call()) {
            let Some(callee) = call.callee() else { return Effect::Unknown };
            if is_drop_impl(callee) {
                effect = effect.max(effect_of_impl(callee));
            }
            if callee.is_defined() {
                pending.extend(seen.insert(callee).then_some(callee));
            } else if is_drop_glue(callee) {
                effect = effect.max(effect_of_type(callee));
            } else if is_drop_impl(callee) || drops_shared_value(callee) {
                // A legacy name does not say what the container holds, but the name of its caller does.
                effect = effect.max(effect_of_type(function));
            }
        }
    }
    effect
}
