//! Faults that the judge's build hides: arithmetic that overflows, and a stack that the judge may not have.

use crate::cli::Mode;
use crate::system::files;
use crate::terminal::print;
use crate::workspace::ProblemCrate;
use anyhow::Result;
use cargo_metadata::Target;
use contest_judge::{Outcome, Referee};
use contest_problem::Case;

/// What a program gets on Linux unless a judge says otherwise.
const USUAL_STACK: u64 = 8 << 20;

/// Runs the checked build on inputs that the judge's build has passed, and warns about its first panic.
pub struct CheckedBuild<'c> {
    referee: Referee<'c>,
    has_warned: bool,
}

impl<'c> CheckedBuild<'c> {
    pub fn new(problem: &'c ProblemCrate, target: &Target) -> Result<Self> {
        let program = problem.build(target, Mode::Checked)?;
        let mut referee = super::in_mode(super::referee(problem, &program)?, Mode::Checked);
        referee.backtrace = false;
        Ok(Self { referee, has_warned: false })
    }

    /// Returns the warning, for the first panic only. `name` says which input this is.
    pub fn run(&mut self, case: &Case, name: &str) -> Result<Option<String>> {
        if self.has_warned {
            return Ok(None);
        }
        let scratch = files::scratch()?;
        if self.referee.judge(case, scratch.path()).is_ok_and(|judgement| judgement.outcome.is_accepted()) {
            return Ok(None);
        }
        let stderr = contest_problem::read_text(&scratch.path().join("stderr")).unwrap_or_default();
        let Some((place, message)) = panic_in(&stderr) else { return Ok(None) };
        self.has_warned = true;
        Ok(Some(format!(
            "{place}: {message}\n  The checked build panics there on {name}. The judge's build may continue \
             with a wrong value.\n  help: pass --debug to run the checked build. If a value should wrap, use a method \
             such as `wrapping_mul`"
        )))
    }
}

/// The place and the message of the last panic that stderr reports.
fn panic_in(stderr: &str) -> Option<(&str, &str)> {
    let mut lines = stderr.rsplit_once(" panicked at ")?.1.lines();
    Some((lines.next()?.trim_end_matches(':'), lines.next()?))
}

/// Warns if the program needs more than the usual stack on this input, and returns whether it does.
pub fn needs_large_stack(referee: &Referee, case: &Case, name: &str) -> Result<bool> {
    let mut referee = referee.clone();
    referee.stack = USUAL_STACK;
    let judgement = referee.judge(case, files::scratch()?.path());
    let overflows = judgement.is_ok_and(|judgement| matches!(judgement.outcome, Outcome::StackOverflow(_)));
    if overflows {
        print::warning(format_args!(
            "the solution needs more than {} MiB of stack on {name}, and this judge's stack is not known\n  \
             help: `shared_io::run_with_stack(256, solve)` gives it a large stack on any judge\n  \
             help: for a smaller file, call `shared_io::with_stack(256, || shared_io::run_small(solve))`",
            USUAL_STACK >> 20
        ));
    }
    Ok(overflows)
}
