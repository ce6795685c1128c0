//! Finding the items behind the functions that got code.

use super::Evidence;
use super::evidence::CompiledFunction;
use super::index::Index;
use crate::program::{ItemId, Presence, Program};
use crate::syntax::{Kind, Shape, all_tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

#[derive(Default)]
pub struct Live<'e> {
    /// The items that have code.
    items: FxHashSet<ItemId>,
    /// The versions of those methods for other targets.
    pub disabled_twins: FxHashSet<ItemId>,
    /// The impls that are used through a method that their trait provides.
    pub impls: FxHashSet<ItemId>,
    /// The name of every function with code, std's too, and the traits that have it as a method.
    names: FxHashMap<&'e str, FxHashSet<&'e str>>,
    /// For each of std's inherent methods with code, the types that it is called on.
    std_methods: FxHashMap<&'e str, Vec<&'e Shape>>,
    /// The names of the types that a library's generic code is used with.
    type_names: FxHashSet<&'e str>,
    /// The lengths of the tuples among those types.
    tuple_lengths: FxHashSet<usize>,
    /// Those types by their names, if they have arguments.
    instances: FxHashMap<&'e str, FxHashSet<&'e Shape>>,
    /// What each impl has code for.
    impl_instances: FxHashMap<ItemId, FxHashSet<ImplInstance<'e>>>,
}

/// One use of an impl, with its type parameters filled in.
#[derive(PartialEq, Eq, Hash)]
pub struct ImplInstance<'e> {
    pub for_type: &'e Shape,
    pub trait_arguments: &'e [Shape],
}

impl<'e> Live<'e> {
    pub fn find(program: &Program, index: &Index, evidence: &'e Evidence) -> Self {
        let holders = functions_by_name(program);
        let mut live = Self::default();
        let mut outer_functions = Vec::new();
        for function in &evidence.functions {
            live.add_names(function);
            let namesakes = holders.get(function.name.as_str()).map_or(&[][..], Vec::as_slice);
            let found = items_of(function, namesakes, program, index);
            if !found.iter().any(|&item| index.impl_around(item).is_some()) {
                live.add_impls_that_inherit(function, index);
            }
            for &namesake in namesakes {
                if program.items[namesake].presence == Presence::Disabled
                    && found.iter().any(|&item| program.items[item].krate == program.items[namesake].krate)
                    && is_method_of_fitting_impl(function, namesake, program, index) == Some(true)
                {
                    live.disabled_twins.insert(namesake);
                }
            }
            let mut outer = Vec::new();
            for item in found {
                if program.name(item) == function.name {
                    live.items.insert(item);
                    live.add_impl_instance(function, item, index);
                } else {
                    outer.push(item);
                }
            }
            outer_functions.push(outer);
        }
        // Of a macro's copies of a function, the one that has code also has the code of the functions inside it.
        for copies in outer_functions {
            if !copies.iter().any(|item| live.items.contains(item)) {
                live.items.extend(copies);
            }
        }
        live
    }

    fn add_names(&mut self, function: &'e CompiledFunction) {
        self.names.entry(&function.name).or_default().extend(function.trait_name());
        if function.place.is_none() {
            if let (Some(for_type), None) = (&function.for_type, &function.implemented) {
                self.std_methods.entry(&function.name).or_default().push(for_type);
            }
            return;
        }
        let shapes = function.arguments.iter().chain(&function.for_type).chain(&function.implemented);
        for shape in shapes.flat_map(Shape::parts) {
            let Some(name) = shape.name() else { continue };
            self.type_names.insert(name);
            self.tuple_lengths.extend(tuple_length(shape));
            if !shape.arguments().is_empty() {
                self.instances.entry(name).or_default().insert(shape);
            }
        }
    }

    fn add_impl_instance(&mut self, function: &'e CompiledFunction, member: ItemId, index: &Index) {
        let (Some(block), Some(for_type)) = (index.impl_around(member), &function.for_type) else { return };
        let trait_arguments = function.implemented.as_ref().map_or(&[][..], Shape::arguments);
        self.impl_instances.entry(block.id).or_default().insert(ImplInstance { for_type, trait_arguments });
    }

