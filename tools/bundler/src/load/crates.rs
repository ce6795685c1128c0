//! Which crates there are, and how Cargo compiles each of them.

use crate::compiler::flags::NEVER_EXITS;
use crate::program::{Conditions, Crate, CrateId, CrateKind, Extern, ItemId, Script};
use crate::provided::{Match, Provided};
use crate::toolchain::{Build, Cargo, Recorded, Unit, is_library};
use anyhow::{Context, Result};
use cargo_metadata::{BuildScript, DependencyKind, Node, Package, Target};
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A crate that is yet to be read, and how it was built. One that only another target uses was not built.
pub struct Described<'b> {
    pub krate: Crate,
    pub unit: Option<&'b Unit>,
}

/// Returns the crates, each after its dependencies. `options` are the compiler's `cfg` options.
pub fn describe<'b>(
    cargo: &Cargo,
    build: &'b Build,
    options: &[String],
    provided: &[Provided],
) -> Result<Vec<Described<'b>>> {
    let mut list = CrateList { cargo, build, options: options.into(), provided, crates: Vec::new() };
    let program = build.units.last().context("Cargo built nothing")?;
    list.add(cargo.builder.package, cargo.target, Some(program))?;
    Ok(list.crates)
}

struct CrateList<'g, 'b> {
    cargo: &'g Cargo<'g>,
    build: &'b Build,
    options: Rc<[String]>,
    provided: &'g [Provided],
    crates: Vec<Described<'b>>,
}

impl<'b> CrateList<'_, 'b> {
    fn add(&mut self, package: &Package, target: &Target, unit: Option<&'b Unit>) -> Result<CrateId> {
        if let Some(known) = self.crates.iter().position(|known| known.krate.root_file == target.src_path) {
            return Ok(CrateId::new(known));
        }
        let kind = match &package.source {
            _ if !is_library(target) => CrateKind::Solution,
            _ if target.is_proc_macro() => CrateKind::ProceduralMacro,
            None => CrateKind::Own,
            Some(_) => CrateKind::ThirdParty,
        };
        let metadata = self.cargo.builder.metadata;
        let node = metadata.resolve.iter().flat_map(|graph| &graph.nodes).find(|node| node.id == package.id);
        let node = node.context("Cargo's metadata has no dependencies")?;

        let mut externs = BTreeMap::new();
        if kind != CrateKind::ProceduralMacro {
            if let Some(unit) = unit {
                self.add_built_dependencies(unit, &mut externs)?;
            }
            // The judge may be another target, with dependencies of its own. A third party's only talk to its system.
            if kind != CrateKind::ThirdParty || unit.is_none() {
                self.add_unbuilt_dependencies(node, unit, &mut externs)?;
            }
        }

        let script = self.build.scripts.iter().find(|script| script.package_id == package.id);
        let features: Vec<&str> = match unit {
            Some(unit) => unit.features().collect(),
            None => node.features.iter().map(|feature| feature.as_str()).collect(),
        };
        let script_options = script.iter().flat_map(|script| &script.cfgs).map(|option| option.replace(" = ", "="));
        let mut by_cargo: BTreeSet<_> =
            features.iter().map(|name| format!("feature={name:?}")).chain(script_options).collect();
        if unit.is_some_and(|unit| unit.has_cfg(NEVER_EXITS)) {
            by_cargo.insert(NEVER_EXITS.into());
        }
        let krate = Crate {
            name: target.name.replace('-', "_"),
            package: package.name.to_string(),
            package_dir: package.manifest_path.parent().context("the manifest has no folder")?.into(),
            root_file: target.src_path.clone().into(),
            kind,
            edition: target.edition.as_str().parse::<u16>()?.try_into()?,
            conditions: Conditions {
                by_cargo,
                by_compiler: self.options.clone(),
                is_for_judges_only: kind == CrateKind::ThirdParty,
            },
            variables: variables(package, target, script),
            script: script.map(|script| Script { links_native_code: !script.linked_libs.is_empty() }),
            recorded: unit.map(Recorded::all_for).unwrap_or_default().into(),
            mismatch: match self.compare(package, unit) {
                Some(Match::Differs(reason)) => Some(reason),
                _ => None,
            },
            externs,
            is_linked: unit.is_some(),
            root: ItemId::UNLOADED,
        };
        self.crates.push(Described { krate, unit });
        Ok(CrateId::new(self.crates.len() - 1))
    }

    fn add_built_dependencies(&mut self, unit: &Unit, externs: &mut BTreeMap<String, Extern>) -> Result<()> {
        for (name, stem) in unit.externs() {
            if let Some(built) = self.build.units.iter().find(|built| built.stem == stem)
                && let Some(library) = self.add_library(self.package_of(built)?, Some(built))?
            {
                externs.insert(name.into(), library);
            }
        }
        Ok(())
    }

    /// Adds a built crate's dependencies for other targets, or all those of a crate that was not built.
    fn add_unbuilt_dependencies(
        &mut self,
        node: &Node,
        unit: Option<&Unit>,
        externs: &mut BTreeMap<String, Extern>,
    ) -> Result<()> {
        for dependency in &node.deps {
            let mut uses = dependency.dep_kinds.iter();
            let is_wanted = uses.any(|it| it.kind == DependencyKind::Normal && (it.target.is_some() || unit.is_none()));
            if !is_wanted || externs.contains_key(&dependency.name) {
                continue;
            }
            let package = &self.cargo.builder.metadata[&dependency.pkg];
            let built =
                self.build.units.iter().find(|built| self.package_of(built).is_ok_and(|its| its.id == package.id));
            if let Some(library) = self.add_library(package, built)? {
                externs.insert(dependency.name.clone(), library);
            }
        }
        Ok(())
    }

    fn compare(&self, package: &Package, unit: Option<&Unit>) -> Option<Match> {
        Provided::compare(self.provided, self.cargo.builder.metadata, package, &Vec::from_iter(unit?.features()))
    }

    fn add_library(&mut self, package: &Package, unit: Option<&'b Unit>) -> Result<Option<Extern>> {
        let Some(target) = package.targets.iter().find(|target| is_library(target)) else { return Ok(None) };
        if self.compare(package, unit) == Some(Match::Same) {
            return Ok(Some(Extern::Provided(target.name.replace('-', "_"))));
        }
        Ok(Some(Extern::Crate(self.add(package, target, unit)?)))
    }
}

