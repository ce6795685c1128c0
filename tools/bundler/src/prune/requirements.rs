//! The impls that other impls need. An error would ask for each of them, at the cost of one more compilation.

use super::facts::Facts;
use super::index::Impl;
use super::kept::{Kept, Task};
use super::policy::Rule;
use crate::program::ItemId;
use crate::syntax::{Kind, Shape, Token, all_tokens, attributes, comma_separated};

/// A bound may lead to an impl with a bound on a larger type, and so on without end.
const LONGEST_BOUND_CHAIN: usize = 4;

/// Requires the impls of each kept impl's supertraits, once its trait is known to keep those.
pub fn of_supertraits(facts: &Facts, kept: &mut Kept) {
    for block in &facts.index.impls {
        if kept.has(block.id)
            && block.traits.iter().all(|&definition| kept.has(definition) && !kept.selection.is_shortened(definition))
            && kept.begin(Task::RequireSupertraits { block: block.id })
        {
            let impls = supertrait_impls(facts, block);
            if impls.iter().any(|&it| !kept.has(it)) && kept.policy.has(Rule::KeepSupertraitImpls) {
                kept.required_impls.extend(impls);
            }
        }
    }
}

fn supertrait_impls(facts: &Facts, block: &Impl) -> Vec<ItemId> {
    let mut impls = Vec::new();
    if block.is_of_std_trait() {
        for name in supertraits_in_std(block.trait_name().unwrap_or_default()) {
            impls.extend(matching_impls(facts, &Shape::plain(name), &[], &block.for_type));
        }
    }
    for &definition in &block.traits {
        let Kind::Trait { supertraits } = facts.program.kind(definition) else { continue };
        for supertrait in supertraits {
            let supertrait = facts.resolve(definition, supertrait);
            let implemented = supertrait.shape.with_self(&block.for_type);
            impls.extend(matching_impls(facts, &implemented, &supertrait.definitions, &block.for_type));
        }
    }
    impls
}

/// Requires what the bounds of a generic impl ask of the types that it has code for.
pub fn of_bounds(facts: &Facts, kept: &mut Kept, item: ItemId) {
    let Some(block) = facts.index.impl_of(item) else { return };
    for instance in facts.live.instances_of_impl(item) {
        let impls = bound_impls(facts, block, instance.for_type, instance.trait_arguments);
        if kept.policy.has(Rule::KeepImplsForBounds) {
            kept.required_impls.extend(impls);
        }
    }
}

/// The impls without which this one does not apply to that type: `Num for f64`, for `Mul for Complex<f64>`.
pub fn bound_impls(facts: &Facts, block: &Impl, for_type: &Shape, trait_arguments: &[Shape]) -> Vec<ItemId> {
    let mut impls = Vec::new();
    let mut pending = vec![(block, for_type.clone(), trait_arguments.to_vec(), 1)];
    while let Some((block, for_type, trait_arguments, chain)) = pending.pop() {
        let Kind::Impl(header) = facts.program.kind(block.id) else { continue };
        let arguments = header.arguments(&for_type, &trait_arguments);
        for bound in &header.bounds {
            let wanted = facts.resolve(block.id, &bound.implemented);
            let subject = arguments.fill(&facts.resolve(block.id, &bound.for_type).shape);
            let (Some(implemented), Some(subject)) = (arguments.fill(&wanted.shape), subject) else { continue };
            for id in matching_impls(facts, &implemented, &wanted.definitions, &subject) {
                impls.push(id);
                if let Some(next) = facts.index.impl_of(id)
                    && chain < LONGEST_BOUND_CHAIN
                {
                    pending.push((next, subject.clone(), implemented.arguments().to_vec(), chain + 1));
                }
            }
        }
    }
    impls
}

/// A derived impl calls those of the type's fields, and needs those of its supertraits.
pub fn of_derives(facts: &Facts, kept: &mut Kept, item: ItemId) {
    let syntax = &facts.program.items[item].syntax;
    let mut impls = Vec::new();
    for derive in attributes(&syntax.tokens).filter(|attribute| attribute.name() == "derive") {
        for path in comma_separated(derive.arguments()) {
            let Some(derived) = path.last().and_then(Token::ident) else { continue };
            let words = all_tokens(syntax.core()).filter_map(Token::ident);
            // The first of these is the type's own name.
            for field_type in words.filter(|word| word.starts_with(char::is_uppercase)).skip(1) {
                impls.extend(matching_impls(facts, &Shape::plain(derived), &[], &Shape::plain(field_type)));
            }
            let own_type = Shape::plain(facts.program.name(item));
            for supertrait in supertraits_in_std(derived) {
                impls.extend(matching_impls(facts, &Shape::plain(supertrait), &[], &own_type));
            }
        }
    }
    if !impls.is_empty() && kept.policy.has(Rule::KeepImplsForDerives) {
        kept.required_impls.extend(impls);
    }
}

/// `definitions` are those of the trait, and none for one of std's.
fn matching_impls(facts: &Facts, implemented: &Shape, definitions: &[ItemId], for_type: &Shape) -> Vec<ItemId> {
    let mut impls = Vec::new();
    for block in facts.index.impls_of(implemented.name().unwrap_or_default()) {
        // A blanket impl can rely only on another blanket impl.
        if block.traits == definitions
            && !block.is_opaque
            && block.could_be(Some(implemented), for_type)
            && (*for_type != Shape::Any || block.for_type == Shape::Any)
        {
            impls.push(block.id);
        }
    }
    impls
}

fn supertraits_in_std(name: &str) -> &'static [&'static str] {
    match name {
        "Ord" => &["Eq", "PartialOrd"],
        "Eq" | "PartialOrd" => &["PartialEq"],
        "Copy" => &["Clone"],
        "DerefMut" => &["Deref"],
        "IndexMut" => &["Index"],
        "DoubleEndedIterator" | "ExactSizeIterator" | "FusedIterator" => &["Iterator"],
        "Error" => &["Debug", "Display"],
        _ => &[],
    }
}
