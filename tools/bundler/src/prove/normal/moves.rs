//! Finds the lines of the values that a destructor drops at another moment.
//!
//! This only chooses where a refusal points. That there is one is decided by the normal forms.

use super::destructors::{Destructors, is_destructor};
use super::graph::{Graph, take_landing_pad};
use crate::compiler::llvm::{Instruction, Symbol};
use crate::compiler::names::short_name;
use crate::prove::flow::Slots;
use crate::prove::matching::Pair;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// One call of a destructor, outside the paths that a panic takes.
struct DropCall {
    /// Where the value is made.
    line: Option<usize>,
    /// The destructor, and how many of its other values are made on earlier lines. Both programs agree on that.
    identity: (String, usize),
    neighbours: Neighbours,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Neighbours {
    /// The functions that can be called next.
    calls: BTreeSet<String>,
    /// The same, without destructors.
    other_calls: BTreeSet<String>,
}

/// The lines in the reference's function where those values are made.
pub fn lines<'a>(pair: Pair<'a>, destructors: &mut Destructors<'a>) -> BTreeSet<usize> {
    let in_reference = drop_calls(pair.reference, destructors);
    let in_bundle = drop_calls(pair.bundle, destructors);
    let mut passing_other_code = BTreeSet::new();
    let mut suspects = BTreeSet::new();
    for call in &in_reference {
        let of_same_value = |calls: &[DropCall]| -> BTreeSet<Neighbours> {
            calls.iter().filter(|it| it.identity == call.identity).map(|it| it.neighbours.clone()).collect()
        };
        let partners = of_same_value(&in_bundle);
        if partners.iter().all(|partner| partner.other_calls != call.neighbours.other_calls) {
            passing_other_code.extend(call.line);
        } else if partners != of_same_value(&in_reference) {
            suspects.extend(call.line);
        }
    }
    if passing_other_code.is_empty() {
        // A temporary value is made after the variables that it changes places with.
        let last_made = in_reference.iter().filter_map(|call| call.line).max();
        return suspects.pop_last().or(last_made).into_iter().collect();
    }
    passing_other_code
}

fn drop_calls<'a>(function: Symbol<'a>, destructors: &mut Destructors<'a>) -> Vec<DropCall> {
    let mut graph = Graph::new(&function.tokens().unwrap_or_default());
    destructors.remove_frees(&mut graph);
    for instruction in graph.instructions_mut() {
        take_landing_pad(instruction);
    }
    super::drop_flags::resolve(&mut graph);
    let mut calls = Vec::new();
    for label in graph.reachable() {
        for (position, call) in graph.block(label).iter().enumerate() {
            if is_destructor(call) {
                let rest = &graph.block(label)[position + 1..];
                calls.push(DropCall {
                    line: first_line(function, call.locals().next()),
                    identity: (callee_name(call), 0),
                    neighbours: Neighbours {
                        calls: first_calls(&graph, rest, &mut |_| true),
                        other_calls: first_calls(&graph, rest, &mut |next| !is_destructor(next)),
                    },
                });
            }
        }
    }
    let values: BTreeSet<_> = calls.iter().map(|call| (call.identity.0.clone(), call.line)).collect();
    for DropCall { line, identity: (destructor, rank), .. } in &mut calls {
        *rank = values.iter().filter(|value| value.0 == *destructor && value.1 < *line).count();
    }
    calls
}

/// The first call that counts, on each path from `start` on.
fn first_calls<'a>(
    graph: &Graph<'a>,
    start: &[Instruction<'a>],
    counts: &mut dyn FnMut(&Instruction<'a>) -> bool,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if let Some(call) = block.iter().find(|instruction| instruction.is_call() && counts(instruction)) {
            names.insert(callee_name(call));
            continue;
        }
        for label in block.iter().flat_map(Instruction::labels) {
            if seen.insert(label) {
                pending.push(graph.block(label));
            }
        }
    }
    names
}

fn callee_name(call: &Instruction<'_>) -> String {
    call.callee().map(|callee| short_name(callee.name())).unwrap_or_default()
}

/// The first line of the function's own file that uses the stack slot which `pointer` points into.
fn first_line(function: Symbol<'_>, pointer: Option<usize>) -> Option<usize> {
    let file = function.position()?.file;
    let instructions = Instruction::split(&function.tokens().ok()?);
    let slot = Slots::new(&instructions.iter().collect::<Vec<_>>()).owner(pointer?);
    let mut lines = Vec::new();
    for (instruction, position) in instructions.iter().zip(function.instruction_positions()) {
        if let Some(position) = position
            && position.file == file
            && position.line > 0
            && instruction.locals().any(|local| local == slot)
        {
            lines.push(position.line);
        }
    }
    lines.into_iter().min()
}
