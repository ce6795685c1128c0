//! Reduces what happens after a panic to the list of destructors that run.

use super::graph::{Graph, jump_target, take_landing_pad};
use crate::compiler::llvm::{Instruction, Token};
use rustc_hash::FxHashSet;

/// Takes the operand from each `resume`, so that the code which saves and reloads it becomes dead.
///
/// The compiler always resumes with the exception that the landing pad received.
pub fn forget_exceptions(graph: &mut Graph<'_>) {
    for instruction in graph.instructions_mut().filter(|instruction| instruction.opcode() == "resume") {
        instruction.tokens.truncate(1);
    }
}

/// Gives each call its own copy of its unwind path, up to the first branch on a drop flag.
///
/// A copy runs the same instructions, and hides which paths happened to share a tail. A path that only resumes is the
/// same as no path.
pub fn list_destructors(graph: &mut Graph<'_>) {
    remove_nested_paths(graph);
    for label in graph.reachable() {
        let mut block = graph.block(label).to_vec();
        for call in &mut block {
            let Some(pad) = take_landing_pad(call) else { continue };
            let path = straight_path(graph, pad);
            if path.first().is_none_or(|first| first.opcode() != "resume") {
                let copy = graph.new_number();
                graph.blocks.insert(copy, path);
                call.tokens.extend([Token::Word("unwind"), Token::Label(copy)]);
            }
        }
        graph.blocks.insert(label, block);
    }
}

/// A panic on an unwind path always aborts the program, so the calls there need no paths of their own.
pub fn remove_nested_paths(graph: &mut Graph<'_>) {
    let normal_blocks = graph.normal_blocks();
    for (_, block) in graph.blocks.iter_mut().filter(|(label, _)| !normal_blocks.contains(label)) {
        for call in block {
            take_landing_pad(call);
        }
    }
}

/// The instructions from `start` on, through jumps.
fn straight_path<'a>(graph: &Graph<'a>, start: usize) -> Vec<Instruction<'a>> {
    let mut path = graph.block(start).to_vec();
    let mut seen = FxHashSet::from_iter([start]);
    while let Some(next) = path.last().and_then(jump_target).filter(|&next| seen.insert(next)) {
        path.pop();
        path.extend_from_slice(graph.block(next));
    }
    path
}
