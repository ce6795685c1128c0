//! The two ways to run a program, where this process watches it by itself: on Windows, and with no supervisor.

use super::platform::watch;
use super::{Conditions, Ending, Files, Streams};
use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;

/// The size of a file cannot be limited here, so this looks at those that callers usually give a program.
pub fn run(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<Ending> {
    watch(command, dir, streams, conditions, [&scratch.join("stdout"), &scratch.join("stderr")])
}

pub fn run_on_files(
    command: &[OsString],
    dir: Option<&Path>,
    files: Files,
    conditions: &Conditions,
    _scratch: &Path,
) -> Result<Ending> {
    let streams = Streams::of_files(files.stdin, files.stdout, files.stderr)?;
    watch(command, dir, streams, conditions, [files.stdout, files.stderr])
}
