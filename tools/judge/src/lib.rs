//! Runs a program under a problem's limits and gives a verdict.
//!
//! A binary that uses this crate must call [`supervise_if_asked`] first thing in `main`.
#![warn(missing_docs)]

mod dialogue;
mod fault;
mod helper;
mod ruling;
mod run;

pub use run::{Limit, Limits, Streams, UNENFORCED, Usage, run, supervise_if_asked};

use anyhow::Result;
use contest_problem::{Case, Problem, Ruling, Stack};
use ruling::Trial;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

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
    /// Why it is not `AC`. With `AC`, it is empty or says what could not be checked.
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
    /// The problem's jury program, where that is its checker or its interactor.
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

/// A jury's checker in this process. It gets the input, the output and the answer.
pub type JuryCheck<'a> = &'a dyn Fn([&Path; 3]) -> Result<Ruling>;

impl Report {
    /// Whether the program failed because its stack was too small.
    pub fn is_stack_overflow(&self) -> bool {
        self.verdict == Verdict::RuntimeError && self.reason.starts_with(fault::STACK_OVERFLOW)
    }
}

/// The stack that a problem's programs get, in bytes: the profile's size, or else the memory limit.
pub fn stack_of(problem: &Problem, limits: Limits) -> Result<u64> {
    Ok(match problem.rules()?.stack {
        Stack::Mebibytes(size) => size.get().saturating_mul(1 << 20),
        Stack::Unknown | Stack::Unlimited => limits.stack(),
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
    ///
    /// For an interactive problem, `stdout` is the interactor's output file. `scratch` is a temporary folder, which
    /// is removed if this process dies during the run.
    pub fn judge_in(&self, case: &Case, setup: Setup, scratch: &Path) -> Result<Report> {
        Trial { judge: self, case, scratch: &absolute(scratch)?, jury_check: None }.report(setup)
    }

    /// As [`judge_in`](Self::judge_in), but `checker = "jury"` calls `check` and needs no jury program.
    pub fn judge_with_jury(&self, case: &Case, setup: Setup, scratch: &Path, check: JuryCheck) -> Result<Report> {
        Trial { judge: self, case, scratch: &absolute(scratch)?, jury_check: Some(check) }.report(setup)
    }
}
