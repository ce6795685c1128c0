//! `just test-all`: runs the tests of the accepted problems, archived ones too, and of the workspace's other members.
//!
//! Its arguments go to `cargo test`. With `--problems-only` as the first, the other members are left out.

mod run;

use anyhow::{Context, Result};
use contest_problem::workspace_manifest;
use contest_test_all::{Archive, Crate, TOOL_CRATES, Versions};
use run::{Cargo, Runner, Summary};
use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    match test_all() {
        Ok(summary) => {
            println!("\n{summary}");
            if summary.has_failure() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn test_all() -> Result<Summary> {
    let mut arguments = std::env::args_os().skip(1).peekable();
    let wants_others = arguments.next_if_eq("--problems-only").is_none();
    let arguments: Vec<OsString> = arguments.collect();
    let (manifest, _) = workspace_manifest(Path::new("."))?.context("this folder is in no Cargo workspace")?;
    let cargo = Cargo::for_workspace(&manifest)?;
    let archive = Archive::of(&cargo.root);

    // The tool's own crates have no tests here. Selecting them would only change the features of their dependencies.
    let mut members: Vec<Crate> = cargo.members.iter().map(|dir| Crate::read(dir)).collect();
    members.retain(|member| !member.is_untested && !member.dir.starts_with(cargo.root.join(TOOL_CRATES)));
    members.retain(|member| wants_others || member.is_problem());
    let member_dirs: HashSet<&Path> = members.iter().map(|member| member.dir.as_path()).collect();
    let mut archived = archive.problems();
    archived.retain(|problem| !member_dirs.contains(problem.dir.as_path()));

    let unsolved = members.iter().chain(&archived).filter(|problem| problem.is_unsolved()).count();
    let mut runner = Runner::new(&cargo, arguments, unsolved);
    runner.test(&Vec::from_iter(members.iter().filter(|member| !member.is_unsolved())), None)?;

    let versions = Versions::read(&archive)?;
    let mut groups: BTreeMap<usize, Vec<&Crate>> = BTreeMap::new();
    for problem in archived.iter().filter(|problem| !problem.is_unsolved()) {
        groups.entry(versions.group_of(&problem.name)).or_default().push(problem);
    }
    for group in groups.values() {
        runner.test(group, Some(&archive))?;
    }
    runner.finish()
}
