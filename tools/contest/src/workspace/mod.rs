//! The user's Cargo workspace, and finding a problem in it.

mod choose;
mod crate_mentions;
mod invocation;
pub mod jury_target;
pub mod last_pass;
pub mod manifest;
pub mod missing_crates;
mod names;
pub mod overwrite;
pub mod place;
mod problem;
pub mod requirement;

pub use invocation::Invocation;
pub use problem::ProblemCrate;

use crate::cli::WrongCall;
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, Package};
use std::fs::File;
use std::path::{Path, PathBuf};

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
}
