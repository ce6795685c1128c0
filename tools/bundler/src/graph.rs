//! The crates that the binary names, directly or not, each loaded as one text.

use crate::cargo::Cargo;
use crate::sources::Sources;
use crate::text::Text;
use crate::{Edition, load};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{BuildScript, DependencyKind, Package, Target};
use std::collections::{BTreeMap, BTreeSet, HashSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solution,
    /// A library of the user's, which keeps its ordinary comments.
    Own,
    ThirdParty,
    /// It runs inside the compiler, so it has no text and any use of it is refused.
    ProcMacro,
}

pub struct Crate<'m> {
    pub package: &'m Package,
    pub target: &'m Target,
    pub role: Role,
    pub edition: Edition,
    pub features: BTreeSet<String>,
    pub script: Option<BuildScript>,
    /// The crates that it names, by those names. Each comes before it in the list.
    pub externs: BTreeMap<String, usize>,
    /// Its module in the bundle, once it is linked. The solution has none.
    pub module: String,
    pub text: Text,
}

/// Loads the crates, each after its dependencies, so that the solution is last.
pub fn load_crates<'m>(cargo: &Cargo<'m>, binary: &'m Target, sources: &mut Sources) -> Result<Vec<Crate<'m>>> {
    let mut graph = Graph { cargo, sources, crates: Vec::new() };
    graph.add(cargo.package, binary)?.context("Cargo does not list the package in its own tree")?;
    Ok(graph.crates)
}

struct Graph<'g, 'm> {
    cargo: &'g Cargo<'m>,
    sources: &'g mut Sources,
    crates: Vec<Crate<'m>>,
}

impl<'m> Graph<'_, 'm> {
    fn add(&mut self, package: &'m Package, target: &'m Target) -> Result<Option<usize>> {
        if let Some(known) = self.crates.iter().position(|known| std::ptr::eq(known.target, target)) {
            return Ok(Some(known));
        }
        let role = match &package.source {
            _ if target.is_bin() => Role::Solution,
            _ if target.is_proc_macro() => Role::ProcMacro,
            None => Role::Own,
            Some(_) => Role::ThirdParty,
        };
        let mut krate = Crate {
            package,
            target,
            role,
            edition: target.edition.as_str().parse::<u16>()?.try_into()?,
            features: BTreeSet::new(),
            script: None,
            externs: BTreeMap::new(),
            module: String::new(),
            text: Text::default(),
        };
        if role != Role::ProcMacro {
            let Some(features) = self.cargo.features(package)? else { return Ok(None) };
            let missing = target
                .required_features
                .iter()
                .find(|name| role == Role::Solution && !name.contains('/') && !features.contains(*name));
            ensure!(missing.is_none(), "`{}` requires features that are off; add them to `default`", target.name);
            krate.features = features;
            if package.targets.iter().any(Target::is_custom_build) {
                krate.script = self.cargo.build_script(&package.id)?.cloned();
            }
            krate.text =
                load::load(&krate, self.sources).or_else(|error| self.cargo.ensure_it_compiles().and(Err(error)))?;
            self.add_dependencies(&mut krate)?;
        }
        self.crates.push(krate);
        Ok(Some(self.crates.len() - 1))
    }

    /// A dependency whose name appears nowhere is not even read.
    fn add_dependencies(&mut self, krate: &mut Crate<'m>) -> Result<()> {
        let metadata = self.cargo.metadata;
        let mut named = words(&krate.text);
        let mut waiting: Vec<(&str, &Package)> = Vec::new();
        if let Some(own) = library(krate.package).filter(|_| krate.role == Role::Solution) {
            waiting.push((&own.name, krate.package));
        }
        let nodes = &metadata.resolve.as_ref().context("the metadata lacks dependencies")?.nodes;
        for dependency in nodes.iter().filter(|node| node.id == krate.package.id).flat_map(|node| &node.deps) {
            if dependency.dep_kinds.iter().any(|used| used.kind == DependencyKind::Normal) {
                waiting.push((&dependency.name, &metadata[&dependency.pkg]));
            }
        }
        while let Some(next) = waiting.iter().position(|(name, _)| named.contains(*name)) {
            let (name, package) = waiting.remove(next);
            if let Some(target) = library(package)
                && let Some(index) = self.add(package, target)?
            {
                krate.externs.insert(name.into(), index);
                // A dependency's macro can name another of our dependencies.
                if self.crates[index].text.as_str().contains("macro_export") {
                    named.extend(words(&self.crates[index].text));
                }
            }
        }
        Ok(())
    }
}

fn library(package: &Package) -> Option<&Target> {
    package
        .targets
        .iter()
        .find(|target| target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro())
}

/// Every word in the text, which includes every identifier.
fn words(text: &Text) -> HashSet<String> {
    let unique: HashSet<&str> = text.as_str().split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    unique.into_iter().map(String::from).collect()
}
