//! Running a generator or a reference: a source file in one of three languages, or any command.

use crate::cli::WrongCall;
use crate::system::command_line::CommandLine;
use crate::terminal::print;
use crate::workspace::ProblemCrate;
use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::Target;
use contest_judge::{Conditions, Files, Limits, RunFolder, write_anew};
use contest_problem::{FileIo, describe_exit, excerpt, programs, read_text};
use fs_err as fs;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, absolute};
use std::time::Duration;

pub(super) const SOURCE_EXTENSIONS: [&str; 5] = ["py", "rs", "cpp", "cc", "cxx"];
/// The file in the scratch folder that holds the stderr of the last call.
const STDERR_FILE: &str = "helper-stderr";

/// A program that is ready to run.
#[derive(Clone)]
pub struct Program {
    /// The program and its arguments.
    command: Vec<OsString>,
    /// Where it runs, if not in the current folder.
    dir: Option<PathBuf>,
    limits: Limits,
    /// The files that a reference may use. It may as well use stdin and stdout.
    file_io: FileIo,
}

impl Program {
    pub fn new(command: Vec<OsString>, dir: Option<PathBuf>) -> Self {
        Self { command, dir, limits: Limits::HELPER, file_io: FileIo::default() }
    }

    /// The same program, with less time for each call.
    pub fn within(&self, time: Duration) -> Self {
        Self { limits: Limits { time, ..self.limits }, ..self.clone() }
    }

    /// Prepares what the user gave for `option`. A file, which arguments may follow, is looked for in the current folder
    /// and then in the problem's, where it runs. A command runs in the current folder.
    /// A Rust file can use the libraries of `solution`.
    pub fn prepare(option: &str, setting: &str, problem: &ProblemCrate, solution: Option<&Target>) -> Result<Self> {
        let dir = &problem.task.dir;
        let file_io = if option == "--ref" { problem.task.table.file_io() } else { FileIo::default() };
        let find = |name: &str| programs::program_at(Path::new(name)).or_else(|| programs::program_at(&dir.join(name)));
        if let Some(file) = find(setting) {
            return Ok(Self { file_io, ..Self::new(command_for(&file, problem, solution)?, Some(dir.clone())) });
        }

        let mut line = CommandLine::parse(option, setting)?.for_file_io(&file_io);
        let first = line.first_word();
        let is_source = SOURCE_EXTENSIONS.contains(&extension(Path::new(&first)));
        let runs_as_typed = !is_source && first.contains(std::path::is_separator) && Path::new(&first).is_file();
        match find(&first) {
            None if is_source => {
                bail!(WrongCall(format!("{option}: there is no {first} in this folder or in the problem's")))
            }
            Some(file) if !runs_as_typed => {
                let mut command = command_for(&file, problem, solution)?;
                match line {
                    CommandLine::Words(words) => {
                        command.extend(words[1..].iter().map(OsString::from));
                        return Ok(Self { file_io, ..Self::new(command, Some(dir.clone())) });
                    }
                    CommandLine::Script(script) => line = CommandLine::script_starting_with(&command, &script),
                }
            }
            _ => {}
        }
        let line = if option == "--gen" { line.taking_argument() } else { line };
        Ok(Self { file_io, ..Self::new(line.into_command(), None) })
    }

    /// Runs it, and returns its output. An error calls it `role`, and shows its stderr.
    pub fn call(&self, role: &str, arguments: &[&str], stdin: &[u8], scratch: &Path) -> Result<String> {
        let [question, reply, remarks] = ["helper-stdin", "helper-stdout", STDERR_FILE].map(|name| scratch.join(name));
        write_anew(&question, stdin)?;
        let mut command = self.command.clone();
        command.extend(arguments.iter().map(OsString::from));
        let files = Files { stdin: &question, stdout: &reply, stderr: &remarks };
        let mut folder = None;
        if self.file_io.is_used() {
            folder = Some(RunFolder::new(&self.file_io, &question, scratch)?);
        }
        let dir = folder.as_ref().map(|folder| folder.path.as_path()).or(self.dir.as_deref());
        let ending = contest_judge::run_on_files(&command, dir, files, &Conditions::new(self.limits), scratch);
        let usage = ending.with_context(|| format!("{role} failed"))?.usage;
        let end = usage.exceeded.map_or_else(|| describe_exit(usage.status), |limit| format!("over its {limit} limit"));
        let succeeded = usage.status.success() && usage.exceeded.is_none();
        ensure!(succeeded, "{role} failed ({end}){}", last_stderr(scratch));
        read_text(&folder.and_then(|folder| folder.written_output()).unwrap_or(reply))
    }
}

/// The command that runs a file, which is compiled first if it needs that.
fn command_for(file: &Path, problem: &ProblemCrate, solution: Option<&Target>) -> Result<Vec<OsString>> {
    let file = absolute(file)?;
    match extension(&file) {
        "py" => Ok(vec![programs::python(), file.into()]),
        "rs" => {
            let toolchain = problem.toolchain()?;
            as_helper(&toolchain.builder.rust_file(&file, solution, &toolchain.flags)?)
        }
        "cpp" | "cc" | "cxx" => as_helper(&problem.toolchain()?.builder.cpp_file(&file)?),
        _ => Ok(vec![file.into()]),
    }
}

fn extension(file: &Path) -> &str {
    file.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// The command for a helper that we have built.
fn as_helper(executable: &Path) -> Result<Vec<OsString>> {
    Ok(vec![contest_judge::with_stack(executable, Limits::HELPER.stack())?.into()])
}

/// The stderr of the program that ran last in `scratch`, as a section to print.
pub fn last_stderr(scratch: &Path) -> String {
    print::section("stderr", &excerpt(&scratch.join(STDERR_FILE)).unwrap_or_default())
}

/// Adds the start of the input to the error.
pub fn with_input(error: &anyhow::Error, input: &str, scratch: &Path) -> anyhow::Error {
    let file = scratch.join("failed.in");
    let shown = fs::write(&file, input).ok().and_then(|()| excerpt(&file).ok()).unwrap_or_default();
    anyhow!("{error:#}{}", print::section("input", &shown))
}
