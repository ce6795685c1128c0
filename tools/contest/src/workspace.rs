//! The user's Cargo workspace: finding a problem in it, and building one.

use crate::cli::{Selection, WrongCall};
use crate::{names, print};
use anyhow::{Result, bail, ensure};
use cargo_metadata::{Metadata, Package, Target};
use contest_problem::Problem;
use std::path::{Path, PathBuf};

pub use contest_builder::package_dir as folder;

/// How many candidates an error lists.
const LISTED: usize = 20;

pub struct Workspace {
    pub metadata: Metadata,
    /// The folder that the user is in, or that of the manifest they named.
    here: PathBuf,
}

impl Workspace {
    /// Reads the members only, which needs no network.
    pub fn open(manifest: Option<&Path>) -> Result<Self> {
        let mut here = std::env::current_dir()?;
        if let Some(manifest) = manifest {
            ensure!(manifest.is_file(), WrongCall(format!("--manifest-path: {} is not a file", manifest.display())));
            here = fs_err::canonicalize(manifest)?.with_file_name("");
        }
        Ok(Self { metadata: contest_builder::read_members(manifest)?, here })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// The members that have a binary or an example, by name.
    pub fn programs(&self) -> Vec<&Package> {
        let members: std::collections::HashSet<_> = self.metadata.workspace_members.iter().collect();
        let is_program = |package: &&Package| {
            members.contains(&package.id) && package.targets.iter().any(|target| target.is_bin() || target.is_example())
        };
        let mut programs: Vec<&Package> = self.metadata.packages.iter().filter(is_program).collect();
        programs.sort_by_key(|package| &package.name);
        programs
    }

    /// The problems that a filter matches, or all of them.
    pub fn problems(&self, filter: Option<&str>) -> Result<Vec<&Package>> {
        let all: Vec<&Package> = self.programs().into_iter().filter(|package| is_problem(package)).collect();
        let Some(filter) = filter else { return Ok(all) };
        let found = names::best_matches(&all, filter);
        ensure!(!found.is_empty(), self.wrong_name(format!("no problem matches `{filter}`"), all));
        Ok(found)
    }

    /// Finds the package that the user means, and reads it as a problem.
    pub fn select(&self, selection: &Selection) -> Result<(&Package, Problem)> {
        let package = self.find(selection)?;
        Ok((package, load(package)?))
    }

    /// With no name, that is the package of the current folder, or else the problem that was edited last.
    pub fn find(&self, selection: &Selection) -> Result<&Package> {
        let problems = self.problems(None)?;
        let Some(name) = selection.problem.as_deref() else {
            return self.current().or_else(|error| {
                let latest = names::edited_last(&problems).ok_or(error)?;
                print::note(format_args!("using {}, which was edited last", latest.name));
                Ok(latest)
            });
        };
        let by_letter = names::in_latest_contest(&problems, name);
        let path = Path::new(name).canonicalize().ok().filter(|_| name.contains(['/', '\\', '.']));
        let guesses = [
            self.programs().into_iter().filter(|package| package.name == name).collect(),
            Vec::from_iter(path.and_then(|path| self.holding(&path))),
            by_letter.clone(),
            // A letter is a part of most names, so it means no other contest's problem.
            if names::is_index(name) && problems.len() > 1 { Vec::new() } else { names::best_matches(&problems, name) },
            if names::is_index(name) { Vec::new() } else { names::best_matches(&self.programs(), name) },
        ];
        match guesses.into_iter().find(|guess| !guess.is_empty()).unwrap_or_default() {
            found if found.len() == 1 => {
                if found == by_letter {
                    print::note(format_args!("using {}", found[0].name));
                }
                Ok(found[0])
            }
            found if found.is_empty() => bail!(self.wrong_name(format!("no problem matches `{name}`"), problems)),
            found => bail!(self.wrong_name(format!("`{name}` matches several problems"), found)),
        }
    }

    /// The package of the current folder, or the only one.
    pub fn current(&self) -> Result<&Package> {
        match (self.holding(&fs_err::canonicalize(&self.here)?), &self.programs()[..]) {
            (Some(package), _) | (None, &[package]) => Ok(package),
            _ => bail!(self.wrong_name("name a problem, or run this in its folder".into(), self.problems(None)?)),
        }
    }

    fn holding(&self, place: &Path) -> Option<&Package> {
        let holds = |package: &&Package| folder(package).canonicalize().is_ok_and(|folder| place.starts_with(folder));
        self.programs().into_iter().filter(holds).max_by_key(|package| package.manifest_path.as_str().len())
    }

    fn wrong_name(&self, complaint: String, candidates: Vec<&Package>) -> WrongCall {
        let candidates = if candidates.is_empty() { self.programs() } else { candidates };
        let mut lines: Vec<String> = candidates.iter().take(LISTED).map(|package| package.name.to_string()).collect();
        if candidates.len() > LISTED {
            lines.push(format!("and {} more; see `contest list`", candidates.len() - LISTED));
        }
        WrongCall(format!("{complaint}. The candidates are:\n  {}", lines.join("\n  ")))
    }
}

/// Reads a package as a problem, and warns about settings that would be ignored.
pub fn load(package: &Package) -> Result<Problem> {
    contest_problem::misplaced_settings(folder(package))?.iter().for_each(print::warning);
    Problem::load(folder(package))
}

pub fn is_problem(package: &Package) -> bool {
    package.metadata.get("problem").is_some()
}

/// The binary of that name, or else the one that `cargo run` would take, or the one named after the package.
pub fn binary<'p>(package: &'p Package, name: Option<&str>) -> Result<&'p Target> {
    let all: Vec<&Target> = package.targets.iter().filter(|target| target.is_bin()).collect();
    let only = (all.len() == 1).then(|| all[0].name.as_str());
    let wanted = name.or(package.default_run.as_deref()).or(only).unwrap_or(&package.name);
    all.iter().copied().find(|target| target.name == wanted).ok_or_else(|| {
        let names: Vec<&str> = all.iter().map(|target| target.name.as_str()).collect();
        WrongCall(format!(
            "`{}` has no binary `{wanted}`\nhelp: choose one with --bin: {}",
            package.name,
            names.join(", ")
        ))
        .into()
    })
}

pub fn example<'p>(package: &'p Package, name: &str) -> Result<&'p Target> {
    let all = package.targets.iter().filter(|target| target.is_example());
    all.clone().find(|target| target.name == name).ok_or_else(|| {
        let names: Vec<&str> = all.map(|target| target.name.as_str()).collect();
        WrongCall(format!("`{}` has no example `{name}`. Its examples are: {}", package.name, names.join(", "))).into()
    })
}
