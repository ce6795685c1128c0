//! Limits where there is only std: the clock, and the size of the files in the scratch folder.

use super::{Conditions, Ending, POLL, Streams, Usage};
use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

pub const UNENFORCED: Option<&str> = Some(
    "on this platform, time is wall-clock time, memory is neither measured nor limited, \
     and a program's child processes are not stopped",
);

pub fn supervise_if_asked() {}

pub fn run(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<Ending> {
    let mut child = conditions.command(&command[0], dir, streams).args(&command[1..]).spawn()?;
    let started = Instant::now();
    loop {
        let (ended, time) = (child.try_wait()?, started.elapsed());
        let sizes = ["stdout", "stderr"].map(|name| scratch.join(name).metadata().map_or(0, |file| file.len()));
        let exceeded = conditions.limits.broken_by(time, 0, sizes[0].max(sizes[1]));
        if ended.is_some() || exceeded.is_some() {
            child.kill()?;
            let usage = Usage { status: child.wait()?, time, processor_time: None, memory: None, exceeded };
            return Ok(Ending { usage, waited_too_long: false, stack: None });
        }
        std::thread::sleep(POLL.min(time / 4));
    }
}
