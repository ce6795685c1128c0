//! Released names, as a thin layer over [`Referee`]. Nothing in this workspace uses them.

use crate::fault::STACK_OVERFLOW;
use crate::referee::stack_for;
use crate::{Judgement, JuryCheck, Limits, Referee, Usage, Verdict};
use anyhow::Result;
use contest_problem::{Case, Metadata, Problem};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What this platform cannot enforce, if anything.
pub const UNENFORCED: Option<&str> = None;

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

impl Report {
    /// Whether the program failed because its stack was too small.
    pub fn is_stack_overflow(&self) -> bool {
        self.verdict == Verdict::RuntimeError && self.reason.starts_with(STACK_OVERFLOW)
    }
}

/// The stack that a problem's programs get, in bytes: the profile's size, or else the memory limit.
pub fn stack_of(problem: &Problem, limits: Limits) -> Result<u64> {
    Ok(stack_for(problem.rules()?.stack, limits))
}

impl Limits {
    /// A problem's limits. Where it states none, they are 2 seconds and 256 MiB.
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            time: Duration::from_millis(metadata.time_limit_ms.map_or(2000, u64::from)),
            memory: metadata.memory_limit_mb.map_or(256, u64::from).saturating_mul(1 << 20),
        }
    }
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
        self.report(case, setup, scratch, None)
    }

    /// As [`judge_in`](Self::judge_in), but `checker = "jury"` calls `check` and needs no jury program.
    pub fn judge_with_jury(&self, case: &Case, setup: Setup, scratch: &Path, check: JuryCheck) -> Result<Report> {
        self.report(case, setup, scratch, Some(check))
    }

    fn report(&self, case: &Case, setup: Setup, scratch: &Path, check: Option<JuryCheck>) -> Result<Report> {
        let task = self.problem.task()?;
        let referee = Referee {
            task: &task,
            program: self.program.clone(),
            limits: self.limits,
            stack: setup.stack.unwrap_or(stack_for(task.rules.stack, self.limits)),
            backtrace: setup.backtrace,
            jury: self.jury.clone(),
            grades_output: true,
            is_own_build: false,
        };
        let Judgement { outcome, usage, stdout, stderr, dialogue, .. } = referee.judge_with(case, scratch, check)?;
        Ok(Report { verdict: outcome.verdict(), reason: outcome.message().into(), usage, stdout, stderr, dialogue })
    }
}
