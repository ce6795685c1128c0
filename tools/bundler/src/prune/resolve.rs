//! What a path may mean.
//!
//! Namespaces and shadowing are ignored: a name means all that it could mean. That can keep too much, which the
//! compiler's evidence corrects, but it cannot drop what is meant.

use super::index::{Index, ModuleId, ROOT, UnitId};
use crate::syntax::{ItemKind, all_tokens};
use std::collections::BTreeSet;

pub struct Resolver {
    /// For each import, where it leads.
    targets: Vec<Targets>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Targets {
    /// The units that are not imports.
    pub units: BTreeSet<UnitId>,
    pub modules: BTreeSet<ModuleId>,
    /// Whether it may be something outside the bundle, or a part of a type.
    pub is_open: bool,
}

#[derive(Default)]
pub struct Resolution {
    pub targets: Targets,
    /// The items, imports and globs that the path is looked up through.
    pub through: Vec<UnitId>,
    /// From this segment on, the names are members of a type or lie outside the bundle.
    pub members_from: Option<usize>,
    /// Whether those names may be inside a module that a macro generates.
    pub is_opaque: bool,
}

impl Targets {
    fn merge(&mut self, other: &Self) {
        self.units.extend(&other.units);
        self.modules.extend(&other.modules);
        self.is_open |= other.is_open;
    }

    fn is_empty(&self) -> bool {
        self.units.is_empty() && self.modules.is_empty()
    }
}

impl Resolver {
    /// Resolves the imports against each other until nothing more is learnt.
    pub fn new(index: &Index) -> Self {
        let mut resolver = Self { targets: vec![Targets::default(); index.units.len()] };
        for is_final in [false, true] {
            let mut changed = true;
            while std::mem::take(&mut changed) {
                for (id, unit) in index.units.iter().enumerate() {
                    let Some(leaf) = &unit.leaf else { continue };
                    let mut found = resolver.resolve(index, unit.module, &leaf.segments()).targets;
                    // Until every import inside the bundle is known, an unknown name proves nothing.
                    found.is_open &= is_final;
                    found.merge(&resolver.targets[id]);
                    changed |= found != resolver.targets[id];
                    resolver.targets[id] = found;
                }
            }
        }
        resolver
    }

    /// Where a unit leads if it is an import, and otherwise the unit itself.
    pub fn targets(&self, index: &Index, id: UnitId) -> Targets {
        match &index.units[id] {
            unit if unit.leaf.is_some() => self.targets[id].clone(),
            unit if unit.kind() == ItemKind::ExternCrate => Targets { is_open: true, ..Targets::default() },
            unit => Targets { units: [id].into(), modules: unit.inner.into_iter().collect(), is_open: false },
        }
    }

    pub fn resolve(&self, index: &Index, module: ModuleId, path: &[&str]) -> Resolution {
        let mut found = Resolution::default();
        found.targets.modules.insert(module);
        for (position, &segment) in path.iter().enumerate() {
            let outer = std::mem::take(&mut found.targets);
            let mut others =
                outer.units.iter().map(|&id| index.units[id].kind()).filter(|&kind| kind != ItemKind::Module);
            let has_members =
                others.clone().any(|kind| !matches!(kind, ItemKind::Function | ItemKind::Value | ItemKind::MacroRules));
            if outer.is_open || has_members || outer.modules.is_empty() {
                found.members_from.get_or_insert(position);
                found.is_opaque |= others.any(|kind| kind == ItemKind::MacroCall);
                found.targets.is_open = true;
            }
            for &scope in &outer.modules {
                let keyword = match segment {
                    "crate" | "$crate" => Some(ROOT),
                    "self" => Some(scope),
                    "super" => index.modules[scope].parent,
                    _ => None,
                };
                let known = found.through.len();
                match keyword {
                    Some(module) => found.targets.modules.extend([module]),
                    None => self.look_up(index, scope, segment, &mut found),
                }
                if position == 0 {
                    let in_crate = index
                        .ancestors(scope)
                        .filter(|&outer| index.modules[outer].krate == index.modules[scope].krate);
                    found
                        .through
                        .extend(in_crate.filter_map(|outer| index.modules[outer].macros.get(segment)).flatten());
                }
                for at in known..found.through.len() {
                    if index.units[found.through[at]].leaf.as_ref().is_none_or(|leaf| leaf.name != "*") {
                        found.targets.merge(&self.targets(index, found.through[at]));
                    }
                }
            }
            found.targets.is_open |= position == 0 && found.targets.is_empty();
        }
        found
    }

    /// Adds the bindings of `name` in `scope`, and the globs that may bring it there.
    fn look_up(&self, index: &Index, scope: ModuleId, name: &str, found: &mut Resolution) {
        let binds = |module: ModuleId| {
            let bindings = index.modules[module].bindings.get(name).into_iter().flatten().copied();
            bindings
                .filter(move |&id| !index.units[id].item.is_private() || self.sees_private(index, scope, module, id))
        };
        // A glob from an enum or from outside the bundle, which may hold the name.
        let may_hold = |glob: &UnitId| {
            let has_variant = |&id: &UnitId| {
                index.units[id].inner.is_none() && all_tokens(index.units[id].item.core).any(|token| token.text == name)
            };
            self.targets[*glob].is_open || self.targets[*glob].units.iter().any(has_variant)
        };
        let reached = self.behind_globs(index, scope);
        let known = found.through.len();
        found.through.extend(reached.iter().flat_map(|&module| binds(module)));
        let is_certain = |&id: &UnitId| index.units[id].kind() != ItemKind::MacroCall;
        let is_bound = found.through[known..].iter().any(is_certain);
        for &glob in reached.iter().flat_map(|&module| &index.modules[module].globs) {
            let mut behind = self.targets[glob].modules.iter().flat_map(|&module| self.behind_globs(index, module));
            found.targets.is_open |= !is_bound && may_hold(&glob);
            if may_hold(&glob)
                || behind
                    .any(|module| binds(module).next().is_some() || index.modules[module].globs.iter().any(may_hold))
            {
                found.through.push(glob);
            }
        }
    }

    fn sees_private(&self, index: &Index, scope: ModuleId, module: ModuleId, binding: UnitId) -> bool {
        // What a macro call, a foreign block or an exported macro binds has a visibility of its own.
        matches!(index.units[binding].kind(), ItemKind::MacroCall | ItemKind::Foreign | ItemKind::MacroRules)
            || index.ancestors(scope).any(|ancestor| ancestor == module)
    }

    /// A module, and every module that its globs draw from.
    pub fn behind_globs(&self, index: &Index, module: ModuleId) -> Vec<ModuleId> {
        let (mut reached, mut next) = (vec![module], 0);
        while let Some(&from) = reached.get(next) {
            for &target in index.modules[from].globs.iter().flat_map(|&glob| &self.targets[glob].modules) {
                if !reached.contains(&target) {
                    reached.push(target);
                }
            }
            next += 1;
        }
        reached
    }
}
