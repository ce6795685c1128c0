//! Limits where there is only std: the clock, and the size of the files in the scratch folder.

use super::{Limits, POLL, Streams, Usage};
use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub const UNENFORCED: Option<&str> =
    Some("on this platform, memory is neither measured nor limited, and a program's own children are not stopped");

pub fn supervise_if_asked() {}

pub fn run(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    limits: Limits,
    scratch: &Path,
) -> Result<Usage> {
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .current_dir(dir.unwrap_or(Path::new(".")))
        .stdin(streams.stdin)
        .stdout(streams.stdout)
        .stderr(streams.stderr)
        .spawn()?;
    let started = Instant::now();
    loop {
        let (ended, time) = (child.try_wait()?, started.elapsed());
        let sizes = ["stdout", "stderr"].map(|name| scratch.join(name).metadata().map_or(0, |file| file.len()));
        let exceeded = limits.broken_by(time, 0, sizes[0].max(sizes[1]));
        if ended.is_some() || exceeded.is_some() {
            child.kill()?;
            return Ok(Usage { status: child.wait()?, time, processor_time: None, memory: None, exceeded });
        }
        std::thread::sleep(POLL.min(time / 4));
    }
}
