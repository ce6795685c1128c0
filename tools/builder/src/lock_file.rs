//! Having Cargo resolve a workspace's dependencies, and change its `Cargo.lock`.

use crate::plain_cargo_command;
use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use cargo_metadata::semver::Version;
use std::path::Path;

/// Whether Cargo could meet every requirement.
#[derive(Debug, PartialEq)]
pub enum Resolution {
    /// It could, and the lock file is written.
    Locked,
    /// It could not, and said this. The lock file is as it was.
    Refused(String),
}

/// Locks what the workspace in `root` needs and has not locked yet.
pub fn complete(root: &Path) -> Result<Resolution> {
    update(root, &["--workspace"])
}

/// Replaces one locked version of a crate with another.
pub fn replace_version(root: &Path, package: &str, locked: &Version, wanted: &Version) -> Result<Resolution> {
    update(root, &[&format!("--package={package}@{locked}"), &format!("--precise={wanted}")])
}

/// Fetches the dependencies of `manifest`, and returns the name that one of them gives to its library.
pub fn library_name(manifest: &Path, package: &str) -> Result<String> {
    let metadata =
        MetadataCommand::new().manifest_path(manifest).other_options(["--config=net.retry=0".into()]).exec()?;
    let found = metadata.packages.iter().find(|found| found.name.as_str() == package).context("no such dependency")?;
    let library = found.targets.iter().find(|target| target.is_lib() || target.is_rlib() || target.is_proc_macro());
    Ok(library.context("it has no library")?.name.replace('-', "_"))
}

fn update(root: &Path, arguments: &[&str]) -> Result<Resolution> {
    let mut cargo = plain_cargo_command("update");
    cargo.args(arguments).args(["--quiet", "--color=never", "--config=net.retry=0"]).current_dir(root);
    let output = cargo.output().context("cannot run cargo")?;
    if output.status.success() {
        return Ok(Resolution::Locked);
    }
    Ok(Resolution::Refused(String::from_utf8_lossy(&output.stderr).into_owned()))
}