    fn add_impls_that_inherit(&mut self, function: &CompiledFunction, index: &Index) {
        let (Some(trait_name), Some(for_type)) = (function.trait_name(), &function.for_type) else { return };
        for block in index.impls_of(trait_name) {
            if block.could_be(function.implemented.as_ref(), for_type) {
                self.impls.insert(block.id);
            }
        }
    }

    pub fn has_code(&self, item: ItemId) -> bool {
        self.items.contains(&item)
    }

    pub fn instances_of_impl(&self, block: ItemId) -> impl Iterator<Item = &ImplInstance<'e>> {
        self.impl_instances.get(&block).into_iter().flatten()
    }

    pub fn has_function_named(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn traits_with_method(&self, name: &str) -> impl Iterator<Item = &'e str> + use<'_, 'e> {
        self.names.get(name).into_iter().flatten().copied()
    }

    pub fn std_types_with_method(&self, name: &str) -> &[&'e Shape] {
        self.std_methods.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a library's generic code may be used with this type, whatever its arguments.
    pub fn has_type(&self, shape: &Shape) -> bool {
        match tuple_length(shape) {
            Some(length) => self.tuple_lengths.contains(&length),
            None => shape.name().is_none_or(|name| self.type_names.contains(name)),
        }
    }

    /// Whether a library's generic code is used with this type and these arguments.
    pub fn has_instance(&self, shape: &Shape) -> bool {
        let Some(instances) = self.instances.get(shape.name().unwrap_or_default()) else { return false };
        instances.iter().any(|instance| instance.overlaps(shape))
    }
}

fn tuple_length(shape: &Shape) -> Option<usize> {
    if shape.name() == Some("()") { Some(shape.arguments().len()) } else { None }
}

/// For each name, the functions that have it, and the items that have such a function inside.
fn functions_by_name(program: &Program) -> FxHashMap<&str, Vec<ItemId>> {
    let mut holders: FxHashMap<&str, Vec<ItemId>> = FxHashMap::default();
    for (id, item) in program.all_items() {
        let is_leaf = matches!(item.syntax.kind, Kind::Function { .. } | Kind::Value | Kind::Unknown | Kind::MacroCall);
        if !is_leaf || item.expansion.is_some() {
            continue;
        }
        let mut follows_keyword = false;
        for token in all_tokens(&item.syntax.tokens) {
            if follows_keyword && let Some(name) = token.ident() {
                holders.entry(name).or_default().push(id);
            }
            follows_keyword = token.is("fn");
        }
    }
    holders
}

/// The copies that a macro makes of a function share its line, so their impls' headers tell them apart.
fn items_of(function: &CompiledFunction, namesakes: &[ItemId], program: &Program, index: &Index) -> Vec<ItemId> {
    let Some((file, line)) = &function.place else { return Vec::new() };
    let covers = |item: ItemId| program.items[item].syntax.covers(file, *line);
    let fits = |item: ItemId| is_method_of_fitting_impl(function, item, program, index) != Some(false);
    let mut found: Vec<ItemId> = namesakes.iter().copied().filter(|&item| covers(item)).collect();
    if found.is_empty() {
        // Older compilers give the line of a macro's call, and so do all of them for a procedural macro.
        for &item in namesakes {
            if (program.calls_around(item).any(covers) || is_generated_for(file, item, program)) && fits(item) {
                found.push(item);
            }
        }
    } else if found.iter().any(|&item| fits(item)) {
        found.retain(|&item| fits(item));
    }
    found
}

/// Whether the header of the item's impl agrees with the symbol. There is no answer unless both are methods.
fn is_method_of_fitting_impl(
    function: &CompiledFunction,
    item: ItemId,
    program: &Program,
    index: &Index,
) -> Option<bool> {
    if program.name(item) != function.name {
        return None;
    }
    Some(index.impl_around(item)?.could_be(function.implemented.as_ref(), function.for_type.as_ref()?))
}

/// Whether a procedural macro wrote the function, for the package that has this file.
fn is_generated_for(file: &Path, function: ItemId, program: &Program) -> bool {
    let keyword = program.items[function].syntax.core().iter().find(|token| token.is("fn"));
    keyword.is_some_and(|keyword| keyword.span.source.path.is_none())
        && file.starts_with(&program.crate_of(function).package_dir)
}
