//! Running a solution inside a test. The binary is a debug build, so the problem's limits do not apply.

use anyhow::{Result, bail};
use contest_judge::{Judgement, JuryCheck, Limit, Limits, Referee, Verdict, with_stack};
use contest_problem::{Case, Ruling, Task, excerpt, read_text};
use std::path::Path;
use std::time::Duration;

/// These only stop a program that never ends or never stops allocating.
const LIMITS: Limits = Limits { time: Duration::from_secs(120), memory: 16 << 30 };
/// A debug build's frames are several times as large as those that the judge sees.
const STACK: u64 = 1 << 30;

/// A jury's checker. It gets the input, the output and the answer.
pub type Check = Box<dyn Fn([&Path; 3]) -> Result<Ruling> + Send + Sync>;

/// A problem's binary, and what judges it.
pub struct Solution {
    /// The problem.
    pub task: Task,
    pub(crate) binary: &'static Path,
    /// There is one if the test binary holds the problem's jury.
    pub(crate) jury_check: Option<Check>,
}

impl Solution {
    /// Runs the case, and returns the text of its snapshot if the result is right.
    pub fn pass(&self, case: &Case) -> Result<String> {
        let scratch = tempfile::tempdir()?;
        let judgement = self.judge(case, LIMITS, scratch.path())?;
        self.ensure_accepted(case, &judgement)?;
        let stdout = read_text(&scratch.path().join("stdout"))?;
        if judgement.usage.status.success() {
            return Ok(stdout);
        }
        Ok(format!("{stdout}refused: {}", read_text(&scratch.path().join("stderr"))?))
    }

    /// Runs a case that only tries the limits. A debug build may be too slow for it, so it gets the problem's time
    /// limit, and running out of that is no failure.
    pub fn survive(&self, case: &Case) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let limits = Limits { time: self.task.time_limit, ..LIMITS };
        let judgement = self.judge(case, limits, scratch.path())?;
        if judgement.outcome.verdict() == Verdict::Exceeded(Limit::Time) {
            return Ok(());
        }
        self.ensure_accepted(case, &judgement)
    }

    fn judge(&self, case: &Case, limits: Limits, scratch: &Path) -> Result<Judgement> {
        let mut referee = Referee::for_build(&self.task, self.binary);
        referee.limits = limits;
        referee.stack = STACK;
        referee.backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        // The test binary holds the jury, so it serves as the interactor.
        if self.jury_check.is_some() && self.task.grading.interactor().is_some() {
            referee.jury = Some(with_stack(&std::env::current_exe()?, Limits::HELPER.stack())?);
        }
        referee.judge_with(case, scratch, self.jury_check.as_deref().map(|check| check as JuryCheck))
    }

    fn ensure_accepted(&self, case: &Case, judgement: &Judgement) -> Result<()> {
        let Judgement { outcome, stderr, dialogue, .. } = judgement;
        if outcome.is_accepted() {
            return Ok(());
        }
        let mut text =
            format!("{}: {}\ninput:\n{}", outcome.verdict().code(), outcome.message(), excerpt(&case.input)?);
        if let Some(dialogue) = dialogue {
            text += &format!("\ndialogue:\n{dialogue}");
        }
        text += &format!("\nstderr:\n{stderr}");
        if stderr.contains(" with overflow") {
            text += &format!(
                "\nhelp: these tests check for overflow. If the value should wrap, use a method such as `wrapping_mul`, \
                 or add this to the workspace's Cargo.toml:\n[profile.test.package.{}]\noverflow-checks = false",
                self.task.name
            );
        }
        bail!(text)
    }
}
