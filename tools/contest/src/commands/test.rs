//! `contest test`.

use crate::cli::{self, Subject, WrongCall};
use crate::command_line::CommandLine;
use crate::trial::Detail;
use crate::workspace::Workspace;
use crate::{files, hazards, print, trial, watch};
use anyhow::{Result, bail, ensure};
use cargo_metadata::Package;
use console::style;
use contest_judge::{Judge, Limits};
use contest_problem::{Case, Expected, Metadata, Problem, find_cases};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

pub fn test(manifest: Option<&Path>, arguments: &cli::Test) -> Result<ExitCode> {
    let here = std::env::current_dir()?;
    let has_no_package = manifest.is_none() && !here.ancestors().any(|dir| dir.join("Cargo.toml").is_file());
    let passed = match arguments.subject.cmd.as_deref().filter(|_| has_no_package) {
        Some(_) if arguments.watch => return watch_with(BTreeSet::from([here]), None, arguments),
        Some(command) => command_passes(&here, command, arguments)?,
        None if arguments.all => all_pass(&Workspace::open(manifest)?, arguments)?,
        None => {
            let workspace = Workspace::open(manifest)?;
            let (package, problem) = trial::select(&workspace, &arguments.subject)?;
            if arguments.watch {
                return watch_with(watch::folders(&workspace, package), Some(package), arguments);
            }
            passes(&workspace, package, &problem, arguments)?
        }
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints a line for each case and a summary, and returns whether all passed.
pub fn passes(workspace: &Workspace, package: &Package, problem: &Problem, arguments: &cli::Test) -> Result<bool> {
    let cases = chosen_cases(problem, arguments.cases.as_deref(), arguments.case.as_deref())?;
    let program = trial::program(workspace, package, problem, &arguments.subject)?;
    Ok(run(trial::judge(workspace, package, problem, program)?, &cases, arguments))
}

/// Judges a command in a folder that is no Cargo package. Its cases are in `cases`, or else in the folder itself.
fn command_passes(here: &Path, command: &str, arguments: &cli::Test) -> Result<bool> {
    let Subject { time_limit, memory_limit, .. } = arguments.subject;
    let metadata = Metadata { time_limit_ms: time_limit, memory_limit_mb: memory_limit, ..Metadata::default() };
    let problem = Problem { name: command.into(), dir: here.into(), metadata };
    let dir = arguments.cases.as_deref().or(Some(here).filter(|_| !problem.cases_dir().is_dir()));
    let cases = chosen_cases(&problem, dir, arguments.case.as_deref())?;
    let limits = Limits::of(&problem.metadata);
    let program = CommandLine::parse("--cmd", command)?.into_command();
    Ok(run(Judge { problem: &problem, program, limits, jury: None }, &cases, arguments))
}

fn all_pass(workspace: &Workspace, arguments: &cli::Test) -> Result<bool> {
    let mut results = Vec::new();
    for package in workspace.problems(arguments.subject.program.selection.problem.as_deref())? {
        print::result(style(format!("== {}", package.name)).bold());
        let passed = trial::load(package, &arguments.subject)
            .and_then(|problem| passes(workspace, package, &problem, arguments));
        results.push((package, passed.inspect_err(print::error).unwrap_or(false)));
    }
    print::result("");
    for (package, passed) in &results {
        print::result(format_args!(
            "{}  {}",
            if *passed { style("passed").green() } else { style("FAILED").red() },
            package.name
        ));
    }
    let passed = results.iter().filter(|(_, passed)| *passed).count();
    print::result(format_args!("{passed} of {} passed", print::count(results.len(), "problem")));
    Ok(passed == results.len())
}

/// Each run gets this call's arguments. The problem is named there, so that it stays the same one.
fn watch_with(
    mut folders: BTreeSet<std::path::PathBuf>,
    package: Option<&Package>,
    arguments: &cli::Test,
) -> Result<ExitCode> {
    let is_unnamed = arguments.subject.program.selection.problem.is_none();
    let mut call: Vec<OsString> = std::env::args_os().skip(1).filter(|argument| argument != "--watch").collect();
    call.extend(package.filter(|_| is_unnamed).map(|package| package.name.as_str().into()));
    folders.extend(arguments.cases.clone());
    watch::watch(&folders, &call)
}

fn run(mut judge: Judge, cases: &[Case], arguments: &cli::Test) -> bool {
    let setup;
    (judge.limits, setup) = hazards::conditions(arguments.subject.program.mode(), judge.limits);
    let detail = if arguments.verbose { Detail::Everything } else { Detail::Failures };
    let passed = trial::run_cases(&judge, setup, detail, cases, |outcome| print::result(outcome.text));
    print::result(format_args!("{passed} of {} passed", print::count(cases.len(), "case")));
    passed == cases.len()
}

fn chosen_cases(problem: &Problem, dir: Option<&Path>, wanted: Option<&str>) -> Result<Vec<Case>> {
    if let Some(dir) = dir {
        ensure!(dir.is_dir(), WrongCall(format!("--cases: {} is not a folder", dir.display())));
    }
    let cases = trial::cases(problem, dir)?;
    let Some(wanted) = wanted else {
        let dir = dir.map_or_else(|| problem.cases_dir(), Path::to_owned);
        ensure!(
            !cases.is_empty(),
            "there are no cases in {}\nhelp: add an input NAME.in and its answer NAME.out",
            files::shown(&dir).display()
        );
        return Ok(cases);
    };
    if let Some(case) = cases.iter().find(|case| case.name == wanted) {
        return Ok(vec![case.clone()]);
    }
    let Some(input) = Path::new(wanted).canonicalize().ok().filter(|path| path.is_file()) else {
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        bail!(WrongCall(format!(
            "--case: `{wanted}` is neither a case nor a file. The cases are: {}",
            names.join(", ")
        )));
    };
    // A file elsewhere may have its answer beside it.
    let has_answer = contest_problem::is_case_file(&input);
    let neighbours = input.parent().filter(|_| has_answer).and_then(|dir| find_cases(dir).ok()).unwrap_or_default();
    let known =
        cases.into_iter().chain(neighbours).find(|case| case.input.canonicalize().is_ok_and(|path| path == input));
    Ok(vec![known.unwrap_or(Case { name: wanted.into(), input, expected: Expected::Unknown })])
}
