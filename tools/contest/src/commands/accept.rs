//! `contest accept`. The problem's own snapshot test does the recording, so the two cannot disagree.

use super::exit_code;
use crate::cli::{self, Mode};
use crate::judging;
use crate::judging::cases::{self, CaseReport, Detail};
use crate::scaffold::import;
use crate::system::files;
use crate::terminal::print;
use crate::workspace::last_pass::Witness;
use crate::workspace::{Invocation, ProblemCrate, Workspace, manifest};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use fs_err as fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const TEST: &str = "cases";

pub fn accept(invocation: &Invocation, arguments: &cli::Accept) -> Result<ExitCode> {
    let workspace = invocation.workspace()?;
    if arguments.all {
        return accept_all(workspace, arguments.selection.problem.as_deref());
    }
    // Recording changes files, so it does not guess the problem.
    let package = match arguments.selection.problem {
        Some(_) => workspace.find(&arguments.selection)?,
        None => workspace.current()?,
    };
    accept_one(workspace, package, |report| print::result(report.text))?;
    Ok(ExitCode::SUCCESS)
}

fn accept_all(workspace: &Workspace, filter: Option<&str>) -> Result<ExitCode> {
    let packages = workspace.problems(filter)?;
    let show_failure = |report: CaseReport| {
        if !report.passed {
            print::result(report.text);
        }
    };
    let mut rejected = Vec::new();
    for package in &packages {
        print::result(console::style(format!("== {}", package.name)).bold());
        if let Err(error) = accept_one(workspace, package, show_failure) {
            print::error(&error);
            rejected.push(&package.name);
        }
    }
    for name in &rejected {
        print::result(format_args!("{}  {name}", console::style("FAILED").red()));
    }
    let accepted = packages.len() - rejected.len();
    print::result(format_args!("{accepted} of {} accepted", print::count(packages.len(), "problem")));
    Ok(exit_code(rejected.is_empty()))
}

fn accept_one(workspace: &Workspace, package: &Package, show: fn(CaseReport)) -> Result<()> {
    let problem = &ProblemCrate::open(workspace, package, |_| {})?;
    let cases = cases::chosen(&problem.task, None, None)?;
    let witness = Witness::new(workspace, &problem.task);
    let referee = judging::referee(problem, &problem.build(problem.binary(None)?, Mode::Release)?)?;
    let tally = cases::run(&referee, &cases, Detail::Failures, |_, report| show(report));
    witness.record(tally.is_pass(&problem.task));
    print::result(tally.summary());
    ensure!(tally.has_no_failure(), "some cases did not pass, so no snapshot was changed");
    ensure!(
        tally.is_pass(&problem.task) && cases.iter().any(|case| case.has_snapshot(&problem.task)),
        "no case has an answer, so no snapshot was changed\nhelp: add a case with its answer, as with `contest add`"
    );

    let scratch = tempfile::tempdir()?;
    record(problem, scratch.path())?;
    let recorded = snapshots(scratch.path());
    ensure!(!recorded.is_empty(), "tests/{TEST}.rs recorded no snapshot\nhelp: it must call `contest_suite::suite!`");
    let dir = problem.task.snapshots_dir(problem.workspace.root());
    for new in &recorded {
        files::replace(&dir.join(new.strip_prefix(&scratch)?), &fs::read_to_string(new)?)?;
    }
    for old in snapshots(&dir) {
        if !recorded.iter().any(|new| new.file_name() == old.file_name()) {
            fs::remove_file(old)?;
        }
    }
    if problem.task.table.unsolved {
        let path = problem.package.manifest_path.as_std_path();
        files::amend(path, &manifest::without_setting(&fs::read_to_string(path)?, "unsolved")?)?;
    }
    if import::is_imported(problem.package) {
        import::switch_tests_on(problem.package)?;
    }
    let count = print::count(recorded.len(), "snapshot");
    print::result(format_args!("recorded {count} in {}", files::shown(&dir).display()));
    Ok(())
}

fn record(problem: &ProblemCrate, dir: &Path) -> Result<()> {
    let package = &problem.package_with_jury()?;
    let Some(target) = package.targets.iter().find(|target| target.is_test() && target.name == TEST) else {
        bail!(
            "`{}` has no tests/{TEST}.rs to record snapshots with\nhelp: copy it from a crate that `contest new` made",
            package.name
        );
    };
    print::status("running the problem's tests in a debug build");
    let variables = [
        (contest_suite::RECORD_VARIABLE, dir.as_os_str()),
        ("INSTA_UPDATE", "always".as_ref()),
        ("INSTA_OUTPUT", "none".as_ref()),
    ];
    let output = problem.toolchain()?.builder.run_test(target, &variables);
    let output = output.context("the problem's tests cannot be built, so no snapshot was changed")?;
    let said = [output.stdout, output.stderr].concat();
    ensure!(
        output.status.success(),
        "the problem's tests fail, so no snapshot was changed:\n{}",
        String::from_utf8_lossy(&said).trim()
    );
    Ok(())
}

/// The snapshots in a folder, with those that insta left waiting for review.
fn snapshots(dir: &Path) -> Vec<PathBuf> {
    let paths = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| [".snap", ".snap.new"].iter().any(|end| path.to_string_lossy().ends_with(end))).collect()
}
