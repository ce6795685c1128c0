//! Limits on Unix, enforced by a supervisor: a second copy of this binary, between the tool and the program.
//!
//! - The kernel counts the memory of the process that forked a program toward the program's peak. The supervisor
//!   is tiny, so the figure is the program's own.
//! - It stops the program's process group. On Linux it also adopts orphans, so no child escapes, not even by `setsid`.
//! - It outlives the tool. However the tool dies, the supervisor stops the program.

mod processes;
#[cfg(target_os = "linux")]
mod procfs;
mod ps;
mod supervisor;
#[allow(unsafe_code)]
mod system;

use super::{Conditions, Ending, Limit, Streams, Usage};
use anyhow::{Context, Result, anyhow};
use fs_err as fs;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::unix::process::{CommandExt, ExitStatusExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

const FLAG: &str = "--supervise-for-contest-judge";

#[derive(Deserialize, Serialize)]
struct Orders {
    conditions: Conditions,
    tool: u32,
    report: PathBuf,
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

pub fn run(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<Ending> {
    let report = tempfile::NamedTempFile::new_in(scratch)?;
    let orders = Orders { conditions: conditions.clone(), tool: std::process::id(), report: report.path().into() };
    // The link still works after a build has replaced this binary.
    let binary = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut supervisor = conditions.command(binary.as_os_str(), dir, streams);
    supervisor.args([FLAG, &serde_json::to_string(&orders)?]).args(command).process_group(0);
    let mut child = supervisor.spawn()?;
    // The other end of a pipe sees it close only once our copy is closed too.
    drop(supervisor);
    let status = child.wait()?;
    let measured: Result<Measured, String> =
        serde_json::from_slice(&fs::read(&report)?).with_context(|| format!("its supervisor ended with {status}"))?;
    let Measured { status, time, memory, exceeded, waited_too_long, stack } =
        measured.map_err(|error| anyhow!(error))?;
    let status = ExitStatus::from_raw(status);
    let usage = Usage { status, time, processor_time: Some(time), memory: Some(memory), exceeded };
    Ok(Ending { usage, waited_too_long, stack: Some(stack) })
}

pub fn with_stack(executable: &Path, _: u64) -> Result<PathBuf> {
    Ok(executable.into())
}

pub fn shell_command(script: &str) -> Vec<OsString> {
    ["sh", "-c", script, "sh"].map(OsString::from).into()
}

pub fn supervise_if_asked() {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let [_, flag, orders, command @ ..] = &arguments[..] else { return };
    let Some(orders) =
        (flag == FLAG).then(|| serde_json::from_slice::<Orders>(orders.as_encoded_bytes()).ok()).flatten()
    else {
        return;
    };
    let measured = supervisor::supervise(command, &orders).map_err(|error| error.to_string());
    let reported = match orders.report.parent().filter(|_| parent_id() != orders.tool) {
        Some(scratch) => fs::remove_dir_all(scratch),
        None => fs::write(&orders.report, serde_json::to_vec(&measured).unwrap_or_default()),
    };
    std::process::exit(reported.is_err().into());
}
