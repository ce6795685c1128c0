//! Limits on Unix, enforced by a supervisor: a second copy of this binary, between the tool and the program.
//!
//! - The kernel counts the memory of the process that forked a program toward the program's peak. The supervisor
//!   is tiny, so the figure is the program's own.
//! - It stops the program's process group. On Linux it also adopts orphans, so no child escapes, not even by `setsid`.
//! - It outlives the tool. However the tool dies, the supervisor stops the program.
//!
//! A program whose streams are files runs under a `resident` supervisor, which stays for the next one. Other streams
//! can only be inherited, so those programs get a `single` one.

mod processes;
#[cfg(target_os = "linux")]
mod procfs;
mod ps;
mod resident;
mod single;
mod supervisor;
#[allow(unsafe_code)]
mod system;

pub use resident::run_on_files;
pub use single::run;

use super::{Conditions, Ending, Limit, Usage};
use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io;
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

#[derive(Deserialize, Serialize)]
struct Orders {
    conditions: Conditions,
    /// The id of the tool's process.
    tool: u32,
}

#[derive(Default, Deserialize, Serialize)]
struct Measured {
    status: i32,
    time: Duration,
    memory: u64,
    exceeded: Option<Limit>,
    waited_too_long: bool,
    stack: u64,
}

/// What a supervisor sends back.
type Report = Result<Measured, String>;

impl Orders {
    fn new(conditions: &Conditions) -> Self {
        Self { conditions: conditions.clone(), tool: std::process::id() }
    }

    fn is_tool_gone(&self) -> bool {
        parent_id() != self.tool
    }
}

fn ending(report: Report) -> Result<Ending> {
    let Measured { status, time, memory, exceeded, waited_too_long, stack } = report.map_err(|error| anyhow!(error))?;
    let status = ExitStatus::from_raw(status);
    let usage = Usage { status, time, processor_time: Some(time), memory: Some(memory), exceeded };
    Ok(Ending { usage, waited_too_long, stack: Some(stack) })
}

fn own_binary() -> io::Result<PathBuf> {
    // The link still works after a build has replaced this binary.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

pub fn with_stack(executable: &Path, _: u64) -> Result<PathBuf> {
    Ok(executable.into())
}

pub fn shell_command(script: &str) -> Vec<OsString> {
    ["sh", "-c", script, "sh"].map(OsString::from).into()
}

pub fn supervise_if_asked() {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let served = match &arguments[..] {
        [_, flag] if flag == resident::FLAG => resident::serve(),
        [_, flag, orders, report, command @ ..] if flag == single::FLAG => {
            single::serve(orders, report.as_ref(), command)
        }
        _ => return,
    };
    std::process::exit(served.is_err().into());
}
