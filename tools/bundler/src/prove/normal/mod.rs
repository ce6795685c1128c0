//! Normal forms of a function. Two functions with the same normal form give the same stdout and exit status,
//! except in the last form, which proves nothing.
//!
//! Each step says in its comment why it is harmless. A normal form is only compared and never run, so it need not be
//! valid LLVM.
//!
//! Edition 2024 drops the temporary values of a block's last expression, and of an `if let` that fails, earlier than
//! 2021 does. Whether the two programs are the same depends on the value:
//!
//! | the value | result |
//! | --- | --- |
//! | Was already moved or dropped, or only frees memory, as a `Vec` does | Proved |
//! | Holds a `RefCell`'s borrow, an `Rc`'s count or a lock | Refused if a call between the two moments can notice it |
//! | Has any other destructor, even inside a `Vec` | Refused if any code runs between the two moments |
//!
//! In a program with threads, any call can notice a lock other than stdin's. A trait object has a destructor if a type
//! with one could be behind it.

mod dead_code;
mod destructors;
mod drop_flags;
mod graph;
mod guards;
mod messages;
mod moves;
mod payloads;
mod print;
mod tails;
mod unwind;

use super::flow::PanicMessages;
use super::matching::{self, Pair};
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
    /// Paths that end in the same instructions are merged too.
    SharedTails,
    /// The destructors of values that were already moved or dropped are taken out too.
    WithoutDropFlags,
    /// All destructors are taken out too. Two functions that are equal only in this form may act differently.
    WithoutDestructors,
}

impl Form {
    /// The forms that prove two functions equal, after the strict one.
    pub const SIMPLIFIED: [Self; 4] = [Self::Tidy, Self::EditionFree, Self::SharedTails, Self::WithoutDropFlags];
}

/// Makes normal forms, and remembers what it has learned about destructors.
pub struct Simplifier<'a> {
    panics: PanicMessages,
    destructors: Destructors<'a>,
}

impl<'a> Simplifier<'a> {
    pub fn new(bundle: &'a Program, panics: PanicMessages) -> Self {
        Self { panics, destructors: Destructors::new(bundle) }
    }

    /// The lines of the values that the two functions drop at different moments, if they differ in nothing else.
    pub fn lines_of_moved_drops(&mut self, pair: Pair<'a>) -> BTreeSet<usize> {
        let [reference, bundle] = [pair.reference, pair.bundle]
            .map(|function| self.simplify(&function.tokens().unwrap_or_default(), Form::WithoutDestructors));
        if !matching::agree_in_step(&reference, &bundle) {
            return BTreeSet::new();
        }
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
        if form == Form::WithoutDestructors {
            destructors::remove_all(&mut graph);
        } else if form >= Form::EditionFree {
            self.destructors.remove_frees(&mut graph);
        }
        unwind::forget_exceptions(&mut graph);
        reduce(&mut graph);
        if form == Form::WithoutDropFlags {
            unwind::remove_nested_paths(&mut graph);
            drop_flags::resolve(&mut graph);
            reduce(&mut graph);
        }
        if form >= Form::EditionFree {
            guards::mark(&mut graph, &mut self.destructors);
            reduce(&mut graph);
        }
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
