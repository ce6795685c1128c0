//! The user's Cargo workspace, and finding a problem in it.

mod crate_mentions;
mod invocation;
pub mod last_pass;
pub mod manifest;
pub mod missing_crates;
mod names;
pub mod overwrite;
mod problem;
pub mod requirement;

pub use invocation::Invocation;
pub use problem::ProblemCrate;

use crate::cli::{Selection, WrongCall};
use crate::terminal::print;
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package};
use contest_builder::package_dir;
use std::fs::File;
use std::path::{Path, PathBuf};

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

    /// Waits until no other `contest` does this in the workspace. The turn lasts while the file is open.
    pub fn take_turn(&self, activity: &str) -> Result<File> {
        let dir = contest_builder::cache_dir(&self.metadata)?;
        let turn = fs_err::File::create(dir.join(activity).with_extension("lock"))?.into_file();
        turn.lock().with_context(|| format!("cannot lock a file in {}", dir.display()))?;
        Ok(turn)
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

    /// The package that the user means. With no name, it is that of the current folder, or else the one edited last.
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
        let holds =
            |package: &&Package| package_dir(package).canonicalize().is_ok_and(|folder| place.starts_with(folder));
        self.programs().into_iter().filter(holds).max_by_key(|package| package.manifest_path.as_str().len())
    }

    fn wrong_name(&self, message: String, candidates: Vec<&Package>) -> WrongCall {
        let candidates = if candidates.is_empty() { self.programs() } else { candidates };
        let mut lines: Vec<String> = candidates.iter().take(LISTED).map(|package| package.name.to_string()).collect();
        if candidates.len() > LISTED {
            lines.push(format!("and {} more; see `contest list`", candidates.len() - LISTED));
        }
        WrongCall(format!("{message}. The candidates are:\n  {}", lines.join("\n  ")))
    }
}

pub fn is_problem(package: &Package) -> bool {
    package.metadata.get("problem").is_some()
}
