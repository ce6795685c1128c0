//! Running a program with no supervisor, as the snapshot tests do. The limits only stop a run that would never end.
//!
//! Time is by the clock, and memory is known only on Linux.

#[cfg(windows)]
#[path = "windows/stack.rs"]
mod stack;

#[cfg(windows)]
pub use stack::with_stack;

pub use super::direct::{run, run_on_files};

use super::{Amounts, Conditions, Ending, POLL, Streams, Usage};
use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;
use std::thread;
use std::time::Instant;

pub fn supervise_if_asked() {}

#[cfg(not(windows))]
pub fn with_stack(executable: &Path, _: u64) -> Result<std::path::PathBuf> {
    Ok(executable.into())
}

/// `outputs` are the files of its stdout and its stderr.
pub fn watch(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    conditions: &Conditions,
    outputs: [&Path; 2],
) -> Result<Ending> {
    contest_problem::widen_stack(conditions.stack);
    let mut child = conditions.command(&command[0], dir, streams).args(&command[1..]).spawn()?;
    let started = Instant::now();
    let mut exceeded = None;
    while exceeded.is_none() && child.try_wait()?.is_none() {
        thread::sleep(POLL.min(started.elapsed() / 4));
        let [stdout, stderr] = outputs.map(|path| path.metadata().map_or(0, |file| file.len()));
        let memory = resident_memory(child.id()).unwrap_or(0);
        exceeded = conditions.must_stop(Amounts { time: started.elapsed(), memory, stdout, stderr });
    }
    if exceeded.is_some() {
        child.kill()?;
    }
    let usage = Usage { status: child.wait()?, time: started.elapsed(), processor_time: None, memory: None, exceeded };
    #[cfg(windows)]
    let stack = stack::of(command[0].as_ref());
    #[cfg(not(windows))]
    let stack = None;
    Ok(Ending { usage, waited_too_long: false, stack })
}

fn resident_memory(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: u64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes << 10)
}
