//! A generator or a reference that is not `jury.rs`: a source file in one of three languages, or any command.

use crate::cli::WrongCall;
use crate::single_file::Compiler;
use crate::trial::needs_shell;
use anyhow::{Context, Result, bail};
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
            return Ok(Self { command: parse_command(option, setting)?, dir: None });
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

/// A shell is started only for a command that needs one. Arguments go to its end, unless it places them itself.
fn parse_command(option: &str, command: &str) -> Result<Vec<OsString>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words =
        words.with_context(|| WrongCall(format!("{option}: `{command}` is not a command; check its quotes")))?;
    if !needs_shell(command, &words[0]) {
        return Ok(words.into_iter().map(OsString::from).collect());
    }
    let places_seed = ["$1", "${1", "$@"].iter().any(|name| command.contains(name));
    let script = if option == "--gen" && !places_seed { format!("{command} \"$1\"") } else { command.into() };
    Ok(["sh", "-c", &script, "sh"].map(OsString::from).into())
}
