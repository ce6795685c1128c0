//! Finding the items behind the functions that got code.

use super::Evidence;
use super::evidence::Function;
use super::index::Index;
use crate::program::{ItemId, Presence, Program};
use crate::syntax::{Kind, Shape, all_tokens};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Live<'e> {
    /// The items that have code.
    pub items: FxHashSet<ItemId>,
    /// The impls that are used through a method that their trait provides.
    pub impls: FxHashSet<ItemId>,
    /// The name of every function with code, std's too, and the traits that have it as a method.
    pub names: FxHashMap<&'e str, FxHashSet<&'e str>>,
    /// The names of the types that a library's generic code is used with.
    type_names: FxHashSet<&'e str>,
    /// The lengths of the tuples among those types.
    tuple_lengths: FxHashSet<usize>,
}

impl<'e> Live<'e> {
    pub fn find(program: &Program, index: &Index, evidence: &'e Evidence) -> Self {
        let holders = functions_by_name(program);
        let mut by_trait: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for block in &index.impls {
            by_trait.entry(block.trait_name().unwrap_or_default()).or_default().push(block);
        }
        let mut live = Self::default();
        let mut outer_functions = Vec::new();
        for function in &evidence.functions {
            let trait_name = function.implemented.as_ref().and_then(Shape::name);
            live.names.entry(&function.name).or_default().extend(trait_name);
            let namesakes = holders.get(function.name.as_str()).map_or(&[][..], Vec::as_slice);
            let found = items_of(function, namesakes, program, index);
            if function.place.is_some() {
                let shapes = function.arguments.iter().chain(&function.for_type).chain(&function.implemented);
                for shape in shapes.flat_map(Shape::parts) {
                    live.type_names.extend(shape.name());
                    live.tuple_lengths.extend(tuple_length(shape));
                }
            }
            let is_in_impl =
                |&item: &ItemId| program.items[item].owner.is_some_and(|owner| index.impl_of(owner).is_some());
            if let (Some(name), Some(for_type)) =
                (trait_name.filter(|_| !found.iter().any(is_in_impl)), &function.for_type)
            {
                let blocks = by_trait.get(name).into_iter().flatten();
                live.impls.extend(
                    blocks
                        .filter(|block| block.could_be(function.implemented.as_ref(), for_type))
                        .map(|block| block.id),
                );
            }
            // Another target may have its own version of a method.
            let is_counterpart = |&item: &ItemId| {
                let block = program.items[item].owner.and_then(|owner| index.impl_of(owner));
                program.items[item].presence == Presence::Disabled
                    && program.name(item) == function.name
                    && found.iter().any(|&here| program.items[here].krate == program.items[item].krate)
                    && block
                        .zip(function.for_type.as_ref())
                        .is_some_and(|(block, for_type)| block.could_be(function.implemented.as_ref(), for_type))
            };
            live.items.extend(namesakes.iter().copied().filter(is_counterpart));
            let (own, outer): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|&item| program.name(item) == function.name);
            live.items.extend(own);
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

    /// Whether a library's generic code may be used with this type.
    pub fn has_type(&self, shape: &Shape) -> bool {
        match tuple_length(shape) {
            Some(length) => self.tuple_lengths.contains(&length),
            None => shape.name().is_none_or(|name| self.type_names.contains(name)),
        }
    }
}

fn tuple_length(shape: &Shape) -> Option<usize> {
    (shape.name() == Some("()")).then(|| shape.arguments().len())
}

/// For each name, the functions that have it, and the items that have such a function inside.
fn functions_by_name(program: &Program) -> FxHashMap<&str, Vec<ItemId>> {
    let mut holders: FxHashMap<&str, Vec<ItemId>> = FxHashMap::default();
    for (id, item) in program.all_items() {
        let is_leaf = matches!(item.syntax.kind, Kind::Function { .. } | Kind::Value | Kind::Unknown | Kind::MacroCall);
        if is_leaf && item.expansion.is_none() {
            let mut follows_keyword = false;
            for token in all_tokens(&item.syntax.tokens) {
                if let Some(name) = token.ident().filter(|_| follows_keyword) {
                    holders.entry(name).or_default().push(id);
                }
                follows_keyword = token.is("fn");
            }
        }
    }
    holders
}

/// The copies that a macro makes of a function share its line, so their impls' headers tell them apart.
fn items_of(function: &Function, namesakes: &[ItemId], program: &Program, index: &Index) -> Vec<ItemId> {
    let Some((file, line)) = &function.place else { return Vec::new() };
    let covers = |item: ItemId| program.items[item].syntax.covers(file, *line);
    let fits = |&item: &ItemId| {
        let block = program.items[item].owner.and_then(|owner| index.impl_of(owner));
        match (block, &function.for_type) {
            (Some(block), Some(for_type)) if program.name(item) == function.name => {
                block.could_be(function.implemented.as_ref(), for_type)
            }
            _ => true,
        }
    };
    let on_the_line: Vec<ItemId> = namesakes.iter().copied().filter(|&item| covers(item)).collect();
    if on_the_line.is_empty() {
        // Older compilers give the line of a macro's call, and so do all of them for a procedural macro.
        let is_generated = |item: ItemId| {
            let keyword = program.items[item].syntax.core().iter().find(|token| token.is("fn"));
            keyword.is_some_and(|keyword| keyword.span.source.path.is_none())
                && file.starts_with(&program.crate_of(item).package_dir)
        };
        return namesakes
            .iter()
            .copied()
            .filter(|&item| program.calls_around(item).any(covers) || is_generated(item))
            .filter(fits)
            .collect();
    }
    let fitting: Vec<ItemId> = on_the_line.iter().copied().filter(fits).collect();
    if fitting.is_empty() { on_the_line } else { fitting }
}
