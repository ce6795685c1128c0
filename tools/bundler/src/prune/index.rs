//! The impls and traits of a program, with their headers resolved.

use super::Selection;
use crate::program::{CrateId, Extern, ItemId, Namespace, Program, Resolution, Resolver, Site, Step};
use crate::syntax::{Header, Kind, Path, Shape, Token, without_fragments};
use rustc_hash::{FxHashMap, FxHashSet};

/// An alias of an alias may go on this long before it counts as any type. Disabled aliases can form a cycle.
const LONGEST_ALIAS_CHAIN: usize = 8;

pub struct Index<'p> {
    program: &'p Program,
    pub impls: Vec<Impl>,
    /// Places in that list, by the impl's id and by its trait's name.
    by_id: FxHashMap<ItemId, usize>,
    by_trait: FxHashMap<String, Vec<usize>>,
    /// The members of each impl and trait, with those that macros make.
    members: FxHashMap<ItemId, Vec<ItemId>>,
    /// The members of that name in every trait.
    declarations: FxHashMap<&'p str, Vec<ItemId>>,
    /// For each crate, itself and all that it depends on.
    visible: Vec<FxHashSet<CrateId>>,
}

pub struct Impl {
    pub id: ItemId,
    /// The trait and the type, under their original names and without aliases.
    pub implemented: Option<Shape>,
    pub for_type: Shape,
    /// The trait's definitions, of which a `cfg` chooses one. There are none if it is std's.
    pub traits: Vec<ItemId>,
    /// The definitions of the type itself.
    pub self_types: Vec<ItemId>,
    /// For each of the program's types in the header, its definitions.
    pub types: Vec<Vec<ItemId>>,
    /// The aliases that the header names.
    pub aliases: Vec<ItemId>,
    /// Whether its type is a macro call or a function pointer, which has no shape and yet is not every type.
    pub is_opaque: bool,
}

impl<'p> Index<'p> {
    pub fn new(program: &'p Program, resolver: &Resolver) -> Self {
        let mut index = Self {
            program,
            impls: Vec::new(),
            by_id: FxHashMap::default(),
            by_trait: FxHashMap::default(),
            members: FxHashMap::default(),
            declarations: FxHashMap::default(),
            visible: visible_crates(program),
        };
        for (id, item) in program.all_items() {
            if let Some(owner) = item.owner
                && item.expansion.is_none()
            {
                index.members.entry(owner).or_default().push(id);
                if program.is_trait(owner) {
                    index.declarations.entry(program.name(id)).or_default().push(id);
                }
            }
            if let Kind::Impl(header) = &item.syntax.kind {
                let block = Impl::new(program, resolver, id, header);
                index.by_id.insert(id, index.impls.len());
                if let Some(name) = block.trait_name() {
                    index.by_trait.entry(name.into()).or_default().push(index.impls.len());
                }
                index.impls.push(block);
            }
        }
        index
    }

    pub fn members(&self, owner: ItemId) -> &[ItemId] {
        self.members.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub fn member_named(&self, owner: ItemId, name: &str) -> Option<ItemId> {
        self.members(owner).iter().copied().find(|&member| self.program.name(member) == name)
    }

    pub fn declarations(&self, name: &str) -> &[ItemId] {
        self.declarations.get(name).map_or(&[], Vec::as_slice)
    }

    /// Each trait with each of its members.
    pub fn trait_members(&self) -> impl Iterator<Item = (ItemId, ItemId)> {
        self.declarations.values().flatten().filter_map(|&member| Some((self.program.items[member].owner?, member)))
    }

    pub fn impl_of(&self, item: ItemId) -> Option<&Impl> {
        Some(&self.impls[*self.by_id.get(&item)?])
    }

    pub fn impl_around(&self, member: ItemId) -> Option<&Impl> {
        self.impl_of(self.program.items[member].owner?)
    }

    /// The impls of every trait of this name.
    pub fn impls_of(&self, trait_name: &str) -> impl Iterator<Item = &Impl> + use<'_, 'p> {
        self.by_trait.get(trait_name).into_iter().flatten().map(|&place| &self.impls[place])
    }

    pub fn can_see(&self, user: CrateId, other: CrateId) -> bool {
        self.visible[user.index()].contains(&other)
    }
}

fn visible_crates(program: &Program) -> Vec<FxHashSet<CrateId>> {
    let mut all: Vec<FxHashSet<CrateId>> = Vec::new();
    for (id, krate) in program.all_crates() {
        let mut visible = FxHashSet::from_iter([id]);
        for target in krate.externs.values() {
            if let Extern::Crate(dependency) = *target
                && dependency != id
            {
                visible.extend(&all[dependency.index()]);
            }
        }
        all.push(visible);
    }
    all
}

impl Impl {
    fn new(program: &Program, resolver: &Resolver, id: ItemId, header: &Header) -> Self {
        let item = &program.items[id];
        let for_type = resolve(program, resolver, item.site, &header.for_type);
        let mut block = Self {
            id,
            implemented: None,
            is_opaque: for_type.shape == Shape::Any && is_for_macro_or_function(item.syntax.core()),
            for_type: for_type.shape,
            traits: Vec::new(),
            self_types: for_type.definitions,
            types: for_type.types,
            aliases: for_type.aliases,
        };
        if let Some(implemented) = &header.implemented {
            let implemented = resolve(program, resolver, item.site, implemented);
            block.implemented = Some(implemented.shape.with_self(&block.for_type));
            block.aliases.extend(implemented.aliases);
            block.types.extend(implemented.types);
            block.types.retain(|definitions| *definitions != implemented.definitions);
            block.traits = implemented.definitions;
        }
        block
    }

