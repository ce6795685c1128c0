//! The context that every command gets.

use super::{ProblemCrate, Workspace};
use crate::cli::Selection;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::OnceLock;

/// Where `contest` was called, and the workspace there.
pub struct Invocation {
    /// The current folder.
    pub here: PathBuf,
    manifest: Option<PathBuf>,
    workspace: OnceLock<Workspace>,
}

impl Invocation {
    pub fn new(manifest: Option<PathBuf>) -> Result<Self> {
        let here = std::env::current_dir().context("cannot read the current folder")?;
        Ok(Self { here, manifest, workspace: OnceLock::new() })
    }

    /// The folder of the manifest that the user named, or else the current one.
    pub fn folder(&self) -> PathBuf {
        self.manifest.as_ref().map_or_else(|| self.here.clone(), |manifest| self.here.join(manifest).with_file_name(""))
    }

    /// Whether Cargo would find a manifest.
    pub fn has_manifest(&self) -> bool {
        self.manifest.is_some() || self.here.ancestors().any(|dir| dir.join("Cargo.toml").is_file())
    }

    /// The workspace, which is read when it is first needed.
    pub fn workspace(&self) -> Result<&Workspace> {
        if let Some(workspace) = self.workspace.get() {
            return Ok(workspace);
        }
        let workspace = self.read_workspace_again()?;
        Ok(self.workspace.get_or_init(|| workspace))
    }

    /// The workspace, if the command has read it.
    pub fn workspace_if_read(&self) -> Option<&Workspace> {
        self.workspace.get()
    }

    /// The workspace as it is now, for a command that runs for long.
    pub fn read_workspace_again(&self) -> Result<Workspace> {
        Workspace::open(self.manifest.as_deref())
    }

    /// The problem that the user means, with its settings as they are stored.
    pub fn problem(&self, selection: &Selection) -> Result<ProblemCrate<'_>> {
        let workspace = self.workspace()?;
        ProblemCrate::open(workspace, workspace.find(selection)?, |_| {})
    }
}
