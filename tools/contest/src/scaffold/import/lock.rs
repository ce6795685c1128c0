//! What a `Cargo.lock` says, the repository's or the workspace's.

use super::package::read_toml;
use anyhow::{Context, Result};
use cargo_metadata::semver::{Version, VersionReq};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::Path;
use url::Url;

#[derive(Default, Deserialize)]
pub struct Lock {
    #[serde(default, rename = "package")]
    packages: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: Version,
    source: Option<String>,
    /// Each is `NAME`, `NAME VERSION` or `NAME VERSION (SOURCE)`.
    #[serde(default)]
    dependencies: Vec<String>,
}

/// One version of a crate from a registry.
#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
pub struct Release {
    pub name: String,
    pub version: Version,
}

impl Release {
    /// Whether a workspace can hold only one of the two.
    pub fn is_compatible_with(&self, other: &Self) -> bool {
        let range = |version: &Version| match (version.major, version.minor) {
            (0, 0) => (0, 0, version.patch),
            (0, minor) => (0, minor, 0),
            (major, _) => (major, 0, 0),
        };
        self.name == other.name && range(&self.version) == range(&other.version)
    }
}

impl Lock {
    /// The lock file in `dir`, which is empty if there is none.
    pub fn read(dir: &Path) -> Result<Self> {
        let file = dir.join("Cargo.lock");
        if !file.is_file() {
            return Ok(Self::default());
        }
        read_toml(&file)?.try_into().with_context(|| format!("in {}", file.display()))
    }

    pub fn releases(&self) -> BTreeSet<Release> {
        self.packages.iter().filter_map(Locked::release).collect()
    }

    /// The version that `user` got for a requirement.
    pub fn version(&self, user: &str, name: &str, requirement: &str) -> Option<Version> {
        let requirement = VersionReq::parse(requirement).ok()?;
        let releases = self.dependencies_named(user, name).into_iter().filter_map(Locked::release);
        releases.map(|release| release.version).filter(|version| requirement.matches(version)).max()
    }

    /// The commit that `user` got of a git repository. `None` too if it got several.
    pub fn commit(&self, user: &str, name: &str, url: &str) -> Option<&str> {
        let plain = |url: &str| url.trim_end_matches('/').trim_end_matches(".git").to_lowercase();
        let url = Url::parse(url).ok()?;
        let mut commits = BTreeSet::new();
        for package in self.dependencies_named(user, name) {
            if let Some(source) = package.source.as_ref().and_then(|source| source.strip_prefix("git+"))
                && let Some((place, commit)) = source.split_once('#')
                && place.split('?').next().map(plain) == Some(plain(url.as_str()))
            {
                commits.insert(commit);
            }
        }
        if commits.len() == 1 { commits.pop_first() } else { None }
    }

    /// The releases that `user` needs for its dependency `name`: that one first, and each before those it brings in.
    pub fn needed_for(&self, user: &str, name: &str) -> Vec<Release> {
        let mut found = self.dependencies_named(user, name);
        let mut next = 0;
        while let Some(&package) = found.get(next) {
            for dependency in self.dependencies(package) {
                if !found.iter().any(|&known| std::ptr::eq(known, dependency)) {
                    found.push(dependency);
                }
            }
            next += 1;
        }
        found.into_iter().filter_map(Locked::release).collect()
    }

    fn dependencies_named(&self, user: &str, name: &str) -> Vec<&Locked> {
        let mut found = Vec::new();
        for package in &self.packages {
            if package.name == user && package.source.is_none() {
                found.extend(self.dependencies(package));
            }
        }
        found.retain(|package| package.name == name);
        found
    }

    fn dependencies(&self, user: &Locked) -> Vec<&Locked> {
        let mut found = Vec::new();
        for dependency in &user.dependencies {
            let mut words = dependency.split(' ');
            let (name, version, source) = (words.next(), words.next(), words.next());
            for package in &self.packages {
                let own_source = package.source.as_deref().unwrap_or_default();
                if name == Some(&package.name)
                    && version.is_none_or(|version| version == package.version.to_string())
                    && source.is_none_or(|source| without_commit(source) == without_commit(own_source))
                {
                    found.push(package);
                }
            }
        }
        found
    }
}

impl Locked {
    fn release(&self) -> Option<Release> {
        let is_in_registry = !self.source.as_ref()?.starts_with("git+");
        is_in_registry.then(|| Release { name: self.name.clone(), version: self.version.clone() })
    }
}

fn without_commit(source: &str) -> &str {
    source.trim_matches(['(', ')']).split('#').next().unwrap_or_default()
}
