//! Name resolution: what a path means, and which imports it goes through.
//!
//! It finds every alternative that a `cfg` leaves open. Where it is unsure it finds more, and the proof has the last
//! word.

use super::{Binding, Extern, ItemId, Presence, Program};
use crate::Edition;
use crate::syntax::{Import, Kind, Path, is_std_macro};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

/// Where a name is used.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub module: ItemId,
    /// The last `macro_rules!` before it that is still in scope. That item's own site leads to the one before.
    pub last_macro: Option<ItemId>,
}

/// Something that a path needs on its way.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// An import or a module.
    Item(ItemId),
    /// A module uses a crate's name, which no item there declares.
    Extern { module: ItemId, name: String },
    /// A module uses a library's exported macro by its bare name, without importing it.
    ExportedMacro { module: ItemId, definition: ItemId },
}

#[derive(Clone, Debug, Default)]
pub struct Resolution {
    pub targets: Vec<ItemId>,
    /// Whether it leads into std.
    pub is_external: bool,
    pub steps: Vec<Step>,
    /// The segment that follows a type or a trait, as in `Point::new`.
    pub member: Option<String>,
}

pub struct Resolver<'p> {
    pub(super) program: &'p Program,
    imports: RefCell<FxHashMap<(ItemId, Namespace), Rc<Resolution>>>,
    /// The imports that are being resolved.
    open: RefCell<Vec<ItemId>>,
    /// The lowest place in `open` that a cycle has run into.
    cycle: Cell<usize>,
    /// The imports that failed in a cycle. They are not tried again until the outermost import is finished.
    failed: RefCell<FxHashSet<(ItemId, Namespace)>>,
}

impl Step {
    pub fn item(&self) -> Option<ItemId> {
        match *self {
            Self::Item(item) => Some(item),
            _ => None,
        }
    }
}

impl Resolution {
    pub fn is_found(&self) -> bool {
        self.is_external || !self.targets.is_empty()
    }

    fn of(target: ItemId) -> Self {
        Self { targets: vec![target], ..Self::default() }
    }

    pub(super) fn add(&mut self, other: &Self) {
        let new: Vec<_> = other.targets.iter().filter(|target| !self.targets.contains(target)).collect();
        self.targets.extend(new);
        self.is_external |= other.is_external;
        self.steps.extend(other.steps.iter().cloned());
        self.steps.sort_unstable();
        self.steps.dedup();
    }
}

impl<'p> Resolver<'p> {
    pub fn new(program: &'p Program) -> Self {
        let (imports, open, failed) = Default::default();
        Self { program, imports, open, cycle: Cell::new(usize::MAX), failed }
    }

    /// Resolves a path in an expression, a type, a pattern or a macro call.
    pub fn path(&self, site: Site, path: &Path, namespace: Namespace) -> Resolution {
        self.follow(site, path, namespace, |name, namespace| {
            let found = self.name(site.module, name, namespace);
            if found.is_found() { found } else { self.prelude(site.module, name, namespace) }
        })
    }

    /// Resolves the path of a `use`.
    pub fn import_path(&self, site: Site, import: &Import, namespace: Namespace) -> Resolution {
        let is_relative = matches!(import.path.segments[0].as_str(), "self" | "super" | "crate");
        if !is_relative && self.edition(site, &import.path) == Edition::E2015 {
            return self.path(site, &Path { is_global: true, ..import.path.clone() }, namespace);
        }
        // If a glob and a crate both had the first name, rustc would have refused the import.
        self.follow(site, &import.path, namespace, |name, namespace| {
            let prelude = self.prelude(site.module, name, namespace);
            let found = match prelude.is_found() {
                true => self.own(site.module, name, Binding::Name, namespace, site.module).0,
                false => self.name(site.module, name, namespace),
            };
            if found.is_found() { found } else { prelude }
        })
    }

    /// What a module's own items and its globs make of a name.
    pub fn name(&self, module: ItemId, name: &str, namespace: Namespace) -> Resolution {
        self.bound(module, name, Binding::Name, namespace)
    }

    fn bound(&self, module: ItemId, name: &str, binding: Binding, namespace: Namespace) -> Resolution {
        let mut found = Resolution::default();
        if self.program.bindings.is_bound_anywhere(name, binding) {
            self.search(
                module,
                |visited, viewer| {
                    let (own, is_final) = self.own(visited, name, binding, namespace, viewer);
                    (own, !is_final || binding == Binding::Renamed)
                },
                &mut found,
            );
        }
        found
    }

    /// What brings a trait of this name into a module's scope, for calling its methods.
    pub fn trait_in_scope(&self, module: ItemId, name: &str) -> Resolution {
        let mut found = self.name(module, name, Namespace::Type);
        found.add(&self.bound(module, name, Binding::Renamed, Namespace::Type));
        found
    }

