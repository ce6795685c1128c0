//! The second stage: making the crates modules of one file, so that every name still means what it meant.
//!
//! It gives each library and each exported macro its name in the file, and works out the edits for any item that
//! ends up there.

mod builtins;
mod paths;
#[cfg(test)]
mod tests;

use crate::finding::Finding;
use crate::program::{CrateId, CrateKind, Extern, ItemId, Namespace, Program, Resolver, Step};
use crate::syntax::{Edits, Import, Kind, Token, all_tokens, attributes, plain_text};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Linker<'p> {
    program: &'p Program,
    resolver: &'p Resolver<'p>,
    /// The name of each library's module.
    modules: Vec<String>,
    /// `#[macro_export]` puts a macro at the root of the whole file, where it could clash with another or hide one
    /// of std's. So each gets a name of its own there, and its crate's module re-exports it under the old one.
    macros: FxHashMap<(CrateId, &'p str), String>,
    /// The solution's macros. They come first in the file, so they are in scope in every library.
    leaking: FxHashSet<&'p str>,
}

/// What linking makes of some tokens.
#[derive(Default)]
pub struct Linked {
    pub edits: Edits,
    pub findings: Vec<Finding>,
}

impl<'p> Linker<'p> {
    pub fn new(program: &'p Program, resolver: &'p Resolver<'p>) -> Self {
        let solution = &program.crates[program.solution()];
        let own_tokens = program.items_of(program.solution()).flat_map(|(_, item)| all_tokens(&item.syntax.tokens));
        let mut taken: FxHashSet<String> = own_tokens.filter_map(Token::ident).map(String::from).collect();
        let provided =
            program.crates.iter().flat_map(|krate| krate.externs.values()).filter_map(|target| match target {
                Extern::Provided(name) => Some(name.clone()),
                _ => None,
            });
        taken.extend(provided);
        taken.extend(solution.externs.keys().cloned().chain(["std", "core", "alloc"].map(String::from)));

        // A library keeps the name that the solution knows it by, unless the solution's root has another use for it.
        let mut modules = vec![String::new(); program.crates.len()];
        for (id, library) in program.all_crates().rev().skip(1) {
            let mut names =
                solution.externs.iter().filter(|(_, target)| **target == Extern::Crate(id)).map(|(name, _)| name);
            let is_free = |name: &&String| {
                let found = resolver.name(solution.root, name, Namespace::Type);
                !found.is_external && found.targets.iter().all(|&target| target == library.root)
            };
            modules[id.index()] = names.find(is_free).cloned().unwrap_or_else(|| unused(&library.name, &mut taken));
        }
        let mut macros = FxHashMap::default();
        for id in program.item_ids().filter(|&id| program.is_exported_macro(id)) {
            let (krate, name) = (program.items[id].krate, program.name(id));
            macros
                .entry((krate, name))
                .or_insert_with(|| unused(&format!("{}_{name}", modules[krate.index()]), &mut taken));
        }
        let is_macro = |&id: &ItemId| matches!(program.kind(id), Kind::Macro(_));
        let leaking = program
            .items_of(program.solution())
            .map(|(id, _)| id)
            .filter(is_macro)
            .map(|id| program.name(id))
            .collect();
        Self { program, resolver, modules, macros, leaking }
    }

    pub fn module_name(&self, krate: CrateId) -> &str {
        &self.modules[krate.index()]
    }

    /// The edits for some tokens of an item. `krate` is the crate that compiles them, which for an exported macro is
    /// the crate that calls it.
    pub fn link(&self, item: ItemId, tokens: &[Token], krate: CrateId) -> Linked {
        let mut linked = Linked::default();
        paths::Rewriter { linker: self, item, krate, linked: &mut linked }.tokens(tokens, paths::Context::Item);
        match self.program.kind(item) {
            Kind::Macro(_) if self.program.is_exported_macro(item) => self.rename_macro(item, &mut linked.edits),
            Kind::Use => {
                self.program.items[item].children.iter().for_each(|&leaf| self.anchor(leaf, &mut linked.edits))
            }
            _ => {}
        }
        linked
    }

