//! A package of the repository, read from its manifest without Cargo, which would write a lock file there.

use crate::system::text;
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub struct Package {
    pub dir: PathBuf,
    pub name: String,
    pub edition: String,
    pub manifest: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Bin,
    Example,
    Lib,
}

/// A dependency as it is declared, with what it inherits from its workspace.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Declared {
    pub package: Option<String>,
    pub version: Option<String>,
    pub path: Option<PathBuf>,
    pub git: Option<String>,
    pub branch: Option<String>,
    pub tag: Option<String>,
    pub rev: Option<String>,
    pub registry: Option<String>,
    #[serde(default)]
    pub features: BTreeSet<String>,
    #[serde(alias = "default_features")]
    pub default_features: Option<bool>,
    #[serde(default)]
    pub optional: bool,
}

impl Package {
    pub fn read(dir: &Path) -> Result<Self> {
        let manifest = read_toml(&dir.join("Cargo.toml"))?;
        Self::from_manifest(dir, manifest).with_context(|| format!("in {}", dir.join("Cargo.toml").display()))
    }

    fn from_manifest(dir: &Path, manifest: Value) -> Result<Self> {
        let name = text_at(&manifest, &["package", "name"]).context("the package has no name")?.into();
        let edition = match value_at(&manifest, &["package", "edition"]) {
            None => "2015".to_owned(),
            Some(Value::String(edition)) => edition.clone(),
            Some(_) => {
                let (_, root) = workspace_of(dir)?;
                text_at(&root, &["workspace", "package", "edition"]).context("its workspace has no edition")?.into()
            }
        };
        ensure!(["2015", "2018", "2021", "2024"].contains(&edition.as_str()), "there is no edition `{edition}`");
        Ok(Self { dir: dir.into(), name, edition, manifest })
    }

    /// The root file of a binary or an example.
    pub fn program_file(&self, kind: TargetKind, name: &str) -> Result<PathBuf> {
        let (key, folder) = if kind == TargetKind::Example { ("example", "examples") } else { ("bin", "src/bin") };
        for target in self.manifest.get(key).and_then(Value::as_array).into_iter().flatten() {
            if text_at(target, &["name"]) == Some(name)
                && let Some(path) = text_at(target, &["path"])
            {
                return Ok(self.dir.join(path));
            }
        }
        let mut places = vec![format!("{folder}/{name}.rs"), format!("{folder}/{name}/main.rs")];
        if kind == TargetKind::Bin && name == self.name {
            places.push("src/main.rs".into());
        }
        for place in places {
            if self.dir.join(&place).is_file() {
                return Ok(self.dir.join(place));
            }
        }
        bail!("{} has no {key} `{name}`", self.dir.join("Cargo.toml").display())
    }

    pub fn library_file(&self) -> PathBuf {
        self.dir.join(text_at(&self.manifest, &["lib", "path"]).unwrap_or("src/lib.rs"))
    }

    /// The name by which code refers to its library.
    pub fn library_name(&self) -> String {
        text_at(&self.manifest, &["lib", "name"]).unwrap_or(&self.name).replace('-', "_")
    }

    /// The entries of the dependencies that a target can use, on any platform.
    pub fn dependencies(&self, kind: TargetKind) -> BTreeMap<&str, &Value> {
        let platforms = self.manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
        let mut entries = BTreeMap::new();
        for parent in platforms.chain([&self.manifest]) {
            let mut tables = vec![parent.get("dependencies")];
            if kind == TargetKind::Example {
                tables.push(parent.get("dev-dependencies"));
            }
            for table in tables.into_iter().flatten().filter_map(Value::as_table) {
                entries.extend(table.iter().map(|(key, entry)| (key.as_str(), entry)));
            }
        }
        entries
    }

    /// Reads one of those entries, with the source that `[patch.crates-io]` gives it. Its `path` becomes absolute.
    pub fn declared(&self, key: &str, entry: &Value) -> Result<Declared> {
        let declared = self.unpatched(key, entry)?;
        if declared.path.is_some() || declared.git.is_some() || declared.registry.is_some() {
            return Ok(declared);
        }
        let (dir, root) = workspace_of(&self.dir).unwrap_or_else(|_| (self.dir.clone(), self.manifest.clone()));
        let Some(patch) = value_at(&root, &["patch", "crates-io", declared.package.as_deref().unwrap_or(key)]) else {
            return Ok(declared);
        };
        let Declared { path, git, branch, tag, rev, .. } = Declared::parse(patch, &dir)?;
        Ok(Declared { path, git, branch, tag, rev, ..declared })
    }

    fn unpatched(&self, key: &str, entry: &Value) -> Result<Declared> {
        let own = Declared::parse(entry, &self.dir)?;
        if entry.get("workspace").is_none() {
            return Ok(own);
        }
        let (dir, root) = workspace_of(&self.dir)?;
        let entry =
            value_at(&root, &["workspace", "dependencies", key]).context("its workspace does not declare it")?;
        let mut inherited = Declared::parse(entry, &dir)?;
        inherited.features.extend(own.features);
        inherited.optional = own.optional;
        Ok(inherited)
    }
}

impl Declared {
    fn parse(entry: &Value, dir: &Path) -> Result<Self> {
        let entry = match entry {
            Value::String(_) => Value::Table(Table::from_iter([("version".to_owned(), entry.clone())])),
            _ => entry.clone(),
        };
        let mut declared: Self = entry.try_into()?;
        declared.path = declared.path.map(|path| dir.join(path));
        Ok(declared)
    }
}

/// The folder and the manifest of the workspace that holds a package.
fn workspace_of(dir: &Path) -> Result<(PathBuf, Value)> {
    for dir in dir.ancestors() {
        if dir.join("Cargo.toml").is_file() {
            let manifest = read_toml(&dir.join("Cargo.toml"))?;
            if manifest.get("workspace").is_some() {
                return Ok((dir.into(), manifest));
            }
        }
    }
    bail!("it inherits from a workspace, but is in none")
}

pub fn read_toml(path: &Path) -> Result<Value> {
    toml::from_str(&text::read_file(path, text::LARGEST_SOURCE)?).with_context(|| format!("in {}", path.display()))
}

pub fn value_at<'v>(value: &'v Value, keys: &[&str]) -> Option<&'v Value> {
    keys.iter().try_fold(value, |value, key| value.get(key))
}

pub fn text_at<'v>(value: &'v Value, keys: &[&str]) -> Option<&'v str> {
    value_at(value, keys)?.as_str()
}
