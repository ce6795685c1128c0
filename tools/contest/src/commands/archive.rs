//! `contest archive`. Each problem moves with one rename, so it is whole in one place or the other at any time.

use super::exit_code;
use crate::cli;
use crate::system::files;
use crate::terminal::print;
use crate::workspace::ties::Ties;
use crate::workspace::{Invocation, Workspace, is_unsolved};
use anyhow::{Context, Result};
use cargo_metadata::Package;
use contest_builder::{package_dir, trim_lock_file};
use contest_test_all::CRATES;
use fs_err as fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

struct Move<'w> {
    name: &'w str,
    from: &'w Path,
    to: PathBuf,
}

pub fn archive(invocation: &Invocation, arguments: &cli::Archive) -> Result<ExitCode> {
    // No problem is added meanwhile. Once it is this run's turn, the workspace is read again.
    let _turn = invocation.workspace()?.take_turn("new")?;
    let workspace = &invocation.read_workspace_again()?;
    let wanted = wanted(workspace, arguments.filter.as_deref())?;
    if wanted.is_empty() {
        print::result(match &arguments.filter {
            Some(filter) => format!("all that `{filter}` matches is archived already"),
            None => format!("{CRATES}/ has no accepted problem; `contest archive FILTER` takes unsolved ones too"),
        });
        return Ok(ExitCode::SUCCESS);
    }

    let moves = plan(workspace, &wanted)?;
    if !moves.is_empty() {
        carry_out(workspace, &moves)?;
    }
    let dir = files::shown(&workspace.archive().dir());
    print::result(format_args!("moved {} to {}", print::count(moves.len(), "problem"), dir.display()));
    Ok(exit_code(!moves.is_empty()))
}

fn wanted<'w>(workspace: &'w Workspace, filter: Option<&str>) -> Result<Vec<&'w Package>> {
    let mut problems = if filter.is_some() { workspace.problems(filter)? } else { workspace.active_problems() };
    problems.retain(|package| !workspace.is_archived(package) && (filter.is_some() || !is_unsolved(package)));
    Ok(problems)
}

/// The moves that are safe. It says why each other problem stays.
fn plan<'w>(workspace: &Workspace, wanted: &[&'w Package]) -> Result<Vec<Move<'w>>> {
    let ties = Ties::of(workspace);
    let (crates, archive) = (workspace.root().join(CRATES), workspace.archive().dir());
    let mut moves = Vec::new();
    for package in wanted {
        let (name, from) = (package.name.as_str(), package_dir(package));
        if let Some(reason) = ties.holding(package) {
            print::result(format_args!("left {name}: {reason}"));
            continue;
        }
        let to = archive.join(from.strip_prefix(&crates)?);
        // A problem inside an archived one would not be found.
        let mut parents = to.ancestors().take_while(|folder| *folder != archive);
        let holder = parents.find(|folder| folder.join("Cargo.toml").exists());
        match holder.or(to.symlink_metadata().is_ok().then_some(&to)) {
            Some(taken) => print::result(format_args!(
                "left {name}: {} is there already; rename one of the two folders",
                files::shown(taken).display()
            )),
            None => moves.push(Move { name, from, to }),
        }
    }
    Ok(moves)
}

/// The versions go on record first, since Cargo forgets them as soon as their problems have left.
fn carry_out(workspace: &Workspace, moves: &[Move]) -> Result<()> {
    let manifest = workspace.root().join("Cargo.toml");
    let turn = workspace.archive().take_turn()?;
    trim_lock_file(&manifest);
    turn.record_versions(&Vec::from_iter(moves.iter().map(|one| one.name)))?;
    for (done, Move { name, from, to }) in moves.iter().enumerate() {
        rename(from, to).with_context(|| {
            format!("cannot move {name}, after moving {done}. Close what uses its folder, and run this again")
        })?;
    }
    // This also takes the problems out of `members`, if they are named there.
    if let Err(error) = Workspace::open(Some(&manifest)) {
        for Move { from, to, .. } in moves {
            rename(to, from)?;
        }
        return Err(error.context("the workspace needs these problems, so they were moved back"));
    }
    trim_lock_file(&manifest);
    Ok(())
}

/// Moves a folder, and removes the contest's folder if that is empty then.
fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    fs::rename(from, to)?;
    for parent in from.ancestors().skip(1) {
        if parent.ends_with(CRATES) || fs::remove_dir(parent).is_err() {
            break;
        }
    }
    Ok(())
}
