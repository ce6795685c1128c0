//! Faults that the judge's build hides: arithmetic that overflows, and a stack that the judge may not have.

use crate::compile::{self, Mode};
use crate::workspace::Workspace;
use crate::{files, print};
use anyhow::Result;
use cargo_metadata::{Package, Target};
use contest_judge::{Judge, Limits, Setup, Verdict};
use contest_problem::{Case, Problem};
use std::path::PathBuf;

/// What a program gets on Linux unless a judge says otherwise.
const USUAL_STACK: u64 = 8 << 20;
/// The checked build's frames are larger than those that the judge sees, and it is slower.
const CHECKED_STACK: u64 = 1 << 30;
const CHECKED_SLOWDOWN: u32 = 5;

/// How a build is run: the checked one with room for its checks, and with a backtrace.
pub fn conditions(mode: Mode, limits: Limits) -> (Limits, Setup) {
    let mut setup = Setup::default();
    if mode == Mode::Release {
        return (limits, setup);
    }
    (setup.stack, setup.backtrace) = (Some(CHECKED_STACK), true);
    let memory = limits.memory.saturating_add(CHECKED_STACK);
    (Limits { time: limits.time.saturating_mul(CHECKED_SLOWDOWN), memory }, setup)
}

/// Runs the checked build on inputs that the judge's build has passed, and warns about its first panic.
pub struct CheckedBuild<'c> {
    judge: Judge<'c>,
    has_warned: bool,
}

impl<'c> CheckedBuild<'c> {
    /// `jury` is the problem's jury program, where that is its checker.
    pub fn new(
        workspace: &Workspace,
        package: &Package,
        target: &Target,
        problem: &'c Problem,
        jury: Option<PathBuf>,
    ) -> Result<Self> {
        let program = vec![compile::solution(workspace, package, target, problem, Mode::Checked)?.into()];
        let (limits, _) = conditions(Mode::Checked, Limits::of(&problem.metadata));
        Ok(Self { judge: Judge { problem, program, limits, jury }, has_warned: false })
    }

    /// Returns the warning, for the first panic only. `name` says which input this is.
    pub fn run(&mut self, case: &Case, name: &str) -> Result<Option<String>> {
        if self.has_warned {
            return Ok(None);
        }
        let (scratch, mut setup) = (files::scratch()?, Setup::default());
        setup.stack = Some(CHECKED_STACK);
        if self.judge.judge_in(case, setup, scratch.path()).is_ok_and(|report| report.verdict == Verdict::Accepted) {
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
pub fn needs_large_stack(judge: &Judge, case: &Case, name: &str) -> Result<bool> {
    let (scratch, mut setup) = (files::scratch()?, Setup::default());
    setup.stack = Some(USUAL_STACK);
    let overflows = judge.judge_in(case, setup, scratch.path()).is_ok_and(|report| report.is_stack_overflow());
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
