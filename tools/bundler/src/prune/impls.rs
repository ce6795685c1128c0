//! Which impls and members are needed. No path names them, so rules decide. Nothing here changes what is kept.

use super::blankets;
use super::facts::Facts;
use super::index::{Impl, Index};
use super::kept::{Demand, Kept, MemberUse, Receiver};
use super::live::Live;
use super::policy::Rule;
use crate::program::{ItemId, Program};
use crate::syntax::{Kind, Shape};

/// Having one of these changes a program without any call of it in the source.
const IMPLICIT_TRAITS: [&str; 5] = ["Drop", "Copy", "Send", "Sync", "Unpin"];
/// The functions that an impl of one of std's traits must have, where that trait also provides others.
const REQUIRED_BY_STD: &str = "alloc build_hasher clone cmp consume dealloc end_bound eq fill_buf finish flush hash next \
     next_back partial_cmp read seek start_bound to_owned wake write write_str";
/// The types that a number without a suffix has, if more than one impl would take it.
const LITERAL_TYPES: [&str; 2] = ["i32", "f64"];

/// The impls, and the members of impls and traits, that the kept code needs.
pub fn needed(facts: &Facts, kept: &Kept) -> Vec<ItemId> {
    let needs = Needs::new(facts, kept);
    let behind_idle_calls = blankets::behind_idle_calls(facts, kept);
    let mut items = Vec::new();
    for block in &facts.index.impls {
        let may_be_reached = behind_idle_calls.contains(&block.id) && needs.keeps_for_idle_call(block);
        if !kept.has(block.id) && !may_be_reached && !needs.needs_impl(block) {
            continue;
        }
        items.push(block.id);
        for &member in facts.index.members(block.id) {
            if kept.has(member) || needs.needs_member(block, member) {
                items.push(member);
                items.extend(needs.declarations_of(block, member));
            }
        }
    }
    for (definition, member) in facts.index.trait_members() {
        let is_unnamed = facts.program.name(member).is_empty();
        if kept.has(definition) && (is_unnamed || needs.is_used(member, Demand::Declarations)) {
            items.push(member);
        }
    }
    items
}

pub fn is_declaration_used(facts: &Facts, kept: &Kept, declaration: ItemId) -> bool {
    Needs::new(facts, kept).is_used(declaration, Demand::Declarations)
}

struct Needs<'a> {
    program: &'a Program,
    index: &'a Index<'a>,
    live: &'a Live<'a>,
    kept: &'a Kept<'a>,
}

impl<'a> Needs<'a> {
    fn new(facts: &'a Facts, kept: &'a Kept) -> Self {
        Self { program: facts.program, index: &facts.index, live: &facts.live, kept }
    }

    fn applies(&self, rule: Rule) -> bool {
        self.kept.policy.has(rule)
    }

    fn needs_impl(&self, block: &Impl) -> bool {
        if !block.has_its_types(&self.kept.selection) {
            return false;
        }
        if self.kept.required_impls.contains(&block.id) {
            return true;
        }
        let members = self.index.members(block.id);
        let Some(trait_name) = block.trait_name() else {
            return members.iter().any(|&member| self.is_inherent_member_used(block, member));
        };
        if !block.is_of_std_trait() && !self.kept.selection.keeps_any(&block.traits) {
            return false;
        }
        if self.may_be_called(block) {
            return true;
        }
        if self.live.impls.contains(&block.id) && self.applies(Rule::KeepImplsOfProvidedMethods) {
            return true;
        }
        if block.is_of_std_trait() {
            if IMPLICIT_TRAITS.contains(&trait_name) && self.applies(Rule::KeepImplicitImpls) {
                return true;
            }
            if self.steers_idle_operator(block) && self.applies(Rule::KeepImplsForIdleOperators) {
                return true;
            }
        } else if !members.iter().any(|&member| self.program.is_function(member))
            && self.is_for_used_type(block)
            && !self.is_for_unused_instance(block)
            && self.applies(Rule::KeepImplsWithoutFunctions)
        {
            return true;
        }
        !self.applies(Rule::DropIdleImpls)
    }

    fn keeps_for_idle_call(&self, block: &Impl) -> bool {
        block.has_its_types(&self.kept.selection)
            && (block.is_of_std_trait() || self.kept.selection.keeps_any(&block.traits))
            && (!self.program.is_third_party(block.id) || self.is_for_used_type(block))
            && self.applies(Rule::KeepImplsBehindIdleCalls)
    }

    /// Whether code that the build says nothing about may call one of its functions.
    fn may_be_called(&self, block: &Impl) -> bool {
        let is_called = |&member: &ItemId| self.program.is_function(member) && self.is_used(member, Demand::Impls);
        self.index.members(block.id).iter().any(is_called)
            && (!self.program.is_third_party(block.id) || self.is_for_used_type(block))
    }

    /// The program's own types are in use if they are kept. For std's, only the evidence can tell.
    fn is_for_used_type(&self, block: &Impl) -> bool {
        !block.types.is_empty()
            || !block.is_opaque && self.live.has_type(&block.for_type)
            || !self.applies(Rule::DropImplsForUnusedStdTypes)
    }

    /// Whether the header has a type like `Width<64>`, that no code has and no kept alias stands for.
    fn is_for_unused_instance(&self, block: &Impl) -> bool {
        if !block.aliases.is_empty() && block.aliases.iter().all(|&alias| self.kept.has(alias)) {
            return false;
        }
        if block.types.iter().flatten().any(|definition| self.kept.named_by_disabled_code.contains(definition)) {
            return false;
        }
        let is_unused = |shape: &Shape| is_instance(shape) && !self.live.has_instance(shape);
        !block.types.is_empty()
            && (is_unused(&block.for_type) || block.trait_arguments().iter().any(is_unused))
            && self.applies(Rule::DropImplsForUnusedInstances)
    }

