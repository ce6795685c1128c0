//! Locking the versions that the solutions were built with, and naming the solutions that get others.
//!
//! What the workspace had locked before stays, since its own problems are known to work with that.

use super::lock::{Lock, Release};
use crate::terminal::Progress;
use anyhow::{Result, bail};
use contest_builder::lock_file::{self, Resolution};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The new crates that use a dependency, by the releases that it was built with.
pub type Users = BTreeMap<Vec<Release>, BTreeSet<String>>;

/// Completes the lock file of the workspace in `root`, and returns what it holds.
pub fn locked_releases(root: &Path) -> Result<BTreeSet<Release>> {
    if let Resolution::Refused(said) = lock_file::complete(root)? {
        bail!("Cargo cannot resolve the workspace's dependencies:\n{}", said.trim());
    }
    Ok(Lock::read(root)?.releases())
}

/// Changes each release that is not among `kept` to the one that the users had. Returns warnings about the rest.
pub fn restore(root: &Path, users: &Users, kept: &BTreeSet<Release>, progress: &Progress) -> Result<Vec<String>> {
    let mut locked = locked_releases(root)?;
    let mut pending = newest_of_each(users);
    // A change can make room for another that was refused.
    loop {
        let mut refused = Vec::new();
        let mut has_changed = false;
        for wanted in pending {
            let Some(present) = locked.iter().find(|release| release.is_compatible_with(wanted)) else {
                refused.push(wanted);
                continue;
            };
            if present == wanted || kept.contains(present) {
                continue;
            }
            progress.detail(format_args!("locking {} {}", wanted.name, wanted.version));
            match lock_file::replace_version(root, &wanted.name, &present.version, &wanted.version)? {
                Resolution::Locked => {
                    locked = Lock::read(root)?.releases();
                    has_changed = true;
                }
                Resolution::Refused(_) => refused.push(wanted),
            }
        }
        if !has_changed {
            return Ok(warnings(users, &locked));
        }
        pending = refused;
    }
}

/// Where solutions had different versions from one compatible range, only the newest can serve them all.
fn newest_of_each(users: &Users) -> Vec<&Release> {
    let mut newest: Vec<&Release> = Vec::new();
    for release in users.keys().flatten() {
        match newest.iter_mut().find(|known| known.is_compatible_with(release)) {
            Some(known) => *known = release.max(known),
            None => newest.push(release),
        }
    }
    newest
}

fn warnings(users: &Users, locked: &BTreeSet<Release>) -> Vec<String> {
    let mut affected: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for (releases, names) in users {
        let mut changes = Vec::new();
        for had in releases {
            if let Some(has) = locked.iter().find(|has| has.is_compatible_with(had) && *has != had) {
                changes.push(format!("{} {} in place of {}", has.name, has.version, had.version));
            }
        }
        if !changes.is_empty() {
            affected.entry(changes.join(", ")).or_default().extend(names.iter().map(String::as_str));
        }
    }
    let mut warnings = Vec::new();
    for (changes, names) in affected {
        warnings.push(format!("{} may not build, since the workspace has {changes}", Vec::from_iter(names).join(", ")));
    }
    warnings
}
