//! What the compiler has shown about each unit of a bundle that compiles.
//!
//! Its lints know which method a call means, and its code shows which impls ever run. Both are true of this
//! machine's target only.

use super::facts::Facts;
use super::index::UnitId;
use crate::probe::Probe;
use crate::syntax::{ItemKind, Tokens, all_tokens};
use std::collections::BTreeSet;

/// How far the compiler vouches for the code that mentions something. The less it does, the more must be kept.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord, Hash)]
pub enum Doubt {
    /// The compiler found this code in use, so it cannot mean anything that the compiler found dead.
    Checked,
    /// The code was compiled, but may be dead itself.
    Compiled,
    /// The code is for another target.
    Hidden,
}

#[derive(Clone, Copy)]
pub struct Evidence {
    /// A mention keeps the unit only if there is at least this much doubt about it.
    pub threshold: Doubt,
    /// The doubt about the unit's own mentions.
    pub doubt: Doubt,
    /// Whether the unit compiles to the same code whoever uses it, and did compile.
    pub is_settled: bool,
}

/// `needed_traits` names the traits whose idle impls must stay.
pub fn weigh(facts: &Facts, probe: Option<&Probe>, needed_traits: &BTreeSet<String>) -> Vec<Evidence> {
    let units = &facts.index.units;
    let Some(probe) = probe else {
        return vec![Evidence { threshold: Doubt::Checked, doubt: Doubt::Compiled, is_settled: false }; units.len()];
    };
    let is_dead = |id: UnitId| units[id].item.name.is_some_and(|name| probe.dead.contains(&name.start));
    let is_idle = |id: UnitId| {
        let is_impls_alone = match facts.expansions.get(&id) {
            Some(call) => call.names.is_empty() && call.macros.is_empty() && !facts.headers[id].is_empty(),
            None => units[id].kind() == ItemKind::Impl,
        };
        let is_needed = |&id: &UnitId| units[id].item.ident().is_some_and(|name| needed_traits.contains(name));
        is_impls_alone
            && !units[id].is_hidden
            && facts.headers[id]
                .iter()
                .all(|it| it.has_only_functions && !it.traits.is_empty() && !it.traits.iter().any(is_needed))
            && !probe.with_code.touch(units[id].span())
            && !facts
                .expansions
                .get(&id)
                .is_some_and(|call| call.parts.iter().any(|rules| probe.with_code.touch(rules.span())))
    };
    let is_generic = |id: UnitId| {
        let head = &units[id].item.core[..units[id].item.core.len() - 1];
        units[id].kind() == ItemKind::Trait
            || head.at(1) == "<"
            || head.at(2) == "<" && units[id].owner.is_some()
            || units[id].kind() == ItemKind::Function
                && (head.at(2) == "<" || all_tokens(head).any(|token| token.text == "impl"))
    };

    (0..units.len())
        .map(|id| {
            let unit = &units[id];
            let has_body = matches!(unit.kind(), ItemKind::Function | ItemKind::Value);
            let owners_needs = unit
                .owner
                .iter()
                .flat_map(|&owner| &facts.headers[owner])
                .flat_map(|header| header.needs.iter().flatten());
            // The lint reports only the outermost dead thing, and nothing whose name starts with `_`.
            let mut depends_on =
                [id].into_iter().chain(unit.owner).chain(owners_needs.copied()).chain(facts.implemented(id));
            let is_in_use = !depends_on.any(|id| {
                is_dead(id)
                    || units[id].kind() == ItemKind::MacroCall
                    || units[id].item.ident().is_some_and(|name| name.starts_with('_'))
            });
            let start = unit.item.name.map_or(unit.span().start, |name| name.start);
            let is_unused = matches!(unit.kind(), ItemKind::Use | ItemKind::MacroRules)
                && probe.unused.iter().any(|span| span.contains(&start));
            Evidence {
                threshold: match () {
                    () if is_unused || is_idle(id) => Doubt::Hidden,
                    () if has_body && (is_dead(id) || unit.owner.is_some_and(is_dead)) => Doubt::Compiled,
                    () => Doubt::Checked,
                },
                doubt: if has_body && is_in_use { Doubt::Checked } else { Doubt::Compiled },
                is_settled: has_body
                    && !is_generic(id)
                    && !unit.owner.is_some_and(is_generic)
                    && probe.with_code.touch(unit.span()),
            }
        })
        .collect()
}
