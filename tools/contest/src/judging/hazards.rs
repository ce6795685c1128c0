//! Faults that the judge's build hides: arithmetic that overflows, and a stack that the judge may not have.

use crate::cli::Mode;
use crate::system::files;
use crate::workspace::ProblemCrate;
use anyhow::Result;
use contest_judge::{Outcome, Referee, Usage};
use contest_problem::Case;
use std::path::Path;

/// What a program gets on Linux unless a judge says otherwise.
const USUAL_STACK: u64 = 8 << 20;

/// Runs the checked build on inputs that the judge's build has passed.
pub struct CheckedBuild<'c> {
    referee: Referee<'c>,
}

impl<'c> CheckedBuild<'c> {
    pub fn new(problem: &'c ProblemCrate, executable: &Path) -> Result<Self> {
        let mut referee = super::in_mode(super::referee(problem, executable)?, Mode::Checked);
        referee.backtrace = false;
        referee.grades_output = false;
        Ok(Self { referee })
    }

    /// Returns a warning if it panics. `name` says which input this is.
    pub fn run(&self, case: &Case, name: &str, scratch: &Path) -> Option<String> {
        if self.referee.judge(case, scratch).is_ok_and(|judgement| judgement.outcome.is_accepted()) {
            return None;
        }
        let stderr = contest_problem::read_text(&scratch.join("stderr")).ok()?;
        let (place, message) = panic_in(&stderr)?;
        Some(format!(
            "{place}: {message}\n  The checked build panics there on {name}. The judge's build may continue \
             with a wrong value.\n  help: pass --debug to run the checked build. If a value should wrap, use a method \
             such as `wrapping_mul`"
        ))
    }
}

/// The place and the message of the last panic that stderr reports.
pub fn panic_in(stderr: &str) -> Option<(&str, &str)> {
    let mut lines = stderr.rsplit_once(" panicked at ")?.1.lines();
    Some((lines.next()?.trim_end_matches(':'), lines.next()?))
}

/// Whether a run's peak memory, which includes its stack, shows that the usual stack is enough.
pub fn fits_usual_stack(usage: &Usage) -> bool {
    cfg!(unix) && usage.memory.is_some_and(|bytes| bytes < USUAL_STACK)
}

/// Returns a warning if the program needs more than the usual stack on this input.
pub fn needs_large_stack(referee: &Referee, case: &Case, name: &str) -> Result<Option<String>> {
    let mut referee = referee.clone();
    referee.stack = USUAL_STACK;
    referee.grades_output = false;
    let judgement = referee.judge(case, files::scratch()?.path());
    if !judgement.is_ok_and(|judgement| matches!(judgement.outcome, Outcome::StackOverflow(_))) {
        return Ok(None);
    }
    Ok(Some(format!(
        "the solution needs more than {} MiB of stack on {name}, and this judge's stack is not known\n  \
         help: `shared_io::run_with_stack(256, solve)` gives it a large stack\n  \
         help: for a smaller file, call `shared_io::with_stack(256, || shared_io::run_small(solve))`",
        USUAL_STACK >> 20
    )))
}
