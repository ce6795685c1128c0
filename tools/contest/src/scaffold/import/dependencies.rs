//! Which of its package's dependencies a solution uses, and the user's own libraries among them.

use super::git;
use super::lock::{Lock, Release};
use super::package::{Declared, Package, TargetKind, value_at};
use super::repository::Entry;
use super::sources::Sources;
use crate::workspace::requirement::{GitSource, Requirement};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::semver::Version;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use toml::Value;

/// How many libraries may stand in a row in which each uses the next.
const LONGEST_CHAIN: usize = 64;

/// Each feature of a package, with the others that it turns on. Its dependencies are no longer optional.
pub type Features = BTreeMap<String, Vec<String>>;

/// A solution or a library, with what it needs to compile.
pub struct Code {
    pub edition: String,
    pub sources: Sources,
    /// By their keys in the manifest.
    pub dependencies: BTreeMap<String, Dependency>,
}

pub enum Dependency {
    Remote(Remote),
    Local { library: Rc<Library>, features: BTreeSet<String>, default_features: bool },
}

/// A crate from crates.io or from git.
pub struct Remote {
    /// What the repository asks for, narrowed to what it has locked.
    pub requirement: Requirement,
    /// The releases that it was built with, as far as they are known.
    pub built_with: Vec<Release>,
}

/// A path dependency, or the `lib.rs` of a solution's own package.
pub struct Library {
    pub dir: PathBuf,
    pub package: String,
    pub is_proc_macro: bool,
    pub features: Features,
    pub code: Code,
}

/// Reads each library once, however many solutions use it.
#[derive(Default)]
pub struct Libraries {
    known: HashMap<PathBuf, Rc<Library>>,
    /// The name by which code refers to the library in each folder.
    names: HashMap<PathBuf, String>,
    /// The same for each git URL and package, if it could be fetched.
    git_names: HashMap<(String, String), Option<String>>,
    being_read: Vec<PathBuf>,
    /// The lock file of the solution that is being read, and its folder.
    lock: Lock,
    lock_dir: Option<PathBuf>,
}

impl Code {
    /// What it needs from crates.io and git, itself or through its libraries.
    pub fn remotes(&self) -> Vec<&Remote> {
        let mut remotes = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![self];
        while let Some(code) = pending.pop() {
            for dependency in code.dependencies.values() {
                match dependency {
                    Dependency::Remote(remote) => remotes.push(remote),
                    Dependency::Local { library, .. } if seen.insert(&library.dir) => pending.push(&library.code),
                    Dependency::Local { .. } => {}
                }
            }
        }
        remotes
    }

    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.remotes().into_iter().map(|remote| &remote.requirement)
    }
}

