//! What the commands say. Results go to stdout and everything else to stderr, in colour only on a terminal.

use console::style;
use std::fmt::Display;
use std::io::{self, Write};

/// Prints a result. A reader that has gone, as with `| head`, is no error.
pub fn result(line: impl Display) {
    writeln!(io::stdout(), "{line}").ok();
}

pub fn status(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

pub fn note(text: impl Display) {
    status(format_args!("{} {text}", style("note:").for_stderr().cyan().bold()));
}

pub fn warning(text: impl Display) {
    status(format_args!("{} {text}", style("warning:").for_stderr().yellow().bold()));
}

pub fn error(error: &anyhow::Error) {
    status(format_args!("{} {error:#}", style("error:").for_stderr().red().bold()));
}

/// Text from outside as one line that cannot control a terminal, end a comment or reorder what follows.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}'), " ")
}

/// A heading with indented text, or nothing if there is no text.
pub fn section(heading: &str, text: &str) -> String {
    let body: String = text.lines().map(|line| format!("\n    {line}")).collect();
    if text.trim().is_empty() { String::new() } else { format!("\n  {heading}:{body}") }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
