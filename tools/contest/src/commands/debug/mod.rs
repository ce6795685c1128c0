//! `contest debug`: `program` builds the solution, `case` chooses its input, and `debugger` takes over.

mod case;
mod debugger;
pub mod program;

use crate::cli;
use crate::system::files;
use crate::terminal::print;
use crate::workspace::{Invocation, ProblemCrate};
use anyhow::Result;
use contest_builder::hash_of;
use contest_judge::RunFolder;
use contest_problem::{Case, widen_stack};
use debugger::Debugger;
use fs_err as fs;
use std::path::PathBuf;
use std::process::ExitCode;

/// The file that is the program's stdin, from the folder where it runs. No debugger needs quotes for this path.
const STDIN: &str = "../stdin";

pub fn debug(invocation: &Invocation, arguments: &cli::Debug) -> Result<ExitCode> {
    let problem = invocation.problem(&arguments.selection)?;
    let target = problem.binary(arguments.bin.as_deref())?;
    let cases = case::candidates(&problem.task, arguments.case.as_deref())?;
    let debugger = Debugger::find()?;
    let executable = program::build(&problem, target)?;
    let case = case::choose(&problem, target, &cases);
    let folder = run_folder(&problem, case)?;
    problem.workspace.leave_archive();

    let source = target.src_path.file_name().unwrap_or_default();
    print::note(format_args!("`run` starts {} on {}; {}", target.name, case.name, debugger.first_steps(source)));
    if let Some(name) = &problem.task.table.output_file {
        print::note(format_args!("its output goes to {}", files::shown(&folder.join(name.as_str())).display()));
    }
    widen_stack(program::STACK);
    debugger.take_over(&executable, &folder, STDIN)
}

/// Makes the folder where the program runs, with the input as the judge passes it. It outlasts this process.
fn run_folder(problem: &ProblemCrate, case: &Case) -> Result<PathBuf> {
    // Sessions on different cases can go side by side.
    let session = program::folder(problem)?.join(format!("case.{}", hash_of(&case.input)));
    fs::create_dir_all(&session)?;
    let (input, _) = case.plain_files(&session)?;
    let file_io = problem.task.table.file_io();
    let folder = RunFolder::new(&file_io, &input, &session)?.path;
    let stdin = if file_io.input.is_some() { Vec::new() } else { fs::read(&input)? };
    fs::write(folder.join(STDIN), stdin)?;
    Ok(folder)
}
