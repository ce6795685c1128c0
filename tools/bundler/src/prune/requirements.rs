//! The impls that other impls need. An error would ask for each of them, at the cost of one more compilation.

use super::facts::Facts;
use super::index::{self, Impl};
use super::kept::{Kept, Task};
use super::policy::Rule;
use crate::program::ItemId;
use crate::syntax::{Kind, Shape, Token, all_tokens, attributes, comma_separated};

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
        let site = facts.program.items[definition].site;
        for supertrait in supertraits {
            let supertrait = index::resolve(facts.program, facts.resolver, site, supertrait);
            let implemented = supertrait.shape.with_self(&block.for_type);
            impls.extend(matching_impls(facts, &implemented, &supertrait.definitions, &block.for_type));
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
