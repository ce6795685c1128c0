//! The remedies for an error that a dropped impl causes.

use super::{CompileError, Repair};
use crate::program::ItemId;
use crate::prune::index::Impl;
use crate::prune::operators::implied_methods;
use crate::prune::requirements::bound_impls;
use crate::syntax::Shape;

/// If an operator's impl is kept and one of its bounds fails, the error names only the operands.
pub fn for_bounds(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let names = repair.names_on_line(error);
    let operands = error.subject_types();
    let mut impls = Vec::new();
    for block in &repair.index.impls {
        if !repair.keeps(block.id) || !block.is_of_std_trait() || !repair.has_member_among(block.id, &names) {
            continue;
        }
        for (place, operand) in operands.iter().enumerate() {
            if block.for_type.overlaps(operand) {
                let others = [&operands[..place], &operands[place + 1..]].concat();
                impls.extend(bound_impls(repair.facts, block, operand, &others));
            }
        }
    }
    impls.retain(|&block| !repair.keeps(block));
    impls
}

pub fn missing(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let mut impls = Vec::new();
    for (implemented, for_type) in &error.missing {
        impls.extend(best(repair, implemented, for_type));
    }
    impls
}

/// An error at an operator quotes its operands, in either order.
pub fn for_operator(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let (Some(operator), [first, second]) = (&error.place, &error.subjects[..]) else { return Vec::new() };
    let methods = implied_methods(operator.text());
    let example = repair.index.impls.iter().find(|block| repair.has_member_among(block.id, methods));
    let Some(trait_name) = example.and_then(Impl::trait_name) else { return Vec::new() };
    let first = Shape::read(&mut first.as_str());
    let second = Shape::read(&mut second.as_str());
    for (left, right) in [(&first, &second), (&second, &first)] {
        let impls = best(repair, &Shape::named(trait_name, vec![right.clone()]), left);
        if left.name().is_some() && !impls.is_empty() {
            return impls;
        }
    }
    Vec::new()
}

/// Where a type has only one impl of an operator left, rustc expects that impl's operand and finds another.
pub fn for_other_operand(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let Some((expected, found)) = error.mismatch() else { return Vec::new() };
    let names = repair.names_on_line(error);
    let mut impls = Vec::new();
    for block in &repair.index.impls {
        let operand = block.trait_arguments().first().unwrap_or(&block.for_type);
        if let Some(trait_name) = block.trait_name()
            && repair.keeps(block.id)
            && operand.overlaps(expected)
            && repair.has_member_among(block.id, &names)
        {
            impls.extend(best(repair, &Shape::named(trait_name, vec![found.clone()]), &block.for_type));
        }
    }
    impls
}

/// Where a type has no impl of `From` left but std's own, rustc expects that type itself and finds another.
pub fn for_conversion(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    match error.mismatch() {
        Some((expected, found)) if repair.names_on_line(error).contains(&"from") => {
            best(repair, &Shape::named("From", vec![found.clone()]), expected)
        }
        _ => Vec::new(),
    }
}

/// With only `impl Yield<u32> for Well` left, a bound `Well: Yield<T>` makes `T` a `u32`, and the error names neither
/// the trait nor `Well`. The impl that is missing is that one with the other type of the mismatch.
pub fn for_inference(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let mut impls = Vec::new();
    // An error that has a first line of its own, as for an associated type, quotes the two types later.
    for pair in error.shapes.windows(2) {
        for (one, other) in differing_parts(&pair[0], &pair[1]) {
            for block in &repair.index.impls {
                impls.extend(siblings(repair, block, one, other));
                impls.extend(siblings(repair, block, other, one));
            }
        }
    }
    impls.sort_unstable();
    impls.dedup();
    impls
}

