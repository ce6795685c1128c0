//! The first stage: reading the crates into a [`Program`], with their features decided and the macro calls that make
//! items expanded.

mod crates;
mod features;
mod formatting;
mod includes;
mod items;
mod macros;
mod modules;
mod procedural;
#[cfg(test)]
mod tests;

pub use crates::{Described, describe};
pub use features::strip;

use crate::program::{Crate, CrateId, Extern, ItemId, Program, Site};
use crate::syntax::{Container, Kind, Span, Token, all_tokens};
use anyhow::{Error, Result, anyhow};
use modules::Folders;
use procedural::{Expander, Expansions};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// `crates` come each after its dependencies, and `root_dir` is the root of the workspace.
pub fn load(root_dir: &Path, crates: Vec<Crate>) -> Result<Program> {
    let mut program = Program::new(fs_err::canonicalize(root_dir)?, crates);
    for krate in program.crate_ids() {
        let recorded = program.crates[krate].recorded.clone();
        let mut loader = Loader {
            expansions: Expansions::new(&program, krate, &recorded),
            program: &mut program,
            krate,
            unexpanded: Vec::new(),
            open_files: Vec::new(),
            disabled_allowances: FxHashMap::default(),
        };
        loader.root()?;
        loader.expand_remaining_calls()?;
    }
    unlink_unnamed_crates(&mut program);
    Ok(program)
}

/// rustc links a dependency only if a linked crate names it.
fn unlink_unnamed_crates(program: &mut Program) {
    let mut named = FxHashSet::from_iter([program.solution()]);
    for id in program.crate_ids().rev() {
        program.crates[id].is_linked &= named.contains(&id);
        if program.crates[id].is_linked && !program.crates[id].externs.is_empty() {
            named.extend(named_dependencies(program, id));
        }
    }
}

fn named_dependencies(program: &Program, krate: CrateId) -> Vec<CrateId> {
    let mut words = FxHashSet::default();
    for (_, item) in program.items_of(krate) {
        // A module's words are those of its items.
        if !matches!(item.syntax.kind, Kind::Module) {
            words.extend(all_tokens(&item.syntax.tokens).filter_map(Token::ident));
        }
    }
    let mut named = Vec::new();
    for (name, target) in &program.crates[krate].externs {
        if let Extern::Crate(dependency) = *target
            && words.contains(name.as_str())
        {
            named.push(dependency);
        }
    }
    named
}

/// Reads one crate.
struct Loader<'l> {
    program: &'l mut Program,
    krate: CrateId,
    expansions: Expansions<'l>,
    /// The macro calls that could not be expanded so far.
    unexpanded: Vec<(ItemId, Destination)>,
    /// The files that are being read.
    open_files: Vec<PathBuf>,
    /// For each outermost call, how many more tokens the disabled calls in it may make.
    disabled_allowances: FxHashMap<ItemId, usize>,
}

/// Where the next item goes.
#[derive(Clone)]
struct Destination {
    parent: Option<ItemId>,
    site: Site,
    owner: Option<ItemId>,
    container: Container,
    folders: Folders,
}

impl Loader<'_> {
    fn krate(&self) -> &Crate {
        &self.program.crates[self.krate]
    }

    fn expander(&self) -> Expander<'_> {
        Expander { expansions: &self.expansions, krate: self.krate(), id: self.krate, sources: &self.program.sources }
    }

    fn refusal(&self, place: &Span, cause: &str, help: &str) -> Error {
        let krate = self.krate();
        let file = place.source.path.as_ref().unwrap_or(&krate.root_file);
        let mut shown = file.strip_prefix(&self.program.root_dir).unwrap_or(file).display().to_string();
        if place.source.path.is_some() {
            shown += &format!(":{}:{}", place.line(), place.column());
        }
        anyhow!("cannot bundle {shown} (crate `{}`): {cause}\nhelp: {help}", krate.package)
    }
}
