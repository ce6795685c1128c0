//! Fitting a new crate's manifest to its judge.

use crate::workspace::requirement::Requirement;
use crate::workspace::{Workspace, manifest};
use anyhow::{Context, Result};
use contest_builder::Rustc;
use contest_bundler::Edition;
use contest_problem::{ProblemTable, Profile};
use toml_edit::{DocumentMut, TableLike};

/// What a new problem gets at its judge's version, if the judge provides it.
const USUAL_JUDGE_CRATES: [&str; 2] = ["itertools", "proconio"];

/// Takes the judge's compiler and newest edition. If it provides crates, turns those on and pins the usual ones.
pub fn adapt(manifest: &str, workspace: &Workspace, table: &ProblemTable) -> Result<String> {
    let Some(judge) = &table.judge else { return Ok(manifest.into()) };
    let profile = Profile::find(judge, workspace.root())?;
    let mut document: DocumentMut = manifest.parse()?;
    let package = document["package"].as_table_like_mut().context("`package` is not a table")?;
    set_language(package, &profile, Rustc::of_project(workspace.root())?.minor_version());
    if profile.crates.is_empty() {
        return Ok(document.to_string());
    }

    let dependencies = document.entry("dependencies").or_insert(toml_edit::table());
    pin_crates(dependencies.as_table_like_mut().context("`dependencies` is not a table")?, &profile);
    manifest::edit_metadata(&document.to_string(), |table| {
        table.entry("judge-crates").or_insert(true.into());
    })
}

/// Cargo refuses a crate that asks for more than the user's own compiler has, so that is the most that it asks for.
fn set_language(package: &mut dyn TableLike, profile: &Profile, own_minor_version: u32) {
    let minor_version = profile.rustc.map_or(own_minor_version, |judges| judges.minor.min(own_minor_version));
    let editions = profile.editions.iter().filter_map(|&year| Edition::try_from(year).ok());
    let newest = editions.filter(|edition| edition.first_minor_version() <= minor_version).max();
    if let Some(edition) = newest {
        set(package, "edition", edition.to_string());
    }
    if profile.rustc.is_some() {
        set(package, "rust-version", format!("1.{minor_version}"));
    } else if let Some(edition) = newest
        && stated_minor_version(package).is_none_or(|stated| stated < edition.first_minor_version())
    {
        // Nothing but the edition tells how new this judge's compiler is.
        set(package, "rust-version", format!("1.{}", edition.first_minor_version()));
    }
}

fn stated_minor_version(package: &dyn TableLike) -> Option<u32> {
    package.get("rust-version")?.as_str()?.split('.').nth(1)?.parse().ok()
}

/// Keeps the comment above the key.
fn set(table: &mut dyn TableLike, key: &str, value: String) {
    *table.entry(key).or_insert(toml_edit::value("")) = toml_edit::value(value);
}

fn pin_crates(dependencies: &mut dyn TableLike, profile: &Profile) {
    for name in USUAL_JUDGE_CRATES {
        // A version that the template itself states is the user's choice.
        let is_stated = dependencies.get(name).is_some_and(|entry| entry.get("workspace").is_none());
        if !is_stated && let Some(provided) = profile.crates.get(name) {
            dependencies.insert(name, Requirement::pinned(name, provided).entry(name).into());
        }
    }
}
