//! Copying the solutions of a cargo-compete repository into the workspace.
//!
//! `repository`, `package`, `lock`, `suite` and `sources` read the repository, and never run Cargo in it. `grading`
//! turns a suite into settings and cases. `dependencies` finds what each solution needs, and `versions` what the
//! workspace can resolve. `staging` writes the crates, with the manifests of `manifest`, and moves them in. `restore`
//! then locks the versions that the repository had.

mod dependencies;
mod git;
mod grading;
mod lock;
mod manifest;
mod package;
mod repository;
mod restore;
mod sources;
mod staging;
mod suite;
mod versions;
mod yaml;

pub use manifest::{is_imported, switch_tests_on};

use super::address::Address;
use super::{Draft, ensure_possible, identity};
use crate::terminal::Progress;
use crate::workspace::Workspace;
use anyhow::{Context, Error, Result, bail};
use contest_problem::{ProblemTable, Profile};
use dependencies::{Code, Libraries};
use repository::Entry;
use staging::NewCrates;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use suite::Suite;
use versions::Versions;

#[derive(Default)]
pub struct Report {
    pub imported: usize,
    pub already_there: usize,
    pub skipped: Vec<Skipped>,
    /// What an imported problem lacks.
    pub caveats: Vec<String>,
}

pub struct Skipped {
    /// The solution, or the manifest if that cannot be read.
    pub name: String,
    pub reason: Error,
}

/// A solution that has been read, and has no crate yet.
struct Solution {
    /// See [`Entry::origin`].
    origin: String,
    draft: Draft,
    code: Code,
    features: dependencies::Features,
    files: grading::Files,
}

pub fn import(workspace: &Workspace, dir: &Path) -> Result<Report> {
    ensure_possible(workspace)?;
    let _turn = workspace.take_turn("new")?;
    let workspace = &Workspace::open(Some(&workspace.root().join("Cargo.toml")))?;
    let mut report = Report::default();
    let progress = Progress::new();

    let entries = repository::entries(&fs_err::canonicalize(dir)?, &mut report.skipped);
    if entries.is_empty() && report.skipped.is_empty() {
        bail!(
            "no Cargo.toml in {} lists a problem in [package.metadata.cargo-compete]\n\
             help: for a single solution, run `contest new FILE.rs`",
            dir.display()
        );
    }
    let present = Present::in_workspace(workspace)?;
    let profiles = profiles(workspace, &entries)?;
    let mut libraries = Libraries::default();
    let mut solutions = Vec::new();
    for entry in entries {
        progress.detail(format_args!("reading {}", entry.origin()));
        if present.has(&entry) {
            report.already_there += 1;
            continue;
        }
        match read(&entry, &profiles, &mut libraries) {
            Ok(solution) => solutions.push(solution),
            Err(reason) => report.skipped.push(Skipped { name: entry.origin(), reason }),
        }
    }
    if solutions.is_empty() {
        return Ok(report);
    }

    progress.step("checking the dependencies");
    let mut wanted = Vec::new();
    for solution in &solutions {
        wanted.extend(solution.code.requirements());
    }
    let versions = Versions::choose(workspace, &profiles, wanted)?;

    let mut staging = NewCrates::new(workspace, &versions)?;
    let mut users = restore::Users::new();
    for solution in solutions {
        progress.detail(format_args!("writing {}", solution.draft.name));
        if let Err(reason) = versions.check(&solution.code) {
            report.skipped.push(Skipped { name: solution.origin, reason });
            continue;
        }
        let name = staging.add_solution(&solution)?;
        report.imported += 1;
        for remote in solution.code.remotes() {
            users.entry(remote.built_with.clone()).or_default().insert(name.clone());
        }
        for caveat in &solution.draft.caveats {
            report.caveats.push(format!("{name}: {}", caveat.for_crate(&name)));
        }
    }
    if users.is_empty() {
        staging.move_in()?;
        return Ok(report);
    }
    progress.step("locking the repository's versions");
    let kept = restore::locked_releases(workspace.root())?;
    staging.move_in()?;
    let warnings = restore::restore(workspace.root(), &users, &kept, &progress);
    report.caveats.extend(warnings.context("the solutions were imported, but not with the repository's versions")?);
    Ok(report)
}

fn read(entry: &Entry, profiles: &BTreeMap<String, Profile>, libraries: &mut Libraries) -> Result<Solution> {
    let mut draft = Draft { name: entry.crate_name(), ..Draft::default() };
    draft.table.url = entry.url.clone();
    draft.table.contest = Some(entry.contest.clone());
    draft.table.letter = entry.letter.clone();
    draft.table.judge = entry.judge.map(String::from);
    draft.table.judge_crates = entry.judge.is_some_and(|judge| !profiles[judge].crates.is_empty());
    draft.table.unsolved = true;
    let mut files = grading::Files::new();
    match entry.suite_file() {
        Some(file) => files = grading::carry_over(Suite::read(&file)?, &entry.package.dir, &mut draft),
        None => draft.caveats.push("no test suite was found, so it has no samples and the default limits".into()),
    }
    let code = libraries.read_solution(entry)?;
    if code.sources.may_need_other_files() {
        draft.caveats.push("it may not build, since files in OUT_DIR or CARGO_MANIFEST_DIR were not copied".into());
    }
    Ok(Solution { origin: entry.origin(), draft, code, features: dependencies::features(&entry.package), files })
}

/// The profiles of the solutions' judges. AtCoder's is always among them, since its pins may join any workspace.
fn profiles(workspace: &Workspace, entries: &[Entry]) -> Result<BTreeMap<String, Profile>> {
    let mut profiles = BTreeMap::new();
    for judge in entries.iter().filter_map(|entry| entry.judge).chain(["atcoder"]) {
        if !profiles.contains_key(judge) {
            profiles.insert(judge.to_owned(), Profile::find(judge, workspace.root())?);
        }
    }
    Ok(profiles)
}

/// The problems that the workspace has. A repository may hold several solutions to one, which their origins tell apart.
#[derive(Default)]
struct Present {
    /// The keys of the addresses of crates that were not imported.
    made_here: HashSet<String>,
    /// The origin of each imported crate, with the key of its address.
    imported: HashSet<(String, Option<String>)>,
}

impl Present {
    fn in_workspace(workspace: &Workspace) -> Result<Self> {
        let mut present = Self::default();
        for package in workspace.problems(None)? {
            let ProblemTable { url, title, .. } = identity(package);
            let key = address_key(url.as_deref(), title.as_deref());
            if let Some(origin) = manifest::origin(package) {
                present.imported.insert((origin.into(), key));
            } else if let Some(key) = key {
                present.made_here.insert(key);
            }
        }
        Ok(present)
    }

    fn has(&self, entry: &Entry) -> bool {
        let key = address_key(entry.url.as_deref(), None);
        key.as_ref().is_some_and(|key| self.made_here.contains(key)) || self.imported.contains(&(entry.origin(), key))
    }
}

fn address_key(url: Option<&str>, title: Option<&str>) -> Option<String> {
    let url = url.filter(|url| !repository::is_placeholder(url))?;
    Some(Address::of_problem(url, title)?.key)
}
