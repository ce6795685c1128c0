//! Tracing a refusal in someone else's crate back to what the user can change: a dependency, and maybe a feature.

use crate::program::{CrateId, CrateKind, Extern, Program};
use cargo_metadata::{Metadata, Package};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

/// A refusal that comes from one crate.
#[derive(Debug)]
pub struct Blamed {
    text: String,
    /// The packages on the way from the solution to that crate.
    pub packages: Vec<String>,
}

impl fmt::Display for Blamed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Blamed {}

impl Blamed {
    pub(super) fn new(text: String, program: &Program, origin: Option<CrateId>) -> Self {
        let chain = origin.map(|origin| chain(program, origin)).unwrap_or_default();
        Self { text, packages: chain.iter().map(|&krate| program.crates[krate].package.clone()).collect() }
    }
}

/// The lines of help for a refusal in `origin`. The user's own code needs none.
pub fn blame(program: &Program, metadata: &Metadata, origin: CrateId) -> String {
    let chain = chain(program, origin);
    let Some(first) =
        chain.iter().position(|&krate| !matches!(program.crates[krate].kind, CrateKind::Solution | CrateKind::Own))
    else {
        return String::new();
    };
    let names: Vec<&str> = chain.iter().map(|&krate| program.crates[krate].package.as_str()).collect();
    let mut help = format!("\nhelp: this comes from your dependency `{}`: {}", names[first], names.join(" -> "));
    let package_of = |&krate: &CrateId| metadata.packages.iter().find(|package| program.crates[krate].is_of(package));
    let packages: Option<Vec<&Package>> = chain[first..].iter().map(package_of).collect();
    let is_on =
        |feature: &&String| program.crates[chain[first]].conditions.by_cargo.contains(&format!("feature={feature:?}"));
    let features = packages.map(|packages| features_behind(&packages)).unwrap_or_default();
    let listed: Vec<String> =
        features.iter().filter(is_on).filter(|name| *name != "default").map(|name| format!("`{name}`")).collect();
    if !listed.is_empty() {
        let default = if features.contains("default") { ", with `default-features = false`" } else { "" };
        help += &format!("\nhelp: to avoid it, turn off {} of `{}`{default}", listed.join(" and "), names[first]);
    }
    help
}

/// The shortest way from the solution to the crate.
fn chain(program: &Program, origin: CrateId) -> Vec<CrateId> {
    let (mut users, mut waiting) = (BTreeMap::new(), VecDeque::from([program.solution()]));
    while let Some(user) = waiting.pop_front() {
        for target in program.crates[user].externs.values() {
            if let Extern::Crate(target) = *target
                && target < user
                && !users.contains_key(&target)
            {
                users.insert(target, user);
                waiting.push_back(target);
            }
        }
    }
    let mut chain: Vec<CrateId> = std::iter::successors(Some(origin), |krate| users.get(krate).copied()).collect();
    chain.reverse();
    chain
}

/// The features of the first package that bring in an optional link of the chain.
fn features_behind(chain: &[&Package]) -> BTreeSet<String> {
    let [package, next, ..] = chain else { return BTreeSet::new() };
    let Some(dependency) = package.dependencies.iter().find(|dependency| next.name == dependency.name) else {
        return BTreeSet::new();
    };
    let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
    let further = features_behind(&chain[1..]);
    let brings_it = |entry: &str| match entry.split_once('/') {
        Some((target, feature)) => {
            target == name && dependency.optional || target.trim_end_matches('?') == name && further.contains(feature)
        }
        None => entry.strip_prefix("dep:") == Some(name),
    };
    let mut found = BTreeSet::new();
    loop {
        let leading = package
            .features
            .iter()
            .filter(|(_, entries)| entries.iter().any(|entry| brings_it(entry) || found.contains(entry)));
        let next: BTreeSet<String> = leading.map(|(feature, _)| feature.clone()).collect();
        if next == found {
            return found;
        }
        found = next;
    }
}
