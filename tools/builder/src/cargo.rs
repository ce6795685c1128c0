//! Calling Cargo.

use crate::package_dir;
use anyhow::{Result, anyhow};
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::{Metadata, MetadataCommand, Package, PackageId};
use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};

/// Cargo could not build a program.
#[derive(Debug)]
pub struct CompileError {
    pub(crate) program: String,
    /// The compiler's errors, unless they were shown.
    pub errors: Vec<Diagnostic>,
    pub(crate) stderr: String,
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut said = String::new();
        for error in &self.errors {
            said += error.rendered.as_ref().unwrap_or(&error.message);
        }
        said += &self.stderr;
        match said.trim_end() {
            "" => write!(f, "{} does not compile", self.program),
            said => write!(f, "{} does not compile:\n{said}", self.program),
        }
    }
}

impl std::error::Error for CompileError {}

/// Cargo, set to run `verb` in the package's folder and with the workspace's own target folder.
pub fn cargo_command(verb: &str, metadata: &Metadata, package: &Package) -> Command {
    let mut command = plain_cargo_command(verb);
    command.args(["--manifest-path", package.manifest_path.as_str()]).current_dir(package_dir(package));
    // The user's values may be relative to the folder that they are in.
    command.env("CARGO_TARGET_DIR", &metadata.target_directory);
    if std::env::var_os("CARGO_BUILD_BUILD_DIR").is_some()
        && let Some(build_dir) = &metadata.build_directory
    {
        command.env("CARGO_BUILD_BUILD_DIR", build_dir);
    }
    command
}

/// Cargo, set to run `verb`.
pub fn plain_cargo_command(verb: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(verb).stdin(Stdio::null());
    command
}

/// Reads the members of the workspace that holds `manifest`, or else the current folder. This needs no network.
pub fn read_members(manifest: Option<&Path>) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    if let Some(manifest) = manifest {
        command.manifest_path(manifest);
    }
    command.no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            anyhow!("Cargo cannot read the workspace:\n{}", stderr.trim())
        }
        other => anyhow!(other).context("cannot run cargo"),
    })
}

/// Drops the entries of a lock file that the workspace does not use. If that needs a network, the first build does it.
pub fn trim_lock_file(manifest: &Path) {
    plain_cargo_command("update").args(["--workspace", "--offline", "--manifest-path"]).arg(manifest).output().ok();
}

/// The package as `--package` takes it. Before Cargo 1.77, an id had the form `NAME VERSION (SOURCE)`.
pub(crate) fn specification(id: &PackageId) -> &str {
    id.repr.split(' ').next().unwrap_or_default()
}

/// Whether the package is in a folder of the user's, as opposed to a registry or a git repository.
pub(crate) fn is_local(id: &PackageId) -> bool {
    id.repr.contains("path+file:")
}
