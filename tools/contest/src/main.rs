//! The `contest` command. Each part imports only those that come after it here:
//!
//! - `commands` has one module for each command.
//! - `submission` makes and checks the file to paste.
//! - `generators` gives inputs and answers, and `judging` runs and reports cases.
//! - `scaffold` makes workspaces and crates.
//! - `workspace` finds a problem, and resolves it into a `ProblemCrate`.
//! - `terminal` and `system` print, write files and read requests.
//! - `cli` has the arguments.

mod cli;
mod commands;
mod generators;
mod judging;
mod scaffold;
mod submission;
mod system;
mod terminal;
mod workspace;

use clap::Parser;
use cli::{Cli, WrongCall};
use contest_problem::UnknownJudge;
use std::process::ExitCode;
use terminal::print;

fn main() -> ExitCode {
    contest_judge::supervise_if_asked();
    commands::run(Cli::parse()).unwrap_or_else(|error| {
        print::error(&error);
        ExitCode::from(if error.is::<WrongCall>() || error.is::<UnknownJudge>() { 2 } else { 1 })
    })
}
