//! One module for each command.

mod accept;
mod add;
mod archive;
mod build;
mod bundle;
mod completions;
mod debug;
mod doctor;
mod import;
mod init;
mod list;
mod listen;
mod new;
mod recipe;
mod set;
mod stress;
mod test;
mod test_all;
mod watch;

use crate::cli::{Cli, Command};
use crate::workspace::{Invocation, crowding};
use anyhow::Result;
use std::process::ExitCode;

pub fn run(Cli { manifest_path, command }: Cli) -> Result<ExitCode> {
    let invocation = &Invocation::new(manifest_path)?;
    if !matches!(command, Command::Init(_) | Command::Completions { .. } | Command::Recipe(_)) {
        init::notice_outdated(invocation);
    }
    let is_a_wait = matches!(command, Command::Test(_) | Command::Bundle(_) | Command::Accept(_));
    let code = dispatch(invocation, command)?;
    if is_a_wait && let Some(workspace) = invocation.workspace_if_read() {
        crowding::suggest_archive(workspace, 0);
    }
    Ok(code)
}

fn dispatch(invocation: &Invocation, command: Command) -> Result<ExitCode> {
    match command {
        Command::Init(arguments) => init::init(&arguments),
        Command::Doctor(arguments) => doctor::doctor(invocation, &arguments),
        Command::Bundle(arguments) => bundle::bundle(invocation, &arguments),
        Command::Test(arguments) => test::test(invocation, &arguments),
        Command::Stress(arguments) => stress::stress(invocation, &arguments),
        Command::Debug(arguments) => debug::debug(invocation, &arguments),
        Command::Accept(arguments) => accept::accept(invocation, &arguments),
        Command::New(arguments) => new::new(invocation, &arguments),
        Command::Import(arguments) => import::import(invocation, &arguments),
        Command::Listen(arguments) => listen::listen(invocation, &arguments),
        Command::List(arguments) => list::list(invocation, &arguments),
        Command::Archive(arguments) => archive::archive(invocation, &arguments),
        Command::Add(arguments) => add::add(invocation, &arguments),
        Command::Set(arguments) => set::set(invocation, &arguments),
        Command::Completions { shell } => Ok(completions::completions(shell)),
        Command::Build(arguments) => build::build(invocation, &arguments),
        Command::Run(arguments) => build::run(invocation, &arguments),
        Command::Recipe(arguments) => recipe::recipe(&arguments),
    }
}

fn exit_code(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
