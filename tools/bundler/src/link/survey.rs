//! Facts about all the crates together, gathered before any of them is changed.

use crate::graph::{Crate, Role};
use crate::syntax::{Item, ItemKind, Token, Tokens, UseTree, items, lex, walk};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

type Names = BTreeSet<String>;

#[derive(Default)]
pub struct Survey {
    /// The names that the solution's root has, or may have, in the namespace of types and modules.
    pub solution_types: Names,
    /// The names that it has in any namespace.
    pub solution_names: Names,
    /// The macros that it defines.
    pub solution_macros: Names,
    /// The macros that turn their arguments into text.
    pub stringifiers: Names,
    /// The identifiers inside macro definitions, which mean whatever they mean where the macro is called.
    pub in_macros: Names,
    /// For each crate, the macros that it defines and does not export.
    pub private_macros: Vec<Names>,
    /// For each crate, the names that its root re-exports.
    pub reexported: Vec<Names>,
    exported_macros: Names,
    /// For each exported macro, the identifiers inside it.
    in_exported: BTreeMap<String, Names>,
    /// For each crate, the identifiers that it uses outside its exported macros.
    used: Vec<Names>,
    /// The names of all types and modules.
    type_names: Names,
    /// The names of all functions, constants and exported macros.
    other_names: Names,
    /// For each crate, the lone names that it passes on with `pub use` or `pub extern crate`.
    passed_on: Vec<Names>,
    modules: Vec<Module>,
}

/// What a glob can take from a module. It is found by its name alone, which errs toward finding too much.
struct Module {
    name: String,
    has_children: bool,
    /// Its types and modules, and whether each is public.
    types: BTreeMap<String, bool>,
    /// The last segment of each of its globs.
    globs: Vec<String>,
}

impl Survey {
    pub fn of(crates: &[Crate]) -> Result<Self> {
        let mut survey = Self::default();
        for krate in crates {
            let tokens = lex(krate.text.as_str())?;
            survey.add(&tokens);
            survey.add_module(&krate.target.name.replace('-', "_"), &tokens);
            if krate.role == Role::Solution {
                walk(&tokens, &mut |_, _, place| survey.solution_macros.extend(place.definition.map(String::from)));
                survey.solution_names = bound_names(&tokens, |_, _| true);
                let is_its_own = |name: &str| survey.binds_type(&tokens, name) || survey.a_glob_may_bind(&tokens, name);
                survey.solution_types = krate.externs.keys().filter(|name| is_its_own(name)).cloned().collect();
            }
        }
        Ok(survey)
    }

    fn add(&mut self, tokens: &[Token]) {
        let [mut private, mut used, mut passed_on] = <[Names; 3]>::default();
        walk(tokens, &mut |tokens, index, place| {
            if let Some(name) = place
                .definition
                .filter(|_| tokens.call_at(index) == Some("stringify") && !place.in_attribute && !place.for_stderr)
            {
                self.stringifiers.insert(name.into());
            }
            if let (Some(name), "", 0) = (place.definition, tokens.before(index, 1), index) {
                if place.exported { &mut self.exported_macros } else { &mut private }.insert(name.into());
            }
            let Some(word) = tokens.ident_at(index) else { return };
            match (tokens.before(index, 2), tokens.before(index, 1)) {
                ("macro_rules", "!") | (_, "fn" | "const" | "static") => self.other_names.insert(word.into()),
                (_, "mod" | "struct" | "enum" | "union" | "trait" | "type") => self.type_names.insert(word.into()),
                _ if place.exported => {
                    self.in_exported.entry(place.definition.unwrap_or_default().into()).or_default().insert(word.into())
                }
                _ => used.insert(word.into()),
            };
            if place.definition.is_some() {
                self.in_macros.insert(word.into());
            }
            match Item::parse(&tokens[index..]).filter(|_| word == "pub") {
                Some(item) if item.kind == ItemKind::ExternCrate => passed_on.extend([item.core.at(2).into()]),
                Some(item) if item.kind == ItemKind::Use => {
                    let leaves = UseTree::of(&item).leaves();
                    let lone = leaves.iter().filter(|leaf| leaf.path.len() == 1 && leaf.name != "*");
                    passed_on.extend(lone.map(|leaf| leaf.path[0].text.into()));
                }
                _ => {}
            }
        });
        self.reexported.push(bound_names(tokens, |item, _| item.kind == ItemKind::Use && !item.is_private()));
        self.private_macros.push(private);
        self.used.push(used);
        self.passed_on.push(passed_on);
    }

