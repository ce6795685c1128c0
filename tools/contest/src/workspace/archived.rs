//! The archived problems as packages.
//!
//! Each is known by an outline, which has its name, its folder and its metadata, and costs no call of Cargo. To be
//! built, it is entered: the archive becomes a workspace with that one member, which Cargo then describes in full.

use super::Workspace;
use anyhow::{Context, Result};
use cargo_metadata::Package;
use contest_builder::package_dir;
use contest_test_all::{Archive, Crate, Turn};
use serde_json::json;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

#[derive(Default)]
pub(super) struct Archived {
    /// They are read when they are first needed.
    problems: OnceLock<Vec<ArchivedProblem>>,
    visit: Arc<Mutex<Option<Visit>>>,
}

struct ArchivedProblem {
    found: Crate,
    outline: Package,
    home: OnceLock<Workspace>,
}

/// This process's use of the archive's workspace.
struct Visit {
    turn: Turn,
    /// The folder of its member.
    member: Option<PathBuf>,
}

impl Workspace {
    pub fn archive(&self) -> Archive {
        Archive::of(self.root())
    }

    /// The outline of each archived problem. This reads their manifests.
    pub fn archived_problems(&self) -> Vec<&Package> {
        self.archived_list().iter().map(|problem| &problem.outline).collect()
    }

    pub fn is_archived(&self, package: &Package) -> bool {
        package_dir(package).starts_with(self.archive().dir()) && !self.has_member(package)
    }

    /// The workspace that builds a package, and all that Cargo knows of that package.
    ///
    /// Only the archived problem that was entered last can be built. Other processes wait for the archive meanwhile.
    pub fn enter<'w>(&'w self, package: &'w Package) -> Result<(&'w Self, &'w Package)> {
        if !self.is_archived(package) {
            return Ok((self, package));
        }
        let dir = package_dir(package);
        let unknown = || format!("{} is not an archived problem", dir.display());
        let problem = self.archived_list().iter().find(|problem| problem.found.dir == dir).with_context(unknown)?;
        self.select(&problem.found)?;
        let home = match problem.home.get() {
            Some(home) => home,
            None => {
                let home = self.open_archive()?;
                problem.home.get_or_init(|| home)
            }
        };
        Ok((home, home.metadata.packages.iter().find(|member| package_dir(member) == dir).with_context(unknown)?))
    }

    /// Lets other processes use the archive, for a command that goes on without building.
    pub fn leave_archive(&self) {
        *self.visit() = None;
    }

    fn select(&self, problem: &Crate) -> Result<()> {
        let mut slot = self.visit();
        let visit = match &mut *slot {
            Some(visit) => visit,
            None => slot.insert(Visit { turn: self.archive().take_turn()?, member: None }),
        };
        if visit.member.as_ref() != Some(&problem.dir) {
            visit.member = None;
            visit.turn.select(&[problem])?;
            visit.member = Some(problem.dir.clone());
        }
        Ok(())
    }

    fn open_archive(&self) -> Result<Self> {
        let mut metadata = contest_builder::read_members(Some(&self.archive().manifest()))?;
        metadata.target_directory = self.metadata.target_directory.clone();
        metadata.build_directory = self.metadata.build_directory.clone();
        let archived = Archived { problems: OnceLock::new(), visit: self.archived.visit.clone() };
        Ok(Self { metadata, root: self.root.clone(), here: self.here.clone(), archived })
    }

    fn archived_list(&self) -> &[ArchivedProblem] {
        self.archived.problems.get_or_init(|| {
            let members: HashSet<&Path> = self.metadata.packages.iter().map(package_dir).collect();
            let mut problems = Vec::new();
            for found in self.archive().problems() {
                if !members.contains(found.dir.as_path())
                    && let Ok(outline) = outline(&found)
                {
                    problems.push(ArchivedProblem { found, outline, home: OnceLock::new() });
                }
            }
            problems
        })
    }

    fn has_member(&self, package: &Package) -> bool {
        self.metadata.packages.iter().any(|member| member.manifest_path == package.manifest_path)
    }

    fn visit(&self) -> MutexGuard<'_, Option<Visit>> {
        self.archived.visit.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn outline(found: &Crate) -> serde_json::Result<Package> {
    let manifest = found.dir.join("Cargo.toml");
    serde_json::from_value(json!({
        "name": found.name,
        "version": "0.0.0",
        "id": manifest.to_string_lossy(),
        "manifest_path": manifest.to_string_lossy(),
        "metadata": found.metadata,
        "dependencies": [],
        "targets": [],
        "features": {},
    }))
}
