//! Asking a problem's jury program for an input.

use anyhow::{Context, Result, ensure};
use contest_judge::{Limits, Streams};
use contest_jury::protocol::{Reply, Request};
use contest_problem::{excerpt, read_text};
use std::fs::{self, File};
use std::path::Path;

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
