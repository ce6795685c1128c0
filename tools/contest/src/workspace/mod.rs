//! The user's Cargo workspace, and finding a problem in it.

mod archived;
mod choose;
mod crate_mentions;
pub mod crowding;
mod invocation;
pub mod jury_target;
pub mod last_pass;
pub mod libraries;
pub mod manifest;
pub mod members;
pub mod missing_crates;
mod names;
pub mod overwrite;
pub mod place;
mod problem;
pub mod requirement;
pub mod ties;

pub use choose::is_unsolved;
pub use invocation::Invocation;
pub use problem::ProblemCrate;

use crate::cli::WrongCall;
use anyhow::{Context, Result, ensure};
use archived::Archived;
use cargo_metadata::{Metadata, Package};
use contest_problem::workspace_manifest;
use contest_test_all::{Archive, TOOL_CRATES};
use std::fs::File;
use std::path::{Path, PathBuf};

pub struct Workspace {
    /// What Cargo builds. After [`enter`](Self::enter), that may be the archive with one member.
    pub metadata: Metadata,
    root: PathBuf,
    /// The folder that the user is in, or that of the manifest they named.
    here: PathBuf,
    archived: Archived,
}

impl Workspace {
    /// Reads the members only, which needs no network.
    pub fn open(manifest: Option<&Path>) -> Result<Self> {
        let mut here = std::env::current_dir()?;
        if let Some(manifest) = manifest {
            ensure!(manifest.is_file(), WrongCall(format!("--manifest-path: {} is not a file", manifest.display())));
            here = fs_err::canonicalize(manifest)?.with_file_name("");
        }
        // If a manifest on the way up cannot be read, Cargo says why.
        let metadata = match workspace_manifest(&here) {
            Ok(Some((root_manifest, _))) => {
                let root = root_manifest.parent().unwrap_or(&here);
                let is_in_archive = here.starts_with(Archive::of(root).dir());
                members::read(if is_in_archive { Some(&root_manifest) } else { manifest }, root)?
            }
            _ => contest_builder::read_members(manifest)?,
        };
        Ok(Self { root: metadata.workspace_root.clone().into(), metadata, here, archived: Archived::default() })
    }

    /// The folder of the user's root manifest, also for an archived problem.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Waits until no other `contest` does this in the workspace. The turn lasts while the file is open.
    pub fn take_turn(&self, activity: &str) -> Result<File> {
        let dir = contest_builder::cache_dir(&self.metadata)?;
        let turn = fs_err::File::create(dir.join(activity).with_extension("lock"))?.into_file();
        turn.lock().with_context(|| format!("cannot lock a file in {}", dir.display()))?;
        Ok(turn)
    }

    /// The user's members that have a binary or an example, by name.
    pub fn programs(&self) -> Vec<&Package> {
        let members: std::collections::HashSet<_> = self.metadata.workspace_members.iter().collect();
        let is_program = |package: &&Package| {
            members.contains(&package.id) && package.targets.iter().any(|target| target.is_bin() || target.is_example())
        };
        let mut programs: Vec<&Package> = self.metadata.packages.iter().filter(is_program).collect();
        let tool_crates = self.root.join(TOOL_CRATES);
        programs.retain(|package| !package.manifest_path.starts_with(&tool_crates));
        programs.sort_by_key(|package| &package.name);
        programs
    }
}
