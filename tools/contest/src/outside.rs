//! A generator or a reference that is not `jury.rs`: a source file in one of three languages, or any command.

use crate::cli::WrongCall;
use crate::command_line::CommandLine;
use crate::compile::Compiler;
use anyhow::{Result, bail};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, absolute};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const SOURCE_EXTENSIONS: [&str; 5] = ["py", "rs", "cpp", "cc", "cxx"];

/// A program that is ready to run.
pub struct Program {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Where it runs, if not in the current folder.
    pub dir: Option<PathBuf>,
}

impl Program {
    /// Prepares what the user gave for `option`. A file is looked for in the current folder and then in
    /// `problem_dir`, where it runs. A command runs in the current folder.
    pub fn prepare(option: &str, setting: &str, problem_dir: &Path, compiler: &Compiler) -> Result<Self> {
        let extension = Path::new(setting).extension().and_then(OsStr::to_str).unwrap_or_default();
        let Some(file) = [PathBuf::from(setting), problem_dir.join(setting)].into_iter().find(|path| path.is_file())
        else {
            if SOURCE_EXTENSIONS.contains(&extension) && !setting.contains(' ') {
                bail!(WrongCall(format!("{option}: there is no {setting} in this folder or in the problem's")));
            }
            let line = CommandLine::parse(option, setting)?;
            let line = if option == "--gen" { line.taking_argument() } else { line };
            return Ok(Self { command: line.into_command(), dir: None });
        };
        let file = absolute(file)?;
        let command = match extension {
            "py" => vec![PYTHON.into(), file.into()],
            "rs" => vec![compiler.rust(&file)?.into()],
            "cpp" | "cc" | "cxx" => vec![compiler.cpp(&file)?.into()],
            _ => vec![file.into()],
        };
        Ok(Self { command, dir: Some(problem_dir.into()) })
    }
}