    /// Whether an idle operator could do without this impl. `list[0]` would then go through `Deref`, and the number
    /// in `point * 2` would take the type that another impl has.
    fn steers_idle_operator(&self, block: &Impl) -> bool {
        let is_idle_operator = |&member: &ItemId| self.kept.idle_operators.contains(self.program.name(member));
        if !self.index.members(block.id).iter().any(is_idle_operator) {
            return false;
        }
        let has_kept_impl = |trait_name: &str| {
            self.index.impls_of(trait_name).any(|it| self.kept.has(it.id) && it.for_type.overlaps(&block.for_type))
        };
        let trait_name = block.trait_name().unwrap_or_default();
        let operand = block.trait_arguments().first().and_then(Shape::name).unwrap_or_default();
        matches!(trait_name, "Index" | "IndexMut") && has_kept_impl("Deref")
            || LITERAL_TYPES.contains(&operand) && has_kept_impl(trait_name)
    }

    fn needs_member(&self, block: &Impl, member: ItemId) -> bool {
        if self.program.name(member).is_empty() {
            true
        } else if block.implemented.is_none() {
            self.is_inherent_member_used(block, member)
        } else if block.is_of_std_trait() {
            !self.is_third_party_override(block, member) || !self.applies(Rule::DropIdleStdOverrides)
        } else {
            self.needs_trait_member(block, member)
        }
    }

    /// Whether this seems to be a function that std's trait would provide.
    fn is_third_party_override(&self, block: &Impl, member: ItemId) -> bool {
        let name = self.program.name(member);
        let is_required = REQUIRED_BY_STD.split(' ').any(|required| required == name);
        if is_required || !self.program.is_function(member) || !self.program.is_third_party(member) {
            return false;
        }
        // An impl's only function is a required one, unless the trait provides them all.
        let is_other_function = |&other: &ItemId| self.program.is_function(other) && self.program.name(other) != name;
        self.index.members(block.id).iter().any(is_other_function) || block.trait_name() == Some("ExactSizeIterator")
    }

    fn needs_trait_member(&self, block: &Impl, member: ItemId) -> bool {
        for declaration in self.declarations_of(block, member) {
            if !self.kept.has(declaration) {
                continue;
            }
            let has_default =
                self.program.is_function(member) && self.program.items[declaration].syntax.body().is_some();
            let is_called = self.is_used(member, Demand::Impls)
                || self.kept.called_by_idle_generics.contains(self.program.name(member));
            if !has_default || is_called || !self.applies(Rule::DropIdleImpls) {
                return true;
            }
        }
        false
    }

    /// The members of the impl's trait that this member implements.
    fn declarations_of(&self, block: &Impl, member: ItemId) -> Vec<ItemId> {
        let mut declarations = Vec::new();
        for &namesake in self.index.declarations(self.program.name(member)) {
            if self.program.items[namesake].owner.is_some_and(|owner| block.traits.contains(&owner)) {
                declarations.push(namesake);
            }
        }
        declarations
    }

    /// Whether kept code uses the name of this member of a trait or of its impl. A function counts only with this
    /// much demand, unless a path names it together with its trait.
    fn is_used(&self, member: ItemId, least: Demand) -> bool {
        for member_use in self.uses_of(member) {
            let names_its_trait = self.program.items[member].owner.map(Receiver::Type) == Some(member_use.receiver);
            if names_its_trait || self.is_enough(member, member_use.demand, least) {
                return true;
            }
        }
        false
    }

    fn is_inherent_member_used(&self, block: &Impl, member: ItemId) -> bool {
        for member_use in self.uses_of(member) {
            let is_meant = match member_use.receiver {
                Receiver::Any => self.is_enough(member, member_use.demand, Demand::Declarations),
                Receiver::Type(named) if block.self_types.contains(&named) => {
                    // The compiler may have run a `const fn` itself, which leaves no code.
                    matches!(self.program.kind(member), Kind::Function { is_const: true })
                        || self.is_enough(member, member_use.demand, Demand::OwnFunction)
                }
                Receiver::Type(_) | Receiver::Foreign => false,
            };
            if is_meant {
                return true;
            }
        }
        false
    }

    fn is_enough(&self, member: ItemId, demand: Demand, least: Demand) -> bool {
        if !self.program.is_function(member) || demand >= least {
            return true;
        }
        let Some(block) = self.index.impl_around(member) else { return false };
        block.self_types.iter().any(|definition| self.kept.alternative_types.contains(definition))
            && self.applies(Rule::KeepMembersOfAlternativeTypes)
    }

    /// The uses of the member's name by the crates that can see it.
    fn uses_of(&self, member: ItemId) -> impl Iterator<Item = &MemberUse> {
        let home = self.program.items[member].krate;
        let uses = self.kept.member_uses.get(self.program.name(member)).into_iter().flatten();
        uses.filter(move |member_use| self.index.can_see(member_use.by, home))
    }
}

/// Whether this is a generic type with an argument filled in. A reference seldom shows in a symbol, so it is none.
fn is_instance(shape: &Shape) -> bool {
    !matches!(shape.name(), Some("&" | "&mut")) && shape.arguments().iter().any(|argument| *argument != Shape::Any)
}
