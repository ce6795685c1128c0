//! A command that the user typed as the value of an option.

use crate::cli::WrongCall;
use anyhow::{Context, Result};
use contest_problem::programs;
use std::ffi::OsString;
use std::path::Path;

/// A shell is started only for a command that needs one, so that a missing program is an error rather than a verdict.
pub enum CommandLine {
    Words(Vec<String>),
    Script(String),
}

impl CommandLine {
    /// An error names `option`.
    pub fn parse(option: &str, text: &str) -> Result<Self> {
        if text.contains(std::path::is_separator) && Path::new(text).is_file() {
            return Ok(Self::Words(vec![text.into()]));
        }
        let words = split(text).filter(|words| !words.is_empty());
        let words =
            words.with_context(|| WrongCall(format!("{option}: `{text}` is not a command; check its quotes")))?;
        Ok(if needs_shell(text, &words[0]) { Self::Script(text.into()) } else { Self::Words(words) })
    }

    /// Makes a script pass one more argument to its last command, unless it places that argument itself.
    pub fn taking_argument(self) -> Self {
        match self {
            Self::Script(script) if !["$1", "${1", "$@"].iter().any(|name| script.contains(name)) => {
                Self::Script(format!("{script} \"$1\""))
            }
            other => other,
        }
    }

    /// The program and its arguments.
    pub fn into_command(self) -> Vec<OsString> {
        match self {
            Self::Words(words) => {
                let mut command = command_for(&words[0]);
                command.extend(words[1..].iter().map(OsString::from));
                command
            }
            Self::Script(script) => contest_judge::shell_command(&script),
        }
    }
}

/// Splits at spaces outside quotes. On Windows a backslash is part of a path, and escapes nothing.
fn split(text: &str) -> Option<Vec<String>> {
    const STAND_IN: &str = "\u{FFFF}";
    if !cfg!(windows) {
        return shlex::split(text);
    }
    let words = shlex::split(&text.replace('\\', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

fn command_for(first_word: &str) -> Vec<OsString> {
    // `cmd.exe` looks in the current folder too, and `sh` only does so for a path.
    let may_be_here = cfg!(windows) || first_word.contains('/') || first_word.ends_with(".py");
    match programs::program_at(&Path::new(".").join(first_word)) {
        Some(file) if may_be_here => programs::command_for_file(file),
        _ => vec![programs::program_named(first_word)],
    }
}

/// Whether a command uses the shell's syntax or one of its built-in commands.
fn needs_shell(text: &str, first_word: &str) -> bool {
    if cfg!(windows) {
        let is_built_in = matches!(first_word.to_lowercase().as_str(), "cd" | "echo" | "exit" | "set" | "type");
        return is_built_in || text.contains(['|', '&', '<', '>', '%']) || text.contains("$1");
    }
    let has_syntax = first_word.contains('=') || text.contains(|c| "|&;<>()$`*?~\n".contains(c));
    has_syntax || matches!(first_word, "exit" | "exec" | "cd")
}
