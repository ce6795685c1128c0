//! `test --watch`. Each run is a process of its own, so that a compile error ends only that run, and a run that is
//! out of date can be stopped.

use crate::cli;
use crate::terminal::print;
use crate::workspace::{ProblemCrate, Workspace};
use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Package};
use contest_builder::package_dir;
use notify::event::{Event, EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::mpsc;
use std::time::Duration;

/// An editor's save is several events. The run starts when none has come for this long.
const QUIET: Duration = Duration::from_millis(50);

/// Watches a problem. Each run is told its name, so that it stays the same one.
pub fn problem(problem: &ProblemCrate, arguments: &cli::Test) -> Result<ExitCode> {
    let mut call = this_call();
    if arguments.subject.program.selection.problem.is_none() {
        call.push(problem.package.name.as_str().into());
    }
    let mut folders = folders(problem.workspace, problem.package);
    folders.extend(arguments.cases.clone());
    watch(&folders, &call)
}

/// Watches a folder that is no Cargo package.
pub fn folder(dir: &Path, arguments: &cli::Test) -> Result<ExitCode> {
    let mut folders = BTreeSet::from([dir.to_owned()]);
    folders.extend(arguments.cases.clone());
    watch(&folders, &this_call())
}

fn this_call() -> Vec<OsString> {
    std::env::args_os().skip(1).filter(|argument| argument != "--watch").collect()
}

/// Runs `contest` with these arguments now, and again after each change in the folders.
fn watch(folders: &BTreeSet<PathBuf>, arguments: &[OsString]) -> Result<ExitCode> {
    let (sender, saves) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| is_save(&event)) {
            sender.send(()).ok();
        }
    })?;
    loop {
        // Folders are watched, not files, since an editor may save by renaming. New ones may have appeared.
        for dir in folders {
            watcher
                .watch(dir, RecursiveMode::NonRecursive)
                .with_context(|| format!("cannot watch {}", dir.display()))?;
            for inner in fs_err::read_dir(dir)?
                .flatten()
                .map(|entry| entry.path())
                .filter(|path| path.is_dir() && is_users(path))
            {
                watcher.watch(&inner, RecursiveMode::Recursive).ok();
            }
        }
        let mut run = Command::new(std::env::current_exe()?).args(arguments).spawn()?;
        let mut is_outdated = false;
        while !is_outdated && run.try_wait()?.is_none() {
            is_outdated = saves.recv_timeout(QUIET).is_ok();
        }
        if is_outdated {
            run.kill()?;
            run.wait()?;
        } else {
            print::status("waiting for a save; press Ctrl-C to stop");
            saves.recv()?;
        }
        while saves.recv_timeout(QUIET).is_ok() {}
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

fn is_save(event: &Event) -> bool {
    let changes_content = !matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)));
    changes_content && event.paths.iter().any(|path| is_users(path))
}

/// Whether this is no file of Cargo's, and none that an editor keeps for itself.
fn is_users(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with(['.', '#']) && !name.ends_with('~') && !name.starts_with("target") && name != "Cargo.lock"
}
