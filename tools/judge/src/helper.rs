//! Calling a checker or an interactor, by testlib's protocol or by Kattis's.

use crate::{Conditions, Files, Limits, Usage, run_on_files, write_anew};
use anyhow::{Context, Result, anyhow, bail};
use contest_problem::{Protocol, Ruling, Task, excerpt};
use fs_err as fs;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The folder in the scratch folder where a Kattis validator leaves its files. It lasts through all passes of a case.
pub const FEEDBACK: &str = "feedback";
/// The file there with which a validator asks for another pass.
pub const NEXT_PASS: &str = "nextpass.in";
const JUDGE_MESSAGE: &str = "judgemessage.txt";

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
        let feedback = scratch.join(FEEDBACK);
        match protocol {
            Protocol::Testlib => command.extend([input, output, answer].map(OsString::from)),
            Protocol::Kattis => {
                fs::create_dir_all(&feedback)?;
                // An earlier call may have left its message here.
                fs::remove_file(feedback.join(JUDGE_MESSAGE)).ok();
                // Validators append a file name to the folder's, so it must end with a separator.
                command.extend([input, answer, &feedback.join("")].map(OsString::from));
            }
        }
        Ok(Self { command, stderr: scratch.join(format!("{role}-stderr")), role, protocol, feedback })
    }

    /// Runs it in the problem's folder as the checker of `output`.
    pub fn check(&self, output: &Path, task: &Task, scratch: &Path) -> Result<Ruling> {
        let [nothing, ignored] = ["checker-stdin", "checker-stdout"].map(|name| scratch.join(name));
        write_anew(&nothing, "")?;
        let stdin = if self.protocol == Protocol::Kattis { output } else { &nothing };
        let files = Files { stdin, stdout: &ignored, stderr: &self.stderr };
        let ending = run_on_files(&self.command, Some(&task.dir), files, &Conditions::new(Limits::HELPER), scratch);
        self.ruling(&ending.context("the checker itself failed")?.usage, task)
    }

    /// Reads how it ended.
    pub fn ruling(&self, usage: &Usage, task: &Task) -> Result<Ruling> {
        if let Some(limit) = usage.exceeded {
            bail!("the {} itself failed: it exceeded its {limit} limit", self.role);
        }
        if self.protocol == Protocol::Kattis {
            return Ruling::from_kattis(self.role, usage.status, &self.stderr, &self.feedback);
        }
        Ruling::from_testlib(self.role, usage.status, &self.stderr).map_err(|error| match usage.status.code() {
            Some(42 | 43) => anyhow!("{error}{}", task.hint("it is one", "protocol=kattis")),
            _ => error,
        })
    }

    /// What it said as it accepted, if anything.
    pub fn remark(&self) -> Option<String> {
        let file =
            if self.protocol == Protocol::Kattis { self.feedback.join(JUDGE_MESSAGE) } else { self.stderr.clone() };
        let message = excerpt(&file).unwrap_or_default();
        if message.trim().is_empty() { None } else { Some(format!("the {} says: {}", self.role, message.trim())) }
    }
}
