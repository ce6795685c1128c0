//! `contest test`.

use super::{exit_code, watch};
use crate::cli;
use crate::judging;
use crate::judging::cases::{self, Detail, Tally};
use crate::system::command_line::CommandLine;
use crate::terminal::print;
use crate::workspace::{Invocation, ProblemCrate, Workspace};
use anyhow::Result;
use cargo_metadata::Package;
use console::style;
use contest_judge::Referee;
use contest_problem::{Case, ProblemTable, Task};
use std::process::ExitCode;

pub fn test(invocation: &Invocation, arguments: &cli::Test) -> Result<ExitCode> {
    if let Some(command) = &arguments.subject.cmd
        && !invocation.has_manifest()
    {
        if arguments.watch {
            return watch::folder(&invocation.here, arguments);
        }
        return Ok(summarise(run_command(invocation, command, arguments)?));
    }
    let workspace = invocation.workspace()?;
    if arguments.all {
        return run_all(workspace, arguments);
    }
    let problem = judging::open(workspace, workspace.find(&arguments.subject.program.selection)?, &arguments.subject)?;
    if arguments.watch {
        return watch::problem(&problem, arguments);
    }
    Ok(summarise(run_problem(&problem, arguments, &mut print::result)?))
}

/// Judges a problem, and passes on the lines about each case that the arguments ask for.
pub fn run_problem(problem: &ProblemCrate, arguments: &cli::Test, show: &mut dyn FnMut(String)) -> Result<Tally> {
    let cases = cases::chosen(&problem.task, arguments.cases.as_deref(), arguments.case.as_deref())?;
    Ok(run(&judging::referee_for(problem, &arguments.subject)?, &cases, arguments, show))
}

pub fn summarise(tally: Tally) -> ExitCode {
    print::result(format_args!("{} of {} passed", tally.passed, print::count(tally.total, "case")));
    exit_code(tally.all_passed())
}

/// Judges a command in a folder that is no Cargo package. Its cases are in `cases`, or else in the folder itself.
fn run_command(invocation: &Invocation, command: &str, arguments: &cli::Test) -> Result<Tally> {
    let mut table = ProblemTable::default();
    judging::apply_limits(&arguments.subject, &mut table);
    let task = Task::new(command.into(), &invocation.here, table)?;
    let mut dir = arguments.cases.as_deref();
    if dir.is_none() && !task.cases_dir().is_dir() {
        dir = Some(&invocation.here);
    }
    let cases = cases::chosen(&task, dir, arguments.case.as_deref())?;
    let referee = Referee::new(&task, CommandLine::parse("--cmd", command)?.into_command());
    Ok(run(&referee, &cases, arguments, &mut print::result))
}

fn run_all(workspace: &Workspace, arguments: &cli::Test) -> Result<ExitCode> {
    let mut results = Vec::new();
    for package in workspace.problems(arguments.subject.program.selection.problem.as_deref())? {
        results.push((package, run_under_heading(workspace, package, arguments)));
    }
    let passed = results.iter().filter(|(_, passed)| *passed).count();
    if !arguments.quiet || passed < results.len() {
        print::result("");
    }
    for (package, passed) in &results {
        if !passed {
            print::result(format_args!("{}  {}", style("FAILED").red(), package.name));
        } else if !arguments.quiet {
            print::result(format_args!("{}  {}", style("passed").green(), package.name));
        }
    }
    print::result(format_args!("{passed} of {} passed", print::count(results.len(), "problem")));
    Ok(exit_code(passed == results.len()))
}

/// Returns whether the problem passed. With `--quiet`, one that does prints nothing.
fn run_under_heading(workspace: &Workspace, package: &Package, arguments: &cli::Test) -> bool {
    let mut heading = Some(style(format!("== {}", package.name)).bold());
    let mut show_heading = || heading.take().into_iter().for_each(print::result);
    if !arguments.quiet {
        show_heading();
    }
    let tally = judging::open(workspace, package, &arguments.subject).and_then(|problem| {
        run_problem(&problem, arguments, &mut |line| {
            show_heading();
            print::result(line);
        })
    });
    match tally {
        Ok(tally) if tally.all_passed() && arguments.quiet => true,
        Ok(tally) => summarise(tally) == ExitCode::SUCCESS,
        Err(error) => {
            show_heading();
            print::error(&error);
            false
        }
    }
}

fn run(referee: &Referee, cases: &[Case], arguments: &cli::Test, show: &mut dyn FnMut(String)) -> Tally {
    let detail = if arguments.verbose { Detail::Everything } else { Detail::Failures };
    cases::run(referee, cases, detail, |report| {
        if !report.passed || !arguments.quiet {
            show(report.text);
        }
    })
}
