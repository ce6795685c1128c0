//! `contest test`.

use crate::workspace::Workspace;
use crate::{cli, files, hazards, print, trial};
use anyhow::{Result, ensure};
use cargo_metadata::Package;
use contest_problem::Problem;
use std::path::Path;
use std::process::ExitCode;

pub fn test(manifest: Option<&Path>, arguments: &cli::Test) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, problem) = trial::select(&workspace, &arguments.subject)?;
    let passed = passes(package, &problem, arguments.cases.as_deref(), &arguments.subject)?;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints a line for each case and a summary, and returns whether all passed.
pub fn passes(package: &Package, problem: &Problem, dir: Option<&Path>, subject: &cli::Subject) -> Result<bool> {
    if let Some(dir) = dir {
        ensure!(dir.is_dir(), cli::WrongCall(format!("--cases: {} is not a folder", dir.display())));
    }
    let cases = trial::cases(problem, dir)?;
    let dir = dir.map_or_else(|| problem.cases_dir(), Path::to_owned);
    ensure!(!cases.is_empty(), "there are no cases in {}; add NAME.in with NAME.out", files::shown(&dir).display());

    let mut judge = trial::judge(package, problem, trial::program(package, problem, subject)?)?;
    let setup;
    (judge.limits, setup) = hazards::conditions(subject.program.mode(), judge.limits);
    let passed = trial::run_cases(&judge, setup, &cases, |outcome| print::result(outcome.text));
    print::result(format_args!("{passed} of {} passed", print::count(cases.len(), "case")));
    Ok(passed == cases.len())
}
