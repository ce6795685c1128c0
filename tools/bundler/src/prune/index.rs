//! The impls and traits of a program, with their headers resolved.

use crate::program::{CrateId, Extern, ItemId, Namespace, Program, Resolver, Site};
use crate::syntax::{Kind, Path, Shape, Token, without_fragments};
use rustc_hash::{FxHashMap, FxHashSet};

/// An alias of an alias may go on this long before it counts as any type.
const LONGEST_ALIAS_CHAIN: usize = 8;

#[derive(Default)]
pub struct Index<'p> {
    pub impls: Vec<Impl>,
    /// The place of each impl in that list.
    places: FxHashMap<ItemId, usize>,
    /// The members of each impl and trait, with those that macros make.
    members: FxHashMap<ItemId, Vec<ItemId>>,
    /// The members of that name in every trait.
    pub declarations: FxHashMap<&'p str, Vec<ItemId>>,
    /// For each crate, itself and all below it.
    pub visible: Vec<FxHashSet<CrateId>>,
}

pub struct Impl {
    pub id: ItemId,
    /// The trait and the type, under their original names and without aliases.
    pub implemented: Option<Shape>,
    pub for_type: Shape,
    /// The trait's definitions. There are none if it is std's.
    pub traits: Vec<ItemId>,
    /// The definitions of the type itself.
    pub own_types: Vec<ItemId>,
    /// For each of the program's types in the header, its definitions.
    pub types: Vec<Vec<ItemId>>,
    /// Whether its type is a macro call or a function pointer, which has no shape and yet is not every type.
    pub is_opaque: bool,
}

impl<'p> Index<'p> {
    pub fn new(program: &'p Program, resolver: &Resolver) -> Self {
        let mut index = Self::default();
        for (id, krate) in program.all_crates() {
            let below = krate.externs.values().flat_map(|target| match target {
                Extern::Crate(target) if *target < id => index.visible[target.index()].iter().copied().collect(),
                _ => Vec::new(),
            });
            let visible = below.chain([id]).collect();
            index.visible.push(visible);
        }
        for (id, item) in program.all_items() {
            if let Some(owner) = item.owner.filter(|_| item.expansion.is_none()) {
                index.members.entry(owner).or_default().push(id);
                if matches!(program.kind(owner), Kind::Trait { .. }) {
                    index.declarations.entry(program.name(id)).or_default().push(id);
                }
            }
            if let Kind::Impl(header) = &item.syntax.kind {
                let mut types = Vec::new();
                let mut resolve = |shape| resolved(program, resolver, item.site, shape, 0, &mut types);
                let (for_type, own_types) = resolve(&header.for_type);
                let (implemented, traits) = header.implemented.as_ref().map(resolve).unzip();
                let (implemented, traits) =
                    (implemented.map(|shape| shape.with_self(&for_type)), traits.unwrap_or_default());
                types.retain(|definitions| *definitions != traits);
                index.places.insert(id, index.impls.len());
                let is_opaque = for_type == Shape::Any && is_for_macro_or_function(item.syntax.core());
                index.impls.push(Impl { id, implemented, for_type, traits, own_types, types, is_opaque });
            }
        }
        index
    }

    pub fn members(&self, owner: ItemId) -> &[ItemId] {
        self.members.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub fn impl_of(&self, item: ItemId) -> Option<&Impl> {
        self.places.get(&item).map(|&place| &self.impls[place])
    }
}

impl Impl {
    pub fn trait_name(&self) -> Option<&str> {
        self.implemented.as_ref().and_then(Shape::name)
    }

    /// Whether this could be the impl of that trait for that type. A trait's argument that is left out is `Self`.
    pub fn could_be(&self, implemented: Option<&Shape>, for_type: &Shape) -> bool {
        let (ours, theirs) = (
            self.implemented.as_ref().map_or(&[][..], Shape::arguments),
            implemented.map_or(&[][..], Shape::arguments),
        );
        let agrees = |at: usize| ours.get(at).unwrap_or(&self.for_type).overlaps(theirs.get(at).unwrap_or(for_type));
        self.trait_name() == implemented.and_then(Shape::name)
            && self.for_type.overlaps(for_type)
            && (0..ours.len().max(theirs.len())).all(agrees)
    }
}

fn is_for_macro_or_function(block: &[Token]) -> bool {
    let tokens = without_fragments(block);
    let header = tokens.iter().take_while(|token| !token.is("where"));
    header.skip_while(|token| !token.is("for")).any(|token| token.is("!") || token.is("fn"))
}

/// The shape under the names that its types were defined with, and the definitions of the outermost. Those of all of
/// them are added to `types`.
pub fn resolved(
    program: &Program,
    resolver: &Resolver,
    site: Site,
    shape: &Shape,
    aliases: usize,
    types: &mut Vec<Vec<ItemId>>,
) -> (Shape, Vec<ItemId>) {
    let Shape::Named(path, arguments) = shape else { return (Shape::Any, Vec::new()) };
    let arguments =
        arguments.iter().map(|argument| resolved(program, resolver, site, argument, aliases, types).0).collect();
    let found = resolver.path(site, path, Namespace::Type);
    let Some(&target) = found.targets.iter().min_by_key(|&&target| program.items[target].presence) else {
        // A renamed type of std's has its first name in the import that the path goes through.
        let original = found.steps.iter().find_map(|step| match step {
            &crate::program::Step::Item(item) if path.as_name() == Some(program.name(item)) => match program.kind(item)
            {
                Kind::Import(import) => Some(import.path.last()),
                _ => None,
            },
            _ => None,
        });
        return (Shape::Named(Path::of_name(original.unwrap_or(path.last())), arguments), Vec::new());
    };
    match program.kind(target) {
        _ if found.member.is_some() || aliases > LONGEST_ALIAS_CHAIN => (Shape::Any, Vec::new()),
        Kind::Alias(aliased) => resolved(program, resolver, program.items[target].site, aliased, aliases + 1, types),
        // A module may have the name of a primitive type.
        Kind::Module => (Shape::Named(Path::of_name(path.last()), arguments), Vec::new()),
        Kind::Value => (Shape::Any, Vec::new()),
        _ => {
            let name = program.items[target].syntax.name.as_deref().unwrap_or(path.last());
            types.push(found.targets.clone());
            (Shape::Named(Path::of_name(name), arguments), found.targets)
        }
    }
}
