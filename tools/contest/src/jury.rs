//! Asking a problem's jury program for an input.

use crate::{compile, print, scaffold};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use contest_judge::{Limits, Streams};
use contest_jury::protocol::{Reply, Request};
use contest_problem::{Problem, excerpt, read_text};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Builds the problem's jury, if it has one that somebody has worked on.
pub fn build_if_written(package: &Package, problem: &Problem) -> Option<PathBuf> {
    let source = fs::read(problem.dir.join("jury.rs")).ok()?;
    if source == scaffold::BLANK_JURY.as_bytes() {
        return None;
    }
    compile::jury(package).inspect_err(warn).ok()
}

/// For a command that can do without the jury.
pub fn warn(error: &anyhow::Error) {
    print::warning(format_args!("skipped the jury's inputs: {error:#}"));
}

/// Runs the built jury on one request. `scratch` is a temporary folder.
pub fn ask(jury: &Path, request: &Request, scratch: &Path) -> Result<Reply> {
    let [question, reply, remarks] = ["request", "reply", "remarks"].map(|name| scratch.join(name));
    fs::write(&question, serde_json::to_vec(request)?)?;
    let streams = Streams {
        stdin: File::open(question)?.into(),
        stdout: File::create(&reply)?.into(),
        stderr: File::create(&remarks)?.into(),
    };
    let usage = contest_judge::run(&[jury.into()], None, streams, Limits::HELPER, scratch)?;
    let end = usage.exceeded.map_or_else(|| usage.status.to_string(), |limit| format!("over its {limit} limit"));
    ensure!(usage.status.success(), "the jury itself failed ({end}):\n{}", excerpt(&remarks)?);
    // Whatever jury.rs prints for itself comes before the reply.
    serde_json::from_str(read_text(&reply)?.lines().last().unwrap_or_default())
        .context("the jury's reply cannot be read")
}
