//! `test --watch`. Each run is a process of its own, so that a compile error ends only that run, and a run that is
//! out of date can be stopped.

mod watched;

use crate::terminal::print;
use crate::workspace::{ProblemCrate, Workspace};
use crate::{cli, scaffold};
use anyhow::Result;
use cargo_metadata::{DependencyKind, Package};
use contest_builder::package_dir;
use contest_problem::Helper;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use watched::Watched;

/// Watches a problem. Each run is told its name, so that it stays the same one.
pub fn problem(problem: &ProblemCrate, arguments: &cli::Test) -> Result<ExitCode> {
    let task = &problem.task;
    let mut call = this_call();
    if arguments.subject.program.selection.problem.is_none() {
        call.push(problem.package.name.as_str().into());
    }
    let mut watched = watched_for(arguments, task.cases_dir());
    watched.folders.extend(folders(problem.workspace, problem.package));
    // The problem may gain one of these while it is watched.
    watched.folders.extend(Some(problem.workspace.root().join(scaffold::library::FOLDER)).filter(|dir| dir.is_dir()));
    watched.named.insert(problem.workspace.root().join("Cargo.toml"));
    for helper in [task.grading.checker(), task.grading.interactor()] {
        if let Some(Helper::Program(setting)) = helper {
            watched.name_programs_in(setting, &task.dir);
        }
    }
    // Each run needs the archive for itself.
    problem.workspace.leave_archive();
    watch(&watched, &call)
}

/// Watches a folder that is no Cargo package.
pub fn folder(dir: &Path, arguments: &cli::Test) -> Result<ExitCode> {
    let mut watched = watched_for(arguments, dir.into());
    watched.folders.insert(dir.into());
    watch(&watched, &this_call())
}

/// Makes this run end with its watcher, even if that is killed. The programs that it judges then end too.
pub fn exit_when_stdin_closes() {
    std::thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        std::process::exit(1);
    });
}

fn watched_for(arguments: &cli::Test, usual_cases: PathBuf) -> Watched {
    let cases = arguments.cases.clone().unwrap_or(usual_cases);
    let mut watched = Watched { folders: BTreeSet::from([cases.clone()]), named: BTreeSet::new(), cases };
    if let Some(command) = &arguments.subject.cmd {
        watched.name_programs_in(command, Path::new("."));
    }
    watched
}

fn this_call() -> Vec<OsString> {
    let for_run = |argument| if argument == "--watch" { "--watched".into() } else { argument };
    std::env::args_os().skip(1).map(for_run).collect()
}

/// Runs `contest` with these arguments now, and again after each save.
fn watch(watched: &Watched, arguments: &[OsString]) -> Result<ExitCode> {
    let tool = std::env::current_exe()?;
    loop {
        let mut sources = watched.sources();
        let mut run = Command::new(&tool).args(arguments).stdin(Stdio::piped()).spawn()?;
        let mut is_outdated = false;
        while !is_outdated && run.try_wait()?.is_none() {
            // A file that the program writes again is empty for a moment, so a change counts only if it lasts.
            let mut has_changed = || sources.must_stop_run(&watched.look_after_pause());
            is_outdated = has_changed() && has_changed();
        }
        if is_outdated {
            run.kill()?;
            run.wait()?;
        } else {
            // The listing comes after this line, which may go to a file in a watched folder.
            print::status("waiting for a save; press Ctrl-C to stop");
            let after_run = watched.look();
            if !sources.have_changed(&after_run) {
                while watched.look_after_pause() == after_run {}
            }
        }
        watched.wait_until_quiet();
        print::status("\n---- running again ----");
    }
}

/// The folders of the package and of its path dependencies.
fn folders(workspace: &Workspace, package: &Package) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::from([package_dir(package).to_owned()]);
    for dependency in package.dependencies.iter().filter(|dependency| dependency.kind != DependencyKind::Development) {
        let Some(path) = dependency.path.as_ref().map(|path| path.as_std_path()) else { continue };
        // One that is not a member has a workspace of its own.
        let is_member = workspace.metadata.packages.iter().any(|member| package_dir(member) == path);
        let other = if is_member { None } else { Workspace::open(Some(&path.join("Cargo.toml"))).ok() };
        let home = other.as_ref().unwrap_or(workspace);
        found.insert(path.to_owned());
        found.extend(
            home.metadata
                .packages
                .iter()
                .filter(|member| package_dir(member) == path)
                .flat_map(|member| folders(home, member)),
        );
    }
    found
}
