//! `contest build` and `contest run`.

use super::debug;
use crate::cli::{Build, Bundle, Mode, Program};
use crate::judging;
use crate::system::{files, stdin};
use crate::terminal::print;
use crate::workspace::{Invocation, ProblemCrate};
use anyhow::{Context, Result, ensure};
use contest_judge::{Referee, RunFolder};
use contest_problem::{FileIo, describe_exit, widen_stack};
use fs_err::File;
use std::io::{self, BufReader, ErrorKind, IsTerminal};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

pub fn build(invocation: &Invocation, arguments: &Build) -> Result<ExitCode> {
    let problem = invocation.problem(&arguments.selection)?;
    if arguments.debug {
        build_for_debugger(&problem, arguments.bin.as_deref())?;
    } else {
        build_for_judge(&problem)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn build_for_debugger(problem: &ProblemCrate, bin: Option<&str>) -> Result<()> {
    let executable = debug::program::build(problem, problem.binary(bin)?)?;
    let latest = debug::program::copy_as_latest(problem, &executable)?;
    print::note(format_args!("the latest such build of any problem is also {}", files::shown(&latest).display()));
    print::result(files::shown(&executable).display());
    Ok(())
}

fn build_for_judge(problem: &ProblemCrate) -> Result<()> {
    let binary = problem.build(problem.binary(None)?, Mode::Release)?;
    // Scripts expect it where `cargo build --release` puts it.
    let dir = problem.workspace.metadata.target_directory.as_std_path().join("release");
    let copy = dir.join(binary.file_name().unwrap_or_default());
    contest_builder::copy_program(&binary, &copy)?;
    print::result(files::shown(&copy).display());
    super::bundle::write(problem, &Bundle::default())
}

pub fn run(invocation: &Invocation, arguments: &Program) -> Result<ExitCode> {
    let problem = invocation.problem(&arguments.selection)?;
    let binary = problem.build(problem.binary(arguments.bin.as_deref())?, arguments.mode())?;
    problem.workspace.leave_archive();
    let conditions = judging::in_mode(Referee::new(&problem.task, Vec::new()), arguments.mode());
    widen_stack(conditions.stack);
    let mut command = Command::new(contest_judge::with_stack(&binary, conditions.stack)?);
    if conditions.backtrace {
        command.env("RUST_BACKTRACE", "1").stderr(Stdio::piped());
    }
    let file_io = problem.task.table.file_io();
    let scratch = files::scratch()?;
    if file_io.input.is_none() {
        command.stdin(stdin::for_program(scratch.path())?);
    }
    let status =
        if file_io.is_used() { run_with_files(command, &file_io, scratch.path()) } else { run_to_end(&mut command) };
    let status = status.with_context(|| format!("cannot run {}", binary.display()))?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(ExitCode::from(code.with_context(|| format!("the program ended with {}", describe_exit(status)))?))
}

/// Gives the program stdin as its input file, and prints its output file. If nothing is piped in and the input file is
/// in the current folder, the program simply runs there.
fn run_with_files(mut command: Command, file_io: &FileIo, scratch: &Path) -> Result<ExitStatus> {
    let input = scratch.join("input");
    if let Some(name) = &file_io.input {
        let is_here = Path::new(name.as_str()).is_file();
        let mut size = 0;
        if !is_here || !io::stdin().is_terminal() {
            if io::stdin().is_terminal() {
                let key = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                print::status(format_args!("type the text of {name}, and end it with {key}"));
            }
            size = stdin::save(&input)?;
        }
        command.stdin(Stdio::null());
        if is_here && size == 0 {
            print::note(format_args!("the program {file_io}, in this folder"));
            return run_to_end(&mut command);
        }
    }

    let folder = RunFolder::new(file_io, &input, scratch)?;
    if file_io.output.is_some() {
        // The judge would ignore it, so it must not pass for the answer.
        command.stdout(io::stderr());
    }
    let status = run_to_end(command.current_dir(&folder.path))?;
    if let Some(output) = folder.written_output() {
        match io::copy(&mut File::open(output)?, &mut io::stdout()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(error.into()),
            _ => {}
        }
    } else if let Some(name) = &file_io.output {
        ensure!(!status.success(), "the program did not write {name}, where the judge looks for its answer");
    }
    Ok(status)
}

/// If the program's stderr is a pipe, it is passed on with only the user's frames of a backtrace.
fn run_to_end(command: &mut Command) -> Result<ExitStatus> {
    let mut program = command.spawn()?;
    if let Some(stderr) = program.stderr.take() {
        // A reader that has gone is no error.
        contest_judge::copy_with_own_frames(&mut BufReader::new(stderr), &mut io::stderr()).ok();
    }
    Ok(program.wait()?)
}
