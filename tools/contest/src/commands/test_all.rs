//! `contest test --all`.

use super::exit_code;
use super::test::{note_if_unexplained, run_problem, summarise};
use crate::cli;
use crate::judging;
use crate::judging::cases::Tally;
use crate::judging::explain::FirstFailures;
use crate::terminal::print;
use crate::workspace::{Workspace, is_unsolved, libraries};
use anyhow::Result;
use cargo_metadata::Package;
use console::style;
use std::process::ExitCode;

/// With no filter, an unsolved problem is tried too, but it may be half-written, so it fails nothing.
pub fn test_all(workspace: &Workspace, arguments: &cli::Test) -> Result<ExitCode> {
    let filter = arguments.subject.program.selection.problem.as_deref();
    let mut problems = workspace.problems(filter)?;
    if let Some(library) = &arguments.using {
        problems = libraries::users(workspace, problems, library)?;
    }
    let is_filtered = filter.is_some() || arguments.using.is_some();
    let lists_passes = is_filtered && !arguments.quiet;
    let mut lines = Vec::new();
    let (mut passed, mut unchecked, mut failed, mut skipped) = (0, 0, 0, 0);
    let mut first_failed = None;
    for package in problems {
        let (tally, failures) = run_under_heading(workspace, package, arguments).unzip();
        let label = match tally.filter(|tally| tally.has_no_failure()) {
            Some(tally) if tally.passed > 0 => {
                passed += 1;
                lists_passes.then(|| style("passed").green())
            }
            Some(_) => {
                unchecked += 1;
                lists_passes.then(|| style("ran   ").yellow())
            }
            None if !is_filtered && is_unsolved(package) => {
                skipped += 1;
                None
            }
            None => {
                failed += 1;
                first_failed = first_failed.or(Some(package).zip(failures));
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
    if let Some((package, failures)) = first_failed {
        note_if_unexplained(explain(workspace, package, arguments, &failures));
    }
    Ok(exit_code(failed == 0))
}

/// Each finding starts with the problem's name, since other problems have been printed since its verdicts.
fn explain(workspace: &Workspace, package: &Package, arguments: &cli::Test, failures: &FirstFailures) -> Result<()> {
    let problem = judging::open(workspace, package, &arguments.subject)?;
    failures
        .explain(&problem, &arguments.subject, &mut |finding| print::result(format_args!("{} {finding}", package.name)))
}

/// Returns `None` if the problem cannot be tested. With `--quiet`, one that passes prints nothing.
fn run_under_heading(
    workspace: &Workspace,
    package: &Package,
    arguments: &cli::Test,
) -> Option<(Tally, FirstFailures)> {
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
        Ok((tally, failures)) => {
            if !tally.has_no_failure() || !arguments.quiet {
                summarise(tally);
            }
            Some((tally, failures))
        }
        Err(error) => {
            show_heading();
            print::error(&error);
            None
        }
    }
}
