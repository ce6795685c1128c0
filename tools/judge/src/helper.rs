//! Calling a checker or an interactor, by testlib's protocol or by Kattis's.

use crate::{Limits, Streams, Usage, run};
use anyhow::{Context, Result, bail};
use contest_problem::{Protocol, Ruling};
use fs_err::{self as fs, File};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// One call of a checker or an interactor.
pub struct HelperCall {
    /// The program with all its arguments.
    pub command: Vec<OsString>,
    /// The file for its stderr.
    pub stderr: PathBuf,
    role: &'static str,
    protocol: Protocol,
    feedback: PathBuf,
}

impl HelperCall {
    /// Prepares to call `command` on the input, the output and the answer. Messages call it `role`.
    pub fn new(
        role: &'static str,
        mut command: Vec<OsString>,
        protocol: Protocol,
        [input, output, answer]: [&Path; 3],
        scratch: &Path,
    ) -> Result<Self> {
        let feedback = scratch.join(format!("{role}-feedback"));
        match protocol {
            Protocol::Testlib => command.extend([input, output, answer].map(OsString::from)),
            Protocol::Kattis => {
                // An earlier case may have left its message here.
                fs::remove_dir_all(&feedback).ok();
                fs::create_dir(&feedback)?;
                // Validators append a file name to the folder's, so it must end with a separator.
                command.extend([input, answer, &feedback.join("")].map(OsString::from));
            }
        }
        Ok(Self { command, stderr: scratch.join(format!("{role}-stderr")), role, protocol, feedback })
    }

    /// Runs it in `dir` as the checker of `output`.
    pub fn check(&self, output: &Path, dir: &Path, scratch: &Path) -> Result<Ruling> {
        let stdin = match self.protocol {
            Protocol::Testlib => Stdio::null(),
            Protocol::Kattis => File::open(output)?.into_file().into(),
        };
        let streams = Streams { stdin, stdout: Stdio::null(), stderr: File::create(&self.stderr)?.into_file().into() };
        let usage = run(&self.command, Some(dir), streams, Limits::HELPER, scratch);
        self.ruling(&usage.context("the checker itself failed")?)
    }

    /// Reads how it ended.
    pub fn ruling(&self, usage: &Usage) -> Result<Ruling> {
        if let Some(limit) = usage.exceeded {
            bail!("the {} itself failed: it exceeded its {limit} limit", self.role);
        }
        match self.protocol {
            Protocol::Testlib => Ruling::from_testlib(self.role, usage.status, &self.stderr),
            Protocol::Kattis => Ruling::from_kattis(self.role, usage.status, &self.stderr, &self.feedback),
        }
    }
}
