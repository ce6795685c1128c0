//! Normal forms of a function. Two functions with the same normal form give the same stdout and exit status.
//!
//! Each step says in its comment why it is harmless. A normal form is only compared and never run, so it need not be
//! valid LLVM.

mod dead_code;
mod destructors;
mod graph;
mod messages;
mod payloads;
mod print;
mod unwind;

use super::flow::PanicMessages;
use crate::compiler::llvm::Token;
use destructors::Destructors;
use graph::Graph;

/// How far a function is simplified.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// It is as the compiler wrote it.
    Strict,
    /// The order of blocks, dead code and the literal text of messages are taken out.
    Tidy,
    /// The way to start a panic, and the timing of destructors that nobody can observe, are taken out too.
    EditionFree,
}

/// Makes normal forms, and remembers what it has learned about destructors.
pub struct Simplifier<'a> {
    panics: PanicMessages,
    destructors: Destructors<'a>,
}

impl<'a> Simplifier<'a> {
    pub fn new(panics: PanicMessages) -> Self {
        Self { panics, destructors: Destructors::default() }
    }

    pub fn simplify(&mut self, body: &[Token<'a>], form: Form) -> Vec<Token<'a>> {
        if form == Form::Strict {
            return body.to_vec();
        }
        let mut graph = Graph::new(body);
        if form == Form::EditionFree {
            payloads::skip_panic_any(&mut graph);
            if self.panics == PanicMessages::Read {
                payloads::unify_literals(&mut graph);
            }
        }
        messages::erase(&mut graph, form, self.panics);
        if form == Form::EditionFree {
            self.destructors.simplify(&mut graph);
        }
        unwind::forget_exceptions(&mut graph);
        reduce(&mut graph);
        unwind::list_destructors(&mut graph);
        reduce(&mut graph);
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
