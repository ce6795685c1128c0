//! Recognises operands that come from `line!()`, `file!()` or `module_path!()`.
//!
//! The bundle and the shifted bundle have the same source, so an operand that differs between them can only depend on
//! where that source is.

use super::matching::{Pair, is_literal};
use super::normal::{Form, Simplifier};
use super::walk::Walk;
use crate::compiler::llvm::{Program, Symbol, Token};

/// Whether any difference is in operands alone. Without one, the shifted bundle need not be compiled.
pub fn may_be_positions(walk: &Walk) -> bool {
    let mut simplifier = walk.simplifier();
    // The reference stands in for a shifted bundle in which every operand that differs has moved.
    walk.differences.iter().any(|&pair| explains(pair, pair.reference, &mut simplifier))
}

/// Removes from the walk each difference that only such operands cause, and returns the reference's side of them.
pub fn take_position_differences<'a>(walk: &mut Walk<'a>, bundle: &Program, shifted: &Program) -> Vec<Symbol<'a>> {
    let moves = Walk::run(bundle, shifted, walk.panics);
    let mut simplifier = walk.simplifier();
    let mut moved = Vec::new();
    walk.differences.retain(|&pair| {
        let mut copies = moves.pairs.iter().filter(|copy| copy.reference == pair.bundle);
        let is_explained = copies.any(|copy| explains(pair, copy.bundle, &mut simplifier));
        if is_explained {
            moved.push(pair.reference);
        }
        !is_explained
    });
    moved
}

fn explains<'a>(pair: Pair<'a>, shifted: Symbol<'a>, simplifier: &mut Simplifier<'a>) -> bool {
    if let [Some(_), Some(bundle), Some(shifted)] = [pair.reference, pair.bundle, shifted].map(Symbol::bytes) {
        return bundle != shifted;
    }
    let [Ok(reference), Ok(bundle), Ok(copy)] = [pair.reference, pair.bundle, shifted].map(Symbol::tokens) else {
        return false;
    };
    if ![pair.reference, pair.bundle, shifted].into_iter().all(Symbol::is_function) {
        return only_positions_differ(&reference, &bundle, &copy);
    }
    [Form::Strict].into_iter().chain(Form::SIMPLIFIED).any(|form| {
        let [reference, bundle, copy] = [&reference, &bundle, &copy].map(|body| simplifier.simplify(body, form));
        only_positions_differ(&reference, &bundle, &copy)
    })
}

/// Whether some operands differ from the reference, and each of them moves with the bundle.
///
/// The length of a moving string counts as moving too: `"1234"` and `"1239"` are both longer than `"7"`.
fn only_positions_differ(reference: &[Token<'_>], bundle: &[Token<'_>], shifted: &[Token<'_>]) -> bool {
    if reference.len() != bundle.len() || bundle.len() != shifted.len() {
        return false;
    }
    let mut moving_lengths = None;
    let mut has_difference = false;
    for ((&original, &bundled), &moved) in reference.iter().zip(bundle).zip(shifted) {
        match (original, bundled, moved) {
            (Token::Global(original), Token::Global(bundled), Token::Global(moved)) => {
                moving_lengths = match [original, bundled, moved].map(Symbol::bytes) {
                    [Some(original), Some(bundled), Some(moved)] if bundled != moved => {
                        Some((original.len(), bundled.len()))
                    }
                    _ => None,
                };
            }
            (Token::TypeId(_), Token::TypeId(_), _) => {}
            _ if original == bundled => {}
            _ if is_literal(original) && is_literal(bundled) => {
                let is_length = moving_lengths.is_some() && original.length().zip(bundled.length()) == moving_lengths;
                if bundled == moved && !is_length {
                    return false;
                }
                has_difference = true;
            }
            _ => return false,
        }
    }
    has_difference
}
