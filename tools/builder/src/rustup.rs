//! The toolchains that rustup has. Without rustup, there are none.

use crate::Rustc;
use crate::rustc::{ask, ask_once};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::{Command, Stdio};

/// The compiler of each installed toolchain that works.
pub fn compilers() -> Vec<Rustc> {
    toolchains().iter().filter_map(|name| compiler_of(name)).collect()
}

/// The compiler of a toolchain such as `1.89` or `1.89.0-x86_64-unknown-linux-gnu`, for the 89.
pub fn release(minor_version: u32) -> Option<Rustc> {
    let minor = minor_version.to_string();
    let is_that_release = |name: &&String| name.split(['.', '-']).take(2).eq(["1", &minor]);
    toolchains().iter().filter(is_that_release).find_map(|name| compiler_of(name))
}

/// The words after `rustup` that install a release.
pub fn install_arguments(minor_version: u32) -> String {
    format!("toolchain install 1.{minor_version} --profile minimal")
}

/// Installs a release, and leaves the default toolchain as it is. rustup shows its progress on stderr.
pub fn install(minor_version: u32) -> Result<()> {
    let mut command = Command::new("rustup");
    command.args(install_arguments(minor_version).split(' ')).arg("--no-self-update");
    let status = command.stdin(Stdio::null()).stdout(std::io::stderr()).status().context("cannot run rustup")?;
    ensure!(status.success(), "rustup cannot install it");
    Ok(())
}

/// rustup, for a question that must not start a download.
fn inquiry() -> Command {
    let mut command = Command::new("rustup");
    command.env("RUSTUP_AUTO_INSTALL", "0");
    command
}

fn toolchains() -> Vec<String> {
    let listing = ask(inquiry().args(["toolchain", "list"])).unwrap_or_default();
    let lines = listing.lines().filter(|line| !line.starts_with("no installed"));
    lines.filter_map(|line| line.split(' ').next()).map(String::from).collect()
}

fn compiler_of(toolchain: &str) -> Option<Rustc> {
    let program = ask_once(inquiry().args(["which", "--toolchain", toolchain, "rustc"])).ok()?;
    Rustc::at(Path::new(program.trim_end())).ok()
}