impl Libraries {
    pub fn read_solution(&mut self, entry: &Entry) -> Result<Code> {
        let package = &entry.package;
        let lock_dir = package.dir.ancestors().find(|dir| dir.join("Cargo.lock").is_file()).unwrap_or(&package.dir);
        if self.lock_dir.as_deref() != Some(lock_dir) {
            self.lock = Lock::read(lock_dir)?;
            self.lock_dir = Some(lock_dir.into());
        }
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
            let context = || format!("the dependency `{key}` in {}", package.dir.join("Cargo.toml").display());
            let declared = match package.declared(key, entry) {
                Err(_) if !is_named => continue,
                declared => declared.with_context(context)?,
            };
            let library_name = self.library_name(&declared);
            let is_named = is_named
                || self
                    .git_library_name(&package.name, key, &declared)
                    .is_some_and(|name| sources.path_starts.contains(&name));
            if is_named || library_name.as_ref().is_some_and(|name| sources.path_starts.contains(name)) {
                let dependency = self.dependency(&package.name, key, declared).with_context(context)?;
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

    /// The name in code of a git dependency that its entry does not rename.
    fn git_library_name(&mut self, user: &str, key: &str, declared: &Declared) -> Option<String> {
        if declared.package.is_some() {
            return None;
        }
        let git = self.git_source(user, key, declared)?;
        let name = self.git_names.entry((git.url.clone(), key.into())).or_insert_with(|| {
            let (package, version) = (key.into(), "*".into());
            git::library_name(&Requirement {
                package,
                version,
                features: BTreeSet::new(),
                default_features: false,
                git: Some(git),
            })
        });
        name.clone()
    }

    /// A locked commit takes the place of the branch or the tag.
    fn git_source(&self, user: &str, package: &str, declared: &Declared) -> Option<GitSource> {
        let url = declared.git.clone()?;
        let commit = self.lock.commit(user, package, &url).or(declared.rev.as_deref());
        let references = [("rev", commit), ("tag", declared.tag.as_deref()), ("branch", declared.branch.as_deref())];
        let reference = references.into_iter().find_map(|(kind, name)| Some((kind, name?.into())));
        Some(GitSource { url, reference })
    }

    fn dependency(&mut self, user: &str, key: &str, declared: Declared) -> Result<Dependency> {
        let package = declared.package.clone().unwrap_or_else(|| key.into());
        let git = self.git_source(user, &package, &declared);
        let features = declared.features;
        let default_features = declared.default_features.unwrap_or(true);
        if let Some(dir) = &declared.path {
            let library = self.library(dir)?;
            for feature in &features {
                ensure!(library.features.contains_key(feature), "it has no feature `{feature}`");
            }
            return Ok(Dependency::Local { library, features, default_features });
        }
        if let Some(registry) = declared.registry {
            bail!(
                "it comes from the registry `{registry}`, which the workspace may not know\n\
                 help: make it a path, a git URL or a version from crates.io, and import again"
            );
        }
        let mut built_with = self.lock.needed_for(user, &package);
        let mut requirement = Requirement { package, version: "*".into(), features, default_features, git };
        if requirement.git.is_some() {
            return Ok(Dependency::Remote(Remote { requirement, built_with }));
        }
        requirement.version = declared.version.context("it has no version")?;
        if let Some(locked) = self.lock.version(user, &requirement.package, &requirement.version) {
            requirement.version = format!("={locked}");
        } else {
            // The lock file is missing or out of date.
            built_with.clear();
            if let Some(exact) = requirement.version.strip_prefix('=')
                && let Ok(version) = Version::parse(exact.trim())
            {
                built_with.push(Release { name: requirement.package.clone(), version });
            }
        }
        Ok(Dependency::Remote(Remote { requirement, built_with }))
    }

    fn library(&mut self, dir: &Path) -> Result<Rc<Library>> {
        let dir = fs_err::canonicalize(dir)?;
        if let Some(library) = self.known.get(&dir) {
            return Ok(library.clone());
        }
        ensure!(!self.being_read.contains(&dir), "it depends on itself");
        ensure!(self.being_read.len() < LONGEST_CHAIN, "libraries are nested deeper than the limit of {LONGEST_CHAIN}");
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
    // The macros of `num-derive` expand to `num_traits::...`.
    path_starts.iter().any(|start| bare_name(start) == bare_name(key))
        || key.replace('-', "_") == "num_traits" && path_starts.contains("num_derive")
}

/// What a package and its library have in common, as with `md-5` and `md5`, or `ac-library-rs` and `ac_library`.
fn bare_name(name: &str) -> String {
    let name = name.replace('-', "_");
    name.trim_start_matches("rust_").trim_end_matches("_rs").replace('_', "")
}

pub fn features(package: &Package) -> Features {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_found_by_the_name_of_its_library() {
        let named = BTreeSet::from(["md5", "ini", "ac_library"].map(String::from));
        let found = ["md-5", "rust-ini", "ac-library-rs", "md4", "library"].map(|package| is_named(package, &named));
        assert_eq!(found, [true, true, true, false, false]);
    }
}
