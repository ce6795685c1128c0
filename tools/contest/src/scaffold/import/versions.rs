//! Choosing requirements that the workspace can resolve.
//!
//! A workspace has one version from each semver-compatible range of a crate, so `=0.4.3` and `=0.4.5` cannot both be
//! met, and one requirement that cannot be met stops every build. So a requirement becomes the judge's pin if that is
//! in its range, and is otherwise only a lower bound. Cargo then tries them all in a scratch workspace.

use super::dependencies::Code;
use crate::system::files;
use crate::workspace::Workspace;
use crate::workspace::requirement::Requirement;
use anyhow::{Result, bail};
use cargo_metadata::semver::{Op, Version, VersionReq};
use contest_builder::lock_file::{self, Resolution};
use contest_problem::Profile;
use fs_err as fs;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each requirement that Cargo cannot meet, with what it said.
type Refusals = BTreeMap<Requirement, String>;

pub struct Versions {
    /// What stands in for each of the repository's requirements.
    chosen: BTreeMap<Requirement, Requirement>,
    refusals: Refusals,
}

/// A scratch workspace with a member for each requirement, since one manifest cannot name a crate twice.
struct Trial<'w> {
    root: &'w Path,
    /// The requirements that are known to resolve together, starting with those of the real workspace.
    accepted: BTreeSet<Requirement>,
    refusals: Refusals,
}

impl Versions {
    pub fn choose(
        workspace: &Workspace,
        profiles: &BTreeMap<String, Profile>,
        wanted: Vec<&Requirement>,
    ) -> Result<Self> {
        let mut chosen = BTreeMap::new();
        for requirement in BTreeSet::from_iter(wanted) {
            chosen.insert(
                requirement.clone(),
                judges_pin(requirement, profiles).unwrap_or_else(|| loosened(requirement)),
            );
        }
        let mut trial = Trial::new(workspace);
        trial.add(chosen.values())?;
        // A judge's pin can be older than what another crate in the workspace needs.
        for (requirement, choice) in &mut chosen {
            if trial.refusals.contains_key(choice) {
                *choice = loosened(requirement);
            }
        }
        trial.add(chosen.values())?;
        Ok(Self { chosen, refusals: trial.refusals })
    }

    /// Fails if the workspace could not be resolved with this code in it.
    pub fn check(&self, code: &Code) -> Result<()> {
        for requirement in code.requirements() {
            if let Some(said) = self.refusals.get(self.get(requirement)) {
                let wanted = requirement.git.as_ref().map_or(&requirement.version, |git| &git.url);
                bail!("Cargo cannot resolve `{}` {wanted} here:\n{said}", requirement.package);
            }
        }
        Ok(())
    }

    /// What stands in for one of the requirements that [`choose`](Self::choose) was given.
    pub fn get(&self, requirement: &Requirement) -> &Requirement {
        &self.chosen[requirement]
    }
}

/// `=0.9.0` as `0.9.0`, which any later compatible version meets.
fn loosened(requirement: &Requirement) -> Requirement {
    let version = lower_bound(requirement).map_or_else(|| requirement.version.clone(), |version| version.to_string());
    Requirement { version, ..requirement.clone() }
}

fn lower_bound(requirement: &Requirement) -> Option<Version> {
    let bound = VersionReq::parse(&requirement.version).ok()?.comparators.into_iter().next()?;
    // `0` and `0.*` span several ranges, and so conflict with nothing.
    if !matches!(bound.op, Op::Exact | Op::Caret | Op::Tilde | Op::Wildcard)
        || bound.major == 0 && bound.minor.is_none()
    {
        return None;
    }
    Some(Version { pre: bound.pre, ..Version::new(bound.major, bound.minor.unwrap_or(0), bound.patch.unwrap_or(0)) })
}

fn judges_pin(requirement: &Requirement, profiles: &BTreeMap<String, Profile>) -> Option<Requirement> {
    if requirement.git.is_some() {
        return None;
    }
    for profile in profiles.values() {
        let Some(provided) = profile.crates.get(&requirement.package) else { continue };
        let mut pin = Requirement::pinned(&requirement.package, provided);
        let pinned = lower_bound(&pin)?;
        let is_compatible = match lower_bound(requirement) {
            Some(ours) => ours.major == pinned.major && (ours.major > 0 || ours.minor == pinned.minor),
            None => VersionReq::parse(&requirement.version).is_ok_and(|range| range.matches(&pinned)),
        };
        if is_compatible {
            pin.features.extend(requirement.features.iter().cloned());
            return Some(pin);
        }
    }
    None
}

impl<'w> Trial<'w> {
    fn new(workspace: &'w Workspace) -> Self {
        let mut accepted = BTreeSet::new();
        for dependency in workspace.metadata.packages.iter().flat_map(|package| &package.dependencies) {
            if dependency.source.as_ref().is_some_and(|source| source.is_crates_io()) {
                accepted.insert(Requirement {
                    package: dependency.name.clone(),
                    version: dependency.req.to_string(),
                    features: dependency.features.iter().cloned().collect(),
                    default_features: dependency.uses_default_features,
                    git: None,
                });
            }
        }
        Self { root: workspace.root(), accepted, refusals: Refusals::new() }
    }

    fn add<'r>(&mut self, requirements: impl Iterator<Item = &'r Requirement>) -> Result<()> {
        let mut untried = BTreeSet::from_iter(requirements);
        untried.retain(|requirement| !self.accepted.contains(requirement) && !self.refusals.contains_key(requirement));
        self.bisect(&Vec::from_iter(untried))
    }

    fn bisect(&mut self, requirements: &[&Requirement]) -> Result<()> {
        if requirements.is_empty() {
            return Ok(());
        }
        match (self.refusal(requirements)?, requirements) {
            (None, _) => self.accepted.extend(requirements.iter().copied().cloned()),
            (Some(said), &[requirement]) => drop(self.refusals.insert(requirement.clone(), said)),
            (Some(_), _) => {
                let (first, second) = requirements.split_at(requirements.len() / 2);
                self.bisect(first)?;
                self.bisect(second)?;
            }
        }
        Ok(())
    }

    /// What Cargo says, if it cannot resolve these together with the accepted ones.
    fn refusal(&self, requirements: &[&Requirement]) -> Result<Option<String>> {
        // Inside the real workspace, Cargo has the same configuration.
        let scratch = super::staging::scratch_in(self.root)?;
        let dir = scratch.path();
        fs::write(dir.join("Cargo.toml"), "[workspace]\nresolver = '3'\nmembers = ['member-*']\n")?;
        if self.root.join("Cargo.lock").is_file() {
            fs::copy(self.root.join("Cargo.lock"), dir.join("Cargo.lock"))?;
        }
        for (index, requirement) in self.accepted.iter().chain(requirements.iter().copied()).enumerate() {
            let manifest = format!(
                "[package]\nname = 'member-{index}'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[dependencies]\ntried = {}\n",
                requirement.entry("tried")
            );
            files::create(&dir.join(format!("member-{index}/Cargo.toml")), &manifest)?;
        }
        let Resolution::Refused(said) = lock_file::complete(dir)? else { return Ok(None) };
        // The lines about the scratch members would mean nothing to the user.
        let lines: Vec<&str> = said.lines().filter(|line| !line.is_empty() && !line.contains("member-")).collect();
        Ok(Some(lines.join("\n")))
    }
}