impl<'g> CrateList<'g, '_> {
    fn package_of(&self, unit: &Unit) -> Result<&'g Package> {
        let mut packages = self.cargo.builder.metadata.packages.iter();
        let package =
            packages.find(|package| package.manifest_path.parent().is_some_and(|dir| dir == unit.package_dir));
        package.with_context(|| format!("Cargo's metadata does not have the package in {}", unit.package_dir.display()))
    }
}

/// The variables that Cargo and the build script set while the crate compiles.
fn variables(package: &Package, target: &Target, script: Option<&BuildScript>) -> BTreeMap<String, String> {
    let version = &package.version;
    let mut variables = BTreeMap::new();
    let mut set = |name: &str, value: String| {
        variables.insert(name.to_owned(), value);
    };
    set("CARGO_PKG_NAME", package.name.to_string());
    set("CARGO_PKG_VERSION", version.to_string());
    set("CARGO_PKG_VERSION_MAJOR", version.major.to_string());
    set("CARGO_PKG_VERSION_MINOR", version.minor.to_string());
    set("CARGO_PKG_VERSION_PATCH", version.patch.to_string());
    set("CARGO_PKG_VERSION_PRE", version.pre.to_string());
    set("CARGO_PKG_AUTHORS", package.authors.join(":"));
    set("CARGO_PKG_DESCRIPTION", package.description.clone().unwrap_or_default());
    set("CARGO_PKG_HOMEPAGE", package.homepage.clone().unwrap_or_default());
    set("CARGO_PKG_REPOSITORY", package.repository.clone().unwrap_or_default());
    set("CARGO_PKG_LICENSE", package.license.clone().unwrap_or_default());
    set("CARGO_CRATE_NAME", target.name.replace('-', "_"));
    if !is_library(target) {
        set("CARGO_BIN_NAME", target.name.clone());
    }
    if let Some(dir) = package.manifest_path.parent() {
        set("CARGO_MANIFEST_DIR", dir.to_string());
    }
    if let Some(script) = script {
        set("OUT_DIR", script.out_dir.to_string());
        variables.extend(script.env.clone());
    }
    variables
}
