//! `contest build` and `contest run`.

use crate::cli::{Bundle, Mode, Program, Selection};
use crate::judging;
use crate::system::files;
use crate::terminal::print;
use crate::workspace::Invocation;
use anyhow::{Context, Result};
use contest_judge::Referee;
use contest_problem::{describe_exit, widen_stack};
use std::process::{Command, ExitCode};

pub fn build(invocation: &Invocation, selection: &Selection) -> Result<ExitCode> {
    let problem = invocation.problem(selection)?;
    let binary = problem.build(problem.binary(None)?, Mode::Release)?;
    // Scripts expect it where `cargo build --release` puts it.
    let dir = problem.workspace.metadata.target_directory.as_std_path().join("release");
    let copy = dir.join(binary.file_name().unwrap_or_default());
    contest_builder::copy_program(&binary, &copy)?;
    print::result(files::shown(&copy).display());
    super::bundle::write(&problem, &Bundle::default())?;
    Ok(ExitCode::SUCCESS)
}

pub fn run(invocation: &Invocation, arguments: &Program) -> Result<ExitCode> {
    let problem = invocation.problem(&arguments.selection)?;
    let binary = problem.build(problem.binary(arguments.bin.as_deref())?, arguments.mode())?;
    let conditions = judging::in_mode(Referee::new(&problem.task, Vec::new()), arguments.mode());
    widen_stack(conditions.stack);
    let mut command = Command::new(contest_judge::with_stack(&binary, conditions.stack)?);
    if conditions.backtrace {
        command.env("RUST_BACKTRACE", "1");
    }
    let status = command.status().with_context(|| format!("cannot run {}", binary.display()))?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(ExitCode::from(code.with_context(|| format!("the program ended with {}", describe_exit(status)))?))
}