    pub fn trait_name(&self) -> Option<&str> {
        self.implemented.as_ref()?.name()
    }

    pub fn trait_arguments(&self) -> &[Shape] {
        self.implemented.as_ref().map_or(&[], Shape::arguments)
    }

    pub fn is_of_std_trait(&self) -> bool {
        self.implemented.is_some() && self.traits.is_empty()
    }

    pub fn has_its_types(&self, selection: &Selection) -> bool {
        self.types.iter().all(|definitions| selection.keeps_any(definitions))
    }

    /// Whether this could be the impl of that trait for that type. A trait's argument that is left out is `Self`.
    pub fn could_be(&self, implemented: Option<&Shape>, for_type: &Shape) -> bool {
        if self.trait_name() != implemented.and_then(Shape::name) || !self.for_type.overlaps(for_type) {
            return false;
        }
        let ours = self.trait_arguments();
        let theirs = implemented.map_or(&[][..], Shape::arguments);
        (0..ours.len().max(theirs.len()))
            .all(|at| ours.get(at).unwrap_or(&self.for_type).overlaps(theirs.get(at).unwrap_or(for_type)))
    }
}

fn is_for_macro_or_function(block: &[Token]) -> bool {
    let tokens = without_fragments(block);
    let header = tokens.iter().take_while(|token| !token.is("where"));
    header.skip_while(|token| !token.is("for")).any(|token| token.is("!") || token.is("fn"))
}

/// A type or a trait under the names that its parts were defined with.
pub struct ResolvedShape {
    pub shape: Shape,
    /// The definitions of the outermost part.
    pub definitions: Vec<ItemId>,
    /// The definitions of each part that is the program's own.
    types: Vec<Vec<ItemId>>,
    /// The aliases that it names itself.
    aliases: Vec<ItemId>,
}

pub fn resolve(program: &Program, resolver: &Resolver, site: Site, shape: &Shape) -> ResolvedShape {
    let mut shapes = ShapeResolver { program, resolver, types: Vec::new(), aliases: Vec::new() };
    let (shape, definitions) = shapes.resolve(site, shape, 0);
    ResolvedShape { shape, definitions, types: shapes.types, aliases: shapes.aliases }
}

struct ShapeResolver<'r> {
    program: &'r Program,
    resolver: &'r Resolver<'r>,
    types: Vec<Vec<ItemId>>,
    aliases: Vec<ItemId>,
}

impl ShapeResolver<'_> {
    /// Returns the shape and its definitions. `chain` counts the aliases that have led here.
    fn resolve(&mut self, site: Site, shape: &Shape, chain: usize) -> (Shape, Vec<ItemId>) {
        let program = self.program;
        let Shape::Named(path, arguments) = shape else { return (shape.clone(), Vec::new()) };
        let arguments = arguments.iter().map(|argument| self.resolve(site, argument, chain).0).collect();
        let found = self.resolver.path(site, path, Namespace::Type);
        let Some(&target) = found.targets.iter().min_by_key(|&&target| program.items[target].presence) else {
            return (Shape::named(self.name_in_std(path, &found), arguments), Vec::new());
        };
        if found.member.is_some() || chain > LONGEST_ALIAS_CHAIN {
            return (Shape::Any, Vec::new());
        }
        match program.kind(target) {
            Kind::Alias(aliased) => {
                if chain == 0 {
                    self.aliases.push(target);
                }
                self.resolve(program.items[target].site, aliased, chain + 1)
            }
            // A module may have the name of a primitive type.
            Kind::Module => (Shape::named(path.last(), arguments), Vec::new()),
            Kind::Value => (Shape::Any, Vec::new()),
            _ => {
                let name = program.items[target].syntax.name.as_deref().unwrap_or(path.last());
                self.types.push(found.targets.clone());
                (Shape::named(name, arguments), found.targets)
            }
        }
    }

    /// After `use std::vec::Vec as List`, the name of `List` is `Vec`.
    fn name_in_std<'n>(&'n self, path: &'n Path, found: &Resolution) -> &'n str {
        for item in found.steps.iter().filter_map(Step::item) {
            if let Kind::Import(import) = self.program.kind(item)
                && path.as_name() == Some(self.program.name(item))
            {
                return import.path.last();
            }
        }
        path.last()
    }
}
