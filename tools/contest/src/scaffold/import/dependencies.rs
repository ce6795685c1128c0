//! Which of its package's dependencies a solution uses, and the user's own libraries among them.

use super::package::{Declared, Package, TargetKind, value_at};
use super::repository::Entry;
use super::sources::Sources;
use crate::workspace::requirement::Requirement;
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use toml::Value;

/// A solution or a library, with what it needs to compile.
pub struct Code {
    pub edition: String,
    pub sources: Sources,
    /// By their keys in the manifest.
    pub dependencies: BTreeMap<String, Dependency>,
}

pub enum Dependency {
    /// A crate from crates.io, as the repository asks for it.
    Registry(Requirement),
    Local {
        library: Rc<Library>,
        features: BTreeSet<String>,
        default_features: bool,
    },
}

/// A path dependency, or the `lib.rs` of a solution's own package.
pub struct Library {
    pub dir: PathBuf,
    pub package: String,
    pub is_proc_macro: bool,
    /// Each feature, with the others that it turns on. Its dependencies are no longer optional.
    pub features: BTreeMap<String, Vec<String>>,
    pub code: Code,
}

/// Reads each library once, however many solutions use it.
#[derive(Default)]
pub struct Libraries {
    known: HashMap<PathBuf, Rc<Library>>,
    /// The name by which code refers to the library in each folder.
    names: HashMap<PathBuf, String>,
    being_read: Vec<PathBuf>,
}

impl Code {
    /// Adds what it needs from crates.io, itself or through its libraries.
    pub fn collect_requirements<'c>(&'c self, requirements: &mut Vec<&'c Requirement>) {
        for dependency in self.dependencies.values() {
            match dependency {
                Dependency::Registry(requirement) => requirements.push(requirement),
                Dependency::Local { library, .. } => library.code.collect_requirements(requirements),
            }
        }
    }
}

impl Libraries {
    pub fn read_solution(&mut self, entry: &Entry) -> Result<Code> {
        let package = &entry.package;
        let sources = Sources::read(&package.program_file(entry.kind, &entry.target)?, "main.rs")?;
        let mut code = self.with_dependencies(package, entry.kind, sources)?;
        if code.sources.path_starts.contains(&package.library_name()) && package.library_file().is_file() {
            let library = self.library(&package.dir)?;
            let own = Dependency::Local { library, features: BTreeSet::new(), default_features: true };
            code.dependencies.insert(package.library_name(), own);
        }
        Ok(code)
    }

    fn with_dependencies(&mut self, package: &Package, kind: TargetKind, sources: Sources) -> Result<Code> {
        let mut dependencies = BTreeMap::new();
        for (key, entry) in package.dependencies(kind) {
            let is_named = is_named(key, &sources.path_starts);
            // Only a library in a folder can have any name at all.
            if !is_named && entry.get("path").is_none() && entry.get("workspace").is_none() {
                continue;
            }
            let context = || format!("the dependency `{key}` in {}", package.dir.join("Cargo.toml").display());
            let declared = match package.declared(key, entry) {
                Err(_) if !is_named => continue,
                declared => declared.with_context(context)?,
            };
            let library_name = self.library_name(&declared);
            if is_named || library_name.as_ref().is_some_and(|name| sources.path_starts.contains(name)) {
                let dependency = self.dependency(key, declared).with_context(context)?;
                dependencies.insert(library_name.unwrap_or_else(|| key.into()), dependency);
            }
        }
        Ok(Code { edition: package.edition.clone(), sources, dependencies })
    }

    /// The name in code of a path dependency that its entry does not rename.
    fn library_name(&mut self, declared: &Declared) -> Option<String> {
        if declared.package.is_some() {
            return None;
        }
        let dir = declared.path.as_ref()?.canonicalize().ok()?;
        if !self.names.contains_key(&dir) {
            self.names.insert(dir.clone(), Package::read(&dir).ok()?.library_name());
        }
        self.names.get(&dir).cloned()
    }

    fn dependency(&mut self, key: &str, declared: Declared) -> Result<Dependency> {
        let features = declared.features;
        let default_features = declared.default_features.unwrap_or(true);
        if let Some(dir) = &declared.path {
            let library = self.library(dir)?;
            for feature in &features {
                ensure!(library.features.contains_key(feature), "it has no feature `{feature}`");
            }
            return Ok(Dependency::Local { library, features, default_features });
        }
        if let Some(place) = declared.git.or(declared.registry) {
            bail!(
                "it comes from {place}, and no problem here could be built while that is out of reach\n\
                 help: make it a path dependency or a version from crates.io, and import again"
            );
        }
        let package = declared.package.unwrap_or_else(|| key.into());
        let version = declared.version.context("it has no version")?;
        Ok(Dependency::Registry(Requirement { package, version, features, default_features }))
    }

    fn library(&mut self, dir: &Path) -> Result<Rc<Library>> {
        let dir = fs_err::canonicalize(dir)?;
        if let Some(library) = self.known.get(&dir) {
            return Ok(library.clone());
        }
        ensure!(!self.being_read.contains(&dir), "it depends on itself");
        self.being_read.push(dir.clone());
        let library = self.read_library(&dir);
        self.being_read.pop();
        let library = Rc::new(library?);
        self.known.insert(dir, library.clone());
        Ok(library)
    }

    fn read_library(&mut self, dir: &Path) -> Result<Library> {
        let package = Package::read(dir)?;
        ensure!(!dir.join("build.rs").exists(), "{} has a build script, which is not copied", dir.display());
        let sources = Sources::read(&package.library_file(), "lib.rs")?;
        Ok(Library {
            dir: dir.into(),
            is_proc_macro: value_at(&package.manifest, &["lib", "proc-macro"]) == Some(&Value::Boolean(true)),
            features: features(&package),
            code: self.with_dependencies(&package, TargetKind::Lib, sources)?,
            package: package.name,
        })
    }
}

/// Whether code with these paths uses the dependency under `key`.
fn is_named(key: &str, path_starts: &BTreeSet<String>) -> bool {
    let name = key.replace('-', "_");
    // The library of `ac-library-rs` is `ac_library`, and the macros of `num-derive` expand to `num_traits::...`.
    path_starts.contains(&name)
        || path_starts.contains(name.trim_end_matches("_rs"))
        || name == "num_traits" && path_starts.contains("num_derive")
}

fn features(package: &Package) -> BTreeMap<String, Vec<String>> {
    let mut features = BTreeMap::new();
    for (key, entry) in package.dependencies(TargetKind::Lib) {
        if package.declared(key, entry).is_ok_and(|declared| declared.optional) {
            features.insert(key.to_owned(), Vec::new());
        }
    }
    for (name, implied) in package.manifest.get("features").and_then(Value::as_table).into_iter().flatten() {
        let implied = implied.as_array().into_iter().flatten().filter_map(Value::as_str);
        features.insert(name.clone(), implied.map(String::from).collect());
    }
    let names: BTreeSet<String> = features.keys().cloned().collect();
    for implied in features.values_mut() {
        implied.retain(|name| names.contains(name));
    }
    features
}