    /// The line that gives a module what a step needs, unless one of its `kept` imports already does.
    pub fn import_for(&self, step: &Step, is_kept: &dyn Fn(ItemId) -> bool) -> Option<(ItemId, String)> {
        let solution = &self.program.crates[self.program.solution()];
        match *step {
            Step::Item(_) => None,
            Step::Extern { module, ref name } => {
                let is_own_import = |&item: &ItemId| {
                    is_kept(item) && self.imports_itself(item).is_some_and(|it| it.0 == Namespace::Type)
                };
                let is_kept_import =
                    |&item: &ItemId| is_kept(item) && matches!(self.program.kind(item), Kind::Import(_));
                let line = match self.program.crate_of(module).externs.get(name)? {
                    _ if self.program.bindings.named(module, name).iter().any(is_own_import) => return None,
                    Extern::Crate(target) if module == solution.root && self.modules[target.index()] == *name => {
                        return None;
                    }
                    // An import of a function of this name may now bring the crate along. A glob gives way to it.
                    Extern::Crate(target) if self.program.bindings.named(module, name).iter().any(is_kept_import) => {
                        let import = self.crate_import(*target, name);
                        format!("mod {name}_crate {{ pub(crate) use {import}; }} use self::{name}_crate::*;")
                    }
                    Extern::Crate(target) => format!("use {};", self.crate_import(*target, name)),
                    Extern::Provided(original) if original == name => return None,
                    Extern::Provided(original) => format!("use ::{original} as {name};"),
                    Extern::Sysroot(original) if original == name => format!("extern crate {name};"),
                    Extern::Sysroot(original) => format!("extern crate {original} as {name};"),
                };
                Some((module, line))
            }
            Step::ExportedMacro { module, definition } => {
                let name = self.program.name(definition);
                let is_own_import = |&item: &ItemId| {
                    item == definition
                        || is_kept(item) && self.resolver.import(item, Namespace::Macro).targets.contains(&definition)
                };
                let is_there = self.program.bindings.named(module, name).iter().any(is_own_import);
                (!is_there).then(|| (module, self.macro_import(definition, "")))
            }
        }
    }

    /// The line that gives the whole file the macros of the judge's crate, if the item asks for them.
    pub fn macro_use_for(&self, item: ItemId) -> Option<String> {
        let Kind::ExternCrate { original } = self.program.kind(item) else { return None };
        let Extern::Provided(name) = self.program.crate_of(item).externs.get(original)? else { return None };
        let attribute = self.program.items[item].syntax.attribute("macro_use")?;
        Some(format!("{} extern crate {name} as _;", plain_text(attribute.tokens)))
    }

    /// The import that gives an exported macro its old name. It exists wherever the macro does.
    pub fn macro_import(&self, definition: ItemId, visibility: &str) -> String {
        let (item, name) = (&self.program.items[definition], self.program.name(definition));
        let has_alternatives = self
            .program
            .bindings
            .named(self.program.crate_of(definition).root, name)
            .iter()
            .any(|&other| other != definition && self.program.is_exported_macro(other));
        let conditions =
            attributes(&item.syntax.tokens).filter(|attribute| attribute.name() == "cfg" && !has_alternatives);
        let conditions: String = conditions.map(|attribute| plain_text(attribute.tokens) + " ").collect();
        let written = item.syntax.core().get(2).map_or(name, Token::text);
        format!("{conditions}{visibility}use crate::{} as {written};", self.macros[&(item.krate, name)])
    }