    fn add_module(&mut self, name: &str, tokens: &[Token]) {
        let mut module =
            Module { name: name.into(), has_children: false, types: BTreeMap::new(), globs: glob_origins(tokens) };
        for item in items(tokens) {
            if let (ItemKind::Module, Some(name), Some(body)) = (item.kind, item.ident(), item.body()) {
                module.has_children = true;
                self.add_module(name, &body.inner);
            }
            let may_be_type = |item: &Item, _: &str| {
                !matches!(item.kind, ItemKind::Function | ItemKind::Value | ItemKind::ExternCrate)
            };
            module
                .types
                .extend(bound_names(item.tokens, may_be_type).into_iter().map(|name| (name, !item.is_private())));
        }
        self.modules.push(module);
    }

    /// Whether a glob in a module may bring in a type or module of this name, which would hide a dependency.
    ///
    /// A wrong yes only makes the bundle fail to compile, where a wrong no could change its meaning.
    pub fn a_glob_may_bind(&self, module: &[Token], name: &str) -> bool {
        self.type_names.contains(name) && glob_origins(module).iter().any(|origin| self.may_offer(origin, name))
    }

    /// Whether a module's own items give `name` to a type or a module. A plain `extern crate name` does not count.
    pub fn binds_type(&self, module: &[Token], name: &str) -> bool {
        let is_type = |item: &Item, original: &str| match item.kind {
            ItemKind::Module | ItemKind::Type | ItemKind::Alias | ItemKind::Trait => true,
            ItemKind::ExternCrate => item.core.at(3) == "as",
            ItemKind::Use => self.type_names.contains(original) || !self.other_names.contains(original),
            _ => false,
        };
        bound_names(module, is_type).contains(name)
    }

    /// Whether a glob from a module called `origin` may bring in a type or module called `name`.
    fn may_offer(&self, origin: &str, name: &str) -> bool {
        let mut origins = vec![origin];
        let mut next = 0;
        while let Some(&origin) = origins.get(next) {
            let is_relative = matches!(origin, "super" | "crate" | "self");
            for module in
                self.modules.iter().filter(|module| module.name == origin || is_relative && module.has_children)
            {
                if module.types.get(name).is_some_and(|&is_public| is_public || is_relative) {
                    return true;
                }
                let new: Vec<_> =
                    module.globs.iter().map(String::as_str).filter(|glob| !origins.contains(glob)).collect();
                origins.extend(new);
            }
            next += 1;
        }
        false
    }

    /// The macros that a crate may mean by a bare name, other than std's.
    pub fn macros_seen_by(&self, krate: usize) -> Names {
        &self.private_macros[krate] | &self.exported_macros
    }

    /// The crates that may expand an exported macro of `definer`, by its name or through other macros.
    pub fn callers_of(&self, name: &str, definer: usize, crates: &[Crate]) -> Vec<usize> {
        let mut names = vec![name];
        while let Some((outer, _)) = self
            .in_exported
            .iter()
            .find(|(outer, inside)| !names.contains(&outer.as_str()) && names.iter().any(|name| inside.contains(*name)))
        {
            names.push(outer);
        }
        let calls = |&krate: &usize| names.iter().any(|name| self.used[krate].contains(*name));
        let callers: Vec<usize> = (definer..crates.len()).filter(calls).collect();
        if callers.is_empty() { vec![crates.len() - 1] } else { callers }
    }

    /// Whether some crate re-exports `library` as a whole, which only a public module allows.
    pub fn reexports_crate(&self, library: &Crate, crates: &[Crate]) -> bool {
        crates.iter().zip(&self.passed_on).any(|(krate, names)| {
            let is_library = |name: &String| match krate.externs.get(name) {
                Some(&target) => crates[target].module == library.module,
                None => matches!(name.as_str(), "crate" | "self") && krate.module == library.module,
            };
            names.iter().any(is_library)
        })
    }
}

/// The names that a module's items bind, where `counts` accepts the item and the name before any `as`.
pub fn bound_names(module: &[Token], counts: impl Fn(&Item, &str) -> bool) -> Names {
    let mut names = Names::new();
    for item in items(module) {
        if item.kind == ItemKind::Use {
            let leaves = UseTree::of(&item).leaves();
            let counted = leaves.iter().filter(|leaf| leaf.segments().last().is_some_and(|last| counts(&item, last)));
            names.extend(counted.map(|leaf| leaf.name.into()));
        } else if let Some(name) = item.ident().filter(|name| item.kind != ItemKind::MacroRules && counts(&item, name))
        {
            names.insert(name.into());
        }
    }
    names
}

fn glob_origins(module: &[Token]) -> Vec<String> {
    let leaves = items(module)
        .into_iter()
        .filter(|item| item.kind == ItemKind::Use)
        .flat_map(|item| UseTree::of(&item).leaves());
    leaves.filter(|leaf| leaf.name == "*").filter_map(|leaf| Some(leaf.path.last()?.text.into())).collect()
}
