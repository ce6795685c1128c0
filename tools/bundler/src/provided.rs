//! The crates that a judge has, which a file may import instead of holding.

use cargo_metadata::{Dependency, Metadata, Package};
use std::collections::BTreeSet;

/// A crate from crates.io that the judge builds a submission with.
#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Provided {
    /// The name of its package.
    pub name: String,
    /// Its exact version.
    pub version: String,
    /// The features that the judge turns on besides the default ones.
    pub features: Vec<String>,
}

/// How a package of the build compares with the judge's crate of that name.
#[derive(Debug, PartialEq)]
pub(crate) enum Match {
    Same,
    /// A sentence that says how they differ.
    Differs(String),
}

impl Provided {
    /// The crate at this version, with these features besides the default ones.
    pub fn new(name: &str, version: &str, features: &[String]) -> Self {
        Self { name: name.into(), version: version.into(), features: features.into() }
    }

    /// `None` if the judge has no crate of that name. `features` are those that the build turns on.
    pub(crate) fn compare(all: &[Self], metadata: &Metadata, package: &Package, features: &[&str]) -> Option<Match> {
        let is_from_registry = package
            .source
            .as_ref()
            .is_some_and(|source| source.repr.contains("registry+") || source.repr.starts_with("sparse+"));
        let provided = all.iter().find(|provided| is_from_registry && package.name == provided.name)?;
        if !provided.is(package) && !provided.is_shared(all, metadata, package) {
            let (name, theirs, ours) = (&package.name, &provided.version, &package.version);
            return Some(Match::Differs(format!(
                "`{name}` {ours} is in the file, because the judge has version {theirs}"
            )));
        }
        let on = provided.features_on(all, metadata, package);
        Some(match features.iter().find(|&&feature| !on.contains(feature)) {
            Some(feature) => Match::Differs(format!(
                "`{}` is in the file, because the judge has it without the feature `{feature}`",
                package.name
            )),
            None => Match::Same,
        })
    }

    fn is(&self, package: &Package) -> bool {
        package.name == self.name && package.version.to_string() == self.version
    }

    /// Whether the judge's version stands in for the package below one of the judge's crates, and suits every other user
    /// of it too. A second copy in the file would have traits and types that the imported crate does not know.
    fn is_shared(&self, all: &[Self], metadata: &Metadata, package: &Package) -> bool {
        let Ok(judges_version) = self.version.parse() else { return false };
        let mut is_below_import = false;
        for node in metadata.resolve.iter().flat_map(|graph| &graph.nodes) {
            if !node.dependencies.contains(&package.id) {
                continue;
            }
            let user = &metadata[&node.id];
            let rejects_it = |used: &Dependency| {
                used.name == self.name && used.req.matches(&package.version) && !used.req.matches(&judges_version)
            };
            if user.dependencies.iter().any(rejects_it) {
                return false;
            }
            let is_import = |other: &Self| {
                other.is(user)
                    || other.name == user.name.as_str()
                        && other.name != self.name
                        && other.is_shared(all, metadata, user)
            };
            is_below_import |= all.iter().any(is_import);
        }
        is_below_import
    }

    /// Its default and listed features, those that the judge's other crates ask of it, and all that these imply.
    fn features_on(&self, all: &[Self], metadata: &Metadata, package: &Package) -> BTreeSet<String> {
        let mut waiting: Vec<String> = self.features.iter().cloned().chain(["default".into()]).collect();
        for other in metadata.packages.iter().filter(|other| other.id != package.id) {
            let dependencies = other
                .dependencies
                .iter()
                .filter(|used| used.name == self.name && used.kind == cargo_metadata::DependencyKind::Normal);
            let (Some(provided), dependencies) =
                (all.iter().find(|provided| provided.is(other)), Vec::from_iter(dependencies))
            else {
                continue;
            };
            for dependency in dependencies {
                waiting.extend(dependency.features.iter().cloned());
                let implied = provided
                    .features_on(all, metadata, other)
                    .into_iter()
                    .flat_map(|on| other.features.get(&on).cloned())
                    .flatten();
                let passed_on = implied.filter_map(|entry| {
                    let (name, feature) = entry.split_once('/')?;
                    (name.trim_end_matches('?') == self.name).then(|| feature.to_owned())
                });
                waiting.extend(passed_on);
            }
        }
        let mut on = BTreeSet::new();
        while let Some(feature) = waiting.pop() {
            let implied = package.features.get(&feature).into_iter().flatten();
            if on.insert(feature) {
                waiting.extend(implied.map(|entry| entry.split('/').next().unwrap_or_default().to_owned()));
            }
        }
        on
    }
}
