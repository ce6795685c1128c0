//! `contest new`.

use crate::cli::{self, WrongCall};
use crate::scaffold::{self, Draft};
use crate::system::text;
use crate::terminal::Editor;
use crate::workspace::{Invocation, Workspace};
use anyhow::{Context, Result, bail};
use std::path::Path;
use std::process::ExitCode;

pub fn new(invocation: &Invocation, arguments: &cli::New) -> Result<ExitCode> {
    if let Some(name) = &arguments.library {
        scaffold::library::create(invocation.workspace()?, name)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut draft = match (&arguments.from, &arguments.source) {
        (Some(path), _) => Draft::from_payload(text::read_file(path, text::LARGEST_SOURCE)?.as_bytes())
            .with_context(|| format!("in {}", path.display()))?,
        (None, Some(source)) => from_source(invocation, source)?,
        (None, None) => {
            let mut draft = Draft::default();
            draft.table.title = arguments.name.clone();
            draft
        }
    };
    if let Some(name) = &arguments.name {
        draft.choose_name(name)?;
    }
    let solution = scaffold::add(invocation.workspace()?, &draft)?;
    if arguments.edit
        && let Some(editor) = Editor::find()
    {
        editor.open(&solution);
    }
    Ok(ExitCode::SUCCESS)
}

fn from_source(invocation: &Invocation, source: &str) -> Result<Draft> {
    if source.ends_with(".rs") && !source.contains("://") {
        return Draft::from_solution(Path::new(source));
    }
    if Path::new(source).is_dir() && !is_member(invocation.workspace()?, source) {
        bail!(WrongCall(format!(
            "{source} is a folder\n\
             help: to copy a cargo-compete repository, run `contest import {}`; for an empty crate, use --name",
            shlex::try_quote(source)?
        )));
    }
    Draft::from_name_or_url(source)
}

fn is_member(workspace: &Workspace, name: &str) -> bool {
    workspace.metadata.packages.iter().any(|package| package.name == name)
}
