//! Judging a program on cases. `bundle`, `test`, `stress` and `accept` share this.

mod batch;
pub mod cases;
mod difference;
pub mod explain;
pub mod failing_test;
pub mod hazards;
mod jury_source;
mod probe;
pub mod report;

pub use jury_source::{is_jury_written, jury_lacks};

use crate::cli::{Mode, Subject};
use crate::system::command_line::CommandLine;
use crate::system::files;
use crate::workspace::{ProblemCrate, Workspace};
use anyhow::{Result, bail};
use cargo_metadata::Package;
use contest_judge::Referee;
use contest_problem::{Helper, ProblemTable, Task, programs};
use std::path::{Path, PathBuf};

/// The checked build's frames are larger than those that the judge sees, and it is slower.
const CHECKED_STACK: u64 = 1 << 30;
const CHECKED_SLOWDOWN: u32 = 5;

/// Reads a problem with the limits that the user gave.
pub fn open<'w>(workspace: &'w Workspace, package: &'w Package, subject: &Subject) -> Result<ProblemCrate<'w>> {
    ProblemCrate::open(workspace, package, |table| apply_limits(subject, table))
}

pub fn apply_limits(subject: &Subject, table: &mut ProblemTable) {
    table.time_limit_ms = subject.time_limit.or(table.time_limit_ms);
    table.memory_limit_mb = subject.memory_limit.or(table.memory_limit_mb);
}

/// Sets up a referee for the user's command, or else for the solution.
pub fn referee_for<'p>(problem: &'p ProblemCrate, subject: &Subject) -> Result<Referee<'p>> {
    let mode = subject.program.mode();
    let referee = match &subject.cmd {
        Some(command) => {
            let line = CommandLine::parse("--cmd", command)?.for_file_io(&problem.task.table.file_io());
            with_helpers(problem, Referee::new(&problem.task, line.into_command()))?
        }
        None => referee(problem, &problem.build(problem.binary(subject.program.bin.as_deref())?, mode)?)?,
    };
    Ok(in_mode(referee, mode))
}

/// Sets up a referee for a program that we have built.
pub fn referee<'p>(problem: &'p ProblemCrate, executable: &Path) -> Result<Referee<'p>> {
    with_helpers(problem, Referee::for_build(&problem.task, executable))
}

/// Builds the problem's jury if that is its checker or its interactor.
fn with_helpers<'p>(problem: &ProblemCrate, mut referee: Referee<'p>) -> Result<Referee<'p>> {
    if let Some(missing) = missing_helper(&problem.task)? {
        bail!("{missing}\nhelp: add it, or name another with `contest set`");
    }
    jury_source::ensure_used(&problem.task)?;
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

/// Says which checker or interactor the metadata names, although it is not there yet.
pub fn missing_helper(task: &Task) -> Result<Option<String>> {
    let helpers = [("checker", "check", task.grading.checker()), ("interactor", "interact", task.grading.interactor())];
    for (role, method, helper) in helpers {
        // An interactor in the jury gives the whole verdict.
        let is_needed = role == "interactor" || task.grading.interactor() != Some(&Helper::Jury);
        if helper == Some(&Helper::Jury) && is_needed && jury_lacks(task, method) {
            let file = files::shown(&task.dir.join("jury.rs"));
            return Ok(Some(format!("the problem needs its {role}, but {} has no `{method}` yet", file.display())));
        }
        let Some(Helper::Program(setting)) = helper else { continue };
        let program = task.dir.join(&task.command(setting)?[0]);
        let names_file = |first: &str| first.contains(['/', '\\']) || first.ends_with(".py");
        // A script that exists is run by Python, which may be missing but is no file of the problem's.
        if setting.split(' ').next().is_some_and(names_file)
            && !program.exists()
            && !program.ends_with(programs::python())
        {
            let path = PathBuf::from_iter(program.components());
            return Ok(Some(format!("the problem needs its {role}, but there is no file at {}", path.display())));
        }
    }
    Ok(None)
}
