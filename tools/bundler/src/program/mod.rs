//! The crates and their items, as every stage sees them. `load` builds this, and no later stage changes it.

mod bindings;
mod conditions;
mod globs;
mod ids;
mod resolve;
#[cfg(test)]
mod tests;

pub use crate::syntax::CrateId;
pub use bindings::{Binding, Bindings};
pub use conditions::Conditions;
pub use ids::ItemId;
pub use resolve::{Namespace, Resolution, Resolver, Site, Step};

use crate::Edition;
use crate::syntax::{self, Container, Kind, Span, Token};
use crate::toolchain::Recorded;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Default)]
pub struct Program {
    /// The root of the workspace. Paths are shown from here.
    pub root_dir: PathBuf,
    /// Each after its dependencies, so that the solution is last.
    pub crates: Vec<Crate>,
    /// Each after its parent.
    pub items: Vec<Item>,
    /// Every file that was read.
    pub sources: Vec<Rc<syntax::Source>>,
    pub bindings: Bindings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CrateKind {
    Solution,
    /// A library of the user's, which keeps its ordinary comments.
    Own,
    ThirdParty,
    /// It runs inside the compiler, so only the names of its macros are read.
    ProceduralMacro,
}

pub struct Crate {
    /// Its name in source code.
    pub name: String,
    pub package: String,
    pub package_dir: PathBuf,
    pub root_file: PathBuf,
    pub kind: CrateKind,
    pub edition: Edition,
    pub conditions: Conditions,
    /// What Cargo and the build script give to `env!`.
    pub variables: BTreeMap<String, String>,
    pub script: Option<Script>,
    /// What procedural macros wrote for it.
    pub recorded: Rc<[Recorded]>,
    /// Why it is in the file although the judge has a crate of its name.
    pub mismatch: Option<String>,
    /// The crates that it can name anywhere.
    pub externs: BTreeMap<String, Extern>,
    /// Whether the program on this machine has its code. Naming a crate is what makes rustc link it.
    pub is_linked: bool,
    /// Its root module, once it is loaded.
    pub root: ItemId,
}

/// What a build script did.
#[derive(Clone, Copy, Debug)]
pub struct Script {
    pub links_native_code: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Extern {
    Crate(CrateId),
    /// A crate that comes with the compiler, such as `alloc`.
    Sysroot(String),
    /// A crate that the judge provides, by its own name.
    Provided(String),
}

pub struct Item {
    pub syntax: syntax::Item,
    pub krate: CrateId,
    /// What holds it or made it: a module, an impl, a trait, an enum, a `use` or a macro call.
    pub parent: Option<ItemId>,
    pub children: Vec<ItemId>,
    /// The module around it, and the macros that come before it.
    pub site: Site,
    /// The impl or trait that it is a member of.
    pub owner: Option<ItemId>,
    pub container: Container,
    pub presence: Presence,
    /// How a macro call's children were made.
    pub expansion: Option<Expansion>,
    /// Whether this is a macro call in whose expansion a procedural macro wrote something.
    pub is_generated: bool,
    /// The attributes at the start of its body.
    pub inner_attributes: Vec<Token>,
    /// The blanks and comments at the end of its body.
    pub closing_trivia: Option<Span>,
}

/// Whether an item is there for the judge's compiler.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Presence {
    Always,
    /// It depends on the target or on a flag, and is there on this machine.
    Enabled,
    /// A `cfg` disables it on this machine. It is there for another target or with other flags.
    Disabled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expansion {
    /// By this rule of this macro.
    Rule { definition: ItemId, rule: usize },
    /// By reading a file, as `include!` does.
    File,
}

impl Program {
    /// A program whose crates are yet to be read.
    pub fn new(root_dir: PathBuf, crates: Vec<Crate>) -> Self {
        Self { root_dir, crates, ..Self::default() }
    }

    pub fn solution(&self) -> CrateId {
        CrateId::new(self.crates.len() - 1)
    }

    pub fn crate_of(&self, item: ItemId) -> &Crate {
        &self.crates[self.items[item].krate]
    }

    pub fn kind(&self, item: ItemId) -> &Kind {
        &self.items[item].syntax.kind
    }

    pub fn is_function(&self, item: ItemId) -> bool {
        matches!(self.kind(item), Kind::Function { .. })
    }

    pub fn is_trait(&self, item: ItemId) -> bool {
        matches!(self.kind(item), Kind::Trait { .. })
    }

    pub fn is_third_party(&self, item: ItemId) -> bool {
        self.crate_of(item).kind == CrateKind::ThirdParty
    }

    /// The item's name, or `""`.
    pub fn name(&self, item: ItemId) -> &str {
        self.items[item].syntax.name.as_deref().unwrap_or_default()
    }

    /// Its parent, that one's parent, and so on.
    pub fn ancestors(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(self.items[item].parent, |&ancestor| self.items[ancestor].parent)
    }

    /// The macro calls that made the item, the innermost first.
    pub fn calls_around(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        self.ancestors(item).filter(|&ancestor| matches!(self.items[ancestor].expansion, Some(Expansion::Rule { .. })))
    }

    /// Its children, each followed by its own descendants.
    pub fn descendants(&self, item: ItemId) -> Vec<ItemId> {
        let (mut found, mut waiting) = (Vec::new(), vec![item]);
        while let Some(next) = waiting.pop() {
            if next != item {
                found.push(next);
            }
            waiting.extend(self.items[next].children.iter().rev());
        }
        found
    }

    /// Whether this is a library's `#[macro_export]` macro, which gets another name in the bundle.
    pub fn is_exported_macro(&self, item: ItemId) -> bool {
        matches!(self.kind(item), Kind::Macro(_))
            && self.items[item].krate != self.solution()
            && self.items[item].syntax.attribute("macro_export").is_some()
    }

    /// Whether a name stands only for procedural macros or their crate, of which nothing is left in the file.
    pub fn is_procedural(&self, found: &Resolution) -> bool {
        let is_procedural = |&target: &ItemId| self.crate_of(target).kind == CrateKind::ProceduralMacro;
        !found.is_external && !found.targets.is_empty() && found.targets.iter().all(is_procedural)
    }
}

impl Crate {
    pub fn is_of(&self, package: &cargo_metadata::Package) -> bool {
        package.manifest_path.parent().is_some_and(|dir| dir == self.package_dir)
    }

    /// The value of a macro's first argument, if that is made of string literals, `concat!` and `env!`.
    pub fn constant(&self, arguments: &[Token]) -> Option<String> {
        let expression = syntax::without_fragments(syntax::comma_separated(arguments).next()?);
        let Some(call) = syntax::MacroCall::parse(&expression) else {
            return expression.first()?.string().filter(|_| expression.len() == 1);
        };
        match call.std_name()? {
            "concat" => syntax::comma_separated(call.arguments.inner()).map(|part| self.constant(part)).collect(),
            "env" => self.variables.get(&self.constant(call.arguments.inner())?).cloned(),
            _ => None,
        }
    }
}
