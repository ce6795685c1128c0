//! A supervisor for one program, which inherits that program's streams.

use super::supervisor::Supervisor;
use super::{Orders, Report, ending, own_binary};
use crate::Streams;
use crate::run::{Conditions, Ending};
use anyhow::{Context, Result};
use fs_err as fs;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::Path;

pub const FLAG: &str = "--supervise-for-contest-judge";

pub fn run(
    command: &[OsString],
    dir: Option<&Path>,
    streams: Streams,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<Ending> {
    let report = tempfile::NamedTempFile::new_in(scratch)?;
    let mut supervisor = conditions.command(own_binary()?.as_os_str(), dir, streams);
    supervisor.args([FLAG, &serde_json::to_string(&Orders::new(conditions))?]).arg(report.path());
    let mut child = supervisor.args(command).process_group(0).spawn()?;
    // The other end of a pipe sees it close only once our copy is closed too.
    drop(supervisor);
    let status = child.wait()?;
    ending(serde_json::from_slice(&fs::read(&report)?).with_context(|| format!("its supervisor ended with {status}"))?)
}

/// The supervisor's side. `report_file` is in the scratch folder.
pub fn serve(orders: &OsStr, report_file: &Path, command: &[OsString]) -> Result<()> {
    let orders: Orders = serde_json::from_slice(orders.as_encoded_bytes())?;
    let streams = [copy_of(io::stdin())?, copy_of(io::stdout())?, copy_of(io::stderr())?];
    let report: Report = Supervisor::new()?.watch(command, streams, &orders).map_err(|error| error.to_string());
    match report_file.parent() {
        Some(scratch) if orders.is_tool_gone() => fs::remove_dir_all(scratch)?,
        _ => fs::write(report_file, serde_json::to_vec(&report)?)?,
    }
    Ok(())
}

fn copy_of(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}
