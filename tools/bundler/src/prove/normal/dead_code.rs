//! Removes instructions whose results nothing can observe.

use super::graph::Graph;
use crate::compiler::llvm::Instruction;
use crate::prove::flow::Slots;
use rustc_hash::{FxHashMap, FxHashSet};

/// Removes pure instructions whose results are unused, and stack slots that are only stored to.
///
/// Every instruction with an effect is kept, and so is whatever defines its operands. Once a pointer into a slot is
/// such an operand, every store to that slot is kept too. What is left out can therefore not be read by what is kept.
pub fn remove(graph: &mut Graph<'_>) {
    let instructions: Vec<_> = graph.instructions().collect();
    let slots = Slots::new(&instructions);
    let mut inputs: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let mut pending = Vec::new();
    for instruction in instructions {
        match only_product(instruction, &slots) {
            Some(product) => inputs.entry(product).or_default().extend(instruction.locals()),
            None => pending.extend(instruction.locals()),
        }
    }
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(inputs.remove(&value).unwrap_or_default());
        }
    }
    for block in graph.blocks.values_mut() {
        block.retain(|instruction| only_product(instruction, &slots).is_none_or(|product| live.contains(&product)));
    }
}

/// The value or the stack slot that an instruction writes, if it does nothing else.
fn only_product(instruction: &Instruction<'_>, slots: &Slots) -> Option<usize> {
    if instruction.is_pure() { instruction.result } else { slots.of(instruction.destination()?) }
}
