//! `contest accept`. The problem's own snapshot test does the recording, so the two cannot disagree.

use crate::cli::{Selection, Test};
use crate::workspace::Workspace;
use crate::{files, print};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use fs_err as fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const TEST: &str = "cases";

pub fn accept(manifest: Option<&Path>, selection: &Selection) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    // Recording changes files, so it does not guess the problem.
    if selection.problem.is_none() {
        workspace.current()?;
    }
    let (package, problem) = workspace.select(selection)?;
    ensure!(
        super::test::passes(&workspace, package, &problem, &Test::default())?,
        "some cases did not pass, so no snapshot was changed"
    );

    let scratch = tempfile::tempdir()?;
    record(&workspace, package, scratch.path())?;
    let (dir, recorded) = (problem.snapshots_dir(workspace.root()), snapshots(scratch.path()));
    ensure!(!recorded.is_empty(), "tests/{TEST}.rs recorded no snapshot\nhelp: it must call `contest_jury::suite!`");
    for new in &recorded {
        files::replace(&dir.join(new.strip_prefix(&scratch)?), &fs::read_to_string(new)?)?;
    }
    for stale in snapshots(&dir).iter().filter(|old| !recorded.iter().any(|new| new.file_name() == old.file_name())) {
        fs::remove_file(stale)?;
    }
    if problem.metadata.unsolved {
        let path = package.manifest_path.as_std_path();
        files::replace(
            path,
            &files::edit_metadata(&fs::read_to_string(path)?, |table| drop(table.remove("unsolved")))?,
        )?;
    }
    print::result(format_args!(
        "recorded {} in {}",
        print::count(recorded.len(), "snapshot"),
        files::shown(&dir).display()
    ));
    Ok(ExitCode::SUCCESS)
}

fn record(workspace: &Workspace, package: &Package, dir: &Path) -> Result<()> {
    let has_test = package.targets.iter().any(|target| target.is_test() && target.name == TEST);
    ensure!(
        has_test,
        "`{}` has no tests/{TEST}.rs to record snapshots with\nhelp: copy it from a crate that `contest new` made",
        package.name
    );
    print::status("running the problem's tests in a debug build");
    let mut command = contest_builder::cargo_command("test", &workspace.metadata, package);
    command
        .args(["--quiet", "--package", package.name.as_str(), "--test", TEST])
        .env(contest_jury::RECORD_VARIABLE, dir);
    let output =
        command.envs([("INSTA_UPDATE", "always"), ("INSTA_OUTPUT", "none")]).output().context("cannot run cargo")?;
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
