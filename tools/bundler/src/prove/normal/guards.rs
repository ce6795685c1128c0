//! Takes out the moment at which a guard is dropped, and keeps only which calls could notice it.
//!
//! A guard is a value whose destructor releases a borrow, a count or a lock, and does no more. Two functions that hold
//! the same guards during each call that can notice them do the same, wherever between those calls they drop them.

use super::destructors::Destructors;
use super::graph::Graph;
use crate::compiler::llvm::{Instruction, Token};
use crate::compiler::std_drops::{Effect, Resource};
use crate::prove::flow::Slots;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The opcode that says that the guard in a stack slot is held during the next call.
pub const HELD: &str = "guard.held";
/// The opcode that says that the function drops the guard in a stack slot at some point.
pub const RELEASED: &str = "guard.released";

/// The stack slots whose guards are yet to be dropped, and what they hold.
type Held = BTreeSet<(usize, Resource)>;

/// Replaces the drops of guards in stack slots by `HELD` and `RELEASED` marks.
pub fn mark<'a>(graph: &mut Graph<'a>, destructors: &mut Destructors<'a>) {
    let slots = Slots::new(&graph.instructions().collect::<Vec<_>>());
    let mut marker = Marker { slots, destructors, held_at_start: FxHashMap::default() };
    if graph.instructions().all(|call| marker.released_by(call).is_empty()) {
        return;
    }
    let mut released = BTreeSet::new();
    for label in graph.normal_blocks() {
        for call in graph.block(label) {
            released.extend(marker.released_by(call).into_iter().map(|(slot, _)| slot));
        }
    }
    marker.solve(graph);
    for block in graph.blocks.values_mut() {
        *block = marker.marked(block);
    }
    if let Some(entry) = graph.blocks.get_mut(&graph.entry) {
        entry.splice(..0, released.into_iter().map(|slot| mark_of(RELEASED, slot)));
    }
}

struct Marker<'m, 'a> {
    slots: Slots,
    destructors: &'m mut Destructors<'a>,
    held_at_start: FxHashMap<usize, Held>,
}

impl<'a> Marker<'_, 'a> {
    /// Finds what is held at the start of each block, by going backwards from each drop to the guard's last use.
    fn solve(&mut self, graph: &Graph<'a>) {
        let order = graph.reachable();
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for &label in order.iter().rev() {
                let mut held = Held::new();
                for instruction in graph.block(label).iter().rev() {
                    self.step_back(instruction, &mut held);
                }
                has_changed |= self.held_at_start.get(&label) != Some(&held);
                self.held_at_start.insert(label, held);
            }
        }
    }

    /// Turns what is held after the instruction into what is held before it.
    fn step_back(&mut self, instruction: &Instruction<'a>, held: &mut Held) {
        let released = self.released_by(instruction);
        if !released.is_empty() {
            held.extend(released);
        } else if matches!(instruction.opcode(), "br" | "switch") {
            for label in instruction.labels() {
                held.extend(self.held_at_start.get(&label).into_iter().flatten());
            }
        } else if !instruction.is_pure() {
            held.retain(|&(slot, _)| instruction.locals().all(|local| self.slots.of(local) != Some(slot)));
        }
    }

    fn marked(&mut self, block: &[Instruction<'a>]) -> Vec<Instruction<'a>> {
        let mut reversed = Vec::new();
        let mut held = Held::new();
        for instruction in block.iter().rev() {
            self.step_back(instruction, &mut held);
            if !self.released_by(instruction).is_empty() {
                continue;
            }
            reversed.push(instruction.clone());
            if !held.is_empty() {
                let noticed = self.destructors.noticed_by(instruction);
                let slots: BTreeSet<usize> =
                    held.iter().filter(|(_, resource)| noticed.contains(resource)).map(|&(slot, _)| slot).collect();
                reversed.extend(slots.into_iter().map(|slot| mark_of(HELD, slot)));
            }
        }
        reversed.reverse();
        reversed
    }

    /// What the instruction releases, if it drops a guard in a stack slot.
    fn released_by(&mut self, call: &Instruction<'a>) -> Held {
        let Effect::Releases(resources) = self.destructors.effect_of(call) else { return Held::new() };
        let Some(slot) = call.locals().next().and_then(|pointer| self.slots.of(pointer)) else { return Held::new() };
        resources.into_iter().map(|resource| (slot, resource)).collect()
    }
}

fn mark_of<'a>(opcode: &'static str, slot: usize) -> Instruction<'a> {
    Instruction::new(vec![Token::Word(opcode), Token::Local(slot)])
}
