//! Which impls and members are kept. No path names them, so rules decide.

use super::Caution;
use super::index::{Impl, resolved};
use super::reach::Pruner;
use super::uses::{Demand, Receiver};
use crate::program::{CrateKind, ItemId, Presence};
use crate::syntax::{Kind, Path, Shape, all_tokens, attributes, comma_separated};

/// Having one of these changes a program without any call of it in the source.
const IMPLICIT_TRAITS: [&str; 5] = ["Drop", "Copy", "Send", "Sync", "Unpin"];
/// The functions that an impl of one of std's traits must have, where that trait also provides others.
const REQUIRED_BY_STD: [&str; 12] =
    ["next", "next_back", "eq", "cmp", "partial_cmp", "clone", "hash", "finish", "write", "flush", "read", "write_str"];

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

impl Pruner<'_> {
    /// Applies every rule once.
    pub(super) fn keep_members(&mut self) {
        let index = self.index.clone();
        for block in &index.impls {
            if !self.keeps(block.id)
                && self.has_its_types(block)
                && (self.seen.required.contains(&block.id) || self.is_needed(block))
            {
                self.keep(block.id);
            }
            if self.keeps(block.id) {
                index.members(block.id).iter().for_each(|&member| self.keep_impl_member(block, member));
            }
        }
        for (name, declarations) in &index.declarations {
            for &member in declarations {
                let is_in_kept_trait = self.program.items[member].owner.is_some_and(|owner| self.keeps(owner));
                if is_in_kept_trait && (name.is_empty() || self.is_used(member, None, Demand::Declarations)) {
                    self.keep(member);
                }
            }
        }
        self.keep_traits_in_scope();
        // A call that could not be expanded may make any impl.
        for (id, item) in self.program.all_items() {
            let is_unexpanded = matches!(item.syntax.kind, Kind::MacroCall) && item.expansion.is_none();
            if self.caution != Caution::Aggressive
                && is_unexpanded
                && item.presence != Presence::Disabled
                && self.keeps(self.program.crates[item.krate].root)
            {
                self.keep(id);
            }
        }
    }

    pub(super) fn has_its_types(&self, block: &Impl) -> bool {
        block.types.iter().all(|definitions| definitions.iter().any(|&definition| self.keeps(definition)))
    }

    fn is_needed(&self, block: &Impl) -> bool {
        let members = self.index.members(block.id);
        let Some(name) = block.trait_name() else {
            return members.iter().any(|&member| self.is_used(member, Some(block), Demand::Declarations));
        };
        let is_function = |&member: &ItemId| matches!(self.program.kind(member), Kind::Function { .. });
        let is_in_use = !block.types.is_empty() || !block.is_opaque && self.live.has_type(&block.for_type);
        let is_own = self.program.crate_of(block.id).kind != CrateKind::ThirdParty;
        let is_called = (is_in_use || is_own)
            && members
                .iter()
                .filter(|member| is_function(member))
                .any(|&member| self.is_used(member, None, Demand::Impls));
        if block.traits.is_empty() {
            return is_called
                || self.caution != Caution::Aggressive
                || IMPLICIT_TRAITS.contains(&name)
                || self.live.impls.contains(&block.id);
        }
        // An impl without functions can get no code, and may be there for a bound, a type or a constant.
        block.traits.iter().any(|&definition| self.keeps(definition))
            && (is_called
                || self.caution != Caution::Aggressive
                || self.live.impls.contains(&block.id)
                || is_in_use && !members.iter().any(is_function))
    }

    fn declarations(&self, block: &Impl, member: ItemId) -> Vec<ItemId> {
        let namesakes = self.index.declarations.get(self.program.name(member)).into_iter().flatten().copied();
        namesakes
            .filter(|&declared| self.program.items[declared].owner.is_some_and(|owner| block.traits.contains(&owner)))
            .collect()
    }

    /// Whether the trait, as it is kept, makes its impls have this member.
    fn is_required(&self, block: &Impl, member: ItemId) -> bool {
        let is_function = matches!(self.program.kind(member), Kind::Function { .. });
        let has_default = |declared: ItemId| is_function && self.program.items[declared].syntax.body().is_some();
        self.declarations(block, member).into_iter().any(|declared| self.keeps(declared) && !has_default(declared))
    }

    fn keep_impl_member(&mut self, block: &Impl, member: ItemId) {
        let name = self.program.name(member);
        let is_function = |&member: &ItemId| matches!(self.program.kind(member), Kind::Function { .. });
        let is_kept = if self.keeps(member) || name.is_empty() {
            true
        } else if block.implemented.is_none() {
            self.is_used(member, Some(block), Demand::Declarations)
        } else if block.traits.is_empty() {
            let is_only_function = self
                .index
                .members(block.id)
                .iter()
                .all(|other| !is_function(other) || self.program.name(*other) == name);
            let is_aggressive =
                self.caution == Caution::Aggressive && self.program.crate_of(member).kind == CrateKind::ThirdParty;
            let provides_all = block.trait_name() == Some("ExactSizeIterator");
            !is_function(&member)
                || !is_aggressive
                || is_only_function && !provides_all
                || REQUIRED_BY_STD.contains(&name)
        } else {
            let is_declared = self.declarations(block, member).into_iter().any(|declared| self.keeps(declared));
            self.is_required(block, member)
                || is_declared && (self.caution != Caution::Aggressive || self.is_used(member, None, Demand::Impls))
        };
        if is_kept {
            self.keep(member);
            for declared in self.declarations(block, member) {
                self.keep(declared);
            }
        }
    }

    /// Whether kept code uses the member's name. A function counts only with this much demand, unless a path names
    /// it together with the type of its `inherent` impl.
    fn is_used(&self, member: ItemId, inherent: Option<&Impl>, least: Demand) -> bool {
        let is_function = matches!(self.program.kind(member), Kind::Function { .. });
        let block = self.program.items[member].owner.and_then(|owner| self.index.impl_of(owner));
        let is_of_a_stand_in =
            block.is_some_and(|block| block.own_types.iter().any(|own| self.seen.stand_ins.contains(own)));
        let uses = self.seen.members.get(self.program.name(member)).into_iter().flatten();
        let mut uses =
            uses.filter(|used| self.index.visible[used.by.index()].contains(&self.program.items[member].krate));
        uses.any(|used| match (inherent, used.of) {
            (Some(block), Receiver::Type(named)) => {
                block.own_types.contains(&named) && (is_of_a_stand_in || self.could_be_meant(member, used.demand))
            }
            (Some(_), Receiver::Foreign) => false,
            (None, Receiver::Type(named)) if self.program.items[member].owner == Some(named) => true,
            _ => !is_function || used.demand >= least || is_of_a_stand_in,
        })
    }

    /// A compiled call means a function that has code, unless the compiler ran it itself.
    fn could_be_meant(&self, member: ItemId, demand: Demand) -> bool {
        !matches!(self.program.kind(member), Kind::Function { is_const: false }) || demand > Demand::Constants
    }

    /// A method call needs its trait in scope, through imports that no path uses.
    fn keep_traits_in_scope(&mut self) {
        let index = self.index.clone();
        for (module, name) in self.seen.scopes.clone() {
            for &declared in index.declarations.get(name.as_str()).into_iter().flatten() {
                let Some(owner) = self.program.items[declared].owner else { continue };
                let is_wanted = self.keeps(declared) || self.is_used(declared, None, Demand::Declarations);
                if is_wanted && self.seen.searched.insert((module, owner)) {
                    let found = self.resolver.trait_in_scope(module, self.program.name(owner));
                    if found.targets.contains(&owner) {
                        self.follow(&crate::program::Resolution { targets: vec![owner], ..found });
                    }
                }
            }
            for trait_name in self.live.names.get(name.as_str()).cloned().into_iter().flatten() {
                let found = self.resolver.trait_in_scope(module, trait_name);
                if found.is_external {
                    self.follow(&found);
                }
            }
        }
    }

    pub(super) fn require_supertraits(&mut self, block: &Impl) {
        for name in block.trait_name().filter(|_| block.traits.is_empty()).map_or(&[][..], supertraits_in_std) {
            self.require(&named(name), &[], &block.for_type);
        }
        for &definition in &block.traits {
            let Kind::Trait { supertraits } = self.program.kind(definition) else { continue };
            for supertrait in supertraits {
                let site = self.program.items[definition].site;
                let (shape, definitions) = resolved(self.program, self.resolver, site, supertrait, 0, &mut Vec::new());
                self.require(&shape.with_self(&block.for_type), &definitions, &block.for_type);
            }
        }
    }

    /// A derived impl calls those of the type's fields, and needs those of its supertraits.
    pub(super) fn require_impls_for_derives(&mut self, item: ItemId) {
        let (program, syntax) = (self.program, &self.program.items[item].syntax);
        for derive in attributes(&syntax.tokens).filter(|attribute| attribute.name() == "derive") {
            for name in comma_separated(derive.arguments()).filter_map(|path| path.last()?.ident()) {
                let types = all_tokens(syntax.core())
                    .filter_map(|token| token.ident())
                    .filter(|it| it.starts_with(char::is_uppercase));
                types.skip(1).for_each(|field| self.require(&named(name), &[], &named(field)));
                supertraits_in_std(name)
                    .iter()
                    .for_each(|supertrait| self.require(&named(supertrait), &[], &named(program.name(item))));
            }
        }
    }

    /// `definitions` are those of the trait, and none for one of std's.
    fn require(&mut self, implemented: &Shape, definitions: &[ItemId], for_type: &Shape) {
        let fits = |block: &&Impl| {
            block.traits == definitions
                && !block.is_opaque
                && block.could_be(Some(implemented), for_type)
                && (*for_type != Shape::Any || block.for_type == Shape::Any)
        };
        self.seen.required.extend(self.index.impls.iter().filter(fits).map(|block| block.id));
    }
}

fn named(name: &str) -> Shape {
    Shape::Named(Path::of_name(name), Vec::new())
}
