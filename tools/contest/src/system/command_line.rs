//! A command that the user typed as the value of an option.

use crate::cli::WrongCall;
use anyhow::{Context, Result};
use contest_problem::{FileIo, programs};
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

    /// The word that names the program. In a script it ends at the first space.
    pub fn first_word(&self) -> String {
        match self {
            Self::Words(words) => words[0].clone(),
            Self::Script(script) => script.split_whitespace().next().unwrap_or_default().into(),
        }
    }

    /// The script with `command` in place of its first word.
    pub fn script_starting_with(command: &[OsString], script: &str) -> Self {
        let words: Vec<String> = command.iter().map(|word| quoted(&word.to_string_lossy())).collect();
        let rest = script.trim_start().trim_start_matches(|c: char| !c.is_whitespace());
        Self::Script(words.join(" ") + rest)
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

    /// With file IO a command runs in a folder of its own, so this spells out its paths into the current one.
    pub fn for_file_io(self, file_io: &FileIo) -> Self {
        if !file_io.is_used() {
            return self;
        }
        match self {
            Self::Words(mut words) => {
                for (index, word) in words.iter_mut().enumerate() {
                    let place = if index == 0 { Place::Program } else { Place::Argument };
                    if let Some(path) = full_path(word, place, file_io) {
                        *word = path;
                    }
                }
                Self::Words(words)
            }
            Self::Script(script) => Self::Script(with_full_paths(&script, file_io)),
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

/// Where a word stands in its command.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Program,
    Argument,
}

/// The absolute path, if the word names something in the current folder other than the problem's own files.
fn full_path(word: &str, place: Place, file_io: &FileIo) -> Option<String> {
    let is_problems_file = file_io.has(word.trim_start_matches("./"));
    if is_problems_file || Path::new(word).is_absolute() || place == Place::Program && !may_be_here(word) {
        return None;
    }
    let path = Path::new(word);
    let found = if path.exists() { path.into() } else { programs::program_at(path)? };
    std::path::absolute(found).ok()?.to_str().map(String::from)
}

/// Applies [`full_path`] to each word of a script. All else stays as it was typed.
fn with_full_paths(script: &str, file_io: &FileIo) -> String {
    const SEPARATORS: &str = "|&;(\n";
    let mut result = String::new();
    let mut word = String::new();
    let mut place = Place::Program;
    let mut open_quote = None;
    for character in script.chars().chain([' ']) {
        if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(character, '"' | '\'') {
            open_quote = Some(character);
        }
        let ends_word = character.is_whitespace() || SEPARATORS.contains(character) || "<>)".contains(character);
        if open_quote.is_some() || !ends_word {
            word.push(character);
            continue;
        }
        match split(&word).and_then(|words| full_path(words.first()?, place, file_io)) {
            Some(path) => result += &quoted(&path),
            None => result += &word,
        }
        if SEPARATORS.contains(character) {
            place = Place::Program;
        } else if !word.is_empty() {
            place = Place::Argument;
        }
        result.push(character);
        word.clear();
    }
    result + &word
}

fn quoted(path: &str) -> String {
    if cfg!(windows) { format!("\"{path}\"") } else { shlex::try_quote(path).unwrap_or_default().into() }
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

/// `cmd.exe` looks for a program in the current folder too, and `sh` only does so for a path.
fn may_be_here(first_word: &str) -> bool {
    cfg!(windows) || first_word.contains('/') || first_word.ends_with(".py")
}

fn command_for(first_word: &str) -> Vec<OsString> {
    match programs::program_at(&Path::new(".").join(first_word)) {
        Some(file) if may_be_here(first_word) => programs::command_for_file(file),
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
