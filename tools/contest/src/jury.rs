//! Asking a problem's jury program for an input or an answer.

use crate::workspace::Workspace;
use crate::{compile, print, scaffold};
use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::Package;
use contest_judge::{Limits, Streams};
use contest_jury::protocol::{Reply, Request};
use contest_problem::{Problem, excerpt, read_text};
use fs_err as fs;
use serde::de::DeserializeOwned;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The file in the scratch folder that holds the stderr of the last call.
pub const STDERR_FILE: &str = "remarks";

/// Builds the problem's jury, if it has one that somebody has worked on.
pub fn build_if_written(workspace: &Workspace, package: &Package, problem: &Problem) -> Option<PathBuf> {
    let source = read_text(&problem.dir.join("jury.rs")).ok()?;
    if code_lines(&source).eq(code_lines(scaffold::BLANK_JURY)) {
        return None;
    }
    compile::jury(workspace, package).inspect_err(warn).ok()
}

/// The lines that do not depend on how a version of the template is worded.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map(str::trim).filter(|line| !line.starts_with("//") && !line.starts_with("unimplemented!"))
}

/// For a command that can do without the jury.
pub fn warn(error: &anyhow::Error) {
    print::warning(format_args!("skipped the jury's inputs: {error:#}"));
}

/// Runs the built jury in `dir` on one request. `scratch` is a temporary folder. If it is the reference that fails,
/// the error shows its input.
pub fn ask(jury: &Path, dir: &Path, request: &Request, scratch: &Path) -> Result<Reply> {
    exchange(&[jury.into()], dir, &serde_json::to_vec(request)?, scratch).map_err(|error| {
        match generate(jury, dir, request, scratch) {
            Ok(test) => with_input(&error, &test.input, scratch),
            Err(_) => error,
        }
    })
}

/// As [`ask`], but the jury's reference is not called.
pub fn generate(jury: &Path, dir: &Path, request: &Request, scratch: &Path) -> Result<Reply> {
    exchange(&[jury.into(), "generate".into()], dir, &serde_json::to_vec(request)?, scratch)
}

/// The replies to a random request and to some of the runs after it, from one process.
pub fn series(jury: &Path, dir: &Path, first: &Request, scratch: &Path) -> Result<Vec<Reply>> {
    exchange(&[jury.into(), "series".into()], dir, &serde_json::to_vec(first)?, scratch)
}

/// The answer of the jury's reference to any input.
pub fn answer(jury: &Path, dir: &Path, input: &str, scratch: &Path) -> Result<String> {
    exchange(&[jury.into(), "reference".into()], dir, input.as_bytes(), scratch)
}

/// Adds the start of the input to the error.
pub fn with_input(error: &anyhow::Error, input: &str, scratch: &Path) -> anyhow::Error {
    let file = scratch.join("failed.in");
    let shown = fs::write(&file, input).ok().and_then(|()| excerpt(&file).ok()).unwrap_or_default();
    anyhow!("{error:#}{}", print::section("input", &shown))
}

/// Runs a jury, a generator or a reference, and returns its stdout. An error calls it `role`, and shows its stderr.
pub fn call(role: &str, command: &[OsString], dir: Option<&Path>, stdin: &[u8], scratch: &Path) -> Result<String> {
    let [question, reply, remarks] = ["request", "reply", STDERR_FILE].map(|name| scratch.join(name));
    fs::write(&question, stdin)?;
    let streams = Streams::of_files(&question, &reply, &remarks)?;
    let usage = contest_judge::run(command, dir, streams, Limits::HELPER, scratch);
    let usage = usage.with_context(|| format!("{role} failed"))?;
    let end = usage.exceeded.map_or_else(|| usage.status.to_string(), |limit| format!("over its {limit} limit"));
    let succeeded = usage.status.success() && usage.exceeded.is_none();
    ensure!(succeeded, "{role} failed ({end}){}", print::section("stderr", &excerpt(&remarks)?));
    read_text(&reply)
}

fn exchange<T: DeserializeOwned>(command: &[OsString], dir: &Path, stdin: &[u8], scratch: &Path) -> Result<T> {
    let stdout = call("the jury itself", command, Some(dir), stdin, scratch)?;
    // Whatever jury.rs prints for itself comes before the reply.
    serde_json::from_str(stdout.lines().last().unwrap_or_default()).context("the jury's reply cannot be read")
}
