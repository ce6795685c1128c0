//! `contest new`.

use crate::cli;
use crate::scaffold::{self, Draft};
use crate::workspace::Invocation;
use anyhow::{Context, Result};
use std::path::Path;
use std::process::ExitCode;

pub fn new(invocation: &Invocation, arguments: &cli::New) -> Result<ExitCode> {
    let draft = match &arguments.from {
        Some(path) => Draft::from_payload(contest_problem::read_text(path)?.as_bytes())
            .with_context(|| format!("in {}", path.display()))?,
        None if arguments.name.as_ref().is_some_and(|name| name.ends_with(".rs") && !name.contains("://")) => {
            Draft::from_solution(Path::new(arguments.name.as_deref().unwrap_or_default()))?
        }
        None => Draft::from_name_or_url(arguments.name.as_deref().unwrap_or_default())?,
    };
    scaffold::add(invocation.workspace()?, &draft)?;
    Ok(ExitCode::SUCCESS)
}
