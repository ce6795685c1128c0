//! The impls that an idle or disabled call may run without naming a function of theirs, as `to_string` runs `Display`.
//!
//! No error asks for these if the call finds another method without them, through `Deref` or a reference, or if
//! inference settles for another impl. The proof cannot tell either, since the call has no code here.

use super::facts::Facts;
use super::kept::Kept;
use crate::program::{CrateId, CrateKind, ItemId};
use crate::syntax::Kind;
use rustc_hash::FxHashSet;

/// std's traits that provide too many methods to list. Any call on a type with `Deref` may be one of them.
const WIDE_TRAITS: [&str; 9] =
    ["Iterator", "DoubleEndedIterator", "ExactSizeIterator", "Read", "BufRead", "Seek", "Write", "Hasher", "Error"];

/// The impls that the idle calls may need, whether or not their types and traits are kept.
pub fn behind_idle_calls(facts: &Facts, kept: &Kept) -> FxHashSet<ItemId> {
    let mut impls = FxHashSet::default();
    for (&caller, names) in &kept.idle_calls {
        let mut traits = Vec::new();
        for name in names {
            traits.extend(std_traits_behind(name));
            // A third party's own traits have too many impls, such as one for each type of number.
            for &declaration in facts.index.declarations(name) {
                if let Some(definition) = facts.program.items[declaration].owner
                    && kept.has(declaration)
                    && facts.program.crates[caller].kind != CrateKind::ThirdParty
                    && is_visible(facts, caller, definition)
                {
                    traits.push(facts.program.name(definition));
                }
            }
        }
        for trait_name in with_their_conditions(facts, kept, &traits) {
            impls.extend(
                facts.index.impls_of(&trait_name).map(|block| block.id).filter(|&it| is_visible(facts, caller, it)),
            );
        }
        impls.extend(hidden_by_deref(facts, kept).into_iter().filter(|&it| is_visible(facts, caller, it)));
    }
    impls
}

fn is_visible(facts: &Facts, caller: CrateId, item: ItemId) -> bool {
    facts.index.can_see(caller, facts.program.items[item].krate)
}

/// These traits, and those that decide whether a type has them: `Display` for `impl<T: Display> Show for T`.
fn with_their_conditions(facts: &Facts, kept: &Kept, first: &[&str]) -> Vec<String> {
    let mut pending: Vec<String> = first.iter().map(ToString::to_string).collect();
    let mut traits = Vec::new();
    while let Some(name) = pending.pop() {
        if traits.contains(&name) {
            continue;
        }
        pending.extend(std_traits_behind(&name).iter().map(ToString::to_string));
        for block in facts.index.impls_of(&name).filter(|block| kept.has(block.id)) {
            if let Kind::Impl(header) = facts.program.kind(block.id) {
                for bound in &header.bounds {
                    pending.extend(facts.resolve(block.id, &bound.implemented).shape.name().map(String::from));
                }
            }
        }
        traits.push(name);
    }
    traits
}

fn hidden_by_deref(facts: &Facts, kept: &Kept) -> Vec<ItemId> {
    let mut impls = Vec::new();
    for deref in facts.index.impls_of("Deref").filter(|deref| kept.has(deref.id)) {
        for block in WIDE_TRAITS.iter().flat_map(|name| facts.index.impls_of(name)) {
            if block.for_type.parts().iter().any(|part| part.name() == deref.for_type.name()) {
                impls.push(block.id);
            }
        }
    }
    impls
}

/// The traits whose impls a method or a trait of std's runs, where those impls have no function of that name.
fn std_traits_behind(name: &str) -> &'static [&'static str] {
    match name {
        "to_string" | "ToString" => &["Display"],
        "into" | "Into" | "TryFrom" | "try_from" => &["From"],
        "try_into" | "TryInto" => &["TryFrom"],
        "to_owned" | "ToOwned" | "clone_into" | "clone_from" | "cloned" | "to_vec" => &["Clone"],
        "parse" => &["FromStr"],
        "collect" => &["FromIterator"],
        "unzip" | "partition" => &["Extend", "Default"],
        "sum" => &["Sum"],
        "product" => &["Product"],
        "into_iter" | "IntoIterator" => &["Iterator"],
        "write_fmt" => &["Write"],
        "ne" => &["PartialEq"],
        "lt" | "le" | "gt" | "ge" => &["PartialOrd"],
        "min" | "max" | "clamp" => &["Ord"],
        "hash_one" => &["BuildHasher"],
        _ => &[],
    }
}
