//! `contest test`.

use crate::workspace::Workspace;
use crate::{cli, files, print, trial};
use anyhow::{Result, ensure};
use cargo_metadata::Package;
use contest_problem::{Problem, find_cases, stray_files};
use std::path::Path;
use std::process::ExitCode;

pub fn test(manifest: Option<&Path>, arguments: &cli::Test) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, problem) = trial::select(&workspace, &arguments.subject)?;
    let passed = passes(package, &problem, arguments.cases.as_deref(), arguments.subject.cmd.as_deref())?;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints a line for each case and a summary, and returns whether all passed.
pub fn passes(package: &Package, problem: &Problem, dir: Option<&Path>, command: Option<&str>) -> Result<bool> {
    if let Some(dir) = dir {
        ensure!(dir.is_dir(), cli::WrongCall(format!("--cases: {} is not a folder", dir.display())));
    }
    let cases = dir.map_or_else(|| problem.cases(), find_cases)?;
    let dir = dir.map_or_else(|| problem.cases_dir(), Path::to_owned);
    for stray in stray_files(&dir, &cases).unwrap_or_default() {
        print::warning(format_args!(
            "{} belongs to no case; a case is NAME.in with NAME.out",
            files::shown(&stray).display()
        ));
    }
    ensure!(!cases.is_empty(), "there are no cases in {}; add NAME.in with NAME.out", files::shown(&dir).display());

    let judge = trial::judge(package, problem, trial::program(package, command)?)?;
    let passed = trial::run_cases(&judge, &cases, |outcome| print::result(outcome.text));
    print::result(format_args!("{passed} of {} passed", print::count(cases.len(), "case")));
    Ok(passed == cases.len())
}
