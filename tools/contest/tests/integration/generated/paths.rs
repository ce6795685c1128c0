//! What a module offers to later ones, and the many ways in which they name it.

use super::module::Module;
use super::package::Edition;

/// Something that a module offers. Its items have the same names in every module that offers that kind.
#[derive(Clone)]
pub struct Export {
    pub kind: Kind,
    pub package: &'static str,
    /// The module's path from the root of its crate.
    pub module: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The function `run`.
    Function,
    /// A module `traits`, and a `Node` that implements them.
    Traits,
    /// A `Node` that dereferences to a slice.
    Deref,
    /// An exported macro whose name starts with this word.
    Macro(&'static str),
}

impl Module<'_> {
    pub fn export(&mut self, kind: Kind) -> Export {
        let export = Export { kind, package: self.package.name, module: self.name.into() };
        self.exports.push(export.clone());
        export
    }

    /// The exports of that kind in this crate and in its direct dependencies.
    pub fn visible(&self, kind: Kind) -> Vec<Export> {
        let is_near = |package: &str| package == self.package.name || self.package.dependency(package).is_some();
        self.exports.iter().filter(|export| export.kind == kind && is_near(export.package)).cloned().collect()
    }

    pub fn find(&mut self, kind: Kind) -> Option<Export> {
        let candidates = self.visible(kind);
        self.rng.choice(candidates)
    }

    /// Returns a path for an item of the export's module, and adds any import that the path needs.
    pub fn refer(&mut self, export: &Export, item: &str) -> String {
        let module = self.module_path(export);
        let alias = self.fresh_name("via");
        match self.rng.u8(..7) {
            0 => {
                self.plain(&format!("use {module}::{item} as {alias};"));
                alias
            }
            1 => {
                self.plain(&format!("use {module}::{{self as {alias}}};"));
                format!("{alias}::{item}")
            }
            2 => {
                self.plain(&format!("mod {alias} {{ pub use {module}::*; }}"));
                format!("self::{alias}::{item}")
            }
            3 => {
                self.plain(&format!("mod {alias} {{ pub(crate) use {module}::{{{item}}}; }}"));
                format!("{alias}::{item}")
            }
            4 => {
                let (colons, rest) = module.split_at(if module.starts_with("::") { 2 } else { 0 });
                self.plain(&format!("use {colons}{{{rest}::{item} as {alias}, std::mem as {alias}_mem}};"));
                alias
            }
            _ => format!("{module}::{item}"),
        }
    }

    /// A path to the export's module that is valid anywhere in this crate.
    pub fn module_path(&mut self, export: &Export) -> String {
        format!("{}::{}", self.crate_path(export.package), export.module)
    }

    /// Returns a name for the exported macro, and adds any import that the name needs.
    pub fn refer_to_macro(&mut self, export: &Export) -> String {
        let Kind::Macro(stem) = export.kind else { panic!("the export is not a macro") };
        let dependency = self.package.dependency(export.package);
        let has_macro_use = dependency.map_or(self.package.has_macro_use, |dependency| dependency.has_macro_use);
        // Macros of different crates have the same names, unless `#[macro_use]` could bring them into one scope.
        if has_macro_use {
            return format!("{stem}_{}_{}", export.package, export.module);
        }
        let name = format!("{stem}_{}", export.module);
        if dependency.is_none() {
            return name;
        }
        let path = format!("{}::{name}", self.crate_path(export.package));
        if self.rng.bool() {
            return path;
        }
        let alias = self.fresh_name("imported");
        self.plain(&format!("use {path} as {alias};"));
        alias
    }

    /// In Rust 2015, a path that starts with `::` starts at the root of this crate, so that root's path is empty.
    pub fn crate_path(&mut self, package: &str) -> String {
        let is_2015 = self.package.edition == Edition::Rust2015;
        match self.package.dependency(package) {
            Some(dependency) if is_2015 || self.rng.u8(..4) == 0 => format!("::{}", dependency.alias),
            Some(dependency) => dependency.alias.clone(),
            None if is_2015 && self.rng.bool() => String::new(),
            None => "crate".into(),
        }
    }
}
