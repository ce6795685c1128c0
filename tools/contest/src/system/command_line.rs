//! A command that the user typed as the value of an option.

use crate::cli::WrongCall;
use anyhow::{Context, Result};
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
        let words = shlex::split(text).filter(|words| !words.is_empty());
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
            Self::Words(words) => words.into_iter().map(OsString::from).collect(),
            Self::Script(script) => ["sh", "-c", &script, "sh"].map(OsString::from).into(),
        }
    }
}

/// Whether a command uses the shell's syntax or one of its built-in commands, on a system that has `sh`.
fn needs_shell(text: &str, first_word: &str) -> bool {
    let has_syntax = first_word.contains('=') || text.contains(|c| "|&;<>()$`*?~\n".contains(c));
    cfg!(unix) && (has_syntax || matches!(first_word, "exit" | "exec" | "cd"))
}