    /// The globs that bring names of std into a module. Nobody here knows which names those are.
    pub fn external_globs(&self, module: ItemId) -> Resolution {
        let mut found = Resolution::default();
        self.search(
            module,
            |visited, viewer| {
                let mut external = Resolution::default();
                for glob in self.globs(visited, viewer).filter(|&glob| self.import(glob, Namespace::Type).is_external) {
                    external.add(&self.import(glob, Namespace::Type));
                }
                (external, true)
            },
            &mut found,
        );
        found
    }

    /// What an import or an `extern crate` leads to. It is among the steps itself.
    pub fn import(&self, item: ItemId, namespace: Namespace) -> Rc<Resolution> {
        if let Some(known) = self.imports.borrow().get(&(item, namespace)) {
            return known.clone();
        }
        let depth = self.open.borrow().len();
        if let Some(place) = self.open.borrow().iter().position(|&open| open == item) {
            self.cycle.set(self.cycle.get().min(place));
            return Rc::default();
        }
        if self.failed.borrow().contains(&(item, namespace)) {
            self.cycle.set(0);
            return Rc::default();
        }
        self.open.borrow_mut().push(item);
        let outer_cycle = self.cycle.replace(usize::MAX);
        let mut found = match self.program.kind(item) {
            Kind::Import(import) => self.import_path(self.program.items[item].site, import, namespace),
            Kind::ExternCrate { original } if namespace == Namespace::Type => self.extern_crate(item, original),
            _ => Resolution::default(),
        };
        self.open.borrow_mut().pop();
        found.steps.push(Step::Item(item));
        let found = Rc::new(found);
        // A failure may be due only to an import further out that is not finished.
        if found.is_found() || self.cycle.get() >= depth {
            self.imports.borrow_mut().insert((item, namespace), found.clone());
        } else {
            self.failed.borrow_mut().insert((item, namespace));
        }
        if depth == 0 {
            self.failed.take();
        }
        self.cycle.set(self.cycle.get().min(outer_cycle));
        found
    }

    fn extern_crate(&self, item: ItemId, original: &str) -> Resolution {
        let krate = self.program.crate_of(item);
        match krate.externs.get(original) {
            _ if original == "self" => Resolution::of(krate.root),
            Some(&Extern::Crate(target)) => Resolution::of(self.program.crates[target].root),
            _ => Resolution { is_external: true, ..Resolution::default() },
        }
    }

    fn edition(&self, site: Site, path: &Path) -> Edition {
        self.program.crates[path.author.unwrap_or(self.program.items[site.module].krate)].edition
    }

    /// Follows a path. `in_scope` resolves a first segment that is an ordinary name.
    fn follow(
        &self,
        site: Site,
        path: &Path,
        namespace: Namespace,
        in_scope: impl Fn(&str, Namespace) -> Resolution,
    ) -> Resolution {
        let namespace_at = |index: usize| if index + 1 == path.segments.len() { namespace } else { Namespace::Type };
        let (first, root) = (path.segments[0].as_str(), self.program.crate_of(site.module).root);
        let mut found = match (first, path.dollar_crate()) {
            ("crate" | "self" | "super", _) | (_, Some(_)) if namespace_at(0) != Namespace::Type => {
                Resolution::default()
            }
            (_, Some(krate)) => Resolution::of(self.program.crates[krate].root),
            ("crate", _) => Resolution::of(root),
            ("self", _) => Resolution::of(site.module),
            ("super", _) => Resolution::of(self.program.items[site.module].site.module),
            _ if path.is_global => self.global(site, path, namespace_at(0)),
            _ if namespace_at(0) == Namespace::Macro => self.bare_macro(site, first, in_scope),
            _ => in_scope(first, namespace_at(0)),
        };
        for (index, segment) in path.segments.iter().enumerate().skip(1) {
            let holders = std::mem::take(&mut found.targets);
            for &holder in &holders {
                found.steps.push(Step::Item(holder));
                match self.program.kind(holder) {
                    Kind::Module if segment == "super" => found.targets.push(self.program.items[holder].site.module),
                    Kind::Module => match self.name(holder, segment, namespace_at(index)) {
                        named if named.is_found() => found.add(&named),
                        _ if namespace_at(index) == Namespace::Type => found.add(&self.external_globs(holder)),
                        _ => {}
                    },
                    _ => found.add(&self.own(holder, segment, Binding::Name, namespace_at(index), holder).0),
                }
            }
            let is_type = |&holder: &ItemId| !matches!(self.program.kind(holder), Kind::Module);
            if found.targets.is_empty() && holders.iter().any(is_type) {
                return Resolution { targets: holders, member: Some(segment.clone()), ..found };
            }
        }
        found
    }

