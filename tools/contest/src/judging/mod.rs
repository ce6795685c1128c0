//! Judging a program on cases. `bundle`, `test`, `stress` and `accept` share this.

pub mod cases;
mod difference;
pub mod hazards;
pub mod report;

use crate::cli::{Mode, Subject};
use crate::system::command_line::CommandLine;
use crate::terminal::print;
use crate::workspace::{ProblemCrate, Workspace};
use anyhow::{Result, bail};
use cargo_metadata::Package;
use contest_judge::Referee;
use contest_problem::{Helper, ProblemTable, Task};
use std::ffi::OsString;
use std::path::PathBuf;

/// The checked build's frames are larger than those that the judge sees, and it is slower.
const CHECKED_STACK: u64 = 1 << 30;
const CHECKED_SLOWDOWN: u32 = 5;

/// Reads a problem with the limits that the user gave.
pub fn open<'w>(workspace: &'w Workspace, package: &'w Package, subject: &Subject) -> Result<ProblemCrate<'w>> {
    let problem = ProblemCrate::open(workspace, package, |table| apply_limits(subject, table))?;
    if let Some(error) = &problem.task.unknown_judge {
        print::warning(format_args!("{error}. Answers are compared by tokens"));
    }
    Ok(problem)
}

pub fn apply_limits(subject: &Subject, table: &mut ProblemTable) {
    table.time_limit_ms = subject.time_limit.or(table.time_limit_ms);
    table.memory_limit_mb = subject.memory_limit.or(table.memory_limit_mb);
}

/// Sets up a referee for the user's command, or else for the solution.
pub fn referee_for<'p>(problem: &'p ProblemCrate, subject: &Subject) -> Result<Referee<'p>> {
    let mode = subject.program.mode();
    let program = match &subject.cmd {
        Some(command) => CommandLine::parse("--cmd", command)?.into_command(),
        None => vec![problem.build(problem.binary(subject.program.bin.as_deref())?, mode)?.into()],
    };
    Ok(in_mode(referee(problem, program)?, mode))
}

/// Sets up a referee for a program, and builds the problem's jury if that is its checker or its interactor.
pub fn referee<'p>(problem: &'p ProblemCrate, program: Vec<OsString>) -> Result<Referee<'p>> {
    if let Some(missing) = missing_helper(&problem.task)? {
        bail!(missing);
    }
    contest_judge::UNENFORCED.into_iter().for_each(print::warning);
    let mut referee = Referee::new(&problem.task, program);
    if problem.task.grading.needs_jury() {
        referee.jury = Some(problem.jury()?);
    }
    Ok(referee)
}

/// Gives the checked build room for its checks, and a backtrace.
pub fn in_mode(mut referee: Referee<'_>, mode: Mode) -> Referee<'_> {
    if mode == Mode::Checked {
        referee.stack = CHECKED_STACK;
        referee.backtrace = true;
        referee.limits.time = referee.limits.time.saturating_mul(CHECKED_SLOWDOWN);
        referee.limits.memory = referee.limits.memory.saturating_add(CHECKED_STACK);
    }
    referee
}

/// Says which checker or interactor the metadata names by a path where there is no file.
pub fn missing_helper(task: &Task) -> Result<Option<String>> {
    for (role, helper) in [("checker", task.grading.checker()), ("interactor", task.grading.interactor())] {
        let Some(Helper::Program(setting)) = helper else { continue };
        let program = task.dir.join(&task.command(setting)?[0]);
        if setting.split(' ').next().is_some_and(|first| first.contains('/')) && !program.exists() {
            let path = PathBuf::from_iter(program.components());
            return Ok(Some(format!("the problem needs its {role}, but there is no file at {}", path.display())));
        }
    }
    Ok(None)
}
