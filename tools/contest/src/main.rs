//! The `contest` command.

mod cli;
mod clipboard;
mod command_line;
mod commands;
mod compile;
mod difference;
mod differential;
mod files;
mod hazards;
mod http;
mod judges;
mod jury;
mod names;
mod outside;
mod overwrite;
mod print;
mod scaffold;
mod test_source;
mod trial;
mod watch;
mod workspace;

use clap::Parser;
use cli::{Cli, Command, WrongCall};
use std::process::ExitCode;

fn main() -> ExitCode {
    contest_judge::supervise_if_asked();
    let Cli { manifest_path, command } = Cli::parse();
    let manifest = manifest_path.as_deref();
    let result = match command {
        Command::Bundle(arguments) => commands::bundle::bundle(manifest, &arguments),
        Command::Test(arguments) => commands::test::test(manifest, &arguments),
        Command::Stress(arguments) => commands::stress::stress(manifest, &arguments),
        Command::Accept(problem) => commands::accept::accept(manifest, &problem),
        Command::New(arguments) => commands::new::new(manifest, &arguments),
        Command::Listen { port } => commands::listen::listen(manifest, port),
        Command::List(arguments) => commands::list::list(manifest, &arguments),
        Command::Add(arguments) => commands::add::add(manifest, &arguments),
        Command::Completions { shell } => Ok(commands::completions::completions(shell)),
        Command::Build(problem) => commands::build::build(manifest, problem),
        Command::Run(arguments) => commands::build::run(manifest, &arguments),
    };
    result.unwrap_or_else(|error| {
        print::error(&error);
        ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
    })
}
