//! The resolver's search through glob imports. It takes time in proportion to the globs that it passes.

use super::{ItemId, Namespace, Presence, Resolution, Resolver, Step};
use crate::syntax::{Kind, Visibility};
use rustc_hash::FxHashMap;

/// A module that globs lead to.
struct Visit {
    module: ItemId,
    /// The module whose glob it is.
    viewer: ItemId,
    /// Each visit that it is reached from, with the glob there.
    routes: Vec<(usize, ItemId)>,
}

impl Resolver<'_> {
    pub(super) fn is_visible(&self, item: ItemId, module: ItemId, viewer: ItemId) -> bool {
        let is_within =
            |outer: ItemId| viewer == outer || self.program.ancestors(viewer).any(|ancestor| ancestor == outer);
        match self.program.items[item].syntax.visibility {
            _ if matches!(self.program.kind(item), Kind::Macro(_) | Kind::MacroCall) => true,
            Visibility::Public => true,
            Visibility::Crate => self.program.items[viewer].krate == self.program.items[module].krate,
            Visibility::Super => is_within(self.program.items[module].site.module),
            Visibility::Private => is_within(module),
        }
    }

    pub(super) fn globs(&self, module: ItemId, viewer: ItemId) -> impl Iterator<Item = ItemId> {
        let globs = self.program.bindings.globs(module).iter().copied();
        globs.filter(move |&glob| self.is_visible(glob, module, viewer))
    }

    /// Visits a module and those that its globs lead to, each once. `look` gets a module and the one that imports
    /// from it, and returns what it finds there and whether to go on to that module's globs.
    pub(super) fn search(
        &self,
        start: ItemId,
        look: impl Fn(ItemId, ItemId) -> (Resolution, bool),
        found: &mut Resolution,
    ) {
        let (mut visits, mut hits) = (vec![Visit { module: start, viewer: start, routes: Vec::new() }], Vec::new());
        let mut places = FxHashMap::from_iter([((start, true), 0)]);
        let mut next = 0;
        while let Some(&Visit { module, viewer, .. }) = visits.get(next) {
            let (here, goes_on) = look(module, viewer);
            if here.is_found() {
                found.add(&here);
                hits.push(next);
            }
            for glob in self.globs(module, viewer).filter(|_| goes_on) {
                for &target in &self.import(glob, Namespace::Type).targets {
                    // A module shows more to its descendants, so it is worth a second visit from one.
                    let sees_all =
                        places.contains_key(&(target, true)) || self.program.ancestors(module).any(|it| it == target);
                    let place = *places.entry((target, sees_all)).or_insert(visits.len());
                    if place == visits.len() {
                        visits.push(Visit { module: target, viewer: module, routes: Vec::new() });
                    }
                    // Another target may take another route.
                    let is_conditional =
                        |&(_, glob): &(usize, ItemId)| self.program.items[glob].presence != Presence::Always;
                    if place != 0 && visits[place].routes.iter().all(is_conditional) {
                        visits[place].routes.push((next, glob));
                    }
                }
            }
            next += 1;
        }
        while let Some(hit) = hits.pop() {
            for (from, glob) in std::mem::take(&mut visits[hit].routes) {
                found.steps.extend(self.import(glob, Namespace::Type).steps.iter().cloned());
                found.steps.push(Step::Item(visits[hit].module));
                hits.push(from);
            }
        }
    }
}
