//! Finding crates in folders, and reading their manifests.

use anyhow::{Context, Result};
use contest_problem::read_text;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// A package, as its own manifest describes it.
#[derive(Clone, Debug)]
pub struct Crate {
    /// The folder of its manifest.
    pub dir: PathBuf,
    /// The package's name, or the folder's if the manifest does not give one.
    pub name: String,
    /// Its `[package.metadata]`.
    pub metadata: Table,
    /// Whether it is the root of a workspace.
    pub is_root: bool,
    /// Whether it is only a library, with its tests switched off.
    pub is_untested: bool,
}

impl Crate {
    /// A manifest that cannot be read counts as empty. Cargo reports the mistake when the crate is built.
    pub fn read(dir: &Path) -> Self {
        let manifest = read_table(&dir.join("Cargo.toml")).unwrap_or_default();
        let in_package = |key: &str| manifest.get("package")?.get(key);
        let folder_name = dir.file_name().unwrap_or_default().to_string_lossy();
        Self {
            dir: dir.into(),
            name: in_package("name").and_then(Value::as_str).unwrap_or(&folder_name).into(),
            metadata: in_package("metadata").and_then(Value::as_table).cloned().unwrap_or_default(),
            is_root: manifest.contains_key("workspace"),
            is_untested: is_untested(dir, &manifest),
        }
    }

    /// A crate with cases counts too, so that a misspelt table is reported and not passed over.
    pub fn is_problem(&self) -> bool {
        self.metadata.contains_key("problem") || self.dir.join("cases").is_dir()
    }

    /// Whether it is a problem that still waits for `contest accept`.
    pub fn is_unsolved(&self) -> bool {
        self.metadata.get("problem").and_then(|problem| problem.get("unsolved")) == Some(&Value::Boolean(true))
    }
}

/// The folders below `dir` that have a manifest, in order. It reads no file, and does not look inside a crate.
pub fn crate_folders(dir: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in subfolders(dir) {
        if folder.join("Cargo.toml").is_file() {
            found.push(folder);
        } else if !folder.is_symlink() {
            found.extend(crate_folders(&folder));
        }
    }
    found
}

/// The folders in `dir`, and its links to folders, in order.
pub fn subfolders(dir: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for entry in dir.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir()) {
            folders.push(entry.path());
        }
    }
    folders.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    folders
}

fn is_untested(dir: &Path, manifest: &Table) -> bool {
    let is_off = |key: &str| manifest.get("lib").and_then(|lib| lib.get(key)) == Some(&Value::Boolean(false));
    is_off("test")
        && is_off("doctest")
        && !["bin", "example", "test"].iter().any(|key| manifest.contains_key(*key))
        && !["src/main.rs", "src/bin", "examples", "tests"].iter().any(|path| dir.join(path).exists())
}

pub(crate) fn read_table(path: &Path) -> Result<Table> {
    toml::from_str(&read_text(path)?).with_context(|| format!("in {}", path.display()))
}
