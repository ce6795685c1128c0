//! Which crates there are, and how Cargo compiles each of them.

use crate::program::{Conditions, Crate, CrateId, CrateKind, Extern, ItemId, Script};
use crate::provided::{Match, Provided};
use crate::toolchain::{Build, Cargo, Recorded, Unit, is_library};
use anyhow::{Context, Result};
use cargo_metadata::{BuildScript, DependencyKind, Package, Target};
use std::collections::BTreeMap;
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
    let mut graph = Graph { cargo, build, options: options.into(), provided, crates: Vec::new() };
    let program = build.units.last().context("Cargo built nothing")?;
    graph.add(cargo.builder.package, cargo.target, Some(program))?;
    Ok(graph.crates)
}

struct Graph<'g, 'b> {
    cargo: &'g Cargo<'g>,
    build: &'b Build,
    options: Rc<[String]>,
    provided: &'g [Provided],
    crates: Vec<Described<'b>>,
}

impl<'b> Graph<'_, 'b> {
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
        for (name, stem) in unit.iter().flat_map(|unit| unit.externs()).filter(|_| kind != CrateKind::ProceduralMacro) {
            if let Some(built) = self.build.units.iter().find(|built| built.stem == stem) {
                externs.extend(self.add_library(self.package_of(built)?, Some(built))?.map(|id| (name.into(), id)));
            }
        }
        // The judge may be another target, with dependencies of its own. A third party's are for talking to its system.
        for dependency in
            node.deps.iter().filter(|_| matches!(kind, CrateKind::Solution | CrateKind::Own) || unit.is_none())
        {
            let is_normal = |used: &&cargo_metadata::DepKindInfo| used.kind == DependencyKind::Normal;
            let is_elsewhere =
                dependency.dep_kinds.iter().filter(is_normal).any(|used| used.target.is_some() || unit.is_none());
            if is_elsewhere && kind != CrateKind::ProceduralMacro && !externs.contains_key(&dependency.name) {
                let package = &metadata[&dependency.pkg];
                let built =
                    self.build.units.iter().find(|built| self.package_of(built).is_ok_and(|its| its.id == package.id));
                externs.extend(self.add_library(package, built)?.map(|id| (dependency.name.clone(), id)));
            }
        }

        let script = self.build.scripts.iter().find(|script| script.package_id == package.id);
        let features: Vec<&str> = match unit {
            Some(unit) => unit.features().collect(),
            None => node.features.iter().map(|feature| feature.as_str()).collect(),
        };
        let script_options = script.iter().flat_map(|script| &script.cfgs).map(|option| option.replace(" = ", "="));
        let by_cargo = features.iter().map(|name| format!("feature={name:?}")).chain(script_options).collect();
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

    fn compare(&self, package: &Package, unit: Option<&Unit>) -> Option<Match> {
        Provided::compare(self.provided, self.cargo.builder.metadata, package, &Vec::from_iter(unit?.features()))
    }

    fn add_library(&mut self, package: &Package, unit: Option<&'b Unit>) -> Result<Option<Extern>> {
        let library = package.targets.iter().find(|target| is_library(target));
        if self.compare(package, unit) == Some(Match::Same) {
            return Ok(library.map(|target| Extern::Provided(target.name.replace('-', "_"))));
        }
        library.map(|target| self.add(package, target, unit).map(Extern::Crate)).transpose()
    }
}

impl<'g> Graph<'g, '_> {
    fn package_of(&self, unit: &Unit) -> Result<&'g Package> {
        let mut packages = self.cargo.builder.metadata.packages.iter();
        let package =
            packages.find(|package| package.manifest_path.parent().is_some_and(|dir| dir == unit.package_dir));
        package.with_context(|| format!("Cargo's metadata does not have the package in {}", unit.package_dir.display()))
    }
}

/// The variables that Cargo and the build script set while the crate compiles.
fn variables(package: &Package, target: &Target, script: Option<&BuildScript>) -> BTreeMap<String, String> {
    let optional = |value: &Option<String>| Some(value.clone().unwrap_or_default());
    let version = &package.version;
    let known = [
        ("CARGO_PKG_NAME", Some(package.name.to_string())),
        ("CARGO_PKG_VERSION", Some(version.to_string())),
        ("CARGO_PKG_VERSION_MAJOR", Some(version.major.to_string())),
        ("CARGO_PKG_VERSION_MINOR", Some(version.minor.to_string())),
        ("CARGO_PKG_VERSION_PATCH", Some(version.patch.to_string())),
        ("CARGO_PKG_VERSION_PRE", Some(version.pre.to_string())),
        ("CARGO_PKG_AUTHORS", Some(package.authors.join(":"))),
        ("CARGO_PKG_DESCRIPTION", optional(&package.description)),
        ("CARGO_PKG_HOMEPAGE", optional(&package.homepage)),
        ("CARGO_PKG_REPOSITORY", optional(&package.repository)),
        ("CARGO_PKG_LICENSE", optional(&package.license)),
        ("CARGO_CRATE_NAME", Some(target.name.replace('-', "_"))),
        ("CARGO_BIN_NAME", (!is_library(target)).then(|| target.name.clone())),
        ("CARGO_MANIFEST_DIR", package.manifest_path.parent().map(ToString::to_string)),
        ("OUT_DIR", script.map(|script| script.out_dir.to_string())),
    ];
    let by_cargo = known.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    by_cargo.chain(script.into_iter().flat_map(|script| script.env.clone())).collect()
}
