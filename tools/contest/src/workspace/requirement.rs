//! A dependency on a crate from crates.io or from git, as a manifest states it.

use contest_problem::ProvidedCrate;
use std::collections::BTreeSet;
use toml_edit::{Array, InlineTable, Value};

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Requirement {
    pub package: String,
    pub version: String,
    pub features: BTreeSet<String>,
    pub default_features: bool,
    /// Where it comes from, if not from crates.io. The version is then not stated.
    pub git: Option<GitSource>,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct GitSource {
    pub url: String,
    /// `branch`, `tag` or `rev`, with its value.
    pub reference: Option<(&'static str, String)>,
}

impl Requirement {
    /// Exactly what a judge provides, which a bundle can leave as an import.
    pub fn pinned(package: &str, provided: &ProvidedCrate) -> Self {
        let (version, features) = match provided {
            ProvidedCrate::Version(version) => (version, BTreeSet::new()),
            ProvidedCrate::Detailed { version, features } => (version, features.iter().cloned().collect()),
        };
        let version = format!("={}", version.trim_start_matches('='));
        Self { package: package.into(), version, features, default_features: true, git: None }
    }

    /// The value to put under `key` in `[dependencies]`.
    pub fn entry(&self, key: &str) -> Value {
        let mut table = InlineTable::new();
        if key != self.package {
            table.insert("package", self.package.as_str().into());
        }
        if let Some(git) = &self.git {
            table.insert("git", git.url.as_str().into());
            if let Some((kind, name)) = &git.reference {
                table.insert(*kind, name.as_str().into());
            }
        } else {
            table.insert("version", self.version.as_str().into());
        }
        add_features(&mut table, &self.features, self.default_features);
        if table.len() == 1 && self.git.is_none() { self.version.as_str().into() } else { table.into() }
    }
}

pub fn add_features(entry: &mut InlineTable, features: &BTreeSet<String>, default_features: bool) {
    if !default_features {
        entry.insert("default-features", false.into());
    }
    if !features.is_empty() {
        entry.insert("features", Array::from_iter(features).into());
    }
}