/// `Vec<i32>` and `Vec<u32>` differ as a whole, and in `i32` and `u32`.
fn differing_parts<'s>(one: &'s Shape, other: &'s Shape) -> Vec<(&'s Shape, &'s Shape)> {
    if one.overlaps(other) {
        return Vec::new();
    }
    let mut parts = vec![(one, other)];
    if one.name() == other.name() {
        for (one, other) in one.arguments().iter().zip(other.arguments()) {
            parts.extend(differing_parts(one, other));
        }
    }
    parts
}

/// If this is the only kept impl of its trait for its type, those that have `wanted` where its trait has `present`.
fn siblings(repair: &Repair, block: &Impl, present: &Shape, wanted: &Shape) -> Vec<ItemId> {
    let is_present = |argument: &Shape| *argument != Shape::Any && argument.overlaps(present);
    let (Some(trait_name), Some(place)) = (block.trait_name(), block.trait_arguments().iter().position(is_present))
    else {
        return Vec::new();
    };
    let is_rival = |it: &Impl| it.id != block.id && repair.keeps(it.id) && it.for_type == block.for_type;
    if !repair.keeps(block.id) || repair.index.impls_of(trait_name).any(is_rival) {
        return Vec::new();
    }
    let mut arguments = block.trait_arguments().to_vec();
    arguments[place] = wanted.clone();
    best(repair, &Shape::named(trait_name, arguments), &block.for_type)
}

/// The impls whose trait and type are both quoted somewhere.
pub fn quoted(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let mut impls = Vec::new();
    for implemented in &error.shapes {
        for for_type in &error.shapes {
            impls.extend(best(repair, implemented, for_type));
        }
    }
    impls
}

/// The quoted inherent methods, or else the impls that the methods and operators on the error's line may call.
pub fn for_line(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let names = repair.names_on_line(error);
    let mut methods = Vec::new();
    let mut for_quoted_types = Vec::new();
    let mut others = Vec::new();
    for block in repair.index.impls.iter().filter(|block| block.has_its_types(repair.selection)) {
        if block.implemented.is_none() {
            for &member in repair.index.members(block.id) {
                if !repair.keeps(member) && error.quotes_word(repair.program.name(member)) {
                    methods.push(member);
                }
            }
        } else if !repair.keeps(block.id)
            && (repair.has_member_among(block.id, &names) || block.trait_name() == Some("Deref"))
        {
            if quotes_all_types(error, block) {
                for_quoted_types.push(block.id);
            } else {
                others.push(block.id);
            }
        }
    }
    [methods, for_quoted_types, others].into_iter().find(|items| !items.is_empty()).unwrap_or_default()
}

fn quotes_all_types(error: &CompileError, block: &Impl) -> bool {
    let parts = block.trait_arguments().iter().chain([&block.for_type]).flat_map(Shape::parts);
    parts.filter_map(Shape::name).all(|name| !name.starts_with(char::is_alphabetic) || error.quotes_word(name))
}

/// The dropped impls that could be this one. One whose types are kept goes before any other, and one for the type
/// itself before a blanket impl.
fn best(repair: &Repair, implemented: &Shape, for_type: &Shape) -> Vec<ItemId> {
    let trait_name = implemented.name().unwrap_or_default();
    let mut fitting = Vec::new();
    for block in repair.index.impls_of(trait_name) {
        if !repair.keeps(block.id) && block.could_be(Some(implemented), for_type) {
            fitting.push(block);
        }
    }
    let rank = |block: &Impl| (block.has_its_types(repair.selection), block.for_type != Shape::Any, !block.is_opaque);
    let highest = fitting.iter().map(|block| rank(block)).max();
    fitting.retain(|block| Some(rank(block)) == highest);
    // If the error leaves an argument open, one guess is enough: the next error says what the argument is.
    if implemented.arguments().contains(&Shape::Any) && for_type.name().is_some() {
        let with_self = Shape::plain(trait_name);
        fitting.sort_by_key(|block| !block.could_be(Some(&with_self), for_type));
        fitting.truncate(1);
    }
    fitting.iter().map(|block| block.id).collect()
}
