//! `contest test`.

use super::{bundle, exit_code, test_all, watch};
use crate::cli;
use crate::judging;
use crate::judging::cases::{self, Detail, Tally};
use crate::judging::explain::FirstFailures;
use crate::submission::handover::Handover;
use crate::system::command_line::CommandLine;
use crate::terminal::print;
use crate::workspace::last_pass::Witness;
use crate::workspace::{Invocation, ProblemCrate};
use anyhow::Result;
use contest_builder::CompileError;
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
        return test_command(invocation, command, arguments);
    }
    let workspace = invocation.workspace()?;
    if arguments.all {
        return test_all::test_all(workspace, arguments);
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
    let (tally, failures) = run_problem(&problem, arguments, &mut print::result).inspect_err(|_| withdraw())?;
    let code = summarise(tally);
    if !tally.has_no_failure() {
        withdraw();
        note_if_unexplained(failures.explain(&problem, &arguments.subject, &mut print::result));
    }
    if arguments.bundle && tally.has_no_failure() {
        // The file is checked under the stored limits, as `bundle` will check it.
        let stored = problem.with_stored_settings()?;
        bundle::write(&stored, &cli::Bundle { bin: program.bin.clone(), ..cli::Bundle::default() })?;
    }
    Ok(code)
}

/// Judges a problem, and passes on the lines about each case that the arguments ask for.
pub fn run_problem(
    problem: &ProblemCrate,
    arguments: &cli::Test,
    show: &mut dyn FnMut(String),
) -> Result<(Tally, FirstFailures)> {
    let cases = cases::chosen(&problem.task, arguments.cases.as_deref(), arguments.case.as_deref())?;
    let witness = Witness::new(problem.workspace, &problem.task);
    let is_solution = arguments.subject.cmd.is_none() && arguments.subject.program.bin.is_none();
    let referee = judging::referee_for(problem, &arguments.subject);
    if is_solution && referee.as_ref().is_err_and(|error| error.is::<CompileError>()) {
        witness.record(false);
    }
    let (tally, failures) = run(&referee?, &cases, arguments, show);
    let is_whole = arguments.cases.is_none() && arguments.case.is_none();
    if is_solution && (is_whole || !tally.has_no_failure()) {
        witness.record(tally.is_pass(&problem.task));
    }
    Ok((tally, failures))
}

/// An explanation that cannot be had changes no verdict.
pub fn note_if_unexplained(explained: Result<()>) {
    if let Err(error) = explained {
        print::note(format_args!("cannot look further into the failure: {error:#}"));
    }
}

pub fn summarise(tally: Tally) -> ExitCode {
    print::result(tally.summary());
    exit_code(tally.has_no_failure())
}

/// Judges a command in a folder that is no Cargo package. Its cases are in `cases`, or else in the folder itself.
fn test_command(invocation: &Invocation, command: &str, arguments: &cli::Test) -> Result<ExitCode> {
    let mut table = ProblemTable::default();
    judging::apply_limits(&arguments.subject, &mut table);
    let task = Task::new(command.into(), &invocation.here, table)?;
    let mut dir = arguments.cases.as_deref();
    if dir.is_none() && !task.cases_dir().is_dir() {
        dir = Some(&invocation.here);
    }
    let cases = cases::chosen(&task, dir, arguments.case.as_deref())?;
    let referee = Referee::new(&task, CommandLine::parse("--cmd", command)?.into_command());
    let (tally, failures) = run(&referee, &cases, arguments, &mut print::result);
    let code = summarise(tally);
    note_if_unexplained(failures.explain_command(&referee, &mut print::result));
    Ok(code)
}

fn run(
    referee: &Referee,
    cases: &[Case],
    arguments: &cli::Test,
    show: &mut dyn FnMut(String),
) -> (Tally, FirstFailures) {
    let detail = if arguments.verbose { Detail::Everything } else { Detail::Failures };
    let mut failures = FirstFailures::new(referee);
    let tally = cases::run(referee, cases, detail, |case, report| {
        if !report.passed || !arguments.quiet {
            show(report.text);
        }
        if let Some(run) = report.run {
            failures.consider(case, run);
        }
    });
    (tally, failures)
}