    /// Whether an import or an `extern crate` names only procedural macros, or a library where its module now stands.
    pub fn is_redundant(&self, item: ItemId) -> bool {
        if matches!(self.program.kind(item), Kind::Import(_) | Kind::ExternCrate { .. }) {
            let meanings =
                [Namespace::Type, Namespace::Value, Namespace::Macro].map(|it| self.resolver.import(item, it));
            let mut found = meanings.iter().filter(|meaning| meaning.is_found()).peekable();
            if found.peek().is_some() && found.all(|meaning| self.program.is_procedural(meaning)) {
                return true;
            }
        }
        let solution = &self.program.crates[self.program.solution()];
        let is_its_module = |&target: &ItemId| {
            let krate = self.program.items[target].krate;
            self.program.crates[krate].root == target && self.modules[krate.index()] == self.program.name(item)
        };
        matches!(self.program.kind(item), Kind::Import(_) | Kind::ExternCrate { .. })
            && self.program.items[item].site.module == solution.root
            && self.resolver.import(item, Namespace::Type).targets.iter().any(is_its_module)
            && !self.program.name(item).is_empty()
    }

    /// The path of a crate's root in the bundle.
    fn root_of(&self, krate: CrateId) -> String {
        match self.program.crates[krate].kind {
            CrateKind::Solution => "crate".into(),
            _ => format!("crate::{}", self.modules[krate.index()]),
        }
    }

    /// What follows `use` to give a crate this name.
    fn crate_import(&self, krate: CrateId, name: &str) -> String {
        let alias = if self.modules[krate.index()] == name { String::new() } else { format!(" as {name}") };
        // A plain import would also bring in a function or a macro of that name from the solution.
        let root = self.program.crates[self.program.solution()].root;
        let is_shared = [Namespace::Value, Namespace::Macro]
            .map(|it| self.resolver.name(root, &self.modules[krate.index()], it).is_found());
        match is_shared.contains(&true) {
            true => format!("{}::{{self{alias}}}", self.root_of(krate)),
            false => self.root_of(krate) + &alias,
        }
    }

    fn rename_macro(&self, definition: ItemId, edits: &mut Edits) {
        let item = &self.program.items[definition];
        if let Some(name) = item.syntax.core().get(2) {
            edits.replace(&name.span, &self.macros[&(item.krate, self.program.name(definition))]);
        }
        if let Some(options) = item.syntax.attribute("macro_export").and_then(|export| export.content.get(1).cloned()) {
            edits.replace(&options.span, "");
        }
    }

    /// For `use name;` of a crate or of an exported macro, the namespace and the path that it must start from instead.
    fn imports_itself(&self, item: ItemId) -> Option<(Namespace, String, &Import)> {
        let Kind::Import(import) = self.program.kind(item) else { return None };
        import.path.as_name().filter(|&name| import.name.as_deref() == Some(name))?;
        [Namespace::Type, Namespace::Macro].into_iter().find_map(|namespace| {
            let path = self.resolver.import(item, namespace).steps.iter().find_map(|step| match step {
                Step::Extern { name, .. } => match self.program.crate_of(item).externs.get(name)? {
                    Extern::Crate(krate) => Some(self.root_of(*krate)),
                    Extern::Sysroot(_) => Some("::std".into()),
                    Extern::Provided(original) => Some(format!("::{original}")).filter(|_| original != name),
                },
                &Step::ExportedMacro { definition, .. } => Some(format!(
                    "crate::{}",
                    self.macros[&(self.program.items[definition].krate, self.program.name(definition))]
                )),
                Step::Item(_) => None,
            });
            Some((namespace, path?, &**import))
        })
    }

    fn anchor(&self, leaf: ItemId, edits: &mut Edits) {
        if let Some((_, path, import)) = self.imports_itself(leaf) {
            paths::start_import_at(import, &path, edits);
        }
    }
}

/// Takes the first free name of `name`, `name_2`, `name_3` and so on.
fn unused(name: &str, taken: &mut FxHashSet<String>) -> String {
    let mut candidates = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}
