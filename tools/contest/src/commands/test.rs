//! `contest test`.

use super::{bundle, exit_code, watch};
use crate::cli;
use crate::judging;
use crate::judging::cases::{self, Detail, Tally};
use crate::submission::handover::Handover;
use crate::system::command_line::CommandLine;
use crate::terminal::print;
use crate::workspace::last_pass::Witness;
use crate::workspace::{Invocation, ProblemCrate, Workspace, is_unsolved};
use anyhow::Result;
use cargo_metadata::Package;
use console::style;
use contest_judge::Referee;
use contest_problem::{Case, ProblemTable, Task};
use std::process::ExitCode;

pub fn test(invocation: &Invocation, arguments: &cli::Test) -> Result<ExitCode> {
    if arguments.watched {
        watch::exit_when_stdin_closes();
    }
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
    let program = &arguments.subject.program;
    let package = workspace.find(&program.selection)?;
    let withdraw = || {
        if arguments.bundle {
            Handover::of(workspace, package, program.bin.as_deref()).withdraw();
        }
    };
    let problem = judging::open(workspace, package, &arguments.subject).inspect_err(|_| withdraw())?;
    if arguments.watch {
        return watch::problem(&problem, arguments);
    }
    let tally = run_problem(&problem, arguments, &mut print::result).inspect_err(|_| withdraw())?;
    let code = summarise(tally);
    if !tally.has_no_failure() {
        withdraw();
    }
    if arguments.bundle && tally.has_no_failure() {
        // The file is checked under the stored limits, as `bundle` will check it.
        let stored = problem.with_stored_settings()?;
        bundle::write(&stored, &cli::Bundle { bin: program.bin.clone(), ..cli::Bundle::default() })?;
    }
    Ok(code)
}

/// Judges a problem, and passes on the lines about each case that the arguments ask for.
fn run_problem(problem: &ProblemCrate, arguments: &cli::Test, show: &mut dyn FnMut(String)) -> Result<Tally> {
    let cases = cases::chosen(&problem.task, arguments.cases.as_deref(), arguments.case.as_deref())?;
    let witness = Witness::new(problem.workspace, &problem.task);
    let tally = run(&judging::referee_for(problem, &arguments.subject)?, &cases, arguments, show);
    let is_solution = arguments.subject.cmd.is_none() && arguments.subject.program.bin.is_none();
    let is_whole = arguments.cases.is_none() && arguments.case.is_none();
    if is_solution && (is_whole || !tally.has_no_failure()) {
        witness.record(tally.is_pass(&problem.task));
    }
    Ok(tally)
}

fn summarise(tally: Tally) -> ExitCode {
    print::result(tally.summary());
    exit_code(tally.has_no_failure())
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

/// With no filter, an unsolved problem is tried too, but it may be half-written, so it fails nothing.
fn run_all(workspace: &Workspace, arguments: &cli::Test) -> Result<ExitCode> {
    let filter = arguments.subject.program.selection.problem.as_deref();
    let lists_passes = filter.is_some() && !arguments.quiet;
    let mut lines = Vec::new();
    let (mut passed, mut unchecked, mut failed, mut skipped) = (0, 0, 0, 0);
    for package in workspace.problems(filter)? {
        let label = match run_under_heading(workspace, package, arguments).filter(|tally| tally.has_no_failure()) {
            Some(tally) if tally.passed > 0 => {
                passed += 1;
                lists_passes.then(|| style("passed").green())
            }
            Some(_) => {
                unchecked += 1;
                lists_passes.then(|| style("ran   ").yellow())
            }
            None if filter.is_none() && is_unsolved(package) => {
                skipped += 1;
                None
            }
            None => {
                failed += 1;
                Some(style("FAILED").red())
            }
        };
        lines.extend(label.map(|label| format!("{label}  {}", package.name)));
    }
    if !arguments.quiet || failed + skipped > 0 {
        print::result("");
    }
    lines.iter().for_each(print::result);
    let mut summary = format!("{passed} of {} passed", print::count(passed + unchecked + failed, "problem"));
    if unchecked > 0 {
        summary += &format!("; {unchecked} with unchecked answers only ran");
    }
    if skipped > 0 {
        summary += &format!("; {skipped} unsolved skipped");
    }
    print::result(summary);
    Ok(exit_code(failed == 0))
}

/// Returns `None` if the problem cannot be tested. With `--quiet`, one that passes prints nothing.
fn run_under_heading(workspace: &Workspace, package: &Package, arguments: &cli::Test) -> Option<Tally> {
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
        Ok(tally) => {
            if !tally.has_no_failure() || !arguments.quiet {
                summarise(tally);
            }
            Some(tally)
        }
        Err(error) => {
            show_heading();
            print::error(&error);
            None
        }
    }
}

fn run(referee: &Referee, cases: &[Case], arguments: &cli::Test, show: &mut dyn FnMut(String)) -> Tally {
    let detail = if arguments.verbose { Detail::Everything } else { Detail::Failures };
    cases::run(referee, cases, detail, |_, report| {
        if !report.passed || !arguments.quiet {
            show(report.text);
        }
    })
}
