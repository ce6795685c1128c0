//! Running a failure again in the checked build, for its panic and for what `debug!` prints.

use super::panic::{self, Panic, Place};
use super::{Failure, Solution, integer_type};
use crate::cli::Mode;
use crate::judging::failing_test::OneTest;
use crate::judging::report::short_section;
use crate::judging::{in_mode, referee};
use crate::system::files;
use crate::terminal::print;
use crate::workspace::ProblemCrate;
use anyhow::{Result, bail};
use contest_builder::{Build, Builder, CompileError, Diagnostics};
use contest_judge::Referee;
use contest_problem::{Case, Expected, read_text};
use std::collections::HashSet;
use std::path::Path;

/// A longer message of a panic is cut.
const WIDEST_MESSAGE: usize = 200;

/// The failing test of many.
pub struct Focus {
    pub number: usize,
    /// An input that fails on its last test, which is this one.
    pub input: String,
    /// That input without its last test, unless that is its only one.
    pub input_before: Option<String>,
}

impl Focus {
    pub fn on_test(test: &OneTest) -> Self {
        Self { number: test.number, input: test.alone(), input_before: None }
    }
}

/// The panic and the debugging output, each only if there is one.
pub(super) fn findings(solution: Solution, failure: &Failure, focus: Option<&Focus>) -> Result<Vec<String>> {
    let Solution { problem, subject } = solution;
    let toolchain = problem.toolchain()?;
    let builder = Builder { diagnostics: Diagnostics::Captured, ..toolchain.builder.clone() };
    let target = problem.binary(subject.program.bin.as_deref())?;
    let build = match builder.checked_for_backtraces(target, &toolchain.flags) {
        Err(error) if error.is::<CompileError>() => bail!("the checked build does not compile; --debug shows why"),
        build => build?,
    };
    let scratch = files::scratch()?;
    let checked = Checked::new(problem, &build, scratch.path())?;

    let judged_stderr = read_text(&failure.run.dir.path().join("stderr"))?;
    let is_checked_already = subject.program.mode() == Mode::Checked;
    let run = match focus {
        Some(focus) => checked.run_test(focus)?,
        None => checked.run(&failure.case)?,
    };
    let mut findings = Vec::new();
    let (panic, focus_of_panic) = match run.panic {
        None if focus.is_some() => (checked.run(&failure.case)?.panic, None),
        panic => (panic, focus),
    };
    if let Some(mut panic) = panic {
        // A panic in std has the user's line only in its backtrace, where the optimiser may have lost or merged it.
        if !panic.is_in_own_code() {
            let unoptimised = builder.unoptimised(target, &toolchain.flags)?;
            let exact = Checked::new(problem, &unoptimised, scratch.path())?;
            let again = match focus_of_panic {
                Some(focus) => exact.run_input(&focus.input)?,
                None => exact.run(&failure.case)?,
            };
            panic.callers =
                again.panic.filter(|again| again.place == panic.place).map_or_else(Vec::new, |again| again.callers);
        }
        let input = match (focus_of_panic, focus) {
            (Some(focus), _) => format!(" on test {}", focus.number),
            (None, Some(_)) => " on the whole input".into(),
            (None, None) => String::new(),
        };
        findings.push(format!("the checked build panics{input}: {}", describe(&panic, problem, &build)?));
    }
    // With `--debug`, the verdict came with the stderr of the whole input.
    if focus.is_some() || !is_checked_already {
        let shown = if is_checked_already { "" } else { &judged_stderr };
        findings.extend(debugging_output(&run.printed, shown, focus, scratch.path())?);
    }
    Ok(findings)
}

struct Checked<'c> {
    referee: Referee<'c>,
    build: &'c Build,
    scratch: &'c Path,
}

struct CheckedRun {
    /// Its stderr, up to any panic.
    printed: String,
    panic: Option<Panic>,
}

impl<'c> Checked<'c> {
    fn new(problem: &'c ProblemCrate, build: &'c Build, scratch: &'c Path) -> Result<Self> {
        let mut referee = in_mode(referee(problem, &build.executable)?, Mode::Checked);
        referee.grades_output = false;
        Ok(Self { referee, build, scratch })
    }

    fn run(&self, case: &Case) -> Result<CheckedRun> {
        let judgement = self.referee.judge(case, self.scratch)?;
        let stderr = read_text(&self.scratch.join("stderr"))?;
        let mut panic = None;
        if !judgement.usage.status.success()
            && let Some(program) = self.build.units.last()
        {
            panic = Panic::first_in(&stderr, &program.working_dir, &std::env::current_dir()?);
        }
        Ok(CheckedRun { printed: panic::text_before(&stderr).into(), panic })
    }

    /// Leaves out what the tests before it print.
    fn run_test(&self, focus: &Focus) -> Result<CheckedRun> {
        let mut run = self.run_input(&focus.input)?;
        if let Some(input) = &focus.input_before {
            let before = self.run_input(input)?;
            if before.panic.is_some() {
                return Ok(CheckedRun { printed: String::new(), panic: None });
            }
            // Their lines are counted, since they may hold the number of tests.
            run.printed = run.printed.split_inclusive('\n').skip(before.printed.lines().count()).collect();
        }
        Ok(run)
    }

    fn run_input(&self, text: &str) -> Result<CheckedRun> {
        let input = self.scratch.join("part.in");
        fs_err::write(&input, text)?;
        self.run(&Case { name: "part".into(), input, expected: Expected::Unknown })
    }
}

/// One line, such as `i32 overflow at src/main.rs:14`.
fn describe(panic: &Panic, problem: &ProblemCrate, build: &Build) -> Result<String> {
    let message: String = print::one_line(&panic.message).chars().take(WIDEST_MESSAGE).collect();
    let place = panic.own_place().unwrap_or(&panic.place);
    let mut places = shown(place, problem);
    if !place.file.starts_with(&problem.task.dir)
        && let Some(caller) = panic.callers.iter().find(|caller| caller.file.starts_with(&problem.task.dir))
    {
        places += &format!(", called from {}", shown(caller, problem));
    }
    if panic.overflowed_operation().is_none() {
        return Ok(format!("{message}, at {places}"));
    }
    let integer = integer_type::of_overflow(panic, build, &problem.toolchain()?.builder.rustc);
    Ok(format!("{} overflow at {places} ({message})", integer.unwrap_or("integer")))
}

/// A file of the problem is named from its folder, and another from the workspace's.
fn shown(place: &Place, problem: &ProblemCrate) -> String {
    let in_problem = place.file.strip_prefix(&problem.task.dir);
    let file = in_problem.or(place.file.strip_prefix(problem.workspace.root())).unwrap_or(&place.file);
    format!("{}:{}", file.display(), place.line)
}

/// The lines that the checked build printed, without those that were shown with the verdict.
fn debugging_output(printed: &str, shown: &str, focus: Option<&Focus>, scratch: &Path) -> Result<Option<String>> {
    let shown: HashSet<&str> = shown.lines().collect();
    let lines: Vec<&str> = printed.lines().filter(|line| !line.trim().is_empty() && !shown.contains(line)).collect();
    if lines.is_empty() {
        return Ok(None);
    }
    let is_from_debug = |line: &&str| line.starts_with("line ") && line.contains(" = ");
    let printer = if lines.iter().all(is_from_debug) { "`debug!`" } else { "the checked build" };
    let test = focus.map_or_else(String::new, |focus| format!(" on test {}", focus.number));
    let section = short_section(&format!("{printer} printed{test}"), &lines.join("\n"), scratch)?;
    Ok(Some(section.trim_start().into()))
}
