//! `contest build` and `contest run`.

use crate::cli::{Bundle, Selection};
use crate::workspace::{Workspace, build_solution};
use crate::{files, print};
use anyhow::{Context, Result};
use contest_judge::Limits;
use contest_problem::widen_stack;
use std::path::Path;
use std::process::{Command, ExitCode};

pub fn build(manifest: Option<&Path>, selection: Selection) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    print::result(files::shown(&build_solution(workspace.select(&selection)?.0)?).display());
    super::bundle::bundle(manifest, &Bundle { selection, ..Bundle::default() })
}

pub fn run(manifest: Option<&Path>, selection: &Selection) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, problem) = workspace.select(selection)?;
    let binary = build_solution(package)?;
    widen_stack(Limits::of(&problem.metadata).stack());
    let status = Command::new(&binary).status().with_context(|| format!("cannot run {}", binary.display()))?;
    let code = status.code().with_context(|| format!("the program ended with {status}"))?;
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(1)))
}
