//! `contest build` and `contest run`.

use crate::cli::{Bundle, Program, Selection};
use crate::compile::{self, Mode};
use crate::workspace::{self, Workspace};
use crate::{files, hazards, print};
use anyhow::{Context, Result};
use contest_judge::Limits;
use contest_problem::widen_stack;
use std::path::Path;
use std::process::{Command, ExitCode};

pub fn build(manifest: Option<&Path>, selection: Selection) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, problem) = workspace.select(&selection)?;
    let binary = compile::solution(&workspace, package, workspace::binary(package, None)?, &problem, Mode::Release)?;
    // Scripts expect it where `cargo build --release` puts it.
    let usual = workspace.metadata.target_directory.as_std_path().join("release");
    let usual = usual.join(binary.file_name().unwrap_or_default());
    contest_builder::copy_program(&binary, &usual)?;
    print::result(files::shown(&usual).display());
    super::bundle::bundle(manifest, &Bundle { selection, ..Bundle::default() })
}

pub fn run(manifest: Option<&Path>, arguments: &Program) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, problem) = workspace.select(&arguments.selection)?;
    let binary = compile::solution(
        &workspace,
        package,
        workspace::binary(package, arguments.bin.as_deref())?,
        &problem,
        arguments.mode(),
    )?;
    let (limits, setup) = hazards::conditions(arguments.mode(), Limits::of(&problem.metadata));
    widen_stack(setup.stack.map_or_else(|| contest_judge::stack_of(&problem, limits), Ok)?);
    let status = Command::new(&binary).envs(setup.backtrace.then_some(("RUST_BACKTRACE", "1"))).status();
    let status = status.with_context(|| format!("cannot run {}", binary.display()))?;
    let code = status.code().with_context(|| format!("the program ended with {status}"))?;
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(1)))
}
