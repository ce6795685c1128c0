//! Runs a program under a problem's limits and gives a verdict.
//!
//! A binary that uses this crate must call [`supervise_if_asked`] first thing in `main`.
#![warn(missing_docs)]

mod dialogue;
mod run;

pub use run::{Limit, Limits, Streams, UNENFORCED, Usage, run, supervise_if_asked};

use anyhow::{Context, Result, bail};
use contest_problem::{Case, Checker, Expected, Finished, Problem, Ruling, excerpt};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// `AC`
    Accepted,
    /// `WA`
    WrongAnswer,
    /// `RE`
    RuntimeError,
    /// `TLE`, `MLE` or `OLE`
    Exceeded(Limit),
}

impl Verdict {
    /// The abbreviation that judges use.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::Exceeded(Limit::Time) => "TLE",
            Self::Exceeded(Limit::Memory) => "MLE",
            Self::Exceeded(Limit::Output) => "OLE",
        }
    }
}

/// The result of one case.
#[derive(Clone, Debug)]
pub struct Report {
    /// The verdict.
    pub verdict: Verdict,
    /// Why it is not `AC`.
    pub reason: String,
    /// What the program used.
    pub usage: Usage,
    /// The start of its stdout.
    pub stdout: String,
    /// The start of its stderr.
    pub stderr: String,
    /// What it and the interactor said, for an interactive problem.
    pub dialogue: Option<String>,
}

/// A problem's rules, and the program to judge by them.
#[derive(Debug)]
pub struct Judge<'p> {
    /// The problem.
    pub problem: &'p Problem,
    /// The program and its arguments.
    pub program: Vec<OsString>,
    /// What the program may use.
    pub limits: Limits,
    /// The problem's jury program, where that is its checker.
    pub jury: Option<PathBuf>,
}

/// How one run differs from the judge's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// Bytes of stack in place of the judge's.
    pub stack: Option<u64>,
    /// Whether a panic prints its backtrace.
    pub backtrace: bool,
}

impl Report {
    /// Whether the program failed because its stack was too small.
    pub fn is_stack_overflow(&self) -> bool {
        self.verdict == Verdict::RuntimeError && self.stderr.contains("has overflowed its stack")
    }
}

/// The stack that a problem's programs get, in bytes: the profile's size, or else the memory limit.
pub fn stack_of(problem: &Problem, limits: Limits) -> Result<u64> {
    Ok(match problem.rules()?.stack {
        contest_problem::Stack::Mebibytes(size) => size.get().saturating_mul(1 << 20),
        _ => limits.stack(),
    })
}

impl Judge<'_> {
    /// Runs the program on a case. If nothing can grade the case, only limits and crashes are judged.
    ///
    /// # Errors
    /// Something other than the program failed, such as the checker.
    pub fn judge(&self, case: &Case) -> Result<Report> {
        let scratch = tempfile::Builder::new().prefix("contest-").tempdir()?;
        self.judge_in(case, Setup::default(), scratch.path())
    }

    /// As [`judge`](Self::judge). The program's whole `stdout` and `stderr` stay in `scratch` under those names.
    pub fn judge_in(&self, case: &Case, _setup: Setup, scratch: &Path) -> Result<Report> {
        let (stdout, stderr) = (scratch.join("stdout"), scratch.join("stderr"));
        let (input, answer) = case.plain_files(scratch)?;
        let (output, errors) = (File::create(&stdout)?, File::create(&stderr)?);

        let interactor =
            self.problem.metadata.interactor.as_ref().filter(|_| !matches!(case.expected, Expected::Refusal(_)));
        let (usage, objection, dialogue) = match interactor {
            Some(setting) => {
                let interactor = with_files(self.problem.command(setting)?, [&input, &stdout, &answer]);
                let talk = dialogue::talk(self, &interactor, errors, scratch)?;
                (talk.usage, talk.objection, Some(talk.transcript))
            }
            None => {
                let streams =
                    Streams { stdin: File::open(&input)?.into(), stdout: output.into(), stderr: errors.into() };
                (run(&self.program, None, streams, self.limits, scratch)?, None, None)
            }
        };

        let complaint = excerpt(&stderr)?;
        let (verdict, reason) = match (objection, exceeded(&usage, &complaint)) {
            (Some(objection), _) => (Verdict::WrongAnswer, objection),
            (None, Some(limit)) => (Verdict::Exceeded(limit), self.limits.describe(limit)),
            (None, None) => {
                match self.rule(case, Finished { status: usage.status, stdout: &stdout, stderr: &stderr }, scratch)? {
                    Ruling::Right => (Verdict::Accepted, String::new()),
                    Ruling::Wrong(reason) => (Verdict::WrongAnswer, reason),
                    Ruling::Crashed(reason) => (Verdict::RuntimeError, reason),
                }
            }
        };
        Ok(Report { verdict, reason, usage, stdout: excerpt(&stdout)?, stderr: complaint, dialogue })
    }

    fn rule(&self, case: &Case, finished: Finished, scratch: &Path) -> Result<Ruling> {
        if !self.problem.can_grade(case) {
            return Ok(if finished.status.success() {
                Ruling::Right
            } else {
                Ruling::Crashed(finished.status.to_string())
            });
        }
        self.problem.grade(case, finished, |checker, files| {
            let command = match checker {
                Checker::Jury => {
                    vec![self.jury.clone().context("the jury program is not built")?.into(), "check".into()]
                }
                Checker::Testlib(setting) => self.problem.command(setting)?,
            };
            let remarks = scratch.join("remarks");
            let streams =
                Streams { stdin: Stdio::null(), stdout: Stdio::null(), stderr: File::create(&remarks)?.into() };
            let usage = run(&with_files(command, files), Some(&self.problem.dir), streams, Limits::HELPER, scratch);
            testlib_ruling("checker", &usage.context("the checker itself failed")?, &remarks)
        })
    }
}

fn with_files(command: Vec<OsString>, files: [&Path; 3]) -> Vec<OsString> {
    command.into_iter().chain(files.map(OsString::from)).collect()
}

/// The limit that a run broke. An allocation too large even to be tried counts as one.
fn exceeded(usage: &Usage, stderr: &str) -> Option<Limit> {
    let signs = ["memory allocation of", "std::bad_alloc", "MemoryError"];
    let ran_out = !usage.status.success() && signs.iter().any(|sign| stderr.contains(sign));
    usage.exceeded.or(ran_out.then_some(Limit::Memory))
}

fn testlib_ruling(role: &str, usage: &Usage, remarks: &Path) -> Result<Ruling> {
    if let Some(limit) = usage.exceeded {
        bail!("the {role} itself failed: it broke its {limit} limit");
    }
    Ruling::from_testlib(role, usage.status, remarks)
}
