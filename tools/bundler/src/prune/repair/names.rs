//! The remedies for a name that rustc cannot find.

use super::{CompileError, Repair};
use crate::program::{ItemId, Namespace, Step};
use crate::syntax::Shape;

/// "cannot find `f` in `m`" quotes a name and a place. An error that quotes more is about something else.
const MOST_SUBJECTS: usize = 2;

pub fn shortened_items(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let Some(item) = error.item else { return Vec::new() };
    let around = repair.program.items[item].owner.into_iter().chain([item]);
    around.filter(|&item| repair.selection.is_shortened(item)).collect()
}

/// What has the name that the error could not find: something in scope there, or else a member or an item anywhere.
pub fn unresolved(repair: &Repair, error: &CompileError) -> Vec<ItemId> {
    let Some(item) = error.item else { return Vec::new() };
    if !error.missing.is_empty() {
        return Vec::new();
    }
    let found = in_module(repair, error, repair.program.items[item].site.module);
    if found.is_empty() { anywhere(repair, error, item) } else { found }
}

/// The items and imports of the module that give it the error's subject, or a trait that the error suggests.
fn in_module(repair: &Repair, error: &CompileError, module: ItemId) -> Vec<ItemId> {
    let subject = error.subjects.first().map_or("", String::as_str);
    let mut items = Vec::new();
    for name in &error.words {
        let as_type = repair.resolver.trait_in_scope(module, name);
        let is_subject = subject.split("::").any(|segment| segment == name);
        let is_trait =
            as_type.is_external || as_type.targets.iter().any(|&it| repair.program.is_trait(it) && repair.keeps(it));
        if is_subject || is_trait {
            for found in [as_type, repair.resolver.name(module, name, Namespace::Value)] {
                items.extend(&found.targets);
                items.extend(found.steps.iter().filter_map(Step::item));
            }
        }
    }
    items.retain(|&item| !repair.keeps(item));
    items
}

fn anywhere(repair: &Repair, error: &CompileError, user: ItemId) -> Vec<ItemId> {
    let program = repair.program;
    let Some(name) = error.subjects.first().and_then(|subject| subject.rsplit("::").next()) else { return Vec::new() };
    let mut items = Vec::new();
    for (id, item) in program.all_items() {
        if program.name(id) != name || repair.keeps(id) || !repair.index.can_see(program.items[user].krate, item.krate)
        {
            continue;
        }
        let is_likely = match (repair.index.impl_around(id), item.owner) {
            (Some(block), _) => block.has_its_types(repair.selection) && quotes_type(error, &block.for_type),
            (None, Some(definition)) => repair.keeps(definition),
            (None, None) => repair.keeps(item.site.module) && error.subjects.len() <= MOST_SUBJECTS,
        };
        if is_likely {
            items.push(id);
        }
    }
    items
}

/// Whether the type is among those that follow the missing name.
fn quotes_type(error: &CompileError, wanted: &Shape) -> bool {
    let mut parts = error.shapes.iter().skip(1).flat_map(Shape::parts);
    parts.any(|part| part.name().is_some() && wanted.overlaps(part))
}