    fn global(&self, site: Site, path: &Path, namespace: Namespace) -> Resolution {
        let (first, root) = (&path.segments[0], self.program.crate_of(site.module).root);
        if self.edition(site, path) == Edition::E2015 && !matches!(first.as_str(), "std" | "core") {
            let found = self.name(root, first, namespace);
            if found.is_found() {
                return found;
            }
        }
        Resolution { steps: Vec::new(), ..self.prelude(site.module, first, namespace) }
    }

    /// The names that every module of a crate has: other crates, and the macros of `#[macro_use] extern crate`.
    fn prelude(&self, module: ItemId, name: &str, namespace: Namespace) -> Resolution {
        let krate = self.program.crate_of(module);
        let steps = vec![Step::Extern { module, name: name.into() }];
        match (namespace, krate.externs.get(name)) {
            (Namespace::Type, Some(&Extern::Crate(id))) => {
                Resolution { steps, ..Resolution::of(self.program.crates[id].root) }
            }
            (Namespace::Type, Some(Extern::Sysroot(_) | Extern::Provided(_))) => {
                Resolution { steps, is_external: true, ..Resolution::default() }
            }
            (Namespace::Type, None) => {
                Resolution { is_external: matches!(name, "std" | "core"), ..Resolution::default() }
            }
            (Namespace::Value, _) => Resolution::default(),
            (Namespace::Macro, _) => {
                // Of two crates with one macro name, the later wins.
                let offers =
                    self.program.bindings.macro_uses(self.program.items[module].krate).iter().rev().filter(|&&item| {
                        let listed = self.program.items[item].syntax.attribute("macro_use");
                        listed.is_some_and(|list| {
                            list.arguments().is_empty() || list.arguments().iter().any(|it| it.is(name))
                        })
                    });
                let roots = offers.flat_map(|&item| self.import(item, Namespace::Type).targets.clone());
                let mut found = roots.map(|root| self.name(root, name, namespace).targets);
                self.without_import(module, found.find(|targets| !targets.is_empty()).unwrap_or_default())
            }
        }
    }

    fn bare_macro(&self, site: Site, name: &str, in_scope: impl Fn(&str, Namespace) -> Resolution) -> Resolution {
        let earlier = std::iter::successors(site.last_macro, |&item| self.program.items[item].site.last_macro);
        let mut definitions = Vec::new();
        for definition in earlier.filter(|&item| self.program.name(item) == name) {
            definitions.push(definition);
            if self.program.items[definition].presence == Presence::Always {
                break;
            }
        }
        if definitions.is_empty() {
            let found = in_scope(name, Namespace::Macro);
            if found.is_found() || is_std_macro(name) {
                return found;
            }
            // A macro that was expanded late may have defined it.
            definitions.extend(self.program.bindings.macro_rules(self.program.items[site.module].krate, name));
        }
        self.without_import(site.module, definitions)
    }

    fn without_import(&self, module: ItemId, targets: Vec<ItemId>) -> Resolution {
        let exported = targets.iter().filter(|&&target| self.program.is_exported_macro(target));
        let steps = exported.map(|&definition| Step::ExportedMacro { module, definition }).collect();
        Resolution { targets, steps, ..Resolution::default() }
    }

    /// What the module's own items make of a name for `viewer`, and whether they hide its globs.
    fn own(
        &self,
        module: ItemId,
        name: &str,
        binding: Binding,
        namespace: Namespace,
        viewer: ItemId,
    ) -> (Resolution, bool) {
        let (mut found, mut is_final) = (Resolution::default(), false);
        for &item in self.program.bindings.get(module, name, binding) {
            let meaning = match (self.program.kind(item), namespace) {
                (Kind::Import(_) | Kind::ExternCrate { .. }, _) => self.import(item, namespace),
                (Kind::Macro(_) | Kind::ProceduralMacro, Namespace::Macro)
                | (Kind::Function { .. } | Kind::Value | Kind::Struct { is_value: true }, Namespace::Value)
                | (Kind::Variant | Kind::MacroCall | Kind::Unknown, Namespace::Type | Namespace::Value)
                | (
                    Kind::Module | Kind::Struct { .. } | Kind::Enum | Kind::Alias(_) | Kind::Trait { .. },
                    Namespace::Type,
                ) => Rc::new(Resolution::of(item)),
                _ => continue,
            };
            let is_certain = !meaning.targets.is_empty() || meaning.is_external && namespace == Namespace::Type;
            is_final |= is_certain && self.program.items[item].presence <= self.program.items[module].presence;
            if meaning.is_found() && self.is_visible(item, module, viewer) {
                found.add(&meaning);
            }
        }
        (found, is_final)
    }
}
