//! Shows that a bundle compiles to the same unoptimised program as its Cargo build.
//!
//! 1. `compiler::llvm` reads LLVM's text, and takes out names, metadata and linkage.
//! 2. `walk` goes through both programs in step from their `roots`, and `matching` compares each pair of symbols.
//! 3. `normal` simplifies two bodies that differ, by steps that cannot change stdout or the exit status.
//! 4. `shift` explains differences that come from `line!()` and its relatives.
//! 5. `text` finds out what else is not the same, such as a type's name, and can reach stdout.
//! 6. `dangling` follows raw pointers to temporary values, whose end unoptimised code does not show.
//!
//! This stage imports only `compiler`, so that a mistake in another stage cannot hide itself here.
#![allow(clippy::mutable_key_type, reason = "a symbol is hashed by its index, and not by its program's caches")]

pub mod dangling;
mod flow;
mod matching;
mod normal;
mod roots;
mod shift;
#[cfg(test)]
mod tests;
mod text;
mod walk;

pub use crate::compiler::llvm::{Place, Program};

use flow::PanicMessages;
use text::StdoutRoutes;
use walk::Walk;

/// Compares a bundle with the Cargo build that it was made from.
///
/// `shifted` is called at most once, and only for a difference in operands: it compiles the same bundle a few lines
/// lower, under another file name and crate name.
pub fn compare(reference: &Program, bundle: &Program, shifted: &dyn Fn() -> Option<Program>) -> Outcome {
    if let Some(reason) = reference.defect().or_else(|| bundle.defect()) {
        return Outcome::Unreadable(reason);
    }
    let routes = StdoutRoutes::new(reference);
    let mut walk = Walk::run(reference, bundle, PanicMessages::Unread);
    if walk.panic_readers.iter().any(|&reader| !routes.users_of(reader).is_empty()) {
        walk = Walk::run(reference, bundle, PanicMessages::Read);
    }
    if let Some(reason) = walk.unreadable {
        return Outcome::Unreadable(reason);
    }

    let mut moved = Vec::new();
    if shift::may_be_positions(&walk)
        && let Some(shifted) = shifted().filter(|program| program.defect().is_none())
    {
        moved = shift::take_position_differences(&mut walk, bundle, &shifted);
    }
    if !walk.differences.is_empty() || !walk.unpaired_roots.is_empty() {
        return Outcome::Different(Differences {
            functions: walk.places_of_differences(),
            temporaries: walk.places_of_moved_drops(),
        });
    }
    Outcome::Equal(Summary {
        functions: walk.functions,
        constants: walk.constants,
        harmless: walk.harmless,
        doubts: text::doubts(&walk, &moved, &routes),
    })
}

/// The result of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The programs are the same, except for what the summary lists.
    Equal(Summary),
    /// They are not.
    Different(Differences),
    /// The compiler's output was not understood, for this reason. Nothing is proved.
    Unreadable(String),
}

/// Where two programs differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Differences {
    /// The functions. Those whose own body differs come first.
    pub functions: Vec<Place>,
    /// The lines of the values that are dropped at another moment, in functions that differ in nothing else.
    pub temporaries: Vec<Place>,
}

/// How much was compared, and what was tolerated.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The number of pairs of function bodies.
    pub functions: usize,
    /// The number of pairs of constants and statics.
    pub constants: usize,
    /// The number of functions with an edition difference that is proved harmless.
    pub harmless: usize,
    /// What is not the same in the bundle, and may reach stdout.
    pub doubts: Vec<Doubt>,
}

/// Something that is not the same in the bundle, and may reach stdout.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub subject: Subject,
    /// The function that uses it.
    pub place: Place,
}

/// What is not the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// A type's name, as `type_name` gives it.
    TypeName,
    /// A file, a line or a module.
    SourcePosition,
    /// The order, the hash or the digits of a `TypeId`.
    TypeId,
    /// The order of the functions that run before or after `main`, which is the linker's.
    ConstructorOrder,
    /// The moments at which the program's own allocator is asked to free memory.
    Allocator,
}
