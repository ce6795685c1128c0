//! Calling Cargo.

use super::report::{Report, Reporter};
use anyhow::{Context, Result, bail, ensure};
use contest_test_all::{Archive, Crate};
use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Cargo's exit code for a failed build or test. Wrong arguments give 1.
const FAILED: i32 = 101;

/// Cargo, and what it says about the workspace.
pub struct Cargo {
    pub root: PathBuf,
    /// The folder of each member.
    pub members: Vec<PathBuf>,
    target_dir: PathBuf,
}

/// The crates of one call.
pub struct Selection<'s> {
    pub crates: &'s [&'s Crate],
    /// Where they are, unless they are members.
    pub archive: Option<&'s Archive>,
}

impl Cargo {
    pub fn for_workspace(manifest: &Path) -> Result<Self> {
        let mut command = command("metadata");
        command.args(["--no-deps", "--format-version=1", "--manifest-path"]).arg(manifest);
        let output = command.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
        ensure!(output.status.success(), "Cargo cannot read the workspace of {}", manifest.display());
        let json = String::from_utf8(output.stdout)?;
        let only = |key: &str| paths_under(key, &json).pop().with_context(|| format!("Cargo did not give the {key}"));
        let manifests = paths_under("manifest_path", &json);
        let members = manifests.iter().filter_map(|manifest| manifest.parent()).map(PathBuf::from).collect();
        Ok(Self { root: only("workspace_root")?, members, target_dir: only("target_directory")? })
    }

    /// Runs `cargo test`, and shows all that it prints.
    pub fn test(&self, selection: &Selection, arguments: &[OsString]) -> Result<Report> {
        let mut command = self.command_for("test", selection);
        if io::stderr().is_terminal() && env::var_os("CARGO_TERM_COLOR").or(env::var_os("NO_COLOR")).is_none() {
            command.arg("--config=term.color='always'");
        }
        command.arg("--no-fail-fast");
        for argument in arguments {
            // Cargo always has to trim the archive's generated lock file.
            match argument.to_str() {
                Some("--no-fail-fast" | "--workspace") => {}
                Some("--locked") if selection.archive.is_some() => {}
                Some("--frozen") if selection.archive.is_some() => drop(command.arg("--offline")),
                _ => drop(command.arg(argument)),
            }
        }
        let mut child = command.stderr(Stdio::piped()).spawn().context("cannot run cargo")?;
        let mut reporter = Reporter::default();
        for line in BufReader::new(child.stderr.take().context("cargo has no stderr")?).split(b'\n') {
            let mut line = line?;
            reporter.read(&String::from_utf8_lossy(&line));
            line.push(b'\n');
            io::stderr().write_all(&line).ok();
        }
        let status = child.wait()?;
        match status.code() {
            Some(0) => Ok(Report::Tested { failed: Vec::new() }),
            Some(FAILED) => Ok(reporter.failure()),
            _ => bail!("`cargo test` stopped with {status}"),
        }
    }

    /// The names of the packages that need this one, directly or not. There are none if Cargo cannot tell.
    pub fn dependents(&self, selection: &Selection, package: &str) -> Vec<String> {
        let mut command = self.command_for("tree", selection);
        let Ok(output) = command.args(["--prefix=none", "--color=never", "--invert", package]).output() else {
            return Vec::new();
        };
        let tree = String::from_utf8_lossy(&output.stdout);
        tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect()
    }

    fn command_for(&self, verb: &str, selection: &Selection) -> Command {
        let mut command = command(verb);
        command.current_dir(&self.root);
        if let Some(archive) = selection.archive {
            command.arg("--manifest-path").arg(archive.manifest()).env("CARGO_TARGET_DIR", &self.target_dir);
        }
        for one in selection.crates {
            command.arg(format!("--package={}", one.name));
        }
        command
    }
}

/// What `cargo run` says about this program is left out, since a build script that watches it would run again.
fn command(verb: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(verb);
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

/// The strings that have this key in Cargo's JSON. They are TOML strings too, so no library for JSON is needed.
fn paths_under(key: &str, json: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for rest in json.split(&format!("\"{key}\":\"")).skip(1) {
        let mut is_escaped = false;
        for (at, character) in rest.char_indices() {
            if character == '"' && !is_escaped {
                let string = format!("\"{}\"", &rest[..at]).parse::<toml::Value>();
                paths.extend(string.iter().filter_map(toml::Value::as_str).map(PathBuf::from));
                break;
            }
            is_escaped = character == '\\' && !is_escaped;
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_read_with_their_escapes() {
        let json = r#"{"about":"\"dir\":\"no\"","dir":"C:\\한\\","more":[{"dir":"a \"b\""}]}"#;
        assert_eq!(paths_under("dir", json), [r"C:\한\", r#"a "b""#].map(PathBuf::from));
    }
}
