//! The parts of a third party's trait that nothing relies on: default bodies that every impl overrides, and the
//! supertraits of a trait that is never a bound. Both would keep alive much code that never runs.

use super::facts::Facts;
use super::kept::Kept;
use super::policy::Rule;
use crate::program::{ItemId, Presence};
use crate::syntax::{Kind, Token, all_tokens, written};

/// A trait, or a function of one, without the part that may be dropped.
pub fn shortened(facts: &Facts, kept: &Kept, id: ItemId) -> Option<Vec<Token>> {
    let item = &facts.program.items[id];
    if !facts.program.is_third_party(id)
        || item.presence == Presence::Disabled
        || item.syntax.body().is_none()
        || facts.live.has_code(id)
        || kept.whole.contains(&id)
    {
        return None;
    }
    let is_in_trait = item.owner.is_some_and(|owner| facts.program.is_trait(owner));
    match &item.syntax.kind {
        Kind::Trait { supertraits } if !supertraits.is_empty() && kept.policy.has(Rule::DropUnusedSupertraits) => {
            without_supertraits(&item.syntax.tokens)
        }
        Kind::Function { .. } if is_in_trait && kept.policy.has(Rule::DropOverriddenDefaults) => {
            let mut tokens = without_body(item.syntax.core());
            tokens[0] = tokens[0].with_trivia_of(&item.syntax.tokens[0]);
            Some(tokens)
        }
        _ => None,
    }
}

/// Restores what the items that are now kept rely on.
pub fn restore_needed_parts(facts: &Facts, kept: &mut Kept) {
    let shortened: Vec<ItemId> = kept.selection.shortened.keys().copied().collect();
    for id in shortened {
        let is_needed = match facts.program.items[id].owner {
            Some(definition) => is_default_inherited(facts, kept, definition, id),
            None => has_default_body(facts, kept, id),
        };
        if is_needed {
            kept.make_whole(id);
        }
    }
}

/// Whether a kept impl of the trait has no function of its own for this one.
fn is_default_inherited(facts: &Facts, kept: &Kept, definition: ItemId, function: ItemId) -> bool {
    let Facts { program, index, .. } = facts;
    let is_override = |&member: &ItemId| kept.has(member) && program.name(member) == program.name(function);
    for block in index.impls_of(program.name(definition)) {
        if kept.has(block.id) && block.traits.contains(&definition) && !index.members(block.id).iter().any(is_override)
        {
            return true;
        }
    }
    false
}

/// A default body may call the supertraits' methods.
fn has_default_body(facts: &Facts, kept: &Kept, definition: ItemId) -> bool {
    facts.index.members(definition).iter().any(|&member| {
        kept.has(member) && facts.program.items[member].syntax.body().is_some() && !kept.selection.is_shortened(member)
    })
}

fn without_body(function: &[Token]) -> Vec<Token> {
    let mut tokens = [&function[..function.len() - 1], &written(";", None)].concat();
    if let Some(parameters) = tokens.iter_mut().find(|token| token.is("(")) {
        *parameters = parameters.with_inner(without_mut_patterns(parameters.inner()));
    }
    tokens
}

/// A function without a body cannot have a parameter like `mut count: u8`.
fn without_mut_patterns(parameters: &[Token]) -> Vec<Token> {
    let mut plain = Vec::new();
    let mut starts_parameter = true;
    for token in parameters {
        if !(starts_parameter && token.is("mut")) {
            plain.push(token.clone());
        }
        starts_parameter = token.is(",");
    }
    plain
}

/// `Sized` stays, since a signature may need it. A generic trait is left alone.
fn without_supertraits(tokens: &[Token]) -> Option<Vec<Token>> {
    let name = tokens.iter().position(|token| token.is("trait"))? + 1;
    let colon = name + 1;
    if !tokens[colon].is(":") {
        return None;
    }
    let end = tokens.iter().position(|token| token.is("where")).unwrap_or(tokens.len() - 1);
    let is_sized = all_tokens(&tokens[colon..end]).any(|bound| matches!(bound.text(), "Sized" | "Copy" | "Clone"));
    let bounds = written(if is_sized { ": Sized" } else { "" }, None);
    Some([&tokens[..colon], &bounds, &tokens[end..]].concat())
}
