//! From an error or a failed proof to the items that it asks for. Nothing here changes what is kept.

mod error;
mod impls;
mod names;

pub use error::CompileError;

use super::facts::Facts;
use super::index::Index;
use super::operators::implied_methods;
use super::policy::Rule;
use super::{Policy, Selection};
use crate::program::{ItemId, Program, Resolver};
use crate::syntax::{Token, all_tokens};
use rustc_hash::FxHashSet;
use std::path::Path;

type Remedy = (Rule, fn(&Repair, &CompileError) -> Vec<ItemId>);

/// Each error gets the first of these that has something to add.
const NARROW: &[Remedy] = &[
    (Rule::RepairShortenedTrait, names::shortened_items),
    (Rule::RepairBound, impls::for_bounds),
    (Rule::RepairMissingImpl, impls::missing),
    (Rule::RepairOperator, impls::for_operator),
    (Rule::RepairOperand, impls::for_other_operand),
    (Rule::RepairConversion, impls::for_conversion),
    (Rule::RepairUnresolvedName, names::unresolved),
];

/// Each of these is tried only if nothing before it helps with any error, since one repair often ends several.
const WIDE: &[Remedy] = &[
    (Rule::RepairQuotedImpl, impls::quoted),
    (Rule::RepairInference, impls::for_inference),
    (Rule::RepairCallsOnLine, impls::for_line),
];

/// What a remedy may look at.
struct Repair<'a> {
    facts: &'a Facts<'a>,
    program: &'a Program,
    resolver: &'a Resolver<'a>,
    index: &'a Index<'a>,
    selection: &'a Selection,
}

/// The items that the errors ask for. Each is dropped, or kept without a part.
pub fn for_errors(facts: &Facts, selection: &Selection, policy: Policy, errors: &[CompileError]) -> Vec<ItemId> {
    let repair = Repair { facts, program: facts.program, resolver: facts.resolver, index: &facts.index, selection };
    for remedies in [NARROW].into_iter().chain(WIDE.chunks(1)) {
        let mut wanted = Vec::new();
        for error in errors {
            wanted.extend(repair.first_remedy(remedies, policy, error));
        }
        if !wanted.is_empty() {
            return wanted;
        }
    }
    Vec::new()
}

/// A function that fails the proof.
pub struct Difference<'d> {
    /// Its demangled symbol, with its type arguments.
    pub symbol: &'d str,
    pub file: &'d Path,
    pub line: usize,
}

/// The dropped impls that the function may depend on without calling them.
pub fn for_difference(facts: &Facts, selection: &Selection, policy: Policy, difference: &Difference) -> Vec<ItemId> {
    let Facts { program, index, .. } = facts;
    let mut names: FxHashSet<&str> = FxHashSet::default();
    for (id, item) in program.all_items() {
        if selection.keeps(id) && item.children.is_empty() && item.syntax.covers(difference.file, difference.line) {
            names.extend(all_tokens(&item.syntax.tokens).filter_map(Token::ident));
        }
    }
    let mut markers = Vec::new();
    let mut named = Vec::new();
    for block in &index.impls {
        if selection.keeps(block.id) || !block.has_its_types(selection) {
            continue;
        }
        let members = index.members(block.id);
        let type_name = block.for_type.name();
        if block.is_of_std_trait() && members.is_empty() && words(difference.symbol).any(|it| Some(it) == type_name) {
            markers.push(block.id);
        }
        let has_its_trait = block.traits.iter().any(|&it| selection.keeps(it) || !program.is_third_party(it));
        let mut own_names = members.iter().map(|&member| program.name(member)).chain(type_name);
        if has_its_trait && own_names.any(|name| names.contains(name)) {
            named.push(block.id);
        }
    }
    if !markers.is_empty() && policy.has(Rule::RepairSpecialization) {
        return markers;
    }
    if !named.is_empty() && policy.has(Rule::RepairDifference) {
        return named;
    }
    Vec::new()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

impl Repair<'_> {
    fn first_remedy(&self, remedies: &[Remedy], policy: Policy, error: &CompileError) -> Vec<ItemId> {
        for &(rule, remedy) in remedies {
            let items = remedy(self, error);
            if !items.is_empty() && policy.has(rule) {
                return items;
            }
        }
        Vec::new()
    }

    fn keeps(&self, item: ItemId) -> bool {
        self.selection.keeps(item)
    }

    fn has_member_among(&self, block: ItemId, names: &[&str]) -> bool {
        self.index.members(block).iter().any(|&member| names.contains(&self.program.name(member)))
    }

    /// The names on the error's line, with the methods that its operators call.
    fn names_on_line(&self, error: &CompileError) -> Vec<&str> {
        let (Some(item), Some(place)) = (error.item, &error.place) else { return Vec::new() };
        let mut names = Vec::new();
        // The line may be in the rule of a macro that the item calls.
        for item in self.program.descendants(item).into_iter().chain([item]) {
            for token in all_tokens(&self.program.items[item].syntax.tokens) {
                if token.span.is_in_file_of(place) && token.span.line() == place.line() {
                    names.extend(implied_methods(token.text()));
                    names.extend(token.ident());
                }
            }
        }
        if names.contains(&"into") {
            names.push("from");
        }
        names
    }
}
