//! `contest recipe`, which `just` uses as its shell on Windows. `cmd.exe` would split a URL at its `&`.

use crate::cli::Recipe;
use anyhow::{Context, Result};
use std::process::{Command, ExitCode};

/// Runs a line of plain words, in which `"$@"` and `"$1"` are the recipe's arguments. Any other line needs `sh`.
pub fn recipe(Recipe { line, name, arguments }: &Recipe) -> Result<ExitCode> {
    let mut words = Vec::new();
    for word in line.split_whitespace() {
        match word {
            "\"$@\"" => words.extend(arguments.iter().map(String::as_str)),
            "\"$1\"" => words.extend(arguments.first().map(String::as_str)),
            _ if word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') => words.push(word),
            _ => {
                words = vec!["sh", "-cu", line, name];
                words.extend(arguments.iter().map(String::as_str));
                break;
            }
        }
    }
    let (program, arguments) = words.split_first().context("the recipe's line is empty")?;
    let status = Command::new(program).args(arguments).status();
    let status = status.with_context(|| format!("the recipe `{name}` needs `{program}`"))?;
    Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)))
}
