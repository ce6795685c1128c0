//! The crates that a problem can name, read from the manifests alone, so that an archived problem costs no call of Cargo.

use super::missing_crates::name_in_code;
use super::{Workspace, crate_mentions};
use crate::cli::WrongCall;
use anyhow::{Result, ensure};
use cargo_metadata::Package;
use contest_builder::package_dir;
use contest_problem::read_text;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// One entry of a table of dependencies.
#[derive(Clone)]
pub struct Dependency {
    /// Its key in that table.
    pub key: String,
    /// What code calls it.
    pub name: String,
    package: String,
    /// Its folder, if it is the user's.
    dir: Option<PathBuf>,
}

/// The workspace's `[workspace.dependencies]`.
pub struct Declared(Vec<Dependency>);

impl Declared {
    pub fn of(workspace: &Workspace) -> Self {
        let manifest = manifest_in(workspace.root());
        let entries = manifest.get("workspace").and_then(|table| table.get("dependencies")?.as_table());
        Self(entries.into_iter().flatten().map(|(key, entry)| Dependency::new(key, entry, workspace.root())).collect())
    }

    /// Those that are in a folder.
    pub fn libraries(&self) -> impl Iterator<Item = &Dependency> {
        self.0.iter().filter(|dependency| dependency.dir.is_some())
    }

    /// The dependencies of the crate in `dir`, for every target.
    fn used_in(&self, dir: &Path) -> Vec<Dependency> {
        let manifest = manifest_in(dir);
        let mut tables = Vec::from_iter(manifest.get("dependencies"));
        for (_, target) in manifest.get("target").and_then(Value::as_table).into_iter().flatten() {
            tables.extend(target.get("dependencies"));
        }
        let mut dependencies = Vec::new();
        for (key, entry) in tables.into_iter().filter_map(Value::as_table).flatten() {
            match self.0.iter().find(|declared| declared.key == *key && entry.get("workspace").is_some()) {
                Some(declared) => dependencies.push(declared.clone()),
                None => dependencies.push(Dependency::new(key, entry, dir)),
            }
        }
        dependencies
    }

    /// Whether one of these is the wanted crate, or is a library that needs it.
    fn leads_to(&self, mut pending: Vec<Dependency>, wanted: &str) -> bool {
        let mut seen = BTreeSet::new();
        while let Some(dependency) = pending.pop() {
            if [&dependency.package, &dependency.name].iter().any(|name| name.replace('-', "_") == wanted) {
                return true;
            }
            if let Some(dir) = dependency.dir.and_then(|dir| dir.canonicalize().ok())
                && seen.insert(dir.clone())
            {
                pending.extend(self.used_in(&dir));
            }
        }
        false
    }
}

impl Dependency {
    /// `base` is the folder of the manifest that has the entry.
    fn new(key: &str, entry: &Value, base: &Path) -> Self {
        let text = |name: &str| entry.get(name).and_then(Value::as_str);
        let dir = text("path").map(|path| base.join(path));
        let mut name = name_in_code(key);
        if let Some(dir) = dir.as_ref().filter(|_| text("package").is_none())
            && let Some(own) = manifest_in(dir).get("lib").and_then(|lib| lib.get("name")?.as_str())
        {
            name = own.into();
        }
        Self { key: key.into(), name, package: text("package").unwrap_or(key).into(), dir }
    }
}

/// The problems whose code names this crate, or a library that needs it. The template's unused entries do not count.
pub fn users<'w>(workspace: &Workspace, problems: Vec<&'w Package>, wanted: &str) -> Result<Vec<&'w Package>> {
    let declared = Declared::of(workspace);
    let name = wanted.replace('-', "_");
    let mut is_known = declared.leads_to(declared.0.clone(), &name);
    let mut users = Vec::new();
    for problem in problems {
        let mut dependencies = declared.used_in(package_dir(problem));
        dependencies.extend(declared.libraries().cloned());
        if !declared.leads_to(dependencies.clone(), &name) {
            continue;
        }
        is_known = true;
        let named = crate_mentions::guess(package_dir(problem));
        dependencies.retain(|dependency| named.contains(&dependency.name));
        if declared.leads_to(dependencies, &name) {
            users.push(problem);
        }
    }
    ensure!(is_known, WrongCall(format!("--using: neither the workspace nor a problem has a dependency `{wanted}`")));
    Ok(users)
}

/// A manifest that cannot be read counts as empty. Cargo reports the mistake when the crate is built.
fn manifest_in(dir: &Path) -> Table {
    read_text(&dir.join("Cargo.toml")).ok().and_then(|text| text.parse().ok()).unwrap_or_default()
}
