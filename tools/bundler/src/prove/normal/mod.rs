//! Normal forms of a function. Two functions with the same normal form give the same stdout and exit status,
//! except in the last form, which proves nothing.
//!
//! Each step says in its comment why it is harmless. A normal form is only compared and never run, so it need not be
//! valid LLVM.

mod dead_code;
mod destructors;
mod graph;
mod messages;
mod moves;
mod payloads;
mod print;
mod tails;
mod unwind;

use super::Safety;
use super::flow::PanicMessages;
use super::matching::Pair;
use crate::compiler::llvm::{Program, Token};
use destructors::Destructors;
use graph::Graph;
use std::collections::BTreeSet;

/// How far a function is simplified.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Form {
    /// It is as the compiler wrote it.
    Strict,
    /// The order of blocks, dead code and the literal text of messages are taken out.
    Tidy,
    /// The way to start a panic, and the timing of destructors that nobody can observe, are taken out too.
    EditionFree,
    /// Paths that end in the same instructions are merged too. That can part drops which `EditionFree` would sort.
    SharedTails,
    /// All of std's destructors are taken out too. Two functions that are equal only in this form may act differently.
    WithoutStdDestructors,
}

/// Makes normal forms, and remembers what it has learned about destructors.
pub struct Simplifier<'a> {
    panics: PanicMessages,
    destructors: Destructors<'a>,
}

impl<'a> Simplifier<'a> {
    pub fn new(bundle: &'a Program, panics: PanicMessages, safety: Safety) -> Self {
        Self { panics, destructors: Destructors::new(bundle, safety) }
    }

    /// The lines of the values that the two functions drop at different moments, as far as those can be found.
    pub fn lines_of_moved_drops(&mut self, pair: Pair<'a>) -> BTreeSet<usize> {
        moves::lines(pair, &mut self.destructors)
    }

    pub fn simplify(&mut self, body: &[Token<'a>], form: Form) -> Vec<Token<'a>> {
        if form == Form::Strict {
            return body.to_vec();
        }
        let mut graph = Graph::new(body);
        if form >= Form::EditionFree {
            payloads::skip_panic_any(&mut graph);
            if self.panics == PanicMessages::Read {
                payloads::unify_literals(&mut graph);
            }
        }
        messages::erase(&mut graph, form, self.panics);
        if form == Form::WithoutStdDestructors {
            self.destructors.remove_those_of_std(&mut graph);
        } else if form >= Form::EditionFree {
            self.destructors.simplify(&mut graph);
        }
        unwind::forget_exceptions(&mut graph);
        reduce(&mut graph);
        if form >= Form::SharedTails {
            tails::share(&mut graph);
        }
        unwind::list_destructors(&mut graph);
        reduce(&mut graph);
        // Paths that differed only in a landing pad which does nothing are equal now.
        if form >= Form::SharedTails {
            tails::share(&mut graph);
        }
        graph.merge_blocks();
        print::tokens(graph)
    }
}

/// Removes jumps and dead code until neither is left. Removing one can expose the other, as with a drop flag.
fn reduce(graph: &mut Graph<'_>) {
    loop {
        let size = graph.size();
        graph.skip_jumps();
        dead_code::remove(graph);
        if graph.size() == size {
            return;
        }
    }
}
