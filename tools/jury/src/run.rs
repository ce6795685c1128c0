//! Running a solution inside a test. The binary is a debug build, so the problem's limits do not apply.

use crate::{Jury, protocol};
use anyhow::{Context, Result, bail};
use contest_judge::{Judge, Limit, Limits, Report, Setup, Verdict};
use contest_problem::{Case, Problem, excerpt, read_text};
use std::path::Path;
use std::time::Duration;

/// These only stop a program that never ends or never stops allocating.
const LIMITS: Limits = Limits { time: Duration::from_secs(120), memory: 16 << 30 };
/// A debug build's frames are several times as large as those that the judge sees.
const STACK: u64 = 1 << 30;

pub(crate) struct Solution {
    pub problem: Problem,
    pub binary: &'static Path,
    pub jury: Option<&'static dyn Jury>,
}

impl Solution {
    /// Runs the case, and returns the text of its snapshot if the result is right.
    pub fn pass(&self, case: &Case) -> Result<String> {
        let scratch = tempfile::tempdir()?;
        let report = self.judge(case, LIMITS, scratch.path())?;
        ensure_accepted(case, &report)?;
        let stdout = read_text(&scratch.path().join("stdout"))?;
        if report.usage.status.success() {
            return Ok(stdout);
        }
        Ok(format!("{stdout}refused: {}", read_text(&scratch.path().join("stderr"))?))
    }

    /// Runs a case that only tries the limits. A debug build may be too slow for it, so it gets the problem's time
    /// limit, and running out of that is no failure.
    pub fn survive(&self, case: &Case) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let limits = Limits { time: Limits::of(&self.problem.metadata).time, ..LIMITS };
        let report = self.judge(case, limits, scratch.path())?;
        if report.verdict == Verdict::Exceeded(Limit::Time) { Ok(()) } else { ensure_accepted(case, &report) }
    }

    fn judge(&self, case: &Case, limits: Limits, scratch: &Path) -> Result<Report> {
        // The test binary holds the jury, so it serves as the interactor.
        let jury = self.jury.map(|_| std::env::current_exe()).transpose()?;
        let judge = Judge { problem: &self.problem, program: vec![self.binary.into()], limits, jury };
        let mut setup = Setup::default();
        setup.stack = Some(STACK);
        setup.backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        let check =
            |files: [&Path; 3]| protocol::check(self.jury.context("the checker needs `Suite::with_jury`")?, files);
        judge.judge_with_jury(case, setup, scratch, &check)
    }
}

fn ensure_accepted(case: &Case, report: &Report) -> Result<()> {
    if report.verdict == Verdict::Accepted {
        return Ok(());
    }
    let (code, input) = (report.verdict.code(), excerpt(&case.input)?);
    let dialogue = report.dialogue.as_ref().map(|dialogue| format!("\ndialogue:\n{dialogue}")).unwrap_or_default();
    bail!("{code}: {}\ninput:\n{input}{dialogue}\nstderr:\n{}", report.reason, report.stderr)
}
